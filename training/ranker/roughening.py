"""Text as it reaches us: said with hesitations, and recognized with errors."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from prosum.transforms.core.records import Meeting

_DROPPED, _ADDED = 0.3, 0.15  # of the errors; the rest are substitutions
_HESITATIONS = "you know,like,I mean,kind of,sort of,so,just,actually,yeah,okay,and,well".split(",")


def misheard(meeting: Meeting, rate: float, random: np.random.Generator) -> Meeting:
    """A word is mistaken for another of the meeting's with its first letter and a like length."""

    def sound(word: str) -> tuple[str, int]:
        return word[0].lower(), len(word) // 3

    alike = defaultdict(list)
    for word in sorted({token for tokens in meeting.tokens for token in tokens}):
        alike[sound(word)].append(word)

    def heard(word: str) -> list[str]:
        if random.random() >= rate:
            return [word]
        others, kind = alike.get(sound(word), [word]), random.random()
        other = others[random.integers(len(others))]
        return [] if kind < _DROPPED else [other, word] if kind < _DROPPED + _ADDED else [other]

    return _reworded(meeting, heard)


def hesitant(meeting: Meeting, rate: float, random: np.random.Generator) -> Meeting:
    """Written meetings are too fluent, and the encoder should not learn to know them by that."""

    def said(word: str) -> list[str]:
        hesitates = random.random() < rate * (3 if word[0].isupper() else 1)
        return [_HESITATIONS[random.integers(len(_HESITATIONS))], word] if hesitates else [word]

    return _reworded(meeting, said)


def _reworded(meeting: Meeting, change: Callable[[str], list[str]]) -> Meeting:
    utterances = []
    for utterance in meeting.utterances:
        text = " ".join(one for word in (utterance.text or "").split() for one in change(word))
        utterances.append(utterance._replace(text=text or utterance.text, words=()))
    return replace(meeting, utterances=tuple(utterances))

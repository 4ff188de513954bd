"""The subjects of a stretch of English talk, where there is no doubt of them.

A single noun ("call", "state") or a phrase said once reads as a wrong heading more often than not.
A compound that people keep coming back to seldom does, so nothing else is a subject.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Mask, Meeting
from prosum.transforms.text.language import stem
from prosum.transforms.text.phrases import compounds

_FEWEST_MENTIONS, _WORDS_PER_FURTHER_MENTION = 2.5, 800
_LEAST_SPAN = 0.3  # of the stretch, from the first mention to the last
_LEAST_RATE = 0.9  # against the whole meeting's, so that its own subject does not head every topic
_FULLER = 0.6  # of the mentions: "call data floor cost" rather than "floor cost"

Stems = tuple[str, ...]


class Subject(NamedTuple):
    text: str
    stems: frozenset[str]


class Subjects:
    """Only a phrase that is `shown` somewhere can become a subject. Other talk only counts it."""

    def __init__(self, meeting: Meeting, shown: Mask) -> None:
        self._words_before = np.append(0, meeting.word_counts.cumsum())
        self._rows: dict[Stems, list[int]] = defaultdict(list)
        self._forms: dict[Stems, Counter[str]] = defaultdict(Counter)
        names = {part for u in meeting.utterances for part in (u.speaker or "").lower().split()}
        for row, utterance in enumerate(meeting.utterances):
            for words in compounds(utterance.text or ""):
                if not any(word[0].isupper() and word.lower() in names for word in words):
                    stems = tuple(stem(part) for word in words for part in word.lower().split("-"))
                    self._rows[stems].append(row)
                    if shown[row]:
                        self._forms[stems][" ".join(words)] += 1

    def sure(self, first: int, last: int) -> list[Subject]:
        """Those from row `first` up to `last`, the most often said first."""
        before = self._words_before
        words = before[last] - before[first]
        said = {}
        for stems in self._forms:
            rows = [row for row in self._rows[stems] if first <= row < last]
            if (
                len(rows) >= _FEWEST_MENTIONS + words / _WORDS_PER_FURTHER_MENTION
                and before[rows[-1] + 1] - before[rows[0]] >= _LEAST_SPAN * words
                and len(rows) / len(self._rows[stems]) >= _LEAST_RATE * words / before[-1]
            ):
                said[stems] = len(rows)
        return [
            Subject(self._forms[stems].most_common(1)[0][0], frozenset(stems))
            for stems in sorted(said, key=lambda stems: -said[stems])
            if not any(set(o) > set(stems) and said[o] >= _FULLER * said[stems] for o in said)
        ]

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
# A topic holds its share of the mentions and this much of the rest, or the meeting's own subject
# would head every topic.
_LEAST_EXCESS = 0.3
_NEAR_THE_TOP = 0.7  # of the mentions of the compound that is said most, sure or not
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
        share = words / max(before[-1], 1)
        here = {s: [row for row in rows if first <= row < last] for s, rows in self._rows.items()}
        fewest = max(
            _FEWEST_MENTIONS + words / _WORDS_PER_FURTHER_MENTION,
            _NEAR_THE_TOP * max(map(len, here.values()), default=0),
        )
        said = {}
        for stems in self._forms:
            rows = here[stems]
            if (
                len(rows) >= fewest
                and before[rows[-1] + 1] - before[rows[0]] >= _LEAST_SPAN * words
                and len(rows) / len(self._rows[stems]) >= share + _LEAST_EXCESS * (1 - share)
            ):
                said[stems] = len(rows)
        return [
            Subject(self._forms[stems].most_common(1)[0][0], frozenset(stems))
            for stems in sorted(said, key=lambda stems: -said[stems])
            if not any(set(o) > set(stems) and said[o] >= _FULLER * said[stems] for o in said)
        ]

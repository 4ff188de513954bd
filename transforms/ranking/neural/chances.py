"""The chance that a line states a decision or an action, or is where minutes would point.

It is a logistic regression on what ranking has already computed for the line and its neighbours,
and on the line's own phrases. So it costs next to nothing, and changes no score of importance.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Floats, Indices, Meeting
from prosum.transforms.ranking.neural.evidence import Evidence
from prosum.transforms.ranking.neural.features.neighbours import Singles
from prosum.transforms.ranking.neural.features.timeline import shifted
from prosum.transforms.ranking.neural.inputs import squashed
from prosum.transforms.ranking.neural.network import sigmoid
from prosum.transforms.ranking.neural.windows import ASSETS
from prosum.transforms.text.english import FILLERS

BUNDLED_FINDER = ASSETS / "finder.npz"
OFFSETS = (0, -1, 1)  # the line itself, the one before and the one after
_FARTHEST = 4  # standard deviations
_WORDS = (300, 5000)  # of a meeting; beyond these its size tells no more
_BRIEF_WORDS = 4
_SHORT_LINE = 8  # phrases; damps the weight of each in a line with very few


class Chances(NamedTuple):
    decisions: Floats
    actions: Floats
    noted: Floats


@dataclass(frozen=True, eq=False)
class Finder:
    names: tuple[str, ...]  # of the features
    means: Singles  # of the columns
    spreads: Singles
    phrases: Mapping[str, int]  # the row of each in `phrase_weights`
    # The last axis of each has a place for each field of Chances.
    weights: Singles  # OFFSETS x columns
    phrase_weights: Singles
    biases: Singles

    def standardized(self, columns: Singles) -> Singles:
        return ((columns - self.means) / self.spreads).clip(-_FARTHEST, _FARTHEST)

    def known(self, said: Sequence[set[str]]) -> tuple[Indices, Indices, Floats]:
        """The line, the number and the strength of each phrase that has a weight."""
        found = [sorted(map(self.phrases.__getitem__, own & self.phrases.keys())) for own in said]
        counts = np.array(list(map(len, found)))
        rows = np.repeat(np.arange(len(found)), counts)
        numbers = np.array([number for own in found for number in own], dtype=np.int64)
        return rows, numbers, (counts[rows] + _SHORT_LINE) ** -0.5

    def logits(self, columns: Singles, said: Sequence[set[str]]) -> Floats:
        parts = self.standardized(columns) @ self.weights
        logits = np.sum(list(map(shifted, parts, OFFSETS)), axis=0, dtype=float)
        rows, numbers, strengths = self.known(said)
        np.add.at(logits, rows, strengths[:, None] * self.phrase_weights[numbers])
        return logits + self.biases


def columns_of(meeting: Meeting, evidence: Evidence, names: tuple[str, ...]) -> Singles:
    assert evidence.reading is not None
    read = [evidence.reading.logits, evidence.reading.vectors]
    # The fewer the words, the likelier that any one of them settles something.
    size = np.full((len(meeting), 1), np.log(np.clip(meeting.word_counts.sum(), *_WORDS)))
    return np.hstack([size, *read, squashed(evidence.features, names)], dtype=np.float32)


def phrases_of(meeting: Meeting) -> Iterator[set[str]]:
    """Each line's runs of up to three words, and its words with the first of a brief reply."""
    lines = [[token for token in tokens if token not in FILLERS] for tokens in meeting.tokens]
    for utterance, said, reply in zip(meeting.utterances, lines, [*lines[1:], []], strict=True):
        words = ["^", *said, "?" if (utterance.text or "").rstrip().endswith("?") else "$"]
        triples = zip(words, words[1:], words[2:], strict=False)
        phrases = {*words, *map(" ".join, pairwise(words)), *map(" ".join, triples)}
        if 0 < len(reply) <= _BRIEF_WORDS:
            phrases.update(f"{word} > {reply[0]}" for word in words)
        yield phrases


def chances_of(meeting: Meeting, evidence: Evidence, finder: Finder) -> Chances | None:
    """None unless the words are English."""
    if evidence.reading is None:
        return None
    logits = finder.logits(columns_of(meeting, evidence, finder.names), list(phrases_of(meeting)))
    return Chances(*sigmoid(logits).T * evidence.reading.has_words)


def finder_from(data: bytes) -> Finder:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        names, phrases = (
            arrays[key].tobytes().decode().split("\n") for key in ("names", "phrases")
        )
        numbers = ("means", "spreads", "weights", "phrase_weights", "biases")
        return Finder(
            names=tuple(names),
            phrases={phrase: row for row, phrase in enumerate(phrases)},
            **{key: arrays[key].astype(np.float32) for key in numbers},
        )


@cache
def bundled_finder() -> Finder:
    return finder_from(BUNDLED_FINDER.read_bytes())

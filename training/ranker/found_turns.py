"""A corpus meeting as prosum would find its speakers in a mixed recording, errors included.

The chances are rounded from ten minutes of ES2002a, where found turns can be set beside word times.
"""

import zlib

import numpy as np

from prosum.transforms.core.intervals import union
from prosum.transforms.core.records import Floats, Indices, Meeting, Utterance
from prosum.transforms.speech.speakers.turns import cut_turns, spoken_until
from training.ranker.conditions import DETECTOR_LAG, Example, Rules, example_of, spoken_words

_BRIDGED = 0.5  # seconds of silence that the segmentation takes for part of a turn
_SHORTEST_PAUSE = 0.1  # that the detector reports
_JITTER = 0.05  # seconds, at each end of a turn
# By a turn's length: under 0.5 s, under 1 s, under 2 s, and longer.
_LENGTHS = (0.5, 1, 2)
_MISSED = np.array([[0.2, 0.06, 0.03, 0], [0.4, 0.3, 0.25, 0]])  # alone, and under another's talk
_MISTAKEN = np.array([0.12, 0.09, 0.09, 0.01])
# Of meetings: in which one person is taken for two, and two for one.
_SPLIT, _MERGED = 0.3, 0.15


def found_turns(corpus: Meeting, rules: Rules) -> Example:
    random = np.random.default_rng(zlib.crc32(corpus.source.id.encode()))
    said = spoken_words(corpus)
    words = np.array([one.word[:2] for one in said])
    talkers = np.unique([str(one.speaker) for one in said], return_inverse=True)[1]
    turns, truth, is_under = _true_turns(words, talkers)
    kinds = np.searchsorted(_LENGTHS, np.diff(turns)[:, 0])
    speakers = _confused(truth, _MISTAKEN[kinds], random)
    is_heard = random.random(len(turns)) >= _MISSED[is_under, kinds]

    heard = np.sort(turns + random.normal(0, _JITTER, turns.shape)).clip(0)
    pauses = union(words + np.array([0, DETECTOR_LAG]), bridged=_SHORTEST_PAUSE).ravel()[1:-1]
    stretches, owners = _in_pieces(heard[is_heard], speakers[is_heard], words[:, 1])
    units = cut_turns(stretches, owners, pauses.reshape(-1, 2))
    rows = _rows(words, talkers, units)
    kept = [one for one, row in zip(said, rows, strict=True) if row >= 0]
    return example_of(corpus, kept, list(units), rows[rows >= 0])


def _true_turns(words: Floats, talkers: Indices) -> tuple[Floats, Indices, Indices]:
    """Each turn, its speaker, and 1 if it is mostly under another's."""
    turns = [union(words[talkers == one], bridged=_BRIDGED) for one in range(talkers.max() + 1)]
    under = [
        np.diff(spoken_until(union(own[:0], *turns[:one], *turns[one + 1 :]), own))
        > np.diff(own) / 2
        for one, own in enumerate(turns)
    ]
    speakers = np.repeat(np.arange(len(turns)), [len(own) for own in turns])
    return np.vstack(turns), speakers, np.vstack(under)[:, 0].astype(np.int64)


def _confused(truth: Indices, chances: Floats, random: np.random.Generator) -> Indices:
    speakers = np.where(random.random(len(truth)) < chances, random.permutation(truth), truth)
    people = random.permutation(truth.max() + 1)
    if random.random() < _SPLIT:
        speakers[(speakers == people[0]) & (random.random(len(truth)) < 0.3)] = len(people)
    if random.random() < _MERGED and len(people) > 2:
        speakers[speakers == np.bincount(truth).argmin()] = people[1]
    return speakers


def _in_pieces(turns: Floats, speakers: Indices, word_ends: Floats) -> tuple[Floats, Indices]:
    """Divided between words about every two seconds, which is where talk with no pause is cut."""
    cuts = np.sort(word_ends)[::6]
    edges = [
        np.r_[start, cuts[slice(*np.searchsorted(cuts, [start, end]))], end] for start, end in turns
    ]
    pieces = [np.column_stack([each[:-1], each[1:]]) for each in edges]
    return np.vstack(pieces), np.repeat(speakers, [len(each) for each in pieces])


def _rows(words: Floats, talkers: Indices, units: tuple[Utterance, ...]) -> Indices:
    """The unit that each word is heard in, or -1. Of two, the one that its speaker fills more."""
    bounds = np.array([unit[:2] for unit in units])
    rows = np.full(len(words), -1)
    for talker in np.unique(talkers):
        own = np.flatnonzero(talkers == talker)
        filled = np.diff(spoken_until(union(words[own]), bounds)) / np.diff(bounds)
        middles = words[own].mean(axis=1)
        for row in np.argsort(filled[:, 0]):
            rows[own[(bounds[row, 0] <= middles) & (middles <= bounds[row, 1])]] = row
    return rows

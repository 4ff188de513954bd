"""ICSI's per-word prosody, cleaned so that it tells of nothing but how the words were spoken.

The values are ratios: F0 to the speaker's baseline, energy and duration to the speaker's usual
for that word. Which words have values is not neutral. Acts with none are almost never in a
summary, and rare words have an energy and a duration of exactly 1.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from prosum.transforms.core.records import Columns, Floats, Mask
from prosum.transforms.research.corpora.acts import Act
from prosum.transforms.research.corpora.nxt import Annotations, number

MEASURES = ("f0_mean", "energy", "duration")
# A mean F0 outside this comes from unvoiced frames counted as 0, or from a tracking error.
PLAUSIBLE_F0 = (1 / 3, 3.0)
LEAST_COVERAGE = 0.4  # of a meeting's words fully measured; below it, it gets no prosody at all
FEWEST_DONORS = 20  # a speaker with fewer measured words borrows from the whole meeting


def read_word_prosody(annotations: Annotations, acts: Sequence[Act]) -> list[Floats] | None:
    """For each act, a row of MEASURES for each of its words, with nothing missing."""
    values = measured_words(annotations, acts)
    if np.isfinite(values).all(axis=1).mean() < LEAST_COVERAGE:
        return None
    lengths = [len(act.tokens) for act in acts]
    speakers = np.repeat([str(act.utterance.speaker) for act in acts], lengths)
    filled = _fill(values, speakers, np.repeat(lengths, lengths) == 1)
    return np.split(filled, np.cumsum(lengths)[:-1])


def measured_words(annotations: Annotations, acts: Sequence[Act]) -> Floats:
    """A row of MEASURES for each word of the meeting; NaN where there is no true measurement."""
    by_token = {
        token: [number(element, measure) for measure in MEASURES]
        for root in annotations.layer("prosody").values()
        for element in root
        for token in annotations.children(element)
    }
    absent = [np.nan] * len(MEASURES)
    values = np.array(
        [
            next((by_token[token] for token in word if token in by_token), absent)
            for act in acts
            for word in act.tokens
        ]
    )
    f0, relative_to_word = values[:, 0], values[:, 1:]
    f0[(f0 < PLAUSIBLE_F0[0]) | (f0 > PLAUSIBLE_F0[1])] = np.nan
    relative_to_word[(relative_to_word == 1) | (relative_to_word <= 0)] = np.nan
    values[np.isinf(values)] = np.nan
    return values


def _fill(values: Floats, speakers: np.ndarray, is_alone: Mask) -> Floats:
    """Fill the gaps from like words elsewhere in the meeting, taken in their order.

    A constant would be as visible as a gap, while borrowed runs vary as real speech does. Like
    words are the same speaker's, and said alone if this one was: a lone "yeah" has its own tune.
    """
    filled, gaps = values.copy(), np.isnan(values)
    is_whole = ~gaps.any(axis=1)
    for speaker, alone in product(np.unique(speakers), (False, True)):
        alike = (speakers == speaker) & (is_alone == alone)
        pools = (is_whole & alike, is_whole & (is_alone == alone))
        donors = values[next((pool for pool in pools if pool.sum() >= FEWEST_DONORS), is_whole)]
        wanting = alike & ~is_whole
        borrowed = donors.take(np.arange(wanting.sum()) + len(donors) // 2, axis=0, mode="wrap")
        filled[wanting] = np.where(gaps[wanting], borrowed, values[wanting])
    return filled


def prosody_columns(annotations: Annotations, acts: Sequence[Act]) -> Columns:
    """Xie's statistics of F0 and energy over each utterance's words, and their mean stretch."""
    if not (per_word := read_word_prosody(annotations, acts)):
        return {}
    low, high, mean, median = (
        np.array([statistic(words, axis=0) for words in per_word])
        for statistic in (np.min, np.max, np.mean, np.median)
    )
    statistics = {"min": low, "max": high, "mean": mean, "median": median, "range": high - low}
    columns = {
        f"ratio_{measure}_{name}": values[:, at]
        for at, measure in enumerate(("f0", "energy"))
        for name, values in statistics.items()
    }
    return {**columns, "ratio_duration_mean": mean[:, 2]}

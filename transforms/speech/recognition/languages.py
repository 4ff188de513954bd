"""Which language each piece of speech is in, from what it sounds like and from its neighbours."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

import numpy as np

from prosum.transforms.core.records import Floats, Seconds
from prosum.transforms.speech.detection.pauses import PauseRules, cut_at_pauses
from prosum.transforms.speech.recognition.windows import Window

Chances = Mapping[str, float]  # of each language, by its code

_PIECES = PauseRules(pause=0.4, shortest=2.0, reach=np.inf, longest=5.0)
_LEAST_CHANCE = 1e-3  # a model is never as sure as it says
_ONE_OPINION = 3.0  # seconds; a shorter piece counts for less, and a longer one for more
_CHANGE = 3.0  # what a change of language costs, as a logarithm of odds


def pieces_of(window: Window) -> list[Window]:
    """Long enough to be judged, and cut at the pauses where a language may change."""
    speech = np.array([excerpt.speech for excerpt in window.excerpts])
    starts = cut_at_pauses(speech, _PIECES)[:, 0]
    together = groupby(window.excerpts, lambda each: np.searchsorted(starts, each.speech[1]))
    return [Window(list(excerpts)) for _, excerpts in together]


def likeliest_languages(
    chances: Sequence[Chances], lengths: Sequence[Seconds], for_english: float
) -> list[str]:
    """Of pieces in a row. First English or not, as a model may know no more than that."""
    weights = np.array(lengths) / _ONE_OPINION
    english = np.array([each.get("en", 0) for each in chances])
    is_other = _best_path(np.column_stack([english, (1 - english) / for_english]), weights)
    languages = ["en"] * len(chances)
    if rows := np.flatnonzero(is_other).tolist():
        codes = sorted({code for row in rows for code in chances[row]} - {"en"})
        table = np.array([[chances[row].get(code, 0) for code in codes] for row in rows])
        for row, column in zip(rows, _best_path(table, weights[rows]), strict=True):
            languages[row] = codes[column]
    return languages


def _best_path(chances: Floats, weights: Floats) -> list[int]:
    """A column for each row (Viterbi). A change has a cost, so one odd remark makes none."""
    scores = np.log(chances + _LEAST_CHANCE) * weights[:, None]
    for before, row in pairwise(scores):
        row += np.maximum(before, before.max() - _CHANGE)
    path = [int(scores[-1].argmax())]
    for row in scores[-2::-1]:
        path.append(path[-1] if row[path[-1]] >= row.max() - _CHANGE else int(row.argmax()))
    return path[::-1]

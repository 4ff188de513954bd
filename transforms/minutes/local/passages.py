"""The short stretches of a meeting that a small model is asked about, one line from each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from prosum.transforms.core.records import Floats, Meeting, Ranking
from prosum.transforms.minutes.drafting import Line, words_to_read
from prosum.transforms.text.terms import content_words

# In words:
_FEWEST, _IN_A_POINT = 4, 75
_BEFORE_OUTCOME = 40
QUESTION_MARKS = ("?", "？", "؟")
_NAME_OR_FIGURE = regex.compile(r"(?<=[\w,] )(?!I\b)\S*[\p{Lu}\d]")


class Passage(NamedTuple):
    rows: range
    quoted: Line  # what stands in the minutes if nothing that the model writes holds up


def passages(
    meeting: Meeting, ranking: Ranking, outcomes: Sequence[Line], share: float
) -> list[Passage]:
    """Each outcome with what led to it, and then the rest of the share, the richest talk first."""
    before = np.append(0, meeting.word_counts.cumsum())
    found, is_free = [], np.ones(len(meeting), bool)
    for outcome in outcomes:
        lead_in = int(np.searchsorted(before, before[outcome.cites[0]] - _BEFORE_OUTCOME))
        found.append(Passage(range(lead_in, outcome.cites[-1] + 1), outcome))
        is_free[list(outcome.cites)] = False

    # A small model mixes up what two people said, so a point rests on one turn.
    turns = np.append(np.flatnonzero(np.diff(meeting.speaker_codes)) + 1, len(meeting))
    firsts = np.arange(len(meeting))
    stops = np.maximum(np.searchsorted(before, before[:-1] + _IN_A_POINT, "right") - 1, firsts + 1)
    stops = np.minimum(stops, turns[np.searchsorted(turns, firsts, "right")])
    sizes, worth = before[stops] - before[:-1], _worth(meeting, ranking)
    sums = np.append(0, worth.cumsum())
    density = (sums[stops] - sums[:-1]) / np.maximum(sizes, _IN_A_POINT)
    words = words_to_read(before[-1], share) - meeting.word_counts[~is_free].sum()
    for first in np.argsort(-density, kind="stable").tolist():
        rows = range(first, stops[first])
        if words > 0 and is_free[rows].all() and sizes[first] >= _FEWEST:
            found.append(Passage(rows, Line("point", (first + int(worth[rows].argmax()),), None)))
            is_free[rows], words = False, words - sizes[first]
    return found


def _worth(meeting: Meeting, ranking: Ranking) -> Floats:
    """What the ranker sees in each line, and how much it gives a writer to say."""
    standing = ranking.scores.argsort(kind="stable").argsort() * meeting.word_counts
    content = [len(content_words(words)) for words in meeting.tokens]
    specifics = [len(_NAME_OR_FIGURE.findall(line.text or "")) for line in meeting.utterances]
    noted = np.zeros(len(meeting)) if ranking.noted_scores is None else ranking.noted_scores
    signs = np.nan_to_num(np.array([standing, content, specifics, noted]))
    signs *= [not (line.text or "").endswith(QUESTION_MARKS) for line in meeting.utterances]
    return np.array([1, 1, 0.5, 0.5]) @ (signs / np.maximum(signs.sum(1, keepdims=True), 1e-9))

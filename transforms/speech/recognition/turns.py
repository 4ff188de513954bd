"""The pieces that are heard whole: one speaker's talk, between long pauses.

They follow from the meeting alone, so the same sound is heard whichever utterances are wanted.
"""

from itertools import groupby

import numpy as np

from prosum.transforms.core.intervals import NEVER, with_margins
from prosum.transforms.core.records import Floats, Indices, Mask
from prosum.transforms.speech.detection.pauses import PauseRules, cut_at_pauses
from prosum.transforms.speech.recognition.windows import REACH

_RULES = PauseRules(pause=1.0, shortest=2.0, reach=2.0, longest=16.0)
_AT_ONCE = 0.3  # seconds


def turns_of(bounds: Floats, speakers: Indices, is_wordless: Mask) -> Floats:
    """For one track's utterances, (start, end) rows in order that never overlap."""
    free = _without_overlaps(bounds)
    floor = _holding_the_floor(bounds, speakers)
    runs = groupby(np.flatnonzero(np.diff(free) > 0), lambda row: (is_wordless[row], floor[row]))
    found = [cut_at_pauses(free[list(rows)], _RULES) for (wordless, _), rows in runs if wordless]
    return with_margins(np.concatenate(found), REACH) if found else NEVER


def _holding_the_floor(bounds: Floats, speakers: Indices) -> Indices:
    """A quick remark is misheard alone, so it stays in the turn that it follows.

    Its words still go to its own utterance, by their times.
    """
    starts, ends = bounds.T
    is_quick = (ends - starts < _RULES.shortest) & (starts - np.r_[-np.inf, ends[:-1]] < _AT_ONCE)
    return speakers[np.maximum.accumulate(np.arange(len(bounds)) * ~is_quick)]


def _without_overlaps(bounds: Floats) -> Floats:
    """Where people talk at once, the longer utterance holds the floor. The other may be emptied."""
    free, lengths = bounds.copy(), np.diff(bounds)[:, 0]
    held: list[int] = []
    for row, (start, end) in enumerate(bounds.tolist()):
        while held and free[last := held[-1], 1] > start:
            if lengths[last] >= lengths[row]:
                free[row, 0] = free[last, 1]
                break
            free[last, 1] = start
            if free[last, 0] >= start:
                held.pop()
        if free[row, 0] < end:
            held.append(row)
    return free

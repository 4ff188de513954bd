"""Sets of times, as (start, end) rows."""

import numpy as np

from prosum.transforms.core.records import Floats, Mask, Seconds

NEVER: Floats = np.empty((0, 2))


def union(*sets: Floats, bridged: Seconds = 0) -> Floats:
    """The same times as rows in order that neither overlap nor touch, nor lie this close."""
    rows = np.concatenate(sets)
    if not len(rows):
        return NEVER
    starts, ends = rows[np.argsort(rows[:, 0])].T
    ends = np.maximum.accumulate(ends)
    apart = starts[1:] > ends[:-1] + bridged
    return np.column_stack([starts[np.r_[True, apart]], ends[np.r_[apart, True]]])


def covers(united: Floats, starts: Floats, ends: Floats) -> Mask:
    """Whether each interval lies wholly within a set that `union` gave."""
    latest_ends = np.r_[-np.inf, united[:, 1]]
    return ends <= latest_ends[np.searchsorted(united[:, 0], starts, side="right")]


def with_margins(rows: Floats, margin: Seconds, end: Seconds = np.inf) -> Floats:
    """Rows in order, each widened until it meets its neighbour halfway, 0 or the `end`."""
    halfway = (rows[:-1, 1] + rows[1:, 0]) / 2
    firsts = np.maximum(rows[:, 0] - margin, np.r_[0, halfway])
    return np.column_stack([firsts, np.minimum(rows[:, 1] + margin, np.r_[halfway, end])])


def overlaps(rows: Floats, start: Seconds, end: Seconds) -> Floats:
    """The seconds that each row shares with an interval; negative, how far apart they are."""
    return np.minimum(rows[:, 1], end) - np.maximum(rows[:, 0], start)


def likenesses(rows: Floats, start: Seconds, end: Seconds) -> Floats:
    """For each row, the time that it shares with an interval over the time that both span."""
    spanned = np.maximum(rows[:, 1], end) - np.minimum(rows[:, 0], start)
    return (overlaps(rows, start, end) + 1e-6) / (spanned + 1e-6)

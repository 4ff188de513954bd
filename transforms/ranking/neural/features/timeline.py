"""Sums over stretches of time, and other ways to compare an utterance with its surroundings."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from prosum.transforms.core.records import Floats, Indices, Meeting, Seconds

WINDOWS = (5, 15, 45, 150)  # seconds of context on either side
SHORTEST: Seconds = 0.05  # a row of no length still has to carry its words


@dataclass(frozen=True, eq=False)
class Timeline:
    """Utterances as intervals, each spreading some amount evenly over its length."""

    starts: Floats
    ends: Floats
    _edges: Floats  # every start and end, sorted
    _order: Indices

    @classmethod
    def of(cls, meeting: Meeting, lanes: Indices | None = None) -> Self:
        """Utterances in different lanes (speakers, say) are out of each other's reach."""
        starts = meeting.starts - meeting.starts.min()
        ends = starts + lengths(meeting)
        if lanes is not None:
            offsets = lanes * (ends.max() + 4 * WINDOWS[-1])
            starts, ends = starts + offsets, ends + offsets
        edges = np.concatenate([starts, ends])
        order = np.argsort(edges, kind="stable")
        return cls(starts, ends, edges[order], order)

    def around(self, amounts: Floats) -> tuple[Floats, Floats, Floats]:
        """The amount before, during and after each utterance. Before and after: a row a window."""
        rates = amounts / (self.ends - self.starts)
        flow = np.cumsum(np.concatenate([rates, -rates])[self._order])
        totals = np.concatenate([[0], np.cumsum(flow[:-1] * np.diff(self._edges))])
        reach = np.array([0, *WINDOWS])[:, None]
        back = np.interp(self.starts - reach, self._edges, totals)
        ahead = np.interp(self.ends + reach, self._edges, totals)
        return back[0] - back[1:], ahead[0] - back[0], ahead[1:] - ahead[0]


def lengths(meeting: Meeting) -> Floats:
    return np.maximum(meeting.durations, SHORTEST)


def by_window(name: str, before: Floats, after: Floats) -> dict[str, Floats]:
    return {
        f"{name}_{side}_{window}": row
        for side, rows in (("before", before), ("after", after))
        for window, row in zip(WINDOWS, rows, strict=True)
    }


def shifted(values: np.ndarray, steps: int, fill: float = 0) -> np.ndarray:
    """The value or row `steps` utterances later (earlier when negative)."""
    widths = [(abs(steps), abs(steps))] + [(0, 0)] * (values.ndim - 1)
    padded = np.pad(values, widths, constant_values=fill)
    first = abs(steps) + steps
    return padded[first : first + len(values)]


def standardized(values: Floats, weights: Floats) -> Floats:
    """Z-scores within the meeting, so that a feature means the same at any length or language."""
    centred = values - np.average(values, weights=weights)
    return centred / (np.sqrt(np.average(centred**2, weights=weights)) + 1e-6)


def running_sums(values: Floats, groups: Indices) -> tuple[Floats, Floats]:
    """The sum over the earlier members of each utterance's group, and over the later ones."""
    order = np.argsort(groups, kind="stable")
    totals = np.bincount(groups, values)
    earlier = np.empty(len(values))
    earlier[order] = np.cumsum(values[order]) - values[order]
    earlier -= (np.cumsum(totals) - totals)[groups]
    return earlier, totals[groups] - earlier - values

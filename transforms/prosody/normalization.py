"""Xie et al.'s normalizations (2009, section III-A). An undefined value stays undefined."""

import numpy as np

from prosum.transforms.core.records import Columns, Floats, Indices, Meeting
from prosum.transforms.text.topics import topic_codes

WINDOW_SHARE = 0.5  # of the meeting: the paper's best
_SMALLEST_WINDOW_REACH = 2


def _moments(values: Floats) -> Floats:
    """Rows of count, value and squared value, centred and scaled so that no unit matters."""
    known = np.isfinite(values)
    centred = np.where(known, values - (values[known].mean() if known.any() else 0), 0)
    extent = np.abs(centred).max(initial=0)
    is_rounding_noise = extent <= 1e-9 * np.abs(values[known]).max(initial=0)
    scaled = np.zeros_like(centred) if is_rounding_noise else centred / extent
    return np.array([known, scaled, scaled**2])


def _standardize(moments: Floats, peer_sums: Floats) -> Floats:
    """With no spread among its peers, as for a speaker who says one thing, a value is typical."""
    known, scaled, _ = moments
    count = np.maximum(peer_sums[0], 1)
    mean = peer_sums[1] / count
    variance = peer_sums[2] / count - mean**2
    has_spread = variance > 1e-10
    scores = np.where(has_spread, scaled - mean, 0) / np.sqrt(np.where(has_spread, variance, 1))
    return np.where(known, scores, np.nan)


def zscores(values: Floats, groups: Indices) -> Floats:
    """Each value against the mean and variance of its group. Groups are numbered from 0."""
    moments = _moments(values)
    return _standardize(moments, np.array([np.bincount(groups, row)[groups] for row in moments]))


def window_zscores(values: Floats, share: float) -> Floats:
    """Each value against those around it, which are this share of them all."""
    reach = max(_SMALLEST_WINDOW_REACH, round(len(values) * share / 2))
    moments = _moments(values)
    running = np.pad(moments.cumsum(axis=1), ((0, 0), (1, 0)))
    here = np.arange(len(values))
    first, last = np.maximum(here - reach, 0), np.minimum(here + reach + 1, len(values))
    return _standardize(moments, running[:, last] - running[:, first])


def deltas(columns: Columns, reach: int) -> dict[str, Floats]:
    """Each value less each of its neighbours', as `name@delta-1` and so on.

    Past the meeting's edge, the first or last utterance stands in for the neighbour.
    """
    return {
        f"{name}@delta{offset:+d}": values
        - values.take(np.arange(len(values)) + offset, mode="clip")
        for name, values in columns.items()
        for offset in range(-reach, reach + 1)
        if offset
    }


def normalized(meeting: Meeting, values: Floats, kind: str, window: float = WINDOW_SHARE) -> Floats:
    if kind == "window":
        return window_zscores(values, window)
    groups = meeting.speaker_codes
    if kind == "topic":  # within each speaker, as the paper does
        groups = topic_codes(meeting) * (groups.max() + 1) + groups
    return zscores(values, groups)

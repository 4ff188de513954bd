"""Pitch candidates: the maxima of each frame's autocorrelation (Boersma 1993), 16 frames at once.

A frame's candidates are two vectors: strengths, strongest first, and pitches in octaves below the
ceiling. The last lane is the unvoiced candidate.
"""

import math

from numba import float32, int64

from prosum.transforms.prosody.kernels.autocorrelation import autocorrelate
from prosum.transforms.prosody.kernels.simd import (
    FLOATS,
    INTEGERS,
    WIDTH,
    Lanes,
    Pointer,
    advance,
    any_lane,
    compiled,
    exported,
    floats_at,
    load,
    maximum,
    minimum,
    spread,
    store,
    transpose,
    where,
)

ABSENT = -1e30  # the strength of an empty place
UNVOICED = WIDTH - 1
_VOICED = 14  # candidates kept for a frame, as in Praat
_BLOCK = WIDTH * WIDTH


@compiled
def _gather(
    addresses: Pointer, mean: Lanes, scale: Lanes, window: Pointer, size: int, rows: Pointer
) -> None:
    """Put sample i of every frame in row i, less the frame's mean and times the window."""
    for start in range(0, size, WIDTH):
        at = min(start, size - WIDTH)
        block = advance(rows, at * WIDTH)
        for lane in range(WIDTH):
            store(block, lane * WIDTH, load(floats_at(addresses[lane]), at))
        transpose(block)
        for row in range(WIDTH):
            store(block, row * WIDTH, (load(block, row * WIDTH) - mean) * scale * window[at + row])


@compiled
def _summit(correlation: Pointer, sinc: Pointer, depth: int) -> tuple[Lanes, Lanes]:
    """The offset and height of the maximum next to row 0 of `correlation`.

    Sinc interpolation gives the values half a lag to either side. Through those five points goes
    a quartic, in units of half a lag, whose top Newton's method finds.
    """
    left = right = spread(0)
    for tap in range(depth):
        at = tap * WIDTH
        left += (load(correlation, -at - WIDTH) + load(correlation, at)) * sinc[tap]
        right += (load(correlation, -at) + load(correlation, at + WIDTH)) * sinc[tap]
    top = load(correlation, 0)
    before, after = load(correlation, -WIDTH) - top, load(correlation, WIDTH) - top
    near_odd, near_even = right - left, (right - top) + (left - top)
    far_odd, far_even = after - before, after + before
    c1, c2 = near_odd * (2 / 3) - far_odd * (1 / 12), near_even * (2 / 3) - far_even * (1 / 24)
    c3, c4 = far_odd * (1 / 12) - near_odd * (1 / 6), far_even * (1 / 24) - near_even * (1 / 6)
    t = far_odd / (0 - far_even)
    for _ in range(2):
        slope = c1 + t * (c2 * 2 + t * (c3 * 3 + t * c4 * 4))
        bend = minimum(c2 * 2 + t * (c3 * 6 + t * c4 * 12), -1e-12)
        # On a shoulder there is hardly any bend, and a full step would overshoot.
        t = t - maximum(minimum(slope / bend, 0.5), -0.5)
    return t * 0.5, top + t * (c1 + t * (c2 + t * (c3 + t * c4)))


@compiled
def _insert(found: Pointer, strength: Lanes, octaves: Lanes) -> None:
    """Insert into each lane's sorted list; the weakest falls off its end."""
    for at in range(0, _VOICED * WIDTH, WIDTH):
        held, held_octaves = load(found, at), load(found, _BLOCK + at)
        stronger = strength > held
        store(found, at, where(stronger, strength, held))
        store(found, _BLOCK + at, where(stronger, octaves, held_octaves))
        strength, octaves = where(stronger, held, strength), where(stronger, held_octaves, octaves)
        if not any_lane(strength > ABSENT):
            break


@exported(
    *(INTEGERS, FLOATS, FLOATS, FLOATS, int64),
    *(FLOATS, int64, int64, FLOATS, INTEGERS),
    *(FLOATS, FLOATS, int64, FLOATS, int64),
    *(float32, float32, float32, FLOATS, FLOATS),
)
def find_candidates(
    # For each frame: its first sample, its mean, 1 / its slice's peak, and the strength of
    # its unvoiced candidate. Their number is a multiple of 16.
    addresses: Pointer,
    means: Pointer,
    scales: Pointer,
    unvoiced: Pointer,
    frames: int,
    # The window, and the transform's size and tables.
    window: Pointer,
    size: int,
    points: int,
    turns: Pointer,
    places: Pointer,
    # For each lag: 1 / the window's autocorrelation, and its octaves below the ceiling. Then one
    # side of the half-lag interpolator.
    untaper: Pointer,
    lag_octaves: Pointer,
    lags: int,
    sinc: Pointer,
    depth: int,
    voicing_threshold: float,
    octave_cost: float,
    switch_cost: float,
    scratch: Pointer,  # depth + 2 * points rows
    output: Pointer,  # for each 16 frames, their 16 strength vectors and then their 16 of pitches
) -> None:
    rows = advance(scratch, depth * WIDTH)
    for first in range(0, frames, WIDTH):
        found = advance(output, 2 * first * WIDTH)
        for at in range(0, _BLOCK, WIDTH):
            store(found, at, spread(ABSENT))
            store(found, _BLOCK + at, spread(0))
        store(found, UNVOICED * WIDTH, load(unvoiced, first))

        mean, scale = load(means, first), load(scales, first)
        _gather(advance(addresses, first), mean, scale, window, size, rows)
        for row in range(size, 2 * points):
            store(rows, row * WIDTH, spread(0))
        autocorrelate(rows, points, turns, places)
        normal = 1 / load(rows, 0)
        for lag in range(lags + depth):
            store(rows, lag * WIDTH, load(rows, lag * WIDTH) * normal * untaper[lag])
        for lag in range(1, depth + 1):
            store(rows, -lag * WIDTH, load(rows, lag * WIDTH))

        # Below this, a path gains by stepping out to the unvoiced candidate and back.
        hopeless = load(unvoiced, first) - 2 * switch_cost
        least = spread(voicing_threshold / 2)
        for lag in range(2, lags):
            here = advance(rows, lag * WIDTH)
            top = load(here, 0)
            is_peak = (top > least) & (top > load(here, -WIDTH)) & (top >= load(here, WIDTH))
            if not any_lane(is_peak):
                continue
            offset, height = _summit(here, sinc, depth)
            ratio = offset / (offset + 2 * lag)  # log((lag + offset) / lag) is 2 atanh(ratio)
            octaves = (ratio * ratio * (1 / 3) + 1) * ratio * (2 / math.log(2)) + lag_octaves[lag]
            strength = where(height > 1, 1 / height, height) - octaves * octave_cost
            _insert(found, where(is_peak & (strength > hopeless), strength, ABSENT), octaves)

        # Maxima above the ceiling have competed for places, but are no pitch.
        for at in range(0, _VOICED * WIDTH, WIDTH):
            store(found, at, where(load(found, _BLOCK + at) > 0, load(found, at), ABSENT))
        transpose(found)
        transpose(advance(found, _BLOCK))

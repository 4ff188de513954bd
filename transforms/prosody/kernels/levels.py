"""Passes over the samples themselves: the levels of slices and of frames."""

from numba import float32, int64

from prosum.transforms.prosody.kernels.simd import (
    DOUBLES,
    FLOATS,
    INTEGERS,
    WIDTH,
    Pointer,
    advance,
    exported,
    floats_at,
    largest,
    load,
    magnitude,
    maximum,
    minimum,
    spread,
    total,
)

_BLOCK = 64 * WIDTH  # samples summed in single precision before the sum moves to double


@exported(INTEGERS, INTEGERS, int64, DOUBLES, DOUBLES)
def squares_and_peaks(
    addresses: Pointer, lengths: Pointer, slices: int, squares: Pointer, peaks: Pointer
) -> None:
    """Each slice's sum of squares, and its greatest distance from its mean."""
    for index in range(slices):
        samples, length = floats_at(addresses[index]), lengths[index]
        whole = length - length % WIDTH
        plain = squared = 0.0
        highs = lows = spread(samples[0] if length else float32(0))
        for block in range(0, whole, _BLOCK):
            plain_lanes = squared_lanes = spread(0)
            for at in range(block, min(block + _BLOCK, whole), WIDTH):
                lanes = load(samples, at)
                plain_lanes += lanes
                squared_lanes += lanes * lanes
                highs, lows = maximum(lanes, highs), minimum(lanes, lows)
            plain += total(plain_lanes)
            squared += total(squared_lanes)
        for at in range(whole, length):
            plain += samples[at]
            squared += samples[at] * samples[at]
            highs, lows = maximum(samples[at], highs), minimum(samples[at], lows)
        high, low, mean = largest(highs), -largest(0 - lows), plain / length
        squares[index] = squared
        peaks[index] = max(high - mean, mean - low) if high > low else 0.0


@exported(INTEGERS, INTEGERS, int64, INTEGERS, INTEGERS, FLOATS, int64, DOUBLES)
def smoothed_power(
    addresses: Pointer,
    lengths: Pointer,
    slices: int,
    counts: Pointer,
    centres: Pointer,
    weights: Pointer,
    reach: int,
    power: Pointer,
) -> None:
    """The weighted mean square, about the plain mean, of the samples within `reach` of each centre.

    The `2 * reach + 1` weights sum to one.
    """
    frame = 0
    for index in range(slices):
        samples = floats_at(addresses[index])
        for _ in range(counts[index]):
            centre = centres[frame]
            first, end = max(centre - reach, 0), min(centre + reach + 1, lengths[index])
            window = advance(weights, reach - centre)
            # Sums about one of the samples allow a single pass that an offset cannot swamp.
            pivot = samples[centre]
            plain = weighted = squared = spread(0)
            whole = end - (end - first) % WIDTH
            for at in range(first, whole, WIDTH):
                lanes = load(samples, at) - pivot
                scaled = lanes * load(window, at)
                plain += lanes
                weighted += scaled
                squared += scaled * lanes
            # The few samples left over have no weight to speak of, but they move the mean.
            mean = float(total(plain))
            for at in range(whole, end):
                mean += samples[at] - pivot
            mean /= end - first
            power[frame] = total(squared) + mean * (mean - 2 * total(weighted))
            frame += 1


@exported(INTEGERS, int64, FLOATS, int64, int64, FLOATS, FLOATS)
def frame_levels(
    addresses: Pointer,
    frames: int,
    window: Pointer,
    size: int,
    period: int,
    means: Pointer,
    peaks: Pointer,
) -> None:
    """Each pitch frame's mean over two central periods, and its windowed peak within one."""
    middle, reach = size // 2, period // 2 + 1
    whole = middle + period - 2 * period % WIDTH
    for frame in range(frames):
        samples = floats_at(addresses[frame])
        plain = highs = spread(0)
        for at in range(middle - period, whole, WIDTH):
            plain += load(samples, at)
        mean = total(plain)
        for at in range(whole, middle + period):
            mean += samples[at]
        mean /= float32(2 * period)
        for start in range(middle - reach, middle + reach, WIDTH):
            at = min(start, middle + reach - WIDTH)
            highs = maximum(magnitude((load(samples, at) - mean) * load(window, at)), highs)
        means[frame], peaks[frame] = mean, largest(highs)

"""The autocorrelation of 16 frames at once, by FFT, with one frame in each lane.

A real frame of 2n samples is transformed as n complex points, each a pair of neighbouring rows.
The forward transform leaves its points in digit-reversed order and the inverse takes them so,
which saves sorting them. `turns` holds the cosine and sine of pi * k / n for each k below 2n.
"""

from prosum.transforms.prosody.kernels.simd import (
    WIDTH,
    Lanes,
    Pointer,
    advance,
    compiled,
    load,
    store,
)

_POINT = 2 * WIDTH  # floats in a complex point


@compiled
def autocorrelate(rows: Pointer, points: int, turns: Pointer, places: Pointer) -> None:
    """Replace 2 * `points` rows by their circular autocorrelation, unscaled."""
    # After its first stage, each quarter of a transform stands alone, and fits in the L1 cache.
    quarter = points // 4
    _forward_stage(rows, points, points, turns, 2)
    for part in range(4):
        block, span = advance(rows, part * quarter * _POINT), quarter
        while span >= 4:
            _forward_stage(block, quarter, span, turns, 2 * points // span)
            span //= 4
        if span == 2:
            _pair_stage(block, quarter)
    _power_spectrum(rows, points, turns, places)
    smallest = span
    for part in range(4):
        block, span = advance(rows, part * quarter * _POINT), smallest
        if span == 2:
            _pair_stage(block, quarter)
        while span < quarter:
            span *= 4
            _inverse_stage(block, quarter, span, turns, 2 * points // span)
    _inverse_stage(rows, points, points, turns, 2)


@compiled
def _get(rows: Pointer, point: int) -> tuple[Lanes, Lanes]:
    return load(rows, point * _POINT), load(rows, point * _POINT + WIDTH)


@compiled
def _put(rows: Pointer, point: int, real: Lanes, imaginary: Lanes) -> None:
    store(rows, point * _POINT, real)
    store(rows, point * _POINT + WIDTH, imaginary)


@compiled
def _turn(real: Lanes, imaginary: Lanes, cosine: float, sine: float) -> tuple[Lanes, Lanes]:
    return real * cosine - imaginary * sine, real * sine + imaginary * cosine


@compiled
def _forward_stage(rows: Pointer, points: int, span: int, turns: Pointer, stride: int) -> None:
    """Radix-4 butterflies within each run of `span` points, by decimation in frequency."""
    gap = span // 4
    for offset in range(gap):
        turn = 2 * offset * stride
        cos1, cos2, cos3 = turns[turn], turns[2 * turn], turns[3 * turn]
        sin1, sin2, sin3 = -turns[turn + 1], -turns[2 * turn + 1], -turns[3 * turn + 1]
        at = offset
        while at < points:
            (ar, ai), (br, bi) = _get(rows, at), _get(rows, at + gap)
            (cr, ci), (dr, di) = _get(rows, at + 2 * gap), _get(rows, at + 3 * gap)
            ar, ai, cr, ci = ar + cr, ai + ci, ar - cr, ai - ci
            br, bi, dr, di = br + dr, bi + di, br - dr, bi - di
            _put(rows, at, ar + br, ai + bi)
            _put(rows, at + gap, *_turn(cr + di, ci - dr, cos1, sin1))
            _put(rows, at + 2 * gap, *_turn(ar - br, ai - bi, cos2, sin2))
            _put(rows, at + 3 * gap, *_turn(cr - di, ci + dr, cos3, sin3))
            at += span


@compiled
def _inverse_stage(rows: Pointer, points: int, span: int, turns: Pointer, stride: int) -> None:
    """Undo `_forward_stage`, but for a factor of four."""
    gap = span // 4
    for offset in range(gap):
        turn = 2 * offset * stride
        cos1, cos2, cos3 = turns[turn], turns[2 * turn], turns[3 * turn]
        sin1, sin2, sin3 = turns[turn + 1], turns[2 * turn + 1], turns[3 * turn + 1]
        at = offset
        while at < points:
            ar, ai = _get(rows, at)
            br, bi = _get(rows, at + gap)
            cr, ci = _get(rows, at + 2 * gap)
            dr, di = _get(rows, at + 3 * gap)
            br, bi = _turn(br, bi, cos1, sin1)
            cr, ci = _turn(cr, ci, cos2, sin2)
            dr, di = _turn(dr, di, cos3, sin3)
            ar, ai, cr, ci = ar + cr, ai + ci, ar - cr, ai - ci
            br, bi, dr, di = br + dr, bi + di, br - dr, bi - di
            _put(rows, at, ar + br, ai + bi)
            _put(rows, at + gap, cr - di, ci + dr)
            _put(rows, at + 2 * gap, ar - br, ai - bi)
            _put(rows, at + 3 * gap, cr + di, ci - dr)
            at += span


@compiled
def _pair_stage(rows: Pointer, points: int) -> None:
    """Radix-2 butterflies, for a size that is not a power of four. It is its own inverse."""
    for at in range(0, points, 2):
        (ar, ai), (br, bi) = _get(rows, at), _get(rows, at + 1)
        _put(rows, at, ar + br, ai + bi)
        _put(rows, at + 1, ar - br, ai - bi)


@compiled
def _power_spectrum(rows: Pointer, points: int, turns: Pointer, places: Pointer) -> None:
    """Unpack the real frame's spectrum, square it, and pack it again for the inverse.

    Frequency k is at point `places[k]`, and shares its points with frequency `points - k`.
    """
    for k in range(points // 2 + 1):
        low, high = places[k], places[(points - k) & (points - 1)]
        (ar, ai), (br, bi) = _get(rows, low), _get(rows, high)
        cosine, sine = turns[2 * k], turns[2 * k + 1]
        even_r, even_i = ar + br, ai - bi
        odd_r, odd_i = _turn(ai + bi, br - ar, cosine, -sine)
        both = (even_r * even_r + even_i * even_i + odd_r * odd_r + odd_i * odd_i) * 2
        difference = (even_r * odd_r + even_i * odd_i) * 4
        _put(rows, low, both - difference * sine, difference * cosine)
        _put(rows, high, both + difference * sine, difference * cosine)

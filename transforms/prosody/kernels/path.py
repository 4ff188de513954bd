"""The best path through each slice's pitch candidates (Boersma 1993), by Viterbi."""

import math

from numba import float32, int64

from prosum.transforms.prosody.kernels.candidates import ABSENT, UNVOICED
from prosum.transforms.prosody.kernels.simd import (
    DOUBLES,
    FLOATS,
    INTEGERS,
    WIDTH,
    Pointer,
    advance,
    compiled,
    exported,
    load,
    magnitude,
    spread,
    store,
    where,
)

_OCTAVES = WIDTH * WIDTH  # from a frame's strengths to its pitches


@compiled
def _frame(candidates: Pointer, frame: int) -> Pointer:
    return advance(candidates, (2 * frame - frame % WIDTH) * WIDTH)


@exported(FLOATS, INTEGERS, int64, float32, float32, FLOATS, DOUBLES)
def best_paths(
    candidates: Pointer,
    counts: Pointer,
    slices: int,
    jump_cost: float,
    switch_cost: float,
    scores: Pointer,  # scratch, one vector
    octaves: Pointer,
) -> None:
    """Each frame's pitch in octaves below the ceiling; infinite where it is unvoiced.

    Once used, a candidate's strength is overwritten by the place of its best predecessor.
    """
    store(scores, 0, spread(1))
    scores[UNVOICED] = 0
    voiced = load(scores, 0) > 0
    end = 0
    for index in range(slices):
        first, end = end, end + counts[index]
        if first == end:
            continue
        store(scores, 0, load(_frame(candidates, first), 0))
        for frame in range(first + 1, end):
            previous, current = _frame(candidates, frame - 1), _frame(candidates, frame)
            pitches = load(current, _OCTAVES)
            best, origin = scores[UNVOICED] - where(voiced, switch_cost, 0), spread(UNVOICED)
            for place in range(UNVOICED):
                if scores[place] > ABSENT / 2:
                    jump = magnitude(pitches - previous[_OCTAVES + place]) * jump_cost
                    score = scores[place] - where(voiced, jump, switch_cost)
                    best, origin = (
                        where(score > best, score, best),
                        where(score > best, place, origin),
                    )
            # Only differences matter, and single precision keeps them only near zero.
            store(scores, 0, best - scores[UNVOICED] + load(current, 0))
            store(current, 0, origin)

        chosen = UNVOICED
        for place in range(UNVOICED):
            if scores[place] > scores[chosen]:
                chosen = place
        for frame in range(end - 1, first - 1, -1):
            current = _frame(candidates, frame)
            octaves[frame] = math.inf if chosen == UNVOICED else current[_OCTAVES + chosen]
            if frame > first:
                chosen = int(current[chosen])

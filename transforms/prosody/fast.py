"""The fast engine: Praat's contours, from compiled kernels that each take a whole batch.

Pitch follows Boersma (1993), "Accurate short-term analysis of the fundamental frequency and the
harmonics-to-noise ratio of a sampled sound". This module places the frames and owns the memory.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import SAMPLE_RATE, Floats, Indices, Samples
from prosum.transforms.prosody import tables
from prosum.transforms.prosody.contours import (
    ENVELOPE,
    INTENSITY,
    PITCH,
    SAMPLE_PERIOD,
    VOICING,
    Contour,
    Contours,
    IntensityAnalysis,
    PitchAnalysis,
    frame_counts,
)
from prosum.transforms.prosody.kernels import WIDTH
from prosum.transforms.prosody.native import call
from prosum.transforms.prosody.tables import Singles

_SAMPLE_BYTES = 4
_HEARING_THRESHOLD = 4e-10  # Pa², which is 0 dB
_COST_STEP = 0.01  # seconds; path costs are stated for frames this far apart


class _Batch(NamedTuple):
    """Where some slices lie in memory."""

    addresses: Indices
    lengths: Indices
    slices: int


class _Frames(NamedTuple):
    counts: Indices
    positions: Floats  # of each frame's middle, in samples from its slice's first


class _PitchFrames(NamedTuple):
    """What `find_candidates` takes for each frame."""

    addresses: Indices
    means: Singles
    scales: Singles
    unvoiced: Singles


def contours(slices: Sequence[Samples]) -> Contours:
    held = [np.ascontiguousarray(part, dtype=np.float32) for part in slices]
    batch = _Batch(
        addresses=np.array([part.ctypes.data for part in held], dtype=np.int64),
        lengths=np.array([len(part) for part in held], dtype=np.int64),
        slices=len(held),
    )
    squares, peaks = np.empty((2, batch.slices))
    call("squares_and_peaks", *batch, squares, peaks)
    return Contours(
        pitch=_pitch(batch, peaks, PITCH),
        intensity=_intensity(batch, INTENSITY),
        voicing=_pitch(batch, peaks, VOICING),
        envelope=_intensity(batch, ENVELOPE),
        energy=squares * SAMPLE_PERIOD,
    )


def _frames(batch: _Batch, analysis: PitchAnalysis | IntensityAnalysis) -> _Frames:
    # Many frames fall exactly between two samples. Working in seconds rounds them as Praat does.
    counts = frame_counts(analysis, batch.lengths)
    middles = 0.5 * (batch.lengths * SAMPLE_PERIOD)
    firsts = middles - 0.5 * (counts * analysis.step) + 0.5 * analysis.step
    numbers = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    times = np.repeat(firsts, counts) + numbers * analysis.step
    return _Frames(counts, (times - 0.5 * SAMPLE_PERIOD) / SAMPLE_PERIOD)


def _intensity(batch: _Batch, analysis: IntensityAnalysis) -> Contour:
    frames, weights = _frames(batch, analysis), tables.intensity_weights(analysis)
    centres = (frames.positions + 1.0 + 0.5).astype(np.int64) - 1
    power = np.empty(len(centres))
    call("smoothed_power", *batch, frames.counts, centres, weights, len(weights) // 2, power)
    return Contour(10 * np.log10(np.maximum(power / _HEARING_THRESHOLD, 1e-30)), frames.counts)


def _pitch(batch: _Batch, peaks: Floats, analysis: PitchAnalysis) -> Contour:
    frames, table = _frames(batch, analysis), tables.pitch_tables(analysis)
    described = _describe(batch, frames, peaks, analysis)
    switch_cost = analysis.voiced_unvoiced_cost * _COST_STEP / analysis.step
    jump_cost = analysis.octave_jump_cost * _COST_STEP / analysis.step

    # No pitch is stronger than 1, so a very quiet frame is unvoiced whatever it holds. Of a run
    # of those, the path needs only the first and the last.
    contested = described.unvoiced - 2 * switch_cost < 1
    analysed = np.flatnonzero(contested | np.roll(contested, 1) | np.roll(contested, -1))
    counts = np.diff(np.searchsorted(analysed, np.cumsum(frames.counts)), prepend=0)
    # The last frame is repeated to fill the last vector.
    padded = np.concatenate([analysed, analysed[-1:].repeat(-len(analysed) % WIDTH)])

    candidates, octaves = _vectors(2 * len(padded)), np.empty(len(analysed))
    call(
        "find_candidates",
        *(column[padded] for column in described),
        len(padded),
        *table,
        analysis.voicing_threshold,
        analysis.octave_cost,
        switch_cost,
        _vectors(table.depth + 2 * table.points),
        candidates,
    )
    scratch = _vectors(1)
    call("best_paths", candidates, counts, batch.slices, jump_cost, switch_cost, scratch, octaves)
    pitch = np.zeros(len(contested))
    pitch[analysed] = analysis.ceiling * np.exp2(-octaves)
    return Contour(pitch, frames.counts)


def _describe(
    batch: _Batch, frames: _Frames, peaks: Floats, analysis: PitchAnalysis
) -> _PitchFrames:
    window = tables.pitch_tables(analysis).window
    size, period = len(window), int(SAMPLE_RATE / analysis.floor)
    starts = (frames.positions + 1.0).astype(np.int64) - size // 2
    addresses = np.repeat(batch.addresses, frames.counts) + starts * _SAMPLE_BYTES
    means, local_peaks = np.empty((2, len(addresses)), dtype=np.float32)
    call("frame_levels", addresses, len(addresses), window, size, period, means, local_peaks)

    scales = np.repeat(1 / np.where(peaks > 1e-30, peaks, np.inf), frames.counts)
    silence = analysis.silence_threshold / (1 + analysis.voicing_threshold)
    unvoiced = analysis.voicing_threshold + np.maximum(2 - local_peaks * scales / silence, 0)
    return _PitchFrames(addresses, means, scales.astype(np.float32), unvoiced.astype(np.float32))


def _vectors(count: int) -> Singles:
    """Room for so many vectors, each within one cache line."""
    room = np.empty((count + 1) * WIDTH, dtype=np.float32)
    return room[-room.ctypes.data // _SAMPLE_BYTES % WIDTH :][: count * WIDTH]

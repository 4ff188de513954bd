"""From the network's probabilities to stretches of speech, and to utterances."""

from collections.abc import Iterator, Sequence

import numpy as np

from prosum.transforms.core.intervals import covers
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Indices, Mask, Samples
from prosum.transforms.speech.detection.crosstalk import own_speech
from prosum.transforms.speech.detection.hearing import hear
from prosum.transforms.speech.detection.network import FRAME
from prosum.transforms.speech.detection.pauses import PauseRules, cut_at_pauses
from prosum.transforms.speech.detection.quiet import quietest_moment

# A stretch lasts while speech is possible, and must somewhere be likely. An utterance must for a
# few frames be sure, which music and knocks hardly ever are.
_POSSIBLE, _LIKELY, _SURE = 0.15, 0.35, 0.8
_SURE_FRAMES = 3
_BEYOND_DOUBT = 40  # sure frames
_AFTERMATH, _TO_SETTLE = 32, 94  # frames: a second, and three
_SHORTEST_PAUSE = 3 * FRAME  # a shorter gap may lie inside a word
_PADDING = SAMPLE_RATE // 5  # the detector is late for soft beginnings, and early for soft ends
_LONGEST = round(PauseRules().longest * SAMPLE_RATE)


def find_speech(samples: Samples) -> Floats:
    """Stretches of speech as (start, end) rows in seconds, with no padding."""
    return _stretches(hear(samples).probabilities) / SAMPLE_RATE


def find_utterances(tracks: Sequence[Samples]) -> list[tuple[int, int, int]]:
    """Each utterance's first sample, its end and its track's number, in time order."""
    if len(tracks[0]) < _SURE_FRAMES * FRAME:
        return []
    probabilities = own_speech([hear(samples) for samples in tracks])
    return sorted(
        (start, end, number)
        for number, samples in enumerate(tracks)
        for start, end in _utterances(samples, probabilities[number]).tolist()
    )


def sure_speech(samples: Samples, probabilities: Floats) -> Indices:
    """The stretches that utterances are made of, as (start, end) rows in samples."""
    stretches = _stretches(probabilities)
    kept = _sure_utterances(samples, stretches, probabilities)
    return stretches[covers(kept / 1, *stretches.T / 1)]


def _utterances(samples: Samples, probabilities: Floats) -> Indices:
    stretches = [
        part for start, end in _stretches(probabilities) for part in _divided(samples, start, end)
    ]
    return padded(_sure_utterances(samples, np.array(stretches), probabilities), len(samples))


def _is_speech_again(samples: Samples, start: int, end: int) -> bool:
    """After a silence the detector takes the onset of a tune for a voice, but not its repeat."""
    frames = (end - start) // FRAME + _AFTERMATH
    if start + frames * FRAME > len(samples):  # a word repeated with no pause is a drone too
        return True
    before = -(-_TO_SETTLE // frames)
    again = hear(np.tile(samples[start : start + frames * FRAME], before + 1)).probabilities
    return bool((again[before * frames :][: (end - start) // FRAME] > _SURE).any())


def _sure_utterances(samples: Samples, stretches: Indices, probabilities: Floats) -> Indices:
    seconds = cut_at_pauses(stretches / SAMPLE_RATE)
    utterances = np.round(seconds * SAMPLE_RATE).astype(np.int64)
    counts = _counts(probabilities > _SURE, utterances // FRAME)
    kept = counts >= _SURE_FRAMES
    doubted = kept & (counts < _BEYOND_DOUBT)
    kept[doubted] = [_is_speech_again(samples, start, end) for start, end in utterances[doubted]]
    return utterances[kept]


def _stretches(probabilities: Floats) -> Indices:
    runs = runs_of(probabilities > _POSSIBLE)
    runs = runs[_counts(probabilities > _LIKELY, runs) > 0] * FRAME
    too_close = np.flatnonzero(runs[1:, 0] - runs[:-1, 1] < _SHORTEST_PAUSE)
    return np.delete(runs, np.r_[2 * too_close + 1, 2 * too_close + 2]).reshape(-1, 2)


def runs_of(flags: Mask) -> Indices:
    """Where each run of true flags starts and ends."""
    return np.flatnonzero(np.diff(np.r_[0, flags, 0])).reshape(-1, 2)


def _counts(flags: Mask, runs: Indices) -> Indices:
    totals = np.r_[0, np.cumsum(flags)]
    return totals[runs[:, 1]] - totals[runs[:, 0]]


def _divided(samples: Samples, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Talk in which the detector hears no pause at all is cut where it is quietest."""
    while end - start > _LONGEST:
        earliest = start + _LONGEST // 3
        latest = min(start + _LONGEST, end - _LONGEST // 3)
        cut = earliest + quietest_moment(samples[earliest:latest])
        yield start, cut
        start = cut
    yield start, end


def padded(utterances: Indices, length: int) -> Indices:
    """Neighbours share the pause between them, and never overlap."""
    starts, ends = utterances.T
    middles = (ends[:-1] + starts[1:]) // 2
    return np.column_stack(
        [
            np.maximum(starts - _PADDING, np.r_[0, middles]),
            np.minimum(ends + _PADDING, np.r_[middles, length]),
        ]
    )

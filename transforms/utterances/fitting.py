"""Whether a transcript keeps time with its recording, judged from the sound's power alone.

A transcript's pauses should fall where the recording is quiet. Sliding one along the other shows
whether they do, and at which offset. A transcript that marks few pauses is taken on trust.
"""

from dataclasses import replace
from itertools import groupby

import numpy as np

from prosum.transforms.audio.blocks import POWER_FRAME
from prosum.transforms.core.intervals import overlaps, union
from prosum.transforms.core.records import (
    SAMPLE_RATE,
    Floats,
    Mask,
    Meeting,
    Samples,
    Seconds,
    Utterance,
    Word,
)
from prosum.transforms.core.wording import counted, length

_RATE = SAMPLE_RATE / POWER_FRAME  # frames a second
_DYNAMIC_RANGE = 35.0  # dB below the loud frames, where silence begins at the latest
# Seconds smoothed over, and seconds of trend removed: for exact times, and for live captions.
_SCALES = ((0.1, 4.0), (1.5, 30.0))
_IN_STEP = 1.5  # seconds of offset that are left alone
# In standard deviations of the agreement at an arbitrary offset.
_LIKELY, _CLEAR, _CLEARLY_BETTER = 2.75, 5.5, 2.5
_FEWEST_PAUSES, _SHORTEST_PAUSE = 20, 0.3
_BREATH = 0.1  # cues that touch still meet in a dip, which can show an offset
_LEFT_OUT_SECONDS = 30.0  # a shorter gap is a pause, or a line that someone chose to delete
_MOST_STRETCH = 2.5  # of an end that was estimated from the words

MISMATCH = (
    "The transcript's pauses do not fall where the recording's do, so it may be another meeting's "
    "or another cut's. It was not used."
)


def activity(power: Samples) -> Floats:
    """For each frame, from 0 in silence to 1 in loud speech."""
    levels = 10 * np.log10(np.append(power, 0).astype(float) + 1e-12)
    floor, loud = np.percentile(levels, [5, 95])
    floor = max(floor, loud - _DYNAMIC_RANGE)
    return np.clip((levels - floor) / max(loud - floor, 10), 0, 1)


def fitted(transcript: Meeting, sound: Floats) -> Meeting | None:
    """The transcript itself if it fits, a mended one, or None if it cannot be trusted."""
    spoken = _spoken(transcript)
    pauses = np.count_nonzero(spoken[1:, 0] - spoken[:-1, 1] >= _SHORTEST_PAUSE + 2 * _BREATH)
    if len(spoken) >= _FEWEST_PAUSES / 2:
        here, offset = _compare(spoken, sound)
        if offset is not None:
            transcript, spoken = _shifted(transcript, offset, len(sound) / _RATE), spoken + offset
        is_exact = not transcript.ends_estimated and (transcript.starts % 1).any()
        if offset is None and here < _LIKELY and pauses >= _FEWEST_PAUSES and is_exact:
            return None
        # With a part cut from one of the two, each end has an offset of its own.
        parts = np.array_split(spoken, min(len(spoken) // _FEWEST_PAUSES, 4) or 1)
        if len(parts) > 1 and any(_compare(part, sound)[1] for part in (parts[0], parts[-1])):
            return None
    return _ending_with_sound(transcript, sound) if transcript.ends_estimated else transcript


def left_out(transcript: Meeting, sound: Floats) -> tuple[Floats, float]:
    """The long stretches that the transcript skips, and their share of all that is loud."""
    edges = np.r_[0, union(transcript.bounds).ravel(), len(sound) / _RATE].reshape(-1, 2)
    gaps = edges[np.diff(edges)[:, 0] >= _LEFT_OUT_SECONDS]
    is_loud = sound > 0.5
    return gaps, float((is_loud & _frames(gaps, len(sound))).sum() / max(is_loud.sum(), 1))


def completed(partial: Meeting, gaps: Floats, found: Meeting) -> Meeting:
    """A partly transcribed meeting, with the speech that was found in its gaps."""
    inside = [overlaps(gaps, start, end).max() >= end - start for start, end in found.bounds]
    added = found.take(np.flatnonzero(inside))
    if not len(added):
        return partial
    caveat = (
        f"The transcript leaves out {length(added.durations.sum())} of speech, "
        "which was summarized from its sound."
    )
    names = partial.measured.keys() & added.measured.keys()
    both = replace(
        partial,
        utterances=partial.utterances + added.utterances,
        measured={
            n: np.r_[partial.measured[n], v] for n, v in added.measured.items() if n in names
        },
        unmeasured=() if names else tuple(range(len(partial) + len(added))),
        caveats=(*partial.caveats, caveat),
    )
    return both.take(np.argsort(both.starts, kind="stable"))


def _spoken(transcript: Meeting) -> Floats:
    rows = [
        (max(each.start, u.start + _BREATH), min(each.end, u.end - _BREATH))
        for u in transcript.utterances
        for each in u.words or (u,)
    ]
    return union(np.sort(rows))


def _frames(intervals: Floats, count: int) -> Mask:
    edges = np.clip(np.round(intervals * _RATE), 0, count).astype(int)
    opens, closes = (np.bincount(side, minlength=count + 1) for side in edges.T)
    return (opens - closes).cumsum()[:count] > 0


def _smoothed(values: Floats, seconds: Seconds) -> Floats:
    reach = round(seconds * _RATE) // 2
    sums = np.r_[0, np.pad(values, reach, "reflect").cumsum()]
    return (sums[2 * reach + 1 :] - sums[: len(values)]) / (2 * reach + 1)


def _compare(spoken: Floats, sound: Floats) -> tuple[float, Seconds | None]:
    """The agreement as the times stand, and any offset that is clearly better."""
    first = spoken[0, 0]
    claimed = _frames(spoken - first, round((spoken[-1, 1] - first) * _RATE) + 1).astype(float)
    size = 1 << (len(sound) + len(claimed)).bit_length()
    agreements = []
    for fine, trend in _SCALES:
        ours, theirs = (_smoothed(x, fine) - _smoothed(x, trend) for x in (sound, claimed))
        products = np.fft.irfft(np.fft.rfft(ours, size) * np.fft.rfft(theirs, size).conj())
        chance = np.sqrt(products @ products / max(len(sound), len(claimed)))
        agreements.append(np.roll(products, len(claimed)) / (chance + 1e-9))
    agreement = np.max(agreements, axis=0)
    offsets = (np.arange(size) - len(claimed)) / _RATE - first
    here = agreement.max(where=np.abs(offsets) <= _IN_STEP, initial=0)
    best = agreement.argmax()
    rival = agreement.max(where=np.abs(offsets - offsets[best]) > 2 * _IN_STEP, initial=0)
    is_clear = agreement[best] >= max(_CLEAR, here + _CLEARLY_BETTER, rival + _CLEARLY_BETTER / 2)
    return here, round(float(offsets[best]), 1) if is_clear else None


def _retimed(utterance: Utterance, origin: Seconds, to: Seconds, scale: float = 1) -> Utterance:
    def moved(time: Seconds) -> Seconds:
        return max(round(to + (time - origin) * scale, 3), 0)

    words = tuple(Word(moved(word.start), moved(word.end), word.text) for word in utterance.words)
    return utterance._replace(start=moved(utterance.start), end=moved(utterance.end), words=words)


def _shifted(transcript: Meeting, offset: Seconds, seconds: Seconds) -> Meeting:
    middles = transcript.bounds.mean(axis=1) + offset
    kept = transcript.take(np.flatnonzero((middles >= 0) & (middles <= seconds)))
    caveat = (
        f"The transcript ran {length(abs(offset))} {'early' if offset > 0 else 'late'}, "
        "and was moved to match the recording."
    )
    if dropped := len(transcript) - len(kept):
        caveat += f" Left out, as not in the recording: {counted(dropped, 'line')}."
    utterances = tuple(_retimed(utterance, 0, offset) for utterance in kept.utterances)
    return replace(kept, utterances=utterances, caveats=(*kept.caveats, caveat), shift=offset)


def _ending_with_sound(transcript: Meeting, sound: Floats) -> Meeting:
    """Each turn lasts until the last sound before the next one."""
    turns = [list(turn) for _, turn in groupby(transcript.utterances, lambda u: u.line or u.start)]
    loud_ends = np.r_[0, (np.flatnonzero(sound > 0.4) + 1) / _RATE]
    utterances = []
    for turn, following in zip(turns, [*(t[0].start for t in turns[1:]), np.inf], strict=True):
        start, guess = turn[0].start, turn[-1].end - turn[0].start
        latest = min(following, start + _MOST_STRETCH * guess)
        heard = loud_ends[np.searchsorted(loud_ends, latest, side="right") - 1] - start
        scale = float(heard / guess) if heard > guess / _MOST_STRETCH > 0 else 1
        utterances += [_retimed(utterance, start, start, scale) for utterance in turn]
    return replace(transcript, utterances=tuple(utterances), ends_estimated=False)

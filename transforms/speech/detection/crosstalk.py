"""A participant's microphone also picks up the others. That speech is not theirs."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prosum.transforms.core.records import Floats, Mask
from prosum.transforms.speech.detection.hearing import Detection, highest_nearby

_HOLD = 4  # frames for which a level is held, to cover jitter and reverberation
_SPEAKING = 0.5
_LEAK_PERCENTILE = 25
_MARGIN = 12  # dB by which a track must exceed its usual leak to hold speech of its own
_RELATED = 0.2  # below this correlation of their levels, one track is no echo of the other
_LATEST = 32  # frames by which a loudspeaker, a network or a late start may shift an echo
_BY_CHANCE = 4  # over the root of the frames compared: what the best of many delays adds to that
_STEEPEST = 15  # dB in a syllable; a noise gate's steps would outweigh all else
_LOUDEST_ECHO = 10  # dB over its source
_PHRASE = 24  # frames on each side
_WINDOW = np.hanning(2 * _PHRASE + 1)


class _Track(NamedTuple):
    held: Floats  # its level, in dB
    changes: Floats  # over about a syllable: two people may well be loud at once, but not in step
    speaking: Mask


class _Echo(NamedTuple):
    frames: Mask
    delay: int
    lead: Floats  # of its level over its source's
    likeness: Floats  # of their changes, over a phrase
    clarity: float  # by how much it is surer than it need be


def own_speech(tracks: Sequence[Detection]) -> list[Floats]:
    """Each track's probabilities of speech, zero where it only echoes another track."""
    own = [track.probabilities.copy() for track in tracks]
    described = list(map(_described, tracks))
    pairs = permutations(range(len(tracks)), 2)
    echoes = {(a, b): _echo(described[a], described[b]) for a, b in pairs}
    for (a, b), echo in echoes.items():
        back = echoes[b, a]
        if abs(echo.delay + back.delay) > 1:  # two echoes: the closer likeness tells which is heard
            is_source = echo.likeness < _delayed(back.likeness, echo.delay)
        else:  # one, seen from both ends: the source is the earlier, unless that is far fainter
            lead = echo.lead - _LOUDEST_ECHO * np.sign(echo.delay)
            is_source = lead >= 0 if a < b else lead > 0
        own[a][echo.frames & ~(_delayed(back.frames, echo.delay) & is_source)] = 0
    return own


def _described(track: Detection) -> _Track:
    levels = 20 * np.log10(track.levels)
    changes = (levels - _delayed(levels, 3)).clip(-_STEEPEST, _STEEPEST)
    speaking = highest_nearby(track.probabilities, _HOLD) > _SPEAKING
    return _Track(highest_nearby(levels, _HOLD), changes, speaking)


def _delayed(values: NDArray[Any], delay: int) -> NDArray[Any]:
    return values.take(np.arange(len(values)) - delay, mode="clip")


def _echo(track: _Track, source: _Track) -> _Echo:
    """Two tracks may each echo the other, so the likeliest delay is tried in both directions."""
    likeness = np.correlate(np.pad(track.changes, _LATEST), source.changes * source.speaking)
    early, late = likeness[: _LATEST - 1].argmax() - _LATEST, likeness[_LATEST + 2 :].argmax() + 2
    echoes = (_echo_at(int(delay), track, source) for delay in (0, late, early))
    return max(echoes, key=lambda echo: echo.clarity)


def _echo_at(delay: int, track: _Track, source: _Track) -> _Echo:
    """The leak is learnt from the tracks themselves, so their gains need not match."""
    held, changes, speaking = (_delayed(values, delay) for values in source)
    lead = track.held - held
    leak = np.percentile(lead[speaking], _LEAK_PERCENTILE) if speaking.any() else 0
    frames = speaking & (lead < leak + _MARGIN)
    ours, theirs = track.changes[frames], changes[frames]
    related = ours @ theirs / (np.sqrt((ours @ ours) * (theirs @ theirs)) or 1)
    clarity = related - _RELATED - (_BY_CHANCE / np.sqrt(len(ours) or 1) if delay else 0)
    likeness = -np.convolve(np.pad(np.abs(track.changes - changes), _PHRASE), _WINDOW, "valid")
    return _Echo(frames & (clarity > 0), delay, lead, likeness, max(clarity, 0))

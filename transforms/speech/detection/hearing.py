"""What the detector hears in each 32 ms frame, whatever the recording's gain."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from prosum.transforms.core.records import Floats, Samples
from prosum.transforms.speech.detection.network import FRAME, speech_probabilities

_TARGET = 0.1  # the level to which the loud frames nearby are brought
_GROUP = 32  # frames in about a second
_NEARBY = 15  # groups on each side; with fewer, the noise of a long pause is raised into speech
# Sound that stays far below those loud frames is lifted, up to a limit: it may be a far voice.
_FAR_BELOW, _MOST_LIFT = 4, 100  # as amplitudes
_WORD, _RAMP = 12, 9  # frames on each side that it must stay low for, and that a lift builds over
_SILENCE = 1e-7  # below the last bit of a 24-bit recording


class Detection(NamedTuple):
    levels: Floats  # root mean square
    probabilities: Floats  # of speech
    lifts: Floats  # 1, or how much more than the sound around it a faint frame was raised


def hear(samples: Samples) -> Detection:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    means = np.einsum("ft->f", frames).astype(float) / FRAME
    powers = np.einsum("ft,ft->f", frames, frames).astype(float) / FRAME
    levels = np.sqrt(np.maximum(powers - means**2, _SILENCE**2))
    if not (levels > 2 * _SILENCE).any():
        return Detection(levels, np.zeros(len(levels)), np.ones(len(levels)))
    centred = samples - np.float32(np.median(means))  # the gain would raise an offset too
    loud = _loud_nearby(levels)
    lifts = np.clip(loud / _FAR_BELOW / ramped(highest_nearby(levels, _WORD)), 1, _MOST_LIFT)
    gains = (_TARGET / loud * lifts).astype(np.float32)
    return Detection(levels, speech_probabilities(centred, gains).astype(float), lifts)


def _loud_nearby(levels: Floats) -> Floats:
    groups = np.pad(levels, (0, -len(levels) % _GROUP), "symmetric").reshape(-1, _GROUP)
    loud = np.sort(groups)[:, -3]  # not the very loudest, which may be a click
    centres = (np.arange(len(groups)) + 0.5) * _GROUP
    return np.interp(np.arange(len(levels)), centres, highest_nearby(loud, _NEARBY))


def ramped(values: Floats) -> Floats:
    return sliding_window_view(np.pad(values, _RAMP // 2, "edge"), _RAMP).mean(axis=1)


def highest_nearby(values: Floats, reach: int) -> Floats:
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1).max(axis=1)

"""The features of an utterance that come from its audio, computed from an engine's contours."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np

from prosum.transforms.core.extras import require
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Samples
from prosum.transforms.prosody.contours import Contour, Contours
from prosum.transforms.prosody.gate import audible
from prosum.transforms.prosody.syllables import rhythm

_NEPERS_PER_DB = np.log(10) / 10


def measure(slices: Sequence[Samples], engine: str) -> dict[str, Floats]:
    """Each of AUDIO_FEATURES for each slice; NaN where it is undefined.

    A slice's values never depend on the others, but a call has a fixed cost: pass a minute or
    more of audio at a time.
    """
    if engine == "praat":
        require("parselmouth", "--engine praat")
    return features(import_module(f"{__package__}.{engine}").contours(slices), slices)


def features(contours: Contours, slices: Sequence[Samples]) -> dict[str, Floats]:
    durations = np.array([len(part) for part in slices]) / SAMPLE_RATE
    syllables, pauses, phonation_time = rhythm(contours.envelope, contours.voicing, durations)
    pitch = contours.pitch.where(contours.pitch.values > 0)
    intensity = contours.intensity.where(audible(contours.intensity, slices))
    power = Contour(np.exp(intensity.values * _NEPERS_PER_DB), intensity.counts)
    return {
        "phonation_time": phonation_time,
        "syllables": syllables,
        "pauses": pauses,
        "speaking_rate": syllables / _nan_for_zero(durations),
        "articulation_rate": syllables / _nan_for_zero(phonation_time),
        **_statistics("f0", pitch, pitch.mean()),
        **_statistics("intensity", intensity, np.log(power.mean()) / _NEPERS_PER_DB),
        "energy": np.where(durations > 0, contours.energy, np.nan),
    }


def _statistics(name: str, contour: Contour, mean: Floats) -> dict[str, Floats]:
    lowest, highest = contour.reduce(np.minimum), contour.reduce(np.maximum)
    return {
        f"{name}_min": lowest,
        f"{name}_max": highest,
        f"{name}_mean": mean,
        f"{name}_median": contour.quantile(0.5),
        f"{name}_range": highest - lowest,
    }


def _nan_for_zero(seconds: Floats) -> Floats:
    return np.where(seconds > 0, seconds, np.nan)

"""Voice models. Each turns pieces of speech into vectors that lie close for the same voice."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import numpy as np

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.onnx import session
from prosum.transforms.core.records import SAMPLE_RATE, Samples
from prosum.transforms.speech.speakers.spectra import (
    HAMMING,
    POVEY,
    framed,
    kaldi_mels,
    slaney_mels,
)

_BUNDLED = Path(__file__).parent / "assets" / "encoder.onnx"
TRAINED_FRAMES = 160  # it is accurate only after about as many as it was trained on
_LAST_OUTPUTS = 4  # which come five frames apart
_POWER = 10**-2.7  # it hears power, not decibels, so every piece is brought to one level
_BATCH = 32
_FEWEST_FRAMES = 100
_USUAL_BANDS = 80


class Encoder(Protocol):
    def encode(self, pieces: Iterable[Samples]) -> Samples:
        """A unit vector for each piece, which is given as rows from `framed`."""


class BundledEncoder:
    """Resemblyzer's LSTM. A short piece is repeated, and a long one drops frames evenly."""

    def encode(self, pieces: Iterable[Samples]) -> Samples:
        inputs: list[Samples] = []
        for frames in pieces:
            mels = slaney_mels(frames) * np.float32(_POWER / (np.square(frames).mean() + 1e-20))
            rows = np.linspace(min(len(mels) - TRAINED_FRAMES, 0), len(mels) - 1, TRAINED_FRAMES)
            inputs.append(mels[rows.round().astype(int) % len(mels)])
        return encoded(inputs)


def encoded(mels: list[Samples]) -> Samples:
    """By the bundled encoder, from spectra of the length and the level that it was trained on."""
    vectors = []
    for first in range(0, len(mels), _BATCH):
        batch = np.stack(mels[first : first + _BATCH], axis=1)
        [outputs] = session(_BUNDLED, keeps_memory=False).run(None, {"mels": batch})
        vectors.append(unit(np.maximum(outputs[-_LAST_OUTPUTS:], 0).mean(axis=0)))
    return np.vstack(vectors)


class FilterBankEncoder:
    """A WeSpeaker or 3D-Speaker export: from Kaldi's filter banks, less their mean, to a vector."""

    def __init__(self, name: str, path: str) -> None:
        self._name = name
        self._session = session(path, keeps_memory=False)
        self._input = self._session.get_inputs()[0]
        self._window = HAMMING if self._input.name == "feats" else POVEY  # WeSpeaker's name for it

    def encode(self, pieces: Iterable[Samples]) -> Samples:
        return unit(np.array([self._vector(frames) for frames in pieces], dtype=np.float32))

    def check(self) -> None:
        """Raise UsageError unless it gives vectors of one size for sounds of any length."""
        noise = np.random.default_rng(0).normal(size=2 * SAMPLE_RATE).astype(np.float32)
        refusal = UsageError(
            f"--speaker-model {self._name} is not a WeSpeaker or 3D-Speaker model: it should take "
            "filter banks shaped (batch, frames, bands), and give a vector"
        )
        try:
            vectors = self.encode([framed(noise), framed(noise[:SAMPLE_RATE])])
        except Exception as error:  # the runtime's errors share no narrower class
            raise refusal from error
        if vectors.ndim != 2 or not np.isfinite(vectors).all():
            raise refusal

    def _vector(self, frames: Samples) -> Samples:
        _, length, bands = self._input.shape  # a size that may vary has a name in its place
        mels = kaldi_mels(frames, bands if isinstance(bands, int) else _USUAL_BANDS, self._window)
        length = length if isinstance(length, int) else max(len(mels), _FEWEST_FRAMES)
        mels = np.resize(mels - mels.mean(axis=0), (1, length, mels.shape[1]))
        return self._session.run(None, {self._input.name: mels})[-1].squeeze()


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)

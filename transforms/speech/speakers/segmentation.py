"""Who talks when within each ten seconds, by pyannote's segmentation network.

It tells up to three voices apart, two of them at once, and knows nothing of other windows.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.onnx import session
from prosum.transforms.core.records import Mask, Samples

STEP = 160  # samples in a frame of the results: 10 ms
_WINDOW, _HOP = 1000, 800  # frames
_NETWORK_STEP, _NETWORK_OFFSET = 270, 495  # samples between its own frames, and before the first
_LEVEL = 0.05
_BATCH = 4
_MODEL = Path(__file__).parent / "assets" / "segmentation.onnx"
# The network's classes: nobody, each voice alone, and each pair.
_VOICES = np.array([[0, 1, 0, 0, 1, 1, 0], [0, 0, 1, 0, 1, 0, 1], [0, 0, 0, 1, 0, 1, 1]]).T


class VoiceWindow(NamedTuple):
    start: int  # in frames
    talking: Mask  # a row for each of its three voices, a column for each frame
    own: slice  # of its frames: those that no other window is nearer to


def windows(samples: Samples, is_speech: Mask) -> Iterator[VoiceWindow]:
    """In time order. Those with no speech in their own frames are left out."""
    count = len(is_speech)
    length = min(_WINDOW, count)
    starts = np.linspace(0, count - length, -(-(count - length) // _HOP) + 1).astype(int)
    edges = np.r_[0, (starts[:-1] + starts[1:] + length) // 2, count]
    wanted = [
        (start, slice(first - start, last - start))
        for start, first, last in zip(starts.tolist(), edges[:-1], edges[1:], strict=True)
        if is_speech[first:last].any()
    ]
    for first in range(0, len(wanted), _BATCH):
        batch = wanted[first : first + _BATCH]
        sounds = np.array([samples[start * STEP : (start + length) * STEP] for start, _ in batch])
        for (start, own), talking in zip(batch, _talking(sounds), strict=True):
            yield VoiceWindow(start, talking, own)


def _talking(sounds: Samples) -> Mask:
    frames = sounds.shape[1] // STEP
    sounds = sounds - sounds.mean(axis=1, keepdims=True)
    sounds *= _LEVEL / (sounds.std(axis=1, keepdims=True) + 1e-9)
    sounds = np.pad(sounds, [(0, 0), (0, max(200 - frames, 0) * STEP)])
    [scores] = session(_MODEL, keeps_memory=False).run(None, {"input_values": sounds[:, None]})
    nearest = np.round(((np.arange(frames) + 0.5) * STEP - _NETWORK_OFFSET) / _NETWORK_STEP)
    scores = scores[:, np.clip(nearest.astype(int), 0, scores.shape[1] - 1)]
    return _VOICES[scores.argmax(axis=2)].transpose(0, 2, 1) > 0

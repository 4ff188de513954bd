"""A recording as a WAV file that is never written: any range of it is decoded when asked for."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE, Seconds, Track

_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")
_LARGEST = 2**32 - 2  # that the header can declare


@dataclass(frozen=True)
class Wave:
    tracks: Sequence[Track]
    seconds: Seconds
    silenced: Sequence[Sequence[Seconds]] = ()  # starts and ends

    @property
    def size(self) -> int:
        return min(_HEADER.size + 2 * round(self.seconds * SAMPLE_RATE), _LARGEST)

    def read(self, start: int, size: int) -> bytes:
        layout = (16, 1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16)  # mono, 16-bit PCM
        data = (b"data", self.size - _HEADER.size)
        header = _HEADER.pack(b"RIFF", self.size - 8, b"WAVEfmt ", *layout, *data)
        first, last = (max(at - _HEADER.size, 0) for at in (start, start + size))
        sound = self._samples(first // 2, (last + 1) // 2) if last else b""
        return (header[start:] + sound[first % 2 :])[:size]

    def _samples(self, first: int, last: int) -> bytes:
        [decoded] = read_clips(self.tracks, [(first / SAMPLE_RATE, last / SAMPLE_RATE)])
        samples = np.pad(decoded, (0, last - first - len(decoded)))
        for start, end in self.silenced:
            edges = math.floor(start * SAMPLE_RATE), math.ceil(end * SAMPLE_RATE)
            samples[slice(*(max(edge - first, 0) for edge in edges))] = 0
        return (np.clip(samples, -1, 1) * 32767).round().astype("<i2").tobytes()

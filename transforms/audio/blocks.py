"""What is asked of a decoder, and what it gives back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prosum.transforms.core.records import SAMPLE_RATE, Seconds
from prosum.transforms.storage import File

Planes = NDArray[np.float32]  # a row of samples for each channel or track

# Channels are mixed a block at a time, counted from the start of a range. So ranges that start
# on multiples of this give the same samples wherever they overlap.
BLOCK_SECONDS = 4

POWER_FRAME = SAMPLE_RATE // 10  # samples in each value of `Tape.power`


class Request(NamedTuple):
    file: File
    channels: tuple[int | None, ...]  # one for each row wanted; None is the mix of them all
    ranges: tuple[tuple[Seconds, Seconds], ...]  # in order and apart; the last may end at infinity
    stream: int = 0  # among the file's sound tracks, of which the main one is first


class CaptionRequest(NamedTuple):
    file: File


class Declared(NamedTuple):
    """What a compressed file says of itself: the answer to a request for no range."""

    format: str
    seconds: Seconds | None
    streams: int


class Block(NamedTuple):
    start: int  # in samples from the start of the recording
    planes: Planes
    rate: int = SAMPLE_RATE

    @property
    def end(self) -> int:
        return self.start + self.planes.shape[1]


class Damage(NamedTuple):
    """A place that would not decode. What follows it keeps its time."""

    at: Seconds

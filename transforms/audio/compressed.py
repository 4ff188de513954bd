"""Compressed recordings and video, through FFmpeg. Runs only in the decoder's own process."""

import math
from collections.abc import Iterator

import av
import numpy as np

from prosum.transforms.audio import limits
from prosum.transforms.audio.blocks import BLOCK_SECONDS, Block, Damage, Declared, Planes, Request
from prosum.transforms.audio.channels import finite
from prosum.transforms.audio.packets import Sound, open_container, single_out, sound_tracks
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import SAMPLE_RATE, Seconds
from prosum.transforms.storage import File
from prosum.transforms.storage.read_ahead import ReadAhead

# A frame whose time is further than this from the count of samples comes after a gap. Recorders
# stamp frames by the clock, a little unevenly; in FLAC and MP3 a time is itself a count.
_JITTER = 0.03
_COUNTED_JITTER = {"flac": 0.001, "mp3": 0.001}
_MOST_CAPTION_BYTES = 10_000_000


def declared(file: File, stream: ReadAhead) -> Declared:
    with open_container(file, stream) as container:
        main, *others = sound_tracks(file, container)
        seconds = (container.duration or 0) / av.time_base
        if main.duration and main.time_base:
            seconds = float(main.duration * main.time_base)
        return Declared(container.format.name.partition(",")[0], seconds or None, 1 + len(others))


def captions(file: File, stream: ReadAhead) -> Iterator[tuple[Seconds, Seconds, str]]:
    """Of an MP4's first track of text, on a player's clock."""
    with open_container(file, stream) as container:
        texts = (s for s in container.streams.subtitles if s.codec_context)
        if not (track := next((s for s in texts if s.name == "mov_text"), None)):
            return
        tick, origin = single_out(container, track)
        size = 0
        for packet in container.demux(track):
            if (size := size + packet.size + 20) > _MOST_CAPTION_BYTES:
                raise InputError(f"{file.path}: its captions are too long to be a meeting's")
            data = bytes(packet)  # a length, the text, and then its styles
            if (text := data[2 : 2 + int.from_bytes(data[:2])]) and packet.pts is not None:
                start = round(packet.pts * tick - origin, 3)
                encoding = "utf-16" if text.startswith(b"\xfe\xff") else "utf-8"
                end = round(start + (packet.duration or 0) * tick, 3)
                yield start, end, text.decode(encoding, errors="replace")


def decode(request: Request, stream: ReadAhead) -> Iterator[Block | Damage]:
    file = request.file
    with open_container(file, stream) as container:
        sound = Sound(sound_tracks(file, container)[request.stream], container, stream)
        jitter = _COUNTED_JITTER.get(sound.format, _JITTER)
        run: _Run | None = None
        for start, end in request.ranges:
            for item in () if run and run.time >= end else sound.frames(start):
                if isinstance(item, Damage):
                    yield item
                    continue
                frame, time = item
                if not (run and run.take(frame, time, jitter)):
                    if run:
                        yield from run.blocks(start, end)
                        if sound.format == "flac" and run.time > start:  # it has no other gaps
                            yield Damage(run.time)
                    limits.check_format(file, frame.sample_rate, frame.layout.nb_channels)
                    run = _Run(frame, (run.time if run else 0) if time is None else time)
                    limits.check_length(file, run.time)
                if run.time >= end:
                    break
                if run.time >= run.due:
                    limits.check_length(file, run.time)
                    yield from run.blocks(start, end, whole_only=True)
            if run:
                yield from run.blocks(start, end)


class _Run:
    """Gathers frames of one format that follow each other without a gap."""

    def __init__(self, frame: av.AudioFrame, time: Seconds) -> None:
        self._rate, self._channels = frame.sample_rate, frame.layout.nb_channels
        self._queue = av.AudioFifo()
        self._first = self._last = round(time * self._rate)  # the samples in the queue
        self.time = time  # of the last one's end
        self.due = time  # when a whole block may next be ready
        self.take(frame, None, 0)

    def take(self, frame: av.AudioFrame, time: Seconds | None, jitter: Seconds) -> bool:
        """Add the frame, unless a gap or a change of format comes before it."""
        if time is not None and abs(time - self.time) > jitter:
            return False
        frame.pts = None  # or the queue insists on exact times
        try:
            self._queue.write(frame)
        except ValueError:
            return False
        self._last += frame.samples
        self.time = self._last / self._rate
        return True

    def blocks(self, start: Seconds, end: Seconds, whole_only: bool = False) -> Iterator[Block]:
        """What the queue holds of this range. What comes before it is dropped."""
        if self._first >= end * self._rate:
            # The range ends in a gap, not at the end of the recording.
            silence = np.zeros((self._channels, 1), np.float32)
            yield Block(round(end * SAMPLE_RATE) - 1, silence)
        if (early := min(round(start * self._rate), self._last) - self._first) > 0:
            self._read(early)
        size = BLOCK_SECONDS * self._rate
        last = math.ceil(min(self._last, end * self._rate))
        while last - self._first >= (size if whole_only else 1):
            first = self._first
            yield Block(first, _planes(self._read(min(size, last - first))), self._rate)
        self.due = (self._first + size) / self._rate

    def _read(self, count: int) -> av.AudioFrame:
        frame = self._queue.read(count)
        assert frame is not None
        self._first += count
        return frame


def _planes(frame: av.AudioFrame) -> Planes:
    values = frame.to_ndarray()
    if not frame.format.is_planar:
        values = values.reshape(frame.samples, -1).T
    if values.dtype.kind == "f":
        return finite(values.astype(np.float32, copy=False))
    planes = values.astype(np.float32) * np.float32(2.0 ** (1 - 8 * values.itemsize))
    return planes - 1 if values.dtype.kind == "u" else planes

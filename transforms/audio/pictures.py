"""A video's pictures at even steps, decoded in the same guarded process as its sound."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.filter import Graph
from numpy.typing import NDArray

from prosum.transforms.audio.packets import open_container, single_out
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Seconds
from prosum.transforms.storage import File
from prosum.transforms.storage.read_ahead import ReadAhead

Picture = NDArray[np.uint8]  # yuv420p in BT.709, as PyAV lays it out
# The decoder answers each step with a picture or UNCHANGED. BUSY says only that it is not hung.
UNCHANGED, BUSY = "unchanged", "busy"

_LARGEST = (1920, 1080)  # a shared screen stays legible
_MOST_PIXELS = 8192 * 4320  # in a frame, which bounds the decoder's memory
_INDEXED = ("avi", "matroska", "mov")  # in other formats, times may start again midway
_WORTH_SEEKING = 3.0
_FRAMES_PER_SIGN = 8
_UNSTATED = 2  # FFmpeg's number for a colour space that the file does not give
_HDR = (16, 18)  # and its numbers for the transfer functions PQ and HLG, which phones record
_TURNS = {
    90: [("transpose", "cclock")],
    180: [("hflip", ""), ("vflip", "")],
    270: [("transpose", "clock")],
}


class Shot(NamedTuple):
    start: Seconds
    end: Seconds  # no picture comes from later than this
    steps: int


class PictureRequest(NamedTuple):
    file: File
    rate: int  # steps a second
    shots: tuple[Shot, ...]  # in order
    hidden: tuple[tuple[Seconds, Seconds], ...]  # no picture comes from these


def decode(request: PictureRequest, stream: ReadAhead) -> Iterator[Picture | str]:
    """Nothing, if the file has no pictures. Runs only in the decoder's own process."""
    with open_container(request.file, stream) as container:
        cover = av.stream.Disposition.attached_pic
        tracks = [track for track in container.streams.video if not track.disposition & cover]
        if not tracks:
            return
        if tracks[0].codec_context is None:
            raise _refusal(request.file)
        try:
            yield from _steps(request, _Film(container, tracks[0]))
        except MemoryError:  # FFmpeg's own is one too, and says nothing against the file
            raise
        except av.FFmpegError as error:
            raise _refusal(request.file) from error


def _refusal(file: File) -> InputError:
    return InputError(f"{file.path}: its picture cannot be decoded; leave video out of --formats")


class _Film:
    """The frames of a video track, on a player's clock, with a look at the one to come."""

    def __init__(self, container: InputContainer, track: av.VideoStream) -> None:
        track.codec_context.options = {"max_pixels": str(_MOST_PIXELS)}
        self.track, self._container = track, container
        self._tick, self._origin = single_out(container, track)
        self._frames = self._decoded()
        self.time: Seconds = -math.inf
        self.frame: av.VideoFrame | None = None
        self.advance()

    def advance(self) -> None:
        frame = self.frame = next(self._frames, None)
        if frame is None:
            self.time = math.inf
        elif frame.pts is None:
            self.time = max(self.time, 0) + 1 / float(self.track.guessed_rate or 25)
        else:
            time = frame.pts * self._tick - self._origin
            if time < self.time - 1:  # the clock has started again
                self._origin -= self.time - time
            else:
                self.time = time

    def approach(self, time: Seconds) -> None:
        is_indexed = self._container.format.name.partition(",")[0] in _INDEXED
        if is_indexed and time - self.time > _WORTH_SEEKING:
            with suppress(av.FFmpegError):  # then reading on gets there too
                self._container.seek(int((time + self._origin) / self._tick), stream=self.track)
                self._frames, self.time = self._decoded(), -math.inf
                self.advance()

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """Damage is passed over, so the last good picture stays."""
        with suppress(av.InvalidDataError, av.EOFError):
            for packet in self._container.demux(self.track):
                with suppress(av.InvalidDataError):
                    yield from self.track.codec_context.decode(packet)


def _steps(request: PictureRequest, film: _Film) -> Iterator[Picture | str]:
    if film.frame is None:
        raise _refusal(request.file)
    fitter = _Fitter(film.frame, float(film.track.sample_aspect_ratio or 1))
    unchanged: Picture | str = fitter.black()
    passed = 0
    for shot in request.shots:
        film.approach(shot.start)
        for step in range(shot.steps):
            # What is on the screen halfway through the step.
            time, latest = min(shot.start + (step + 0.5) / request.rate, shot.end), None
            while film.time < time:
                is_hidden = any(start <= film.time < end for start, end in request.hidden)
                latest = None if is_hidden else film.frame
                film.advance()
                passed += 1
                if passed % _FRAMES_PER_SIGN == 0:
                    yield BUSY
            yield unchanged if latest is None else fitter.fit(latest)
            unchanged = UNCHANGED


class _Fitter:
    """Turns frames upright and fits them to one size: a shared window can change its own."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: float) -> None:
        self._pixel_aspect = pixel_aspect
        self._turn = round(first.rotation / 90) * 90 % 360
        width, height = self._shape(first)
        scale = min(1, _LARGEST[0] / max(width, height), _LARGEST[1] / min(width, height))
        self._width, self._height = _even(width * scale), _even(height * scale)
        self._format: object = None

    def black(self) -> Picture:
        picture = np.full((self._height * 3 // 2, self._width), 128, np.uint8)
        picture[: self._height] = 16
        return picture

    def fit(self, frame: av.VideoFrame) -> Picture:
        if self._format != (now := (frame.width, frame.height, frame.format.name)):
            self._format, self._graph = now, self._graph_for(frame)
        self._graph.vpush(frame)
        return self._graph.vpull().to_ndarray().astype(np.uint8, copy=False)

    def _shape(self, frame: av.VideoFrame) -> tuple[float, float]:
        width = frame.width * self._pixel_aspect
        return (frame.height, width) if self._turn % 180 else (width, frame.height)

    def _graph_for(self, frame: av.VideoFrame) -> Graph:
        width, height = self._shape(frame)
        scale = min(self._width / width, self._height / height)
        size = f"{_even(width * scale)}:{_even(height * scale)}"
        # Players take a large picture that does not state its colours for BT.709, and FFmpeg not.
        colours = "bt709" if frame.colorspace == _UNSTATED and frame.height > 576 else "auto"
        scaling = f"{size}:in_color_matrix={colours}:out_range=tv:out_color_matrix=bt709"
        if frame.color_trc in _HDR:  # the reference white becomes white; brighter lights clip
            scaling += ":out_transfer=bt709:out_primaries=bt709"
        filters = [
            *_TURNS.get(self._turn, []),
            ("scale", scaling),
            ("format", "yuv420p"),
            ("pad", f"{self._width}:{self._height}:-1:-1"),
            ("buffersink", ""),
        ]
        graph = Graph()
        source = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base
        )
        graph.link_nodes(source, *(graph.add(*each) for each in filters)).configure()
        return graph


def _even(pixels: float) -> int:
    return max(2, round(pixels / 2) * 2)

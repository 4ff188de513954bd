"""Opening a compressed recording, and walking through its sound on a player's clock."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
from av.container import InputContainer

from prosum.transforms.audio.blocks import Damage
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Seconds
from prosum.transforms.storage import File
from prosum.transforms.storage.read_ahead import ReadAhead

# Only formats that hold their own sound, and no protocol by which to reach anything else.
_OPTIONS = {
    "format_whitelist": "aac,aiff,amr,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpegts,"
    "nistsphere,ogg,w64,wav",
    "protocol_whitelist": "none",
}
# PyAV 18 must be told to accept tags that are not UTF-8.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
)
# The shortest step, in seconds, for which seeking beats passing over packets. FLAC seeks by a
# search that reads a lot. Other formats never seek, since their times may start again midway.
_WORTH_SEEKING = {"matroska": 3, "mov": 3, "mp3": 3, "flac": 120}
_AAC_RATES = (
    96000,
    88200,
    64000,
    48000,
    44100,
    32000,
    24000,
    22050,
    16000,
    12000,
    11025,
    8000,
    7350,
    0,
    0,
    0,
)
_WARM_UP = 0.3  # a decoder needs the packets just before the first one wanted
_RESTART = (-1.0, 3600.0)  # a step in time outside these bounds is a new clock, not a gap


def open_container(file: File, stream: ReadAhead) -> InputContainer:
    is_mp4 = stream.read(8)[4:] == b"ftyp"
    stream.seek(0)
    try:
        return av.open(stream, "r", container_options=_OPTIONS, **_ANY_TAGS)
    except av.FFmpegError as error:
        cause = (
            "its index is missing or damaged, as when a recording or a download is cut short"
            if is_mp4
            else "not audio or video in a supported format, or damaged at its start"
        )
        raise InputError(f"{file.path}: {cause}") from error


def sound_tracks(file: File, container: InputContainer) -> list[av.AudioStream]:
    """Those that can be decoded, the main one first. Screen recorders write one for each source."""
    main = container.streams.best("audio")
    if main is None:
        raise InputError(f"{file.path}: has no sound track")
    tracks = [track for track in container.streams.audio if track.codec_context is not None]
    if not tracks:
        raise InputError(f"{file.path}: its sound is encrypted or in an unsupported codec")
    return sorted(tracks, key=lambda track: track.index != main.index)


def single_out(container: InputContainer, track: av.stream.Stream) -> tuple[Seconds, Seconds]:
    """Skip the other tracks' packets. Gives this one's tick, and the time that players call 0."""
    for other in container.streams:
        if other.index != track.index:
            other.discard = av.stream.Discard.all
    return float(track.time_base or 0), max(container.start_time or 0, 0) / av.time_base


class Sound:
    """One sound track of an open file."""

    def __init__(self, track: av.AudioStream, container: InputContainer, source: ReadAhead) -> None:
        self.format = container.format.name.partition(",")[0]
        self._container, self._track, self._source = container, track, source
        self._tick, self._origin = single_out(container, track)
        self._time = 0.0  # where the last packet ended
        self._packets = container.demux(track)
        self._follows_on = True
        # AMR sends a pause as tiny packets, which FFmpeg's decoder refuses.
        self._silent_bytes = 6 * track.codec_context.codec.canonical_name.startswith("amr")

    def frames(self, start: Seconds) -> Iterator[tuple[av.AudioFrame, Seconds | None] | Damage]:
        """Frames from a little before `start`, each with its time if the file gives one."""
        self._approach(start - _WARM_UP)
        decode, failures = self._track.codec_context.decode, 0
        try:
            for packet in self._packets:
                self._advance(packet)
                if self._time < start - _WARM_UP or 0 < packet.size <= self._silent_bytes:
                    continue
                try:
                    frames = decode(packet)
                except av.FFmpegError:
                    failures += self._time > start
                    if failures == 2:  # one alone is usually a tag, or a cut-off last packet
                        yield Damage(self._time)
                    continue
                for frame in frames:
                    pts = frame.pts
                    yield frame, None if pts is None else pts * self._tick - self._origin
        except av.FFmpegError:
            yield Damage(self._time)

    def _approach(self, time: Seconds) -> None:
        if time - self._time < _WORTH_SEEKING.get(self.format, math.inf):
            return
        if self.format == "mov":  # the others may have no index, and then read all the way there
            self._source.expect_jump()
        with suppress(av.FFmpegError):  # then reading on gets there too
            self._container.seek(int((time + self._origin) / self._tick), stream=self._track)
            self._packets = self._container.demux(self._track)
            self._follows_on = False

    def _advance(self, packet: av.Packet) -> None:
        if self.format == "aac" and packet.size > 7:
            # Raw AAC has no clock, and FFmpeg's made-up one keeps the first rate throughout.
            rate = _AAC_RATES[memoryview(packet)[2] >> 2 & 15] or self._track.codec_context.rate
            packet.pts = round((self._time + self._origin) / self._tick)
            packet.duration = round(1024 / rate / self._tick)
        if (pts := packet.pts) is not None:
            step = pts * self._tick - self._origin - self._time
            if self._follows_on and not _RESTART[0] < step < _RESTART[1]:
                self._origin += step
            else:
                self._time += step
            self._follows_on = True
        self._time += (packet.duration or 0) * self._tick

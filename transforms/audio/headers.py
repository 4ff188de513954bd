"""What a recording's header says: enough to choose its decoder and to split it into spans."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import BinaryIO, cast

import soundfile

from prosum.transforms import storage
from prosum.transforms.audio import limits
from prosum.transforms.audio.blocks import Request
from prosum.transforms.audio.isolation import borrowed_decoder
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import MAX_HOURS, Seconds
from prosum.transforms.storage import File
from prosum.transforms.storage.read_ahead import ReadAhead

_WAV_MAGIC = (b"RIFF", b"RIFX", b"RF64")
_SAMPLE_BYTES = {
    **dict.fromkeys(("PCM_S8", "PCM_U8", "ULAW", "ALAW"), 1),
    "PCM_16": 2,
    "PCM_24": 3,
    "PCM_32": 4,
    "FLOAT": 4,
    "DOUBLE": 8,
}
_TRUSTED = ("mov", "matroska")  # their headers declare the length
_PATH_TO_CAPTIONS = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"tx3g")
_MOST_BOXES = 32
_PLAYLIST = re.compile(rb"(\xef\xbb\xbf)?\s*(#EXTM3U|ffconcat|\[playlist\]|file ')")


@dataclass(frozen=True)
class PcmLayout:
    """Where and how uncompressed samples lie in a file."""

    offset: int
    frames: int
    rate: int
    channels: int
    subtype: str  # libsndfile's name
    big_endian: bool

    @property
    def frame_bytes(self) -> int:
        return self.channels * _SAMPLE_BYTES[self.subtype]


@dataclass(frozen=True)
class Header:
    file: File
    seconds: Seconds | None = None  # as declared; only decoding tells for sure
    pcm: PcmLayout | None = None
    streams: int = 1
    most_spans: float = math.inf  # in which it is worth decoding
    is_estimate: bool = False  # the length is a guess from the bit rate
    start: Seconds = 0  # of a later part, in its meeting. `seconds` then tells where it ends


def read_header(file: File) -> Header:
    """Nothing compressed is decoded here: that is left to a process of its own."""
    if not file.size:
        raise InputError(f"{file.path}: the file is empty")
    failures: list[Exception] = []

    def read_range(start: int, size: int) -> bytes:
        # libsndfile would print an exception and carry on, as if the file ended here.
        try:
            return b"" if failures else storage.read_range(file, start, size)
        except Exception as error:
            failures.append(error)
            return b""

    try:
        header = _parse(file, cast(BinaryIO, ReadAhead(file.size, read_range)))
    finally:
        if failures:
            raise failures[0]
    if header.seconds is None:
        return _ask_decoder(file)
    limits.check_length(file, header.seconds)
    return header


@lru_cache(maxsize=256)  # the highlights ask again
def _ask_decoder(file: File) -> Header:
    with borrowed_decoder() as decoder:
        kind, seconds, streams = decoder.declared(file)
        if seconds and seconds > (limit := MAX_HOURS * 3600):
            # A header may be wrong, but the decoder refuses any sound that it finds out there.
            list(decoder.decode(Request(file, (None,), ((limit + 1, math.inf),))))
            seconds = None
    limits.check_count(file, streams, "has {} sound tracks")
    # Each span reads an MP4's index again, and other formats from their start.
    return Header(file, seconds, None, streams, 16 if kind == "mov" else 4, kind not in _TRUSTED)


def has_captions(file: File) -> bool:
    """Whether an MP4 has a track of text. Every run asks, so only the boxes' heads are read."""
    stream = storage.open_file(file)

    def holds(start: int, end: int, path: tuple[bytes, ...]) -> bool:
        for _ in range(_MOST_BOXES):
            stream.seek(start)
            head = stream.read(16) if start < end else b""
            size, skipped = int.from_bytes(head[:4]), 8
            if size == 1:
                size, skipped = int.from_bytes(head[8:]), 16
            if size < 8:
                break
            inside = start + skipped + 8 * (path[0] == b"stsd")  # which counts its entries first
            if head[4:8] == path[0] and (not path[1:] or holds(inside, start + size, path[1:])):
                return True
            if head[4:8] == path[0] != b"trak":
                break
            start += size
        return False

    return stream.read(8)[4:] == b"ftyp" and holds(0, file.size, _PATH_TO_CAPTIONS)


def _parse(file: File, stream: BinaryIO) -> Header:
    head = stream.read(32)
    if _PLAYLIST.match(head):
        raise InputError(f"{file.path}: a playlist, not a recording; give the files that it lists")
    if head.startswith(b"fLaC"):
        return Header(file, _flac_seconds(head))
    is_wav = head.startswith(_WAV_MAGIC) and head[8:12] == b"WAVE"
    if (is_wav or head.startswith((b"riff", b"NIST_1A"))) and (pcm := _pcm_layout(file, stream)):
        return Header(file, pcm.frames / pcm.rate, pcm)
    return Header(file)


def _flac_seconds(head: bytes) -> Seconds | None:
    """From the STREAMINFO block. An encoder that wrote to a pipe leaves the count at 0."""
    fields = int.from_bytes(head[18:26])
    rate, frames = fields >> 44, fields & (2**36 - 1)
    return frames / rate if frames and rate else None


def _pcm_layout(file: File, stream: BinaryIO) -> PcmLayout | None:
    """None for what libsndfile cannot open or finds compressed, which FFmpeg may still read."""
    stream.seek(0)
    try:
        with soundfile.SoundFile(stream) as sound:
            if sound.subtype not in _SAMPLE_BYTES:
                return None
            sound.seek(0)
            offset, frames = stream.tell(), sound.frames
            rate, channels = sound.samplerate, sound.channels
            subtype, big_endian = sound.subtype, sound.endian == "BIG"
            is_wav = sound.format in ("WAV", "WAVEX", "RF64")
    except soundfile.LibsndfileError:
        return None
    limits.check_format(file, rate, channels)
    frame_bytes = channels * _SAMPLE_BYTES[subtype]
    present = (file.size - offset) // frame_bytes
    end = offset + frames * frame_bytes
    if frames > present or (is_wav and _samples_go_on(stream, end, file.size)):
        frames = present
    return PcmLayout(offset, frames, rate, channels, subtype, big_endian)


def _samples_go_on(stream: BinaryIO, declared_end: int, file_size: int) -> bool:
    """A recorder that crashed leaves a size that is too small, and no chunk or tag after it."""
    stream.seek(declared_end)
    after = stream.read(9)
    if len(after) < 9:
        return False
    for chunk in (after, after[1:]):  # chunks start on even bytes, when the writer remembers
        size = min(int.from_bytes(chunk[4:8], order) for order in ("little", "big"))
        named = re.match(rb"[\w ]{4}", chunk) and size <= file_size - declared_end
        if named or chunk.startswith((b"LIST", b"ID3", b"TAG")):
            return False
    return True

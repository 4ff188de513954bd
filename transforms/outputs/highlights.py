"""highlights.mp3: the chosen utterances, to listen to.

MP3 is the one format that every browser build and phone plays. At a constant bit rate a time maps
to a byte, so players seek in it exactly, and assets/download.js cuts it without decoding.
"""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

import av
import numpy as np

from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE, Meeting, Samples
from prosum.transforms.outputs.leveling import level
from prosum.transforms.outputs.reel import Clip, plan_clips, with_margins
from prosum.transforms.summary.records import Summary

_BIT_RATE = 32_000
_LAME_DELAY, _DELAY_FIELD = 576, 141  # in samples; where in the tag it is declared
_ENCODER = {"compression_level": "7"}  # LAME's fast setting: under half the CPU of its default
_CONTAINER = {"fflags": "+bitexact", "id3v2_version": "0"}  # no tags and no library version


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes | None:
    meeting = summary.meeting
    if not meeting.source.tracks or not summary.shown.any():
        return None
    return encode(sounds(meeting, plan_clips(meeting, summary.shown)))


def encode(clips: Iterable[Samples]) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", format="mp3", options=_CONTAINER) as container:
        stream = container.add_stream(
            "libmp3lame", SAMPLE_RATE, _ENCODER, layout="mono", bit_rate=_BIT_RATE
        )
        for samples in clips:
            frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
            frame.sample_rate = SAMPLE_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return with_true_delay(file.getvalue())


def with_true_delay(mp3: bytes) -> bytes:
    """FFmpeg 9 declares 529 samples too few in the LAME tag, so players would run 33 ms late."""
    at = mp3.index(b"Info") + _DELAY_FIELD
    end_padding = int.from_bytes(mp3[at : at + 3]) & 0xFFF
    return mp3[:at] + (_LAME_DELAY << 12 | end_padding).to_bytes(3) + mp3[at + 3 :]


def sounds(meeting: Meeting, clips: Sequence[Clip]) -> Iterator[Samples]:
    """Each clip with the gap after it, as long as planned whatever the decoder returned."""
    starts, ends = with_margins(meeting)
    times = np.column_stack([starts, meeting.starts, meeting.ends, ends])
    decoded = read_clips(meeting.source.tracks, [(clip.start, clip.end) for clip in clips])
    for clip, samples in zip(clips, decoded, strict=True):
        size = round(clip.until * SAMPLE_RATE) - round(clip.offset * SAMPLE_RATE)
        leveled = level(samples, times[list(clip.indices)] - clip.start)
        yield np.pad(leveled, (0, size - len(leveled)))

"""highlights.mp4: the highlights with the recording's picture, and captions.

Every time is worked out from the clips' plan and none by adding up lengths, so nothing drifts.
"""

import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path

import av
from av.container import OutputContainer

from prosum.transforms.audio.isolation import borrowed_decoder
from prosum.transforms.audio.pictures import BUSY, Picture, PictureRequest, Shot
from prosum.transforms.core.records import SAMPLE_RATE, Meeting
from prosum.transforms.outputs.captions import Caption, captions
from prosum.transforms.outputs.highlights import sounds
from prosum.transforms.outputs.outline import RECOGNIZED
from prosum.transforms.outputs.reel import Clip, plan_clips, shifts
from prosum.transforms.summary.records import Summary

RATE = 15  # pictures a second: enough for faces and screens, at half the cost of 30
# A fixed number of threads gives the same bytes whatever the number of cores.
_H264 = {"preset": "veryfast", "crf": "26", "g": str(4 * RATE), "threads": "4"}
_COLOURS = {"colorspace": "bt709", "color_range": "tv"}
# The other AAC coders of FFmpeg 9 can loop for ever where sound follows silence, as each clip does.
_AAC = {"aac_coder": "fast", "b": "48000"}
# The index goes first, so that it plays while downloading. Tracks interleave however they come.
_CONTAINER = {"movflags": "+faststart", "fflags": "+bitexact", "max_interleave_delta": "0"}
_CAPTION_STYLE = b"""[Script Info]
PlayResX: 384
PlayResY: 288
[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment
Style: Default,Arial,16,&Hffffff,&H80000000,2
"""


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes | None:
    """The picture is that of the first file that has one."""
    meeting = summary.meeting
    if any(track.later for track in meeting.source.tracks):
        return None  # the first part's last picture would stand over all the rest
    clips = plan_clips(meeting, summary.shown)
    shots = tuple(map(_shot, clips))
    for file in dict.fromkeys(track.file for track in meeting.source.tracks):
        pictures = _pictures(PictureRequest(file, RATE, shots, meeting.removed))
        if (first := next(pictures, None)) is not None:
            return _encode(meeting, clips, first, pictures)
    return None


def _shot(clip: Clip) -> Shot:
    """The steps that fall in a clip, and in the gap after it, where its last picture stays."""
    first, last = math.ceil(clip.offset * RATE), math.ceil(clip.until * RATE)
    return Shot(clip.start + first / RATE - clip.offset, clip.end, last - first)


def _pictures(request: PictureRequest) -> Iterator[Picture]:
    with borrowed_decoder() as decoder:
        for item in decoder.pictures(request):
            if not isinstance(item, str):
                picture = item
            elif item == BUSY:
                continue
            yield picture


def _encode(
    meeting: Meeting, clips: Sequence[Clip], first: Picture, rest: Iterator[Picture]
) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "highlights.mp4")  # moving the index takes a real file
        with av.open(str(path), "w", container_options=_CONTAINER) as container:
            size = {"width": first.shape[1], "height": len(first) * 2 // 3}
            video = container.add_stream("libx264", RATE, _H264 | _COLOURS, **size)
            sound = container.add_stream("aac", SAMPLE_RATE, _AAC, layout="mono")
            is_recognized = any(meeting.utterances[row].recognized for row in shifts(clips))
            _add_captions(container, captions(meeting, shifts(clips)), is_recognized)
            numbered = enumerate(chain([first], rest))
            for clip, samples in zip(clips, sounds(meeting, clips), strict=True):
                wave = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
                wave.sample_rate, wave.pts = SAMPLE_RATE, round(clip.offset * SAMPLE_RATE)
                container.mux(sound.encode(wave))
                for number, picture in islice(numbered, _shot(clip).steps):
                    frame = av.VideoFrame.from_ndarray(picture, format="yuv420p")
                    frame.pts = number
                    container.mux(video.encode(frame))
            container.mux([*video.encode(None), *sound.encode(None)])
        return path.read_bytes()


def _add_captions(
    container: OutputContainer, shown: Sequence[Caption], is_recognized: bool
) -> None:
    """As a track, which leaves the shared screen uncovered and needs no font for any script."""
    if not shown:
        return
    track = container.add_stream("mov_text")
    track.codec_context.subtitle_header = _CAPTION_STYLE
    track.codec_context.time_base = track.time_base = millisecond = Fraction(1, 1000)
    track.disposition = av.stream.Disposition.default
    track.metadata["handler_name"] = f"Captions ({RECOGNIZED})" if is_recognized else "Captions"
    for start, end, text in shown:
        # Written by hand, since the encoder would read braces and backslashes as styles.
        data = text.encode()
        packet = av.Packet(len(data).to_bytes(2) + data)
        packet.stream, packet.time_base = track, millisecond
        packet.pts, packet.dts, packet.duration = start, start, end - start
        container.mux(packet)

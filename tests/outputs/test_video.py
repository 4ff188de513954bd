"""highlights.mp4. In these recordings every picture shows its own number, in binary."""

import io
import os
import signal
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

from prosum.transforms import storage
from prosum.transforms.audio import isolation
from prosum.transforms.audio.pictures import PictureRequest, Shot, decode
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Source, Track, Word
from prosum.transforms.outputs import render
from prosum.transforms.outputs.captions import captions
from prosum.transforms.outputs.reel import plan_clips, shifts
from prosum.transforms.outputs.video import RATE
from tests.builders import meeting_of, source_of, stored
from tests.outputs.summaries import MARKUP, heard, number_in, summary_of, write_film, write_tones

ROWS = [(1, 3, "Ana", "We launch."), (4, 5, "Ben", "Secret."), (9, 11, "Zoë", "{\\b1} 好的 <i>")]


def video_of(recording, rows=ROWS, chosen=(0, 2), **fields):
    meeting = replace(meeting_of(rows, source_of(recording)), **fields)
    summary = summary_of(meeting, chosen, "video")
    return plan_clips(meeting, summary.shown), render(summary).get("highlights.mp4")


def pictures_in(mp4):
    with av.open(io.BytesIO(mp4)) as container:
        return [
            (frame.time, frame.to_ndarray(format="gray")) for frame in container.decode(video=0)
        ]


def sound_in(mp4):
    with av.open(io.BytesIO(mp4)) as container:
        frames = list(container.decode(audio=0))
    assert frames[0].time == 0
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def captions_in(mp4):
    with av.open(io.BytesIO(mp4)) as container:
        packets = [p for p in container.demux(container.streams.subtitles[0]) if p.size > 2]
        return [(float(p.pts * p.time_base), bytes(p)[2:].decode()) for p in packets]


def lags(mp4, rows, rate, pictures_from=0):
    """As each tone starts, how far the picture is from the one that was recorded with it."""
    sounding, pictures = heard(sound_in(mp4)), pictures_in(mp4)
    steady = np.convolve(sounding >= 0, np.ones(10), "valid") == 10
    onsets = np.flatnonzero(np.diff(steady.astype(int)) > 0) / 100 + 0.01
    assert len(onsets) == len(rows)
    shown = [number_in(pictures[int(onset * RATE)][1]) for onset in onsets]
    return (np.add(shown, 0.5) / rate + pictures_from) - [row[0] for row in rows]


@pytest.mark.parametrize(
    ("name", "codecs"),
    [
        ("a.mp4", ("libx264", "aac")),
        ("a.webm", ("libvpx", "libopus")),
        ("a.ts", ("libx264", "aac")),
        ("a.avi", ("mpeg4", "pcm_s16le")),
    ],
)
def test_the_picture_is_the_one_recorded_with_the_sound(tmp_path, name, codecs):
    _, mp4 = video_of(write_film(tmp_path / name, ROWS, 30, *codecs))
    # A transport stream's clock starts at the encoder's delay, so its tones are that much late.
    assert np.abs(lags(mp4, ROWS[::2], 30)).max() < (0.13 if name == "a.ts" else 0.06)
    assert set(heard(sound_in(mp4))) >= {0, 2}


def test_a_picture_that_starts_late_is_black_until_then(tmp_path):
    _, mp4 = video_of(write_film(tmp_path / "a.mkv", ROWS, 30, pictures_from=6))
    assert pictures_in(mp4)[RATE][1].max() < 20
    assert abs(lags(mp4, ROWS[::2], 30, pictures_from=6)[1]) < 0.06


@pytest.mark.heavy
def test_picture_sound_and_captions_are_in_step_after_an_hour(tmp_path):
    rate = Fraction(10_000, 1001)
    rows = [(0.7 + 30.013 * n, 1.31 + 30.013 * n, None, f"Line {n}") for n in range(123)]
    recording = write_film(tmp_path / "a.mov", rows, rate, "mpeg4", "pcm_s16le", one_pitch=True)
    clips, mp4 = video_of(recording, rows, range(len(rows)))
    assert clips[-1].start > 3600
    assert np.abs(lags(mp4, rows, float(rate))).max() < 0.1  # a picture of the recording's
    last_words = pytest.approx(rows[-1][0] + shifts(clips)[122], abs=0.002)
    assert captions_in(mp4)[-1] == (last_words, "Line 122")


def test_captions_are_the_chosen_words_as_text_when_they_are_said(tmp_path):
    clips, mp4 = video_of(write_film(tmp_path / "a.mp4", ROWS, 5))
    assert captions_in(mp4) == [(0.2, "Ana: We launch."), (3.2, "Zoë: {\\b1} 好的 <i>")]
    assert b"Secret" not in mp4
    assert mp4.index(b"moov") < mp4.index(b"mdat")
    with av.open(io.BytesIO(mp4)) as container:
        assert [stream.codec_context.name for stream in container.streams] == [
            "h264",
            "aac",
            "mov_text",
        ]
        assert container.streams.subtitles[0].disposition & av.stream.Disposition.default
        assert container.duration / av.time_base == pytest.approx(clips[-1].until, abs=0.1)
        assert "title" not in container.metadata


def test_a_long_line_is_captioned_a_screenful_at_a_time_and_overlaps_share_the_screen():
    words = tuple(Word(n / 10 if n < 14 else n, n + 1, f"word{n % 10}") for n in range(28))
    text = " ".join(word.text for word in words)
    meeting = meeting_of([(0, 28, None, text, None, words), (20, 21, "Ben", MARKUP[:30]), (29, 30)])
    shown = captions(meeting, dict.fromkeys(range(3), 1))
    assert [caption[:2] for caption in shown] == [
        (0, 1000), (1000, 15_000), (15_000, 21_000), (21_000, 22_000), (22_000, 29_000)
    ]  # fmt: skip
    assert (shown[1].text + " " + shown[2].text).split() == text.split()
    assert shown[3].text == f"{shown[2].text}\nBen: {MARKUP[:30]}"


@pytest.mark.parametrize("rate", [30, Fraction(1, 2)])
def test_no_picture_comes_from_a_removed_stretch(tmp_path, rate):
    rows = [(1, 3), (4.5, 7)]  # the slow film's picture at 4.5 s was taken at 4 s
    _, mp4 = video_of(write_film(tmp_path / "a.mp4", rows, rate), rows, [0, 1], removed=((3, 4.5),))
    times = {number_in(picture) / rate for _, picture in pictures_in(mp4)}
    assert min(times) < 3 and max(times) >= 6
    assert [time for time in times if 3 <= time < 4.5] == []


def test_a_recording_with_no_picture_has_no_video_and_the_first_with_one_gives_it(tmp_path):
    sound = write_tones(tmp_path / "a.flac", ROWS)
    assert video_of(sound)[1] is None
    assert render(summary_of(ROWS, [0], "video")) == {}
    tracks = (Track(stored(sound)), Track(stored(write_film(tmp_path / "b.mp4", ROWS, 5))))
    files = render(summary_of(ROWS, [0], "video", source=Source("m", "/m", tracks)))
    assert number_in(pictures_in(files["highlights.mp4"])[0][1]) == 4


def test_a_phones_video_is_turned_upright_and_a_large_one_made_smaller(tmp_path):
    film = write_film(tmp_path / "a.mp4", [(0, 0.1)], 1, size=(2560, 64), rotation=90)
    _, picture = pictures_in(video_of(film, [(1, 1.1)], [0])[1])[-1]
    assert picture.shape == (1920, 48)
    assert number_in(np.rot90(picture, -1)) == 1


def test_a_picture_that_changes_size_keeps_its_shape(tmp_path):
    wide = write_film(tmp_path / "wide.ts", [(0, 2)], 5).read_bytes()
    narrow = write_film(tmp_path / "narrow.ts", [(0, 2)], 5, size=(64, 32)).read_bytes()
    (tmp_path / "a.ts").write_bytes(wide + narrow)
    _, picture = pictures_in(video_of(tmp_path / "a.ts", [(1, 4.5)], [0])[1])[-1]
    assert picture.shape == (16, 128)
    assert picture[:, :44].max() < 30 and picture[:, 48:80].max() > 200


def test_an_unknown_codec_and_a_list_of_other_files_are_refused(tmp_path):
    film = write_film(tmp_path / "a.mp4", ROWS, 5)
    (tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {film.name}\n")
    with pytest.raises(InputError, match=r"list\.mp4: not audio or video"):
        video_of(tmp_path / "list.mp4")
    film.write_bytes(film.read_bytes().replace(b"avc1", b"zzzz").replace(b"avcC", b"zzzz"))
    with pytest.raises(InputError, match=r"a\.mp4: its picture cannot be decoded"):
        video_of(film)


def test_a_decoder_that_crashes_on_pictures_fails_only_that_meeting(tmp_path, monkeypatch):
    film = write_film(tmp_path / "a.mp4", ROWS, 5)
    pictures = isolation.Decoder.pictures

    def crashing(decoder, request):
        os.kill(decoder.process.pid, signal.SIGSEGV)
        return pictures(decoder, request)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="crashes on this file"):
        patch.setattr(isolation.Decoder, "pictures", crashing)
        video_of(film)
    assert video_of(film)[1] == video_of(film)[1] is not None


def test_hdr_from_a_phone_keeps_its_colours(tmp_path):
    colours = np.array([[255, 255, 255], [200, 40, 40], [224, 172, 140], [118, 118, 118]])
    # As HLG, by ITU-R BT.2087 and BT.2100, with white at 203 of the display's 1,000 nits.
    wide = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    shown = (colours / 255) ** 2.4 @ np.transpose(wide) * 0.203
    scene = shown * (shown @ [0.2627, 0.6780, 0.0593])[:, None] ** (-1 / 6)
    bright = 0.17883 * np.log(np.maximum(12 * scene - 0.28467, 1e-9)) + 0.55991
    coded = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    bars = (coded[None] * 65535).astype("u2").repeat(32, 0).repeat(32, 1)
    frame = av.VideoFrame.from_ndarray(bars, "rgb48le")
    frame = frame.reformat(format="yuv420p10le", dst_colorspace=9, dst_color_range=1)
    tags = {"color_trc": "arib-std-b67", "color_primaries": "bt2020", "colorspace": "bt2020nc"}
    with av.open(str(tmp_path / "phone.mov"), "w") as container:
        track = container.add_stream(
            "libx264", 1, tags, width=128, height=32, pix_fmt="yuv420p10le"
        )
        container.mux([*track.encode(frame), *track.encode(None)])
    request = PictureRequest(stored(tmp_path / "phone.mov"), 1, (Shot(0, 1, 1),), ())

    (picture,) = decode(request, storage.open_file(request.file))

    rgb = av.VideoFrame.from_ndarray(picture, "yuv420p").to_ndarray(
        format="rgb24", src_colorspace="ITU709"
    )
    assert np.abs(rgb[16, 16::32] - colours).max() < 10

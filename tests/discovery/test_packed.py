"""Transcripts inside other files, and files that are not read."""

import zipfile
from fractions import Fraction

import av
import pytest

from benchmarks.encoding import add_sound
from prosum.discovery import discover
from prosum.transforms.core.errors import InputError
from prosum.transforms.transcripts import limits, read_transcript
from tests.audio.sounds import RATE, speech
from tests.audio.videos import save_video
from tests.discovery.conftest import VTT
from tests.discovery.views import meetings, passed_over

ZOOM = "GMT20260309-150102_Recording"


@pytest.fixture
def packed(folder, tmp_path):
    def pack(name, files, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / folder("other.vtt") / name, "w", method) as archive:
            for inner, content in files.items():
                archive.writestr(inner, content)
        return tmp_path / "in" / name

    return pack


def test_a_zip_gives_the_meeting_that_unpacking_it_gives(packed, tmp_path):
    files = {f"{ZOOM}.transcript.vtt": VTT, f"{ZOOM}.cc.vtt": "WEBVTT", f"{ZOOM}.m4a": "sound"}
    packed("d (1).zip", files)
    path = packed("d.zip", files | {"info.json": "{}", "__MACOSX/a.vtt": "x"})
    source, _ = discover(["in"]).sources
    assert (source.id, source.date) == (f"d/{ZOOM}", "2026-03-09T15:01:02+00:00")
    assert read_transcript(source).utterances[0].text == "Hello there."
    assert "once it is unpacked" in source.notes[0]
    zipfile.ZipFile(path).extractall(tmp_path / "in/d")
    found = discover(["in"])
    assert meetings(found)[source.id] == [f"{ZOOM}.m4a", f"{ZOOM}.transcript.vtt"]
    assert "already" in passed_over(found)["d.zip"]


def test_a_zip_goes_with_the_files_beside_it_and_gives_way_to_them(packed, folder):
    packed("d.zip", {"a.vtt": VTT, "b.vtt": VTT})
    found = meetings(discover([folder("a.m4a", ("b.srt", "edited"))]))
    assert (found["a"], found["b"]) == (["a.m4a", "d.zip"], ["b.srt"])
    assert meetings(discover(["in"], exclude=["*.zip"]))["a"] == ["a.m4a"]


def test_names_in_a_zip_stay_below_it(packed):
    packed("d.zip", dict.fromkeys(["../../a.vtt", "/etc/b.vtt", "..\\x\\c.vtt"], VTT))
    assert list(meetings(discover(["in/d.zip"]))) == ["d/a", "d/etc/b", "d/x/c"]


def test_zips_that_are_not_read_say_why(packed, folder, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    packed("sound.zip", {"a.mp4": "sound"})
    packed("bomb.zip", {"a.vtt": " " * 10_001})
    packed("many.zip", {f"{n:0999}": "" for n in range(1100)})
    reasons = passed_over(discover([folder("cut.zip", "a.pdf", "double_click_to_convert.zoom")]))
    assert reasons["sound.zip"] == "a zip with recordings: unpack it"
    assert "when unpacked" in reasons["bomb.zip"] and "too many" in reasons["many.zip"]
    assert "download it again" in reasons["cut.zip"] and "as .docx" in reasons["a.pdf"]
    assert "open it with Zoom" in reasons["double_click_to_convert.zoom"]


def test_a_zip_is_never_unpacked_beyond_what_it_declares(packed):
    packed("bzip.zip", {"b.vtt": VTT}, zipfile.ZIP_BZIP2)
    with zipfile.ZipFile(packed("false.zip", {}), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.vtt", VTT + " " * 10**6)
        archive.getinfo("a.vtt").file_size = len(VTT)
    sources = discover(["in/bzip.zip", "in/false.zip"]).sources
    for source, cause in zip(sources, ["rare compression", "damaged"], strict=True):
        with pytest.raises(InputError, match=cause):
            read_transcript(source)


def test_captions_inside_a_video_stand_in_for_a_transcript(folder, tmp_path):
    save_video(tmp_path / folder("other.vtt") / "bare.mp4", speech(2))
    with av.open(str(tmp_path / "in/talk.mp4"), "w") as container:
        voice, track = add_sound(container, "aac"), container.add_stream("mov_text")
        track.codec_context.subtitle_header = b"[Script Info]\n"
        track.codec_context.time_base = track.time_base = Fraction(1, 1000)
        frame = av.AudioFrame.from_ndarray(speech(5)[None], "fltp", "mono")
        frame.rate, frame.pts = RATE, 0
        container.mux([*voice.encode(frame), *voice.encode(None)])
        for start, text in [(1000, "(Ana Ruiz)\nWe begin."), (3000, "(Ben Ito)\nZwölf <b>.")]:
            packet = av.Packet(len(text.encode()).to_bytes(2) + text.encode())
            packet.stream, packet.time_base = track, track.codec_context.time_base
            packet.pts, packet.dts, packet.duration = start, start, 1500
            container.mux(packet)
    bare, _, talk = discover(["in"]).sources
    assert bare.transcript is None
    assert [u[:4] for u in read_transcript(talk).utterances] == [
        (1, 2.5, "Ana Ruiz", "We begin."),
        (3, 4.5, "Ben Ito", "Zwölf <b>."),
    ]
    assert discover([folder("talk.vtt")]).sources[-1].transcript.name == "talk.vtt"

"""No result depends on how the work was split."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import resample_poly

from benchmarks.encoding import encode
from prosum.transforms.audio.tape import open_tape, read_headers
from prosum.transforms.core.records import AUDIO_FEATURES
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.detection import sections
from prosum.transforms.utterances import spans
from prosum.transforms.utterances.assemble import assemble, with_prosody
from prosum.transforms.utterances.measure import pass_over
from prosum.transforms.utterances.spans import plan_spans
from tests.audio.sounds import RATE, measured, save, sound_of, speech, watch_reads
from tests.builders import meeting_of, source_of


@pytest.fixture
def short_sections(monkeypatch):
    """Sections of 20 s put several seams in a minute."""
    monkeypatch.setattr(spans, "SECTION_SECONDS", 20)
    monkeypatch.setattr(sections, "SECTION_SECONDS", 20)


def assert_identical(meeting, other):
    assert meeting.utterances == other.utterances
    assert meeting.audio_seconds == other.audio_seconds
    for name in AUDIO_FEATURES:
        np.testing.assert_array_equal(meeting.measured[name], other.measured[name])


def in_one_pass(path, transcript=None):
    source = source_of(path)
    first, *others = plan_spans(source, transcript)
    assert len(others) >= 2
    whole = replace(first, end=math.inf)
    if transcript:
        bounds = np.column_stack([transcript.starts, transcript.ends])
        whole = replace(whole, bounds=bounds, on_track=np.zeros(len(bounds), int))
    parts = [pass_over(whole, Settings())]
    return with_prosody(replace(assemble(source, transcript, parts), source=source), parts)


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
@pytest.mark.parametrize("seconds", [54, 55, 63])
@pytest.mark.parametrize("rows", [None, [(1, 45), (19.999, 21), (20, 23), (39, 40), (50, 54)]])
def test_spans_give_exactly_what_one_pass_gives(short_sections, tmp_path, name, seconds, rows):
    left = resample_poly(speech(seconds), 22_050, RATE)
    path = save(tmp_path / name, left, np.roll(left, 3) * np.linspace(0, 1, len(left)), rate=22_050)
    transcript = rows and meeting_of(rows)
    assert_identical(measured(path, transcript), in_one_pass(path, transcript))


def test_sections_tile_the_recording_and_meet_in_pauses(short_sections, tmp_path):
    sound = speech(200)
    tracks = source_of(save(tmp_path / "a.wav", sound)).tracks
    with open_tape(tracks, read_headers(tracks), [(0, math.inf)]) as tape:
        firsts, parts = zip(*sections.sections(tape, 0, math.inf), strict=True)
    np.testing.assert_array_equal(np.hstack(parts)[0], sound)
    assert len(firsts) == 10
    for seam in firsts[1:]:
        assert sound[seam - RATE // 10 : seam + RATE // 10].std() < sound.std() / 20


def test_a_long_wav_is_split_and_read_about_once(tmp_path, monkeypatch):
    wav, aiff = (save(tmp_path / name, speech(620)) for name in ("a.wav", "a.aiff"))
    assert [span.start for span in plan_spans(source_of(wav), None)] == [0, 300]
    assert len(plan_spans(source_of(aiff), None)) == 1
    reads = watch_reads(monkeypatch)
    split = measured(wav)
    assert sum(reads) < 1.08 * wav.stat().st_size
    assert_identical(split, measured(aiff))


def test_seeking_far_into_a_flac_lands_on_the_very_sample(tmp_path):
    path = save(tmp_path / "a.flac", speech(310))
    np.testing.assert_array_equal(sound_of(path, 296.5, 301), speech(4.5, start=296.5))


def test_a_flac_shorter_than_its_header_says(short_sections, tmp_path):
    path = save(tmp_path / "a.flac", speech(100))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 10])
    meeting = measured(path)
    assert meeting.audio_seconds == pytest.approx(30, abs=4)
    assert_identical(meeting, in_one_pass(path))


def test_a_long_compressed_recording_is_split_too(short_sections, tmp_path):
    path = encode(tmp_path / "a.mp3", speech(100), "libmp3lame")
    assert [span.start for span in plan_spans(source_of(path), None)] == [0, 40, 80]
    np.testing.assert_allclose(measured(path).bounds, in_one_pass(path).bounds, atol=0.04)

"""With Whisper tiny. spanish.ogg is synthetic, spoken by eSpeak NG."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from rapidfuzz.distance import Levenshtein

from benchmarks.alignment import cues_in, sentences_of, start_errors
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.words import tokens
from prosum.transforms.speech.recognition import listening
from prosum.transforms.speech.recognition.models import load_model
from prosum.transforms.speech.recognition.whisper import Whisper
from tests.builders import meeting_of, prosum, recognize, source_of, speech_of, stored

pytestmark = pytest.mark.heavy


@pytest.fixture
def settings(whisper_model):
    return Settings(asr_model=whisper_model)


@pytest.fixture
def wordless(sample):
    return replace(sample, utterances=tuple(u._replace(text=None) for u in sample.utterances))


@pytest.fixture
def windows_heard(monkeypatch):
    windows, hear = [], Whisper._words

    def noting(model, window, language):
        windows.append(window)
        return hear(model, window, language)

    monkeypatch.setattr(Whisper, "_words", noting)
    return windows


def error_rate(truth, heard, indices):
    errors = sum(Levenshtein.distance(truth.tokens[i], heard.tokens[i]) for i in indices)
    return errors / sum(len(truth.tokens[i]) for i in indices)


def summary_in(output, name):
    return json.loads((output / "meetings" / name / "summary.json").read_text())


def test_scattered_utterances_share_windows_and_get_their_own_words(
    sample, wordless, settings, tmp_path, windows_heard
):
    chosen = range(2, len(sample), 5)
    heard = recognize(wordless, chosen, settings, str(tmp_path))

    assert 0 < len(windows_heard) <= len(chosen) // 2
    assert error_rate(sample, heard, chosen) < 0.25
    assert {i for i, utterance in enumerate(heard.utterances) if utterance.text} <= set(chosen)
    for utterance in heard.utterances:
        assert all(utterance.start <= w.start <= w.end <= utterance.end for w in utterance.words)


def test_a_larger_budget_hears_only_what_is_new(wordless, settings, tmp_path, windows_heard):
    first = recognize(wordless, range(8), settings, str(tmp_path))
    windows_heard.clear()
    second = recognize(wordless, range(12), settings, str(tmp_path))

    assert windows_heard[0].bounds[0, 0] >= wordless.starts[8] - 0.5
    assert second.utterances[:8] == first.utterances[:8]
    assert second.utterances[11].recognized


def test_an_interrupted_meeting_carries_on_where_it_stopped(
    sample, wordless, settings, tmp_path, monkeypatch, windows_heard
):
    wanted, hear = np.flatnonzero(sample.ends < 50), Whisper._words

    def interrupted(*arguments):
        if windows_heard:
            raise KeyboardInterrupt
        return hear(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(listening, "_SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(Whisper, "_words", interrupted)
        recognize(wordless, wanted, settings, str(tmp_path))
    heard = recognize(wordless, wanted, settings, str(tmp_path))

    assert windows_heard[1].bounds[0, 0] > 12
    assert error_rate(sample, heard, wanted) < 0.2
    assert heard.utterances == recognize(wordless, wanted, settings).utterances


def test_threads_share_one_model_and_agree(wordless, settings, tmp_path):
    def work(name):
        heard = recognize(wordless, range(8), settings, str(tmp_path / name))
        return load_model(settings.asr_model), heard.utterances

    with ThreadPoolExecutor(2) as pool:
        (model, words), (other_model, other_words) = pool.map(work, "ab")
    assert model is other_model
    assert words == other_words and words[0].text


def test_people_talking_at_once_are_heard_on_their_own_tracks(sample, settings, tmp_path):
    longest = {u.speaker: u for u in sorted(sample.utterances, key=lambda u: u.end - u.start)}
    tracks = []
    for name in ("Helen", "Tom"):
        (clip,) = read_clips(sample.source.tracks, [longest[name][:2]])
        soundfile.write(tmp_path / f"{name}.wav", clip, SAMPLE_RATE)
        tracks.append(Track(stored(tmp_path / f"{name}.wav"), speaker=name))
    source = replace(source_of(), tracks=tuple(tracks))

    meeting = meeting_of([(0, 10, "Helen"), (0, 10, "Tom")], source)
    for heard in recognize(meeting, [0, 1], settings, str(tmp_path)).utterances:
        truth = tokens(longest[heard.speaker].text)
        assert Levenshtein.normalized_distance(truth, tokens(heard.text)) < 0.3


def test_the_language_is_detected_unless_it_is_given(settings, tmp_path):
    meeting = meeting_of([(0, 12)], source_of(Path(__file__).with_name("spanish.ogg")))
    detected = recognize(meeting, [0], settings, str(tmp_path))
    assert {"buenos", "días", "proyecto", "tiempo"} <= set(detected.tokens[0])
    given = recognize(meeting, [0], replace(settings, asr_language="en"), str(tmp_path))
    assert "días" not in given.tokens[0]


def test_notes_beside_a_recording_do_not_stop_its_written_summary(sample, whisper_model, tmp_path):
    recording = shutil.copy(sample.source.tracks[0].file.path, tmp_path / "sync.ogg")
    (tmp_path / "sync.txt").write_text("- launch moves to 17 May\n- buy bigger batteries\n")
    options = ["--transcribe", "highlights", "--asr-model", whisper_model, "--formats", "md"]
    result = prosum("summarize", recording, "--output", tmp_path / "out", *options)

    assert result.returncode == 0, result.stderr
    summary = summary_in(tmp_path / "out", "sync")
    assert "sync.txt: not a transcript of this recording" in summary["notes"][0]
    assert {bool(line["text"]) and line["recognized"] for line in summary["utterances"]} == {True}


def test_the_nasa_interview_is_summarized_from_its_untimed_text(real_data, whisper_model, tmp_path):
    folder = real_data / "audio/nasa-interview"
    result = prosum("summarize", folder, "--output", tmp_path, "--asr-model", whisper_model)

    assert result.returncode == 0, result.stderr
    summary = summary_in(tmp_path, "interview")
    assert set(summary["speakers"]) == {"Host", "Guest"} and summary["notes"] == []
    script = (folder / "interview.txt").read_text()
    assert {line["text"][:25] in script for line in summary["utterances"]} == {True}


@pytest.mark.parametrize(
    ("recording", "transcript", "read"),
    [
        ("ami-meeting/es2004a.wav", "ami-meeting/es2004a.vtt", cues_in),
        ("sales-call/call.mp3", "sales-call/call.json", sentences_of),
    ],
)
def test_real_starts_are_found_again(real_data, settings, tmp_path, recording, transcript, read):
    speech = speech_of(source_of(real_data / "audio" / recording), settings)
    heard = recognize(speech, range(len(speech)), settings, str(tmp_path))
    errors = start_errors(read(real_data / "audio" / transcript), heard)
    assert np.median(np.abs(errors)) <= 0.25

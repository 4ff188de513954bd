"""Recordings that change language. The sample and spanish.ogg are synthetic."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from rapidfuzz.distance import Levenshtein

from benchmarks.common import decode
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.words import tokens
from prosum.transforms.speech.recognition import models
from prosum.transforms.speech.recognition.steps import with_known_words
from tests.builders import meeting_of, prosum, recognize, source_of, speech_of

pytestmark = pytest.mark.heavy
SPANISH = {"días", "proyecto"}


@pytest.fixture(autouse=True)
def _smallest_model(monkeypatch):
    monkeypatch.setattr(models, "MULTILINGUAL", "tiny")  # the real one is a gigabyte


def joined(sounds, folder):
    """A meeting with an utterance for each sound, and nobody named."""
    soundfile.write(folder / "m.wav", np.concatenate(sounds), SAMPLE_RATE)
    edges = (np.cumsum([0, *map(len, sounds)]) / SAMPLE_RATE).tolist()
    return meeting_of(list(itertools.pairwise(edges)), source_of(folder / "m.wav"))


def heard(meeting, cache=None, **settings):
    return recognize(meeting, range(len(meeting)), Settings(**settings), cache and str(cache))


@pytest.fixture
def mixed(sample, tmp_path):
    """English, then Spanish."""
    (english,) = read_clips(sample.source.tracks, [sample.bounds[6]])
    return joined([english, decode(Path(__file__).with_name("spanish.ogg"))], tmp_path)


@pytest.mark.parametrize("model", [None, "tiny"])
def test_each_stretch_is_heard_in_its_own_language(sample, mixed, model):
    meeting = heard(mixed, asr_model=model)
    assert SPANISH.issubset(meeting.tokens[1])
    assert Levenshtein.normalized_distance(meeting.tokens[0], sample.tokens[6]) < 0.3
    assert meeting.caveats == ()


def test_an_english_model_leaves_the_rest_without_words_and_says_so(mixed, tmp_path):
    def summarize(mode):
        options = ["--transcribe", mode, "--formats", "md,transcript", "--speakers", "none"]
        options += ["--asr-model", "moonshine"] * (mode != "none")
        result = prosum("summarize", tmp_path / "m.wav", "-o", tmp_path / "out", *options)
        assert result.returncode == 0, result.stderr
        return (tmp_path / "out/meetings/m/summary.md").read_text()

    assert summarize("all").count("of speech has no words") == 1
    assert "of speech has no words" not in summarize("none")
    assert [bool(words) for words in heard(mixed, asr_model="moonshine").tokens] == [1, 0]


def test_what_lacked_a_model_is_heard_once_there_is_one(mixed, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(models, "MULTILINGUAL", "/no/such/model")
        patch.setattr("prosum.transforms.speech.recognition.cache.recognizer_identity", _identity)
        first = heard(mixed, tmp_path)
    assert [bool(words) for words in first.tokens] == [1, 0]
    assert "of speech has no words" in first.caveats[0]

    monkeypatch.setattr("prosum.transforms.speech.recognition.cache.recognizer_identity", _identity)
    second = heard(first, tmp_path)
    assert SPANISH.issubset(second.tokens[1]) and second.caveats == ()


def _identity(settings):
    return "the default", None


def test_words_of_the_first_cache_open_but_are_heard_again(mixed, tmp_path):
    (track,), (start, end) = mixed.source.tracks, mixed.bounds[1]
    old = {
        "format_version": 1,
        "recordings": [[track.file.name, track.file.version, track.channel]],
        "language": "en",
        "tracks": {"-1": {"times": [[0, 99]], "words": [[start + 2, end - 2, " Invented."]]}},
    }
    (folder := tmp_path / "cache" / mixed.source.id).mkdir(parents=True)
    (folder / "words-bde742e4207d.json").write_text(json.dumps(old))

    assert with_known_words(mixed, str(folder.parent))[0].tokens[1] == ["invented"]
    assert not heard(mixed, folder.parent, asr_model="moonshine").tokens[1]
    assert not with_known_words(mixed, str(folder.parent))[0].tokens[1]


def test_a_loop_is_refused_even_if_the_language_is_given(real_data, tmp_path):
    speech = decode(real_data / "speakers/cantonese-r1.mp3")[: 14 * SAMPLE_RATE]
    meeting = heard(joined([speech], tmp_path), asr_language="en")
    words = meeting.tokens[0]
    assert len(words) <= 2 * len(set(words)) and meeting.caveats


def test_real_parts_are_heard_as_well_as_alone(real_data, tmp_path):
    """With no pause or change of speaker to tell where the language changes."""
    folder = real_data / "languages"
    names = ["de-1", "es-2", "de-4"]
    sounds = [decode(folder / f"{name}.ogg") for name in names]
    english = decode(real_data / "audio/nasa-interview/interview.mp3")[: 7 * SAMPLE_RATE]
    together = heard(joined([english, *sounds], tmp_path))
    assert "podcast" in together.tokens[0]
    for name, sound, words in zip(names, sounds, together.tokens[1:], strict=True):
        said = tokens((folder / f"{name}.txt").read_text("utf-8"))
        (alone,) = heard(joined([sound], tmp_path)).tokens
        assert Levenshtein.distance(said, words) <= Levenshtein.distance(said, alone) + 3


def test_far_and_accented_english_needs_no_other_model(real_data, tmp_path, monkeypatch, caplog):
    """The detector alone takes remarks in these for Welsh, German and Japanese."""
    monkeypatch.setattr(models, "MULTILINGUAL", "/no/such/model")
    for name in ("trn00", "trn05", "trn07"):
        meeting = speech_of(source_of(real_data / f"audio/ami-clips/{name}.flac"))
        assert any(heard(meeting).tokens)
    assert "not English" not in caplog.text

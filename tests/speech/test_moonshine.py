"""The default model, as it is downloaded."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from rapidfuzz.distance import Levenshtein

import prosum
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition import models, steps
from prosum.transforms.speech.recognition.moonshine.model import first_frames, looping
from prosum.transforms.text.sentences import ends_sentence
from tests.builders import meeting_of, recognize, source_of

heavy = pytest.mark.heavy


@pytest.fixture(scope="module")
def opening(sample):
    return sample.take(np.flatnonzero(sample.ends < 70))


@pytest.fixture(scope="module")
def wordless(opening):
    return replace(opening, utterances=tuple(u._replace(text=None) for u in opening.utterances))


@pytest.fixture(scope="module")
def heard(wordless):
    return recognize(wordless, range(len(wordless)), Settings())


@heavy
def test_words_go_to_their_own_utterances(opening, heard):
    errors = sum(map(Levenshtein.distance, opening.tokens, heard.tokens))
    assert errors / sum(map(len, opening.tokens)) < 0.12


@heavy
def test_words_and_times_do_not_depend_on_the_split_or_on_earlier_runs(
    wordless, heard, tmp_path, monkeypatch
):
    monkeypatch.setattr(steps, "_STRETCH_SECONDS", 15)
    settings = Settings(asr_language="en")
    few = recognize(wordless, [2, 7], settings, str(tmp_path))
    assert [few.utterances[row] for row in (2, 7)] == [heard.utterances[row] for row in (2, 7)]
    rest = recognize(wordless, range(len(wordless)), settings, str(tmp_path))
    assert rest.utterances == heard.utterances


@heavy
def test_a_recording_comes_out_in_sentences(sample, tmp_path):
    (clip,) = read_clips(sample.source.tracks, [(0, 45)])
    soundfile.write(tmp_path / "sync.wav", clip, SAMPLE_RATE)
    rows = prosum.summarize(
        tmp_path / "sync.wav", transcribe="all", accurate_model="none"
    ).utterances.to_pydict()
    assert np.mean([ends_sentence(text or "") for text in rows["text"]]) > 0.8
    assert len(set(rows["f0_mean"])) == len(rows["text"]) > 8


@heavy
def test_silence_and_music_between_words_get_none(sample, tmp_path):
    (speech,) = read_clips(sample.source.tracks, [sample.utterances[0][:2]])
    beat = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    notes = [
        sum(np.sin(2 * np.pi * pitch * n * beat) / n for n in range(1, 6)) * np.exp(-4 * beat)
        for pitch in 220 * 2 ** (np.random.default_rng(0).choice([0, 2, 4, 7, 9], 20) / 12)
    ]
    sound = np.r_[np.zeros(10 * SAMPLE_RATE), 0.15 * np.concatenate(notes), speech]
    soundfile.write(tmp_path / "hold.wav", sound, SAMPLE_RATE)
    meeting = meeting_of([(0, 10), (10, 20), (20, 30)], source_of(tmp_path / "hold.wav"))
    assert [bool(words) for words in recognize(meeting, range(3), Settings()).tokens] == [0, 0, 1]


def test_a_loop_is_broken_but_a_repeated_word_is_not():
    assert looping([5, 7, 7, 7]) == looping([1, 2, 3, 4, 1, 2]) == []
    assert 7 in looping([5, 7, 7, 7, 7])
    assert looping([9, 1, 2, 3, 1, 2, 3]) == [1]


def test_a_run_of_digits_keeps_its_length():
    one, comma, zero = digits = 1, 2, 3
    assert looping([one, *[zero] * 9], set(digits)) == []
    assert looping([one, *[comma, zero, zero, zero] * 3], set(digits)) == []
    assert zero in looping([zero] * 24, set(digits))


def test_tokens_are_timed_in_order_whatever_a_stray_glance():
    attention = np.repeat(np.eye(3), [2, 3, 4], axis=1) / 3
    attention[0, 7] = 0.9
    assert first_frames(attention).tolist() == [0, 2, 5]


@heavy
def test_it_does_not_give_up_on_clear_speech(real_data):
    """Left to itself, the model answers these two with nothing."""
    tracks = source_of(real_data / "audio/sales-call/call.mp3").tracks
    clips = [np.pad(clip, 3200) for clip in read_clips(tracks, [(6.4, 15.3), (21.9, 26.6)])]
    decodings = models.load_model("moonshine")._decode(clips)
    assert [len(decoding.tokens) > 10 for decoding in decodings] == [True, True]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.core.records import SAMPLE_RATE, Word
from prosum.transforms.speech.recognition.doubt import is_loop
from prosum.transforms.speech.recognition.languages import likeliest_languages
from prosum.transforms.speech.recognition.windows import WINDOW_SECONDS, excerpts_of, pack


def windows_of(speech, start=0.0):
    """The windows of a clip in which every sample holds its own time."""
    speech = np.array(speech, dtype=float).reshape(-1, 2)
    clock = np.arange(int((speech.max(initial=0) + 1) * SAMPLE_RATE)) / SAMPLE_RATE
    return list(pack(excerpts_of((start + clock).astype(np.float32), start, speech)))


@given(st.lists(st.tuples(st.floats(0.1, 5), st.floats(0.1, 40)), min_size=1, max_size=6))
def test_all_speech_is_packed_once_and_maps_back_to_its_time(pauses_and_lengths):
    speech = np.cumsum(pauses_and_lengths).reshape(-1, 2)
    windows = windows_of(speech, start=100.0)

    assert max(len(window.samples) for window in windows) <= WINDOW_SECONDS * SAMPLE_RATE + 2
    packed = sum(np.diff(window.speech).sum() for window in windows)
    assert packed == pytest.approx(np.diff(speech).sum(), abs=0.01)
    for window in windows:
        middles = window.speech.mean(axis=1)
        words = window.in_recording(Word(middle, middle, "word") for middle in middles)
        true_times = window.samples[(middles * SAMPLE_RATE).astype(int)]
        assert [word.start for word in words] == pytest.approx(true_times, abs=0.002)


def test_scattered_short_utterances_share_a_window():
    assert len(windows_of([(20 * n, 20 * n + 2) for n in range(10)])) == 1


def test_a_window_ends_at_the_widest_late_pause():
    # speech  0....10      12.....25   26..28 28.2....33
    first, second = windows_of([(0, 10), (12, 26), (27, 29), (29.2, 34)])
    assert first.bounds[-1, 1] == pytest.approx(26.25)
    assert second.bounds[0, 0] == pytest.approx(26.75)


def test_a_word_stretched_back_over_a_cut_stays_in_its_own_speech():
    (window,) = windows_of([(1, 3), (60, 62)])
    end_of_first, start_of_second = window.speech[0, 1], window.speech[1, 0]
    (word,) = window.in_recording([Word(end_of_first - 0.05, start_of_second + 0.3, "So")])
    assert word == (60.0, 60.3, "So")


def test_no_speech_makes_no_window():
    assert windows_of([]) == []


def test_a_loop_is_told_from_a_stammer():
    assert is_loop([*range(40), *[7, 8, 9] * 30])
    assert not is_loop([*range(40), *[7, 8, 9] * 4, *range(50, 80)])
    assert not is_loop([5] * 8)


def test_one_odd_remark_changes_no_language_but_a_sentence_does():
    english, odd, german = {"en": 1}, {"de": 0.88, "en": 0.07}, {"de": 0.98, "en": 0.01}
    assert likeliest_languages([english, odd, english], [9, 3, 9], 2) == ["en", "en", "en"]
    assert likeliest_languages([english, german, english], [9, 7, 9], 2) == ["en", "de", "en"]
    assert likeliest_languages([german, english, german], [9, 1, 9], 2) == ["de", "de", "de"]

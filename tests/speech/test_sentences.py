"""What is made of recognized words. They are put in the cache by hand, so no model is needed."""

import numpy as np
import pytest

from prosum.transforms.audio.tracks import MIX
from prosum.transforms.core.intervals import covers, union
from prosum.transforms.core.records import Utterance, Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import One
from prosum.transforms.ranking.sentences import find_sentences
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.speech.recognition.turns import turns_of
from prosum.transforms.summary.widening import narrowed, widened
from prosum.transforms.utterances.measure import pass_over
from prosum.transforms.utterances.sentences import Recognize, sentences_of
from prosum.transforms.utterances.spans import plan_spans
from prosum.transforms.utterances.steps import Measure
from tests.builders import meeting_of, source_of


def said(start, speaker, text):
    """Two words a second, after a margin of 0.2 s."""
    times = (start + 0.2 + n / 2 for n in range(99))
    words = tuple(Word(t, t + 0.4, word) for t, word in zip(times, text.split(), strict=False))
    return Utterance(start, words[-1].end + 0.2, speaker, text, words=words, recognized=True)


def test_a_turn_is_one_speakers_and_turns_never_overlap():
    # A  |--| |--|      |--|      |-------|
    # B            |--|              |-| |-----|
    bounds = np.array([(0, 3), (3.5, 6), (6, 9), (9.2, 12), (20, 30), (22, 23), (28, 34)])
    turns = turns_of(bounds, np.array([0, 0, 1, 0, 0, 1, 1]), np.ones(7, bool))
    expected = [(0, 6), (6, 9.1), (9.1, 12.15), (19.85, 30), (30, 34.15)]
    assert turns == pytest.approx(np.array(expected))


def test_a_quick_remark_is_heard_with_the_talk_around_it():
    turns = turns_of(np.array([(0, 4), (4, 4.6), (4.6, 9)]), np.array([0, 1, 0]), np.ones(3, bool))
    assert turns.tolist() == [[0, 9.15]]


def test_every_moment_of_any_utterances_is_heard_once():
    random = np.random.default_rng(0)
    for _ in range(50):
        starts = np.sort(random.uniform(0, 40, 12))
        bounds = np.column_stack([starts, starts + random.exponential(4, 12)])
        turns = turns_of(bounds, random.integers(0, 3, 12), np.ones(12, bool))
        assert (np.diff(turns.ravel()) >= 0).all()
        assert covers(union(turns), *bounds.T).all()


def test_sentences_run_across_pauses_but_not_across_speakers():
    heard = [
        said(0, "A", "We ship in May. The part which is."),
        said(4.5, "A", "late can wait. And"),
        said(7, "B", "fine by me,"),
    ]
    sentences = sentences_of(heard)
    assert [(s.speaker, s.text) for s in sentences] == [
        ("A", "We ship in May."),
        ("A", "The part which is late can wait."),
        ("A", "And"),
        ("B", "Fine by me."),
    ]
    expected = [(0, 2.15), (2.15, 6.15), (6.15, 6.8), (7, 8.8)]
    assert np.array([s[:2] for s in sentences]) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Ask Tom and.", "The rest,", "Ana too."], ["Ask Tom and the rest, Ana too."]),
        (["Here is a.", "Overview of it."], ["Here is a overview of it."]),
        (["Ask Tom and.", "Sarah."], ["Ask Tom and Sarah."]),
        (["It is old. let me,, see, i.e. look."], ["It is old.", "Let me, see, i.e. look."]),
        (["We take steps.", "To mend it."], ["We take steps to mend it."]),
        (["We take steps.", "The rest waits."], ["We take steps.", "The rest waits."]),
        (["It is small and."], ["It is small and"]),
        (["What it's made of."], ["What it's made of."]),
    ],
)
def test_a_turn_that_was_cut_in_mid_sentence_is_mended(turns, expected):
    heard = [said(2 * number, "A", text) for number, text in enumerate(turns)]
    assert [sentence.text for sentence in sentences_of(heard)] == expected


def test_a_sentence_that_hesitates_after_and_is_still_chosen_whole():
    heard = [said(0, "A", "They are calm and."), said(3.7, "A", "Very fit."), said(7, "A", "Good.")]
    meeting = meeting_of([sentence[:4] for sentence in sentences_of(heard)])
    assert [u.text for u in meeting.utterances] == ["They are calm and", "very fit.", "Good."]
    assert find_sentences(meeting).of_utterance.tolist() == [0, 0, 1]
    assert sentences_of([heard[0], said(60, "A", "Very fit.")])[1].text == "Very fit."


@pytest.mark.parametrize("mode", ["all", None])
def test_sentences_are_measured_for_themselves(sample, tmp_path, mode):
    source = source_of(sample.source.tracks[0].file.path)
    settings = Settings(transcribe=mode, asr_model="/no/such/model")
    cache = WordCache(str(tmp_path), source, settings)
    words = said(1, None, "One comes first. Then two comes after it.").words
    cache.heard(MIX).words = [word._replace(text=f" {word.text}") for word in words]
    cache.heard(MIX).times = np.array([[0.0, 10.0]])
    cache.save()

    cut = (
        One(meeting_of([(1, 6)], source)) | Recognize(settings, str(tmp_path)) | Measure("fast")
    ).item
    assert [u.text for u in cut.utterances] == ["One comes first.", "Then two comes after it."]
    alone = pass_over(plan_spans(source, cut.take(np.array([1])))[0], Settings()).values[0]
    assert [column[1] for column in cut.measured.values()] == pytest.approx(alone, nan_ok=True)


def test_highlights_grow_to_whole_sentences_within_about_their_budget():
    texts = [None, "so we wait, which is I'm", None, "That is all.", None, "Far away, and", None]
    rows = [(4 * n, 4 * n + 3.5, "AAAAAAB"[n], text) for n, text in enumerate(texts)]
    meeting, first = meeting_of(rows), np.array([bool(text) for text in texts])
    wanted = widened(meeting, first)
    assert np.flatnonzero(wanted).tolist() == [0, 1, 2, 3, 5]
    kept = narrowed(meeting, wanted, np.array([3, 1, 5, 0, 2, 4, 6]), first)
    assert np.flatnonzero(kept).tolist() == [0, 1, 2, 3]

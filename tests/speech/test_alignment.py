"""Alignment against a simulated recognizer: the sample's true words, with errors put in."""

import random
import tracemalloc
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Meeting, Utterance, Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.words import split_words
from prosum.transforms.speech.alignment.align import aligned
from prosum.transforms.speech.alignment.matching import viterbi
from prosum.transforms.speech.alignment.script import sentences_in
from prosum.transforms.storage import File
from tests.builders import source_of, speech_of, stored

SOURCE = replace(source_of(), script=File("/meetings/talk.txt", 1, "1"))


def heard_as(utterances, error_rate=0.2):
    chance = random.Random(0)

    def words_of(utterance):
        texts = split_words(utterance.text)
        times = pairwise(np.linspace(utterance.start, utterance.end, len(texts) + 1).tolist())
        for (start, end), text in zip(times, texts, strict=True):
            if (draw := chance.random()) > error_rate / 4:
                yield Word(start, end, text if draw > error_rate else f"{text[1:]}ing")

    heard = [
        u._replace(speaker=None, words=tuple(words_of(u)), recognized=True) for u in utterances
    ]
    return Meeting(SOURCE, tuple(heard))


def script_of(utterances):
    return "".join(f"{utterance.speaker}: {utterance.text}\n" for utterance in utterances)


def align(text, heard):
    return aligned(sentences_in(text), heard)


def start_errors(meeting, truth):
    return np.array([np.abs(meeting.starts - utterance.start).min() for utterance in truth])


def words_by_speaker(utterances):
    return sorted((u.speaker, word) for u in utterances for word in split_words(u.text))


def test_every_word_is_kept_with_its_speaker_and_its_time(sample):
    meeting = align(script_of(sample.utterances), heard_as(sample.utterances))

    assert words_by_speaker(meeting.utterances) == words_by_speaker(sample.utterances)
    assert np.percentile(start_errors(meeting, sample.utterances), 90) < 0.25
    assert (np.diff(meeting.starts) >= 0).all() and (meeting.durations >= 0).all()
    assert not any(utterance.recognized for utterance in meeting.utterances)
    assert meeting.notes == ()


def test_one_paragraph_is_cut_into_its_sentences(sample):
    text = " ".join(utterance.text for utterance in sample.utterances)
    meeting = align(text, heard_as(sample.utterances))
    assert np.percentile(start_errors(meeting, sample.utterances), 90) < 0.25
    assert not meeting.has_speakers


def test_a_title_and_a_footer_are_left_out_and_counted(sample):
    text = f"Weekly sync\n\n{script_of(sample.utterances)}\nTyped up by an agency, all rights kept."
    meeting = align(text, heard_as(sample.utterances, 0))
    assert words_by_speaker(meeting.utterances) == words_by_speaker(sample.utterances)
    assert "left out: 2 of" in meeting.notes[0] and "line 1" in meeting.notes[0]


def test_speech_that_the_script_lacks_keeps_its_recognized_words(sample):
    written = [u for u in sample.utterances if not 80 < u.start < 150]
    meeting = align(script_of(written), heard_as(sample.utterances))

    assert np.percentile(start_errors(meeting, written), 90) < 0.25
    filled = [utterance for utterance in meeting.utterances if utterance.recognized]
    assert all(80 < utterance.start < 150 for utterance in filled)
    assert len(filled) >= len(sample) - len(written) - 2  # all but those at its two edges
    assert "talk.txt lacks" in meeting.notes[0]


def test_the_script_of_a_whole_meeting_fits_an_excerpt(sample):
    excerpt = [u for u in sample.utterances if 80 < u.start < 150]
    meeting = align(script_of(sample.utterances), heard_as(excerpt, 0))
    assert words_by_speaker(meeting.utterances) == words_by_speaker(excerpt)


def test_a_line_that_was_talked_over_stays_between_its_neighbours():
    # Ana  |-----------||-----------|
    # Ben          |--|               unheard
    first = Utterance(0, 3, "Ana", "The batteries last only nine days.")
    second = Utterance(3, 6, "Ana", "We should buy the bigger ones.")
    text = script_of([first, Utterance(2, 2.5, "Ben", "Mm-hmm."), second])
    meeting = align(text, heard_as([first, second], 0))
    assert [u.speaker for u in meeting.utterances] == ["Ana", "Ben", "Ana"]
    assert meeting.starts[2] == 3


@pytest.mark.parametrize(
    "lines",
    [
        ["大家早上好。", "今天我们讨论新的项目。", "我们需要更多的时间。"],
        ["सभी को नमस्ते।", "आज हम नई परियोजना पर बात करेंगे।", "हमें और समय चाहिए।"],
        ["صباح الخير جميعا.", "سنناقش اليوم المشروع الجديد.", "نحتاج إلى مزيد من الوقت."],
    ],
)
def test_any_script(lines):
    truth = [Utterance(4 * n, 4 * n + 3, None, line) for n, line in enumerate(lines)]
    meeting = align("\n".join(lines), heard_as(truth, 0.15))
    assert [utterance.text for utterance in meeting.utterances] == lines
    assert start_errors(meeting, truth).max() < 0.5


def test_another_meetings_text_is_refused_by_name(sample):
    half = len(sample) // 2
    with pytest.raises(InputError, match=r"talk\.txt: not a transcript of this recording"):
        align(script_of(sample.utterances[:half]), heard_as(sample.utterances[half:]))


def test_a_recording_in_which_no_word_was_heard_refuses_any_text(sample):
    with pytest.raises(InputError, match="only 0%"):
        align(script_of(sample.utterances), Meeting(SOURCE, (Utterance(0, 5),)))


def test_a_chat_log_is_refused_before_any_model_is_sought(sample, tmp_path):
    chat = tmp_path / "talk.txt"
    chat.write_text("10:02:11 From Tom to Everyone:\n\trunning late, sorry\n")
    source = replace(sample.source, transcript=None, script=stored(chat))
    meeting = speech_of(source, Settings(asr_model=str(tmp_path / "absent")))
    assert "too few" in meeting.notes[0] and not meeting.has_text


def test_an_hour_takes_little_memory(sample):
    hour = [
        u._replace(start=u.start + offset, end=u.end + offset)
        for offset in range(0, 3600, 220)
        for u in sample.utterances
    ]
    text, heard = script_of(hour), heard_as(hour)
    tracemalloc.start()
    meeting = align(text, heard)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert np.percentile(start_errors(meeting, hour), 90) < 0.25


@given(st.text(), st.text())
def test_stray_text_never_upsets_the_times(sample, before, within):
    truth = sample.utterances[:12]
    text = f"{before}\n{script_of(truth[:7])}{within}\n{script_of(truth[7:])}"
    meeting = align(text, heard_as(truth, 0))
    assert np.median(start_errors(meeting, truth)) < 0.01
    assert (meeting.durations >= 0).all()


symbols = st.lists(st.integers(0, 3), max_size=12)


@given(symbols, symbols)
def test_viterbi_finds_the_best_score(written, heard):
    best = -np.add.outer(np.arange(len(written) + 1), np.arange(len(heard) + 1))
    for row, ours in enumerate(written):
        for column, theirs in enumerate(heard):
            paired = best[row, column] + (2 if ours == theirs else -1)
            skipped = max(best[row, column + 1], best[row + 1, column]) - 1
            best[row + 1, column + 1] = max(paired, skipped)

    pairs = viterbi(np.array(written), np.array(heard), np.zeros(len(written) + 1, bool))
    paired = sum(2 if written[row] == heard[column] else -1 for row, column in pairs)
    assert paired - (len(written) + len(heard) - 2 * len(pairs)) == best[-1, -1]

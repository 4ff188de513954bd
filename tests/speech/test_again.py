"""Comparing two hearings; and the second one with Whisper tiny, on the synthetic sample."""

import json

import pytest
import soundfile

from prosum.cli import main as cli
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE, Word
from prosum.transforms.core.words import tokens
from prosum.transforms.speech.recognition import again, comparing
from prosum.transforms.text.codes import language_code


def words(text, start=0.0, pace=0.4):
    return [Word(start + n * pace, start + (n + 1) * pace, w) for n, w in enumerate(text.split())]


@pytest.mark.parametrize(
    ("draft", "heard", "expected"),
    [
        (
            "Let's deliver this for next week.",
            "let's delay this until next week,",
            "Let's delay this until next week.",
        ),
        ("Well, Tom sips it, Ana.", "well tom ships it ana", "Well, Tom ships it, Ana."),
        # What is passed over comes back, but fillers, repeats and a number's words do not.
        (
            "We ship it and Tom signs the lease on Friday, okay?",
            "We ship it on Friday, okay?",
            "We ship it and Tom signs the lease on Friday, okay?",
        ),
        ("So we, um, uh, so we ship it.", "So we ship it.", "So we ship it."),
        ("It is nine hundred and fifty two.", "It is 952.", "It is 952."),
        (
            "We ship it on Friday.",
            "We ship it please like and subscribe on Friday.",
            "We ship it on Friday.",
        ),
        ("We ship it on Friday.", "Thank you.", None),
        ("We ship it on Friday.", "", None),
    ],
)
def test_each_hearing_checks_the_other(draft, heard, expected):
    draft = words(draft)
    line = comparing.checked(draft, comparing.timed_as(draft, words(heard)), draft[-1].end)
    assert (line and comparing.text_of(line)) == expected


def test_a_word_stays_in_its_line_however_whisper_times_it():
    draft = words("It is secret. We ship.")
    heard = comparing.timed_as(draft, words("It is secret. We sip.", start=0.6))
    assert [word[:2] for word in heard] == [word[:2] for word in draft]


def test_timed_pieces_make_whole_words():
    pieces = [Word(0, 1, text) for text in (" l", "'équipe", " 3", ".5", " 预", "算")]
    assert [w.text for w in comparing.whole_words(pieces)] == ["l'équipe", "3.5", "预", "算"]


@pytest.mark.parametrize(
    ("term", "plain", "steered", "expected"),
    [
        ("PeopleFax", "Ask People Facts' team.", "Task PeopleFax team", "Ask PeopleFax' team."),
        ("Besu", "It is Basu's turn.", "It is Besu's turn.", "It is Besu's turn."),
        ("Besu", "It is Basu's turn.", "It is Basu's turn.", "It is Basu's turn."),
        ("Besu", "It is our turn.", "It is Besu turn.", "It is our turn."),
        ("Will", "So Tom will go.", "So Tom will go.", "So Tom will go."),
        ("C++", "We use c++, too.", "We use C++, too.", "We use C++, too."),
    ],
)
def test_a_term_needs_both_its_sound_and_the_models_word(term, plain, steered, expected):
    heard = {term: comparing.mentions(term, words(steered))}
    assert comparing.text_of(comparing.with_terms(words(plain), heard)) == expected


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("I think that you have it.", "en"),
        ("Das ist für uns nicht genug.", "de"),
        ("来年の予算を決めました。", "ja"),
        ("Мы говорили о бюджете.", "ru"),
        ("Rozmawialiśmy wczoraj o budżecie.", None),
    ],
)
def test_a_language_is_named_only_if_the_words_show_it(text, code):
    assert language_code([tokens(text)]) == code


@pytest.mark.heavy
def test_only_new_lines_and_those_that_a_term_touches_are_heard(sample, tmp_path, monkeypatch):
    (clip,) = read_clips(sample.source.tracks, [(0, 50)])
    soundfile.write(tmp_path / "m.wav", clip, SAMPLE_RATE)
    errands, hear = [], again.hear
    monkeypatch.setattr(again, "hear", lambda *given: errands.append(given[0]) or hear(*given))

    def summarize(ratio, terms=""):
        """The seconds that were heard again, and the summary's lines."""
        errands.clear()
        (tmp_path / "terms.txt").write_text(terms)
        options = f"--transcribe all --accurate-model tiny --ratio {ratio} --ranker longest"
        paths = tmp_path / "m.wav", "-o", tmp_path / "out", "--glossary", tmp_path / "terms.txt"
        plain = "--formats md --speakers none --asr-language en"
        assert cli.run(["summarize", *map(str, paths), *options.split(), *plain.split()]) == 0
        summary = json.loads((tmp_path / "out/meetings/m/summary.json").read_text())
        heard = sum(end - start for errand in errands for start, end in errand.lines)
        return heard, summary["utterances"]

    few, lines = summarize(0.3)
    assert all(line["heard_again"] for line in lines)
    assert few == pytest.approx(sum(line["end"] - line["start"] for line in lines))
    more, lines = summarize(0.6)
    assert few + more == pytest.approx(sum(line["end"] - line["start"] for line in lines))

    assert summarize(0.6, "Xylophonics") == (0, lines)
    row = next(row for row, line in enumerate(lines) if line["heard_again"])
    word = max(tokens(lines[row]["text"]), key=len)
    term = f"{word[:4]}-{word[4:]}"
    touched, respelled = summarize(0.6, f"Xylophonics\n{term}")
    assert 0 < touched < few + more
    assert term in respelled[row]["text"]
    assert [e["text"].replace(term, word) for e in respelled] == [e["text"] for e in lines]
    assert summarize(0.6) == (0, lines)

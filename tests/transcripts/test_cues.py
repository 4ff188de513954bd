import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.core.records import Utterance, Word
from prosum.transforms.transcripts.cues import CueRules, utterances_from_cues, word_cue

RULES = CueRules(pause=1.0, unpunctuated_pause=0.5, longest=30.0)


def cut(*rows):
    return [u[:4] for u in utterances_from_cues([Utterance(*row) for row in rows], RULES)]


def spoken(text, start=0):
    """A word a second."""
    return tuple(Word(at, at + 1, word) for at, word in enumerate(text.split(), start))


def cut_words(words):
    return [u.text for u in utterances_from_cues([word_cue(w, "A") for w in words], RULES)]


def test_a_whole_sentence_stays_as_it_is():
    words = (Word(1.2, 2, "We"), Word(6, 7, "agree."))
    cues = [
        Utterance(1, 8, "A", "We agree.", "plans", words, 12),
        Utterance(8, 50, "A", "It has no word times, so there is nowhere to cut it.", "plans"),
    ]
    assert utterances_from_cues(cues, RULES) == cues


def test_captions_are_joined_across_another_speaker_s_interjection():
    # A: |we spoke with Dr.|Ito about it.|Fine.|
    # B:               |Mm.|
    assert cut(
        (2, 4, "A", "Ito about it."),
        (0, 2, "A", "We spoke with Dr."),
        (1.8, 2.2, "B", "Mm."),
        (4, 5, "A", "Fine."),
    ) == [
        (0, 4, "A", "We spoke with Dr. Ito about it."),
        (1.8, 2.2, "B", "Mm."),
        (4, 5, "A", "Fine."),
    ]


@pytest.mark.parametrize(
    "second",
    [
        (3, 4, "A", "later."),
        (2, 4, "B", "later."),
        (2, 4, None, "later."),
        (2, 4, "A", ">> Later."),
    ],
)
def test_a_pause_or_another_speaker_ends_an_unfinished_sentence(second):
    assert cut((0, 2, "A", "We could"), second) == [(0, 2, "A", "We could"), second]


@pytest.mark.parametrize(
    "first, second, joined",
    [
        ("我们今天", "讨论预算。", "我们今天讨论预算。"),
        ("สวัสดีครับ วันนี้", "เราจะคุย", "สวัสดีครับ วันนี้เราจะคุย"),
        ("आज हम", "बात करेंगे।", "आज हम बात करेंगे।"),
        ("I just…", "just got back.", "I just… just got back."),
        ("At 3 p.m.", "we stop.", "At 3 p.m. we stop."),
    ],
)
def test_joining_in_any_script(first, second, joined):
    assert cut((0, 1, "A", first), (1, 2, "A", second)) == [(0, 2, "A", joined)]


@pytest.mark.parametrize(
    "text", ["好。", "ठीक है।", "هل نبدأ؟", 'He said "no."', "Well…", "In the U.S."]
)
def test_sentences_end_in_any_script(text):
    assert len(cut((0, 1, "A", text), (1, 2, "A", text))) == 2


def test_without_punctuation_pauses_and_capitals_mark_sentences():
    assert cut(
        (0, 1, "A", "so we"),
        (1.4, 2, "A", "I mean they"),
        (2.6, 3, "A", "agreed"),
        (3, 4, "A", "Next item"),
    ) == [(0, 2, "A", "so we I mean they"), (2.6, 3, "A", "agreed"), (3, 4, "A", "Next item")]
    assert cut_words(spoken("we met Ana today")) == ["we met Ana today"]


def test_a_turn_is_split_at_word_times():
    words = (Word(0, 1, "好"), Word(1, 2, "的。"), Word(3, 4, "开始"), Word(4, 5, "吧。"))
    rows = cut((0, 5, "A", "好的。开始吧。", None, words))
    assert rows == [(0, 2, "A", "好的。"), (3, 5, "A", "开始吧。")]


def test_corrected_text_wins_over_its_stale_words():
    rows = cut((0, 3, "A", "Ask Ito. Now.", None, spoken("Ask eat-o. Now.")))
    assert rows == [(0, 3, "A", "Ask Ito. Now.")]


def test_a_long_sentence_is_cut_at_a_comma_or_else_its_widest_pause():
    first, second = "on " * 17 + "and", "on " * 21 + "again."
    assert cut_words(spoken(f"{first}, {second}")) == [f"{first},", second]
    paused = spoken(first) + tuple(Word(s + 0.3, e + 0.3, w) for s, e, w in spoken(second, 18))
    assert cut_words(paused) == [first, second]


def test_times_are_estimated_only_to_cut_what_is_too_long():
    text = "We begin here. We finish now."
    assert cut((0, 29, "A", text)) == [(0, 29, "A", text)]
    assert cut((0, 58, "A", text)) == [
        (0, 30, "A", "We begin here."),
        (30, 58, "A", "We finish now."),
    ]


def test_turns_with_no_text_are_joined_over_breaths_and_cut_evenly():
    assert cut((0, 2, "A"), (2.2, 4, "A"), (5, 6, "A"), (10, 85, "B")) == [
        (0, 4, "A", None),
        (5, 6, "A", None),
        (10, 35, "B", None),
        (35, 60, "B", None),
        (60, 85, "B", None),
    ]


def test_nothing_gives_nothing():
    assert cut() == []


STEPS = st.tuples(
    st.sampled_from(["A", "B", None]),
    st.sampled_from([0, 0, 0.2, 0.7, 3]),
    st.floats(0, 9),
    st.sampled_from(["we", "Ana", "so,", "done.", "Dr.", "…", "好"]),
)


@given(st.lists(STEPS, max_size=80))
def test_every_word_is_kept_once_in_order_and_within_the_length(steps):
    words, clock = {}, 0.0
    for speaker, gap, length, text in steps:
        words.setdefault(speaker, []).append(Word(clock + gap, clock + gap + length, text))
        clock = words[speaker][-1].end
    cues = [word_cue(word, speaker) for speaker, said in words.items() for word in said]
    utterances = utterances_from_cues(cues, RULES)
    assert [u.start for u in utterances] == sorted(u.start for u in utterances)
    for speaker, expected in words.items():
        assert [w for u in utterances if u.speaker == speaker for w in u.words] == expected
    for u in utterances:
        assert (u.start, u.end) == (u.words[0].start, u.words[-1].end)
        assert u.end - u.start <= RULES.longest
        assert u.text.replace(" ", "") == "".join(word.text for word in u.words)

import numpy as np
import pytest

from prosum.transforms.summary.sections import name_topics, section_codes
from prosum.transforms.text.phrases import compounds
from prosum.transforms.text.topics import topic_codes
from tests.builders import meeting_of

BUDGET = ["We have to cut the travel budget.", "I think that the invoices are late."]
OUTAGE = ["They had a server outage again.", "It was the backup script that failed."]


def talk(lines):
    return meeting_of([(5 * n, 5 * n + 5, "Ana", line) for n, line in enumerate(lines)])


def named(meeting, shown=None):
    shown = np.ones(len(meeting), dtype=bool) if shown is None else shown
    about, sections = name_topics(meeting, section_codes(meeting), shown)
    return about, [section.title for section in sections]


def test_a_change_of_vocabulary_is_a_change_of_topic():
    codes = topic_codes(talk(BUDGET * 12 + OUTAGE * 20))
    assert codes.max() == 1
    assert abs(codes.argmax() - 24) <= 2


def test_the_words_tell_how_many_topics_there_are():
    hiring = ["We want a new designer.", "The interviews start soon."]
    assert topic_codes(talk(BUDGET * 12 + OUTAGE * 12 + hiring * 12)).max() == 2
    assert topic_codes(talk(BUDGET * 36)).max() == 0


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("We order the lock batteries.", ["lock batteries"]),
        ("The product launch is, um, happening.", ["product launch"]),
        ("Gas limits rise.", ["gas limits"]),
        ("It is the target gas limit.", ["target gas", "target gas limit", "gas limit"]),
        ("I'll review the price of a ticket.", []),
        ("People have lots of different things, and an edge case.", []),
    ],
)
def test_compounds(text, phrases):
    assert list(map(" ".join, compounds(text))) == phrases


def test_headings_and_the_subject_are_phrases():
    about, titles = named(talk(BUDGET * 12 + OUTAGE * 12))
    assert titles == ["Travel budget", "Server outage and backup script"]
    assert about == "Travel budget, server outage and backup script"


def test_the_meetings_own_subject_does_not_head_its_topics():
    meeting = talk(BUDGET * 12)
    about, sections = name_topics(meeting, np.arange(24) // 12, np.ones(24, dtype=bool))
    assert (about, [section.title for section in sections]) == ("Travel budget", [None, None])


def test_only_shown_speech_reaches_a_heading_or_the_subject():
    meeting = talk(BUDGET * 12 + OUTAGE * 12)
    assert named(meeting, np.arange(48) == 2) == ("Travel budget", ["Travel budget", None])


def test_an_agenda_does_not_head_the_first_topic_with_the_second():
    meeting = talk(["First the server outage, says the agenda.", *BUDGET * 12, *OUTAGE * 12])
    assert ["outage" in title.lower() for title in named(meeting)[1]] == [False, True]


@pytest.mark.parametrize(
    "lines",
    [
        ["Can you see the screen?", "I will join the call."] * 12,
        [BUDGET[0], *[BUDGET[1]] * 20, BUDGET[0]],
        [*[BUDGET[0]] * 3, *[BUDGET[1]] * 20],
        ["That is the Ana report."] * 6,
        ["Wir kürzen das Budget.", "Der Server ist aus."] * 12,
        ["预算。", "招聘。"] * 12,
    ],
    ids=["single nouns", "seldom said", "in passing", "a speaker", "German", "Chinese"],
)
def test_what_is_not_sure_is_no_heading(lines):
    meeting = talk(lines)
    whole = np.zeros(len(meeting), dtype=int)
    about, (section,) = name_topics(meeting, whole, whole == 0)
    assert (about, section.title) == (None, None)


def test_without_words_nothing_is_named():
    assert named(meeting_of([(0, 5), (6, 9)])) == (None, [None])

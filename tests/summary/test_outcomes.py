"""From chances to quotations. The chances are given, so that no model is tested here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.core.records import Ranking
from prosum.transforms.core.settings import Budget, Settings
from prosum.transforms.summary.composing import compose
from tests.builders import meeting_of


def summary_of(*lines, budget=Budget("ratio", 1), chance=0.99):
    """Lines of "Speaker: words", after "D " for a decision or "A " for an action."""
    chances = {"D ": np.zeros(len(lines)), "A ": np.zeros(len(lines))}
    rows = []
    for row, line in enumerate(lines):
        if line[:2] in chances:
            chances[line[:2]][row], line = chance - row / 1000, line[2:]
        speaker, _, text = line.rpartition(": ")
        rows.append((3 * row, 3 * row + 2.8, speaker or None, text))
    ranking = Ranking(
        np.ones(len(rows)),
        np.arange(len(rows)),
        decision_scores=chances["D "],
        action_scores=chances["A "],
    )
    return compose(meeting_of(rows), ranking, Settings(budget))


def texts(quotations):
    return [quotation.text for quotation in quotations]


def test_a_bare_yes_comes_with_the_proposal_and_each_keeps_its_speaker():
    summary = summary_of(
        "Bo: The printer is broken again.",
        "Bo: What if we rent a van for the move?",
        "Cy: Hm.",
        "D Ana: Yes, let's do that.",
    )
    [decision] = summary.decisions
    assert decision.text == "What if we rent a van for the move? — Ana: Yes, let's do that."
    assert (decision.speaker, decision.start, decision.end) == ("Bo", 3, 11.8)
    assert decision.indices == (1, 3)


def test_a_request_comes_with_its_answer():
    summary = summary_of("A Ana: Bo, can you book the venue?", "Bo: Sure.", "Cy: It is raining.")
    assert texts(summary.actions) == ["Bo, can you book the venue? — Bo: Sure."]


def test_a_pronoun_brings_what_it_stands_for_only_if_that_is_not_in_the_sentence():
    lead = "Ana: The contract needs a signature."
    assert summary_of(lead, "A Bo: I'll get it to the lawyers in Leeds.").actions[0].indices == (
        0,
        1,
    )
    whole = "A Bo: I'll print the lease papers and send them to Leeds."
    assert summary_of(lead, whole).actions[0].indices == (1,)


@pytest.mark.parametrize(
    ("before", "indices"),
    [
        ("Ana: When can the hall reopen to the public?", (0, 1)),
        ("Bo: The quote for the roof came to twice our budget.", (1,)),
        ("Bo: Is the printer upstairs broken again?", (1,)),
        ("A Ana: Can Cy repair the gutter and the roof?", (1,)),
    ],
)
def test_a_brief_outcome_follows_the_question_that_it_answers(before, indices):
    summary = summary_of(before, "D Bo: We ask the builder for a new quote.")
    assert summary.decisions[0].indices == indices


def test_a_sentence_cut_into_pieces_is_quoted_whole_and_fluently():
    summary = summary_of(
        "Bo: That is all.", "Ana: So we, um, we close the", "D Ana: Leeds office in", "Ana: June."
    )
    assert texts(summary.decisions) == ["So we close the Leeds office in June."]


def test_words_left_out_of_a_turn_are_marked():
    summary = summary_of("Ana: We could rent a bigger van.", "Ana: Hang on.", "D Ana: Let's do it.")
    assert texts(summary.decisions) == ["We could rent a bigger van. […] Let's do it."]


def test_a_proposal_and_its_acceptance_are_one_decision():
    summary = summary_of("D Bo: Let's drop the blue theme.", "D Ana: Agreed.", "D Cy: Fine.")
    assert len(summary.decisions) == 1


@pytest.mark.parametrize(
    ("later", "count"),
    [
        ("D Bo: So the launch party is moving to Friday.", 1),
        ("D Bo: We move the launch party to Monday.", 2),
        ("D Bo: We won't move the launch party to Friday.", 2),
        ("D Bo: We move the launch party to Friday 13.", 2),
        ("A Bo: So the launch party is moving to Friday.", 1),
    ],
)
def test_a_recap_is_dropped_but_a_change_of_mind_is_not(later, count):
    summary = summary_of("D Ana: We move the launch party to Friday.", "Cy: Nice weather.", later)
    assert len(summary.decisions + summary.actions) == count


@pytest.mark.parametrize(
    ("lines", "is_explicit"),
    [
        (["D Ana: We've decided to rent the barn."], True),
        (["D Ana: Let's rent the barn.", "Bo: Agreed."], True),
        (["A Ana: I'll rent the barn by Friday."], True),
        (["A Ana: Can you rent the barn by Friday?", "Bo: Sure."], True),
        (["D Ana: Let's rent the barn.", "Bo: Hm."], False),
        (["D Ana: If we decided to rent the barn, it would cost more."], False),
        (["D Ana: Have we decided to rent the barn?"], False),
        (["A Ana: I can't rent the barn by Friday."], False),
        (["A Ana: Can you rent the barn by Friday?", "Bo: I can not."], False),
    ],
)
def test_a_doubtful_line_is_listed_only_if_its_wording_is_explicit(lines, is_explicit):
    counts = [
        len(summary.decisions + summary.actions)
        for summary in (summary_of(*lines, chance=chance) for chance in (0.01, 0.4, 0.9))
    ]
    assert counts == [0, is_explicit, 1]


@pytest.mark.parametrize(
    ("lines", "owner", "due"),
    [
        (["A Bo: I'll book the hall by Friday."], "Bo", "by Friday"),
        (["Ana: The patch fixes the login bug.", "A Bo: I'll go ahead and merge it."], "Bo", None),
        (["A Ana: Can you book the hall next week?", "Bo: Sure."], "Bo", "next week"),
        (["A Ana: Cy, please book the hall.", "Bo: Yes.", "Cy Young: Hm."], "Cy Young", None),
        (["A Ana: Bo will book the hall on May 3rd.", "Bo: Hm."], "Bo", "on May 3rd"),
        (["A Ana: Postgres will need a bigger disk.", "Bo: Hm."], None, None),
        (["A Ana: We'll book the hall tomorrow."], None, "tomorrow"),
        (["A Bo: I'll fix Monday's bug from last Tuesday."], "Bo", None),
        (["A Bo: For the party on Sunday I'll book a hall by noon."], "Bo", "by noon"),
        (["A Bo: I began the tests on Friday, but I can send a report."], "Bo", None),
        (["A Bo: On Friday, I'll book the hall."], "Bo", "On Friday"),
        (["A I'll book the hall in two weeks."], None, "in two weeks"),
    ],
)
def test_an_action_says_who_will_do_it_and_when(lines, owner, due):
    [action] = summary_of(*lines).actions
    assert (action.owner, action.due) == (owner, due)


def test_an_hour_comes_with_its_day():
    summary = summary_of(
        "Bo: I am free on Thursday.",
        "Ana: The board wants a full product demo.",
        "Ana: How about two?",
        "D Bo: That's great.",
    )
    assert {0, 2, 3} <= set(summary.decisions[0].indices)


def test_an_id_survives_other_times_cuts_and_budgets_and_is_never_shared():
    promise = "I'll send the signed lease to the lawyers."
    [first] = summary_of(f"A Bo: {promise}").actions
    for lines in (
        ["Ana: Good morning.", f"A Speaker 2: Well then. {promise}"],
        ["Bo: I'll send the, um,", "A Bo: signed lease to the lawyers."],
    ):
        assert summary_of(*lines, budget=Budget("words", 1)).actions[0].id == first.id
    twins = summary_of(f"A Bo: {promise}", f"A Ana: {promise}").actions
    assert len({action.id for action in twins}) == 2


def test_a_reply_that_says_when_is_quoted():
    summary = summary_of("A Ana: I'll show you the demo site.", "Bo: How about Monday?")
    assert summary.actions[0].indices == (0, 1)


def test_two_people_may_promise_the_same():
    summary = summary_of("A Ana: I'll review the draft.", "A Bo: I'll review the draft.")
    assert [action.speaker for action in summary.actions] == ["Ana", "Bo"]


def test_outcomes_do_not_depend_on_the_budget_and_are_shown():
    lines = ["Bo: Good morning to you all.", "Bo: It is cold.", "D Ana: We close the Leeds office."]
    summary = summary_of(*lines, budget=Budget("words", 2))
    assert summary.decisions == summary_of(*lines).decisions != ()
    assert summary.selected.tolist() == [True, False, False]
    assert summary.shown.tolist() == [True, False, True]


def test_an_endless_row_is_not_quoted():
    assert summary_of("D Ana: " + "we close the office and " * 100).decisions == ()


LINES = st.tuples(
    st.sampled_from(["", "D ", "A "]),
    st.sampled_from(["", "Ana: ", "Bo: "]),
    st.sampled_from(
        ["Yes.", "", "Can you fix the roof tiles?", "and then buy paint", "I'll do it.", "Um"]
    ),
)


@given(st.lists(LINES.map("".join), min_size=1, max_size=12))
def test_nothing_is_quoted_twice_and_no_passage_is_half_quoted(lines):
    summary = summary_of(*lines)
    quoted = [row for each in summary.decisions + summary.actions for row in each.indices]
    assert len(quoted) == len(set(quoted))
    for passage in summary.passages:
        assert {row in quoted for row in passage.indices} == {passage.outcome is not None}

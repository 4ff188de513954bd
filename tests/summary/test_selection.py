from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.core.records import Ranking
from prosum.transforms.core.settings import Budget, Settings
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.ranking.passages import passage_order
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.display import tidy
from prosum.transforms.summary.steps import choose
from tests.builders import meeting_of


def talk(*lines, gap=0.2):
    """Lines of "Speaker: words", two seconds each, after a long silence and a remark."""
    rows = [(i * (2 + gap), i * (2 + gap) + 2, *line.split(": ")) for i, line in enumerate(lines)]
    return meeting_of([(*row, "one topic") for row in rows] + [(900, 901, "Z", "Bye.")])


def order_of(meeting, *scores):
    return passage_order(meeting, np.array([*scores, 0])).tolist()[:3]


def test_a_sentence_is_taken_whole_around_another_speakers_interjection():
    meeting = talk("A: We should move the", "B: Right.", "A: launch to May.", "B: Fine.", gap=-0.2)
    assert order_of(meeting, 0.5, 0.1, 0.9, 0.6)[:2] == [0, 2]


def test_a_sentence_that_leans_on_the_last_comes_after_it_but_is_not_dragged_in_by_it():
    meeting = talk("A: We could ship in May.", "A: But the audit is late.", "B: Oh dear.")
    assert order_of(meeting, 0.7, 0.9, 0.75) == [0, 1, 2]
    assert order_of(meeting, 0.9, 0.1, 0.8)[:2] == [0, 2]


def test_a_repeat_gives_way_to_something_new():
    said = "The launch moves to May."
    meeting = talk(f"A: {said}", f"B: {said}", "C: Legal wants an audit.")
    assert order_of(meeting, 0.9, 0.85, 0.7)[:2] == [0, 2]


def test_the_end_of_the_meeting_is_not_neglected():
    meeting = meeting_of([(10 * i, 10 * i + 5) for i in range(300)])
    scores = np.linspace(1, 0.7, 300)
    assert not select(meeting, by_score(scores), Budget())[200:].any()
    assert select(meeting, passage_order(meeting, scores), Budget())[200:].sum() >= 3


def test_an_unbroken_monologue_is_not_one_endless_passage():
    meeting = meeting_of([(5 * i, 5 * i + 5, "A") for i in range(600)])
    order = passage_order(meeting, np.linspace(0.5, 0.51, 600))
    assert np.abs(np.diff(order[:15])).max() > 1


def test_without_text_a_long_utterance_is_no_lead_in():
    meeting = meeting_of([(0, 29), (29, 58), (100, 110), (900, 901)])
    assert order_of(meeting, 0.85, 0.9, 0)[:2] == [0, 1]
    assert order_of(meeting, 0.8, 0.9, 0)[0] == 1


@given(st.lists(st.tuples(st.floats(0, 9), st.floats(0, 1), st.integers(0, 4)), min_size=1))
def test_every_utterance_is_ordered_once(rows):
    texts = [None, "", "And then", "we stop.", "Yes."]
    meeting = meeting_of([(i, i + n, "AB"[t % 2], texts[t]) for i, (n, _, t) in enumerate(rows)])
    order = passage_order(meeting, np.array([score for _, score, _ in rows]))
    assert sorted(order) == list(range(len(rows)))


def test_a_word_budget_counts_characters_in_scripts_without_spaces():
    meeting = meeting_of([(i, i + 1, None, "我们五月发布。") for i in range(10)])
    assert select(meeting, np.arange(10), Budget("words", 12)).sum() == 2


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Um, so we, uh, we need th- the bolt, you know, today.", "So we need the bolt today."),
        ("I I think we should we should go.", "I think we should go."),
        ("It is 5 mm, um, or five mm.", "It is 5 mm or five mm."),
        ("It's… it's late. Um, people left, so,", "It's late. People left, so…"),
        ("Use e.g. this, um, iPhone. Uh, iOS too.", "Use e.g. this iPhone. iOS too."),
        ("So So I I'm the the other the other one.", "So I'm the other one."),
        ("We instal- installed it.", "We installed it."),
        ("He worked the corn fields- and the farm-", None),
        ("Dial two two five.", None),
        ("Short- and long-term plans for the ER in Walla Walla.", None),
        ("Do you know, roughly, what we had had?", None),
        ("Uh-huh.", None),
        ("Um.", None),
    ],
)
def test_only_fillers_and_stutters_are_dropped(said, shown):
    assert tidy(said, english=True) == (shown or said)


def test_words_of_other_languages_are_not_fillers():
    meeting = meeting_of([(0, 3, "A", "Er kommt um acht, und die die warten, gehen.")])
    summary = compose(meeting, Ranking(np.ones(1), np.arange(1)), Settings())
    assert summary.passages[0].text == meeting.utterances[0].text


def test_the_sentence_that_the_budget_ends_in_is_finished():
    meeting = talk("A: We should move the whole", "A: launch of the new app to May.", "B: Fine.")
    wanted = choose(meeting, Settings(Budget("words", 3))).wanted
    assert wanted.tolist() == [True, True, False, False]


@pytest.mark.parametrize("budget", [Budget(), Budget("seconds", 60), Budget("words", 200)])
@pytest.mark.parametrize("ranker", ["auto", "longest"])
def test_one_endless_row_does_not_defeat_the_budget(budget, ranker):
    short = [(5 * n, 5 * n + 4, "A", f"That is point {n}.") for n in range(5)]
    meeting = meeting_of([*short, (30, 630, "B", "and so on " * 500)])
    choice = choose(meeting, Settings(budget, ranker))
    assert choice.wanted.tolist() == [True] * 5 + [False]
    assert choice.ranking.ranks[5] == 6
    assert choice.meeting.caveats[0].startswith("10 min of the meeting is left out")
    assert choose(meeting, Settings(Budget("ratio", 1), ranker)).wanted.all()
    assert choose(replace(meeting, pinned=(5,)), Settings(budget, ranker)).wanted[5]


def test_a_budget_that_no_row_fits_is_said_to_be_overrun():
    choice = choose(meeting_of([(0, 600), (600, 1300)]), Settings(Budget("seconds", 60)))
    assert choice.wanted.sum() == 1
    assert "longer than was asked" in choice.meeting.caveats[0]


def composed(rows, **fields):
    count = len(rows)
    ranking = Ranking(np.ones(count), np.arange(count), **fields)
    return compose(meeting_of(rows), ranking, Settings(Budget("ratio", 1)))


def test_passages_without_words_are_short_enough_to_choose_among():
    summary = composed([(6 * n, 6 * n + 5.5, "A") for n in range(12)])
    assert [len(passage.indices) for passage in summary.passages] == [3, 3, 3, 3]


def test_a_reason_is_given_only_where_it_tells_a_line_from_the_others():
    reasons = {"common": np.array([1, 1, 1, 1, 1, 0.0]), "rare": np.array([0, 0.5, 0, 0, 0, 0])}
    summary = composed([(30 * n, 30 * n + 9) for n in range(6)], reasons=reasons)
    assert [passage.reasons for passage in summary.passages] == [(), ("rare",), (), (), (), ()]


@pytest.mark.parametrize(("passages", "key"), [(1, 1), (6, 2), (30, 5)])
def test_key_moments_are_few(passages, key):
    summary = composed([(30 * n, 30 * n + 9) for n in range(passages)])
    assert sum(passage.key for passage in summary.passages) == key

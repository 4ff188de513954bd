"""The finder of decisions and next steps: as it is bundled, and as it is fitted."""

import numpy as np
import pytest

from prosum.transforms.core.settings import Budget
from prosum.transforms.ranking.neural.chances import chances_of, finder_from
from prosum.transforms.ranking.neural.evidence import evidence_of
from prosum.transforms.ranking.neural.model import bundled_model
from prosum.transforms.ranking.shortlist import shortlist_order
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.outcomes import find_outcomes
from tests.builders import meeting_of
from tests.ranking.talks import ranked
from training.outcomes.calls import MARKS, TEST_SERIES
from training.outcomes.drills import drill
from training.outcomes.fitting import fit, to_bytes
from training.outcomes.lessons import lesson_of


def short_meeting(*said):
    lines = ["Good morning.", "The tests are taking longer than planned.", *said, "Hm.", "Bye."]
    return meeting_of([(4 * at, 4 * at + 3.5, "AB"[at % 2], text) for at, text in enumerate(lines)])


@pytest.mark.parametrize(
    ("said", "counts"),
    [
        (["Then we've decided to move the launch to April."], [1, 0]),
        (["We decided to stop feeding the llamas on Sundays."], [1, 0]),
        (["Agreed, we switch the compiler to clang."], [1, 0]),
        (["Let's rename the choir.", "Agreed."], [1, 0]),
        (["I'll send it by Friday."], [0, 1]),
        (["Can you renew the fishing permits by Monday?", "Sure."], [0, 1]),
        (["We haven't decided anything about the statue."], [0, 0]),
        (["Maybe we could paint the hall blue.", "Hm, no."], [0, 0]),
        (["Is the plumber in the office?", "No idea."], [0, 0]),
        (["Thanks for coming to the workshop, I'll see you in two weeks."], [0, 0]),
        (["The birthday? But not on the call. Go celebrate somewhere else."], [0, 0]),
    ],
)
def test_wording_decides_even_in_five_lines(said, counts):
    meeting = short_meeting(*said)
    assert list(map(len, find_outcomes(meeting, ranked(meeting)))) == counts


def test_the_shortlist_holds_a_promise_before_chatter():
    meeting = short_meeting("I'll send the contract by Friday.")
    assert select(meeting, shortlist_order(meeting, ranked(meeting)), Budget("ratio", 0.3))[2]


def test_no_test_call_is_marked():
    series = {line.partition("/")[0] for line in MARKS.read_text("utf-8").splitlines()}
    assert "acdt" in series and series.isdisjoint(TEST_SERIES)


def test_a_fit_learns_the_drills_and_keeps_that_in_its_file():
    names = bundled_model().ensembles["text"].names
    meetings = [drill(seed, ["It was cold in there the whole of last year."]) for seed in range(90)]
    read = [(m, e) for m in meetings if (e := evidence_of(m, bundled_model())).reading]
    lessons = [lesson_of("drills", *pair, names) for pair in read]
    finder = finder_from(to_bytes(fit(lessons[:60], names)))
    chances = np.hstack([chances_of(*pair, finder)[:2] for pair in read[60:]]).T
    stated = np.vstack([lesson.targets[:, :2] for lesson in lessons[60:]]) > 0
    assert chances[stated].mean() > 5 * chances[~stated].mean()

"""The summary as users get it, from each kind of input."""

from collections.abc import Sequence

from benchmarks.model.reading import broken_passages, topics_covered
from benchmarks.model.scoring import BUDGET, Figures, Tables, Tally, figures_of
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.quality import score_ranking
from prosum.transforms.summary.steps import choose
from training.ranker.corpus import Labelled

TITLES = {
    "acts": "Dialogue acts with text",
    "captions": "Zoom-like captions",
    "sentences": "Timed words, no speakers",
    "recognized": "The same, a fifth misheard",
    "unpunctuated": "Timed words, no punctuation",
    "acts_without_text": "Dialogue acts, no text",
    "diarized": "Speaker turns (RTTM), no text",
    "tracks": "A track per speaker, no text",
    "found_turns": "A mixed recording, speakers found",
    "pause_units": "Cut at pauses, no speakers or text",
}


def measure(labelled: Labelled, condition: str) -> Figures:
    example = labelled.example(condition)
    meeting = example.meeting
    choice = choose(meeting, Settings(BUDGET))
    figures = dict(figures_of(example, choice.wanted))
    figures["Random"] = example.chosen.sum() / example.words.sum()  # its expected value
    for name, scores in (("Begin", -meeting.starts), ("Longest", meeting.durations)):
        selected = select(meeting, by_score(scores), BUDGET)
        figures[name] = figures_of(example, selected)["Word precision"]
    figures["Topics covered"] = topics_covered(labelled.meeting, meeting, choice.wanted)
    if choice.ranking.decision_scores is not None:
        ranked = score_ranking(meeting, choice.ranking)
        figures["Decisions in ten"] = ranked["decisions_in_ten"]
        figures["Actions in five"] = ranked["actions_in_five"]
    if condition in ("acts", "captions"):
        figures |= broken_passages(meeting, choice.wanted)
    return figures


def tables(meetings: Sequence[Labelled]) -> Tables:
    tally = Tally()
    for labelled in meetings:
        for condition, title in TITLES.items():
            tally.add(title, labelled.corpus, measure(labelled, condition))
    outcomes = ["Decisions in ten", "Actions in five", "Decisions touched", "Actions touched"]
    yield "precision", tally.table("Input", ["Word precision", "Random", "Begin", "Longest"])
    yield "outcomes", tally.table("Input", outcomes)
    yield (
        "reading",
        tally.table("Input", ["Open mid-sentence", "End mid-sentence", "Topics covered"]),
    )

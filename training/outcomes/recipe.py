"""From calls and other meetings to a finder."""

from collections.abc import Iterator, Sequence

import numpy as np

from prosum.transforms.core.records import Meeting
from prosum.transforms.ranking.neural.chances import Finder
from prosum.transforms.ranking.neural.evidence import Evidence, evidence_of
from prosum.transforms.ranking.neural.model import bundled_model
from prosum.transforms.research.corpora.splits import split_of
from training.outcomes.calls import Call
from training.outcomes.drills import drill
from training.outcomes.fitting import Lesson, fit
from training.outcomes.lessons import call_lesson, lesson_of
from training.ranker.corpus import read_corpus
from training.ranker.curriculum import WITH_TEXT
from training.ranker.synthetic import WRITTEN, read_synthetic
from training.topics.qmsum import read_qmsum

DRILLS = 1000
_SHORTEST_CHATTER = 26  # characters; a shorter line may be taken for a reply
_COMMITTEE_LINES = 400  # from the start of each


def _names() -> tuple[str, ...]:
    return bundled_model().ensembles["text"].names


def _others(icsi: str, ami: str) -> Iterator[tuple[str, Meeting]]:
    written = [each.meeting for each in read_synthetic(WRITTEN)]
    yield from (("synthetic", meeting) for meeting in written)
    chatter = [
        line.text
        for meeting in written
        if (labels := meeting.labels) and labels.decisions and labels.actions
        for line, *links in zip(meeting.utterances, labels.decisions, labels.actions, strict=True)
        if line.text and len(line.text) >= _SHORTEST_CHATTER and not any(links)
    ]
    yield from (("drills", drill(seed, chatter)) for seed in range(DRILLS))
    sample = []
    for corpus, folder, step in (("ami", ami, 3), ("icsi", icsi, 8)):
        sample += [one for one in read_corpus(corpus, folder) if split_of(one.name) == "train"][
            ::step
        ]
    for place, labelled in enumerate(sample):
        yield "corpora", labelled.example(WITH_TEXT[1 + place % 3]).meeting
    for marked in [each for each in read_qmsum("train") if each.domain == "Committees"][::4]:
        yield "committees", marked.meeting.take(np.arange(len(marked.meeting))[:_COMMITTEE_LINES])


def other_lessons(icsi: str, ami: str) -> list[Lesson]:
    """From talk of other kinds, so that one group's ways are not what is learned."""
    return [
        lesson_of(group, meeting, evidence, _names())
        for group, meeting in _others(icsi, ami)
        if (evidence := evidence_of(meeting, bundled_model())).reading
    ]


def train_finder(calls: Sequence[Call], others: Sequence[Lesson]) -> Finder:
    own = [call_lesson(c, evidence_of(c.meeting, bundled_model()), _names()) for c in calls]
    return fit([*own, *others], _names())


def held_out_finders(
    calls: Sequence[Call], others: Sequence[Lesson]
) -> Iterator[tuple[Call, Evidence, Finder]]:
    """Each call, with a finder that has seen none of its series."""
    read = [(call, evidence_of(call.meeting, bundled_model())) for call in calls]
    folds = [call.fold for call in calls]
    for fold in sorted(set(folds)):
        sides = list(zip(read, folds, strict=True))
        own = [call_lesson(*pair, _names()) for pair, its in sides if its != fold]
        finder = fit([*own, *others], _names())
        yield from ((*pair, finder) for pair, its in sides if its == fold)

"""Fitting the default ranker to a user's labels. It needs no torch."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.core.settings import Budget
from prosum.transforms.ranking.neural.adaptation import Adaptation, columns_of
from prosum.transforms.ranking.neural.estimate import estimate
from prosum.transforms.ranking.neural.evidence import evidence_of
from prosum.transforms.ranking.neural.model import bundled_model
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.ranking.svm.model import fingerprint
from prosum.transforms.research.adaptation.logistic import best_intercept, fit_logistic
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.quality import labelled_among, references_of, word_precision

PENALTIES = (inf, 10_000.0, 1000.0, 100.0, 10.0)  # the first leaves the bundled model as it is
UNTUNED_PENALTY = 100.0
FOLDS = 4


class Adapted(NamedTuple):
    adaptation: Adaptation
    meetings: int
    # Word precision by cross-validation: the bundled model's and the fit's. None with one meeting.
    precisions: tuple[float, float] | None


class _Lesson(NamedTuple):
    meeting: Meeting
    columns: dict[str, Floats]
    logits: Floats
    targets: Floats
    weights: Floats


def adapt(meetings: Sequence[Meeting]) -> Adapted:
    """Meetings without labels are passed over."""
    in_order = sorted(meetings, key=lambda meeting: meeting.source.id)
    lessons = list(map(_lesson, labelled_among(in_order)))
    if len(lessons) == 1:
        return Adapted(_fit(lessons, UNTUNED_PENALTY), 1, None)
    losses, precisions = np.transpose([_cross_validate(lessons, one) for one in PENALTIES])
    best = int(losses.argmin())  # steadier than precision, on a few meetings
    return Adapted(_fit(lessons, PENALTIES[best]), len(lessons), (precisions[0], precisions[best]))


def _lesson(meeting: Meeting) -> _Lesson:
    evidence = evidence_of(meeting, bundled_model())
    logits = estimate(meeting, evidence, bundled_model()).logits
    targets, weights = references_of(meeting).mean(axis=0), meeting.sizes + 1e-3
    columns = columns_of(meeting, evidence, logits)
    return _Lesson(meeting, columns, logits, targets, weights / weights.mean())


def _fit(lessons: Sequence[_Lesson], penalty: float) -> Adaptation:
    trained_on = frozenset(fingerprint(lesson.meeting) for lesson in lessons)
    if penalty == inf:
        return Adaptation({}, trained_on)
    names = list(dict.fromkeys(name for lesson in lessons for name in lesson.columns))
    blocks = [
        np.array([one.columns.get(name, 0 * one.logits) for name in names], dtype=np.float32).T
        for one in lessons
    ]
    weights = fit_logistic(
        np.concatenate(blocks),
        np.concatenate([one.targets for one in lessons]),
        np.concatenate([one.weights for one in lessons]),
        np.concatenate([_levelled(one, one.logits) for one in lessons]),
        penalty,
    )
    return Adaptation(dict(zip(names, weights.tolist(), strict=True)), trained_on)


def _levelled(lesson: _Lesson, logits: Floats) -> Floats:
    return logits + best_intercept(logits, lesson.targets, lesson.weights)


def _cross_validate(lessons: Sequence[_Lesson], penalty: float) -> Floats:
    """The mean loss and word precision of each meeting, under a fit that did not see it."""
    figures = []
    for fold in range(min(FOLDS, len(lessons))):
        adaptation = _fit([one for at, one in enumerate(lessons) if at % FOLDS != fold], penalty)
        for one in lessons[fold::FOLDS]:
            logits = _levelled(one, one.logits + adaptation.lift(one.columns))
            loss = np.average(np.logaddexp(0, logits) - one.targets * logits, weights=one.weights)
            selected = select(one.meeting, by_score(logits), Budget())
            figures.append((loss, word_precision(one.meeting, selected)))
    return np.mean(figures, axis=0)

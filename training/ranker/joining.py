"""Weighing the encoder against the networks, on meetings that neither has learned from."""

from collections.abc import Sequence

import numpy as np

from prosum.transforms.core.records import Floats
from prosum.transforms.ranking.neural.evidence import centred, evidence_of, signals
from prosum.transforms.ranking.neural.model import Model
from prosum.transforms.research.adaptation.logistic import best_intercept, fit_logistic
from training.ranker.conditions import Example
from training.ranker.corpus import Labelled, by_corpus
from training.ranker.curriculum import WITH_TEXT
from training.ranker.synthetic import SYNTHETIC

_PENALTY = 1e-5
Rows = tuple[Floats, Floats, Floats, Floats]  # the columns, targets, weights and offsets of a fit


def fit_joint(meetings: Sequence[Labelled], model: Model) -> Floats:
    """The fit also turns the outcomes' logits into calibrated ones.

    For outcomes, the synthetic meetings count as much as the corpora together. For importance they
    do not count, as their made-up times would discredit the networks.
    """
    importance: list[Rows] = []
    outcomes: tuple[list[Rows], list[Rows]] = ([], [])
    for name, corpus in by_corpus(meetings).items():
        share = (2 if name == SYNTHETIC else 1) / len(corpus)
        for example in (labelled.example(form) for labelled in corpus for form in WITH_TEXT):
            meeting, labels = example.meeting, example.meeting.labels
            evidence = evidence_of(meeting, model)
            if labels is None or evidence.reading is None:
                continue
            columns, even = signals(meeting, evidence), np.ones(len(meeting)) / len(meeting)
            if name != SYNTHETIC:
                importance.append(_importance_rows(example, columns, share))
            for rows, links in zip(outcomes, (labels.decisions, labels.actions), strict=True):
                if links is not None:
                    targets = np.array(list(map(bool, links)), dtype=float)
                    rows.append((columns, targets, share * even, np.zeros(len(meeting))))
    return np.column_stack([_fit(rows) for rows in (importance, *outcomes)])


def _importance_rows(example: Example, columns: Floats, share: float) -> Rows:
    weights = example.words / example.words.sum()
    offsets = np.zeros(len(weights))
    offsets += best_intercept(columns[:, 0], example.targets, weights)
    return centred(example.meeting, columns), example.targets, share * weights, offsets


def _fit(rows: Sequence[Rows]) -> Floats:
    columns, targets, weights, offsets = map(np.concatenate, zip(*rows, strict=True))
    return fit_logistic(columns, targets, weights, offsets, _PENALTY)

"""Choosing a classifier's settings on development meetings (Xie et al. 2009, section IV)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.ranking.svm.features import FeatureSet
from prosum.transforms.ranking.svm.model import Model, Svm, as_matrix, fingerprint
from prosum.transforms.research.svm.fitting import Examples
from prosum.transforms.summary.quality import Scorer

T = TypeVar("T")

RATIOS = (0.13, 0.14, 0.15, 0.16, 0.17, 0.18)

# In each, the first is taken when nothing scores better, or there is nothing to tune on.
PENALTIES = (1.0, 0.25, 4.0)
SHARPNESSES = (0.25, 1.0, 0.0625)
WINDOWS = (1 / 2, 1 / 4, 1 / 9)
DELTAS = (4, 2, 1)
PROSODIC_WEIGHTS = (0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1)


class Trial(NamedTuple):
    model: Model
    scores: list[Floats]  # for each development meeting, of its utterances
    merit: float  # NaN when there are no development meetings

    @property
    def features(self) -> FeatureSet:
        return self.model.machines[0].features


def _best(trials: Iterable[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.merit)


class Tuner:
    """Fits on the training meetings and judges by a metric's mean over RATIOS on the others."""

    def __init__(
        self, training: Sequence[Meeting], development: Sequence[Meeting], metric: str
    ) -> None:
        self._training = training
        self._development = development
        self._metric = metric
        self._scorers = list(map(Scorer, development))

    def _trial(self, model: Model, scores: list[Floats]) -> Trial:
        results = [
            scorer.at_ratio(by_score(values), ratio)[self._metric]
            for scorer, values in zip(self._scorers, scores, strict=True)
            for ratio in RATIOS
        ]
        return Trial(model, scores, float(np.mean(results)) if results else np.nan)

    def _choices(self, values: Sequence[T]) -> Sequence[T]:
        return values if self._development else values[:1]

    def _search(
        self, examples: Examples, penalties: Sequence[float], sharpnesses: Sequence[float]
    ) -> Trial:
        matrices = [
            as_matrix(examples.features.columns(meeting), examples.columns)
            for meeting in self._development
        ]
        return _best(
            self._trial(Model((svm,), (1.0,)), list(map(svm.margins_of, matrices)))
            for svm in examples.fit(penalties, sharpnesses)
        )

    def tune(self, features: FeatureSet) -> Trial:
        """The best penalty and kernel width for these features."""
        examples = Examples(self._training, features)
        return self._search(examples, self._choices(PENALTIES), self._choices(SHARPNESSES))

    def vary(self, trial: Trial, features: FeatureSet) -> Trial:
        """A machine like the trial's, on other features."""
        return self._search(Examples(self._training, features), *_settings(trial.model.machines[0]))

    def tune_window(self, features: FeatureSet) -> Trial:
        first = self.tune(replace(features, window=WINDOWS[0]))
        others = self._choices(WINDOWS)[1:] if "window" in features.normalize else ()
        return _best([first, *(self.vary(first, replace(features, window=w)) for w in others)])

    def tune_deltas(self, features: FeatureSet) -> Trial:
        first = self.tune(replace(features, deltas=DELTAS[0]))
        others = self._choices(DELTAS)[1:]
        return _best([first, *(self.vary(first, replace(features, deltas=d)) for d in others)])

    def combine(self, prosodic: Trial, non_prosodic: Trial) -> Trial:
        """The decision-level combination, at its best weight."""
        machines = prosodic.model.machines + non_prosodic.model.machines
        pairs = list(zip(prosodic.scores, non_prosodic.scores, strict=True))
        return _best(
            self._trial(
                Model(machines, (weight, round(1 - weight, 2))),
                [weight * first + (1 - weight) * second for first, second in pairs],
            )
            for weight in self._choices(PROSODIC_WEIGHTS)
        )

    def finish(self, trial: Trial) -> Model:
        """The trial's settings, fitted on the development meetings too."""
        meetings = [*self._training, *self._development]
        machines = tuple(
            next(Examples(meetings, svm.features).fit(*_settings(svm)))
            for svm in trial.model.machines
        )
        return Model(machines, trial.model.weights, frozenset(map(fingerprint, meetings)))


def _settings(svm: Svm) -> tuple[list[float], list[float]]:
    return [svm.penalty], [svm.gamma * len(svm.columns)]

"""Fitting support vector machines to labelled meetings, with LIBSVM as the paper does."""

from collections.abc import Iterator, Sequence

import numpy as np

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Mask, Meeting
from prosum.transforms.ranking.svm.features import FeatureSet
from prosum.transforms.ranking.svm.model import (
    STEPS,
    Svm,
    as_matrix,
    squared_distances,
    standardized,
)
from prosum.transforms.summary.quality import references_of

# A fit takes memory and time with the square of the examples; this many need about 300 MB.
MOST_EXAMPLES = 5000


def chosen_by_any(meeting: Meeting) -> Mask:
    return references_of(meeting).sum(axis=0) > 0


def _sample(labels: Mask) -> Mask:
    """At most MOST_EXAMPLES, as evenly divided between the two classes as they allow."""
    random = np.random.default_rng(0)
    rare, common = sorted((np.flatnonzero(labels), np.flatnonzero(~labels)), key=len)
    rare = random.permutation(rare)[: MOST_EXAMPLES // 2]
    common = random.permutation(common)[: MOST_EXAMPLES - len(rare)]
    return np.isin(np.arange(len(labels)), [*rare, *common])


class Examples:
    """A sample of the meetings' utterances. Fits with different settings share its distances."""

    def __init__(self, meetings: Sequence[Meeting], features: FeatureSet) -> None:
        labels = np.concatenate(list(map(chosen_by_any, meetings)))
        if labels.all():
            raise UsageError("every utterance is labelled 1: a model needs examples of 0 as well")
        sample = _sample(labels)
        self.features = features
        self.columns = tuple(features.columns(meetings[0]))
        by_meeting = np.split(sample, np.cumsum(list(map(len, meetings)))[:-1])
        values = np.ma.masked_invalid(
            np.concatenate(
                [
                    as_matrix(features.columns(meeting), self.columns)[taken]
                    for meeting, taken in zip(meetings, by_meeting, strict=True)
                ]
            )
        )
        self._labels = labels[sample]
        self._centre = values.mean(axis=0).filled(0).astype(np.float32)
        spread = values.std(axis=0).filled(0).astype(np.float32)
        self._spread = np.where(spread > 1e-9, spread, np.float32(1))
        rows = standardized(values.data, self._centre, self._spread)
        self._rows = (np.round(rows * STEPS) / STEPS).astype(np.float32)

    def fit(self, penalties: Sequence[float], sharpnesses: Sequence[float]) -> Iterator[Svm]:
        """A machine for each pair. Sharpness is gamma times the number of columns."""
        distances = squared_distances(self._rows, self._rows)
        kernel = np.empty(distances.shape)
        for sharpness in sharpnesses:
            gamma = sharpness / len(self.columns)
            np.exp(np.multiply(distances, -gamma, out=kernel), out=kernel)
            for penalty in penalties:
                yield self._fit(kernel, penalty, gamma)

    def _fit(self, kernel: np.ndarray, penalty: float, gamma: float) -> Svm:
        from sklearn.svm import SVC  # of the research extra

        fitted = SVC(C=penalty, kernel="precomputed", class_weight="balanced")
        fitted.fit(kernel, self._labels)
        coefficients = np.zeros(len(kernel))
        coefficients[fitted.support_] = fitted.dual_coef_[0]
        scale = max(float((kernel @ coefficients).std()), 1e-3)
        return Svm(
            self.features,
            self.columns,
            self._centre,
            self._spread,
            penalty,
            gamma,
            self._rows[fitted.support_],
            (fitted.dual_coef_[0] / scale).astype(np.float32),
            float(fitted.intercept_[0]) / scale,
        )

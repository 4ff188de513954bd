"""Fitting the finder's logistic regression, and writing its file."""

import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from prosum.transforms.ranking.neural.chances import OFFSETS, Chances, Finder
from prosum.transforms.ranking.neural.encoder import OUTPUTS, WIDTH
from prosum.transforms.ranking.neural.features.neighbours import Singles
from prosum.transforms.ranking.neural.features.timeline import shifted
from prosum.transforms.ranking.neural.network import sigmoid

FEWEST_GROUPS = 3  # that use a phrase, or it is one group's jargon
FEWEST_DRILLS = 8  # which belong to no group
STEPS = 60
_KINDS = len(Chances._fields)
NOTED = Chances._fields.index("noted")


class Lesson(NamedTuple):
    """One meeting. The last two have a row for each line and a column for each field of Chances."""

    group: str  # a series of calls, or a corpus
    columns: Singles
    said: list[set[str]]
    targets: Singles
    importance: Singles  # in the loss


class Priors(NamedTuple):
    """The standard deviation expected of each kind of weight."""

    logits: float = 0.3  # and the meeting's size
    vectors: float = 0.025
    features: float = 0.07
    phrases: float = 2.5
    neighbours: float = 0.35  # as a share of the line's own
    noted_phrases: float = 0.3  # as a share: where notes point is far less a matter of wording


PRIORS = Priors()


def _untrained(lessons: Sequence[Lesson], names: tuple[str, ...]) -> Finder:
    users = defaultdict(set)
    for lesson in lessons:
        for phrase in set().union(*lesson.said):
            users[phrase].add(lesson.group)
    drilled = Counter(p for one in lessons if one.group == "drills" for p in set().union(*one.said))
    shared = sorted(
        phrase
        for phrase, groups in users.items()
        if len(groups) >= FEWEST_GROUPS or drilled[phrase] >= FEWEST_DRILLS
    )
    columns = np.concatenate([lesson.columns for lesson in lessons])
    phrases, nothing = {each: row for row, each in enumerate(shared)}, np.empty(0, np.float32)
    return Finder(names, columns.mean(0), columns.std(0) + 1e-2, phrases, *[nothing] * 3)


def fit(lessons: Sequence[Lesson], names: tuple[str, ...], priors: Priors = PRIORS) -> Finder:
    finder = _untrained(lessons, names)

    def joined(parts: list[Singles]) -> Singles:
        """With a row of zeros after each meeting, so that none is its successor's context."""
        return np.concatenate([np.pad(part, ((0, 1), (0, 0))) for part in parts], dtype=np.float32)

    columns = joined([finder.standardized(lesson.columns) for lesson in lessons])
    targets = joined([lesson.targets for lesson in lessons])
    importance = joined([lesson.importance for lesson in lessons])
    rows, numbers, strengths = finder.known([own for one in lessons for own in (*one.said, set())])
    phrases = csr_array((strengths, (rows, numbers)), (len(columns), len(finder.phrases)))

    own = np.repeat(priors[:3], (1 + len(OUTPUTS), WIDTH, len(names)))
    by_offset = [own * (priors.neighbours if offset else 1) for offset in OFFSETS]
    scales = np.concatenate([*by_offset, np.full(phrases.shape[1], priors.phrases), [1]])[:, None]
    scales = scales.repeat(_KINDS, axis=1)
    split = len(OFFSETS) * len(own)
    scales[split:-1, NOTED] *= priors.noted_phrases

    def unpacked(point: np.ndarray) -> Finder:
        """The point counts in priors, so that one penalty suits every weight."""
        values = (point.reshape(-1, _KINDS) * scales).astype(np.float32)
        weights = values[:split].reshape(len(OFFSETS), -1, _KINDS)
        return replace(
            finder, weights=weights, phrase_weights=values[split:-1], biases=values[-1] - 4
        )

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        now = unpacked(point)
        parts = np.hsplit(columns @ np.hstack(list(now.weights)), len(OFFSETS))
        logits = sum(map(shifted, parts, OFFSETS)) + phrases @ now.phrase_weights + now.biases
        errors = (importance * (sigmoid(logits) - targets)).astype(np.float32)
        back = np.hstack([shifted(errors, -offset) for offset in OFFSETS]).T @ columns
        slopes = np.vstack([*np.hsplit(back.T, len(OFFSETS)), phrases.T @ errors, errors.sum(0)])
        misfit = (importance * (np.logaddexp(0, logits) - targets * logits)).sum()
        return misfit + point @ point / 2, (slopes * scales).ravel() + point

    start = np.zeros(len(scales) * _KINDS)
    return unpacked(
        minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    )


def to_bytes(finder: Finder) -> bytes:
    arrays: dict[str, np.ndarray] = {
        name: np.frombuffer("\n".join(value).encode(), np.uint8)
        if name in ("names", "phrases")
        else value.astype(np.float16)
        for name, value in vars(finder).items()
    }
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()

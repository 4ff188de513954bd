"""How alike two voices are, whatever the room, the microphone and the codec.

The bundled cohort holds prints of public recordings, as they are and through simulated channels.
Directions in which one voice's prints differ there count for less, and a print that is close to
some of them, as a muffled one does, must resemble another more.
"""

from functools import cache
from pathlib import Path

import numpy as np

from prosum.transforms.core.records import Floats, Indices
from prosum.transforms.speech.speakers.encoders import unit

COHORT = Path(__file__).parent / "assets" / "cohort.npz"
_NEAREST = 4  # of the cohort's prints
_CAUTION = 0.3  # of the usual spread: a direction with less is hardly discounted


class Cohort:
    def __init__(self, prints: Floats, voices: Indices) -> None:
        self._centre = prints.mean(axis=0)
        own = prints - np.array([prints[voices == voice].mean(axis=0) for voice in voices])
        _, spreads, self._directions = np.linalg.svd(own, full_matrices=False)
        usual = _CAUTION * np.square(spreads).sum() / prints.shape[1]
        self._discounts = 1 - np.sqrt(usual / (np.square(spreads) + usual))
        self._members = self._compensated(prints)

    def likeness(self, some: Floats, others: Floats) -> Floats:
        """A row for each of `some`. Two strangers usually score below 0."""
        rows, columns = self._compensated(some), self._compensated(others)
        return rows @ columns.T - (self._commonness(rows)[:, None] + self._commonness(columns)) / 2

    def _compensated(self, prints: Floats) -> Floats:
        centred = prints - self._centre
        return unit(centred - (centred @ self._directions.T * self._discounts) @ self._directions)

    def _commonness(self, compensated: Floats) -> Floats:
        return np.sort(compensated @ self._members.T)[:, -_NEAREST:].mean(axis=1)


@cache
def _cohort() -> Cohort:
    with np.load(COHORT) as stored:
        return Cohort(stored["prints"].astype(float), stored["voices"])


def likeness(some: Floats, others: Floats) -> Floats:
    return _cohort().likeness(some, others)

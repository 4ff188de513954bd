"""How good a line of minutes some English speech would make, for a reader who sees only that."""

from functools import cache

import numpy as np

from prosum.transforms.core.records import Floats
from prosum.transforms.ranking.neural.encoder import read_alone
from prosum.transforms.ranking.neural.windows import ASSETS

BUNDLED_GRADER = ASSETS / "grader.npy"


def signs_of(tokens: list[str]) -> Floats:
    return np.append(read_alone(tokens), [np.log1p(len(tokens)), 1])


@cache
def _weights() -> Floats:
    return np.load(str(BUNDLED_GRADER))


def grade(tokens: list[str]) -> float:
    """About 0 for chatter, 1 if it is unclear or minor, 2 if it is clear, and 3 if it is key."""
    return float(signs_of(tokens) @ _weights())

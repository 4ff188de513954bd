"""Which of a meeting's speakers have a known voice. A wrong name is worse than none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Floats
from prosum.transforms.speech.speakers.likeness import likeness

# Of the likeness of two prints: enough for a name, and enough to ask the owner.
CLEAR, DOUBTFUL = 0.25, 0.05
_LEAD = 0.05  # over every other person for that speaker, and every other speaker for that person


class Known(NamedTuple):
    vector: Floats
    bar: float  # the likeness that a clear match needs


def known_by(prints: Floats, refused: Sequence[float] = ()) -> Known:
    """A person, from their prints and the likeness of anyone who was wrongly taken for them."""
    return Known(prints.mean(axis=0), max([CLEAR, *(each + _LEAD for each in refused)]))


def matches(
    prints: Mapping[str, Floats], people: Mapping[str, Known]
) -> tuple[dict[str, str], dict[str, str]]:
    """By speaker: the clear matches, of which no two are alike, and then the doubtful ones."""
    clear: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    if not prints:
        return clear, doubtful
    alike = likeness(np.array([*prints.values()]), np.array([p.vector for p in people.values()]))
    for row, speaker in enumerate(prints):
        column = int(alike[row].argmax())
        name, best = list(people)[column], alike[row, column]
        rivals = np.r_[np.delete(alike[row], column), np.delete(alike[:, column], row)]
        if best >= max(people[name].bar, rivals.max(initial=-1) + _LEAD):
            clear[speaker] = name
        elif best >= DOUBTFUL:
            doubtful[speaker] = name
    return clear, doubtful

"""Column names, however they were typed."""

import re
from collections.abc import Collection
from functools import cache

from prosum.transforms.core.errors import NotATranscript
from prosum.transforms.transcripts.fields import bare

Required = Collection[tuple[str, ...]]  # the header must have one name of each tuple

_NOT_IN_NAME = re.compile(r"\W+")


def column_name(typed: str) -> str:
    """` Start ` is `start`, and `Start (s)` is `start_s`."""
    return _NOT_IN_NAME.sub("_", typed.casefold()).strip("_")


def has_columns(names: Collection[str], required: Required) -> bool:
    present = set(map(bare, names))
    return all(not present.isdisjoint(_spellings(need)) for need in required)


def lacks_columns(path: str, required: Required) -> NotATranscript:
    wanted = " and ".join(repr(need[0]) for need in required)
    return NotATranscript(f"{path}: no header with {wanted}")


@cache
def _spellings(need: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(bare, need))

"""Finds the minutes of a meeting that matter. This file lists the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from prosum.transforms.core.errors import InputError, ProsumError, TransientError, UsageError
from prosum.transforms.core.version import VERSION as __version__

if TYPE_CHECKING:
    from prosum.api import read_utterances, summarize
    from prosum.archive import Archive
    from prosum.ptransform import Summarize
    from prosum.transforms.archive.edits.stored import Edit
    from prosum.transforms.archive.people.stored import Person
    from prosum.transforms.archive.search.hits import Hit
    from prosum.transforms.archive.search.segment import Entry
    from prosum.transforms.core.actions import Action
    from prosum.transforms.core.records import Failure
    from prosum.transforms.outputs.digest import Digest
    from prosum.transforms.summary.records import Passage, Quotation, Section, Summary

__all__ = [
    "Action",
    "Archive",
    "Digest",
    "Edit",
    "Entry",
    "Failure",
    "Hit",
    "InputError",
    "Passage",
    "Person",
    "ProsumError",
    "Quotation",
    "Section",
    "Summarize",
    "Summary",
    "TransientError",
    "UsageError",
    "__version__",
    "read_utterances",
    "summarize",
]

# Imported on first use: Beam takes a second, and every decoder process passes through here.
_HOMES = {
    "summarize": "api",
    "read_utterances": "api",
    "Summarize": "ptransform",
    "Action": "transforms.core.actions",
    "Archive": "archive",
    "Digest": "transforms.outputs.digest",
    "Edit": "transforms.archive.edits.stored",
    "Person": "transforms.archive.people.stored",
    "Entry": "transforms.archive.search.segment",
    "Hit": "transforms.archive.search.hits",
    "Failure": "transforms.core.records",
    **dict.fromkeys(("Summary", "Passage", "Quotation", "Section"), "transforms.summary.records"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'prosum' has no attribute {name!r}")
    return getattr(import_module(f"prosum.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

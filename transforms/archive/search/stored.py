"""Finished meetings, as they lie in an output folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from prosum.transforms import storage
from prosum.transforms.archive.layout import SUMMARY, UTTERANCES, Document, Folder, read_document
from prosum.transforms.core.errors import StorageError
from prosum.transforms.storage import local

Versions = dict[str, str]  # by id: the version of the meeting's summary.json
OUTCOMES = {"decisions": "decision", "actions": "action"}  # key in summary.json -> kind of line


class Line(NamedTuple):
    start: float
    end: float
    speaker: str | None
    text: str | None
    rank: int
    selected: bool
    recognized: bool


@dataclass(frozen=True, eq=False)
class Stored:
    id: str
    summary: Document
    table: pa.Table

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.table)

    @cached_property
    def outcomes(self) -> list[Document]:
        """Its decisions and next steps, each with its `kind`."""
        return [each for each in listed_in(self.summary) if each["kind"] != "point"]

    @cached_property
    def shown(self) -> set[int]:
        """The rows that the meeting's report holds."""
        chosen = {row for row, line in enumerate(self.lines) if line.selected}
        return chosen.union(*(each["rows"] for each in listed_in(self.summary)))


def current_outcome(meeting_id: str, listed: Document) -> Document:
    """A decision or an action with all that today's have."""
    flags = dict.fromkeys(("done", "checked", "written"), False)
    return {"id": f"{meeting_id}@{listed['start']:g}"} | flags | listed


def listed_in(summary: Document) -> list[Document]:
    """Its decisions, actions and written points, each with its `kind`."""
    lists = {kind: summary.get(key, ()) for key, kind in OUTCOMES.items()}
    lists["point"] = (summary.get("minutes") or {}).get("points", ())
    return [each | {"kind": kind} for kind, own in lists.items() for each in own]


def lines_of(table: pa.Table) -> list[Line]:
    return list(map(Line, *(table[name].to_pylist() for name in Line._fields)))


def read_table(archive: Folder, meeting_id: str) -> pa.Table | None:
    """A meeting's utterances, less their features. None if the file is missing or damaged."""
    data = storage.read_if_present(archive.meeting(meeting_id, UTTERANCES))
    with suppress(pa.ArrowException, OSError):
        file = pq.ParquetFile(pa.BufferReader(data or b""))
        table = file.read([*Line._fields, "decision_score", "action_score"], use_threads=False)
        return table if set(Line._fields) <= set(table.column_names) else None
    return None


def read_stored(archive: Folder, meeting_id: str) -> Stored | None:
    summary = read_document(archive.meeting(meeting_id, SUMMARY))
    if summary is None or "fingerprint" not in summary:
        return None
    table = read_table(archive, meeting_id)
    return None if table is None else Stored(meeting_id, summary, table)


def read_all(archive: Folder, ids: Sequence[str]) -> list[Stored]:
    found = storage.in_parallel(lambda id: read_stored(archive, id), ids, archive.root)
    return list(filter(None, found))


def _summaries_below(folder: str, ancestors: tuple[str, ...] = ()) -> Iterator[storage.File]:
    """A listing looks up every file, which would take most of a search's time."""
    try:
        entries = list(os.scandir(folder))
        if any(entry.name == SUMMARY for entry in entries):
            yield from filter(None, [local.stat(f"{folder}/{SUMMARY}")])
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise StorageError(f"cannot list {folder}: {error.strerror}") from error
    for entry in entries:
        if entry.is_dir():
            if not entry.is_symlink():
                yield from _summaries_below(f"{folder}/{entry.name}", ancestors)
            elif (target := os.path.realpath(entry.path)) not in ancestors:
                yield from _summaries_below(f"{folder}/{entry.name}", (*ancestors, target))


def current_versions(archive: Folder) -> Versions:
    folder = archive.path("meetings")
    files = storage.list_files(folder) if storage.is_remote(folder) else _summaries_below(folder)
    return {
        file.path[len(folder) + 1 : -len(SUMMARY) - 1]: file.version
        for file in files
        if file.name == SUMMARY
    }

"""What an output folder holds.

Each meeting's own summary.json or failure.json is the truth. meetings.parquet repeats them for
queries, and saves reading those that have not changed since it was written.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa

from prosum.transforms import storage
from prosum.transforms.archive.edits.stored import is_edit
from prosum.transforms.archive.layout import (
    CATALOG,
    FAILURE,
    MEETING_FILES,
    REMOVED,
    SUMMARY,
    Document,
    Folder,
    read_document,
)
from prosum.transforms.archive.parquet import decode_table, encode_table
from prosum.transforms.core.records import Matches
from prosum.transforms.storage import File
from prosum.transforms.storage.backend import PARALLEL_REQUESTS, PARTIAL_SUFFIX

_STRINGS = pa.list_(pa.string())
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "status": pa.string(),  # of _RECORDS; a failed redo is both summarized and failed
        "title": pa.string(),
        "date": pa.string(),
        "date_is_guess": pa.bool_(),
        "modified": pa.string(),
        "seconds": pa.float64(),
        "summary_seconds": pa.float64(),
        "shown_seconds": pa.float64(),
        "speakers": _STRINGS,
        "used": _STRINGS,
        "files": _STRINGS,
        "origin": pa.string(),
        "source_files": _STRINGS,
        "source_versions": _STRINGS,
        "digests": _STRINGS,
        "edits": _STRINGS,
        "people_version": pa.string(),  # of the list that named its speakers; null if none can
        "mount": pa.string(),
        "file": pa.string(),
        "cause": pa.string(),
        "kind": pa.string(),
        "fingerprint": pa.string(),
        "record_version": pa.string(),
    }
)
_RECORDS = {
    "summarized": ("meetings", SUMMARY),
    "failed": ("failures", FAILURE),
    "removed": ("edits", REMOVED),
}


@dataclass(frozen=True)
class Catalog:
    summaries: dict[str, Document]  # by id; rows of meetings.parquet
    failures: dict[str, Document]
    removed: dict[str, Document]
    edits: dict[str, list[str]]  # by id: their names, in order
    files: dict[str, set[str]]  # by id: the names in the meeting's folder
    leftovers: list[File]  # from writes that were killed
    is_saved: bool  # meetings.parquet says the same

    def is_whole(self, meeting_id: str) -> bool:
        return set(self.summaries[meeting_id]["files"]) <= self.files[meeting_id]

    @property
    def editable(self) -> set[str]:
        """Also those that have edits and no summary: it was withheld, or a write was cut short."""
        begun = self.failures.keys() | self.files.keys()
        return self.summaries.keys() | (self.edits.keys() & begun) - self.removed.keys()

    def copies_of(self, meeting_id: str, digests: Sequence[str]) -> list[str]:
        """The other summarized meetings that hold the same speech."""
        return [
            id
            for id, row in self.summaries.items()
            if id != meeting_id and not set(digests).isdisjoint(row["digests"] or ())
        ]

    def lacking_edits(self) -> list[str]:
        """The meetings whose files may have been written before some of their edits were."""
        return [
            id
            for id, names in self.edits.items()
            if id in self.files
            and id not in self.removed
            and not set(names) <= set(self.summaries.get(id, {}).get("edits") or ())
        ]

    def named_otherwise(self, version: str) -> list[str]:
        """The meetings whose speakers have not been compared with this list of people."""
        rows = self.summaries.items()
        return [id for id, row in rows if row["people_version"] not in (None, version)]


def _read_row(status: str, meeting_id: str, record: File) -> Document | None:
    document = read_document(record.path)
    if document is None or "fingerprint" not in document:
        return None
    known = {**document, "id": meeting_id, "status": status, "record_version": record.version}
    if document.get("speakers_found"):
        known["people_version"] = Matches.of(document).people
    if document.get("lines"):  # a transcript with no times, whose length is only a guess
        known |= dict.fromkeys(("seconds", "summary_seconds", "shown_seconds"))
    return {name: known.get(name) for name in _SCHEMA.names}


def survey(archive: Folder) -> Catalog:
    table = decode_table(storage.read_if_present(archive.path(CATALOG)))
    rows = table.to_pylist() if table and table.schema.names == _SCHEMA.names else []
    saved = {(row["status"], row["id"], row["record_version"]): row for row in rows}

    rows, unread, leftovers = [], [], []
    files, edits = defaultdict(set), defaultdict(list)
    for status, (folder, record_name) in _RECORDS.items():
        prefix = archive.path(folder) + "/"
        for file in storage.list_files(archive.path(folder)):
            meeting_id, _, name = file.path.removeprefix(prefix).rpartition("/")
            if name.endswith(PARTIAL_SUFFIX):
                leftovers.append(file)
            elif folder == "edits" and is_edit(name):
                edits[meeting_id].append(name)
            elif folder == "meetings" and name in MEETING_FILES:
                files[meeting_id].add(name)
            if name == record_name and (status, meeting_id, file.version) in saved:
                rows.append(saved[status, meeting_id, file.version])
            elif name == record_name:
                unread.append((status, meeting_id, file))
    is_saved = table is not None and len(table) == len(rows) == len(saved) and not unread
    with ThreadPoolExecutor(PARALLEL_REQUESTS if storage.is_remote(archive.root) else 1) as pool:
        rows += filter(None, pool.map(lambda record: _read_row(*record), unread))

    rows.sort(key=lambda row: row["id"])
    summaries, failures, removed = (
        {row["id"]: row for row in rows if row["status"] == status} for status in _RECORDS
    )
    return Catalog(summaries, failures, removed, edits, files, leftovers, is_saved)


def _storable(row: Document) -> Document:
    """Parquet holds only UTF-8, and a file's name need not be.

    A row that had to be altered loses its version, so that the next run reads the exact record.
    """
    exact = json.dumps(row, ensure_ascii=False)
    altered = exact.encode(errors="replace").decode()
    return row if altered == exact else {**json.loads(altered), "record_version": None}


def save_catalog(archive: Folder, catalog: Catalog) -> None:
    rows = [*catalog.summaries.values(), *catalog.failures.values(), *catalog.removed.values()]
    table = pa.Table.from_pylist([_storable(row) for row in rows], _SCHEMA)
    storage.write_bytes(archive.path(CATALOG), encode_table(table))

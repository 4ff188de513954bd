"""Manifests: tables that list meetings, with a row for each meeting or for each of its tracks."""

import json
import os
import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from prosum.discovery.ids import safe_id
from prosum.discovery.inputs import folder_of
from prosum.discovery.naming import classify, split_suffix
from prosum.transforms import storage
from prosum.transforms.core.errors import InputError, NotATranscript, UsageError
from prosum.transforms.storage import File
from prosum.transforms.transcripts import TABLE_SUFFIXES, TRANSCRIPT_SUFFIXES, fields
from prosum.transforms.transcripts.decoding import read_document
from prosum.transforms.transcripts.tables.rows import read_rows

_JSON_LINES = (".jsonl", ".ndjson")
_COLUMNS = ("id", "recording", "transcript", "title", "date", "speaker", "channel", "part")
_ALIASES = {"audio": "recording"}
_FILE_COLUMNS = ("recording", "audio", "transcript")


@dataclass(frozen=True)
class Row:
    place: str  # the manifest and line, for messages
    cells: Mapping[str, str]  # no empty ones; paths are absolute
    fault: str | None = None  # why a cell was left out


@dataclass(frozen=True)
class Entry:
    """One meeting's rows."""

    id: str
    rows: tuple[Row, ...]

    def values(self, *columns: str) -> list[str]:
        cells = (row.cells.get(column) for column in columns for row in self.rows)
        return list(dict.fromkeys(filter(None, cells)))

    @property
    def paths(self) -> list[str]:
        return self.values("recording", "transcript")

    @property
    def names(self) -> list[str]:
        return [self.id, *self.values("title")]

    @property
    def origin(self) -> str:
        """That of the same files found in a folder, so one archive can be fed both ways."""
        path = min(self.values("recording") or self.paths or [self.rows[0].place])
        member = classify(File(path, 0, ""))
        return f"{folder_of(path)}/{member.stem}" if member else path


def read_manifest(file: File) -> list[Entry] | None:
    """The meetings it lists; None if the file is not a manifest."""
    rows = _read(file)
    if rows is None:
        return None
    folder = folder_of(file.path)
    by_id = defaultdict(list)
    for line, raw in rows:
        if cells := _cells(raw, folder):
            row = _row(f"{file.path}, line {line}", cells, raw)
            id = cells.get("id") or _id_from_path(row, folder)
            by_id[unicodedata.normalize("NFC", id)].append(row)
    if not by_id:
        raise UsageError(f"{file.path}: the manifest lists no meetings")
    return [Entry(safe_id(id), tuple(rows)) for id, rows in by_id.items()]


def _read(file: File) -> Iterable[tuple[int, Mapping[str, Any]]] | None:
    _, suffix = split_suffix(file.name)
    if suffix in _JSON_LINES:
        return _json_lines(file)
    if suffix not in TABLE_SUFFIXES:
        return None
    try:
        rows = read_rows(file, [_FILE_COLUMNS])
    except NotATranscript:
        return None
    # An utterance table may have a column of text called "transcript".
    columns = rows.table.column_names
    start, end, _ = fields.time_fields(columns)
    if "recording" in columns or "audio" in columns:
        return None if start and end else rows
    names_files = any(_is_transcript(_text(cells["transcript"])) for _, cells in rows)
    return rows if (names_files and not (start and end)) or not len(rows.table) else None


def _is_transcript(path: str) -> bool:
    return split_suffix(path.strip('"'))[1] in TRANSCRIPT_SUFFIXES


def _row(place: str, cells: dict[str, str], raw: Mapping[str, Any]) -> Row:
    """Other tools' manifests hold the speech itself under "transcript". That is no path."""
    if "transcript" in cells and not _is_transcript(cells["transcript"]):
        del cells["transcript"]
        return Row(place, cells, "the transcript cell is not a transcript's path, and was left out")
    unread = (c for c, value in raw.items() if c not in _COLUMNS and _is_transcript(_text(value)))
    if "transcript" not in cells and (column := next(unread, None)):
        return Row(
            place, cells, f"if the column {column!r} holds transcripts, name it 'transcript'"
        )
    return Row(place, cells)


def _json_lines(file: File) -> Iterable[tuple[int, Mapping[str, Any]]]:
    rows = []
    for line, text in enumerate(read_document(file).text.split("\n"), 1):
        if not text.strip():
            continue
        try:
            row = json.loads(text)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError(f"{file.path}, line {line}: a manifest has one JSON object a line")
        rows.append((line, {key.strip().lower(): value for key, value in row.items()}))
    return rows


def _cells(raw: Mapping[str, Any], folder: str) -> dict[str, str]:
    cells = {}
    for column, value in raw.items():
        column = _ALIASES.get(column, column)
        if column in _COLUMNS and (text := _text(value)):
            cells[column] = _resolve(text, folder) if column in _FILE_COLUMNS else text
    return cells


def _text(value: object) -> str:
    if isinstance(value, float):  # a data frame turns a column of integers with gaps into floats
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else str(value).strip()


def _resolve(path: str, folder: str) -> str:
    if storage.is_remote(path):
        return path
    # Explorer's "Copy as path" adds quotes, and a manifest made on Windows has backslashes.
    path = os.path.expanduser(path.strip('"').replace("\\", "/"))
    if os.path.isabs(path):
        return storage.absolute(path)
    scheme, separator, rest = folder.rpartition("://")
    return scheme + separator + posixpath.normpath(f"{rest}/{path}")


def _id_from_path(row: Row, folder: str) -> str:
    origin = Entry("", (row,)).origin
    is_below = storage.is_beneath(origin, folder)
    return origin[len(folder) + 1 :] if is_below else origin.rpartition("/")[2]

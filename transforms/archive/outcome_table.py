"""outcomes.parquet: every decision and action that the archive's pages list."""

import json

import pyarrow as pa

from prosum.transforms import storage
from prosum.transforms.archive.layout import OUTCOMES, SUMMARY, Document, Folder, read_document
from prosum.transforms.archive.parquet import decode_table, encode_table
from prosum.transforms.archive.search.stored import Versions, current_outcome, listed_in
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.wording import line_at

_VERSIONS = b"prosum_versions"  # of the summaries that it was made from
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "meeting", "title", "date"), pa.string()),
        **dict.fromkeys(("start", "end"), pa.float64()),
        **dict.fromkeys(("speaker", "text", "owner", "due"), pa.string()),
        **dict.fromkeys(("done", "recognized", "checked", "written"), pa.bool_()),
        "line": pa.int64(),
        "kind": pa.string(),
    }
)


def outcomes_of(archive: Folder, versions: Versions) -> tuple[pa.Table, bool]:
    """The table for the summaries at these versions, and whether the stored one is just that."""
    stored = decode_table(storage.read_if_present(archive.path(OUTCOMES)))
    if stored is None or stored.schema.names != _SCHEMA.names:
        stored, known = _SCHEMA.empty_table(), None
    elif (known := json.loads(stored.schema.metadata[_VERSIONS])) == versions:
        return stored, True
    changed = [id for id, version in versions.items() if (known or {}).get(id) != version]
    standing = versions.keys() - changed
    kept = stored.filter(pa.array([id in standing for id in stored["meeting"].to_pylist()], "bool"))
    read = storage.in_parallel(lambda id: _rows(archive, id), changed, archive.root)
    added = pa.Table.from_pylist([row for rows in read for row in rows], _SCHEMA)
    table = pa.concat_tables([kept.replace_schema_metadata(), added])
    table = table.sort_by([(name, "ascending") for name in ("meeting", "start", "kind")])
    return table.replace_schema_metadata({_VERSIONS: json.dumps(versions)}), False


def save_outcomes(archive: Folder, versions: Versions) -> bool:
    """Returns whether it was up to date already. Someone else's file of that name stays."""
    path = archive.path(OUTCOMES)
    table, is_saved = outcomes_of(archive, versions)
    if is_saved or (
        (data := storage.read_if_present(path))
        and data.endswith(b"PAR1")
        and decode_table(data) is None
    ):
        return True
    try:
        storage.write_bytes(path, encode_table(table))
    except StorageError:  # as on a full disk: what was struck or removed goes all the same
        storage.delete(path)
        raise
    return False


def _rows(archive: Folder, meeting_id: str) -> list[Document]:
    summary = read_document(archive.meeting(meeting_id, SUMMARY)) or {}
    rows = [
        current_outcome(meeting_id, each)
        | {"meeting": meeting_id, "title": summary["title"]}
        | {"date": summary["date"] or summary["modified"]}
        | {"line": line_at(each["start"], summary["lines"]) if summary.get("lines") else None}
        for each in listed_in(summary)
        if each["kind"] != "point"
    ]
    # Parquet holds only UTF-8, and a file's name need not be.
    return json.loads(json.dumps(rows, ensure_ascii=False).encode(errors="replace"))

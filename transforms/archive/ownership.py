"""Which files in a meeting's folder prosum wrote, and which meeting the folder belongs to."""

import hashlib
from typing import NamedTuple

from prosum.transforms import storage
from prosum.transforms.archive.layout import (
    MEETING_FILES,
    SUMMARY,
    UTTERANCES,
    Document,
    Folder,
    decode_document,
    is_document,
)
from prosum.transforms.archive.parquet import decode_table
from prosum.transforms.archive.utterance_table import record_in
from prosum.transforms.core.errors import Conflict
from prosum.transforms.core.records import Source
from prosum.transforms.core.wording import command
from prosum.transforms.storage import File


class Holdings(NamedTuple):
    ours: dict[str, bytes]  # by name
    foreign: set[str]  # of names that prosum also writes
    record: Document  # summary.json or, where a write was cut short, what stands in for it


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def present(archive: Folder, meeting_id: str) -> dict[str, File]:
    files = storage.list_files(archive.meeting(meeting_id), recursive=False)
    return {file.name: file for file in files if file.name in MEETING_FILES}


def holdings(archive: Folder, meeting_id: str, by_content: bool = True) -> Holdings:
    """A file that was changed since it was written is someone else's too, if `by_content`."""
    files = present(archive, meeting_id)

    def read(name: str) -> bytes:
        return (storage.read_if_present(files[name].path) or b"") if name in files else b""

    summary, table = read(SUMMARY), read(UTTERANCES)
    document = decode_document(summary, archive.meeting(meeting_id, SUMMARY)) or {}
    record = document if "files" in document else record_in(decode_table(table))
    claimed = set(record.get("files", MEETING_FILES if record else ()))  # release 0.1 named none
    contents = {name: read(name) for name in files.keys() & claimed - {SUMMARY, UTTERANCES}}
    contents |= {UTTERANCES: table} if UTTERANCES in claimed else {}
    checksums = record.get("checksums", {}) if by_content else {}
    ours = {
        name: content
        for name, content in contents.items()
        if checksums.get(name) in (None, checksum(content)) or _is_damaged(name, content)
    }
    if record is document or is_document(summary):
        ours[SUMMARY] = summary
    return Holdings({n: ours[n] for n in ours if n in files}, files.keys() - ours.keys(), record)


def _is_damaged(name: str, content: bytes) -> bool:
    return not content or (name == UTTERANCES and not content.endswith(b"PAR1"))


def is_owner(source: Source, record: Document) -> bool:
    return record["origin"] == source.origin or not set(source.paths).isdisjoint(
        record["source_files"]
    )


def check_owner(archive: Folder, source: Source, record: Document) -> None:
    """Refuse a source that is not the one its id was summarized from."""
    if "origin" in record and not is_owner(source, record):
        raise Conflict(
            f"the id {source.id!r} belongs to {record['source_files'][0]}, so {source.paths[0]} "
            "was not written over it. Rename one, or use another --output. Or free the id with "
            f"{command('remove', archive.root, source.id, options=['--forget'])}, which deletes "
            "the earlier meeting's summary and discards its edits"
        )

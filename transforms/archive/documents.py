"""summary.json, and the record of a failure."""

from dataclasses import asdict
from datetime import UTC, datetime

from prosum.transforms import storage
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.layout import Document, Folder, is_document, write_document
from prosum.transforms.core.records import Edited, Failure, Source, Track
from prosum.transforms.core.version import VERSION
from prosum.transforms.storage import File
from prosum.transforms.storage.links import mount_of
from prosum.transforms.summary.records import Summary


def summary_document(summary: Summary) -> Document:
    edited = summary.meeting.edited or Edited(summary.source)
    source, edits = edited.source, edited.edits
    return {
        **summary.to_dict(),
        "settings": fingerprints.describe_settings(summary.settings),
        "removed": summary.meeting.removed,
        "pinned": sorted({summary.meeting.utterances[row].start for row in summary.meeting.pinned}),
        "edits": edits,
        "named_by_voice": list(edited.by_voice.values()),
        "suggested_names": edited.suggested,
        "voice_matches": summary.meeting.matches._asdict(),
        "digests": summary.meeting.contents.digests,
        **provenance(source),
        "fingerprint": fingerprints.of_summary(source, summary.settings, edits),
        "prosum_version": VERSION,
    }


def provenance(source: Source) -> Document:
    return {
        "origin": source.origin,
        "source_files": source.paths,
        "source_versions": [file.version for file in source.files],
        "mount": mount_of(source.paths[0]),
        "modified": datetime.fromtimestamp(source.files[0].modified, UTC).date().isoformat(),
        "source": asdict(source),
    }


def source_described(described: Document) -> Source:
    """From the `source` of a summary.json."""
    tracks = (Track(**track | {"file": File(**track["file"])}) for track in described["tracks"])
    files: Document = {
        role: File(**described[role]) for role in ("transcript", "script") if described[role]
    }
    lists: Document = {"tracks": tuple(tracks), "notes": tuple(described["notes"])}
    return Source(**described | files | lists)


def set_failure(archive: Folder, meeting_id: str, failure: Failure | None, **more: object) -> None:
    """Record why a meeting's latest attempt failed or, with None, that it did not."""
    path = archive.failure(meeting_id)
    earlier = storage.read_if_present(path)
    if not is_document(earlier or b""):
        return  # someone else's file
    if failure:
        write_document(path, {**asdict(failure), "fingerprint": None, **more})
    elif earlier is not None:
        storage.delete(path)

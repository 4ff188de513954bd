"""What earlier releases stored, in today's terms. Nothing else knows of their formats."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

import numpy as np

from prosum.transforms import storage
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.contents import contents_of
from prosum.transforms.archive.edits import making
from prosum.transforms.archive.edits.applying import edited
from prosum.transforms.archive.edits.outline import Outline
from prosum.transforms.archive.edits.stored import Edit, edit_documents, edit_from, write_edits
from prosum.transforms.archive.layout import Document, Folder
from prosum.transforms.audio import RECORDING_SUFFIXES
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.files import File
from prosum.transforms.core.intervals import overlaps, union
from prosum.transforms.core.records import Contents, Meeting, Seconds, Source, Track

_REMARK = 2.0  # seconds: so short a line may have been said over one that was struck


def current_record(meeting_id: str, record: Document) -> Document:
    """A meeting's record with all that today's have. Files that have changed get no version."""
    defaults: Document = {"caveats": (), "speakers_found": False, "cut_by": None, "removed": ()}
    record = (
        defaults
        | {"unedited_speakers": None, "edits": None, "strikes": (), "inputs": {"method": None}}
        | record
    )
    if "source" not in record:
        record["source"] = asdict(_source_from_paths(meeting_id, record))
    return {"contents": None, "shift": None if record["source"]["tracks"] else 0.0} | record


def current_summary(meeting_id: str, summary: Document) -> Document:
    """A summary.json with all that today's have."""
    defaults: Document = {"about": None, "date_is_guess": False, "checksums": {}}
    lists = dict.fromkeys(("decisions", "actions", "pinned"), ())
    return current_record(meeting_id, defaults | lists | summary)


def _source_from_paths(meeting_id: str, record: Document) -> Source:
    """Release 0.1 kept only paths, and the mark of a removed meeting only versions too."""
    paths = record["source_files"]
    files = [storage.stat(path) or File(path, 0, "") for path in paths]
    versions = record.get("source_versions")

    def source_of(files: list[File]) -> Source:
        tracks = tuple(Track(f) for f in files if f.name.lower().endswith(RECORDING_SUFFIXES))
        text = next(iter(files[len(tracks) :]), None)
        is_script = bool(tracks and text and text.name.lower().endswith(".txt") and not versions)
        return Source(
            meeting_id,
            record["origin"],
            tracks,
            None if is_script else text,
            script=text if is_script else None,
            title=record.get("title"),
            date=record.get("date"),
        )

    if not versions and has_first_release_files(source_of(files), record):
        return source_of(files)
    versions = versions or [""] * len(files)
    return source_of([replace(f, version=v) for f, v in zip(files, versions, strict=True)])


def has_first_release_files(source: Source, record: Document) -> bool:
    """Release 0.1 knew its files' versions only as a part of this digest."""
    described = record.get("settings")
    return described is not None and record["fingerprint"] == fingerprints.digest(
        1,
        described["engine"],
        [(file.name, file.version) for file in source.files],
        [(track.channel, track.speaker) for track in source.tracks],
        source.transcript_part,
        source.script
        and (
            bool(described["transcribe"] or described["asr_model"]),
            described["asr_model"],
            described["asr_language"],
        ),
    )


def contents_if_there(source: Source) -> Contents:
    is_there = all(storage.stat(file.path) == file for file in source.files)
    return contents_of(source) if is_there else Contents()


def upgrade_edits(archive: Folder, meeting: Meeting) -> None:
    """Tie the edits that went by the clock alone to the lines that they were applied to.

    The meeting is as it was stored. One that was taken out has no lines left.
    """
    documents = edit_documents(archive, meeting.source.id)
    renames: dict[str, Edit] = {}
    for name, document in documents.items():
        edit = edit_from(document)
        if not (edit.outline or edit.title or edit.date):
            edit = _tied(edit, edited(meeting, renames), document.get("heard_at", {}))
            write_edits(archive, meeting.source.id, {name: edit})
        renames |= {name: edit} if edit.rename and len(meeting) else {}


def _tied(edit: Edit, meeting: Meeting, heard_at: Mapping[str, list[Seconds]]) -> Edit:
    nothing = Outline(meeting.contents, meeting.shift)
    if not len(meeting):
        around_pin = (edit.pin, edit.pin + 1) if edit.pin is not None else None
        stretches = tuple(filter(None, [edit.remove or around_pin]))
        return replace(edit, outline=nothing, stretches=stretches, names=edit.rename)
    if edit.remove and edit.remove not in meeting.removed:  # it was stored, and never applied
        return making.removal(meeting, *edit.remove)
    if edit.remove:
        stretches = tuple(_emptied(meeting, *edit.remove))
        outline = making.outline_near(meeting, stretches[0][0], stretches[-1][1])
        return replace(edit, outline=outline, stretches=stretches)
    try:
        if edit.pin is not None:
            return making.pinning(meeting, edit.pin)
        called = {_called(meeting, old, heard_at.get(old, [])): n for old, n in edit.rename.items()}
        known = {meeting.name_of(utterance.speaker) for utterance in meeting.utterances}
        made = making.renaming(meeting, {old: n for old, n in called.items() if old in known})
        # The lines of someone who is not among these have all been struck, and may come back.
        gone = {old: new for old, new in called.items() if old not in known}
        return replace(made, rename=edit.rename, names={**gone, **made.names})
    except UsageError:  # the pinned line has been struck
        return replace(edit, outline=nothing)


def _called(meeting: Meeting, name: str, times: list[Seconds]) -> str:
    """A found speaker was whoever talked at certain times."""
    votes = [
        meeting.name_of(meeting.utterances[row].speaker) or name
        for time in (times if meeting.speakers_found else ())
        for row in np.flatnonzero(overlaps(meeting.bounds, time, time) >= 0)
    ]
    return max(votes, key=lambda each: (votes.count(each), each == name), default=name)


def _emptied(meeting: Meeting, start: Seconds, end: Seconds) -> Iterator[tuple[Seconds, Seconds]]:
    """The struck lines' own times were not kept, but they lay in the gap that they left."""
    gaps = np.r_[0, union(meeting.bounds).ravel(), max(meeting.seconds, end)].reshape(-1, 2)
    first = last = int(overlaps(gaps, start, end).argmax())

    def runs_on(earlier: int, beyond: int) -> bool:
        is_remark = gaps[earlier + 1, 0] - gaps[earlier, 1] < _REMARK
        return bool(is_remark and np.ptp(gaps[beyond]) > _REMARK)

    while first and runs_on(first - 1, first - 1):
        first -= 1
    while last + 1 < len(gaps) and runs_on(last, last + 1):
        last += 1
    return map(tuple, gaps[first : last + 1].tolist())

"""A meeting's edits. Each is a file of its own, so that two writers never lose one."""

import math
import re
import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field

from prosum.transforms import storage
from prosum.transforms.archive.edits.outline import Line, Outline
from prosum.transforms.archive.layout import (
    REMOVED,
    Document,
    Folder,
    read_document,
    write_document,
)
from prosum.transforms.core.errors import TransientError
from prosum.transforms.core.records import Contents, Seconds
from prosum.transforms.core.wording import clock

_NAME = re.compile(r"edit-\d+-\w+\.json")


@dataclass(frozen=True)
class Edit:
    """What was asked for, and then what it was about."""

    rename: Mapping[str, str] = field(default_factory=dict)
    remove: tuple[Seconds, Seconds] | None = None
    pin: Seconds | None = None
    title: str | None = None
    date: str | None = None
    replace: Mapping[str, str] = field(default_factory=dict)
    # What is done to the line or the outcome `at` a time: retype, assign, dismiss, decision,
    # action, done or reopen.
    mark: str | None = None
    at: Seconds | None = None
    text: str | None = None
    details: Mapping[str, str] = field(default_factory=dict)  # an action's owner and due
    outcome: str | None = field(default=None, repr=False)  # its id
    name: str = field(default="", repr=False)  # of its file
    outline: Outline | None = field(default=None, repr=False)
    # In the outline's terms: the whole lines that were struck or pinned, and its speakers' names.
    stretches: tuple[tuple[Seconds, Seconds], ...] = field(default=(), repr=False)
    names: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        if self.remove:
            return f"remove {clock(self.remove[0])}-{clock(math.ceil(self.remove[1]))}"
        if self.pin is not None:
            return f"pin {clock(self.pin)}"
        if self.mark:
            details = "".join(f", {name} {value}" for name, value in self.details.items())
            return f"{self.mark} {clock(self.at or 0)}{f'={self.text}' * bool(self.text)}{details}"
        if pairs := self.rename or self.replace:
            listed = ", ".join(f"{old}={new}" for old, new in pairs.items())
            return f"{'rename' if self.rename else 'replace'} {listed}"
        return f"title {self.title}" if self.title else f"date {self.date}"


def is_edit(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def new_name(place: int = 0) -> str:
    """Names sort in the order made. `place` orders those made within one tick of the clock."""
    return f"edit-{time.time_ns() + place}-{secrets.token_hex(2)}.json"


def edit_names(archive: Folder, meeting_id: str) -> list[str]:
    """In the order they were made. REMOVED is among them if the meeting was taken out."""
    files = storage.list_files(archive.edits(meeting_id), recursive=False)
    return [file.name for file in files if is_edit(file.name) or file.name == REMOVED]


def edit_documents(archive: Folder, meeting_id: str) -> dict[str, Document]:
    documents = {}
    for name in filter(is_edit, edit_names(archive, meeting_id)):
        path = archive.edits(meeting_id, name)
        if (document := read_document(path)) is None:
            # To go on without it might publish what was removed.
            raise TransientError(f"{path} is damaged: restore it, or delete it and edit again")
        documents[name] = document["edit"]
    return documents


def read_edits(archive: Folder, meeting_id: str) -> dict[str, Edit]:
    return {
        name: edit_from(each | {"name": name})
        for name, each in edit_documents(archive, meeting_id).items()
    }


def edit_from(document: Document) -> Edit:
    known = {name: document[name] for name in document.keys() & Edit.__dataclass_fields__.keys()}
    if outline := known.get("outline"):
        lines = tuple(Line(*line) for line in outline["lines"])
        known["outline"] = Outline(Contents.of(outline["contents"]), outline["shift"], lines)
    if "remove" in known:
        known["remove"] = tuple(known["remove"])
    known["stretches"] = tuple(map(tuple, known.get("stretches", ())))
    return Edit(**known)


def write_edits(archive: Folder, meeting_id: str, edits: Mapping[str, Edit]) -> None:
    for name, edit in edits.items():
        fields = {
            key: value
            for key, value in asdict(edit).items()
            if value not in (None, {}, ()) and key != "name"
        }
        write_document(archive.edits(meeting_id, name), {"edit": fields})


def delete_edits(archive: Folder, meeting_id: str, names: Iterable[str]) -> None:
    for name in names:
        storage.delete(archive.edits(meeting_id, name))

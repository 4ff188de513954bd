"""The list of voices. Each is a file of its own, which is deleted whole and never changed."""

import re
import secrets
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import NamedTuple

from prosum.transforms import storage
from prosum.transforms.archive.fingerprints import digest
from prosum.transforms.archive.layout import VOICES, Folder, read_document, write_document
from prosum.transforms.core.records import Seconds
from prosum.transforms.speech.speakers.prints import MODEL
from prosum.transforms.storage.backend import PARTIAL_SUFFIX

_NAME = re.compile(r"voice-\w+\.json")


@dataclass(frozen=True)
class Voice:
    """What one meeting taught about one person: how they sound, or else that a match was wrong."""

    name: str
    meeting: str
    recordings: list[str]  # their digests, by which the meeting is known under another id
    clips: list[list[Seconds]]  # the speech that it is about
    asked: bool = False  # for, rather than taught by a correction
    vector: list[float] = field(default_factory=list, repr=False)
    refused: float | None = None  # the wrong match's likeness. That speaker's voice is not kept.
    model: str = MODEL

    def is_from(self, id: str, digests: Collection[str], present: Collection[str]) -> bool:
        has_moved = self.meeting not in present and not set(digests).isdisjoint(self.recordings)
        return self.meeting == id or has_moved


class Person(NamedTuple):
    name: str
    seconds: Seconds  # of speech that their voice was learned from
    meetings: tuple[str, ...]  # in which it was said
    model: str


def voice_files(archive: Folder) -> list[str]:
    files = storage.list_files(archive.path(VOICES), recursive=False)
    return sorted(file.name for file in files if _NAME.fullmatch(file.name))


def list_version(files: Collection[str]) -> str:
    """It tells nothing of who is listed, as the files' names are random."""
    return digest(MODEL, sorted(files)) if files else ""


def read_voices(archive: Folder, files: Iterable[str] | None = None) -> dict[str, Voice]:
    """By the file's name. One that is damaged is left out."""
    names = voice_files(archive) if files is None else list(files)
    paths = [archive.path(VOICES, name) for name in names]
    documents = storage.in_parallel(read_document, paths, archive.root)
    keys = [each.name for each in fields(Voice)]
    return {
        name: Voice(**{key: document[key] for key in keys})
        for name, document in zip(names, documents, strict=True)
        if document and document.keys() >= set(keys)
    }


def people_of(voices: Iterable[Voice]) -> list[Person]:
    heard = [voice for voice in voices if voice.vector]
    return [
        Person(
            name,
            round(sum(end - start for voice in own for start, end in voice.clips), 1),
            tuple(sorted(voice.meeting for voice in own)),
            model,
        )
        for name, model in sorted({(voice.name, voice.model) for voice in heard})
        for own in [[voice for voice in heard if (voice.name, voice.model) == (name, model)]]
    ]


def change_voices(archive: Folder, added: Iterable[Voice], dropped: Collection[str]) -> None:
    """With a person's last voice goes all else about them, and any file that cannot be read."""
    for voice in added:
        write_document(archive.path(VOICES, f"voice-{secrets.token_hex(8)}.json"), asdict(voice))
    if not dropped:
        return
    voices = {file: voice for file, voice in read_voices(archive).items() if file not in dropped}
    known = {voice.name for voice in voices.values() if voice.vector}
    kept = {file for file, voice in voices.items() if voice.name in known}
    for file in storage.list_files(archive.path(VOICES), recursive=False):
        if file.name not in kept and (_NAME.match(file.name) or file.name.endswith(PARTIAL_SUFFIX)):
            storage.delete(file.path)

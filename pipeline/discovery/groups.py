"""The files that may belong to one meeting, and what only opening them can tell."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from prosum.discovery import naming
from prosum.discovery.naming import Member, Role
from prosum.transforms import storage
from prosum.transforms.audio.headers import read_header
from prosum.transforms.core.errors import InputError, NotATranscript, ProsumError, TransientError
from prosum.transforms.core.records import Source
from prosum.transforms.storage import File
from prosum.transforms.transcripts import read_transcript
from prosum.transforms.transcripts.documents import NO_TIMES
from prosum.transforms.utterances.untimed import is_conversation, read_words


@dataclass(eq=False)
class Group:
    """The files that may belong to one meeting."""

    folder: str
    stem: str
    members: list[Member] = field(default_factory=list)
    # Recordings that its transcript fits equally well.
    rivals: list["Group"] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on pairing that rests on more than a name

    @property
    def origin(self) -> str:
        return f"{self.folder}/{self.stem}"

    @property
    def paths(self) -> list[str]:
        return [member.file.path for member in self.members]

    @property
    def own_paths(self) -> list[str]:
        """Less any zip, RTTM or STM that it shares with other meetings."""
        return [m.file.path for m in self.members if m.role is not Role.TRANSCRIPT or not m.part]

    @property
    def names(self) -> list[str]:
        title = naming.title_of(self.folder, self.stem)
        return [title] if title else []

    @property
    def is_meeting(self) -> bool:
        by_name = self.having(Role.RECORDING, Role.PARTICIPANT, Role.TRANSCRIPT)
        return bool(by_name) or any(is_transcript(m) or is_untimed(m) for m in self.members)

    @property
    def lacks_sure_transcript(self) -> bool:
        return not any(member.is_surely_transcript for member in self.members)

    @property
    def lacks_transcript(self) -> bool:
        return bool(self.recordings) and self.lacks_sure_transcript

    def having(self, *roles: Role) -> list[Member]:
        return [member for member in self.members if member.role in roles]

    @property
    def recordings(self) -> list[Member]:
        return self.having(Role.RECORDING, Role.PARTICIPANT)

    def adopt(self, members: Iterable[Member], detour: int = 1) -> None:
        self.members += [member._replace(detour=member.detour + detour) for member in members]

    def take(self, guest: "Group", detour: int = 1) -> None:
        self.adopt(guest.members, detour)
        guest.members = []


def _excerpts(file: File) -> list[bytes]:
    return [storage.read_range(file, file.size * part // 8, 4096) for part in range(8)]


def are_copies(one: Member, other: Member) -> bool:
    """Size is not enough: a recorder that stops on the hour makes files of one size."""
    if (one.suffix, one.file.size) != (other.suffix, other.file.size):
        return False
    if storage.is_remote(one.file.path) and one.file.version == other.file.version:
        return True  # in a bucket, the version is a checksum
    try:
        if one.role in (Role.RECORDING, Role.PARTICIPANT):
            return _excerpts(one.file) == _excerpts(other.file)
        return storage.read_bytes(one.file.path) == storage.read_bytes(other.file.path)
    except InputError:  # reading its meeting will tell the cause
        return False


def seconds_of(recording: Member) -> float:
    try:
        return read_header(recording.file).seconds or 0.0
    except ProsumError:  # reading the meeting will tell the cause
        return 0.0


class Look(NamedTuple):
    """What a file that may be a transcript turned out to hold."""

    fault: str | None = None
    is_stray: bool = False  # rather than a damaged transcript
    utterances: int = 0
    words: int = 0
    is_annotated: bool = False  # with labels or measurements
    only_starts: bool = False
    is_conversation: bool = False  # though it has no times


@lru_cache(maxsize=100_000)
def look_into(file: File, part: str | None = None) -> Look:
    try:
        meeting = read_transcript(
            Source(file.name, file.path, transcript=file, transcript_part=part)
        )
    except InputError as error:
        look = Look(str(error).removeprefix(f"{file.path}: "), isinstance(error, NotATranscript))
        return _untimed(file, look) if look.fault == NO_TIMES and not part else look
    is_annotated = bool(meeting.labels or meeting.measured)
    words = int(meeting.word_counts.sum())
    return Look(None, False, len(meeting), words, is_annotated, meeting.ends_estimated)


def _untimed(file: File, look: Look) -> Look:
    try:
        meeting = read_words(Source(file.name, file.path, script=file))
    except InputError:
        return look
    words = int(meeting.word_counts.sum())
    return look._replace(words=words, is_conversation=is_conversation(meeting))


def is_untimed(member: Member) -> bool:
    return member.role is Role.DOCUMENT and look_into(member.file).is_conversation


def is_transcript(member: Member) -> bool:
    if member.is_surely_transcript or member.role not in (Role.TRANSCRIPT, Role.DOCUMENT):
        return member.is_surely_transcript
    try:
        return not look_into(member.file).fault
    except TransientError:  # choosing it will fail its meeting, to be tried again
        return True

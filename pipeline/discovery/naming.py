"""What a file's name says: its part in a meeting, its date, and for some services a title."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from prosum.discovery.dates import date_in
from prosum.transforms.audio import RECORDING_SUFFIXES
from prosum.transforms.storage import File
from prosum.transforms.transcripts import DOCUMENT_SUFFIXES, TRANSCRIPT_SUFFIXES


class Role(Enum):
    RECORDING = auto()
    PARTICIPANT = auto()  # a recording of one person
    TRANSCRIPT = auto()
    DOCUMENT = auto()  # text, which may be a transcript with times or without, or anything else
    CHAT = auto()
    SPARE = auto()  # a transcript in a zip, where the meeting has a loose one


class Member(NamedTuple):
    """A file, as a member of a meeting."""

    file: File
    role: Role
    stem: str  # shared by the files of one meeting
    suffix: str  # in lower case
    detour: int = 0  # how far its name is from the plain one; the nearest file is used
    part: str | None = None  # a participant's name, a zip's file, or a recording in an RTTM or STM
    view: str | None = None  # which of Zoom's videos
    order: int = 0  # among the parts of one recording, from 1

    @property
    def is_surely_transcript(self) -> bool:
        return self.role is Role.TRANSCRIPT and self.suffix not in MAY_BE_STRAY


_ROLES = {
    **dict.fromkeys(RECORDING_SUFFIXES, Role.RECORDING),
    **dict.fromkeys(TRANSCRIPT_SUFFIXES, Role.TRANSCRIPT),
    **dict.fromkeys(DOCUMENT_SUFFIXES, Role.DOCUMENT),
}
SUFFIXES = (*_ROLES, ".zip")
# Files with these extensions are as often settings, metadata, attendance lists or chats.
MAY_BE_STRAY = (".json", ".csv", ".tsv", ".parquet", ".xlsx", ".sbv")
_PARTICIPANTS_FOLDER = "Audio Record"

# What browsers, Explorer and Finder add to the name of a second copy.
_COPY_MARK = re.compile(r"(?: ?\(\d{1,3}\)| - Copy| copy(?: \d+)?)+$")
_CHAT = re.compile(
    r"(?:meeting_saved_)?(?:new_?)?chat|.*newChat|.*(?:\.| - )chat(?: file)?(?: - .*)?", re.I
)
_DAY = r"\d{4}[-_ ]?\d\d[-_ ]?\d\d"
_TIME = r"\d\d[._: -]?\d\d(?:[._:]?\d\d)?"

_ZOOM_CLOUD = re.compile(
    r"(?P<stem>GMT\d{8}-\d{6}_.+?)"
    r"(?P<variant>(?:_(?:gallery|avo|gvo|as))?_\d{3,4}x\d{3,4}|\.transcript|\.cc)?"
)
_ZOOM_LOCAL = re.compile(r"(?:audio|video)\d{8,}|audio_only(?:_\d+)?|zoom_\d+")
_ZOOM_FOLDER = re.compile(rf"{_DAY} {_TIME} (?P<title>.*?)(?: \d{{9,11}})?")
# The digits are the participant's number, then the recording's. Older clients put the name last.
_ZOOM_PARTICIPANT = re.compile(r"audio_only(?:_\d+)+_(?P<old>.+)|audio(?P<new>.*?)_?\d{8,}")
# Teams ends the name with "Meeting Recording" in the organizer's language.
_TEAMS = re.compile(r"(?P<title>.+)-\d{8}_\d{6}(?:UTC)?-.+")
_MEET = re.compile(rf"(?P<title>.+?)(?: - | \(){_DAY} (?:at )?{_TIME} [A-Z]{{2,5}}\b.*")
_TITLED = (re.compile(rf"GMT{_DAY}-{_TIME}_(?:Recording.*|(?P<title>.+))"), _TEAMS, _MEET)

# A stem, and the stem of the meeting that it belongs to if there is one.
_HOSTS = tuple(
    (re.compile(pattern, re.IGNORECASE), host)
    for pattern, host in (
        (r"video(\d{8,})", r"audio\1"),
        (r"zoom_(\d+)", r"audio_only_\1"),
        (r"zoom_0", "audio_only"),
        (r"(GMT.+)_separate\d+", r"\1"),
        (r"(.+(?:-Meeting| -) )Transcript", r"\1Recording"),
    )
)
# talk.en-US.vtt from video sites, talk.mp3.json from whisper.cpp, talk_transcript.vtt from people.
_TRANSCRIPT_TAG = re.compile(
    r"(?:\.[a-z]{2}(?:-\w{2,4})?|(?-i:-[a-z]{2}-[A-Z]{2})|[._ -]+(?:transcript|captions)|"
    + "|".join(map(re.escape, RECORDING_SUFFIXES))
    + ")$",
    re.IGNORECASE,
)


def folded(text: str) -> str:
    """One spelling for names that macOS or Windows would take to be the same."""
    return unicodedata.normalize("NFC", text.casefold())


def split_suffix(name: str) -> tuple[str, str]:
    stem, dot, suffix = name.rpartition(".")
    return (stem, f".{suffix.lower()}") if dot else (name, "")


def classify(file: File) -> Member | None:
    """The file's place in a meeting; None if it can have none."""
    stem, suffix = split_suffix(unicodedata.normalize("NFC", file.name))
    role = _ROLES.get(suffix)
    if role is None or not stem:
        return None
    original = without_copy_mark(stem)
    is_meets = suffix == ".sbv" and _MEET.fullmatch(original)
    if is_meets or ((role is Role.DOCUMENT or suffix == ".sbv") and _CHAT.fullmatch(original)):
        role = Role.CHAT
    if zoom := _ZOOM_CLOUD.fullmatch(original):
        role = Role.CHAT if suffix == ".txt" and not zoom["variant"] else role
        is_caption = zoom["variant"] == ".cc"
        return Member(file, role, zoom["stem"], suffix, int(is_caption), view=zoom["variant"])
    if role is Role.RECORDING and file.path.endswith(f"/{_PARTICIPANTS_FOLDER}/{file.name}"):
        participant = _ZOOM_PARTICIPANT.fullmatch(original)
        if participant:
            name = participant["old"] or participant["new"] or original
            return Member(file, Role.PARTICIPANT, original, suffix, part=name)
    # These names hold the second the meeting began, so a copy mark cannot mean another meeting.
    return Member(file, role, original if _TEAMS.fullmatch(original) else stem, suffix)


def without_copy_mark(stem: str) -> str:
    return _COPY_MARK.sub("", stem) or stem


def host_stems(stem: str, has_recording: bool) -> list[str]:
    """The stems of meetings that files with this stem may belong to, likeliest first."""
    hosts = [found.expand(host) for pattern, host in _HOSTS if (found := pattern.fullmatch(stem))]
    if not has_recording and (tag := _TRANSCRIPT_TAG.search(stem)):
        untagged = stem[: tag.start()]
        hosts += [untagged, *host_stems(untagged, has_recording=True)]
    return hosts


def participant_host(stem: str, stems_above: list[str]) -> str:
    """The stem of the mixed recording that a participant's file is a part of."""
    if stem.startswith("audio_only"):
        return "audio_only_0" if "audio_only_0" in stems_above else "audio_only"
    numbers = (other[len("audio") :] for other in stems_above if _ZOOM_LOCAL.fullmatch(other))
    own = next((number for number in numbers if number.isdigit() and stem.endswith(number)), None)
    return "audio" + (own or re.sub(r".*\D", "", stem)[-10:])


def teams_subject(stem: str) -> str | None:
    """Teams names a downloaded transcript after the subject alone."""
    teams = _TEAMS.fullmatch(stem)
    return teams["title"] if teams else None


def title_of(folder: str, stem: str) -> str | None:
    if _ZOOM_LOCAL.fullmatch(stem):
        found = _ZOOM_FOLDER.fullmatch(unicodedata.normalize("NFC", folder.rpartition("/")[2]))
    else:
        found = next(filter(None, (pattern.fullmatch(stem) for pattern in _TITLED)), None)
    return (found and found["title"]) or None


def date_of(folder: str, stem: str) -> tuple[str | None, bool]:
    """The date, and whether it is a guess, as a folder's may be: the day of a backup, say."""
    title = title_of(folder, stem)
    # A service's own stamp counts, not a date that someone typed into the subject.
    if dated := (title and date_in(stem.replace(title, " ", 1))) or date_in(stem):
        return dated.iso, dated.is_guess or "transcribed on" in stem
    name = unicodedata.normalize("NFC", folder.rpartition("/")[2])
    is_nested = re.search(r"/\d{4}/\d\d?/\d\d?$", folder)
    if dated := date_in(is_nested[0] if is_nested else name):
        return dated.iso, dated.is_guess or not (is_nested or "T" in dated.iso or not dated.span[0])
    return None, False

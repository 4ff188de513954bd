"""Which of a meeting's files to use, when it has more than it needs."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from prosum.discovery.groups import Group, are_copies, is_untimed, look_into
from prosum.discovery.naming import (
    MAY_BE_STRAY,
    SUFFIXES,
    Member,
    Role,
    date_of,
    folded,
    split_suffix,
    title_of,
    without_copy_mark,
)
from prosum.discovery.results import Found, PassedOver
from prosum.transforms.audio.headers import has_captions
from prosum.transforms.audio.tape import joined
from prosum.transforms.core.errors import Conflict, ProsumError
from prosum.transforms.core.records import Source, Track
from prosum.transforms.core.steps import as_failure
from prosum.transforms.storage import File
from prosum.transforms.transcripts import DOCUMENT_SUFFIXES

_SUFFIX_ORDER = {suffix: place for place, suffix in enumerate(SUFFIXES)}
# No stray looks like this, and an archive of them need not be read every night to find that out.
_WHISPER_WRITES = {".json", ".vtt", ".srt", ".tsv"}

_MAY_HOLD_CAPTIONS = (".mp4", ".m4v", ".mov")

_UNUSED = {
    Role.RECORDING: "another recording of the same meeting is used",
    Role.PARTICIPANT: "another recording of the same meeting is used",
    Role.TRANSCRIPT: "another transcript of the same meeting is used",
    Role.DOCUMENT: "another transcript of the same meeting is used",
    Role.SPARE: "another transcript of the same meeting is used",
    Role.CHAT: "a chat log",
}


def choose(group: Group, id: str, named: Collection[str]) -> Found:
    """The meeting in a group of files. A file that the user named beats any other of its kind."""
    chooser = _Chooser(group, named)
    try:
        source = chooser.source(id)
    except ProsumError as error:
        return Found(group.origin, as_failure(id, group.paths, error))
    used = source.files if source else ()
    unused = [
        PassedOver(member.file.path, chooser.unreadable.get(member) or _UNUSED[member.role])
        for member in group.members
        if member.file not in used
    ]
    return Found(group.origin, source, tuple(unused))


def why_stray(file: File) -> str | None:
    """Why a JSON file or a table is no transcript, if it is none. This reads the file."""
    return look_into(file).fault if split_suffix(file.name)[1] in MAY_BE_STRAY else None


def transcript_and_script(file: File) -> tuple[File | None, File | None]:
    """What a file is to a recording. A document that gives only starts may be aligned too."""
    if split_suffix(file.name)[1] not in DOCUMENT_SUFFIXES:
        return file, None
    look = look_into(file)
    return None if look.is_stray else file, file if look.is_stray or look.only_starts else None


def _paths(members: Iterable[Member]) -> str:
    return ", ".join(member.file.path for member in members)


class _Chooser:
    def __init__(self, group: Group, named: Collection[str]) -> None:
        self._group = group
        self._named = named
        self.unreadable: dict[Member, str] = {}

    def source(self, id: str) -> Source | None:
        group = self._group
        _refuse_case_twins(group.having(Role.RECORDING) or group.having(Role.TRANSCRIPT))
        transcript = self._transcript()
        if transcript and group.rivals:
            recordings = _paths(rival.recordings[0] for rival in group.rivals)
            raise Conflict(
                f"{transcript.file.path} could be the transcript of any of {recordings}: "
                "give it its recording's name, or pair them in a manifest"
            )
        tracks = self._tracks(has_transcript=transcript is not None)
        script = self._script(transcript) if tracks else None
        if not tracks and not transcript:
            if not (untimed := self._tiers(list(filter(is_untimed, group.members)))):
                return None
            transcript = _only(untimed[0])
            script = transcript.file
        transcript = transcript or self._captions()
        date, date_is_guess = date_of(group.folder, group.stem)
        return Source(
            id,
            group.origin,
            tracks,
            transcript.file if transcript else None,
            transcript.part if transcript else None,
            script,
            title_of(group.folder, group.stem),
            date,
            tuple(self._notes(transcript, tracks)),
            date_is_guess,
        )

    def _captions(self) -> Member | None:
        """Those inside a video stand in where there is no transcript."""
        videos = (m for m in self._group.having(Role.RECORDING) if m.suffix in _MAY_HOLD_CAPTIONS)
        video = next((m for m in videos if not m.order and has_captions(m.file)), None)
        return video and video._replace(part="captions")

    def _script(self, transcript: Member | None) -> File | None:
        if transcript and transcript.role is Role.DOCUMENT:
            return transcript_and_script(transcript.file)[1]
        if transcript and transcript.is_surely_transcript:
            return None
        documents = self._group.having(Role.DOCUMENT)
        untimed = [m for m in documents if not self._is_damaged(m)]
        return min(untimed, key=self._preference).file if untimed else None

    def _notes(self, transcript: Member | None, tracks: tuple[Track, ...]) -> Iterator[str]:
        yield from self._group.notes
        if transcript and transcript.role is Role.RECORDING:
            yield f"the captions inside {transcript.file.name} were used as its transcript"
        for member in self._group.members:
            is_used = any(member.file in track.files or track.speaker for track in tracks)
            is_used |= bool(transcript and transcript.file == member.file)
            if self._is_damaged(member) and member != transcript:
                cause = self.unreadable[member].removeprefix(f"{member.file.path}, ")
                yield f"{member.file.name} was not used: {cause}"
            elif member.role is Role.RECORDING and member.detour and _is_marked_as_copy(member):
                yield f"{member.file.name} was taken for a copy, and not summarized apart"
            elif member.role is Role.RECORDING and not (member.detour or member.view or is_used):
                yield f"{member.file.name} was taken for the same recording, and not opened"

    def _preference(self, member: Member) -> tuple[bool, bool, int, int]:
        is_named = member.file.path in self._named
        return not is_named, member.file.size == 0, member.detour, _SUFFIX_ORDER[member.suffix]

    def _tiers(self, members: list[Member]) -> list[list[Member]]:
        """Equally good files together, the best first. A copy's name is the longer one."""
        if len(members) < 2:
            return [members] if members else []
        ordered = sorted(members, key=lambda m: (self._preference(m), len(m.file.path)))
        return [list(tier) for _, tier in groupby(ordered, self._preference)]

    def _transcript(self) -> Member | None:
        candidates = self._group.having(Role.TRANSCRIPT)
        documents = self._group.having(Role.DOCUMENT) if self._group.lacks_sure_transcript else []
        # With a single candidate nothing is opened: reading the meeting will tell what it is.
        is_whispers = {candidate.suffix for candidate in candidates} == _WHISPER_WRITES
        contested = bool(documents) or (len(candidates) > 1 and not is_whispers)
        named = [m for m in self._group.having(Role.DOCUMENT) if m.file.path in self._named]
        candidates += documents or named
        for tier in self._tiers(candidates):
            if usable := [m for m in tier if self._reads(m, candidates if contested else [])]:
                return _only(usable)
        # A damaged file that may be the transcript fails its meeting, with the cause.
        damaged = (m for m in candidates if m.role is Role.TRANSCRIPT and self._is_damaged(m))
        return next(damaged, None)

    def _is_damaged(self, member: Member) -> bool:
        return member in self.unreadable and not look_into(member.file).is_stray

    def _reads(self, member: Member, rivals: list[Member]) -> bool:
        if member.is_surely_transcript or (not rivals and member.role is Role.TRANSCRIPT):
            return True
        look = look_into(member.file)
        if look.fault:
            self.unreadable[member] = look.fault
            return False
        if look.is_annotated or member.file.path in self._named:
            return True
        # A few rows that outline the meeting do not displace the transcript of all of it.
        fuller = (look_into(rival.file) for rival in rivals if rival != member)
        return not any(
            other.utterances > 3 * look.utterances and other.words > 3 * look.words
            for other in fuller
        )

    def _tracks(self, has_transcript: bool) -> tuple[Track, ...]:
        if parts := sorted((m for m in self._group.members if m.order), key=lambda m: m.order):
            numbered = (self._tiers(list(files)) for _, files in groupby(parts, lambda m: m.order))
            return (joined([_only(tiers[0]).file for tiers in numbered]),)
        mixes = self._tiers(self._group.having(Role.RECORDING))
        people = self._group.having(Role.PARTICIPANT)
        # A transcript has its own speakers, and Zoom squeezes the names in its file names.
        if mixes and (has_transcript or not people or mixes[0][0].file.path in self._named):
            # Zoom's speaker and gallery views hold the same sound.
            one_view = [member for member in mixes[0] if member.view == mixes[0][0].view]
            return (Track(_only(one_view).file),)
        people = [member for member in people if member.file.path in self._named] or people
        each = groupby(sorted(people, key=lambda member: member.stem), lambda member: member.stem)
        chosen = (_only(self._tiers(list(files))[0]) for _, files in each)
        return tuple(Track(member.file, speaker=member.part) for member in chosen)


def _refuse_case_twins(members: list[Member]) -> None:
    """Talk.wav and talk.mp3 may be one meeting or two, and two could not both be stored."""
    spellings = {member.stem for member in members}
    if len({folded(stem) for stem in spellings}) < len(spellings):
        raise Conflict(f"the names of {_paths(members)} differ only in case: rename one")


def _only(tier: list[Member]) -> Member:
    first, *others = tier
    if all(_is_duplicate(first, other) for other in others):
        return first
    raise Conflict(
        f"cannot tell which of {_paths(tier)} to use: remove or rename all but one, "
        "or list them in a manifest"
    )


def _is_duplicate(first: Member, other: Member) -> bool:
    """Two recordings may just have one length, so the second must be named as a copy too."""
    return (_is_marked_as_copy(other) or other.role is Role.TRANSCRIPT) and are_copies(first, other)


def _is_marked_as_copy(member: Member) -> bool:
    stem, _ = split_suffix(member.file.name)
    return without_copy_mark(stem) != stem

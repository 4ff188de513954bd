"""Files of one meeting whose stems differ: by a role, an id or a date, or altogether."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from prosum.discovery.dates import date_in
from prosum.discovery.groups import Group, is_transcript, seconds_of
from prosum.discovery.joining import join_tracks
from prosum.discovery.naming import Member, Role, folded
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.grouping import grouped
from prosum.transforms.core.records import Source
from prosum.transforms.storage import in_parallel
from prosum.transforms.transcripts import read_transcript

_EXPORTED_ON = re.compile(r"\((?:transcri|translat|export)\w+ on [^)]*\)")
_ID = re.compile(
    r"(?<![^\W_])(?:(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{8,}(?:-[\da-f]{4,})*|[\da-f]{8}(?:-[\da-f]{4,}){4})"
    r"(?![^\W_])|\d{6,}"
)
_ROLE_WORDS = frozenset(
    """
    audio video recording recorded only original raw mix mixed mono stereo shared screen with
    speaker speakers active gallery view meeting saved closed caption captions cc subtitle subtitles
    subs transcript transcripts transcription transcribed timestamps diarized export otter ai
    whisper transkript transcripción trascrizione aufnahme aufzeichnung enregistrement grabación
    """.split()
)
_LESSER_WORDS = {"cc", "caption", "captions"}  # made live, and rougher than a transcript


class _Name(NamedTuple):
    core: tuple[str, ...]  # the words that tell one meeting from another
    roles: frozenset[str]
    date: str
    ids: frozenset[str]

    @property
    def marks(self) -> frozenset[str]:
        return (self.ids | {self.date[:10]}) - {""}

    def fits(self, other: "_Name") -> bool:
        """Nothing that both names hold differs. Each file of a download may have its own id."""
        if "T" in self.date and self.date == other.date:
            return True
        same_id = not (self.ids and other.ids) or bool(self.ids & other.ids)
        return same_id and (self.date.startswith(other.date) or other.date.startswith(self.date))


@lru_cache(maxsize=100_000)
def _name(stem: str) -> _Name:
    stem = _EXPORTED_ON.sub(" ", stem)
    if dated := date_in(stem):
        stem = f"{stem[: dated.span[0]].removesuffix('GMT')} {stem[dated.span[1] :]}"
    stem = folded(stem)
    words = re.findall(r"[^\W_]+", _ID.sub(" ", stem))
    core = tuple(word for word in words if word not in _ROLE_WORDS)
    date = dated.iso[:16] if dated else ""
    return _Name(core, _ROLE_WORDS.intersection(words), date, frozenset(_ID.findall(stem)))


def join_alike(groups: Iterable[Group]) -> None:
    by_folder = grouped((g for g in groups if g.members and not g.rivals), lambda g: g.folder)
    shared = [neighbours for neighbours in by_folder.values() if len(neighbours) > 1]
    in_parallel(_join_neighbours, shared, *by_folder)


def _join_neighbours(neighbours: list[Group]) -> None:
    join_tracks(neighbours)
    by_core = grouped((g for g in neighbours if g.members), lambda g: _name(g.stem).core)
    for alike in (each for each in by_core.values() if len(each) > 1):
        _join_views(alike)
        _join_transcripts(alike)
    _join_only_pair([group for group in neighbours if group.members])


def _join_views(alike: list[Group]) -> None:
    """Recordings named by the same minute, or as audio and video, that differ in their role."""
    recorded = (group for group in alike if group.having(Role.RECORDING))
    for date, views in grouped(recorded, lambda group: _name(group.stem).date).items():
        roles = [_name(view.stem).roles for view in views]
        is_pair = len(views) == 2 and {"audio", "video"} <= roles[0] ^ roles[1]
        if len(set(roles)) == len(views) > 1 and all(roles) and ("T" in date or is_pair):
            host, *guests = sorted(views, key=lambda view: "audio" not in _name(view.stem).roles)
            for guest in guests:
                if _name(guest.stem).fits(_name(host.stem)):
                    host.take(guest, detour=2)


def _join_transcripts(alike: list[Group]) -> None:
    hosts = [group for group in alike if group.recordings]
    hosts = hosts or [group for group in alike if not group.lacks_sure_transcript]
    by_mark, offers = defaultdict(list), defaultdict(list)
    for host in hosts:
        for mark in _name(host.stem).marks:
            by_mark[mark].append(host)
    for guest in (group for group in alike if group.members and not group.recordings):
        name = _name(guest.stem)
        # In an archive of thousands, only those that share its day or id are worth comparing.
        sharing = (host for mark in name.marks for host in by_mark[mark])
        near = dict.fromkeys(sharing) if len(hosts) > 100 else hosts
        fitting = [host for host in near if host is not guest and name.fits(_name(host.stem))]
        if guest.having(Role.TRANSCRIPT):
            fitting = [host for host in fitting if host.lacks_transcript]
        if len(fitting) == 1 and (fitting[0].recordings or guest.lacks_sure_transcript):
            offers[fitting[0]].append(guest)
        elif name.core and not guest.lacks_sure_transcript:
            guest.rivals = fitting
    for host, guests in offers.items():
        names = [_name(guest.stem) for guest in guests]
        # Transcripts of several days are not all of one recording.
        if (
            all(name.fits(names[0]) and names[0].fits(name) for name in names)
            and len({n.date for n in names} - {""}) < 2
        ):
            for guest, name in zip(guests, names, strict=True):
                host.take(guest, detour=3 if name.roles & _LESSER_WORDS else 2)


def _join_only_pair(neighbours: list[Group]) -> None:
    """A folder's only recording and only transcript, if their names or lengths bear it out."""
    hosts = [group for group in neighbours if group.recordings]
    others = [group for group in neighbours if not group.recordings]
    if len(hosts) != 1 or hosts[0].having(Role.TRANSCRIPT) or len(others) > 10:
        return
    guests = [group for group in others if any(map(is_transcript, group.members))]
    if len(guests) != 1 or any(map(is_transcript, hosts[0].members)):
        return
    (host,), (guest,) = hosts, guests
    ours, theirs = _name(host.stem), _name(guest.stem)
    marks = [
        {word for word in name.core if len(word) == 1 or word.isdigit()} for name in (ours, theirs)
    ]
    if not ours._replace(ids=frozenset()).fits(theirs) or (all(marks) and marks[0] != marks[1]):
        return
    transcript = next(filter(is_transcript, guest.members))
    if not (ours.core and theirs.core) or _are_as_long(host.recordings[0], transcript):
        host.notes.append(f"{transcript.file.name} was used, as the only transcript in the folder")
        host.take(guest, detour=2)


def _are_as_long(recording: Member, transcript: Member) -> bool:
    try:
        spoken = read_transcript(Source("", "", (), transcript.file, transcript.part)).seconds
    except ProsumError:
        return False
    return 0.75 * seconds_of(recording) <= spoken <= seconds_of(recording) + 2 > 2

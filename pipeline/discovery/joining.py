"""Recordings that make one meeting: parts that follow each other, or tracks side by side."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from prosum.discovery.groups import Group, are_copies, is_transcript, seconds_of
from prosum.discovery.naming import Member, Role, folded, without_copy_mark
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.records import SAMPLE_RATE, Seconds, Track
from prosum.transforms.speech.detection.crosstalk import own_speech
from prosum.transforms.speech.detection.hearing import hear
from prosum.transforms.transcripts.strings import MICROPHONE, SYSTEM

_Mark = TypeVar("_Mark")
_PIECE = re.compile(
    r"(?:^|[-_ .,(]+)(?:(?:part|pt|teil|partie|parte|deel)[-_ .]*(?P<part>\d\d?)"
    r"(?: ?of ?(?P<of>\d\d?))?|(?P<side>mic|microphone|system|desktop|loopback)"
    r"(?:[-_ ]?(?:audio|sound))?)(?:\)|(?![^\W_]))",
    re.IGNORECASE,
)
_TRACK = re.compile(
    r"(?:.*?(?:track|mic|speaker)[-_ ]?)?(?P<number>\d\d?)[-_ ]+(?P<name>\D.*)", re.I
)
_EXCERPTS, _SECONDS = 10, 6.0
_MOST_OVERLAP = 0.3  # of the time in which either of two people talks


def join_pieces(neighbours: list[Group], may_join: Callable[[Group], bool]) -> Iterator[Group]:
    """`talk part 1` and `talk part 2`, or `talk mic` and `talk system`, become `talk`."""
    recorded = {folded(group.stem) for group in neighbours if group.recordings}
    sets = defaultdict(list)
    for group in neighbours:
        if group.having(Role.RECORDING) and (found := list(_PIECE.finditer(group.stem))):
            start, end = found[-1].span()
            stem = (group.stem[:start] + group.stem[end:]).strip("-_ .")
            sets[stem or group.folder.rpartition("/")[2]].append((group, found[-1]))
    for stem, marked in sets.items():
        groups, marks = zip(*marked, strict=True)
        if len(groups) < 2 or folded(stem) in recorded or not all(map(may_join, groups)):
            continue
        if any(is_transcript(member) for group in groups for member in group.members):
            continue  # a meeting has one transcript
        numbers = [int(mark["part"] or 0) for mark in marks]
        sides = [mark["side"] and (SYSTEM, MICROPHONE)[mark["side"][0] in "Mm"] for mark in marks]
        is_whole = all(int(mark["of"] or len(marks)) == len(marks) for mark in marks)
        if _count_from_one(numbers) and is_whole:
            members = _taken(groups, numbers, lambda member, n: member._replace(order=n))
            note = f"{len(groups)} parts were joined, in the order of their numbers"
        elif sorted(map(str, sides)) == [MICROPHONE, SYSTEM] and _one_length(groups, slack=5):
            members = _taken(groups, sides, _as_track)
            note = "a microphone and the system's sound were taken for two tracks of one meeting"
        else:
            continue
        yield Group(groups[0].folder, stem, members, notes=[note])


def join_tracks(neighbours: list[Group]) -> None:
    """Recordings numbered from 1, each with a name of its own, that last as long and take turns."""
    groups = [group for group in neighbours if group.recordings]
    marks = [mark for group in groups if (mark := _TRACK.fullmatch(group.stem))]
    names = [re.sub(r"_\d+$", "", mark["name"]) for mark in marks]
    if not 1 < len(groups) == len(set(names)):
        return
    files = [group.recordings[0] for group in groups]
    if (
        _count_from_one([int(mark["number"]) for mark in marks])
        and not are_copies(*files[:2])
        and all(g.lacks_transcript and without_copy_mark(g.stem) == g.stem for g in groups)
        and (seconds := _one_length(groups, slack=1))
        and not _talk_at_once(files, seconds)
    ):
        host, members = groups[0], _taken(groups, names, _as_track)
        host.stem, host.members = host.folder.rpartition("/")[2], [*host.members, *members]
        host.notes.append(
            f"{len(groups)} recordings of one length were taken for a track per speaker"
        )


def _count_from_one(numbers: list[int]) -> bool:
    return sorted(numbers) == list(range(1, len(numbers) + 1))


def _as_track(member: Member, speaker: str) -> Member:
    return member._replace(role=Role.PARTICIPANT, part=speaker)


def _taken(
    groups: Sequence[Group], marks: Sequence[_Mark], marked: Callable[[Member, _Mark], Member]
) -> list[Member]:
    """Their recordings, which leave them."""
    taken = []
    for group, mark in zip(groups, marks, strict=True):
        taken += [marked(member, mark) for member in group.recordings]
        group.members = [member for member in group.members if member not in group.recordings]
    return taken


def _one_length(groups: Sequence[Group], slack: Seconds) -> Seconds:
    """The shortest, or 0 if they differ too much to have been recorded together."""
    lengths = [seconds_of(group.recordings[0]) for group in groups]
    return min(lengths) if max(lengths) - min(lengths) <= slack + max(lengths) / 500 else 0


def _talk_at_once(members: Sequence[Member], seconds: Seconds) -> bool:
    """As parts that follow each other would. Judged by a minute of each, since every run asks."""
    step, length = seconds / _EXCERPTS, min(seconds / _EXCERPTS, _SECONDS)
    starts = (np.arange(_EXCERPTS) + 0.5) * step - length / 2
    bounds = [(start, start + length) for start in starts.tolist()]
    try:
        sounds = [np.concatenate(list(read_clips([Track(m.file)], bounds))) for m in members]
    except ProsumError:  # reading the meeting will tell the cause
        return False
    if (shortest := min(map(len, sounds))) < SAMPLE_RATE:
        return False
    speaking = [each > 0.5 for each in own_speech([hear(sound[:shortest]) for sound in sounds])]
    overlaps = [(a & b).sum() / max((a | b).sum(), 1) for a, b in pairwise(speaking)]
    return bool(np.median(overlaps) > _MOST_OVERLAP)

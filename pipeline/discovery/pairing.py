"""Which files make one meeting."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from prosum.discovery import naming
from prosum.discovery.groups import Group, are_copies, is_transcript
from prosum.discovery.inputs import folder_of
from prosum.discovery.joining import join_pieces
from prosum.discovery.likeness import join_alike
from prosum.discovery.naming import Member, Role, folded
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.grouping import grouped
from prosum.transforms.transcripts import nist, recordings_in

Groups = dict[tuple[str, str], Group]  # by folder and folded stem


def group_members(
    members: Iterable[Member], packed: Iterable[Group], may_join: Callable[[Group], bool]
) -> list[Group]:
    groups = _group_by_stem(members)
    _place_packed(groups, packed)
    _join_copies(groups)
    _join_hosts(groups)
    if _join_pieces(groups, may_join):
        _join_hosts(groups)
    _join_by_subject(groups)
    _share_out_rows(groups)
    join_alike(groups.values())
    return [group for group in groups.values() if group.members]


def _group_at(groups: Groups, folder: str, stem: str) -> Group:
    key = (folder, folded(stem))
    if key not in groups:
        groups[key] = Group(folder, stem)
    return groups[key]


def _group_by_stem(members: Iterable[Member]) -> Groups:
    groups: Groups = {}
    mixes = defaultdict(list)
    # Recordings go first and so spell the id, which a late transcript must not change.
    for member in sorted(members, key=lambda member: (member.role.value, member.file.path)):
        folder, stem = folder_of(member.file.path), member.stem
        if member.role is Role.RECORDING:
            mixes[folder].append(stem)
        elif member.role is Role.PARTICIPANT:
            folder = folder_of(folder)
            stem = naming.participant_host(stem, mixes[folder])
        _group_at(groups, folder, stem).members.append(member)
    return groups


def _place_packed(groups: Groups, packed: Iterable[Group]) -> None:
    """A zip's transcript may belong to files beside the zip, and gives way to a loose one."""
    for guest in packed:
        beside = groups.get((folder_of(guest.paths[0]), folded(guest.stem)))
        host = beside or _group_at(groups, guest.folder, guest.stem)
        has_own = any(map(is_transcript, host.members))
        host.notes += [] if has_own or host.recordings else guest.notes
        host.adopt(m._replace(role=Role.SPARE) if has_own else m for m in guest.members)


def _join_copies(groups: Groups) -> None:
    """A name like "talk (1)" is not enough to make a copy: recorders number files that way."""
    for (folder, stem), group in groups.items():
        original = groups.get((folder, folded(naming.without_copy_mark(group.stem))), group)
        if stem == folded(original.stem):
            continue
        # A copied recording may come with a transcript that the original lacks, but no other.
        suffixes = {member.suffix for member in original.having(Role.TRANSCRIPT)}
        rival_transcripts = [member for member in group.members if member.suffix in suffixes]
        copies = [*group.recordings, *rival_transcripts] if group.recordings else group.members
        if all(any(are_copies(copy, member) for member in original.members) for copy in copies):
            original.take(group)


def _join_hosts(groups: Groups) -> None:
    for (folder, _), group in groups.items():
        for stem in naming.host_stems(group.stem, bool(group.recordings)):
            host = groups.get((folder, folded(stem)))
            if host and host.recordings:
                host.take(group)
                break


def _join_pieces(groups: Groups, may_join: Callable[[Group], bool]) -> bool:
    by_folder = grouped(groups.values(), lambda group: group.folder)
    joined = [whole for each in by_folder.values() for whole in join_pieces(each, may_join)]
    for whole in joined:
        host = _group_at(groups, whole.folder, whole.stem)
        host.members[:0], host.notes = whole.members, whole.notes
    return bool(joined)


def _join_by_subject(groups: Groups) -> None:
    """Teams calls a recording by subject and time, and its transcript by the subject alone."""

    def letters(title: str) -> str:  # Teams drops a subject's punctuation from one of the two
        return re.sub(r"\W|_", "", folded(title))

    hosts = (g for g in groups.values() if naming.teams_subject(g.stem) and g.lacks_transcript)
    by_subject = grouped(hosts, lambda g: (g.folder, letters(naming.teams_subject(g.stem) or "")))
    if not by_subject:
        return
    for group in groups.values():
        if {member.suffix for member in group.members} in ({".vtt"}, {".docx"}, {".vtt", ".docx"}):
            subject = letters(naming.without_copy_mark(group.stem))
            _offer(group, by_subject.get((group.folder, subject), []))


def _offer(guest: Group, hosts: list[Group]) -> None:
    if len(hosts) == 1:
        hosts[0].take(guest)
    else:
        guest.rivals = hosts


def _share_out_rows(groups: Groups) -> None:
    """Give each recording that an RTTM or STM names its own rows of that file."""
    recorded = grouped((g for g in groups.values() if g.recordings), lambda g: folded(g.stem))
    lacking = {g.folder for g in groups.values() if g.recordings and not g.having(Role.TRANSCRIPT)}
    listings = [
        (group, member)
        for group in groups.values()
        for member in group.members
        # One beside its own recording is opened only if another recording may need it.
        if member.suffix in nist.SUFFIXES and (not group.recordings or group.folder in lacking)
    ]
    for group, member in listings:
        parts = _parts_of(member)
        if len(parts) > 1 or (
            parts and not group.recordings and recording_stem(parts[0]) in recorded
        ):
            group.members.remove(member)
            for part in parts:
                _give_rows(groups, group.folder, member._replace(part=part), recorded)


def _parts_of(member: Member) -> list[str]:
    try:
        return recordings_in(member.file)
    except ProsumError:  # reading it as a transcript will fail that meeting alone, with the cause
        return []


def recording_stem(part: str) -> str:
    """An RTTM or STM may call a recording by its stem, its name or its path."""
    name = part.rpartition("/")[2]
    stem, suffix = naming.split_suffix(name)
    return folded(stem if suffix in naming.SUFFIXES else name)


def _give_rows(groups: Groups, folder: str, rows: Member, recorded: dict[str, list[Group]]) -> None:
    """Corpora often keep recordings in another folder, so look there if none is beside the rows."""
    assert rows.part
    hosts = recorded.get(recording_stem(rows.part), [])
    beside = [host for host in hosts if host.folder == folder]
    hosts = beside or [host for host in hosts if host.lacks_transcript]
    if len(hosts) == 1:
        hosts[0].adopt([rows])
    else:
        alone = _group_at(groups, folder, rows.part)
        alone.adopt([rows])
        alone.rivals = hosts

"""From the command's inputs to meetings: list, pair, exclude, and give each an id of its own."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence

from prosum.discovery.choosing import choose
from prosum.discovery.entries import look_up
from prosum.discovery.exclusion import Exclusion
from prosum.discovery.groups import Group
from prosum.discovery.ids import refuse_shared_ids, safe_id
from prosum.discovery.manifest import Entry
from prosum.discovery.naming import folded
from prosum.discovery.pairing import group_members
from prosum.discovery.results import Discovery, Found, PassedOver
from prosum.discovery.strays import OUTPUT
from prosum.discovery.survey import Survey
from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Failure, Source
from prosum.transforms.core.reporting import log

__all__ = ["Discovery", "PassedOver", "discover"]


def discover(
    inputs: Sequence[str],
    output: str | None = None,
    exclude: Sequence[str] = (),
    settled: Container[str] = (),
) -> Discovery:
    """The meetings in these inputs.

    `settled` holds the origins of an archive's meetings, and the versions of those that are one
    file. Such a meeting is not made a part of another, so it keeps its id and its edits.
    """
    survey = Survey(inputs, storage.absolute(output) if output else None)
    exclusion = Exclusion(exclude, survey.folders)
    listed = {path for entry in survey.entries for path in entry.paths}

    def may_join(group: Group) -> bool:
        marks = (group.origin, *(member.file.version for member in group.members))
        is_apart = any(mark in settled for mark in marks) or not listed.isdisjoint(group.paths)
        is_excluded = exclusion.reason([group.origin, *group.paths], group.names)
        return bool(survey.root_of(group)) and not (is_apart or is_excluded)

    # An excluded zip does not take the recording beside it along.
    unwanted = {group for group in survey.packed if exclusion.reason(group.paths)}
    packed = [group for group in survey.packed if group not in unwanted]
    nearby = [*group_members(survey.members.values(), packed, may_join), *unwanted]
    groups = [group for group in nearby if survey.root_of(group)]
    found = [*survey.unreadable, *refuse_shared_ids(_meetings(survey, groups, exclusion))]
    for pattern in sorted(exclusion.unused):
        log.warning("--exclude %s matches no meeting", pattern)

    sources = [each.result for each in found if isinstance(each.result, Source)]
    failures = [each.result for each in found if isinstance(each.result, Failure)]
    used = {file.path for source in sources for file in source.files}
    passed = {*survey.passed_over, *(path for each in found for path in each.passed_over)}
    _require_meetings(survey, groups, sorted(passed))
    return Discovery(
        sources=tuple(sorted(sources, key=lambda source: source.id)),
        failures=tuple(sorted(failures, key=lambda failure: (failure.id, failure.file))),
        passed_over=tuple(sorted(each for each in passed if each.path not in used)),
        roots=tuple(survey.roots),
        origins=frozenset(group.origin for group in nearby),
        listed=frozenset(entry.id for entry in survey.entries),
        paths=frozenset(survey.paths),
    )


def _meetings(survey: Survey, groups: list[Group], exclusion: Exclusion) -> Iterator[Found]:
    """Each meeting once, however many inputs and links lead to it."""
    real = survey.real

    def place(origin: str) -> tuple[str, str]:
        folder, _, stem = origin.rpartition("/")
        return real[folder], folded(stem)

    everything: list[Group | Entry] = [*groups, *survey.entries]
    # Excluded by one route is excluded by all.
    excluded = {
        place(meeting.origin): reason
        for meeting in everything
        if (reason := exclusion.reason([meeting.origin, *meeting.paths], meeting.names))
    }

    for meeting in everything:
        if reason := excluded.get(place(meeting.origin)):
            yield _left_out(meeting, reason)
    yield from look_up([entry for entry in survey.entries if place(entry.origin) not in excluded])

    listed = {place(path) for entry in survey.entries for path in entry.paths}
    seen: dict[tuple[str, str], str] = {}
    wanted = []
    for group in sorted(
        groups, key=lambda group: (real[group.folder] != group.folder, group.origin)
    ):
        key = place(group.origin)
        if key in excluded:
            continue
        if listed and any(place(path) in listed for path in group.own_paths):
            yield _left_out(group, "a manifest lists this meeting")
        elif seen.setdefault(key, group.origin) != group.origin:
            yield _left_out(group, f"the same meeting as {seen[key]}, through a link")
        else:
            wanted.append(group)
    yield from storage.in_parallel(
        lambda group: choose(group, safe_id(survey.path_below_root(group)), survey.named),
        wanted,
        *survey.folders,
    )


def _left_out(meeting: Group | Entry, reason: str) -> Found:
    return Found(meeting.origin, None, tuple(PassedOver(path, reason) for path in meeting.paths))


def _require_meetings(survey: Survey, groups: list[Group], passed: list[PassedOver]) -> None:
    """An input with no meeting is a mistake, unless a shell's `*` may have swept it in."""
    paths = [path for group in groups if group.is_meeting for path in group.paths]
    has_any = bool(paths or survey.entries or survey.unreadable)
    paths.sort()
    for root in survey.roots:
        # "0" is the character after "/".
        below = paths[bisect_left(paths, f"{root.folder}/") : bisect_left(paths, f"{root.folder}0")]
        if any(map(root.includes, below)):
            continue
        own = [each for each in passed if root.includes(each.path)]
        if has_any and (root.files or any(each.reason == OUTPUT for each in own)):
            continue
        if not own:
            raise UsageError(f"{root.given}: no such file or folder, or nothing in it")
        examples = "".join(f"\n  {path}: {reason}" for path, reason in own[:5])
        raise UsageError(f"{root.given}: no recording or transcript found{examples}")

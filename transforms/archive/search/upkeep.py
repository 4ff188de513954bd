"""Keeping search/ in step with the meetings, with no lock.

A segment stands while every meeting in it is at the version that it was built from. Otherwise it
is deleted whole, so words that left a meeting leave the index's bytes too. Meetings in no standing
segment get a new one. prosum-contents.js only saves opening each segment to see what it holds.
"""

import json
import math
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.search.segment import (
    DATABASE,
    INDEX_VERSION,
    Segment,
    build,
    describe,
    script,
)
from prosum.transforms.archive.search.stored import Versions, current_versions, read_all
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.grouping import grouped
from prosum.transforms.core.reporting import log
from prosum.transforms.storage import File
from prosum.transforms.storage.backend import PARTIAL_SUFFIX

FOLDER = "search"
CONTENTS = "prosum-contents.js"
_CALL = "prosumContents"
_SEGMENT_FILE = re.compile(r"prosum-[0-9a-f]{24}\.(sqlite|chosen\.js|rest\.js)")
_MOST_MEETINGS = 256  # in a segment: what one changed meeting can cause to be read again
# Segments under each of these sizes are merged when there are enough of them.
_SIZE_CLASSES, _ENOUGH_TO_MERGE = (6, 36, 128), 6
_PASSES = 4


@dataclass(frozen=True)
class State:
    """What search/ holds, against what it should."""

    standing: list[Segment]
    missing: list[str]  # the meetings in no standing segment
    listed: list[Segment] | None  # in the contents
    files: dict[str, File]  # by name

    def obsolete(self, segments: list[Segment]) -> list[File]:
        needed = {segment.name + suffix for segment in segments for suffix in segment.sizes}
        return [
            file
            for name, file in self.files.items()
            if _SEGMENT_FILE.fullmatch(name) and name not in needed
        ]

    @property
    def is_current(self) -> bool:
        return not (self.missing or self.listed != self.standing or self.obsolete(self.standing))


def _read_contents(archive: Folder) -> list[Segment] | None:
    content = storage.read_if_present(archive.path(FOLDER, CONTENTS)) or b""
    try:
        version, segments = json.loads(content[len(_CALL) + 1 : -2])
        return list(map(Segment.from_json, segments)) if version == INDEX_VERSION else None
    except (ValueError, TypeError):
        return None


def _largest_first(segments: Collection[Segment]) -> list[Segment]:
    return sorted(segments, key=lambda segment: (-len(segment.entries), segment.name))


def inspect(archive: Folder, versions: Versions, damaged: Collection[str] = ()) -> State:
    listed = _read_contents(archive)
    files = {file.name: file for file in storage.list_files(archive.path(FOLDER), recursive=False)}
    known = {segment.name: segment for segment in listed or ()}
    for name, file in files.items():  # those of a run that was killed, or is under way
        is_new = _SEGMENT_FILE.fullmatch(name) and name.removesuffix(DATABASE) not in known
        if is_new and name.endswith(DATABASE):
            segment = describe(storage.read_if_present(file.path) or b"")
            known |= {segment.name: segment} if segment else {}

    sizes = {name: file.size for name, file in files.items()}
    standing, waiting = [], dict(versions)
    for segment in _largest_first(known.values()):
        if (
            segment.name not in damaged
            and all(sizes.get(segment.name + end) == size for end, size in segment.sizes.items())
            and all(waiting.get(entry.id) == entry.version for entry in segment.entries)
        ):
            standing.append(segment)
            for entry in segment.entries:
                del waiting[entry.id]
    return State(standing, sorted(waiting), listed, files)


def _to_merge(segments: list[Segment]) -> list[Segment]:
    small = (segment for segment in segments if len(segment.entries) < _SIZE_CLASSES[-1])
    classes = grouped(small, lambda segment: bisect_right(_SIZE_CLASSES, len(segment.entries)))
    return [each for alike in classes.values() if len(alike) >= _ENOUGH_TO_MERGE for each in alike]


def built(
    archive: Folder, ids: list[str], versions: Versions
) -> Iterator[tuple[Segment, dict[str, bytes]]]:
    """New segments of even size for these meetings, less any that cannot be read."""
    count = math.ceil(len(ids) / _MOST_MEETINGS)
    for part in range(count):
        some = ids[part * len(ids) // count : (part + 1) * len(ids) // count]
        if meetings := read_all(archive, some):
            yield build(meetings, versions)


def _repair(archive: Folder, state: State, versions: Versions) -> list[Segment]:
    if len(state.missing) > _MOST_MEETINGS:
        log.warning("adding %s meetings to the search index", f"{len(state.missing):,}")
    merged = _to_merge(state.standing) if state.missing else []
    segments = [segment for segment in state.standing if segment not in merged]
    # A meeting that has changed is apt to change again, so it parts from those that were beside it.
    unchanged = {
        e.id for each in state.listed or () for e in each.entries if versions.get(e.id) == e.version
    }
    changed = [id for id in state.missing if id not in unchanged]
    beside = [id for id in state.missing if id in unchanged]
    for ids in (changed, beside, sorted(entry.id for each in merged for entry in each.entries)):
        for segment, files in built(archive, ids, versions):
            for suffix, content in files.items():
                storage.write_bytes(archive.path(FOLDER, segment.name + suffix), content)
            segments.append(segment)
    segments = _largest_first(segments)
    if segments != state.listed:
        contents = script(_CALL, [INDEX_VERSION, segments])
        storage.write_bytes(archive.path(FOLDER, CONTENTS), contents)
    for file in state.obsolete(segments):
        storage.delete(file.path)
    return segments


def discard(archive: Folder) -> None:
    """Delete the index, which the next update builds again."""
    for file in storage.list_files(archive.path(FOLDER), recursive=False):
        if _SEGMENT_FILE.fullmatch(file.name):
            storage.delete(file.path)


def update(archive: Folder, versions: Versions, damaged: Collection[str] = ()) -> list[Segment]:
    """Bring search/ up to date. Returns the segments that now cover the archive."""
    for _ in range(_PASSES):
        state = inspect(archive, versions, damaged)
        for name, file in state.files.items():
            if name.endswith(PARTIAL_SUFFIX):
                storage.delete(file.path)
        if state.is_current:
            return state.standing
        try:
            segments = _repair(archive, state, versions)
        except StorageError:  # as on a full disk: what was struck or removed goes all the same
            for file in state.obsolete(state.standing):
                storage.delete(file.path)
            raise
        if segments == state.listed and not damaged:  # only unreadable meetings were missing
            break
        # A meeting may have been edited since it was read, and its old words just written back.
        versions, damaged = current_versions(archive), ()
    return segments

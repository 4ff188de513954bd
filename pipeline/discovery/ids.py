"""Ids: safe as folder names, and never shared."""

import hashlib
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from prosum.discovery.choosing import why_stray
from prosum.discovery.naming import folded
from prosum.discovery.results import Found, PassedOver
from prosum.transforms.archive.layout import FAILURE, MARKER, MEETING_FILES, REMOVED
from prosum.transforms.core.records import Failure, Source

# Backslashes, control characters, and the bytes of a name that is not UTF-8.
_UNSAFE = re.compile(r"[\\\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSAFE_ON_WINDOWS = re.compile(rf'{_UNSAFE.pattern}|[<>:"|?*]')
_RESERVED = {*MEETING_FILES, FAILURE, MARKER, REMOVED}
_MAX_NAME_BYTES = 255


def safe_id(path: str) -> str:
    """A relative path that stays inside the output folder and is no output file's name."""
    unsafe = _UNSAFE_ON_WINDOWS if sys.platform == "win32" else _UNSAFE
    escaped = unsafe.sub(lambda found: f"%{ord(found[0]) & 0xFF:02X}", path)
    names = unicodedata.normalize("NFC", escaped).split("/")
    return "/".join(_safe_name(name) for name in names if name not in ("", ".")) or "_"


def _safe_name(name: str) -> str:
    if not name.strip(". "):  # Windows reads all of these as "." or ".."
        return "_" * len(name)
    if name.lower() in _RESERVED:
        return f"{name}_"
    encoded = name.encode()
    if len(encoded) > _MAX_NAME_BYTES:
        return f"{encoded[:200].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:12]}"
    return name


def refuse_shared_ids(found: Iterable[Found]) -> Iterator[Found]:
    """Ids that differ only in case are one folder on macOS and Windows, so they clash too."""
    by_id = defaultdict(list)
    for each in found:
        if isinstance(each.result, Source):
            by_id[folded(each.result.id)].append((each.result, each))
        else:
            yield each
    for holders in by_id.values():
        meetings = []
        for source, each in holders:
            # A metadata.json in each of two input folders is no clash.
            contested = len(holders) > 1 and not source.tracks
            if contested and (reason := why_stray(source.files[0])):
                stray = PassedOver(source.files[0].path, reason)
                yield Found(each.origin, None, (*each.passed_over, stray))
            else:
                meetings.append((source, each))
        sources = [source for source, _ in meetings]
        for source, each in meetings:
            yield each if len(sources) == 1 else Found(each.origin, _clash(source, sources))


def told_apart(sources: Iterable[Source]) -> Iterator[Source | Failure]:
    """Meetings that share an id get the folders above them in it, until the ids differ."""
    sources = list(sources)
    for _ in range(max(source.origin.count("/") for source in sources)):
        holders = Counter(folded(source.id) for source in sources)
        sources = [_lengthened(each) if holders[folded(each.id)] > 1 else each for each in sources]
    found = refuse_shared_ids(Found(source.origin, source) for source in sources)
    return (each.result for each in found if each.result)


def _lengthened(source: Source) -> Source:
    above = source.origin.split("/")[: -1 - source.id.count("/")]
    return replace(source, id=safe_id("/".join([*above[-1:], source.id])))


def _clash(source: Source, holders: list[Source]) -> Failure:
    paths = ", ".join(holder.files[0].path for holder in holders[:5])
    others = f" and {len(holders) - 5} more" if len(holders) > 5 else ""
    cause = (
        f"{paths}{others} would share the id {source.id!r}: rename one, "
        "give a folder above them all as the input, or give them ids in a manifest"
    )
    return Failure(source.id, source.files[0].path, cause, "conflict")

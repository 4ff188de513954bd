"""Which meeting in the archive each source is, though it was renamed, moved or copied."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from prosum.discovery import Discovery
from prosum.transforms.archive import migration
from prosum.transforms.archive.catalog import Catalog
from prosum.transforms.archive.contents import contents_of
from prosum.transforms.archive.edits.stored import read_edits
from prosum.transforms.archive.layout import SUMMARY, Document, Folder, read_document
from prosum.transforms.archive.ownership import is_owner
from prosum.transforms.archive.utterance_table import full_record, stored_table
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.grouping import grouped
from prosum.transforms.core.records import Source
from prosum.transforms.storage import in_parallel


@dataclass
class Matches:
    sources: list[Source] = field(default_factory=list)  # each under the id that it already has
    moved: list[Source] = field(default_factory=list)
    # For a source that is new to its id: the other ids that hold, or once held, the same speech.
    originals: dict[str, list[str]] = field(default_factory=dict)


def matched(found: Discovery, archive: Folder, catalog: Catalog) -> Matches:
    return _Matcher(found, archive, catalog).matches()


class _Matcher:
    def __init__(self, found: Discovery, archive: Folder, catalog: Catalog) -> None:
        self._found, self._archive, self._catalog = found, archive, catalog
        self._rows = catalog.summaries | catalog.removed
        self._owners = {
            s.id: s for s in found.sources if s.id in self._rows and is_owner(s, self._rows[s.id])
        }
        self._unclaimed = {id: row for id, row in self._rows.items() if id not in self._owners}
        self._digests = cache(_digests)

    def matches(self) -> Matches:
        by_place = {id: row["origin"] for id, row in self._unclaimed.items()}
        by_name = grouped(by_place, lambda id: _last(by_place[id]))
        matches = Matches()
        new: list[Source] = []
        for source in self._found.sources:
            here = [id for id in by_name[_last(source.origin)] if by_place[id] == source.origin]
            if source.id not in self._owners and (own := self._claim(source, here)):
                source = self._owners[own] = replace(source, id=own)
            is_new = self._owners.get(source.id) is not source
            (new if is_new else matches.sources).append(source)

        changed = [s for s in matches.sources if not _has_versions(s, self._rows[s.id])]
        if self._is_guarded:
            in_parallel(self._digests, [*new, *changed], *(s.paths[0] for s in [*new, *changed]))
        for source in new:
            # The mark that an earlier release left can learn what its files hold only if it moves.
            marks = [id for id in self._with_version(source) if id in self._catalog.removed]
            ids = (id for id in [*by_name[_last(source.origin)], *marks] if self._moved(source, id))
            if own := self._claim(source, ids):
                source = replace(source, id=own)
                matches.moved.append(source)
            changed.append(source)
            matches.sources.append(source)
        for source in changed if self._is_guarded else ():
            holders = self._holding(source)
            if holders and source.id not in {*holders} & self._rows.keys():
                matches.originals[source.id] = [id for id in holders if id != source.id]
        matches.sources.sort(key=lambda source: source.id)
        return matches

    @property
    def _is_guarded(self) -> bool:
        return bool(self._catalog.edits or self._catalog.removed)

    def _claim(self, source: Source, ids: Iterable[str]) -> str | None:
        for id in sorted(ids, key=lambda id: id != source.id):
            # A manifest's ids stand.
            if id in self._unclaimed and (id == source.id or source.id not in self._found.listed):
                del self._unclaimed[id]
                return id
        return None

    def _moved(self, source: Source, id: str) -> bool:
        """Under another id, a copy is another meeting for as long as the original is there."""
        if not (row := self._unclaimed.get(id)):
            return False
        if not row["source_versions"]:
            summary = read_document(self._archive.meeting(id, SUMMARY)) or {}
            record = full_record(stored_table(self._archive, id), summary)
            is_same = migration.has_first_release_files(source, record)
        else:  # a file keeps its size and time when it is moved, so it need not be opened
            is_same = source.files[0].version in row["source_versions"] or not set(
                self._digests(source) if row["digests"] else ()
            ).isdisjoint(row["digests"] or ())
        return is_same and (
            id == source.id or not any(map(self._found.exists, row["source_files"]))
        )

    def _holding(self, source: Source) -> list[str]:
        by_content = {id for digest in self._digests(source) for id in self._by_digest[digest]}
        return sorted({*by_content, *self._with_version(source)})

    def _with_version(self, source: Source) -> list[str]:
        return self._by_version[source.files[0].version]

    @cached_property
    def _by_version(self) -> dict[str, list[str]]:
        """An earlier release stored no digests, and its files may have gone to other names."""
        ids = defaultdict(list)
        for id, row in self._unclaimed.items():
            for version in (row["digests"] is None and row["source_versions"]) or ():
                ids[version].append(id)
        return ids

    @cached_property
    def _by_digest(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id in self._rows.keys() | self._catalog.edits.keys():
            for digest in self._digests_held(id):
                ids[digest].append(id)
        return ids

    def _digests_held(self, id: str) -> list[str]:
        row: Document | None = self._rows.get(id)
        if row is None:  # its edits outlast it
            outlines = (edit.outline for edit in read_edits(self._archive, id).values())
            return [digest for each in outlines if each for digest in each.contents.digests]
        matters = id in self._catalog.edits or id in self._catalog.removed
        owner = self._owners.get(id)
        if row["digests"] is None and matters and owner and _has_versions(owner, row):
            return self._digests(owner)  # an earlier release stored none
        return row["digests"] or []


def _digests(source: Source) -> list[str]:
    with suppress(InputError):  # the job will report it
        return contents_of(source).digests
    return []


def _has_versions(source: Source, row: Document) -> bool:
    return [file.version for file in source.files] == row["source_versions"]


def _last(path: str) -> str:
    return path.rpartition("/")[2]

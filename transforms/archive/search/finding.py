"""From a query to the lines that match it, best first."""

import heapq
import math
import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.search import upkeep
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.query import Part
from prosum.transforms.archive.search.segment import DATABASE, Entry, Segment, in_memory
from prosum.transforms.archive.search.stored import current_versions
from prosum.transforms.archive.search.terms import JOINED, joined
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.reporting import log
from prosum.transforms.text.language import stem

_Result = TypeVar("_Result")
_MATCHES = """
SELECT level, voice, row FROM said CROSS JOIN lines ON lines.id = said.rowid
WHERE said MATCH ? {} ORDER BY said.rowid
"""
# Languages that write "Messebudget" as one word. In others, "range" is not meant in "strange".
_COMPOUNDING = ("danish", "dutch", "finnish", "german", "norwegian", "swedish")
_COMPOUNDS = "SELECT term FROM forms WHERE language = ? AND (stem GLOB ? OR term GLOB ?)"
_SHORTEST_PART = 4  # letters
_MOST_PARTIAL = 30_000  # lines that are weighed when none has every word


class Place(NamedTuple):
    meeting: str
    row: int


class _Damaged(Exception):
    """The named segment cannot be read: it is corrupt, or another run has just replaced it."""


@dataclass(eq=False)
class _Reader:
    """One segment, as far as the filters admit it."""

    segment: Segment
    database: sqlite3.Connection
    condition: str  # on the voice

    @cached_property
    def _meetings(self) -> list[Entry]:
        return [entry for entry, _ in self.segment.voices]

    def _rows(self, statement: str, *values: object) -> Iterator[Any]:
        try:
            for row in self.database.execute(statement, values):  # noqa: UP028
                yield row  # `yield from` would close the cursor, perhaps after its database
        except sqlite3.DatabaseError as error:
            raise _Damaged(self.segment.name) from error

    def forms(self, term: str) -> set[str]:
        """The terms here that share this one's stem, are compounds of it, or are it divided."""
        statement = "SELECT term FROM forms WHERE language = ? AND stem = ?"
        found = [self._rows(statement, JOINED, term)]
        for name in self.segment.languages:
            found.append(self._rows(statement, name, root := stem(term, name)))
            if name in _COMPOUNDING and len(root) >= _SHORTEST_PART:
                found.append(self._rows(_COMPOUNDS, name, f"???*{root}", f"{term}???*"))
        return {term, *(form for rows in found for (form,) in rows)}

    def expression(self, part: Part, by_stem: bool) -> str:
        """Terms hold only letters and digits, so FTS5 sees no syntax but ours."""
        *opening, last = part.terms
        is_loose = by_stem and not part.is_quoted
        phrases = [" ".join([*opening, end]) for end in (self.forms(last) if is_loose else [last])]
        if is_loose and (whole := joined(part.terms)):
            phrases += self.forms(whole)
        return "({})".format(" OR ".join(f'"{phrase}"' for phrase in phrases))

    def matches(self, parts: Sequence[Part], by_stem: bool) -> Iterator[tuple[int, Entry, int]]:
        """The level, meeting and row of each line that has all the parts, best first."""
        expression = " AND ".join(self.expression(part, by_stem) for part in parts)
        for level, voice, row in self._rows(_MATCHES.format(self.condition), expression):
            yield level, self._meetings[voice], row


class Index:
    """The archive's index, narrowed by filters. Segments are opened when first searched."""

    def __init__(
        self, archive: Folder, filters: Filters, damaged: set[str], opened: ExitStack
    ) -> None:
        self._archive, self._filters, self._opened = archive, filters, opened
        self._segments, self._unwritten = _segments(archive, damaged)
        everything = [entry for segment in self._segments for entry in segment.entries]
        self.entries = {entry.id: entry for entry in filters.apply(everything)}

    def _connect(self, segment: Segment) -> sqlite3.Connection:
        path = self._archive.path(upkeep.FOLDER, segment.name + DATABASE)
        try:
            if content := self._unwritten.get(segment.name):
                return in_memory(content)
            if storage.is_remote(path):
                return in_memory(storage.read_if_present(path) or b"")
            # SQLite refuses a host in the URI, so a share's server stays in the path.
            uri = "file:///" + quote(os.fsencode(path.removeprefix("/")), safe="/:")
            return sqlite3.connect(f"{uri}?immutable=1&mode=ro", uri=True)
        except sqlite3.DatabaseError as error:
            raise _Damaged(segment.name) from error

    def _open(self, segment: Segment) -> _Reader | None:
        voices = segment.voices
        admitted = [
            voice
            for voice, (entry, speaker) in enumerate(voices)
            if entry.id in self.entries and self._filters.admits(speaker)
        ]
        if not admitted:
            return None
        database = self._opened.enter_context(closing(self._connect(segment)))
        condition = f"AND voice IN ({','.join(map(str, admitted))})"
        return _Reader(segment, database, condition if len(admitted) < len(voices) else "")

    @cached_property
    def _readers(self) -> list[_Reader]:
        readers = storage.in_parallel(self._open, self._segments, self._archive.root)
        return list(filter(None, readers))

    def forms(self, parts: Sequence[Part]) -> set[str]:
        """Every term by which a line may have matched."""
        loose = [part.terms for part in parts if not part.is_quoted]
        ends = {end for each in loose for end in (each[-1], joined(each)) if end}
        found = (f.split() for reader in self._readers for end in ends for f in reader.forms(end))
        return {term for part in parts for term in part.terms}.union(*found)

    def with_all(self, parts: Sequence[Part]) -> Iterator[Place]:
        """Lines with the words in a row, then with the words as typed, then with their stems."""
        if not parts:
            return
        in_a_row = Part(tuple(term for part in parts for term in part.terms), True)
        distinct = list(dict.fromkeys(parts))
        tiers = [([in_a_row], False)] if len(parts) > 1 else []
        tiers += [(distinct, False), (distinct, True)]
        seen = set()
        for wanted, by_stem in tiers:
            found = (reader.matches(wanted, by_stem) for reader in self._readers)
            for _, entry, row in heapq.merge(*found, key=lambda hit: (hit[0], hit[1].recency)):
                if (place := Place(entry.id, row)) not in seen:
                    seen.add(place)
                    yield place

    def weighed(
        self, parts: Sequence[Part], most: int
    ) -> Iterator[tuple[float, list[tuple[str, int]]]]:
        """For each part, its rarity (IDF) and its lines: the best, if all come to over `most`."""
        lines = sum(reader.segment.lines for reader in self._readers)
        for part in dict.fromkeys(parts):
            share = most / len(parts) / max(lines, 1)
            found = [
                (entry.id, row)
                for reader in self._readers
                for _, entry, row in islice(
                    reader.matches([part], True), math.ceil(share * reader.segment.lines)
                )
            ]
            yield math.log(1 + lines / (1 + len(found))), found

    def with_some(self, parts: Sequence[Part]) -> Iterator[Place]:
        """Lines with some of the parts: those with the most, and the rarest, first."""
        scores: dict[tuple[str, int], float] = defaultdict(float)
        for rarity, found in self.weighed(parts, _MOST_PARTIAL):
            for place in found:
                scores[place] += rarity
        return (Place(*place) for place in sorted(scores, key=scores.__getitem__, reverse=True))


def _segments(archive: Folder, damaged: set[str]) -> tuple[list[Segment], dict[str, bytes]]:
    """Segments for the meetings as they are now, and the databases that could not be saved."""
    versions = current_versions(archive)
    try:
        return upkeep.update(archive, versions, damaged), {}
    except StorageError as error:
        state = upkeep.inspect(archive, versions, damaged)
        log.warning("the search index is out of date, so this is slower: %s", error)
    segments, unwritten = state.standing, {}
    for segment, files in upkeep.built(archive, state.missing, versions):
        segments.append(segment)
        unwritten[segment.name] = files[DATABASE]
    return segments, unwritten


def consult(archive: Folder, filters: Filters, ask: Callable[[Index], _Result]) -> _Result:
    """Ask the index, which is first mended if it is missing, behind the meetings, or damaged."""
    archive.require()
    damaged: set[str] = set()
    while True:
        try:
            with ExitStack() as opened:
                return ask(Index(archive, filters, damaged, opened))
        except _Damaged as error:
            if error.args[0] in damaged:
                folder = archive.path(upkeep.FOLDER)
                raise StorageError(f"cannot read {folder}: {error.__cause__}") from error
            damaged.add(error.args[0])

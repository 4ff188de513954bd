"""A search's results, with their words read from the meetings themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.finding import Index, Place, consult
from prosum.transforms.archive.search.query import Part, parse
from prosum.transforms.archive.search.segment import Entry
from prosum.transforms.archive.search.stored import Line, lines_of, read_table
from prosum.transforms.core.grouping import grouped
from prosum.transforms.core.reporting import log
from prosum.transforms.storage import in_parallel
from prosum.transforms.text.english import STOP_WORDS


class Hit(NamedTuple):
    meeting: Entry
    line: Line
    before: Line | None
    after: Line | None

    def to_dict(self) -> dict[str, Any]:
        """As `prosum search --json` prints it."""
        return {
            "meeting": self.meeting.id,
            **_fields(self.line),
            "title": self.meeting.title,
            "date": self.meeting.date,
            "date_is_guess": self.meeting.date_is_guess,
            "selected": self.line.selected,
            "recognized": self.line.recognized,
            "before": self.before and _fields(self.before),
            "after": self.after and _fields(self.after),
        }


def _fields(line: Line) -> dict[str, Any]:
    return {"start": line.start, "end": line.end, "speaker": line.speaker, "text": line.text}


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    has_more: bool
    is_partial: bool  # no line has every word, so these have some
    terms: set[str]  # that may have matched
    searched: list[Entry]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, place: int) -> Hit:
        return self.hits[place]


def _telling(parts: Sequence[Part]) -> list[Part]:
    """The words worth finding without the others. A quoted phrase is never optional."""
    if len(set(parts)) < 2 or any(part.is_quoted for part in parts):
        return []
    return [part for part in parts if "'".join(part.terms) not in STOP_WORDS]


def _hits(archive: Folder, places: list[Place], entries: dict[str, Entry]) -> Iterator[Hit]:
    by_meeting = grouped(places, lambda place: place.meeting)

    def read(meeting: str) -> dict[Place, Hit]:
        table = read_table(archive, meeting)
        found = {}
        for _, row in by_meeting[meeting]:
            if table is not None and row < len(table):  # unless it is being rewritten just now
                near = lines_of(table[max(row - 1, 0) : row + 2])
                before, line, after = [*([] if row else [None]), *near, None][:3]
                assert line is not None
                found[Place(meeting, row)] = Hit(entries[meeting], line, before, after)
        return found

    found = in_parallel(read, by_meeting, archive.root)
    hits = {place: hit for each in found for place, hit in each.items()}
    return (hits[place] for place in places if place in hits)


def search(archive: Folder, query: str, filters: Filters, limit: int | None = None) -> Results:
    parts = parse(query)
    one_more = None if limit is None else limit + 1

    def ask(index: Index) -> Results:
        complete = list(islice(index.with_all(parts), one_more))
        wanted = parts if complete else _telling(parts)
        places = complete or list(islice(index.with_some(wanted), one_more))
        return Results(
            list(_hits(archive, places[:limit], index.entries)),
            has_more=len(places) == one_more,
            is_partial=bool(places and not complete),
            terms=index.forms(wanted),
            searched=list(index.entries.values()),
        )

    results = consult(archive, filters, ask)
    if strangers := filters.strangers_in(results.searched):  # each hit names its meeting
        log.warning("%s", strangers)
    return results

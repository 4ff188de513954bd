"""What a digest chooses among: outcomes as they were quoted, and whole sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from prosum.transforms.archive.digest.subject import COMMON
from prosum.transforms.archive.layout import Document
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.stored import Line, Stored
from prosum.transforms.archive.search.terms import terms
from prosum.transforms.core.intervals import overlaps
from prosum.transforms.core.settings import Unit
from prosum.transforms.core.words import split_words
from prosum.transforms.summary.budget import WORDS_PER_SECOND
from prosum.transforms.text.english import FILLERS
from prosum.transforms.text.sentences import join_phrases
from prosum.transforms.text.unfinished import is_unfinished

_LONGEST_PAUSE, _LONGEST_SENTENCE = 1.5, 200  # seconds; characters
_ASIDES = frozenset("alright and but i kay oh ok okay right so well yeah yep yes".split())


def cost(line: Line, unit: Unit) -> float:
    seconds = line.end - line.start
    if unit == "seconds":
        return seconds
    return len(split_words(line.text)) if line.text else seconds * WORDS_PER_SECOND


@dataclass(frozen=True, eq=False)
class Excerpt:
    meeting: Stored
    rows: list[int]
    kind: str | None = None  # "decision" or "action"
    listed: Document = field(default_factory=dict)  # an outcome's entry in summary.json

    @cached_property
    def lines(self) -> list[Line]:
        return [self.meeting.lines[row] for row in self.rows]

    @cached_property
    def text(self) -> str:
        said = [line.text for line in self.lines if line.text]
        return self.listed.get("text") or join_phrases(said)

    @cached_property
    def when(self) -> tuple[str, str, int]:
        """Sorts as the digest is read."""
        summary = self.meeting.summary
        return summary["date"] or summary["modified"], self.meeting.id, self.rows[0]

    @property
    def rank(self) -> int:
        return min(line.rank for line in self.lines)

    @property
    def is_aside(self) -> bool:
        """One common word, only the likes of "Yeah, okay", or sound under another's words."""
        if not self.text:
            row, own = self.rows[0], self.lines[0]
            nearby = self.meeting.lines[max(row - 2, 0) : row + 3]
            worded = np.reshape([(line.start, line.end) for line in nearby if line.text], (-1, 2))
            return overlaps(worded, own.start, own.end).clip(0).sum() > (own.end - own.start) / 2
        said = {term for term in terms(self.text) if term not in FILLERS}
        return (COMMON if len(said) == 1 else _ASIDES).issuperset(said)

    def cost(self, unit: Unit) -> float:
        return sum(cost(line, unit) for line in self.lines)


def outcomes_of(meeting: Stored, filters: Filters) -> list[Excerpt]:
    """Each is quoted whole, for anyone who speaks in it or is to do it."""
    outcomes = (Excerpt(meeting, each["rows"], each["kind"], each) for each in meeting.outcomes)
    return [
        outcome
        for outcome in outcomes
        if filters.admits(outcome.listed.get("owner"))
        or any(filters.admits(line.speaker) for line in outcome.lines)
    ]


def sentences_of(
    meeting: Stored, rows: Iterable[int], filters: Filters, outcomes: Iterable[Excerpt]
) -> list[Excerpt]:
    """The rows that none of the outcomes quotes, joined where a speaker's sentence runs on."""
    lines = meeting.lines
    quoted = {row for outcome in outcomes for row in outcome.rows}
    latest: dict[str | None, list[int]] = {}  # a listener's "mm" does not end a sentence
    sentences: list[list[int]] = []
    for row in sorted(set(rows) - quoted):
        line = lines[row]
        if filters.admits(line.speaker):
            opening = latest.get(line.speaker)
            if not (opening and _runs_on(lines, opening, row)):
                sentences.append(opening := [])
            opening.append(row)
            latest[line.speaker] = opening
    return [Excerpt(meeting, sentence) for sentence in sentences]


def _runs_on(lines: list[Line], opening: list[int], row: int) -> bool:
    last, line = lines[opening[-1]], lines[row]
    return bool(
        last.text
        and line.text
        and line.start - last.end < _LONGEST_PAUSE
        and all(between.speaker != line.speaker for between in lines[opening[-1] + 1 : row])
        and sum(len(lines[each].text or "") for each in opening) < _LONGEST_SENTENCE
        and is_unfinished(last.text, line.text)
    )

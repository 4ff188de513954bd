"""From a meeting's best lines to minutes whose every line has been checked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from prosum.transforms.core.errors import TransientError
from prosum.transforms.core.records import Indices, Meeting, Ranking
from prosum.transforms.core.wording import plain
from prosum.transforms.minutes import prompts
from prosum.transforms.minutes.checking import Checker
from prosum.transforms.minutes.server import Server, TooLong
from prosum.transforms.ranking.shortlist import shortlist_order

_READ_WHOLE = 1000  # words; so short a meeting costs too little to be worth cutting
_WORDS_FOR_AN_HOUR, _FEWEST_WORDS = 350, 120
_MOST_CITES, _LONGEST_LINE = 6, 600
_FEWEST_ROWS = 4  # in a part
_MOST_REQUESTS = 40  # for a meeting


class Line(NamedTuple):
    kind: str
    cites: tuple[int, ...]  # rows
    text: str | None  # None where it failed its check, so that its quotation is shown
    owner: str | None = None
    due: str | None = None


def words_to_read(words: int, share: float) -> float:
    return min(max(share * words, _READ_WHOLE), words)


def words_to_write(meeting: Meeting) -> float:
    return max(_FEWEST_WORDS, _WORDS_FOR_AN_HOUR * (meeting.seconds / 3600) ** 0.5)


def shortlist(meeting: Meeting, ranking: Ranking, share: float) -> list[int]:
    """The rows that minutes are likeliest to rest on, whatever the summary's budget."""
    order = shortlist_order(meeting, ranking)
    words = meeting.word_counts[order]
    is_taken = words.cumsum() - words < words_to_read(words.sum(), share)
    return sorted(order[is_taken & (words > 0)].tolist())


def estimated_tokens(words: int, share: float) -> int:
    """With the prompt, and the lines' numbers and speakers."""
    return int(round(len(prompts.WRITE) / 4 + 1.6 * words_to_read(words, share), -2))


class Drafter:
    def __init__(
        self, server: Server, meeting: Meeting, checker: Checker, topics: Indices, own: str | None
    ) -> None:
        self._server, self._meeting, self._topics = server, meeting, topics
        self._own = prompts.TERMS.format(", ".join(checker.terms)) if checker.terms else ""
        self._own += prompts.OWN + own if own else ""
        self._checker = checker
        self._requests = 0

    def draft(self, rows: list[int]) -> tuple[str | None, list[Line]]:
        """The overview, if it passes its check, and the lines."""
        overviews, parts = zip(*self._parts(rows, words_to_write(self._meeting)), strict=True)
        overview, lines = overviews[0], [line for part in parts for line in part]
        if not lines:
            raise TransientError("the writer cited no line of the meeting")
        if len(parts) > 1:
            overview, lines = self._joined(lines)
        is_sound = overview and not self._checker.unsupported(overview, rows)
        return overview if is_sound else None, lines

    def _ask(self, system: str, user: str, schema: dict[str, Any]) -> dict[str, Any]:
        self._requests += 1
        if self._requests > _MOST_REQUESTS:
            raise TransientError("the writer's context is too small for so long a meeting")
        return self._server.ask(system + self._own, user, schema)

    def _parts(self, rows: list[int], words: float) -> Iterator[tuple[str | None, list[Line]]]:
        """What outgrows the context is halved, at the change of topic nearest to its middle."""
        try:
            yield self._part(rows, words)
        except TooLong:
            if len(rows) < 2 * _FEWEST_ROWS:
                raise
            middle = len(rows) // 2
            changes = (np.flatnonzero(np.diff(self._topics[rows])) + 1).tolist()
            near = [place for place in changes if abs(place - middle) <= len(rows) / 4]
            cut = min(near, key=lambda place: abs(place - middle), default=middle)
            for half in (rows[:cut], rows[cut:]):
                yield from self._parts(half, max(words * len(half) / len(rows), 40))

    def _part(self, rows: list[int], words: float) -> tuple[str | None, list[Line]]:
        system, transcript = (
            prompts.WRITE.format(words=round(int(words), -1)),
            self._transcript(rows),
        )
        reply = self._ask(system, transcript, prompts.MINUTES)
        lines = _lines_in(reply)
        failed = {line: why for line in lines if (why := self._fault(line, rows))}
        if failed:
            listed = "\n".join(
                f"{e.kind} {list(e.cites)}: {e.text} ({why})" for e, why in failed.items()
            )
            try:
                asked = f"{transcript}\n\nFailed:\n{listed}"
                again = _lines_in(self._ask(system + prompts.MEND, asked, prompts.MINUTES))
            except TooLong:
                again = []
            lines = [line for line in lines if line not in failed]
            again = [line for line in again if line not in lines and not self._fault(line, rows)]
            lines += again[: len(failed)]
            lines += _quotations(list(failed), again, rows) if len(again) < len(failed) else []
        return _text(reply.get("overview")), sorted(map(self._with_sure_details, lines), key=_place)

    def _transcript(self, rows: list[int]) -> str:
        lines = []
        for before, row in pairwise([rows[0] - 1, *rows]):
            said = self._meeting.utterances[row]
            speaker = f"{plain(said.speaker)}: " if said.speaker else ""
            lines += ["..."] * (row > before + 1) + [f"{row} {speaker}{plain(said.text or '')}"]
        return "\n".join(lines)

    def _fault(self, line: Line, rows: Sequence[int]) -> str | None:
        if not line.text or not line.cites or not set(line.cites) <= set(rows):
            return "it does not cite lines of the transcript"
        missing = self._checker.unsupported(line.text, line.cites)
        return f"not said there: {', '.join(missing)}" if missing else None

    def _with_sure_details(self, line: Line) -> Line:
        owner, due = (
            each
            if each and line.kind == "action" and self._checker.is_said(each, line.cites)
            else None
            for each in (line.owner, line.due)
        )
        return line._replace(owner=owner, due=due)

    def _joined(self, lines: list[Line]) -> tuple[str | None, list[Line]]:
        """Only now can a decision be seen to be reversed in a later part."""
        texts = (
            line.text or self._transcript(list(line.cites)).replace("\n", " ") for line in lines
        )
        listed = (
            f"{n} {line.kind}: {text}"
            for n, (line, text) in enumerate(zip(lines, texts, strict=True))
        )
        reply = self._ask(prompts.JOIN, "\n".join(listed), prompts.JOINED)
        outdated = _numbers(reply.get("outdated"))
        kept = [line for n, line in enumerate(lines) if line.kind == "point" or n not in outdated]
        return _text(reply.get("overview")), kept or lines


def _quotations(failed: list[Line], mended: list[Line], rows: list[int]) -> Iterator[Line]:
    """For the lines that nothing mended, what they cite, if that exists."""
    taken = {row for line in mended for row in line.cites}
    for line in failed:
        cites = tuple(row for row in line.cites if row in rows)
        if cites and taken.isdisjoint(cites):
            yield Line(line.kind, cites, None)


def _place(line: Line) -> tuple[int, ...]:
    return line.cites


def _lines_in(reply: dict[str, Any]) -> list[Line]:
    if not isinstance(given := reply.get("lines"), list):
        raise TransientError("the writer's reply does not follow the schema")
    lines = (
        Line(
            each["kind"] if each.get("kind") in prompts.KINDS else "point",
            _numbers(each.get("cites"))[:_MOST_CITES],
            *(_text(each.get(name)) for name in ("text", "owner", "due")),
        )
        for each in given
        if isinstance(each, dict)
    )
    return list(dict.fromkeys(lines))


def _numbers(value: object) -> tuple[int, ...]:
    return tuple(sorted({n for n in value if type(n) is int})) if isinstance(value, list) else ()


def _text(value: object) -> str | None:
    return plain(value) or None if isinstance(value, str) and len(value) <= _LONGEST_LINE else None

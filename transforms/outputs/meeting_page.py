"""The page for one meeting, which the report and the explorer fill differently.

The outcomes come first. Below them every line stands in time order, which is the order of play.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from prosum.transforms.core.records import Seconds, Utterance
from prosum.transforms.core.wording import place
from prosum.transforms.outputs import outline, reel, timeline
from prosum.transforms.outputs.page import page
from prosum.transforms.summary.records import Passage, Quotation, Summary
from prosum.transforms.text.codes import language_code

_STYLES = ("meeting.css", "timeline.css", "player.css")
_SCRIPTS = (
    "lines.js",
    "sound.js",
    "playlist.js",
    "player.js",
    "files.js",
    "links.js",
    "clipboard.js",
)


@dataclass(frozen=True)
class Recording:
    """A file that the page plays, and what tells it from others if the reader must find it."""

    name: str
    address: str
    size: int
    seconds: tuple[Seconds, Seconds]  # it lasts at least and at most this long
    is_video: bool = False
    start: Seconds | None = None  # only for one of several parts that follow each other


@dataclass(frozen=True)
class Line:
    """A passage as the page's script sees it."""

    passage: Passage
    place: int  # the length slider keeps it from this position on
    quotation: int | None  # the first row of the outcome that quotes it
    pieces: Sequence[Mapping[str, float]]  # its utterances: see lines.js


@dataclass(frozen=True)
class Part:
    heading: str
    detail: str | None
    lines: Sequence[Line]


def _language(summary: Summary) -> str:
    """Of the words, for hyphens, glyphs and screen readers. With none, that of the page's own."""
    meeting = summary.meeting
    if not any(meeting.tokens):
        return "en"
    given = summary.settings.asr_language if any(u.recognized for u in meeting.utterances) else None
    return given or language_code(meeting.tokens) or "und"


def meeting_page(
    summary: Summary,
    template: str,
    passages: Sequence[Passage],
    *,
    only_heading: str,
    shifts: Mapping[int, Seconds],
    recordings: Sequence[Recording],
    media: Sequence[str],
    links: Mapping[str, str],
    assets: Sequence[str],
    **values: Any,
) -> bytes:
    """A passage is either quoted whole as an outcome, or not at all.

    `shifts` moves a row from the meeting's time to the recordings', `media` says where those may
    come from, and `links` labels the files beside this page.
    """
    meeting = summary.meeting
    lanes = timeline.lanes(meeting)
    lane_numbers = {lane.speaker: number for number, lane in enumerate(lanes)}
    lines = _lines(summary, passages, shifts, lane_numbers)
    groups = outline.by_topic(passages, summary.sections, meeting.lines, only_heading)
    folder = os.fsencode(summary.source.id)
    depth = folder.count(b"/") + 1
    return page(
        template,
        (*_STYLES, *_SCRIPTS, "meeting.js", *assets),
        # The script plays a file that the reader chooses, or the embedded one, through a blob.
        [*media, "blob:"] if recordings else [],
        connect=["'self'"],
        language=_language(summary),
        title=summary.title,
        opening=outline.opening_of(summary),
        legend=outline.legend(groups),
        parts=[Part(g.heading, g.detail, [lines[p] for p in g.passages]) for g in groups],
        status=outline.status,
        cited=summary.minutes and partial(_cited, summary),
        lines=list(lines.values()),
        chosen=max((line.place for p, line in lines.items() if _is_chosen(summary, p)), default=0),
        seconds=meeting.seconds or 1,
        sections=summary.sections,
        lanes=lanes,
        lane_numbers=lane_numbers,
        curve=timeline.importance_curve(meeting, summary.ranking.scores),
        ticks=timeline.ticks(meeting.seconds),
        used=[each for each in summary.ranking.used if each != "timing" or not meeting.lines],
        place=partial(place, lines=meeting.lines),
        recordings=recordings,
        links={"../" * (depth + 1) + "index.html": "All meetings", **links},
        # Enough for the page to know its own folder, and too little to name it.
        folder={"depth": depth, "sum": sum(folder) % 251},
        WIDTH=timeline.WIDTH,
        CURVE_HEIGHT=timeline.CURVE_HEIGHT,
        **values,
    )


def quoted_rows(summary: Summary) -> dict[int, int]:
    """Each row that an outcome quotes -> that outcome's first row. Minutes quote none."""
    if summary.minutes:
        return {}
    return {row: each.indices[0] for each in summary.listed for row in each.indices}


def cited_rows(summary: Summary) -> set[int]:
    return {row for line in summary.listed for row in line.indices} if summary.minutes else set()


def _cited(summary: Summary, line: Quotation) -> list[Utterance]:
    return [summary.meeting.utterances[row] for row in line.indices]


def _is_chosen(summary: Summary, passage: Passage) -> bool:
    return bool(summary.selected[passage.indices[0]])


def _lines(
    summary: Summary,
    passages: Sequence[Passage],
    shifts: Mapping[int, Seconds],
    lane_numbers: Mapping[str | None, int],
) -> dict[Passage, Line]:
    starts, ends = reel.with_margins(summary.meeting)
    quoted = quoted_rows(summary)
    cited = cited_rows(summary)  # they stay at any length, or a written line could not be played
    by_worth = sorted(
        (
            p
            for p in passages
            if not quoted.keys() >= set(p.indices) and cited.isdisjoint(p.indices)
        ),
        key=lambda passage: (not _is_chosen(summary, passage), not passage.key, passage.rank),
    )
    places = {passage: at for at, passage in enumerate(by_worth, 1)}

    def piece(row: int) -> dict[str, float]:
        utterance, shift = summary.meeting.utterances[row], shifts.get(row, 0)
        times = {"start": utterance.start, "end": utterance.end, "shift": shift}
        times |= {"from": starts[row] + shift, "to": ends[row] + shift}
        rounded = {name: round(float(time), 3) for name, time in times.items()}
        return {**rounded, "lane": lane_numbers[utterance.speaker]}

    return {
        passage: Line(
            passage,
            places.get(passage, 0),
            None if passage in places else quoted.get(passage.indices[0]),
            list(map(piece, passage.indices)),
        )
        for passage in passages
    }

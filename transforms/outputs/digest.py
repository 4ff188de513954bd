"""A digest of many meetings, for a terminal or as Markdown, JSON or a page."""

import base64
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from prosum.transforms.core.records import Lines, Seconds
from prosum.transforms.core.version import FORMAT_VERSION
from prosum.transforms.core.wording import calendar_date, counted, length, place, plain, wrapped
from prosum.transforms.outputs.markdown import escape
from prosum.transforms.outputs.outline import RECOGNIZED
from prosum.transforms.outputs.page import page
from prosum.transforms.storage.seals import BLANK, sealed, with_comment

_HEADINGS = {"decision": "Decisions", "action": "Next steps", None: "Also said"}
_AUTOMATIC = (
    "Only clear decisions and next steps are listed. They are picked automatically: "
    "some may be wrong, and there may have been others."
)
_WRITTEN = "A language model wrote the outcomes that name no speaker, and may have erred."
# The three forms as they were written before they carried a seal.
UNSEALED = re.compile(
    r"# Digest(?:: .*)?\n\n(?:Nothing was found\.|.* · .* from [\d,]+ meetings?)\n"
    r"(?:\n\*.*\*\n)*(?:\n## (?:Decisions|Next steps|Also said)\n"
    r"|\n###? .* · .*\n\n(?:- `[\d:]+` .*\n)+)*"
    r'|\{\n "format_version": \d+,\n "about": .*,\n "meetings": \[(?s:.*)\]\n\}\n'
    r"|<!doctype html>\n(?:<.*\n){8}<title>Digest.*\n"
    r'<link rel="icon" href="data:(?s:.*)</html>\n?'.encode()
)


class QuotedMeeting(NamedTuple):
    """The meeting that a point comes from."""

    id: str
    title: str
    date: str
    date_is_guess: bool
    report: str | None  # its address, if the meeting has one
    lines: Lines = ()

    @property
    def when(self) -> str:
        return calendar_date(self.date) + " (a guess)" * self.date_is_guess


class Spoken(NamedTuple):
    start: Seconds
    end: Seconds
    speaker: str | None
    text: str | None
    recognized: bool


@dataclass(frozen=True)
class Point:
    """A line of the digest."""

    meeting: QuotedMeeting
    kind: str | None  # "decision" or "action"
    text: str  # for display; empty where the meeting has no words
    utterances: tuple[Spoken, ...]
    plays: tuple[Seconds, Seconds] | None  # in the digest's sound
    # Of an action: who will do it, by when in the speaker's words, and whether it has been done.
    owner: str | None
    due: str | None
    done: bool
    written: bool  # by a language model, from the utterances

    @property
    def start(self) -> Seconds:
        return self.utterances[0].start

    @property
    def end(self) -> Seconds:
        return max(utterance.end for utterance in self.utterances)

    @property
    def place(self) -> str:
        return place(self.start, self.meeting.lines)

    @property
    def speaker(self) -> str | None:
        return None if self.written else self.utterances[0].speaker

    @property
    def words(self) -> str:
        return self.text or f"{length(self.end - self.start)} with no transcript"

    @property
    def status(self) -> str:
        known = [self.owner and f"Owner: {self.owner}", self.due and f"Due: {self.due}"]
        return "; ".join(filter(None, [*known, "Done" * self.done]))


class Chapter(NamedTuple):
    heading: str | None
    meetings: list[tuple[QuotedMeeting, list[Point]]]


@dataclass(frozen=True)
class Digest:
    about: str | None
    speakers: tuple[str, ...]  # that it was narrowed to
    points: tuple[Point, ...]  # by date, then time
    notes: tuple[str, ...]
    sound: bytes  # MP3; empty if there is none

    @property
    def title(self) -> str:
        narrowed = [*filter(None, [self.about]), *self.speakers]
        return f"Digest: {', '.join(narrowed)}" if narrowed else "Digest"

    @property
    def meetings(self) -> list[QuotedMeeting]:
        return list(dict.fromkeys(point.meeting for point in self.points))

    @property
    def facts(self) -> list[str]:
        if not self.points:
            return ["Nothing was found."]
        days = dict.fromkeys(calendar_date(self.meetings[end].date[:10]) for end in (0, -1))
        seconds = sum(point.plays[1] - point.plays[0] for point in self.points if point.plays)
        return [
            " to ".join(days),
            f"{counted(len(self.points), 'line')} from {counted(len(self.meetings), 'meeting')}",
            *[f"{length(seconds)} to play"] * bool(self.sound),
        ]

    @property
    def caveats(self) -> list[str]:
        is_recognized = any(each.recognized for point in self.points for each in point.utterances)
        return [
            *self.notes,
            *[f"Some words are {RECOGNIZED} and may be wrong."] * is_recognized,
            *[_WRITTEN] * any(point.written for point in self.points),
        ]

    @property
    def preface(self) -> list[str]:
        """A list that is short or missing must not read as "nothing was decided"."""
        return [*[_AUTOMATIC] * bool(self.points), *self.caveats]

    @property
    def chapters(self) -> list[Chapter]:
        """Outcomes come first."""
        if not any(point.kind for point in self.points):
            held: dict[str | None, list[Point]] = {None: list(self.points)}
        else:
            held = {name: [p for p in self.points if p.kind == k] for k, name in _HEADINGS.items()}
        return [
            Chapter(name, [(m, list(own)) for m, own in groupby(points, lambda p: p.meeting)])
            for name, points in held.items()
            if points
        ]


def for_terminal(digest: Digest) -> str:
    lines = [
        plain(digest.title),
        " · ".join(digest.facts),
        *(wrapped("", note) for note in digest.preface),
    ]
    for heading, meetings in digest.chapters:
        lines += ["", heading.upper()] if heading else []
        for meeting, points in meetings:
            lines += ["", f"{plain(meeting.title)} · {meeting.when}"]
            for point in points:
                speaker = f"{point.speaker}: " if point.speaker else ""
                status = f" ({point.status})" if point.status else ""
                lines.append(wrapped(f"{point.place:>8}  ", speaker + point.words + status))
    if reports := [meeting.report for meeting in digest.meetings if meeting.report]:
        lines += ["", "REPORTS", *reports]
    return "\n".join(lines)


def _markdown(digest: Digest) -> bytes:
    def line(point: Point) -> str:
        status = f" *({escape(point.status)})*" if point.status else ""
        speaker = f"**{escape(point.speaker)}:** " if point.speaker else ""
        return f"- `{point.place}` {speaker}{escape(point.words)}{status}"

    blocks = [f"# {escape(digest.title)}", " · ".join(digest.facts)]
    blocks += [f"*{caveat}*" for caveat in digest.preface]
    for heading, meetings in digest.chapters:
        blocks += [f"## {heading}"] if heading else []
        for meeting, points in meetings:
            title = escape(meeting.title)
            title = f"[{title}]({meeting.report})" if meeting.report else title
            blocks.append(f"{'###' if heading else '##'} {title} · {meeting.when}")
            blocks.append("\n".join(map(line, points)))
    return sealed(with_comment(("\n\n".join(blocks) + "\n\n").encode()))


def _json(digest: Digest) -> bytes:
    def quoted(kind: str) -> list[dict[str, Any]]:
        return [
            {
                "meeting": p.meeting.id,
                "start": p.start,
                "end": p.end,
                "speaker": p.speaker,
                "text": p.text,
                "written": p.written,
                **({"owner": p.owner, "due": p.due, "done": p.done} if kind == "action" else {}),
            }
            for p in digest.points
            if p.kind == kind
        ]

    document = {
        "format_version": FORMAT_VERSION,
        "about": digest.about,
        "meetings": [meeting._asdict() for meeting in digest.meetings],
        "notes": digest.caveats,
        "decisions": quoted("decision"),
        "actions": quoted("action"),
        "utterances": [
            {"meeting": meeting.id, **utterance._asdict(), "kind": point.kind}
            for chapter in digest.chapters
            for meeting, points in chapter.meetings
            for point in points
            for utterance in point.utterances
        ],
        "checksum": BLANK,
    }
    text = json.dumps(document, indent=1, ensure_ascii=False)
    return sealed(f"{text}\n".encode(errors="backslashreplace"))


def _page(digest: Digest) -> bytes:
    html = page(
        "digest.html",
        ("digest.css", "clipboard.js", "digest-copy.js", *["digest.js"] * bool(digest.sound)),
        media=["data:"] if digest.sound else [],
        title=digest.title,
        digest=digest,
        sound=Markup(base64.b64encode(digest.sound).decode()),
    )
    return sealed(with_comment(html))


RENDERERS: dict[str, Callable[[Digest], bytes]] = {".md": _markdown, ".html": _page, ".json": _json}

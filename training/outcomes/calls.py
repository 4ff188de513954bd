"""Real calls, with their published notes and the lines that a language model marked in them."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Floats, Indices, Meeting, Seconds, Source
from prosum.transforms.transcripts import read_transcript

TEST_SERIES = ("acde", "fcr", "p2pnetworking")  # never trained or tuned on
KINDS = ("decision", "action")
MARKS = Path(__file__).with_name("marks.tsv")
_PUBLISHED = ("decisions", "action_items")  # in notes.json, in the order of KINDS


class Mark(NamedTuple):
    kind: str
    is_clear: bool  # or else a secretary might list it or not
    start: Seconds
    end: Seconds
    about: Seconds | None  # the start of the line that says what it is about
    owner: str  # of an action: "speaker", "other" or "all"


@dataclass(frozen=True, eq=False)
class Call:
    meeting: Meeting
    published: tuple[Floats, ...]  # for each of KINDS, the times in the notes

    @property
    def series(self) -> str:
        return self.meeting.source.id.partition("/")[0]

    @property
    def fold(self) -> str:
        """The two largest series make one each, and the others one together."""
        return self.series if self.series in ("acdt", "pqinterop") else "other calls"


def rows_at(meeting: Meeting, times: Floats) -> Indices:
    """The lines being spoken at these times, which the notes round down to a second."""
    return np.maximum(np.searchsorted(meeting.starts, times + 1) - 1, 0)


def rows_of(meeting: Meeting, mark: Mark) -> Indices:
    middles = meeting.bounds.mean(axis=1)
    return np.flatnonzero((middles >= mark.start) & (middles <= mark.end))


@cache
def _marks() -> dict[str, list[Mark]]:
    marks = defaultdict(list)
    with MARKS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            times = (
                float(row["start"]),
                float(row["end"]),
                float(row["about"]) if row["about"] else None,
            )
            marks[row["meeting"]].append(
                Mark(row["kind"], row["clear"] == "1", *times, row["owner"])
            )
    return marks


def marks_of(meeting: Meeting) -> list[Mark]:
    return _marks()[meeting.source.id]


def _seconds(clock: str) -> Seconds:
    return sum(float(part) * 60**place for place, part in enumerate(clock.split(":")[::-1]))


def _call(folder: Path) -> Call:
    [file] = (each for each in storage.list_files(str(folder)) if each.path.endswith(".vtt"))
    source = Source(f"{folder.parent.name}/{folder.name}", file.path, transcript=file)
    notes = json.loads((folder / "notes.json").read_text("utf-8"))
    published = tuple(
        np.array([_seconds(note["timestamp"]) for note in notes.get(kind, ())])
        for kind in _PUBLISHED
    )
    return Call(read_transcript(source), published)


def published_text(folder: Path) -> str:
    notes = json.loads((folder / "notes.json").read_text("utf-8"))
    lists = {"decision": notes.get("decisions", ()), "action": notes.get("action_items", ())}
    lists["highlight"] = [each for own in notes.get("highlights", {}).values() for each in own]
    return " ".join(note[field] for field, own in lists.items() for note in own)


def read_calls(folder: str, test: bool = False) -> list[Call]:
    """`folder` holds SERIES/CALL/transcript.vtt and notes.json."""
    found = sorted(path.parent for path in Path(folder).resolve().glob("*/*/notes.json"))
    if not found:
        raise UsageError(f"{folder}: no calls (SERIES/CALL/notes.json)")
    return [_call(each) for each in found if (each.parent.name in TEST_SERIES) == test]

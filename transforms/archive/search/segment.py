"""A segment of the index: the files that cover up to a few hundred meetings. It never changes.

    prosum-<hash>.sqlite     where each term is said; the text itself stays in utterances.parquet
    prosum-<hash>.chosen.js  for index.html: the lines of the reports
    prosum-<hash>.rest.js    for index.html: the other lines of meetings that have an explorer

The hash is of its meetings' ids and versions, so runs that overlap write the same files.
"""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from prosum.transforms.archive.search.stored import Stored, Versions, listed_in
from prosum.transforms.archive.search.terms import JOINED, joinings, spelled, stems
from prosum.transforms.core.words import split_words
from prosum.transforms.text.language import language_of

# Raise when the files or the terms change: indexes are then built again.
INDEX_VERSION = 2
DATABASE, CHOSEN, REST = ".sqlite", ".chosen.js", ".rest.js"
_LEVELS = 20

# Lines are numbered best first, which is the order in which FTS5 finds them. A search can
# therefore stop at its limit, however common the word. A voice is one speaker in one meeting.
_SCHEMA = """
PRAGMA page_size = 2048;
CREATE TABLE description (json TEXT);
CREATE TABLE lines (id INTEGER PRIMARY KEY, level INTEGER, voice INTEGER, row INTEGER);
CREATE TABLE forms (language, stem, term, PRIMARY KEY (language, stem, term)) WITHOUT ROWID;
CREATE VIRTUAL TABLE said USING fts5(terms, content='', columnsize=0, tokenize='ascii');
INSERT INTO said (said, rank) VALUES ('hashsize', 64000000);
"""
_LANGUAGES = "SELECT DISTINCT language FROM forms WHERE language != ?"


class Entry(NamedTuple):
    """What can be known of a meeting without opening it. index.js reads these by position."""

    id: str
    about: str | None
    version: str
    title: str
    date: str
    date_is_guess: bool  # also when it is only the day on which the file was modified
    speakers: list[str | None]
    words: int
    speech_seconds: float
    decisions: int
    actions: int
    is_untimed: bool = False

    @property
    def recency(self) -> tuple[int, str]:
        """Sorts the newest day first."""
        return -date.fromisoformat(self.date[:10]).toordinal(), self.id


class Segment(NamedTuple):
    name: str
    entries: list[Entry]
    languages: list[str]
    lines: int
    sizes: dict[str, int]  # of its files, by suffix

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Segment":
        name, entries, *rest = fields
        return cls(name, [Entry(*entry) for entry in entries], *rest)

    @property
    def voices(self) -> list[tuple[Entry, str | None]]:
        return [(entry, speaker) for entry in self.entries for speaker in entry.speakers]


def name_for(entries: Sequence[Entry]) -> str:
    held = json.dumps([INDEX_VERSION, [(entry.id, entry.version) for entry in entries]])
    return f"prosum-{hashlib.sha256(held.encode()).hexdigest()[:24]}"


def script(function: str, value: object) -> bytes:
    """Data as a script, the one kind of file that a page opened from disk may load."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return f"{function}({text})\n".encode(errors="backslashreplace")


def _entry(meeting: Stored, version: str) -> Entry:
    summary, lines = meeting.summary, meeting.lines
    return Entry(
        meeting.id,
        summary.get("about"),
        version,
        summary["title"],
        summary["date"] or summary["modified"],
        bool(summary.get("date_is_guess") or not summary["date"]),
        list(dict.fromkeys(line.speaker for line in lines)),
        len(split_words(" ".join(line.text or "" for line in lines))),
        round(sum(line.end - line.start for line in lines), 3),
        len(summary.get("decisions", ())),
        len(summary.get("actions", ())),
        bool(summary.get("lines")),
    )


def _chosen_lines(meeting: Stored) -> list[tuple[float, str | None, str]]:
    passages = [passage for passage in meeting.summary["passages"] if not passage.get("outcome")]
    return [
        (
            each["start"],
            "Written by a model" if each.get("written") else each["speaker"],
            each["text"],
        )
        for each in (*listed_in(meeting.summary), *passages)
    ]


def _other_lines(meeting: Stored) -> list[tuple[float, str | None, str | None]]:
    if "explorer.html" not in meeting.summary["files"]:
        return []
    left_out = (line for row, line in enumerate(meeting.lines) if row not in meeting.shown)
    return [(line.start, line.speaker, line.text) for line in left_out]


def _page_files(meetings: Sequence[Stored]) -> dict[str, bytes]:
    """For each meeting: its id, its lines' starts and speakers, and their texts as one string."""
    files = {}
    for suffix, lines_for in ((CHOSEN, _chosen_lines), (REST, _other_lines)):
        held = []
        for meeting in meetings:
            if lines := [line for line in lines_for(meeting) if line[2]]:
                starts, speakers, texts = zip(*lines, strict=True)
                names = list(dict.fromkeys(speakers))
                text = "\n".join(" ".join(text.split()) for text in texts)
                held.append([meeting.id, starts, names, list(map(names.index, speakers)), text])
        if held:
            files[suffix] = script("prosumLines", [suffix == CHOSEN, held])
    return files


def _fill(database: sqlite3.Connection, meetings: Sequence[Stored], entries: list[Entry]) -> None:
    levels: list[list[tuple[int, int, str]]] = [[] for _ in range(_LEVELS + 1)]
    vocabularies: dict[str, set[str]] = defaultdict(set)
    first_voice = 0
    for meeting, entry in zip(meetings, entries, strict=True):
        lines = meeting.lines
        voices = {speaker: voice for voice, speaker in enumerate(entry.speakers, first_voice)}
        first_voice += len(voices)
        quoted = {row for outcome in meeting.outcomes for row in outcome["rows"]}
        texts = [spelled(line.text or "") for line in lines]
        for place, row in enumerate(sorted(range(len(lines)), key=lambda row: lines[row].rank)):
            if texts[row]:
                level = 0 if row in quoted else 1 + place * _LEVELS // len(lines)
                levels[level].append((voices[lines[row].speaker], row, texts[row]))
        spoken = " ".join(texts).split()
        vocabularies[language_of(spoken)].update(spoken)
    database.executemany(
        "INSERT INTO lines VALUES (NULL, ?, ?, ?)",
        ((level, voice, row) for level, found in enumerate(levels) for voice, row, _ in found),
    )
    database.executemany(
        "INSERT INTO said (rowid, terms) VALUES (?, ?)",
        enumerate((text for found in levels for _, _, text in found), 1),
    )
    forms = {form for name, terms in vocabularies.items() for form in stems(terms, name)}
    for meeting in meetings:
        forms |= joinings(" ".join(line.text or "" for line in meeting.lines))
    database.executemany("INSERT INTO forms VALUES (?, ?, ?)", sorted(forms))


def build(meetings: Sequence[Stored], versions: Versions) -> tuple[Segment, dict[str, bytes]]:
    """The segment, and its files by suffix in the order in which to write them."""
    entry_of = {meeting: _entry(meeting, versions[meeting.id]) for meeting in meetings}
    meetings = sorted(meetings, key=lambda meeting: entry_of[meeting].recency)
    entries = [entry_of[meeting] for meeting in meetings]
    files = _page_files(meetings)
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        _fill(database, meetings, entries)
        segment = Segment(
            name_for(entries),
            entries,
            [name for (name,) in database.execute(_LANGUAGES, [JOINED])],
            database.execute("SELECT count(*) FROM lines").fetchone()[0],
            {suffix: len(content) for suffix, content in files.items()},
        )
        database.execute("INSERT INTO description VALUES (?)", [json.dumps(segment)])
        database.commit()
        files[DATABASE] = _as_bytes(database)
    segment.sizes[DATABASE] = len(files[DATABASE])
    return segment, files


# By way of a file, because the SQLite of some long-term Linux releases cannot serialize.
def _as_bytes(database: sqlite3.Connection) -> bytes:
    with TemporaryDirectory(prefix="prosum-") as folder:
        path = Path(folder, "segment")
        with closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            database.backup(copy)
        return path.read_bytes()


def in_memory(content: bytes) -> sqlite3.Connection:
    with TemporaryDirectory(prefix="prosum-") as folder:
        path = Path(folder, "segment")
        path.write_bytes(content)
        database = sqlite3.connect(":memory:", check_same_thread=False)
        with closing(sqlite3.connect(path)) as original:
            original.backup(database)
        return database


def describe(content: bytes) -> Segment | None:
    """What a database says of itself. None if it is damaged, or from another release."""
    try:
        with closing(in_memory(content)) as database:
            (description,) = database.execute("SELECT json FROM description").fetchone()
        segment = Segment.from_json(json.loads(description))
    except (sqlite3.DatabaseError, ValueError, TypeError):
        return None
    segment.sizes[DATABASE] = len(content)
    return segment if segment.name == name_for(segment.entries) else None

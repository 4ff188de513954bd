"""From a manifest's entries to meetings. A bad row fails its own meeting only."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from prosum.discovery.choosing import transcript_and_script
from prosum.discovery.dates import written_date
from prosum.discovery.manifest import Entry, Row
from prosum.discovery.naming import date_of, title_of
from prosum.discovery.pairing import recording_stem
from prosum.discovery.results import Found
from prosum.transforms import storage
from prosum.transforms.audio.tape import joined
from prosum.transforms.core.errors import Conflict, InputError, ProsumError
from prosum.transforms.core.records import Source, Track
from prosum.transforms.core.steps import as_failure
from prosum.transforms.storage import File
from prosum.transforms.transcripts import recordings_in

_SIDES = {"left": "0", "l": "0", "right": "1", "r": "1"}


def look_up(entries: Sequence[Entry]) -> list[Found]:
    paths = (path for entry in entries for path in entry.paths)
    return storage.in_parallel(_Resolver().resolve, entries, *paths)


class _Resolver:
    def __init__(self) -> None:
        # Many rows may share one file.
        self._stat = cache(storage.stat)
        self._recordings_in = cache(recordings_in)

    def resolve(self, entry: Entry) -> Found:
        try:
            return Found(entry.origin, self._source(entry))
        except ProsumError as error:
            return Found(entry.origin, as_failure(entry.id, entry.paths, error))

    def _source(self, entry: Entry) -> Source:
        tracks = self._tracks(entry)
        path = _single(entry, "transcript")
        text = self._file(path, entry.rows[0]) if path else None
        place = entry.rows[0].place
        transcript, script = transcript_and_script(text) if text else (None, None)
        notes = [f"{row.place}: {row.fault}" for row in entry.rows if row.fault]
        if not tracks and not transcript:
            raise InputError(next(iter(notes), f"{place}: no recording and no timed transcript"))
        folder, _, stem = entry.origin.rpartition("/")
        day, is_guess = date_of(folder, stem)
        if written := _single(entry, "date"):
            if stated := written_date(written):
                day, is_guess = stated, False
            else:
                notes.append(f"{place}: the date is unclear and was left out: write YYYY-MM-DD")
        return Source(
            entry.id,
            entry.origin,
            tracks,
            transcript,
            self._part(entry, transcript) if transcript else None,
            script if tracks else None,
            _single(entry, "title") or title_of(folder, stem),
            day,
            tuple(notes),
            is_guess,
        )

    def _file(self, path: str, row: Row) -> File:
        # A Mac may spell an accent one way in the manifest and the other in the file's name.
        spellings = (path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD")))
        file = next(filter(None, map(self._stat, spellings)), None)
        if file is None:
            raise InputError(
                f"{row.place}: there is no file {path} "
                "(a relative path starts from the manifest's folder)"
            )
        return file

    def _tracks(self, entry: Entry) -> tuple[Track, ...]:
        rows = {
            Track(self._file(path, row), _channel(row), row.cells.get("speaker")): row
            for row in entry.rows
            if (path := row.cells.get("recording"))
        }
        places = "; ".join(f"{row.place}: {track.file.name}" for track, row in rows.items())
        if len(rows) > 1 and all(t == Track(t.file) and "part" in r.cells for t, r in rows.items()):
            numbers = {_number(row, "part"): track.file for track, row in rows.items()}
            if len(numbers) < len(rows):
                raise Conflict(f"several recordings have one part's number ({places})")
            return (joined([numbers[number] for number in sorted(numbers)]),)
        if len(rows) > 1 and any(track.speaker is None and track.channel is None for track in rows):
            raise Conflict(
                f"several recordings have the id {entry.id!r} ({places}): give each its own id "
                "or, if they are tracks of one meeting, a speaker. If they follow each other, "
                "number them in a column named 'part'"
            )
        whole = {track.file for track in rows if track.channel is None}
        if len({(t.file, None if t.file in whole else t.channel) for t in rows}) < len(rows):
            raise Conflict(f"one track has several speakers ({places}): give each a channel")
        return tuple(sorted(rows, key=lambda track: (track.file.path, track.channel or 0)))

    def _part(self, entry: Entry, transcript: File) -> str | None:
        parts = self._recordings_in(transcript)
        if len(parts) < 2:
            return None
        for name in (*entry.values("recording"), entry.id):
            for part in parts:
                if recording_stem(part) == recording_stem(name):
                    return part
        raise InputError(
            f"{entry.rows[0].place}: {transcript.path} covers {len(parts)} recordings, "
            "and none is named like this row's recording or id"
        )


def _single(entry: Entry, column: str) -> str | None:
    values = entry.values(column)
    if len(values) > 1:
        raise Conflict(
            f"{entry.rows[0].place}: the rows with the id {entry.id!r} differ in {column}"
        )
    return values[0] if values else None


def _channel(row: Row) -> int | None:
    return _number(row, "channel") if "channel" in row.cells else None


def _number(row: Row, column: str) -> int:
    written, sides = row.cells[column], _SIDES if column == "channel" else {}
    number = re.fullmatch(r"([0-9]{1,3})(?:[.,]0+)?", sides.get(written.lower(), written))
    if not number:
        wanted = "left, right or a number from 0" if sides else "a whole number"
        raise InputError(f"{row.place}: the {column} is not {wanted}")
    return int(number[1])

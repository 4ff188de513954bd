"""An output folder, from Python. The commands are thin skins on this.

What only writing needs is imported on use, so that a search does not wait for the models.
"""

import difflib
import os
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from datetime import date as Date
from datetime import datetime
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from prosum.transforms import storage
from prosum.transforms.archive import layout
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.finding import consult
from prosum.transforms.archive.search.hits import Results, search
from prosum.transforms.archive.search.segment import Entry
from prosum.transforms.archive.search.stored import current_versions
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Seconds
from prosum.transforms.core.settings import budget_among
from prosum.transforms.storage.seals import check_replaceable

if TYPE_CHECKING:
    from prosum.transforms.archive.edits.stored import Edit
    from prosum.transforms.outputs.digest import Digest

Path = str | os.PathLike[str]


class Among(TypedDict, total=False):
    """Which meetings, and whose lines. Both days are included."""

    since: Date | str | None
    until: Date | str | None
    speaker: str | Sequence[str]
    meeting: str | Sequence[str]  # an id, a glob, or part of an id or a title


class Archive:
    """The output folder of `prosum summarize`: on disk, or a gs:// or s3:// prefix."""

    def __init__(self, folder: Path) -> None:
        self._folder = layout.Folder(storage.absolute(os.fspath(folder)))

    def __repr__(self) -> str:
        return f"Archive({self._folder.root!r})"

    def meetings(self, **among: Unpack[Among]) -> list[Entry]:
        """The newest first."""
        entries = consult(self._folder, _filters(**among), lambda index: index.entries)
        return sorted(entries.values(), key=lambda entry: entry.recency)

    def summary(self, meeting: str) -> dict[str, Any]:
        """A meeting's summary.json."""
        path = self._folder.meeting(_known(meeting, current_versions(self._folder)), layout.SUMMARY)
        if (document := layout.read_document(path)) is None:
            raise UsageError(f"{path} is damaged: summarize again")
        return document

    def search(self, query: str, *, limit: int | None = 20, **among: Unpack[Among]) -> Results:
        """The lines that best match the query. A `limit` of None gives all."""
        return search(self._folder, query, _filters(**among), limit)

    def digest(
        self,
        about: str | None = None,
        *,
        ratio: float | None = None,
        words: float | None = None,
        seconds: float | None = None,
        output: Path | None = None,
        **among: Unpack[Among],
    ) -> "Digest":
        """One summary of many meetings, which is also written to any `output` file."""
        from prosum.transforms.archive.digest.composing import digest
        from prosum.transforms.outputs.digest import RENDERERS, UNSEALED

        budget = budget_among({"ratio": ratio, "words": words, "seconds": seconds})
        if output is None:
            return digest(self._folder, _filters(**among), about, budget, False)
        path = storage.absolute(os.fspath(output))
        if (suffix := PurePosixPath(path).suffix.lower()) not in RENDERERS:
            raise UsageError(f"--output {output} does not end in {', '.join(RENDERERS)}")
        if any(storage.is_beneath(path, self._folder.path(name)) for name in layout.KEPT_BY_RUNS):
            raise UsageError(f"--output {output} is among the archive's own files; choose another")
        check_replaceable(path, UNSEALED.fullmatch)
        made = digest(self._folder, _filters(**among), about, budget, suffix == ".html")
        storage.write_bytes(path, RENDERERS[suffix](made))
        return made

    def edits(self, meeting: str) -> list["Edit"]:
        """In the order made. `edit` takes one back by its place here, from 1."""
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.edits.stored import read_edits

        catalog = survey(self._folder)
        id = _known(meeting, catalog.editable)
        return list(read_edits(self._folder, id).values())

    def edit(
        self,
        meeting: str,
        *,
        rename: Mapping[str, str] | None = None,
        remove: Sequence[tuple[Seconds, Seconds]] = (),
        pin: Sequence[Seconds] = (),
        title: str | None = None,
        date: Date | str | None = None,
        undo: Sequence[int] | Literal["all"] = (),
        model: Path | None = None,
        prune: bool = False,
    ) -> int:
        """Correct a meeting, and rewrite its pages. Returns how many lines were struck."""
        from prosum.choices import read_model
        from prosum.correcting import Changes, correct
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.home import refresh_index

        catalog = survey(self._folder)
        id = _known(meeting, catalog.editable)
        numbers = range(1, len(catalog.edits.get(id, ())) + 1) if undo == "all" else undo
        changes = Changes(rename or {}, remove, pin, title, _iso(date) if date else None, numbers)
        trained = read_model(os.fspath(model)) if model else None
        struck = correct(self._folder, catalog, id, changes, trained, prune)
        refresh_index(self._folder)
        return struck

    def remove(self, *meetings: str, forget: bool = False) -> list[str]:
        """Take meetings out, and keep them out. `forget` deletes their edits and frees the ids."""
        from prosum.transforms.archive import removing
        from prosum.transforms.archive.catalog import survey

        catalog = survey(self._folder)
        ids = [_known(meeting, catalog.summaries | catalog.removed) for meeting in meetings]
        removing.take_out(self._folder, catalog, ids, forget)
        return ids

    def restore(self, *meetings: str) -> list[str]:
        """Let the next run summarize meetings that were removed."""
        from prosum.transforms.archive import removing
        from prosum.transforms.archive.catalog import survey

        removed = survey(self._folder).removed
        ids = [_known(meeting, removed) for meeting in meetings]
        removing.restore(self._folder, ids)
        return ids


def _filters(
    since: Date | str | None = None,
    until: Date | str | None = None,
    speaker: str | Sequence[str] = (),
    meeting: str | Sequence[str] = (),
) -> Filters:
    first, last = (Date.fromisoformat(_iso(day)[:10]) if day else None for day in (since, until))
    if first and last and first > last:
        raise UsageError(f"--since {first} is after --until {last}")
    speakers, meetings = (
        (each,) if isinstance(each, str) else tuple(each) for each in (speaker, meeting)
    )
    return Filters(first, last, speakers, meetings)


def _known(given: str, known: Collection[str]) -> str:
    id = unicodedata.normalize("NFC", given).strip("/")
    if id not in known:
        holding = sorted((each for each in known if id.casefold() in each.casefold()), key=len)
        close = holding or difflib.get_close_matches(id, known, n=1)
        raise UsageError(
            f"no meeting has the id {id!r}" + (f" (did you mean {close[0]!r}?)" if close else "")
        )
    return id


def _iso(day: Date | str) -> str:
    try:
        text = day if isinstance(day, str) else day.isoformat()
        return (datetime if ":" in text else Date).fromisoformat(text).isoformat()
    except ValueError:
        raise UsageError(f"{day!r} is not a date such as 2026-03-09") from None

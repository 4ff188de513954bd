"""An output folder, from Python. The commands are thin skins on this.

What only writing needs is imported on use, so that a search does not wait for the models.
"""

import dataclasses
import difflib
import os
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import date as Date
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from prosum.transforms import storage
from prosum.transforms.archive import layout
from prosum.transforms.archive.outcome_table import outcomes_of
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.finding import consult
from prosum.transforms.archive.search.hits import Results, search
from prosum.transforms.archive.search.segment import Entry
from prosum.transforms.archive.search.stored import Line, current_versions, lines_of, read_table
from prosum.transforms.core.actions import Action
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Seconds
from prosum.transforms.core.reporting import log
from prosum.transforms.core.settings import budget_among
from prosum.transforms.core.wording import counted, plain
from prosum.transforms.storage.seals import check_replaceable

if TYPE_CHECKING:
    from prosum.transforms.archive.edits.stored import Edit
    from prosum.transforms.archive.people.stored import Person
    from prosum.transforms.outputs.digest import Digest
    from prosum.transforms.summary.records import Summary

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

    @property
    def root(self) -> str:
        """The folder, as an absolute path or a bucket's address."""
        return self._folder.root

    def meetings(self, **among: Unpack[Among]) -> list[Entry]:
        """The newest first."""
        entries = consult(self._folder, _filters(**among), lambda index: index.entries)
        return sorted(entries.values(), key=lambda entry: entry.recency)

    def summary(self, meeting: str) -> dict[str, Any]:
        """A meeting's summary.json."""
        path = self._folder.meeting(self._id(meeting), layout.SUMMARY)
        if (document := layout.read_document(path)) is None:
            raise UsageError(f"{path} is damaged: summarize again")
        return document

    def published(self, meeting: str) -> "Summary":
        """A meeting as its pages show it, with its whole transcript. Nothing is ranked again."""
        from prosum.transforms.archive.restoring import restored

        return restored(self._folder, self._id(meeting), self.summary(meeting))

    def failures(self) -> dict[str, str]:
        """By id: why the latest attempt at a meeting failed."""
        folder = self._folder.path("failures")
        paths = [file.path for file in storage.list_files(folder) if file.name == layout.FAILURE]
        records = filter(None, storage.in_parallel(layout.read_document, paths, folder))
        return {each["id"]: each["cause"] for each in records if each["kind"] != "stray"}

    def lines(self, meeting: str, start: Seconds = 0, end: Seconds | None = None) -> list[Line]:
        """The lines of a meeting's transcript that overlap a stretch. None that was struck is."""
        id = self._id(meeting)
        if (table := read_table(self._folder, id)) is None:
            raise UsageError(
                f"{self._folder.meeting(id, layout.UTTERANCES)} is damaged: summarize again"
            )
        lines = lines_of(table)
        return [line for line in lines if line.end >= start and (end is None or line.start < end)]

    def _id(self, meeting: str) -> str:
        """Listing the archive is left for an id that needs correcting."""
        is_plain = not {"", ".", ".."} & set(re.split(r"[/\\]", meeting))
        if (
            is_plain
            and meeting.isprintable()
            and storage.stat(self._folder.meeting(meeting, layout.SUMMARY))
        ):
            return meeting
        return _known(meeting, current_versions(self._folder))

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
        path, suffix = self._own_file(output, RENDERERS)
        check_replaceable(path, UNSEALED.fullmatch)
        made = digest(self._folder, _filters(**among), about, budget, suffix == ".html", path)
        storage.write_bytes(path, RENDERERS[suffix](made))
        return made

    def edits(self, meeting: str) -> list["Edit"]:
        """In the order made. `edit` takes one back by its place here, from 1."""
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.edits.stored import read_edits

        try:
            id = self._id(meeting)
        except UsageError:  # it may have been withheld
            id = _known(meeting, survey(self._folder).editable)
        return list(read_edits(self._folder, id).values())

    def lacks_strike(self, meeting: str) -> bool:
        """Whether a strike has been stored, by a command that was stopped before it applied it."""
        strikes = [edit for edit in self.edits(meeting) if edit.remove]
        applied = self.summary(meeting).get("edits") if strikes else None
        return applied is not None and any(edit.name not in applied for edit in strikes)

    def edit(
        self,
        meeting: str,
        *,
        rename: Mapping[str, str] | None = None,
        replace: Mapping[str, str] | None = None,
        retype: Mapping[Seconds, str] | None = None,
        assign: Mapping[Seconds, str] | None = None,
        dismiss: Sequence[Seconds] = (),
        decision: Mapping[Seconds, str | None] | None = None,
        action: Mapping[Seconds, str | None] | None = None,
        point: Mapping[Seconds, str] | None = None,
        owner: str | None = None,
        due: str | None = None,
        outcome: str | None = None,
        remove: Sequence[tuple[Seconds, Seconds]] = (),
        pin: Sequence[Seconds] = (),
        title: str | None = None,
        date: Date | str | None = None,
        undo: Sequence[int] | Literal["all"] = (),
        expected: Sequence[str] | None = None,
        remember: str | Sequence[str] = (),
        model: Path | None = None,
        prune: bool = False,
        relabel: bool = True,
    ) -> int:
        """Correct a meeting, or each that a glob matches. Returns how many lines were struck.

        `owner` and `due` go with `action`. `outcome` is the id of the listed line that is meant,
        where several share a time. If the edits' names are not the `expected` ones, as when
        someone else has added one, nothing is undone. If the list of people changes and `relabel`
        is false, the other meetings wait for `relabel()` or the next run.
        """
        from prosum.choices import read_model
        from prosum.correcting import Changes, Mark, correct
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.home import refresh_index

        given = {"owner": owner, "due": due}  # an empty one clears it
        details = {name: plain(value) for name, value in given.items() if value is not None}
        if details and not action:
            raise UsageError("--owner and --due go with --action")
        by_kind = {"retype": retype, "assign": assign, "decision": decision, "action": action}
        marks = [Mark("dismiss", time, id=outcome) for time in dismiss] + [
            Mark(kind, time, text, details if kind == "action" else {}, outcome)
            for kind, texts in (by_kind | {"point": point}).items()
            for time, text in (texts or {}).items()
        ]
        day, trained = _iso(date) if date else None, model and read_model(os.fspath(model))
        changes = Changes(rename or {}, remove, pin, title, day, replace or {}, marks)
        remembered = [remember] if isinstance(remember, str) else remember
        changes = dataclasses.replace(changes, remember=list(map(plain, remembered)))
        catalog, people = survey(self._folder), self.people_version()
        ids = self.matching(meeting, catalog.editable)
        if len(ids) > 1 and remember:
            raise UsageError(f"{meeting} matches {len(ids)} meetings; --remember takes one")
        if len(ids) > 1 and (marks or remove or pin or (undo and undo != "all")):
            raise UsageError(
                f"{meeting} matches {len(ids)} meetings, and a time or number fits one"
            )
        struck = []
        try:
            for id in ids:
                names = _undone(catalog.edits.get(id, []), undo, expected)
                own = dataclasses.replace(changes, undo=names)
                struck.append(correct(self._folder, catalog, id, own, trained or None, prune))
        finally:
            refresh_index(self._folder)
        if relabel and self.people_version() != people:
            self.relabel()
        if replace and set(struck) == {None}:
            raise UsageError(f"--replace: {plain(', '.join(replace))} is not said in {meeting}")
        return sum(filter(None, struck))

    def people(self) -> list["Person"]:
        """Those whose voices are remembered, by name. The voices themselves are not given out."""
        from prosum.transforms.archive.people.stored import people_of, read_voices

        self._folder.require()
        return people_of(read_voices(self._folder).values())

    def people_version(self) -> str:
        """It changes whenever the list of people does, and is empty while that is."""
        from prosum.transforms.archive.people.stored import list_version, voice_files

        return list_version(voice_files(self._folder))

    def forget(self, *names: str, prune: bool = False, relabel: bool = True) -> None:
        """Delete these people's voices, and take back the names that those gave."""
        from prosum.transforms.archive.people.stored import change_voices, read_voices

        self._folder.require()
        voices, wanted = read_voices(self._folder), set(map(plain, names))
        unknown = sorted(wanted - {voice.name for voice in voices.values()})
        change_voices(self._folder, (), [file for file, v in voices.items() if v.name in wanted])
        # Even for a name that is not listed, since an earlier attempt may have been stopped.
        if relabel and (failed := self.relabel(prune=prune)):
            raise UsageError(
                f"the voice is deleted, but {counted(len(failed), 'meeting')} may still show a "
                "name that it gave: see to the errors above, and run this again"
            )
        if unknown:
            raise UsageError(f"no voice is stored for {unknown[0]!r}; `prosum people` lists them")

    def relabel(
        self, prune: bool = False, turn: AbstractContextManager[object] | None = None
    ) -> list[str]:
        """Bring all names into line with the list of people. Returns the ids that failed.

        A lock that is given as `turn` is held for one meeting at a time.
        """
        from prosum.correcting import relabel
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.home import refresh_index

        try:
            return relabel(self._folder, survey(self._folder), None, prune, turn).failed
        finally:
            with turn or nullcontext():
                refresh_index(self._folder)

    def matching(self, pattern: str, ids: Collection[str] | None = None) -> list[str]:
        """The id itself, or else the ids that it matches as a glob."""
        ids = current_versions(self._folder) if ids is None else ids
        matches = [] if pattern in ids else sorted(id for id in ids if fnmatchcase(id, pattern))
        return matches or [_known(pattern, ids)]

    def actions(
        self,
        *,
        open: bool = False,
        owner: str | None = None,
        output: Path | None = None,
        **among: Unpack[Among],
    ) -> list[Action]:
        """Those that the pages list, the newest meeting first; if `open`, only those not done."""
        self._folder.require()
        table, _ = outcomes_of(self._folder, current_versions(self._folder))
        table = table.sort_by([("date", "descending")])
        rows = zip(*(table[name].to_pylist() for name in ("kind", *Action._fields)), strict=True)
        actions = [Action(*fields) for kind, *fields in rows if kind == "action"]
        if any(among.values()):
            ids, wanted = {entry.id for entry in self.meetings(**among)}, _filters(**among)
            actions = [
                each for each in actions if each.meeting in ids and wanted.admits(each.speaker)
            ]
        owners = _filters(speaker=owner or ())
        actions = [a for a in actions if not (open and a.done) and owners.admits(a.owner)]
        if output is not None:
            from prosum.transforms.outputs.actions import RENDERERS

            path, suffix = self._own_file(output, RENDERERS)
            check_replaceable(path, lambda _: False)
            storage.write_bytes(path, RENDERERS[suffix](actions))
        return actions

    def _own_file(self, output: Path, suffixes: Collection[str]) -> tuple[str, str]:
        path = storage.absolute(os.fspath(output))
        if (suffix := PurePosixPath(path).suffix.lower()) not in suffixes:
            raise UsageError(f"--output {output} does not end in {', '.join(suffixes)}")
        if any(storage.is_beneath(path, self._folder.path(name)) for name in layout.KEPT_BY_RUNS):
            raise UsageError(f"--output {output} is among the archive's own files; choose another")
        return path, suffix

    def mark_done(self, action_id: str, done: bool = True) -> Action:
        """Tick an action off, or open it again."""
        from prosum.correcting import Changes, Mark, correct
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.home import refresh_index

        action = next((each for each in self.actions() if each.id == action_id), None)
        if action is None:
            raise UsageError(f"no action has the id {action_id!r}")
        if action.done != done:
            changes = Changes(
                marks=[Mark("done" if done else "reopen", action.start, id=action.id)]
            )
            correct(self._folder, survey(self._folder), action.meeting, changes, None, False)
            refresh_index(self._folder)
        return action._replace(done=done)

    def remove(self, *meetings: str, forget: bool = False) -> list[str]:
        """Take meetings out, and keep them out. `forget` deletes their edits and frees the ids.

        Any voices that were learned from them go too.
        """
        from prosum.transforms.archive import removing
        from prosum.transforms.archive.catalog import survey
        from prosum.transforms.archive.people.stored import change_voices, read_voices

        catalog = survey(self._folder)
        ids = [_known(meeting, catalog.summaries | catalog.removed) for meeting in meetings]
        rows, voices = catalog.summaries | catalog.removed, read_voices(self._folder)
        learned = [
            file
            for file, voice in voices.items()
            if any(voice.is_from(id, rows[id]["digests"] or (), catalog.summaries) for id in ids)
        ]
        change_voices(self._folder, (), learned)
        removing.take_out(self._folder, catalog, ids, forget)
        for name in sorted({voices[file].name for file in learned if voices[file].vector}):
            log.warning("what was learned there of %s's voice is deleted too", plain(name))
        if learned:
            self.relabel()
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


def _undone(
    names: list[str], undo: Sequence[int] | Literal["all"], expected: Sequence[str] | None
) -> list[str]:
    if undo and expected is not None and list(expected) != names:
        raise UsageError("the meeting's edits have changed meanwhile, so none was undone")
    if isinstance(undo, str):
        return names
    if unknown := [number for number in undo if not 0 < number <= len(names)]:
        raise UsageError(f"--undo {unknown[0]}: the meeting has {counted(len(names), 'edit')}")
    return [names[number - 1] for number in undo]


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

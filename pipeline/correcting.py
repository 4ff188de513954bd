"""Changing a meeting's edits. Nothing is stored until its new pages are ready to go in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from prosum import graph
from prosum.transforms import storage
from prosum.transforms.archive.catalog import Catalog
from prosum.transforms.archive.documents import set_failure, source_described
from prosum.transforms.archive.edits import making
from prosum.transforms.archive.edits.applying import is_struck
from prosum.transforms.archive.edits.stored import (
    Edit,
    delete_edits,
    new_name,
    read_edits,
    write_edits,
)
from prosum.transforms.archive.fingerprints import (
    WRONG_MODEL,
    is_digest,
    settings_described,
    still_hold,
)
from prosum.transforms.archive.layout import (
    RECORDED_FILES,
    SUMMARY,
    UTTERANCES,
    Document,
    Folder,
    read_document,
    write_document,
)
from prosum.transforms.archive.ownership import holdings
from prosum.transforms.archive.people.naming import known_among, recognized, still_listed
from prosum.transforms.archive.people.stored import (
    change_voices,
    list_version,
    read_voices,
    voice_files,
)
from prosum.transforms.archive.people.teaching import lessons
from prosum.transforms.archive.publishing import check_room
from prosum.transforms.archive.search.stored import listed_in
from prosum.transforms.archive.steps import with_origins
from prosum.transforms.archive.utterance_table import Recalled, recalled
from prosum.transforms.archive.writing import Draft, drafted, with_edits, write
from prosum.transforms.audio.tracks import has_recordings
from prosum.transforms.core.errors import Conflict, InputError, ProsumError, UsageError
from prosum.transforms.core.records import Matches, Meeting, Seconds, Source
from prosum.transforms.core.reporting import log
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import One, result_of
from prosum.transforms.core.wording import plain
from prosum.transforms.outputs.names import HIGHLIGHTS
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.records import Summary


class Mark(NamedTuple):
    kind: str
    time: Seconds
    text: str | None = None
    details: Mapping[str, str] = {}
    id: str | None = None


@dataclass(frozen=True)
class Changes:
    rename: Mapping[str, str] = field(default_factory=dict)
    remove: Sequence[tuple[Seconds, Seconds]] = ()
    pin: Sequence[Seconds] = ()
    title: str | None = None
    date: str | None = None
    replace: Mapping[str, str] = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    undo: Sequence[str] = ()  # the edits' names
    remember: Sequence[str] = ()


class Relabelled(NamedTuple):
    written: list[str]
    failed: list[str]


def correct(
    archive: Folder, catalog: Catalog, id: str, changes: Changes, model: bytes | None, prune: bool
) -> int | None:
    """Returns how many lines were struck; None if there was nothing to do, as no word was found.

    Copies of the meeting get its strikes and names too.
    """
    earlier = recalled(archive, id)
    edits = read_edits(archive, id)
    undone = [name for name in edits if name in changes.undo]
    standing = {name: edit for name, edit in edits.items() if name not in undone}

    # The stored lines lack what was struck, and are not those of files that were withheld.
    withheld = read_document(archive.failure(id)) or {}
    record = withheld if "source" in withheld and (undone or not earlier) else None
    if earlier and not record and not any(edits[name].remove for name in undone):
        settings = settings_described(earlier.record["settings"], model)
        meeting, draft_with = earlier.meeting, partial(_redrafted, archive, earlier)
    elif record := record or (earlier and earlier.record):
        settings = settings_described(record["settings"], model)
        meeting = _measured(archive, _as_it_is(source_described(record["source"])), settings)
        meeting = replace(meeting, written=earlier.meeting.written if earlier else {})
        meeting = replace(
            meeting, matches=(earlier.meeting if earlier else meeting).matches.outdated()
        )
        draft_with = partial(_drafted_anew, archive, meeting)
    else:
        raise InputError(f"{archive.meeting(id, UTTERANCES)} is damaged: summarize again")

    before = with_edits(archive, meeting, standing)
    asked = _asked_for(before, _listed(earlier), changes)
    added = {new_name(place): edit for place, edit in enumerate(asked)}
    if changes.replace and not (added or undone or changes.remember):
        return None
    after = with_edits(archive, meeting, standing | added)
    # What the owner typed about a line is struck with it.
    for name, edit in list(standing.items()):
        if edit.text and edit.mark != "assign" and is_struck(after, edit):
            undone.append(name)
            del standing[name]
    voices = read_voices(archive)
    given = {k: name for edit in added.values() if edit.rename for k, name in edit.names.items()}
    learned = [lessons(after, voices, catalog.summaries, changes.remember, given)]
    drafts = [_ready(archive, draft_with(standing | added, settings), prune)]
    shared = {name: edit for name, edit in added.items() if edit.remove or edit.rename}
    for copy in catalog.copies_of(id, meeting.contents.digests) if shared else ():
        if (of_copy := recalled(archive, copy)) and (fitting := _fitting(archive, of_copy, shared)):
            own = _settings_of(of_copy, model)
            draft = _redrafted(
                archive, of_copy, all_own := read_edits(archive, copy) | fitting, own
            )
            taught = {file: voice for file, voice in voices.items() if voice.meeting == copy}
            learned.append(lessons(with_edits(archive, of_copy.meeting, all_own), taught, [copy]))
            # A renamed recording's old id loses its sound, which this meeting still has.
            has_sound = HIGHLIGHTS in drafts[-1].files and has_recordings(meeting.source)
            drafts.insert(0, _ready(archive, draft, prune or has_sound))
            log.warning("%s holds the same speech, and is edited too", plain(copy))

    for draft in drafts:
        own_edits = {name: added[name] for name in draft.document["edits"] if name in added}
        write_edits(archive, draft.source.id, own_edits)
    delete_edits(archive, id, undone)
    for lesson in learned:
        change_voices(archive, *lesson)
    for draft in drafts:
        _write(archive, draft)
    if record:
        set_failure(archive, id, None)
    return len(before) - len(after)


def finish_edits(archive: Folder, id: str, model: bytes | None = None) -> bool:
    """Apply any edits that were stored by a command that was then stopped. Says if there were."""
    earlier = recalled(archive, id)
    edits = read_edits(archive, id)
    if not earlier or (earlier.summary and edits.keys() <= set(earlier.record["edits"])):
        return False
    _write(archive, _redrafted(archive, earlier, edits, _settings_of(earlier, model)))
    return True


def relabel(
    archive: Folder,
    catalog: Catalog,
    model: bytes | None = None,
    prune: bool = False,
    turn: AbstractContextManager[object] | None = None,
) -> Relabelled:
    """Bring each meeting's names into line with the list of people. It holds `turn` for each."""
    files, done = voice_files(archive), Relabelled([], [])
    due = catalog.named_otherwise(list_version(files))
    people = known_among(read_voices(archive, files).values()) if due else {}
    for id in due:
        try:
            with turn or nullcontext():
                done.written.extend([id] * _relabel(archive, id, people, model, prune))
        except ProsumError as error:
            log.error("%s: its names are not yet up to date: %s", plain(id), error)
            done.failed.append(id)
    return done


def _relabel(
    archive: Folder, id: str, people: Collection[str], model: bytes | None, prune: bool
) -> bool:
    path = archive.meeting(id, SUMMARY)
    if not (summary := read_document(path)):
        return False
    # One whose recording has gone stays due, in case that comes back, so this is kept cheap.
    found, source = Matches.of(summary), source_described(summary["source"])
    if people and found == still_listed(found, people) and not has_recordings(source):
        return False
    if not (earlier := recalled(archive, id)):
        raise InputError(f"{archive.meeting(id, UTTERANCES)} is damaged: summarize again")
    now = recognized(archive, earlier.meeting)
    if (now.matches.clear, now.matches.doubtful) == (found.clear, found.doubtful):
        if now.matches != found and read_document(path) == summary:
            write_document(path, summary | {"voice_matches": now.matches._asdict()})
        return now.matches != found
    described = earlier.record["settings"]
    settings = settings_described(described, model if described["model"] else None)
    draft = _redrafted(archive, earlier._replace(meeting=now), read_edits(archive, id), settings)
    _write(archive, _ready(archive, draft, prune))
    if (names := draft.document["named_by_voice"]) != summary.get("named_by_voice", []):
        log.warning("%s: named by voice: %s", plain(id), plain(", ".join(names) or "nobody"))
    return True


def _settings_of(earlier: Recalled, model: bytes | None) -> Settings:
    """A strike cannot wait for a model of the owner's that is not at hand."""
    if described := earlier.record.get("settings"):
        with suppress(UsageError):
            if not is_digest((settings := settings_described(described, model)).model):
                return settings
        ranker = Settings.ranker if described["model"] else described["ranker"]
        return settings_described(described | {"model": None, "ranker": ranker})
    return Settings()


def _fitting(archive: Folder, copy: Recalled, edits: Mapping[str, Edit]) -> dict[str, Edit]:
    """A copy may share only the recording, and know its speakers otherwise."""
    with suppress(Conflict):
        with_edits(archive, copy.meeting, edits)
        return dict(edits)
    return {name: edit for name, edit in edits.items() if edit.remove}


def _ready(archive: Folder, draft: Draft, prune: bool) -> Draft:
    source = draft.source
    ours = check_room(archive, source, draft.files).ours
    loses_sound = any(name in ours and name not in draft.files for name in RECORDED_FILES)
    if loses_sound and not (prune or has_recordings(source)):
        raise UsageError(
            f"{source.paths[0]} has gone, moved or changed, so the highlights cannot be cut "
            "again. Summarize it where it is now, or add --prune to go on without the sound"
        )
    return draft


def _as_it_is(source: Source) -> Source:
    now = {file: storage.stat(file.path) for file in source.files}
    files = {file: found for file, found in now.items() if found}
    if len(files) < len(now):
        raise UsageError("what was removed cannot be brought back: the meeting's files are gone")
    return replace(
        source,
        tracks=tuple(replace(track, file=files[track.file]) for track in source.tracks),
        transcript=source.transcript and files[source.transcript],
        script=source.script and files[source.script],
    )


def _measured(archive: Folder, source: Source, settings: Settings) -> Meeting:
    meeting = graph.measured_here(source, settings, archive.cache())
    return with_origins(meeting, settings)


def _summary(archive: Folder, meeting: Meeting, settings: Settings) -> Summary:
    if is_digest(settings.model):
        raise UsageError(WRONG_MODEL)
    with threadpool_limits(1, "blas"):  # so that sums round as they do on a worker
        return result_of(graph.summarized(One(meeting), settings, archive.cache()))


def _drafted_anew(
    archive: Folder, meeting: Meeting, edits: Mapping[str, Edit], settings: Settings
) -> Draft:
    meeting = recognized(archive, with_edits(archive, meeting, edits))
    return drafted(_summary(archive, meeting, settings))


def _redrafted(
    archive: Folder, earlier: Recalled, edits: Mapping[str, Edit], settings: Settings
) -> Draft:
    """From the stored lines alone. The highlights stay if they still fit, or else are cut again."""
    meeting, source = with_edits(archive, earlier.meeting, edits), earlier.meeting.source
    meeting, can_be_cut = recognized(archive, meeting), has_recordings(source)
    if choice := earlier.choice_for(meeting):
        summary = compose(meeting, choice[0], settings, choice[1])
        summary = replace(summary, quality=earlier.summary.get("quality", {}))
    else:
        ranked_by = settings if can_be_cut else replace(settings, transcribe=None)
        if ranked_by.transcribe == "highlights":
            meeting = meeting.without_added_text()
        summary = replace(_summary(archive, meeting, ranked_by), settings=settings)
    made = {} if can_be_cut else dict.fromkeys(RECORDED_FILES, b"")
    shown = np.flatnonzero(summary.shown).tolist()
    fits = earlier.summary and (meeting.removed, shown) == (
        earlier.meeting.removed,
        _shown(earlier),
    )
    if fits and (sound := holdings(archive, source.id).ours.get(HIGHLIGHTS)):
        made[HIGHLIGHTS] = sound
    draft = drafted(summary, made)
    is_whole = can_be_cut or (fits and "video" not in settings.formats)
    if not (is_whole and still_hold(dict(meeting.inputs), source, settings)):
        draft.document["fingerprint"] = ""  # so that a run which has the files does it properly
    return draft


def _shown(earlier: Recalled) -> list[int]:
    quoted = (row for each in listed_in(earlier.summary) for row in each["rows"])
    return sorted({*np.flatnonzero(earlier.table["selected"]).tolist(), *quoted})


def _listed(earlier: Recalled | None) -> list[Document]:
    if not earlier:
        return []
    return [
        each | {"starts": earlier.meeting.starts[each["rows"]]}
        for each in listed_in(earlier.summary)
    ]


def _write(archive: Folder, draft: Draft) -> None:
    """Again, for as long as someone else adds edits meanwhile."""
    while not write(archive, draft) and (earlier := recalled(archive, draft.source.id)):
        draft = _redrafted(archive, earlier, read_edits(archive, draft.source.id), draft.settings)


def _asked_for(meeting: Meeting, listed: list[Document], changes: Changes) -> Iterator[Edit]:
    if changes.replace and (edit := making.replacing(meeting, changes.replace)):
        yield edit
    yield from (making.marking(meeting, listed, *mark) for mark in changes.marks)
    # To remember someone who was only recognized here is to vouch for that name.
    by_voice = meeting.edited.by_voice.values() if meeting.edited else ()
    unvouched = set(changes.remember).intersection(by_voice) - set(changes.rename.values())
    if rename := {name: name for name in sorted(unvouched)} | dict(changes.rename):
        yield making.renaming(meeting, rename)
    yield from (making.removal(meeting, *stretch) for stretch in changes.remove)
    yield from (making.pinning(meeting, time) for time in changes.pin)
    if changes.title:
        yield Edit(title=plain(changes.title))
    if changes.date:
        yield Edit(date=changes.date)

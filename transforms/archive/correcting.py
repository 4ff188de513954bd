"""Changing a meeting's edits. Nothing is stored until its new pages are ready to go in."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from prosum.transforms import storage
from prosum.transforms.archive.catalog import Catalog
from prosum.transforms.archive.contents import contents_of
from prosum.transforms.archive.documents import set_failure, source_described
from prosum.transforms.archive.edits import making
from prosum.transforms.archive.edits.stored import (
    Edit,
    delete_edits,
    new_name,
    read_edits,
    write_edits,
)
from prosum.transforms.archive.fingerprints import settings_described
from prosum.transforms.archive.layout import RECORDED_FILES, UTTERANCES, Archive, read_document
from prosum.transforms.archive.publishing import check_room
from prosum.transforms.archive.utterance_table import Recalled, recalled
from prosum.transforms.archive.writing import Draft, drafted, redrafted, with_edits, write
from prosum.transforms.core.errors import Conflict, InputError, UsageError
from prosum.transforms.core.records import Meeting, Seconds, Source
from prosum.transforms.core.reporting import log
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import run_here
from prosum.transforms.core.wording import counted, plain
from prosum.transforms.summary.stage import summarizing
from prosum.transforms.utterances.sentences import transcribing
from prosum.transforms.utterances.stage import measuring


@dataclass(frozen=True)
class Changes:
    rename: Mapping[str, str] = field(default_factory=dict)
    remove: Sequence[tuple[Seconds, Seconds]] = ()
    pin: Sequence[Seconds] = ()
    title: str | None = None
    date: str | None = None
    undo: Sequence[int] = ()  # places in the list of edits, from 1


def correct(
    archive: Archive, catalog: Catalog, id: str, changes: Changes, model: bytes | None, prune: bool
) -> int:
    """Returns how many lines were struck. Copies of the meeting get its strikes and names too."""
    earlier = recalled(archive, id)
    edits = read_edits(archive, id)
    if unknown := [number for number in changes.undo if not 0 < number <= len(edits)]:
        raise UsageError(f"--undo {unknown[0]}: the meeting has {counted(len(edits), 'edit')}")
    undone = [name for number, name in enumerate(edits, 1) if number in changes.undo]
    standing = {name: edit for name, edit in edits.items() if name not in undone}

    # The stored lines lack what was struck, and are not those of files that were withheld.
    withheld = read_document(archive.failure(id)) or {}
    record = withheld if "source" in withheld and (undone or not earlier) else None
    if earlier and not record and not any(edits[name].remove for name in undone):
        settings = settings_described(earlier.record["settings"], model)
        meeting, draft_with = earlier.meeting, partial(redrafted, archive, earlier)
    elif record := record or (earlier and earlier.record):
        settings = settings_described(record["settings"], model)
        meeting = _measured(archive, _as_it_is(source_described(record["source"])), settings)
        draft_with = partial(_drafted_anew, archive, meeting)
    else:
        raise InputError(f"{archive.meeting(id, UTTERANCES)} is damaged: summarize again")

    before = with_edits(archive, meeting, standing)
    added = {new_name(place): edit for place, edit in enumerate(_asked_for(before, changes))}
    drafts = [_ready(archive, draft_with(standing | added, settings), prune)]
    shared = {name: edit for name, edit in added.items() if edit.remove or edit.rename}
    for copy in catalog.copies_of(id, meeting.contents.digests) if shared else ():
        if (of_copy := recalled(archive, copy)) and (fitting := _fitting(archive, of_copy, shared)):
            own = _settings_of(of_copy, model)
            draft = redrafted(archive, of_copy, read_edits(archive, copy) | fitting, own)
            drafts.insert(0, _ready(archive, draft, prune))
            log.warning("%s holds the same speech, and is edited too", plain(copy))

    for draft in drafts:
        own_edits = {name: added[name] for name in draft.document["edits"] if name in added}
        write_edits(archive, draft.source.id, own_edits)
    delete_edits(archive, id, undone)
    for draft in drafts:
        write(archive, draft)
    if record:
        set_failure(archive, id, None)
    return len(before) - len(with_edits(archive, meeting, standing | added))


def finish_edits(archive: Archive, id: str, model: bytes | None = None) -> bool:
    """Apply any edits that were stored by a command that was then stopped. Says if there were."""
    earlier = recalled(archive, id)
    edits = read_edits(archive, id)
    if not earlier or (earlier.summary and edits.keys() <= set(earlier.record["edits"])):
        return False
    write(archive, redrafted(archive, earlier, edits, _settings_of(earlier, model)))
    return True


def _settings_of(earlier: Recalled, model: bytes | None) -> Settings:
    """A strike cannot wait for a model of the owner's that is not at hand."""
    if described := earlier.record.get("settings"):
        with suppress(UsageError):
            return settings_described(described, model)
        ranker = Settings.ranker if described["model"] else described["ranker"]
        return settings_described(described | {"model": None, "ranker": ranker})
    return Settings()


def _fitting(archive: Archive, copy: Recalled, edits: Mapping[str, Edit]) -> dict[str, Edit]:
    """A copy may share only the recording, and know its speakers otherwise."""
    with suppress(Conflict):
        with_edits(archive, copy.meeting, edits)
        return dict(edits)
    return {name: edit for name, edit in edits.items() if edit.remove}


def _ready(archive: Archive, draft: Draft, prune: bool) -> Draft:
    source = draft.source
    ours = check_room(archive, source, draft.files).ours
    is_gone = any(storage.stat(track.file.path) != track.file for track in source.tracks)
    if is_gone and not prune and any(n in ours and n not in draft.files for n in RECORDED_FILES):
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


def _measured(archive: Archive, source: Source, settings: Settings) -> Meeting:
    cache = archive.cache()
    meeting = run_here([*measuring(settings, cache), *transcribing(settings, cache)], source)
    return replace(meeting, contents=contents_of(source))


def _drafted_anew(
    archive: Archive, meeting: Meeting, edits: Mapping[str, Edit], settings: Settings
) -> Draft:
    stages = summarizing(settings, archive.cache())
    return drafted(run_here(stages, with_edits(archive, meeting, edits)))


def _asked_for(meeting: Meeting, changes: Changes) -> Iterator[Edit]:
    if changes.rename:
        yield making.renaming(meeting, changes.rename)
    yield from (making.removal(meeting, *stretch) for stretch in changes.remove)
    yield from (making.pinning(meeting, time) for time in changes.pin)
    if changes.title:
        yield Edit(title=plain(changes.title))
    if changes.date:
        yield Edit(date=changes.date)

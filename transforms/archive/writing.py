"""A summary's files: drafted in memory, and then put in the archive."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from prosum.transforms import outputs
from prosum.transforms.archive.documents import summary_document
from prosum.transforms.archive.edits.applying import Unplaced, edited
from prosum.transforms.archive.edits.stored import Edit, edit_names
from prosum.transforms.archive.layout import REMOVED, UTTERANCES, Document, Folder
from prosum.transforms.archive.people.naming import named
from prosum.transforms.archive.publishing import publish, remove
from prosum.transforms.archive.utterance_table import (
    encode_utterances,
    record_in,
    revisions_in,
    stored_table,
)
from prosum.transforms.core.errors import Conflict
from prosum.transforms.core.records import Edited, Meeting, Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.wording import command
from prosum.transforms.speech.recognition.cache import forget_words
from prosum.transforms.summary.records import Summary


class Draft(NamedTuple):
    source: Source
    settings: Settings
    files: dict[str, bytes]
    document: Document


def with_edits(archive: Folder, meeting: Meeting, edits: Mapping[str, Edit]) -> Meeting:
    """Raises a Conflict unless every edit can be placed."""
    if meeting.revisions is None:  # it was measured anew; the owner's corrections rest on them
        stored = revisions_in(record_in(stored_table(archive, meeting.source.id)))
        meeting = replace(meeting, revisions=stored)
    try:
        return named(edited(meeting, edits))
    except Unplaced as error:
        id = meeting.source.id
        listed = [name for name in edit_names(archive, id) if name != REMOVED]
        numbers = {name: str(n) for n, name in enumerate(listed, 1) if name in error.reasons}
        # The index shows this, so it quotes no edit: a name may have been taken out on purpose.
        causes = "; ".join(
            f"edit {numbers.get(n, 'new')}: {why}" for n, why in error.reasons.items()
        )
        undo = command("edit", archive.root, id, options=[f"--undo={n}" for n in numbers.values()])
        raise Conflict(
            f"its new pages are withheld, as an edit cannot be placed ({causes}). Go back to the "
            f"earlier files and options, or run {undo}, which discards those edits. Add "
            "the edits that you still want to that same command, with their new times and names"
        ) from None


def drafted(summary: Summary, made: Mapping[str, bytes] = {}) -> Draft:
    meeting, formats = summary.meeting, summary.settings.formats
    files = outputs.render(summary, made)
    files = {UTTERANCES: encode_utterances(summary, [UTTERANCES, *files]), **files}
    document = summary_document(summary)
    if "transcript" in formats and files.keys().isdisjoint(outputs.files_of("transcript")):
        document["notes"].append("No transcript was written: --transcribe all gives it words.")
    if summary.unheard:
        document["fingerprint"] = ""  # so that the next run tries again
    source = (meeting.edited or Edited(meeting.source)).source
    return Draft(source, summary.settings, files, document)


def write(archive: Folder, draft: Draft) -> bool:
    """False if its owner has edited the meeting meanwhile. One that was removed goes again."""
    source, drops_words = draft.source, draft.settings.transcribe == "none"
    publish(archive, source, draft.files, draft.document)
    forget_words(archive.cache(source.id), None if drops_words else source)
    names = edit_names(archive, source.id)
    if REMOVED in names:
        remove(archive, source.id)
    return REMOVED in names or set(names) <= set(draft.document["edits"])

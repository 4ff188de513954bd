"""A summary's files: drafted in memory, and then put in the archive."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from prosum.transforms import outputs, storage
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.documents import summary_document
from prosum.transforms.archive.edits.applying import Unplaced, edited
from prosum.transforms.archive.edits.stored import Edit, edit_names, read_edits
from prosum.transforms.archive.layout import (
    RECORDED_FILES,
    REMOVED,
    TRANSCRIPT_FILES,
    UTTERANCES,
    Archive,
    Document,
)
from prosum.transforms.archive.ownership import holdings
from prosum.transforms.archive.publishing import publish, remove
from prosum.transforms.archive.utterance_table import Recalled, encode_utterances, recalled
from prosum.transforms.core.errors import Conflict
from prosum.transforms.core.records import Edited, Meeting, Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import run_here
from prosum.transforms.core.wording import command, plain
from prosum.transforms.speech.recognition.cache import forget_words
from prosum.transforms.summary.content import content_of
from prosum.transforms.summary.records import Summary
from prosum.transforms.summary.stage import summarizing


class Draft(NamedTuple):
    source: Source
    settings: Settings
    files: dict[str, bytes]
    document: Document


def with_edits(archive: Archive, meeting: Meeting, edits: Mapping[str, Edit]) -> Meeting:
    """Raises a Conflict unless every edit can be placed."""
    try:
        return edited(meeting, edits)
    except Unplaced as error:
        id = meeting.source.id
        listed = [name for name in edit_names(archive, id) if name != REMOVED]
        numbers = {name: str(n) for n, name in enumerate(listed, 1) if name in error.reasons}
        causes = "; ".join(f"{plain(str(edits[n]))}: {why}" for n, why in error.reasons.items())
        undo = command("edit", archive.root, id, options=[f"--undo={n}" for n in numbers.values()])
        raise Conflict(
            f"its new pages are withheld, as an edit cannot be placed ({causes}). Go back to the "
            f"earlier files and options, or run {undo}, which discards what is named here. Add "
            "the edits that you still want to that same command, with their new times and names"
        ) from None


def drafted(summary: Summary, made: Mapping[str, bytes] = {}, is_current: bool = True) -> Draft:
    """Unless it `is_current`, the next run that has the meeting's files measures them again."""
    meeting, formats = summary.meeting, summary.settings.formats
    files = outputs.render(summary, made)
    files = {UTTERANCES: encode_utterances(summary, [UTTERANCES, *files], is_current), **files}
    document = summary_document(summary)
    if not is_current:
        document["fingerprint"] = ""
    if "video" in formats and not any(name.endswith(".mp4") for name in files):
        document["notes"].append("No video was written: the meeting has no picture.")
    if "transcript" in formats and files.keys().isdisjoint(TRANSCRIPT_FILES):
        document["notes"].append("No transcript was written: --transcribe all gives it words.")
    source = (meeting.edited or Edited(meeting.source)).source
    return Draft(source, summary.settings, files, document)


def redrafted(
    archive: Archive, earlier: Recalled, edits: Mapping[str, Edit], settings: Settings
) -> Draft:
    """From the stored lines alone. With the recording gone, its sound stays only if it fits."""
    source, record = earlier.meeting.source, earlier.record
    is_current = record["fingerprint"] == fingerprints.of_features(source, settings)
    meeting = with_edits(archive, earlier.meeting, edits)
    can_be_cut = all(storage.stat(track.file.path) == track.file for track in source.tracks)
    ranked_by = settings if can_be_cut else replace(settings, transcribe=None)
    if ranked_by.transcribe == "highlights":
        meeting = meeting.without_added_text()
    with threadpool_limits(1, "blas"):  # so that sums round as they do on a worker
        summary = run_here(summarizing(ranked_by, archive.cache()), meeting)
    summary = replace(summary, settings=settings)
    if can_be_cut:
        return drafted(summary, is_current=is_current)
    made = dict.fromkeys(RECORDED_FILES, b"")
    fits = meeting.removed == earlier.meeting.removed and _shown(earlier.summary) == _shown(
        content_of(summary)
    )
    if fits:
        made |= {n: data for n, data in holdings(archive, source.id).ours.items() if n in made}
    return drafted(summary, made, is_current and fits)


def _shown(document: Document) -> list[tuple[float, float]]:
    kinds = ("utterances", "decisions", "actions")
    return [(line["start"], line["end"]) for kind in kinds for line in document.get(kind, ())]


def write(archive: Archive, draft: Draft) -> None:
    """Its owner may have edited or removed the meeting meanwhile, so that is looked at last."""
    source, settings = draft.source, draft.settings
    while True:
        publish(archive, source, draft.files, draft.document)
        forget_words(archive.cache(source.id), None if settings.transcribe == "none" else source)
        names = edit_names(archive, source.id)
        if REMOVED in names:
            remove(archive, source.id)
        is_settled = REMOVED in names or set(names) <= set(draft.document["edits"])
        if is_settled or not (earlier := recalled(archive, source.id)):
            return
        draft = redrafted(archive, earlier, read_edits(archive, source.id), settings)

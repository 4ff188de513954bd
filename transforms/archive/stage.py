"""A meeting's whole way through the output folder: recalled, edited, summarized and published."""

from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from prosum.transforms import storage
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.contents import contents_of
from prosum.transforms.archive.documents import set_failure
from prosum.transforms.archive.edits.stored import edit_names, read_edits
from prosum.transforms.archive.layout import SUMMARY, read_document
from prosum.transforms.archive.metrics import Run
from prosum.transforms.archive.publishing import remove
from prosum.transforms.archive.utterance_table import recalled, record_in, stored_table
from prosum.transforms.archive.writing import drafted, with_edits, write
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.records import Meeting, Source
from prosum.transforms.core.reporting import log, report_failure, report_summary
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Counted, Failed, Stage, Step
from prosum.transforms.core.tally import Tally, tally_failure
from prosum.transforms.core.wording import counted, length, plain
from prosum.transforms.summary.records import Summary
from prosum.transforms.summary.stage import summarizing
from prosum.transforms.utterances.sentences import cutter, transcribing
from prosum.transforms.utterances.stage import measuring


def archiving(run: Run, reuse: bool = True) -> list[Stage]:
    """From a Source to its files in the archive. Only tallies come out."""
    settings, cache = run.settings, run.archive.cache()
    return [
        *([Step("recall", Source, partial(recall, run=run))] if reuse else []),
        *measuring(settings, cache),
        *transcribing(settings, cache),
        Step("edit", Meeting, partial(amend, run=run)),
        *summarizing(settings, cache),
        Step("write", Summary, partial(write_meeting, run=run)),
        Step("record", Failed, partial(record_failure, run=run)),
    ]


def recall(source: Source, run: Run) -> Source | Counted:
    """The meeting as an earlier run measured it, if measuring it again would give the same."""
    record = record_in(stored_table(run.archive, source.id)) if source.tracks else {}
    is_same = record and any(
        record["fingerprint"] == fingerprints.of_features(source, each)
        or record.get("named_fingerprint") == fingerprints.if_named(source, each)
        for each in _as_good(source, run)
    )
    if not (is_same and (earlier := recalled(run.archive, source.id, source))):
        return source
    meeting = earlier.meeting
    if not set(earlier.record["strikes"]) <= set(edit_names(run.archive, source.id)):
        return source  # the table lacks those lines
    mode = run.settings.transcribe
    if mode and meeting.cut_by:  # the utterances that were first measured have gone
        if mode != "all" or meeting.cut_by != cutter(run.settings):
            return source
    elif mode == "all" and meeting.removed and not source.transcript:
        return source  # edits strike whole sentences, which are yet to be cut
    elif mode:
        meeting = meeting.without_added_text()
    return Counted(meeting, Tally({"features_reused": 1}))


def _as_good(source: Source, run: Run) -> list[Settings]:
    """A script that was aligned once stays aligned when the speech options are left out."""
    settings = run.settings
    is_left_out = source.script and not settings.uses_speech_model and not settings.transcribe
    if not (is_left_out and (earlier := read_document(run.archive.meeting(source.id, SUMMARY)))):
        return [settings]
    speech = {n: earlier["settings"][n] for n in ("transcribe", "asr_model", "asr_language")}
    return [settings, replace(settings, **speech)]


def amend(meeting: Meeting, run: Run) -> Meeting:
    source = meeting.source
    if not meeting.contents.digests:
        meeting = replace(meeting, contents=contents_of(source, None if source.tracks else meeting))
    return with_edits(run.archive, meeting, read_edits(run.archive, source.id))


def write_meeting(summary: Summary, run: Run) -> Counted:
    # All is rendered before anything is replaced, so a failure leaves the earlier summary whole.
    draft, meeting = drafted(summary), summary.meeting
    source, document = draft.source, draft.document
    write(run.archive, draft)
    set_failure(run.archive, source.id, None)
    outcome = f"{counted(len(summary.passages), 'passage')} from {length(meeting.seconds)}"
    report_summary(source.id, outcome, [*document["notes"], *meeting.caveats])
    tally = Tally(
        {"summarized": 1, "utterances": len(meeting)},
        audio_seconds=meeting.audio_seconds or 0,
        written=[source.id],
        quality={source.id: document["quality"]} if document["quality"] else {},
    )
    return Counted(None, tally)


def record_failure(failed: Failed, run: Run) -> Counted:
    (source, failure), archive = failed, run.archive
    with suppress(StorageError):  # the run's metrics still name it
        if failure.kind == "stray" and storage.stat(archive.meeting(source.id, SUMMARY)):
            if run.prunes:
                remove(archive, source.id)
                set_failure(archive, source.id, None)
                log.info("%s: pruned, its transcript is now empty", plain(source.id))
                return Counted(None, Tally({"pruned": 1}))
            cause = f"{failure.cause}. Its earlier summary stays until --prune"
            failure = replace(failure, cause=cause, kind="input")
        earlier = read_document(archive.failure(source.id)) or {}
        is_new = failure.kind == "transient" or earlier.get("cause") != failure.cause
        failure = replace(failure, is_new=is_new)
        stands = failure.kind in ("input", "stray")
        fingerprint = fingerprints.of_failure(source, run.settings, run.prunes) if stands else None
        tried = {"source": asdict(source), "settings": fingerprints.describe_settings(run.settings)}
        # `prosum edit` goes on from these, when an edit is all that withholds the meeting.
        more = tried if failure.kind == "conflict" else {}
        set_failure(archive, source.id, failure, fingerprint=fingerprint, **more)
    report_failure(failure)
    return Counted(None, tally_failure(failure))

"""The steps that read or write the output folder."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from math import isfinite

from prosum.transforms import storage
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.contents import contents_of
from prosum.transforms.archive.documents import set_failure
from prosum.transforms.archive.edits.stored import edit_names, read_edits
from prosum.transforms.archive.layout import SUMMARY, UTTERANCES, read_document
from prosum.transforms.archive.metrics import Run
from prosum.transforms.archive.people.naming import recognized
from prosum.transforms.archive.removing import prune
from prosum.transforms.archive.utterance_table import (
    recalled,
    record_in,
    revisions_in,
    stored_table,
)
from prosum.transforms.archive.writing import drafted, with_edits, write
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.records import Failure, Meeting, Source
from prosum.transforms.core.reporting import log, report_failure, report_summary
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Failed, Step
from prosum.transforms.core.tally import Tally, tally_failure
from prosum.transforms.core.wording import counted, length, plain
from prosum.transforms.summary.records import Summary
from prosum.transforms.summary.revising import likely_pairs
from prosum.transforms.utterances.steps import Read, Reading


@dataclass
class RecallOrRead(Step[Source, Reading]):
    """A recording is not measured again while all that its stored lines depend on still holds."""

    run: Run

    def process(self, source: Source) -> Reading:
        archive, settings = self.run.archive, self.run.settings
        may_reuse = source.tracks and not self.run.forces
        record = record_in(stored_table(archive, source.id)) if may_reuse else {}
        if (
            "inputs" in record
            and fingerprints.still_hold(record["inputs"], source, settings)
            and set(record["strikes"]) <= set(edit_names(archive, source.id))
            and (earlier := recalled(archive, source.id, source))
        ):
            meeting = earlier.meeting
            is_heard_anew = settings.transcribe and not meeting.cut_by
            return Reading(source, meeting.without_added_text() if is_heard_anew else meeting)
        reading = Read(settings).process(source)
        read = reading.transcript  # whose digests are taken now, to save reading it again
        return replace(reading, transcript=read and with_origins(read, settings, read))

    def tally(self, source: Source, reading: Reading) -> Tally:
        return Tally({"features_reused": 1} if reading.meeting and source.tracks else {})


def with_origins(
    meeting: Meeting, settings: Settings, transcript: Meeting | None = None
) -> Meeting:
    """A meeting that was just measured, with all that will let it be known and reused."""
    source = meeting.source
    contents = contents_of(source, transcript if source.tracks else meeting)
    return replace(meeting, contents=contents, inputs=fingerprints.of_measuring(source, settings))


@dataclass
class ApplyEdits(Step[Meeting, Meeting]):
    run: Run

    def process(self, meeting: Meeting) -> Meeting:
        archive = self.run.archive
        known = meeting if meeting.inputs else with_origins(meeting, self.run.settings)
        record = record_in(stored_table(archive, meeting.source.id))
        written = record.get("written", {}) if self.run.settings.writer != "none" else {}
        known = replace(known, written=written, revisions=revisions_in(record))
        return with_edits(archive, known, read_edits(archive, meeting.source.id))


@dataclass
class NameVoices(Step[Meeting, Meeting]):
    run: Run

    def process(self, meeting: Meeting) -> Meeting:
        return recognized(self.run.archive, meeting)


@dataclass
class Publish(Step[Summary, Summary]):
    run: Run

    def process(self, summary: Summary) -> Summary:
        # All is rendered before anything is replaced, so a failure leaves the earlier summary.
        archive, id, draft = self.run.archive, summary.source.id, drafted(summary)
        if summary.unwritten:
            draft.document["fingerprint"] = ""  # so that the next run asks again
        if not write(archive, draft):
            # The end of the run writes the pages again from the table, with the late edit.
            for name in (SUMMARY, *draft.files.keys() - {UTTERANCES}):
                storage.delete(archive.meeting(id, name))
        set_failure(archive, id, failure := _unwritten(summary))
        if failure:
            report_failure(failure)
        meeting = summary.meeting
        outcome = f"{counted(len(summary.passages), 'passage')} from {length(meeting.seconds)}"
        report_summary(id, outcome, [*draft.document["notes"], *meeting.caveats])
        if pairs := likely_pairs(meeting, summary.settings.glossary.terms):
            # Only here: they quote speech that may be unchosen, or struck later.
            log.warning("%s: the glossary may lack %s", plain(id), plain("; ".join(pairs)))
        return summary

    def tally(self, _: Summary, summary: Summary) -> Tally:
        quality = {name: value for name, value in summary.quality.items() if isfinite(value)}
        failure = _unwritten(summary)
        return (tally_failure(failure) if failure else Tally()).add(
            Tally(
                {"summarized": 1, "utterances": len(summary.meeting)},
                audio_seconds=summary.meeting.audio_seconds or 0,
                written=[summary.source.id],
                quality={summary.source.id: quality} if quality else {},
            )
        )


def _unwritten(summary: Summary) -> Failure | None:
    if not summary.unwritten:
        return None
    cause = f"it was summarized, but gets no new minutes: {summary.unwritten}"
    return Failure(summary.source.id, summary.source.paths[0], cause, "transient")


@dataclass
class RecordFailure(Step[Failed, Tally]):
    run: Run

    def process(self, failed: Failed) -> Tally:
        return _recorded(failed, self.run)

    def tally(self, failed: Failed, recorded: Tally) -> Tally:
        return recorded


def _recorded(failed: Failed, run: Run) -> Tally:
    (source, failure), archive = failed, run.archive
    with suppress(StorageError):  # the run's metrics still name it
        if failure.kind == "stray" and storage.stat(archive.meeting(source.id, SUMMARY)):
            if run.prunes:
                prune(archive, source.id)
                set_failure(archive, source.id, None)
                log.info("%s: pruned, its transcript is now empty", plain(source.id))
                return Tally({"pruned": 1}, pruned=[source.id])
            cause = f"{failure.cause}. Its earlier summary stays until --prune"
            failure = replace(failure, cause=cause, kind="input")
        earlier = read_document(archive.failure(source.id)) or {}
        is_new = failure.kind == "transient" or earlier.get("cause") != failure.cause
        failure = replace(failure, is_new=is_new)
        stands = failure.kind in ("input", "stray")
        fingerprint = fingerprints.of_failure(source, run.settings, run.prunes) if stands else None
        tried = {
            "source": asdict(source),
            "settings": fingerprints.describe_settings(run.settings, with_glossary=True),
        }
        # `prosum edit` goes on from these, when an edit is all that withholds the meeting.
        more = tried if failure.kind == "conflict" else {}
        set_failure(archive, source.id, failure, fingerprint=fingerprint, **more)
    report_failure(failure)
    return tally_failure(failure)

"""What `summarize` tells the user about its plan and its outcome."""

import sys

from prosum.discovery.groups import look_into
from prosum.job import Job
from prosum.planning import Plan
from prosum.transforms.archive.layout import INDEX, SUMMARY, read_document
from prosum.transforms.core.records import Source
from prosum.transforms.core.reporting import log, report_failure
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.tally import Tally
from prosum.transforms.core.wording import clock, counted, length, plain
from prosum.transforms.minutes.drafting import estimated_tokens
from prosum.transforms.outputs.names import REPORT
from prosum.transforms.outputs.terminal import render_terminal

_STRAYS_LOGGED = 20


def _pairing(source: Source) -> list[str]:
    lines = []
    for track in source.tracks:
        channel = "" if track.channel is None else f", channel {track.channel}"
        speaker = f" ({track.speaker})" if track.speaker else ""
        lines.append(f"recording: {track.file.path}{channel}{speaker}")
        lines += [f"from {clock(part.start)}: {part.file.path}" for part in track.later]
    named = {
        "transcript": source.transcript and source.transcript.path,
        "untimed text": source.script and source.script.path,
        "title": source.title,
        "date": source.date,
    }
    lines += [f"{role}: {value}" for role, value in named.items() if value]
    return lines + [f"note: {note}" for note in source.notes]


def show_plan(plan: Plan, settings: Settings) -> None:
    entries = [
        *((f"summarize {source.id}", _pairing(source)) for source in plan.due),
        *((f"up to date {source.id}", _pairing(source)) for source in plan.up_to_date),
        *((f"keep {meeting_id}", [why]) for meeting_id, why in plan.kept.items()),
        *((f"prune {meeting_id}", []) for meeting_id in plan.to_prune),
        *((f"pass over {path}", [reason]) for path, reason in plan.passed_over),
        *(
            (f"pass over {f.file}" if f.kind == "stray" else f"fail {f.id}", [f.cause])
            for f in plan.failures
        ),
    ]
    for heading, details in entries:
        print(plain(heading), *(f"    {plain(detail)}" for detail in details), sep="\n")
    if settings.writes and plan.due:
        known = [look_into(s.transcript).words for s in plan.due if s.transcript]
        tokens = sum(estimated_tokens(words, settings.writer_reads) for words in known)
        others = len(plan.due) - len(known)
        rest = f", and more for {counted(others, 'meeting')} with no transcript" * bool(others)
        print(f"The writer would read up to about {tokens:,} tokens{rest}.")
    print(f"Dry run: {counted(len(plan.due), 'meeting')} to summarize. Nothing was written.")


def log_plan(job: Job) -> None:
    plan = job.plan
    log.info("run %s: %d to do, %d up to date", job.run.id, len(plan.due), len(plan.up_to_date))
    for path, reason in plan.passed_over[:_STRAYS_LOGGED]:
        log.info("passed over %s: %s", plain(path), plain(reason))
    for meeting_id, why in list(plan.kept.items())[:_STRAYS_LOGGED]:
        log.warning("%s: %s", plain(meeting_id), why)
    for meeting_id in plan.to_prune:
        log.info("%s: pruned, its files are gone", plain(meeting_id))
    for failure in plan.failures:
        report_failure(failure)


def _tally_line(tally: Tally) -> str:
    counts = {name: round(count) for name, count in tally.counts.items() if count}
    audio = f" ({length(tally.audio_seconds)} of audio)" if tally.audio_seconds else ""
    parts = [f"{counted(counts.get('summarized', 0), 'meeting')} summarized{audio}"]
    parts += [
        f"{counts[name]:,} {name.replace('_', ' ')}"
        for name in ("up_to_date", "kept", "failed", "pruned")
        if name in counts
    ]
    if "passed_over" in counts:
        parts.append(f"{counted(counts['passed_over'], 'file')} passed over (see --dry-run)")
    read, wrote = (counts.get(f"writer_tokens_{way}", 0) for way in ("in", "out"))
    tokens = f" The writer read {counted(read, 'token')}, and wrote {wrote:,}." * bool(read)
    return ", ".join(parts) + "." + tokens


def show_outcome(job: Job, tally: Tally) -> None:
    run, archive, sources = job.run, job.run.archive, job.plan.due + job.plan.up_to_date
    page = archive.path(INDEX)
    is_single = len(sources) == 1 and not tally.failures
    if is_single and (summary := read_document(archive.meeting(sources[0].id, SUMMARY))):
        if sys.stdout.isatty():
            print(render_terminal(summary))
        page = archive.meeting(summary["id"], *([REPORT] if REPORT in summary["files"] else []))
    print(_tally_line(tally))
    print(f"Open {plain(page)}")
    if tally.failures:
        print(f"The failures and their causes are in {plain(run.metrics_path)}")

"""From an archive and a request to a digest."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from prosum.transforms import storage
from prosum.transforms.archive.digest.choosing import (
    DEFAULT_BUDGET,
    Choice,
    catching_up,
    on_subject,
)
from prosum.transforms.archive.digest.excerpts import Excerpt
from prosum.transforms.archive.digest.sound import Reel
from prosum.transforms.archive.digest.subject import Subject, subject_of
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.finding import Index, consult
from prosum.transforms.archive.search.segment import Entry
from prosum.transforms.archive.search.stored import Stored, read_all
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.grouping import grouped
from prosum.transforms.core.settings import Budget
from prosum.transforms.core.wording import counted
from prosum.transforms.core.words import tokens
from prosum.transforms.outputs.digest import Digest, Point, QuotedMeeting, Spoken
from prosum.transforms.outputs.names import REPORT
from prosum.transforms.summary.budget import WORDS_PER_SECOND
from prosum.transforms.summary.display import tidy
from prosum.transforms.text.language import is_english
from prosum.transforms.text.sentences import join_phrases

# No more meetings are read than a budget can do justice to: this many, or one per so many words.
_TO_CATCH_UP, _ON_SUBJECT = (250, 20), (40, 40)
_MOST_MENTIONS = 120_000
_JOINING_GAP, _LONGEST_POINT = 3.0, 40.0  # seconds


def _most_meetings(budget: Budget | None, least: int, words_each: int) -> int | None:
    budget = budget or DEFAULT_BUDGET
    words = budget.amount * (WORDS_PER_SECOND if budget.unit == "seconds" else 1)
    return None if budget.unit == "ratio" else max(least, int(words / words_each))


def _newest_first(index: Index) -> list[Entry]:
    return sorted(index.entries.values(), key=lambda entry: entry.recency)


def _mentioning(about: str, index: Index) -> tuple[list[Entry], Subject, list[float]]:
    """The meetings that mention the subject, those that say most first; and its parts' rarities."""
    speakers = {speaker for entry in index.entries.values() for speaker in entry.speakers}
    subject = subject_of(about, [speaker for speaker in speakers if speaker])
    scores: dict[str, float] = defaultdict(float)
    rarities = []
    for rarity, found in index.weighed(subject.parts, _MOST_MENTIONS):
        rarities.append(rarity)
        for id, count in Counter(id for id, _ in found).items():
            scores[id] += rarity * count / (count + 1)
    entries = [entry for entry in _newest_first(index) if entry.id in scores]
    return sorted(entries, key=lambda entry: -scores[entry.id]), subject, rarities


def _joined(excerpts: list[Excerpt]) -> list[Excerpt]:
    """In time order, with what one speaker says in a row as one."""
    joined: list[Excerpt] = []
    for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.rows[0]):
        last, line = joined[-1] if joined else excerpt, excerpt.lines[0]
        if (
            not (last.kind or excerpt.kind)
            and last.rows[-1] + 1 == excerpt.rows[0]
            and (last.lines[0].speaker, bool(last.text)) == (line.speaker, bool(excerpt.text))
            and line.start - last.lines[-1].end <= _JOINING_GAP
            and line.start - last.lines[0].start <= _LONGEST_POINT
        ):
            joined[-1] = Excerpt(last.meeting, last.rows + excerpt.rows)
        else:
            joined.append(excerpt)
    return joined


def _heard_again(archive: Folder, meeting: Stored, excerpts: list[Excerpt]) -> list[Excerpt]:
    """If the meeting's own report was, and these lines are not in it."""
    rows = [row for each in excerpts for row in each.rows if row not in meeting.shown]
    if not (rows and meeting.summary["settings"].get("accurate_model")):
        return excerpts
    from prosum.transforms.archive.rehearing import best_texts  # slow to import

    for row, text in best_texts(archive, meeting.id, rows).items():
        meeting.lines[row] = meeting.lines[row]._replace(text=text)
    return [replace(excerpt) for excerpt in excerpts]


def _address(path: str, output: str | None) -> str:
    """From a file on disk it is relative, so that it lasts when both are moved or served."""
    if output and not (storage.is_remote(path) or storage.is_remote(output)):
        with suppress(ValueError):  # on another drive
            relative = Path(os.path.relpath(path, Path(output).parent)).as_posix()
            return quote(relative, errors="surrogateescape")
    return storage.browser_url(path)


def _points(
    meeting: Stored, quoted: QuotedMeeting, excerpts: list[Excerpt], reel: Reel
) -> list[Point]:
    english = is_english(
        [tokens(join_phrases([each.text for each in meeting.lines[:100] if each.text]))]
    )
    points = []
    for excerpt in excerpts:
        spans = [span for row in excerpt.rows if (span := reel.spans.get((meeting.id, row)))]
        points.append(
            Point(
                quoted,
                excerpt.kind,
                excerpt.text if excerpt.kind else tidy(excerpt.text, english),
                tuple(Spoken(*line[:4], line.recognized) for line in excerpt.lines),
                (min(spans)[0], max(end for _, end in spans)) if spans else None,
                excerpt.listed.get("owner"),
                excerpt.listed.get("due"),
                bool(excerpt.listed.get("done")),
                bool(excerpt.listed.get("written")),
            )
        )
    return points


def _notes(choice: Choice, entries: Sequence[Entry], quoted: int, about: str | None) -> list[str]:
    notes = []
    if choice.outcomes_left_out:
        notes.append(f"{choice.outcomes_left_out:,} more decisions or next steps did not fit.")
    if (unquoted := len(entries) - quoted) and quoted:
        which = " that mentioned some of its words" if about else ""
        notes.append(f"Nothing is quoted from {counted(unquoted, 'more meeting')}{which}.")
    return notes


def digest(
    archive: Folder,
    filters: Filters,
    about: str | None = None,
    budget: Budget | None = None,
    with_sound: bool = False,
    output: str | None = None,
) -> Digest:
    """`output` is the file that it will be written to, from which its links lead."""

    def quoted(meeting: Stored) -> QuotedMeeting:
        entry, has_report = entry_of[meeting.id], REPORT in meeting.summary["files"]
        report = _address(archive.meeting(meeting.id, REPORT), output) if has_report else None
        lines = tuple(map(tuple, meeting.summary.get("lines", ())))
        return QuotedMeeting(entry.id, entry.title, entry.date, entry.date_is_guess, report, lines)

    def read(entries: list[Entry], least: int, words_each: int) -> list[Stored]:
        if strangers := filters.strangers_in(entries):
            raise UsageError(strangers)
        most = _most_meetings(budget, least, words_each)
        return read_all(archive, [entry.id for entry in entries[:most]])

    if about is None:
        entries = consult(archive, filters, _newest_first)
        choice = catching_up(read(entries, *_TO_CATCH_UP), budget, filters)
    else:
        entries, subject, rarities = consult(archive, filters, partial(_mentioning, about))
        choice = on_subject(read(entries, *_ON_SUBJECT), subject, rarities, budget, filters)
    entry_of = {entry.id: entry for entry in entries}
    taken = grouped(choice.taken, lambda excerpt: excerpt.meeting)
    by_date = sorted(taken, key=lambda meeting: (entry_of[meeting.id].date, meeting.id))
    excerpts = {meeting: _joined(taken[meeting]) for meeting in by_date}
    if output:  # it takes about as long as the lines last, which a digest on the screen should not
        excerpts = {each: _heard_again(archive, each, own) for each, own in excerpts.items()}
    reel = Reel(archive)
    rows = {meeting: [each.rows for each in own] for meeting, own in excerpts.items()}
    sound = reel.encode(rows) if with_sound else b""
    points = (_points(each, quoted(each), own, reel) for each, own in excerpts.items())
    return Digest(
        about,
        filters.speakers,
        tuple(point for own in points for point in own),
        tuple(_notes(choice, entries, len(by_date), about)),
        sound,
    )

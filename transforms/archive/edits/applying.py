"""What a meeting's edits do to it, before it is ranked."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from prosum.transforms.archive.edits.outline import Clock, Outline, clocks, is_among
from prosum.transforms.archive.edits.stored import Edit
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.intervals import covers, likenesses, overlaps, union
from prosum.transforms.core.records import Correction, Edited, Floats, Meeting, Seconds, Utterance
from prosum.transforms.summary.corrections import rows_in

TOUCHING = 0.005  # seconds; times are typed and shown rounded
_GRAZING = 0.35  # seconds by which two cuttings of one recording differ at a line's edge
_PURE, _MOSTLY = 0.8, 0.7  # of a speaker's talk, to be given a name; of a name's talk, to be found
_NOTHING_LEFT = "the removed stretches leave nothing; `prosum remove` takes a meeting out"
_NOT_FOUND = "what it was made on cannot be found in the files as they are now"


class Unplaced(Exception):
    """Some edits cannot be placed with confidence."""

    def __init__(self, reasons: Mapping[str, str]) -> None:
        self.reasons = reasons  # by the edit's name


class _Doubt(Exception):
    pass


def edited(meeting: Meeting, edits: Mapping[str, Edit]) -> Meeting:
    """The lines keep their speakers' labels: names are given once the summary is chosen."""
    done = meeting.edited.strikes if meeting.edited else ()
    strikes = sorted({*done, *(name for name, edit in edits.items() if edit.remove)})
    source = meeting.edited.source if meeting.edited else meeting.source
    names: dict[str, str] = {}
    corrections: list[Correction] = []
    meeting, reasons = replace(meeting, source=source, pinned=()), {}
    # Strikes come last, so that the others are found among all the lines that they were made on.
    for name, edit in sorted(edits.items(), key=lambda item: bool(item[1].remove)):
        try:
            if edit.title:
                meeting = replace(meeting, source=replace(meeting.source, title=edit.title))
            elif edit.date:
                dated = replace(meeting.source, date=edit.date, date_is_guess=False)
                meeting = replace(meeting, source=dated)
            elif edit.rename:
                names |= _names(meeting, edit)
                corrections.append(Correction("rename", words=edit.rename))
            elif edit.replace:
                corrections.append(Correction("replace", words=edit.replace))
            elif edit.mark:
                names |= _names(meeting, edit) if edit.names else {}
                corrections.append(_correction(meeting, edit))
            elif edit.pin is not None:
                meeting = _with_pin(meeting, edit)
            elif name not in done:
                meeting = _with_strike(meeting, edit)
        except _Doubt as doubt:
            reasons[name] = str(doubt)
    if reasons:
        raise Unplaced(reasons)
    # What was typed about struck speech would tell it.
    gone = np.reshape(meeting.removed, (-1, 2))
    corrections = [
        c
        for c in corrections
        if not (c.text and c.kind != "assign" and (overlaps(gone, c.start, c.end) > _GRAZING).any())
    ]
    applied = tuple(sorted({*edits, *done}))
    return replace(
        meeting, edited=Edited(source, applied, tuple(strikes), names, tuple(corrections))
    )


def _found(meeting: Meeting, edit: Edit) -> tuple[Outline, list[Clock]]:
    if not edit.outline or not (found := clocks(edit.outline, meeting)):
        raise _Doubt(_NOT_FOUND)
    return edit.outline, found


def _with_strike(meeting: Meeting, edit: Edit) -> Meeting:
    """Its sound and its words may now lie apart, and then both stretches go."""
    outline, found = _found(meeting, edit)
    stayed = ~covers(union(np.array(edit.stretches)), *outline.bounds.T)
    goes, removed = np.zeros(len(meeting), dtype=bool), []
    for clock in found:
        stretches = list(filter(None, (clock.around(*each) for each in edit.stretches)))
        if len(stretches) < len(edit.stretches):
            continue
        talked_over = is_among(meeting.bounds, clock.now(outline.bounds[stayed]))
        for start, end in stretches:
            shared = overlaps(meeting.bounds, start, end)
            slight = np.minimum(np.minimum(meeting.durations, end - start) / 4, _GRAZING)
            is_spared = talked_over | (shared <= slight * (not clock.goes_by_words))
            opens_before = meeting.starts < start - TOUCHING
            sticks_out = opens_before != (meeting.ends > end + TOUCHING)
            touches = (meeting.starts < end - TOUCHING) & (meeting.ends > start + TOUCHING)
            goes |= touches & ~(is_spared & sticks_out)
        removed += stretches
    if not removed:
        raise _Doubt(_NOT_FOUND)
    if goes.all():
        raise InputError(_NOTHING_LEFT)
    meeting = meeting.take(np.flatnonzero(~goes))
    utterances = meeting.utterances
    for stretch in removed:
        utterances = tuple(_outside(utterance, *stretch) for utterance in utterances)
    rows = union(np.array([*meeting.removed, *removed])).tolist()
    meeting = replace(meeting, utterances=utterances, removed=tuple(map(tuple, rows)))
    meeting = replace(meeting, matches=meeting.matches.outdated())
    return meeting.take(np.argsort(meeting.starts, kind="stable"))


def _outside(utterance: Utterance, start: Seconds, end: Seconds) -> Utterance:
    """A line that reaches into a removed stretch keeps its words, and loses that sound."""
    if min(utterance.end, end) - max(utterance.start, start) <= TOUCHING:
        return utterance
    is_before = utterance.start < start - TOUCHING
    return utterance.within(0, start) if is_before else utterance.within(end, np.inf)


def _with_pin(meeting: Meeting, edit: Edit) -> Meeting:
    if not edit.stretches:  # its line had been struck by the time that it was upgraded
        return meeting
    start, end = _place(meeting, edit)
    shared = overlaps(meeting.bounds, start, end)
    row = int(likenesses(meeting.bounds, start, end).argmax())
    if shared[row] < min(meeting.durations[row], end - start) / 4:  # it has been struck since
        return meeting
    return replace(meeting, pinned=(*meeting.pinned, row))


def _place(meeting: Meeting, edit: Edit) -> list[Seconds]:
    return _found(meeting, edit)[1][0].now(np.array(edit.stretches))[0].tolist()


def is_struck(meeting: Meeting, edit: Edit) -> bool:
    """Whether some of the speech that an edit is about has been removed."""
    removed, (start, end) = np.reshape(meeting.removed, (-1, 2)), _place(meeting, edit)
    return bool((overlaps(removed, start, end) > min(_GRAZING, (end - start) / 2)).any())


def _correction(meeting: Meeting, edit: Edit) -> Correction:
    start, end = _place(meeting, edit)
    correction = Correction(
        edit.mark or "", start, end, edit.text, edit.details, edit.outcome or ""
    )
    rows = rows_in(meeting, correction)
    is_whole = len(rows) == 1 and likenesses(meeting.bounds[rows], start, end)[0] >= _MOSTLY
    needs_line = edit.mark not in ("dismiss", "done", "reopen")
    is_lost = (needs_line and not rows) or (edit.mark == "retype" and not is_whole)
    if is_lost and not is_struck(meeting, edit):
        raise _Doubt("its line has been cut anew")
    return correction


def _names(meeting: Meeting, edit: Edit) -> Mapping[str, str]:
    """Each name goes to the speakers who now say what its bearer said, and little else."""
    outline, found = _found(meeting, edit)
    labels = {utterance.speaker for utterance in meeting.utterances}
    then = [line.speaker for line in outline.lines]
    if not then:  # it was made by an earlier release, on a meeting that was then taken out
        if meeting.speakers_found:
            raise _Doubt(_NOT_FOUND)
        return edit.names
    talk = _talk(meeting, found[0].now(outline.bounds), then)
    names, placed, spoken = {}, Counter[str | None](), Counter[str | None]()
    for label, seconds in talk.items():
        by_name = Counter[str | None]()
        for speaker, amount in seconds.items():
            by_name[edit.names.get(speaker or "")] += amount
        spoken += by_name
        name, most = by_name.most_common(1)[0]
        if label and name and most >= _PURE * by_name.total():
            names[label] = name
            placed[name] += most
    if not meeting.speakers_found:  # a name in the transcript may have only new lines
        names |= {label: name for label, name in edit.names.items() if label not in talk}
    for name in edit.names.values():
        is_taken = name in labels and name not in names
        if is_taken or placed[name] < _MOSTLY * spoken[name]:
            raise _Doubt(f"the speakers are now divided otherwise, and none is clearly {name}")
    return names


def _talk(
    meeting: Meeting, bounds: Floats, then: list[str | None]
) -> dict[str | None, Counter[str | None]]:
    """For each speaker now, the seconds that they share with each speaker then."""
    talk: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    for start, end, label, *_ in meeting.utterances:
        shared = overlaps(bounds, start, end)
        rows = np.flatnonzero(shared > 0)
        # A line that is cut as it was is that line, whoever talks over it.
        same = rows[is_among(bounds[rows], np.array([[start, end]]))].tolist()
        for row in [r for r in same if then[r] == label] or same or rows.tolist():
            talk[label][then[row]] += shared[row]
    return talk

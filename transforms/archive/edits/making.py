"""From what the owner asks for to edits that say which speech they are about."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from prosum.transforms.archive.edits.applying import TOUCHING
from prosum.transforms.archive.edits.outline import Outline, outline_of
from prosum.transforms.archive.edits.stored import Edit
from prosum.transforms.archive.layout import Document
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.intervals import overlaps
from prosum.transforms.core.records import Meeting, Seconds
from prosum.transforms.core.wording import clock, plain
from prosum.transforms.summary.corrections import corrected, outcome_id, replaced
from prosum.transforms.transcripts.strings import speaker_name

_NEIGHBOURS = 12  # lines on either side, by whose words a stretch is found again
_PIN_REACH = 5.0


def renaming(meeting: Meeting, rename: Mapping[str, str]) -> Edit:
    present = dict.fromkeys(plain(u.speaker) for u in corrected(meeting).utterances if u.speaker)
    asked = {}
    for old, new in rename.items():
        known, name = speaker_name(plain(old)), speaker_name(plain(new))
        if not name or not known or known not in present:
            among = ", ".join(present)
            hint = f"with OLD one of {among}" if among else "but nobody is named"
            raise UsageError(f"--rename {plain(old)}={plain(new)}: write OLD=NEW, {hint}")
        asked[known] = name
    # Whoever has one of the new names already is merged in, and so is part of the edit.
    names = _bearers(meeting, asked.values())
    names |= {label: asked[name] for label, name in _called(meeting).items() if name in asked}
    return Edit(rename=asked, names=names, outline=outline_of(meeting, range(len(meeting))))


def _called(meeting: Meeting) -> dict[str, str]:
    labels = dict.fromkeys(u.speaker for u in meeting.utterances if u.speaker)
    return {label: plain(meeting.name_of(label) or "") for label in labels}


def _bearers(meeting: Meeting, names: Collection[str | None]) -> dict[str, str]:
    """Not those who have a name only by their voice, since the owner has not vouched for it."""
    by_voice = meeting.edited.by_voice if meeting.edited else {}
    called = _called(meeting).items()
    return {label: name for label, name in called if name in names and label not in by_voice}


def replacing(meeting: Meeting, words: Mapping[str, str]) -> Edit | None:
    """Of the words that are said in the meeting. None if none is."""
    pairs = {plain(old): plain(new) for old, new in words.items()}
    if not all(old and new for old, new in pairs.items()):
        raise UsageError("--replace: write OLD=NEW")
    said = "\n".join(u.text or "" for u in corrected(meeting).utterances)
    found = {old: new for old, new in pairs.items() if replaced(said, {old: new}) != said}
    return Edit(replace=found) if found else None


def marking(
    meeting: Meeting,
    listed: Sequence[Document],
    mark: str,
    time: Seconds,
    text: str | None = None,
    details: Mapping[str, str] = {},
    id: str | None = None,
) -> Edit:
    """`listed` are those of summary.json, each with its `kind` and the `starts` of its lines.

    Several written lines may cite the same speech. `id` says which is meant, or else `mark` does.
    """
    if (row := _row_at(meeting, time)) is None:
        raise UsageError(f"--{mark}: nothing is said around {clock(time)}, or it was removed")
    stretch, text = meeting.utterances[row][:2], text and plain(text)
    edit = Edit(mark=mark, at=time, text=text or None, details=details)
    if mark in ("retype", "assign", "point") and not text:
        raise UsageError(f"--{mark}: write TIME={'NAME' if mark == 'assign' else 'TEXT'}")
    there = [each for each in listed if stretch[0] in each["starts"] or each.get("id", "") == id]
    # New words for the other list add to what the owner has put there, and do not replace it.
    adds = [e for e in there if text and not id and e.get("checked") and e["kind"] != mark]
    there = [each for each in there if each not in adds]
    own = min(there, key=lambda each: (each.get("id") != id, each["kind"] != mark), default={})
    if mark == "point" and own.get("kind") != mark:
        raise UsageError(f"--point: no written point is listed at {clock(time)}")
    if mark in ("retype", "assign"):
        pass
    elif own:
        stretch = own["start"], own["end"]
        edit = replace(edit, outcome=own.get("id") or outcome_id(meeting, stretch[0]))
    elif mark in ("dismiss", "done", "reopen"):
        raise UsageError(f"--{mark}: no decision or next step is listed at {clock(time)}")
    elif not (text or meeting.utterances[row].text):
        raise UsageError(f"--{mark}: the line at {clock(time)} has no words, so write TIME=TEXT")
    else:
        key = (mark, stretch[0]) if adds else stretch[0]
        edit = replace(edit, outcome=outcome_id(meeting, key))
    # A found speaker's number may go to someone else, so their voice is followed as for a name.
    names = _bearers(meeting, [text])
    if mark == "assign" and meeting.speakers_found and names:
        outline = outline_of(meeting, range(len(meeting)))
        return replace(edit, stretches=(stretch,), names=names, outline=outline)
    return replace(edit, stretches=(stretch,), outline=outline_near(meeting, *stretch))


def removal(meeting: Meeting, start: Seconds, end: Seconds) -> Edit:
    if not 0 <= start < end:
        raise UsageError(f"--remove {start:g}-{end:g} is not a stretch such as 12:30-13:05")
    if start >= meeting.seconds:
        raise UsageError(f"--remove: the meeting ends at {clock(meeting.seconds)}")
    is_struck = (meeting.starts < end - TOUCHING) & (meeting.ends > start + TOUCHING)
    times = np.r_[start, min(end, meeting.seconds), meeting.bounds[is_struck].ravel()]
    whole = float(times.min()), float(times.max())
    return Edit(remove=(start, end), stretches=(whole,), outline=outline_near(meeting, *whole))


def pinning(meeting: Meeting, time: Seconds) -> Edit:
    if (row := _row_at(meeting, time)) is None:
        raise UsageError(f"--pin: nothing is said around {clock(time)}, or it was removed")
    line = meeting.utterances[row][:2]
    return Edit(pin=time, stretches=(line,), outline=outline_near(meeting, *line))


def outline_near(meeting: Meeting, start: Seconds, end: Seconds) -> Outline:
    first, last = np.searchsorted(meeting.starts, [start, end]).tolist()
    rows = np.arange(len(meeting))
    is_near = (rows >= first - _NEIGHBOURS) & (rows < last + _NEIGHBOURS)
    is_near |= overlaps(meeting.bounds, start, end) > 0
    return outline_of(meeting, rows[is_near].tolist(), with_speakers=False)


def _row_at(meeting: Meeting, time: Seconds) -> int | None:
    """The line that is shown with this time, or else is said then, or else soonest around it."""
    if any(start <= time < end for start, end in meeting.removed):
        return None
    nearness = overlaps(meeting.bounds, time, time)
    begins = (meeting.starts >= time - TOUCHING) & (
        meeting.starts < time + (TOUCHING if time % 1 else 1)
    )
    row = int(np.lexsort((meeting.durations, nearness.round(3) * ~begins, begins))[-1])
    return row if nearness[row] >= -_PIN_REACH else None

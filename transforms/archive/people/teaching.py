"""What a change to a meeting's edits does to the list of voices."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosum.transforms.archive.people.naming import known_among
from prosum.transforms.archive.people.stored import Voice
from prosum.transforms.audio.tracks import has_recordings
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.intervals import NEVER, overlaps
from prosum.transforms.core.records import Floats, Meeting, Utterance
from prosum.transforms.core.wording import plain
from prosum.transforms.speech.speakers.likeness import likeness
from prosum.transforms.speech.speakers.prints import LEAST_SECONDS, MODEL, clips_of, prints_of
from prosum.transforms.summary.corrections import corrected

_NUMBERED = re.compile(r"Speaker \d+")


class Lessons(NamedTuple):
    added: list[Voice]
    dropped: list[str]  # files


def is_name(speaker: str) -> bool:
    """A number would be someone else's in the next meeting."""
    return bool(speaker) and not _NUMBERED.fullmatch(speaker)


def lessons(
    meeting: Meeting,
    voices: Mapping[str, Voice],
    present: Collection[str],
    asked: Sequence[str] = (),
    given: Mapping[str, str] = {},
) -> Lessons:
    """`meeting` has its new edits, which have `given` names to labels. `present` are all ids.

    A voice that was learned here follows its speech: it takes that speaker's new name, leaves out
    what has been struck, and goes when the name is taken back.
    """
    if not (voices or asked):
        return Lessons([], [])
    for name in asked:
        if not is_name(name):
            raise UsageError(f"--remember {name}: first give them a name, with --rename")
    id, digests = meeting.source.id, list(meeting.contents.recordings)
    lines, people = _as_vouched_for(meeting), known_among(voices.values())
    clips = clips_of(lines)
    own = {file: voice for file, voice in voices.items() if voice.is_from(id, digests, present)}
    wanted = {name: False for name in given.values() if name in people}  # name -> was it asked for
    kept: dict[str, Voice] = {}
    for file, voice in own.items():
        holder = _holder(lines, voice)
        if set(digests).isdisjoint(voice.recordings):  # its times are another recording's
            kept |= {} if voice.name in asked else {file: voice}
        elif not voice.vector:
            kept |= {file: voice} if holder not in (None, voice.name) else {}
        elif holder and is_name(holder) and (voice.asked or holder in people):
            wanted[holder] = wanted.get(holder, False) or voice.asked
            is_same = (voice.clips, voice.model) == (clips.get(holder, NEVER).tolist(), MODEL)
            if is_same or not (has_recordings(meeting.source) or _is_struck(meeting, voice)):
                kept[file] = replace(voice, name=holder, asked=voice.asked or holder in asked)
    wanted |= dict.fromkeys(asked, True)
    kept = {file: v for file, v in kept.items() if v.asked or v.name not in asked}
    missing = wanted.keys() - {voice.name for voice in kept.values() if voice.vector}
    prints = _prints(meeting, {name: clips[name] for name in clips if name in missing})
    for name in missing.intersection(asked) - prints.keys():
        raise UsageError(f"--remember {name}: {_why_not(meeting, lines, name)}")
    added = [
        Voice(name, id, digests, clips[name].tolist(), wanted[name], vector.round(4).tolist())
        for name, vector in prints.items()
    ]
    added += [voice for file, voice in kept.items() if voice != own[file]]
    added += _refusals(meeting, voices, [label for label in given if given[label] == label])
    return Lessons(added, [file for file in own if kept.get(file) != own[file]])


def _as_vouched_for(meeting: Meeting) -> list[Utterance]:
    """Its lines, with only the speakers that the owner or the input names."""
    assert meeting.edited
    edited, labels = meeting.edited, [u.speaker for u in meeting.utterances if u.speaker]
    names = dict.fromkeys(labels if meeting.speakers_found else (), "")
    names |= {label: name for label, name in edited.names.items() if label not in edited.by_voice}
    lines = corrected(replace(meeting, edited=edited._replace(names=names))).utterances
    return [line._replace(speaker=plain(line.speaker or "") or None) for line in lines]


def _holder(lines: Sequence[Utterance], voice: Voice) -> str | None:
    clips, seconds = np.array(voice.clips), dict[str | None, float]()
    for start, end, speaker, *_ in lines:
        seconds[speaker] = seconds.get(speaker, 0) + overlaps(clips, start, end).clip(0).sum()
    [(holder, most)] = Counter(seconds).most_common(1)
    # If all its clips have been struck, the speaker is still who they were.
    return holder if most > 1 else voice.name if voice.name in seconds else None


def _is_struck(meeting: Meeting, voice: Voice) -> bool:
    return any((overlaps(np.array(voice.clips), *gone) > 0).any() for gone in meeting.removed)


def _prints(meeting: Meeting, clips: Mapping[str, Floats]) -> dict[str, Floats]:
    can_be_heard = clips and meeting.source.tracks and has_recordings(meeting.source)
    return prints_of(meeting.source.tracks, clips) if can_be_heard else {}


def _why_not(meeting: Meeting, lines: Sequence[Utterance], name: str) -> str:
    if not any(line.speaker == name for line in lines):
        speakers = dict.fromkeys(plain(u.speaker or "") for u in corrected(meeting).utterances)
        return f"nobody here has that name (there are: {', '.join(filter(None, speakers))})"
    if not meeting.source.tracks:
        return "this meeting has no recording"
    if not has_recordings(meeting.source):
        return f"{meeting.source.paths[0]} has gone, moved or changed"
    return f"it takes {LEAST_SECONDS} s in which they talk alone; choose another meeting"


def _refusals(meeting: Meeting, voices: Mapping[str, Voice], labels: list[str]) -> Iterator[Voice]:
    """A speaker who is given their number back is not the person whom they were taken for."""
    likely = {**meeting.matches.doubtful, **meeting.matches.clear}
    people, digests = known_among(voices.values()), list(meeting.contents.recordings)
    wrong = {label for label in labels if likely.get(label) in people}
    clips = {label: own for label, own in clips_of(meeting.utterances).items() if label in wrong}
    for label, vector in _prints(meeting, clips).items():
        name = likely[label]
        alike = round(likeness(vector[None], people[name].vector[None]).item(), 3)
        yield Voice(name, meeting.source.id, digests, clips[label].tolist(), refused=alike)

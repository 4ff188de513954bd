"""Joining a meeting's measured spans, and checking a transcript against its recording."""

from dataclasses import replace

import numpy as np

from prosum.transforms.audio.tracks import MIX, track_speakers
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import AUDIO_FEATURES, Meeting, Seconds, Source, Utterance
from prosum.transforms.core.wording import clock, counted, length
from prosum.transforms.utterances.measure import LONGEST_MEASURED, Pass, is_measurable

_END_SLACK = 2.0  # seconds by which a picture may outlast its sound


def assemble(source: Source, known: Meeting | None, parts: list[Pass]) -> Meeting:
    """The `known` utterances, or else those that were found, fitted to the recording's length."""
    seconds = max(part.reached for part in parts)
    recording = source.tracks[0].file.path
    if not seconds:
        raise InputError(f"{recording}: holds no sound that can be decoded")
    notes = _damage_notes(parts)
    if seconds < parts[0].declared - _END_SLACK:
        notes.append(
            f"The sound ends at {clock(seconds)}, though the header says "
            f"{clock(parts[0].declared)}: the recording may have been cut short."
        )
    if known is None:
        bounds = np.vstack([part.bounds for part in parts])
        if not len(bounds):
            raise InputError(f"{recording}: no speech was found in its {length(seconds)} of sound")
        found = tuple(map(Utterance, *bounds.T.tolist(), _speakers(source, parts)))
        return unmeasured(Meeting(source, found, audio_seconds=seconds, notes=tuple(notes)))

    _check_fits(source, known, seconds)
    if late := np.count_nonzero(known.ends > seconds + 0.5):
        notes.append(f"Clipped {counted(int(late), 'utterance')} at the end of the recording.")
    if long := np.count_nonzero(~is_measurable(known.bounds)):
        notes.append(
            f"Pitch, loudness and rhythm were not measured for {counted(int(long), 'utterance')} "
            f"of over {LONGEST_MEASURED // 60} minutes."
        )
    clipped = tuple(u if u.end <= seconds else u.within(0, seconds) for u in known.utterances)
    notes = [*known.notes, *notes]
    return unmeasured(replace(known, utterances=clipped, audio_seconds=seconds, notes=tuple(notes)))


def unmeasured(meeting: Meeting) -> Meeting:
    return replace(meeting, unmeasured=tuple(range(len(meeting))))


def with_prosody(meeting: Meeting, parts: list[Pass]) -> Meeting:
    """The parts hold its unmeasured rows. Lines that name nobody go to the track they are on."""
    rows = list(meeting.unmeasured)
    values = np.vstack([part.values for part in parts if part.values is not None])
    values[~is_measurable(np.vstack([part.bounds for part in parts]))] = np.nan
    measured = dict(meeting.measured)
    for name, column in zip(AUDIO_FEATURES, values.T, strict=True):
        measured[name] = np.array(measured.get(name, np.full(len(meeting), np.nan)))
        measured[name][rows] = column
    utterances = list(meeting.utterances)
    if not meeting.has_speakers:
        for row, speaker in zip(rows, _speakers(meeting.source, parts), strict=True):
            utterances[row] = utterances[row]._replace(speaker=speaker)
    return replace(meeting, utterances=tuple(utterances), measured=measured, unmeasured=())


def _speakers(source: Source, parts: list[Pass]) -> list[str | None]:
    names = track_speakers(source.tracks)
    return [None if track == MIX else names[track] for part in parts for track in part.on_track]


def _damage_notes(parts: list[Pass]) -> list[str]:
    earliest = {name: at for part in reversed(parts) for name, at in part.damage.items()}
    return [
        f"{name} is damaged, first at {clock(at)}. What would not decode counts as silence."
        for name, at in sorted(earliest.items())
    ]


def _check_fits(source: Source, transcript: Meeting, seconds: Seconds) -> None:
    # Captions linger for a few seconds, and Whisper may round its last window up to 30.
    slack = np.clip(seconds * 0.05, 5, 30)
    beyond = np.flatnonzero(transcript.ends > seconds + slack)
    if not len(beyond):
        return
    first = transcript.utterances[beyond[0]]
    if 100 < transcript.ends.max() / seconds < 1100 and np.median(transcript.durations) > 100:
        cause = "its times seem to be in milliseconds, not seconds"
    elif transcript.starts[0] > seconds:
        cause = "its times seem to be times of day, or to count from before the recording began"
    elif len(beyond) == 1 and len(transcript) > 1:
        cause = "that time is probably mistyped"
    else:
        cause = "the recording may have been cut short, or the transcript may be another meeting's"
    named = source.transcript or source.script or source.tracks[0].file
    place = f"{named.path}, line {first.line}" if first.line else named.path
    raise InputError(
        f"{place}: an utterance ends at {clock(first.end)}, but {source.tracks[0].file.name} "
        f"ends at {clock(seconds)}; {cause}"
    )

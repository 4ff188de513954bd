"""Joining a meeting's measured spans, and checking a transcript against its recording."""

from dataclasses import replace

import numpy as np

from prosum.transforms.audio.tracks import MIX, track_speakers
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import AUDIO_FEATURES, Meeting, Seconds, Source, Utterance
from prosum.transforms.core.wording import clock, counted, length
from prosum.transforms.utterances.measure import LONGEST_MEASURED, Measured, is_measurable

_END_SLACK = 2.0  # seconds by which a picture may outlast its sound


def assemble(source: Source, transcript: Meeting | None, parts: list[Measured]) -> Meeting:
    seconds = max(part.reached for part in parts)
    recording = source.tracks[0].file.path
    if not seconds:
        raise InputError(f"{recording}: holds no sound that can be decoded")
    bounds = np.vstack([part.bounds for part in parts])
    values = np.vstack([part.values for part in parts])
    values[~is_measurable(bounds)] = np.nan
    measured = dict(zip(AUDIO_FEATURES, values.T.copy(), strict=True))
    names = track_speakers(source.tracks)
    speakers = [None if track == MIX else names[track] for part in parts for track in part.on_track]
    notes = _damage_notes(parts)
    if seconds < parts[0].declared - _END_SLACK:
        notes.append(
            f"The sound ends at {clock(seconds)}, though the header says "
            f"{clock(parts[0].declared)}: the recording may have been cut short."
        )
    if transcript is None:
        if not len(bounds):
            raise InputError(f"{recording}: no speech was found in its {length(seconds)} of sound")
        utterances = tuple(map(Utterance, *bounds.T.tolist(), speakers))
        return Meeting(source, utterances, measured, None, seconds, tuple(notes))

    _check_fits(source, transcript, seconds)
    if late := np.count_nonzero(transcript.ends > seconds + 0.5):
        notes.append(f"Clipped {counted(int(late), 'utterance')} at the end of the recording.")
    if long := np.count_nonzero(~is_measurable(bounds)):
        notes.append(
            f"Pitch, loudness and rhythm were not measured for {counted(int(long), 'utterance')} "
            f"of over {LONGEST_MEASURED // 60} minutes."
        )
    utterances = transcript.utterances
    if any(speakers) and not transcript.has_speakers:
        named = zip(utterances, speakers, strict=True)
        utterances = tuple(utterance._replace(speaker=speaker) for utterance, speaker in named)
    return replace(
        transcript,
        utterances=tuple(u if u.end <= seconds else u.within(0, seconds) for u in utterances),
        measured={**transcript.measured, **measured},
        audio_seconds=seconds,
        notes=(*transcript.notes, *notes),
    )


def _damage_notes(parts: list[Measured]) -> list[str]:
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

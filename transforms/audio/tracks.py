"""Who is on which of a meeting's tracks."""

import numpy as np

from prosum.transforms import storage
from prosum.transforms.core.records import Indices, Meeting, Source, Track

MIX = -1  # in place of a track's number


def has_recordings(source: Source) -> bool:
    """Whether they are all still where they were, unchanged."""
    return all(storage.stat(file.path) == file for track in source.tracks for file in track.files)


def track_speakers(tracks: tuple[Track, ...]) -> list[str | None]:
    """Who is on each track. One of several that has no name goes by its file or channel."""
    if len(tracks) == 1:
        return [tracks[0].speaker]
    stems = [track.file.name.rpartition(".")[0] for track in tracks]
    distinct = len(set(stems)) == len(tracks)
    return [
        track.speaker or (stem if distinct else f"Track {number}")
        for number, (track, stem) in enumerate(zip(tracks, stems, strict=True), 1)
    ]


def tracks_of_speakers(tracks: tuple[Track, ...], transcript: Meeting) -> Indices:
    """For each utterance, the number of its speaker's track, or MIX."""
    numbers: dict[str, int] = {}
    for number, speaker in enumerate(track_speakers(tracks)):
        if speaker:
            # Someone who rejoined has two tracks, and the mix holds both.
            numbers[speaker.casefold()] = MIX if speaker.casefold() in numbers else number
    speakers = ((utterance.speaker or "").casefold() for utterance in transcript.utterances)
    return np.array([numbers.get(speaker, MIX) for speaker in speakers], dtype=np.int64)

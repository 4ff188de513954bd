"""Splitting a local run into jobs.

Grouping is a barrier and the local runner shuffles in memory. Small jobs keep memory flat and put
finished meetings on disk early, so that a killed run loses little.
"""

import math
from collections import defaultdict
from itertools import accumulate

from prosum.transforms.core.records import Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.speakers.models import may_find_speakers

_MOST_MEETINGS = 200
_MOST_TRANSCRIPT_BYTES = 16e6
# For each worker, about a minute of work at the slowest rate that these settings can run at.
_PCM_BYTES = 600e6
_COMPRESSED_BYTES = 120e6
_PCM_SUFFIXES = (".wav", ".sph", ".flac")
_PRAAT_SLOWDOWN = 6
_SPEAKERS_SLOWDOWN = 3
_SPEECH_SLOWDOWN = 30
_MOST_LANES = 8
_LEAST_MEETINGS_IN_LANE = 4
_LEAST_WORK_IN_LANE = 0.75  # in batches


def _effort(source: Source, settings: Settings) -> float:
    """A rough guess, from sizes alone, at the minutes that one worker needs."""
    minutes = sum(
        file.size / (_PCM_BYTES if file.name.lower().endswith(_PCM_SUFFIXES) else _COMPRESSED_BYTES)
        for file in {file for track in source.tracks for file in track.files}
    ) + (settings.writer == "local")
    if settings.transcribe in ("highlights", "all") or (
        source.script and settings.uses_speech_model
    ):
        return minutes * _SPEECH_SLOWDOWN
    # Most transcripts name their speakers.
    is_bare = not source.transcript and may_find_speakers(source, settings)
    measuring = _PRAAT_SLOWDOWN if settings.engine == "praat" else 1
    return minutes * measuring * (_SPEAKERS_SLOWDOWN if is_bare else 1)


def progress_weights(sources: list[Source], settings: Settings) -> dict[str, float]:
    """The least weight stands for the work that does not grow with a meeting's audio."""
    return {source.id: _effort(source, settings) + 1e-3 for source in sources}


def _weight(source: Source, settings: Settings, workers: int) -> float:
    """A meeting's share of a batch. However long meetings are, each worker gets one."""
    return max(
        min(_effort(source, settings), 1) / workers,
        (source.transcript.size if source.transcript else 0) / _MOST_TRANSCRIPT_BYTES,
        1 / _MOST_MEETINGS,
    )


def lane_count(sources: list[Source], settings: Settings, workers: int) -> int:
    """How many processes share the workers. Each costs a second to start and 350 MB."""
    # Each would load the model, which has threads of its own.
    if settings.uses_speech_model or settings.writer == "local":
        return 1
    work = sum(_weight(source, settings, 1) for source in sources)
    worthwhile = min(len(sources) // _LEAST_MEETINGS_IN_LANE, int(work / _LEAST_WORK_IN_LANE))
    return max(1, min(workers, worthwhile, _MOST_LANES))


def batches(
    sources: list[Source], settings: Settings, workers: int, lanes: int
) -> list[list[Source]]:
    """Smallest first: meetings of a size share a batch, and its workers finish together."""
    ordered = sorted(sources, key=lambda source: _effort(source, settings))
    weights = [_weight(source, settings, workers) for source in ordered]
    # A whole number of rounds, so that the lanes finish together too.
    capacity = sum(weights) / (lanes * math.ceil(sum(weights) / lanes - 1e-9))
    found = defaultdict(list)
    for source, weight, filled in zip(ordered, weights, accumulate(weights), strict=True):
        found[int((filled - weight / 2) / capacity)].append(source)
    return list(found.values())

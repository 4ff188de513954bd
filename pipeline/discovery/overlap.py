"""Tracks of one talk take turns. Parts that follow each other would all talk at once."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.records import SAMPLE_RATE, Seconds, Track
from prosum.transforms.speech.detection.crosstalk import own_speech
from prosum.transforms.speech.detection.hearing import hear
from prosum.transforms.storage import File

_EXCERPTS, _SECONDS = 10, 6.0
_MOST_OVERLAP = 0.3  # of the time in which either of two people talks


def talk_at_once(files: Sequence[File], seconds: Seconds) -> bool:
    """Judged by a minute of each, because every run asks again."""
    step, length = seconds / _EXCERPTS, min(seconds / _EXCERPTS, _SECONDS)
    starts = (np.arange(_EXCERPTS) + 0.5) * step - length / 2
    bounds = [(start, start + length) for start in starts.tolist()]
    try:
        sounds = [np.concatenate(list(read_clips([Track(file)], bounds))) for file in files]
    except ProsumError:  # reading the meeting will tell the cause
        return False
    if (shortest := min(map(len, sounds))) < SAMPLE_RATE:
        return False
    speaking = [each > 0.5 for each in own_speech([hear(sound[:shortest]) for sound in sounds])]
    overlaps = [(a & b).sum() / max((a | b).sum(), 1) for a, b in pairwise(speaking)]
    return bool(np.median(overlaps) > _MOST_OVERLAP)

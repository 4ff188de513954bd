"""Running a recognizer over some turns of a recording, saving as it goes."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from operator import itemgetter

import numpy as np

from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.intervals import covers, overlaps, union
from prosum.transforms.core.records import Floats, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.detection.finding import find_speech
from prosum.transforms.speech.recognition.cache import Heard, WordCache
from prosum.transforms.speech.recognition.routing import hear
from prosum.transforms.speech.recognition.windows import Excerpt, Window, excerpts_of, pack

_LONGEST_CLIP = 300.0  # bounds the memory, however long people talk without a break
_MOST_WINDOWS = 96  # as does this
_SECONDS_BETWEEN_SAVES = 20.0


def listen(
    tracks: Sequence[Track],
    turns: Floats,
    done: Floats,
    settings: Settings,
    heard: Heard,
    cache: WordCache,
) -> None:
    """Add the words of the `turns` to `heard`, which is a part of the cache.

    The windows that a killed run has `done` are passed over, and the rest are as it would have had.
    """

    def is_left(window: Window) -> bool:
        return not covers(done, *[window.bounds.mean(axis=1)] * 2).all()

    by_turn = groupby(_excerpts(tracks, turns), itemgetter(0))
    windows = (w for _, excerpts in by_turn for w in pack(map(itemgetter(1), excerpts)))
    saved = time.monotonic()
    while batch := list(islice(windows, _MOST_WINDOWS)):
        for window, words, _, is_final in hear(batch, settings, is_left):
            heard.add_words(list(window.in_recording(words)), window.bounds)
            if is_final:
                heard.times = union(heard.times, window.bounds)
            else:
                turns = turns[overlaps(turns, window.bounds[0, 0], window.bounds[-1, 1]) <= 0]
            if time.monotonic() - saved >= _SECONDS_BETWEEN_SAVES:
                cache.save()
                saved = time.monotonic()
    heard.times = union(heard.times, turns)
    cache.save()


def _excerpts(tracks: Sequence[Track], turns: Floats) -> Iterator[tuple[int, Excerpt]]:
    """With their turn's number. Recognizers make up words for silence and music, so none passes."""
    numbered = [
        (number, bound)
        for number, (start, end) in enumerate(turns.tolist())
        for bound in pairwise([*np.arange(start, end, _LONGEST_CLIP).tolist(), end])
    ]
    clips = read_clips(tracks, [bound for _, bound in numbered])
    for (number, (start, _)), clip in zip(numbered, clips, strict=True):
        for excerpt in excerpts_of(clip, start, find_speech(clip)):
            yield number, excerpt

"""Packing speech into windows of up to 30 s, less its silences, and mapping the words back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.intervals import overlaps, with_margins
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Samples, Seconds, Word
from prosum.transforms.speech.detection.quiet import quietest_moment

WINDOW_SECONDS = 30.0
REACH = 0.15  # a transcript's times may clip a word, so this much more is heard on either side
_FULL_ENOUGH = 24.0  # from here on a window may end early, for the sake of a wider pause
_MARGIN = 0.25  # kept on either side of speech, for the soft sounds that a detector misses
SPLICE = 0.2  # of silence where audio was cut out, so that no word straddles the cut


class Excerpt(NamedTuple):
    """A stretch of speech with its margins. Times are the recording's."""

    start: Seconds
    samples: Samples
    speech: tuple[Seconds, Seconds]

    @property
    def end(self) -> Seconds:
        return self.start + len(self.samples) / SAMPLE_RATE


def excerpts_of(clip: Samples, start: Seconds, speech: Floats) -> Iterator[Excerpt]:
    """The speech of a clip that begins at `start`. Times in `speech` count from there."""
    widened = with_margins(speech, _MARGIN, len(clip) / SAMPLE_RATE)
    for (onset, offset), (first, last) in zip(speech.tolist(), widened, strict=True):
        for low, high in _within_a_window(clip, int(first * SAMPLE_RATE), int(last * SAMPLE_RATE)):
            voiced = (max(onset, low / SAMPLE_RATE), min(offset, high / SAMPLE_RATE))
            yield Excerpt(
                start + low / SAMPLE_RATE, clip[low:high], (start + voiced[0], start + voiced[1])
            )


def _within_a_window(clip: Samples, first: int, last: int) -> Iterator[tuple[int, int]]:
    """Speech that never pauses is cut at its quietest moment."""
    earliest, latest = int(_FULL_ENOUGH * SAMPLE_RATE), int((WINDOW_SECONDS - 1) * SAMPLE_RATE)
    while last - first > WINDOW_SECONDS * SAMPLE_RATE:
        cut = first + earliest + quietest_moment(clip[first + earliest : first + latest])
        yield first, cut
        first = cut
    yield first, last


def _offsets(excerpts: Sequence[Excerpt]) -> Floats:
    """Where each excerpt begins and ends when they are played in a row."""
    starts, ends = np.array([(excerpt.start, excerpt.end) for excerpt in excerpts]).T
    splices = np.r_[0, np.clip(starts[1:] - ends[:-1], 0, SPLICE)]
    packed_ends = np.cumsum(splices + ends - starts)
    return np.column_stack([packed_ends - (ends - starts), packed_ends])


class Window:
    """Excerpts in a row, as the recognizer hears them."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = excerpts
        self.bounds = np.array([(excerpt.start, excerpt.end) for excerpt in excerpts])
        offsets = _offsets(excerpts)[:, 0]
        self._shifts = self.bounds[:, 0] - offsets
        self.speech = np.array([excerpt.speech for excerpt in excerpts]) - self._shifts[:, None]
        firsts = np.round(offsets * SAMPLE_RATE).astype(int)
        self.samples = np.zeros(firsts[-1] + len(excerpts[-1].samples) + 1, np.float32)
        for first, excerpt in zip(firsts, excerpts, strict=True):
            self.samples[first : first + len(excerpt.samples)] = excerpt.samples

    @property
    def seconds(self) -> Seconds:
        """Of speech."""
        return float(np.diff(self.speech).sum())

    def gaps(self, since: Seconds = 0) -> list[Word]:
        """Words with no text, which stand for speech that could not be made out."""
        return [Word(max(start, since), end, "") for start, end in self.speech if end > since]

    def in_recording(self, words: Iterable[Word]) -> Iterator[Word]:
        """Each word at the recording's time. None is left stretched over a pause."""
        for word in words:
            home = overlaps(self.speech, word.start, word.end).argmax()
            times = np.clip([word.start, word.end], *self.speech[home]) + self._shifts[home]
            start, end = times.round(3).tolist()
            yield Word(start, end, word.text)


class Decoded(NamedTuple):
    window: Window
    words: list[Word]  # at the window's own times, each after any space of its own; and gaps
    is_sure: bool = False  # so sure that the language must have been the right one
    is_final: bool = True  # or else a later run may have the model that this one lacked


def pack(excerpts: Iterable[Excerpt]) -> Iterator[Window]:
    """Full windows, in order, each ending at the widest pause that leaves it full enough."""
    waiting: list[Excerpt] = []
    for excerpt in excerpts:
        waiting.append(excerpt)
        while len(waiting) > 1 and (ends := _offsets(waiting)[:, 1])[-1] > WINDOW_SECONDS:
            onsets, offsets = np.array([each.speech for each in waiting]).T
            pauses = np.where(ends[:-1] >= _FULL_ENOUGH, onsets[1:] - offsets[:-1], -1.0)
            count = len(pauses) - int(pauses[::-1].argmax())
            yield Window(waiting[:count])
            waiting = waiting[count:]
    if waiting:
        yield Window(waiting)

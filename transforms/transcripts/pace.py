"""What the pace of the words tells: the unit of the times, and whether this is speech at all."""

from collections.abc import Sequence
from math import inf, isnan, log, nan
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.errors import NotATranscript
from prosum.transforms.core.records import Seconds, Utterance, Word
from prosum.transforms.core.words import split_words
from prosum.transforms.text.sentences import ends_sentence
from prosum.transforms.transcripts.decoding import Document

# In seconds for each word. Nobody speaks beyond the outer two, which are thirty times off.
_TOO_FAST, _FAST, USUAL, _SLOW, _TOO_SLOW = 0.013, 0.1, 0.4, 2.5, 12.0
_USUAL_TURN = 3.0
LONGEST_TURN = 120.0  # an item of an agenda is longer
_LONG_MEETING, _HALF_DAY = 4 * 3600, 12 * 3600
_UNITS = {
    100: "hundredths of a second",
    1000: "milliseconds",
    10**6: "microseconds",
    10**7: "ticks of 100 ns",
    10**9: "nanoseconds",
    1 / 60: "minutes",
    1 / 86400: "a spreadsheet's days",
}
_CLOCK_UNITS = {1 / 60: "hours and minutes", 60: "minutes and seconds"}
_WALL_CLOCK, _CALENDAR = 3600, 1e8  # no transcript's elapsed time begins so late


class Pace(NamedTuple):
    """Medians, in the file's own unit. NaN where there is nothing to tell by."""

    length: float
    words: float
    per_word: float
    only_starts: bool


def word_count(cue: Utterance) -> float:
    """In scripts without spaces, some three characters take as long to say as a word."""
    spaced = len((cue.text or "").split())
    return spaced + (len(split_words(cue.text or "")) - spaced) / 3


def pace_of(cues: Sequence[Utterance]) -> Pace:
    starts, ends = np.array([cue[:2] for cue in cues], dtype=float).reshape(-1, 2).T
    words = np.array([word_count(cue) for cue in cues])
    with np.errstate(all="ignore"):
        lengths = ends - starts
        if only_starts := bool(2 * np.isnan(ends).sum() > len(cues)):
            stamps, stamp_of = np.unique(starts, return_inverse=True)
            lengths, words = np.diff(stamps), np.bincount(stamp_of, words)[:-1]
        timed = (lengths > 0) & (lengths < inf)
        spoken = timed & (words > 0)
        values = (lengths[timed], words[spoken], (lengths / words)[spoken])
        length, count, per_word = (float(np.median(v)) if len(v) else nan for v in values)
    return Pace(length, count, per_word, only_starts)


def in_seconds(
    cues: list[Utterance], document: Document, is_clock: bool, is_surely_speech: bool = False
) -> list[Utterance]:
    """In seconds from the start. NotATranscript for an agenda, an attendance list or a chat."""
    pace = pace_of(cues)
    may_be_wall_clock = is_clock and pace.only_starts
    # A wall clock may pass twelve and start anew.
    if may_be_wall_clock and (first := cues[0].start) < _CALENDAR:
        past = [c.start < first - _HALF_DAY / 2 for c in cues]
        cues = [
            cue._replace(start=first + (cue.start - first) % _HALF_DAY) if is_past else cue
            for cue, is_past in zip(cues, past, strict=True)
        ]
        pace = pace_of(cues)
    times = np.array([cue[:2] for cue in cues], dtype=float).ravel()
    times = times[np.isfinite(times)]
    if not len(times):
        return cues
    unit = _unit(cues, pace, times, document, is_clock)
    per_word, length = pace.per_word / unit, pace.length / unit
    if pace.only_starts:
        is_one_turn = isnan(per_word) and cues[0].text and cues[0].start < 60
        is_sparse = not (_FAST / 2 <= per_word <= _SLOW or is_one_turn)
    else:
        is_sparse = length > LONGEST_TURN and not per_word <= _TOO_SLOW
    if is_sparse and not is_surely_speech:
        raise no_speech(document)

    first, origin = cues[0].start / unit, 0.0
    if np.median(times) / unit > _CALENDAR:
        origin = float(times[times / unit > _CALENDAR].min()) / unit
    elif may_be_wall_clock and first >= _WALL_CLOCK:
        origin = first
    elif is_clock and times.min() / unit >= _HALF_DAY / 2:  # with ends, it may be an excerpt
        origin = float(times.min()) / unit
    if origin:
        document.note("its times are by the clock, and were counted from the first of them")
    elif unit == 1:
        return cues

    def elapsed(time: float) -> Seconds:
        return round(time / unit - origin, 6)

    return [
        cue._replace(
            start=elapsed(cue.start),
            end=elapsed(cue.end),
            words=tuple(Word(elapsed(start), elapsed(end), text) for start, end, text in cue.words),
        )
        for cue in cues
    ]


def no_speech(document: Document) -> NotATranscript:
    return NotATranscript(
        f"{document.path}: its times do not fit speech; it may be an agenda, a list of "
        "chapters or of attendance, a chat or a log"
    )


def _unit(
    cues: list[Utterance], pace: Pace, times: np.ndarray, document: Document, is_clock: bool
) -> float:
    """How many of the file's units make a second."""
    is_round = len(cues) > 1 and not (times % 60).any()
    units, slowness = (_CLOCK_UNITS if is_clock else _UNITS), pace.per_word / USUAL
    if isnan(slowness):
        is_long = pace.length > LONGEST_TURN and np.ptp(times) > _LONG_MEETING
        if is_clock or is_round or not is_long:
            return 1
        units, slowness = {u: n for u, n in units.items() if u >= 1000}, pace.length / _USUAL_TURN
    elif pace.per_word >= _TOO_FAST:
        # Whisper gives a word or two to each 30 s of music.
        is_slow = pace.per_word > _TOO_SLOW and (pace.length > 30 or len(cues) > 20 * pace.words)
        are_headings = pace.words <= 6 and not any(ends_sentence(cue.text or "") for cue in cues)
        are_chapters = len(cues) > 2 and pace.words > 1 and np.ptp(times) < _LONG_MEETING
        if (
            not is_slow
            or (are_headings and (is_round or are_chapters))
            or (is_clock and (pace.only_starts or not is_round))
        ):
            return 1
    if not 0 < slowness < inf or (slowness < 1 and len(cues) < 2):
        return 1
    best, second = sorted(units, key=lambda unit: abs(log(slowness) - log(unit)))[:2]
    if pace.per_word / best > _SLOW or pace.per_word / best < _FAST:
        return 1
    if _FAST <= pace.per_word / second <= _SLOW / 2 and not 0.25 <= pace.per_word / best <= 0.7:
        document.note(f"its times were read as {units[best]}, but may be {units[second]}")
    elif best != 1000 or isnan(pace.per_word):  # milliseconds are as usual as seconds
        document.note(f"its times cannot be seconds, and were read as {units[best]}")
    return best

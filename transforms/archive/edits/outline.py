"""The lines that an edit was made on, and where they lie in the meeting as it is now."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Contents, Floats, Mask, Meeting, Seconds

_PHRASE = 4  # words
_FEWEST_MATCHES, _MATCHING_SHARE = 2, 0.2
_SAME_CUT_SHARE = 0.7
_SAME_TIME = 0.05  # seconds
_INSIDE = 0.002  # keeps a line's last anchor before the next line's first
_MOST_DISAGREEMENT = 5.0  # seconds, between the offsets on either side of a moment
_MOST_GROWTH = 2.5


class Line(NamedTuple):
    """It holds no word: only a short checksum of its first few, and of its last few."""

    start: Seconds
    end: Seconds
    speaker: str | None
    opening: int | None
    closing: int | None


@dataclass(frozen=True)
class Outline:
    contents: Contents
    shift: Seconds | None
    lines: tuple[Line, ...] = ()

    @cached_property
    def bounds(self) -> Floats:
        return np.reshape([line[:2] for line in self.lines], (-1, 2))


def outline_of(meeting: Meeting, rows: Iterable[int], with_speakers: bool = True) -> Outline:
    def line(row: int) -> Line:
        words, (start, end, speaker, *_) = meeting.tokens[row], meeting.utterances[row]
        speaker = speaker if with_speakers else None
        if len(words) < _PHRASE:
            return Line(start, end, speaker, None, None)
        return Line(start, end, speaker, _checksum(words[:_PHRASE]), _checksum(words[-_PHRASE:]))

    return Outline(meeting.contents, meeting.shift, tuple(map(line, rows)))


def _checksum(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode(errors="replace"))


class Clock(NamedTuple):
    """Moments of an outline, in order, and how much later each is now."""

    anchors: Floats
    offsets: Floats
    goes_by_words: bool = False

    @classmethod
    def later_by(cls, offset: Seconds) -> "Clock":
        return cls(np.zeros(1), np.array([offset]))

    def now(self, bounds: Floats) -> Floats:
        inner = bounds + np.array([_INSIDE, -_INSIDE])
        return bounds + np.interp(inner, self.anchors, self.offsets)

    def around(self, start: Seconds, end: Seconds) -> tuple[Seconds, Seconds] | None:
        """A stretch that surely holds all of this one. None if the anchors leave it in doubt."""
        inside = (self.anchors >= start) & (self.anchors <= end) & self.goes_by_words
        times = (self.anchors + self.offsets)[inside].tolist()
        for edge in (start, end):
            after = int(np.searchsorted(self.anchors, edge))
            own = inside & (np.abs(self.anchors - edge) < 2 * _INSIDE)
            offsets = self.offsets[own if own.any() else slice(max(after - 1, 0), after + 1)]
            if np.ptp(offsets) > _MOST_DISAGREEMENT:
                return None
            times += (edge + offsets).tolist()
        if np.ptp(times) > _MOST_GROWTH * (end - start) + 2 * _MOST_DISAGREEMENT:
            return None
        return round(min(times), 3), round(max(times), 3)


def clocks(outline: Outline, meeting: Meeting) -> list[Clock]:
    """Each way to carry the outline's times over, the surest first. None for another meeting."""
    then, now, unchanged = outline.contents, meeting.contents, Clock.later_by(0)
    same_sound = not set(then.recordings).isdisjoint(now.recordings)
    if same_sound and outline.shift is None and meeting.shift is None:
        return [unchanged]
    shifted = None
    same_text = then.transcript is not None and then.transcript == now.transcript
    if same_text and outline.shift is not None and meeting.shift is not None:
        shifted = Clock.later_by(meeting.shift - outline.shift)
        if then.recordings == now.recordings:
            return [shifted]
    found = _by_words(outline, meeting) or shifted
    # A recording that was only saved anew is cut in the same places. So might any two tables be.
    if (
        not found
        and len(outline.lines) > _FEWEST_MATCHES
        and (meeting.shift is None or not meeting.has_text)
    ):
        same_sound |= is_among(outline.bounds, meeting.bounds).mean() >= _SAME_CUT_SHARE
    return [*filter(None, [found]), *[unchanged] * bool(same_sound)]


def is_among(bounds: Floats, others: Floats) -> Mask:
    """For each row, whether one of the others has the same times."""
    return np.array([(np.abs(others - row) < _SAME_TIME).all(axis=1).any() for row in bounds], bool)


def _by_words(outline: Outline, meeting: Meeting) -> Clock | None:
    """From the phrases that are said exactly once, then and now."""
    marks = [
        (checksum, side, time)
        for line in outline.lines
        for side, checksum, time in ((0, line.opening, line.start), (1, line.closing, line.end))
        if checksum is not None
    ]
    if not marks:
        return None
    phrases, uses = _phrases(meeting), Counter(mark[:2] for mark in marks)
    pairs = sorted(
        (time + (-_INSIDE if side else _INSIDE), phrases[checksum][side] - time)
        for checksum, side, time in marks
        if checksum in phrases and uses[checksum, side] == 1
    )
    if len(pairs) < max(_FEWEST_MATCHES, _MATCHING_SHARE * len(marks)):
        return None
    anchors, offsets = np.transpose(pairs)
    return Clock(anchors, offsets, goes_by_words=True)


def _phrases(meeting: Meeting) -> dict[int, tuple[Seconds, Seconds]]:
    """When each phrase that is said only once begins and ends, at its line's even pace."""
    words, starts, ends = [], [], []
    for tokens, (start, end) in zip(meeting.tokens, meeting.bounds.tolist(), strict=True):
        edges = np.linspace(start, end, len(tokens) + 1).tolist()
        words += tokens
        starts += edges[:-1]
        ends += edges[1:]
    checksums = [_checksum(words[at : at + _PHRASE]) for at in range(len(words) - _PHRASE + 1)]
    uses = Counter(checksums)
    return {
        checksum: (starts[at], ends[at + _PHRASE - 1])
        for at, checksum in enumerate(checksums)
        if uses[checksum] == 1
    }

"""Possible times for every cue. A few bad cues cost only themselves; many fail the file."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from math import inf, isnan, nan

from prosum.transforms.core.records import Seconds, Utterance, Word
from prosum.transforms.core.wording import counted
from prosum.transforms.transcripts import limits
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.pace import USUAL, pace_of, word_count

_Span = tuple[Seconds, Seconds]

_NEAR = 60.0  # overlaps and lingering captions stay within this many seconds
_FAR = 300.0
_SLOWEST_WORD = 5.0
_STRETCH = 1.5  # a turn may be this much slower than the file's pace and still have no pause
_NO_LETTER = "\ufffd"  # stands for bytes that are not text


def checked(cues: Sequence[Utterance], document: Document, item: str = "entry") -> list[Utterance]:
    """The cues, in their order, within the limits and mended. An end of NaN is estimated."""
    characters = sum(len(cue.text or "") for cue in cues)
    limits.check_count(document.path, len(cues), limits.MAX_ROWS, "cues or timed words")
    limits.check_count(document.path, characters, limits.MAX_CHARACTERS, "characters of speech")

    def place(at: int) -> str:
        return f"line {cues[at].line}" if cues[at].line else f"{item} {at + 1}"

    def report(faults: dict[int, str], done: str, is_fatal: bool) -> None:
        for at, cause in faults.items():
            if is_fatal:
                raise Document(f"{document.path}, {place(at)}").error(cause)
            document.note(f"{done} {counted(len(faults), 'cue')}. First at {place(at)}: {cause}")
            return

    cause = "bytes that are not UTF-8, or letters already lost; save the original as UTF-8"
    spoilt = {at: cause for at, cue in enumerate(cues) if _NO_LETTER in f"{cue.speaker}{cue.text}"}
    report(spoilt, "dropped stray bytes from", len(spoilt) > min(len(cues) / 2, 2 + len(cues) / 20))
    cues = [_legible(cue) if at in spoilt else cue for at, cue in enumerate(cues)]

    pace = pace_of(cues)
    spans: list[_Span] = []
    faults: dict[int, str] = {}
    for at, cue in enumerate(cues):
        may_lack_end = bool(cue.text) and (pace.only_starts or at + 1 == len(cues))
        start, end, cause = _possible(cue, cues[at - 1].start if at else nan, may_lack_end)
        spans.append((start, end))
        faults |= {at: cause} if cause else {}
    is_fatal = 2 * len(faults) > len(cues)
    wild = {at: span for at, span in _out_of_line(cues) if at not in faults}
    if not is_fatal and 2 * len(wild) <= len(cues):
        spans = [wild.get(at, span) for at, span in enumerate(spans)]
        faults |= dict.fromkeys(wild, "a time is far from those around it")
    report(dict(sorted(faults.items())), "mended the times of", is_fatal)

    per_word = USUAL if isnan(pace.per_word) else min(max(pace.per_word, USUAL / 2), USUAL * 1.5)
    needs = [per_word * word_count(cue) for cue in cues]
    spans = _with_ends(_with_starts(spans, needs), needs)
    return [_at(cue, *span) for cue, span in zip(cues, spans, strict=True)]


def _legible(cue: Utterance) -> Utterance:
    speaker, text = (part and part.replace(_NO_LETTER, "").strip() for part in cue[2:4])
    words = (word._replace(text=word.text.replace(_NO_LETTER, "")) for word in cue.words)
    return cue._replace(speaker=speaker, text=text, words=tuple(w for w in words if w.text))


def _possible(cue: Utterance, before: Seconds, may_lack_end: bool) -> tuple[Seconds, Seconds, str]:
    """The cue's times, with NaN for any that cannot be true, and the cause."""
    start, end, cause = cue.start, cue.end, ""
    if isnan(start) or (isnan(end) and not may_lack_end):
        cause = "a time is missing, mistyped or not a number"
    if start < 0 or end < 0:
        cause = "a time is negative; times count from the recording's start"
        start, end = nan if start < -_NEAR else max(start, 0.0), nan if end < 0 else end
    if start > limits.MAX_SECONDS or end > limits.MAX_SECONDS:
        cause = f"a time is over the limit of {limits.MAX_SECONDS // 3600} hours"
        start, end = (nan if time > limits.MAX_SECONDS else time for time in (start, end))
    if end < start:
        cause = "it ends before its start; the two may be swapped, or the end may be a duration"
        start, end = (nan, end) if start - end > _NEAR and not end < before else (start, nan)
    return start, end, cause


def _out_of_line(cues: Sequence[Utterance]) -> Iterator[tuple[int, _Span]]:
    """Cues whose times are possible but wild, with NaN for those times."""
    starts = [cue.start for cue in cues]
    # Cues may come in any order. Only where the rest are in order is one from afar a mistake.
    steps_back = sum(after < before - _NEAR for before, after in pairwise(starts))
    are_ordered = len(cues) > 6 and steps_back <= 1 + len(cues) / 50
    for at, cue in enumerate(cues):
        before = starts[at - 1 if at else min(1, len(cues) - 1)]
        after = starts[min(at + 1, len(cues) - 1)]
        if at + 1 == len(cues):  # only a longer silence than all the talk before it is suspect
            after, is_far = before, not before - _FAR <= cue.start <= 2 * before + 6 * _FAR
        else:
            is_far = cue.start - before > _FAR or (at > 0 and before - cue.start > _FAR)
        if are_ordered and is_far and 0 <= after - before <= _NEAR:
            yield at, (nan, cue.end if abs(cue.end - after) <= _NEAR else nan)
        elif cue.text and cue.end - cue.start > 2 * _NEAR + _SLOWEST_WORD * word_count(cue):
            is_start_wild = at and cue.start < before and cue.end - before < _NEAR
            yield at, (nan, cue.end) if is_start_wild else (cue.start, nan)


def _with_starts(spans: list[_Span], needs: list[Seconds]) -> list[_Span]:
    """A cue with no start follows the one before it."""
    starts = (start for start, _ in reversed(spans))
    coming = [*accumulate(starts, lambda later, at: later if isnan(at) else at, initial=inf)][:0:-1]
    filled, reached = [], 0.0
    for (start, end), need, latest in zip(spans, needs, coming, strict=True):
        if isnan(start):
            start = min(reached, latest) if isnan(end) else min(max(reached, end - 2 * need), end)
            start = max(start, 0.0)
        filled.append((start, end))
        reached = min(start + need, limits.MAX_SECONDS) if isnan(end) else end
    return filled


def _with_ends(spans: list[_Span], needs: list[Seconds]) -> list[_Span]:
    """A cue with no end lasts as its words need, until the next start at most.

    Turns under one stamp share their time.
    """
    starts = [*sorted(start for start, _ in spans), inf]
    filled = []
    runs = groupby(zip(spans, needs, strict=True), lambda cue: (cue[0][0], isnan(cue[0][1])))
    for (start, is_open), run in runs:
        cues = list(run)
        if not is_open:
            filled += [span for span, _ in cues]
            continue
        shares = [0.0, *accumulate(need for _, need in cues)]
        room = min(starts[bisect_right(starts, start)], limits.MAX_SECONDS) - start
        fills_room = room <= shares[-1] * (_STRETCH if len(cues) == 1 else 2 * _STRETCH)
        scale = room / shares[-1] if fills_room and room else 1 if room else 0
        times = [start, *(max(start, round(start + share * scale, 3)) for share in shares[1:])]
        filled += pairwise(times)
    return filled


def _at(cue: Utterance, start: Seconds, end: Seconds) -> Utterance:
    if (start, end) == cue[:2]:
        return cue
    words = (Word(start, end, cue.words[0].text),) if len(cue.words) == 1 else ()
    return cue._replace(start=start, end=end, words=words)

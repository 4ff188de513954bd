"""A caption file's cues as times and lines, less ids, comments and styles."""

import re
from collections import Counter
from itertools import groupby, pairwise
from math import nan
from typing import NamedTuple

from prosum.transforms.core.records import Seconds
from prosum.transforms.transcripts import limits
from prosum.transforms.transcripts.decoding import Document

_TIME = re.compile(r"(-?)(?:(\d{1,9}):)?(\d{1,9}):([0-5]?\d|60)(?:[.,:](\d{1,9}))?")
# Word processors turn the arrow into a dash or a real arrow. Either time may be damaged.
_TIMING = re.compile(
    r"(-?\w{1,9}:\S{1,30}?)\s*(?:[-–—]{1,3} ?>|→)\s*(\S{0,30})(?:\s+[A-Za-z]\w*:\S+)*(?:\s+(.*))?"
)
_WITHOUT_ARROW = re.compile(r"(\d+:\d+:\d+[.,]\d{1,3})(?:[\s,-]+(\d+:\d+:\S+))?()")
_NOT_SPEECH = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
_TEAMS_ID = re.compile(r"[0-9a-f-]{36}(?:/\d+)?-\d+")
_NAMING_ID = re.compile(r'\d+ "(.*)"(?: \(\d+\))?')
_NUMBER = re.compile(r"\d{1,9}")

_Fields = tuple[str | None, ...]  # sign, hours, minutes, seconds, fraction


class Block(NamedTuple):
    start: Seconds  # NaN if it cannot be read
    end: Seconds
    lines: list[str]
    line: int | None = None
    speaker: str | None = None  # named by its id


def has_cue_times(lines: list[str]) -> bool:
    return any(
        (timing := _TIMING.fullmatch(line)) and _TIME.fullmatch(timing[1]) and not timing[3]
        for line in lines
    )


def read_blocks(document: Document) -> list[Block]:
    limits.check_count(document.path, document.text.count("-->"), limits.MAX_ROWS, "cues")
    lines = document.lines()
    is_vtt = document.path.lower().endswith(".vtt") or document.text.startswith("WEBVTT")
    timings = {at: timing for at in range(len(lines)) if (timing := _timing(lines, at))}
    speakers = _speakers(_take_ids(lines, list(timings), is_vtt))
    if not timings and _spoken_lines(lines, -1, len(lines), is_vtt):
        raise document.error("no cue times, such as 00:01:02.000 --> 00:01:05.000, were found")

    times = {time for timing in timings.values() for time in timing[:2]}
    stamps = {time: match.groups() for time in times if (match := _TIME.fullmatch(time))}
    is_unpadded = _is_unpadded(list(stamps.values()))
    has_milliseconds = 2 * sum(len(stamp[4] or "") == 3 for stamp in stamps.values()) >= len(stamps)
    seconds = {time: _seconds(each, is_unpadded, has_milliseconds) for time, each in stamps.items()}
    blocks = []
    for at, following in pairwise([*timings, len(lines)]):
        start, end, words = timings[at]
        span = seconds.get(start, nan), seconds.get(end, nan)
        if spoken := [*filter(None, [words]), *_spoken_lines(lines, at, following, is_vtt)]:
            blocks.append(Block(*span, spoken, at + 1, speakers.get(at)))
        elif following == len(lines) and end not in seconds:
            document.note(f"it may be cut short, at line {at + 1}")
    return blocks


def _timing(lines: list[str], at: int) -> tuple[str, ...] | None:
    """The start and end as written, and any words after them."""
    if match := _TIMING.fullmatch(lines[at]) or _WITHOUT_ARROW.fullmatch(lines[at]):
        return match.groups("")
    start, arrow, end = lines[at].partition("-->")
    opens_cue = not at or not lines[at - 1] or _NUMBER.fullmatch(lines[at - 1])
    is_timing = opens_cue and re.search(r"\d:\d", lines[at]) and not _NOT_SPEECH.match(start)
    if is_timing and (arrow or re.fullmatch(r"\d\d:\d\d:[\d:.,\s-]*", start)):
        return start.strip(), end.strip(), ""
    return None


def _take_ids(lines: list[str], timings: list[int], is_vtt: bool) -> dict[int, str]:
    """Erase each cue's id, and return them. A number that ends a cue's text is not one."""
    ids, number = {}, None
    for previous, timing in pairwise([-1, *timings, len(lines)]):
        at = next((at for at in range(timing - 1, previous, -1) if lines[at]), None)
        if at is None:
            continue
        numeric = _NUMBER.fullmatch(lines[at])
        after_blank = at == 0 or not lines[at - 1]
        before_times = at + 1 == timing < len(lines)
        has_shape = _TEAMS_ID.fullmatch(lines[at]) or _NAMING_ID.fullmatch(lines[at])
        if after_blank and before_times:
            is_id = is_vtt or bool(numeric or has_shape)
        else:  # blank lines were lost or doubled, or the file ends here
            in_sequence = numeric and (previous < 0 or int(lines[at]) - 1 == number)
            is_id = bool(in_sequence or has_shape) and (after_blank or before_times)
        if is_id:
            number = int(lines[at]) if numeric else None
            ids[timing], lines[at] = lines[at], ""
    return ids


def _speakers(ids: dict[int, str]) -> dict[int, str]:
    """The names that ids hold in quotes, or that they are: a mere id does not recur."""
    worded = {at: id for at, id in ids.items() if id[0].isalpha() and not _TEAMS_ID.fullmatch(id)}
    named = {at: match[1] for at, id in ids.items() if (match := _NAMING_ID.fullmatch(id))}
    return named or (worded if 1 < len(Counter(worded.values())) <= 0.7 * len(worded) else {})


def _spoken_lines(lines: list[str], timing: int, following: int, is_vtt: bool) -> list[str]:
    """The text between two timing lines. A stray blank line does not end it."""
    spoken: list[str] = []
    for filled, group in groupby(range(timing + 1, following), lambda at: bool(lines[at])):
        paragraph = list(group)
        detached = timing < 0 or paragraph[0] > timing + 1
        if filled and not (is_vtt and detached and _NOT_SPEECH.match(lines[paragraph[0]])):
            spoken += (lines[at] for at in paragraph)
    return spoken


def _is_unpadded(stamps: list[_Fields]) -> bool:
    """Older Teams pads no field, so its 0:2:2.40 has 40 milliseconds."""
    if not all(stamp[1] for stamp in stamps):
        return False
    short = sum(any(len(field or "") == 1 for field in stamp[2:4]) for stamp in stamps)
    if 10 * short > len(stamps):
        return True
    padded = any(field[0] == "0" for stamp in stamps for field in stamp if field and field != "0")
    return not padded and any(len(stamp[4] or "") == 3 for stamp in stamps)


def _seconds(stamp: _Fields, is_unpadded: bool, has_milliseconds: bool) -> Seconds:
    hours, minutes, seconds, fraction = (field or "0" for field in stamp[1:])
    whole = int(hours) * 3600 + int(minutes) * 60 + int(seconds)
    # ",1000" is a second that was rounded up and not carried.
    counts_milliseconds = is_unpadded or (has_milliseconds and fraction == "1000")
    part = (
        int(fraction) / 1000 if counts_milliseconds and len(fraction) < 5 else float(f".{fraction}")
    )
    return round(-whole - part if stamp[0] else whole + part, 6) + 0.0

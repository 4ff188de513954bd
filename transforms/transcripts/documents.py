"""Text with times in it: what meeting tools save for Word or as plain text, and Audacity's labels.

A stamp may stand alone, or before or after a name or the words. Speech mentions times too, so the
whole document decides which of these layouts is its own.
"""

import re
from collections import Counter
from itertools import pairwise
from math import inf, isnan, nan
from typing import NamedTuple

from prosum.transforms.core.errors import NotATranscript
from prosum.transforms.core.records import Seconds, Source, Utterance
from prosum.transforms.text.sentences import ends_sentence
from prosum.transforms.transcripts import captions, names
from prosum.transforms.transcripts.captions.blocks import has_cue_times
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.pace import in_seconds, no_speech, pace_of
from prosum.transforms.transcripts.pasted import with_plain_stamps
from prosum.transforms.transcripts.times import BRACKETED_STAMP, STAMP, seconds_in

NO_TIMES = "text with no times"
_STAMPED = re.compile(
    rf"(?P<name>.{{0,100}}?)(?<![\d/])(?<!\d[:.,])(?P<bracket>[\[(<]?)(?P<start>{STAMP})"
    rf"(?:[\])]? ?(?:[-–—]{{1,3}}>?|→|,|\t|to) ?[\[(]?(?P<end>{STAMP}))?[\])>]?(?!\w)(?P<words>.*)"
)
_SECONDS = r"\d+(?:[.,]\d+)?"
_LABEL = re.compile(  # Audacity's, or the same in brackets
    rf"(\[)?(?P<start>{_SECONDS}) *(?(1)(?:-+>?|–|→)|\t) *(?P<end>{_SECONDS})"
    r"(?:(?(1)\]| *\t)(?P<words>.*))?"
)
_BARE_STAMP = re.compile(STAMP)
_TITLE = re.compile(r"(?:\W*|.* [-–] )Trans[ck]ri\w{2,6}")
_SPREADSHEET_CELL = re.compile(r'"((?:[^"]|"")*)"')
_SEPARATORS = " \t\xa0:：-–—|•·"
# What the tools write among the turns (Audacity, a label's frequencies), and below them.
_NOTICE = re.compile(
    r"[^:]{1,80} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)"
    r"|\\\t.*|[-=_*`]{3,}"
)
_CLOSING_NOTICE = re.compile(r"[^:]{0,80}?(?:trans[ck]ri|ended after \d)", re.IGNORECASE)
_CHAT_OR_LOG = re.compile(r"From .{1,80}(?::| to \w+$)|\W{0,3}(?:INFO|DEBUG|WARN(?:ING)?|ERROR)\b")
_SLOWEST_LABEL = 5.0  # seconds for each word; slower labels mark sections


class _Stamp(NamedTuple):
    start: Seconds
    end: Seconds
    name: str
    words: str
    layout: tuple[bool, str, str, bool]  # a name before it, its bracket and notation, words after


def read(document: Document, source: Source) -> list[Utterance]:
    lines = document.lines()
    if has_cue_times(lines):
        return captions.read(document, source)
    cues = stamped_turns(lines)
    if len(cues) < 2 and not any(cue.speaker or cue.end > 0 for cue in cues):
        raise NotATranscript(f"{document.path}: {NO_TIMES}")
    pace = pace_of(cues)
    messages = sum(any(_CHAT_OR_LOG.match(part or "") for part in cue[2:4]) for cue in cues)
    if 2 * messages > len(cues) or pace.per_word > (inf if pace.only_starts else _SLOWEST_LABEL):
        raise no_speech(document)
    above = lines[: (cues[0].line or 1) - 1]
    if any((ends_sentence(line) or "\t" in line) and line.count(" ") > 3 for line in above):
        document.note(f"the text above line {cues[0].line} has no times, and was left out")
    # Some tools stamp only every few minutes. No chat has several people under one stamp.
    is_rough = len({cue.line for cue in cues}) < len({(cue.line, cue.speaker) for cue in cues})
    # Nor has a chat elapsed times on lines of their own, above the turns of people who recur.
    opening = _stamp(lines[(cues[0].line or 1) - 1])
    is_minuted = opening and not opening.words and opening.start < 120
    is_sure = is_rough or bool(is_minuted and 1 < len({cue.speaker for cue in cues}) < len(cues))
    cues = in_seconds(cues, document, is_clock=True, is_surely_speech=is_sure)
    if pace.only_starts and 2 * len({cue.start for cue in cues}) <= len(cues):
        document.note("most turns have no time of their own, and were timed by their words")
    return cues


def stamped_turns(lines: list[str]) -> list[Utterance]:
    """The turns, less any heading above them. Empty if the text is not laid out by times."""
    lines = _below_title(with_plain_stamps([line.replace("**", "") for line in lines]))
    found = {at: stamp for at, line in enumerate(lines) if (stamp := _stamp(line))}
    if not found:
        return []
    counts = Counter(stamp.layout for stamp in found.values())
    layout = max(counts, key=lambda layout: (counts[layout], not layout[0]))  # a title has a name
    first = next(at for at, stamp in found.items() if stamp.layout == layout)
    alike = 3 if layout[0] or layout[1] else 4  # a bare time may open a sentence
    stamps = {
        at: stamp
        for at, stamp in found.items()
        if at >= first
        and (stamp.layout[:alike] == layout[:alike] or not (stamp.name or stamp.words))
    }

    def spoken(above: int, below: int) -> list[str]:
        texts = [stamps[above].words if above in stamps else "", *lines[above + 1 : below]]
        texts = [BRACKETED_STAMP.sub("", text).strip() for text in texts]
        return [text for text in texts if text and not _NOTICE.fullmatch(text)]

    heading, *blocks = (spoken(*span) for span in pairwise([-1, *stamps, len(lines)]))
    closing = (at for at, line in enumerate(blocks[-1]) if at and _is_closing_notice(line))
    del blocks[-1][next(closing, len(blocks[-1])) :]
    speakers = [stamp.name or None for stamp in stamps.values()]
    if not any(speakers):
        speakers = _names_above([heading, *blocks])
    cues = [
        Utterance(stamp.start, stamp.end, speaker, "\n".join(block), line=at + 1)
        for (at, stamp), speaker, block in zip(stamps.items(), speakers, blocks, strict=True)
    ]
    # The first stamp may come minutes into the talk.
    opening = _speech_in(heading, blocks, cues[0].start) if not any(speakers) else []
    if opening:
        cues.insert(0, Utterance(0.0, nan, None, "\n".join(opening), line=1))
    elif len(heading) > 3 * len(stamps) and len(heading) > sum(map(len, blocks)):
        return []
    may_be_spoken = not layout[1] and layout[-1] and lines[first].count(":") - layout[0] < 2
    if may_be_spoken and 4 * len(stamps) < len(heading) + sum(map(len, blocks)):
        return []  # a few lines of a long text happen to open with a time
    return names.with_speakers(cues, always_carry=True)


def _below_title(lines: list[str]) -> list[str]:
    """Gemini puts its own notes, which nobody said, above the title of the transcript."""
    first = next((at for at, line in enumerate(lines) if _BARE_STAMP.fullmatch(line)), 0)
    title = next((at for at in range(first)[::-1] if _TITLE.fullmatch(lines[at])), 0)
    return [""] * title + lines[title:]


def _stamp(line: str) -> _Stamp | None:
    if label := _LABEL.fullmatch(line):
        start, end = (float(label[time].replace(",", ".")) for time in ("start", "end"))
        words = (label["words"] or "").strip().replace("\t", ": ", 1)
        if quoted := _SPREADSHEET_CELL.fullmatch(words):
            words = quoted[1].replace('""', '"')
        return _Stamp(start, end if end != start else nan, "", words, (False, "\t", "", True))
    if not (match := _STAMPED.match(line)):
        return None
    name, words = match["name"].strip(_SEPARATORS), match["words"].lstrip(_SEPARATORS)
    is_set_off = name[:1] + name[-1:] == "[]" or match["name"][-2:].isspace()
    name = name[1:-1] if name[:1] + name[-1:] == "[]" else name
    is_name = names.could_be_name(name) or (is_set_off and not words and not ends_sentence(name))
    if (name and not is_name) or re.search(r"\b20\d\d\W*(?:at)?$|\w: ", name):
        return None
    start, end = seconds_in(match["start"]), seconds_in(match["end"] or "")
    notation = match["start"].upper().rstrip(".")[-1].strip("0123456789")  # AM, a zone or a unit
    layout = (bool(name), match["bracket"], notation, bool(words))
    words = words if name else words.replace("\t", ": ", 1).replace(":: ", ": ", 1)
    return None if isnan(start) else _Stamp(start, end, name, words, layout)


def _is_closing_notice(line: str) -> bool:
    return bool(_CLOSING_NOTICE.match(line)) and (not ends_sentence(line) or "generated" in line)


def _names_above(blocks: list[list[str]]) -> list[str | None]:
    """Names on a line of their own above the stamp, which are taken from the block before."""
    lasts = [names.lone_name(block[-1]) if block else None for block in blocks[:-1]]
    lasts[1:] = (
        name if len(block) > 1 else None for name, block in zip(lasts[1:], blocks[1:], strict=False)
    )
    counts = Counter(filter(None, lasts))
    if not lasts[0] or (counts.total() < 2 and not re.search(r"(?i)speaker", lasts[0])):
        return [None] * len(lasts)
    for at, (name, block) in enumerate(zip(lasts, blocks, strict=False)):
        if name and (not at or counts[name] > 1 or all(lasts) or ends_sentence(block[-2])):
            block.pop()
        else:
            lasts[at] = None
    return lasts


def _speech_in(heading: list[str], blocks: list[list[str]], first: Seconds) -> list[str]:
    """What stands above the first stamp and is no heading."""
    if not 0 < first < 3600:
        return []
    labels = {names.label_of(line) for block in blocks for line in block} - {None}
    named = [at for at, line in enumerate(heading) if names.label_of(line) in labels]
    if named:
        while named[0] and names.could_be_name(names.label_of(heading[named[0] - 1]) or ""):
            named[0] -= 1
        return heading[named[0] :]
    return heading if first >= 30 and len(" ".join(heading).split()) > first else []

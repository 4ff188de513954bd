"""Written minutes as they are stored, and as they fit the meeting now.

A stored line cites speech by a checksum of its words, so it is found again after a shift, and is
known to be gone after a strike.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import regex

from prosum.transforms.core.intervals import overlaps
from prosum.transforms.core.records import Meeting
from prosum.transforms.core.settings import Settings
from prosum.transforms.minutes.drafting import Line
from prosum.transforms.minutes.prompts import PROMPT_VERSION
from prosum.transforms.summary.corrections import quotation_of
from prosum.transforms.summary.records import Quotation

Written = Mapping[str, Any]
_FORMAT_VERSION = 1
_MOST_LOST = 0.25  # of the lines, to changes other than strikes


def _checksums(meeting: Meeting) -> list[int]:
    return [zlib.crc32(" ".join(words).encode(errors="replace")) for words in meeting.tokens]


def key_of(meeting: Meeting, rows: Sequence[int], settings: Settings, terms: Sequence[str]) -> str:
    """All that the minutes depend on. Names are only labels, and so are not among it."""
    checksums = _checksums(meeting)
    asked = settings.writer, settings.writer_model, settings.writer_instructions, *terms
    inputs = (PROMPT_VERSION, asked, [checksums[row] for row in rows])
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()[:24]


def stored(
    meeting: Meeting, rows: Sequence[int], overview: str | None, lines: Sequence[Line], **facts: Any
) -> Written:
    checksums = _checksums(meeting)
    labels = {utterance.speaker for utterance in meeting.utterances if utterance.speaker}
    return {
        "format_version": _FORMAT_VERSION,
        **facts,
        "overview": overview,
        "read": [checksums[row] for row in rows],
        "names": {label: meeting.name_of(label) for label in sorted(labels)},
        "lines": [
            line._asdict()
            | {"cites": [(checksums[r], meeting.utterances[r].start) for r in line.cites]}
            for line in lines
        ],
    }


def fitted(meeting: Meeting) -> tuple[Written, list[list[int]]]:
    """The minutes less whatever rests on speech that has gone; and each line's rows."""
    written, places = meeting.written, defaultdict(list)
    if not written:
        return {}, []
    for row, checksum in enumerate(_checksums(meeting)):
        places[checksum].append(row)
    removed, lines, rows, lost = np.reshape(meeting.removed, (-1, 2)), [], [], 0
    for line in written["lines"]:
        if any(
            (overlaps(removed, start, start + 0.01) > 0.005).any() for _, start in line["cites"]
        ):
            continue
        if any(checksum not in places for checksum, _ in line["cites"]):
            lost += 1
            continue
        lines.append(line)
        nearest = (
            min(places[c], key=lambda r: abs(meeting.starts[r] - t)) for c, t in line["cites"]
        )
        rows.append(sorted(set(nearest)))
    if not lines or lost > _MOST_LOST * len(written["lines"]):
        return {}, []
    if len(lines) < len(written["lines"]) or not places.keys() >= set(written["read"]):
        return {**written, "key": None, "overview": None, "read": [], "lines": lines}, rows
    return written, rows


def renamed(text: str, meeting: Meeting) -> str:
    """With each name that has changed since, also where only its first word was written."""
    names = {was: meeting.name_of(label) for label, was in meeting.written["names"].items()}
    firsts = [name.split()[0] for name in names]
    names |= {
        first: first if was == now else now
        for first, (was, now) in zip(firsts, list(names.items()), strict=True)
        if firsts.count(first) == 1 and first not in names
    }
    if all(was == now for was, now in names.items()):
        return text
    pattern = regex.compile(r"(?<!\w)\L<names>(?!\w)", names=list(names))
    return pattern.sub(lambda found: names[found[0]] or found[0], text)


def quotations(meeting: Meeting, rows: Sequence[Sequence[int]]) -> list[tuple[str, Quotation]]:
    """The fitted lines, by kind. One that failed its check is the speech that it cites."""
    found = []
    for line, own in zip(meeting.written["lines"], rows, strict=True):
        quotation = replace(
            quotation_of(meeting, own), id=f"{line['kind']} {line['cites'][0][0]} {line['text']}"
        )
        said: dict[str, Any] = {
            n: renamed(line[n], meeting) for n in ("text", "owner", "due") if line[n]
        }
        quotation = replace(quotation, **said)
        if line["text"]:
            speakers = {meeting.utterances[row].speaker for row in own}
            is_shared = line["kind"] == "point" and len(speakers) > 1
            speaker = None if is_shared else quotation.speaker
            quotation = replace(quotation, written=True, speaker=speaker)
        found.append((line["kind"], quotation))
    return found

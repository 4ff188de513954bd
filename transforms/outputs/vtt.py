"""summary.vtt: what is chosen or quoted, word for word, timed against the original recording."""

import html
from collections.abc import Mapping
from itertools import compress

from prosum.transforms.core.records import Utterance
from prosum.transforms.core.wording import clock, plain
from prosum.transforms.outputs import outline
from prosum.transforms.summary.records import Quotation, Summary


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes | None:
    if summary.meeting.lines:
        return None
    chosen = list(compress(summary.meeting.utterances, summary.shown))
    blocks = ["WEBVTT", *_notes(outline.opening_of(summary))]
    if any(utterance.recognized for utterance in chosen):
        blocks.append("NOTE Text of the class `recognized` comes from speech recognition.")
    blocks += [cue(number, utterance) for number, utterance in enumerate(chosen, 1)]
    return ("\n\n".join(blocks) + "\n").encode()


def _notes(opening: outline.Opening) -> list[str]:
    """Comments, which players pass over."""
    notes = [[f"About: {opening.about}"]] if opening.about else []
    notes += [[caveat] for caveat in opening.caveats]
    notes += [[each.heading, *map(_quoted, each.quotations)] for each in opening.outcomes]
    return ["NOTE " + "\n".join(map(_escape, lines)) for lines in notes]


def _quoted(quotation: Quotation) -> str:
    speaker = f"{quotation.speaker}: " if quotation.speaker else ""
    return f"[{clock(quotation.start)}] {speaker}{outline.said(quotation)}"


def cue(number: int, utterance: Utterance) -> str:
    text = _escape(utterance.text or "") or f"[Highlight {number}]"
    if utterance.recognized:
        text = f"<c.recognized{'.again' * utterance.heard_again}>{text}</c>"
    if speaker := _escape(utterance.speaker or ""):
        # The space keeps a name that ends in two hyphens from forming an arrow with the bracket.
        text = f"<v {speaker}{' ' if speaker.endswith('--') else ''}>{text}"
    start = round(utterance.start * 1000)
    end = max(round(utterance.end * 1000), start + 1)  # a cue must end after it starts
    return f"{number}\n{_timestamp(start)} --> {_timestamp(end)}\n{text}"


def _timestamp(milliseconds: int) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:03}"


def _escape(text: str) -> str:
    return html.escape(plain(text), quote=False)

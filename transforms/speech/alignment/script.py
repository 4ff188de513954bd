"""An untimed transcript, as `Name: words` lines or plain paragraphs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prosum.transforms.core.records import Utterance
from prosum.transforms.core.words import tokens
from prosum.transforms.text.sentences import split_sentences
from prosum.transforms.transcripts.documents import stamped_turns
from prosum.transforms.transcripts.names import with_speakers
from prosum.transforms.transcripts.strings import speaker_name, tidy
from prosum.transforms.transcripts.times import BRACKETED_STAMP

_LONE_NAME = re.compile(r"[^:：]{1,40}[:：]")
_BOLD_NAME = re.compile(r"^\*\*([^*:]{1,80})(?::\*\*|\*\*:)")


class Sentence(NamedTuple):
    text: str  # holds at least one word
    speaker: str | None
    line: int


def sentences_in(text: str) -> list[Sentence]:
    """A speaker goes on until another is named. A sentence is also cut where its line ends."""
    lines = [line.strip() for line in text.split("\n")]
    turns = stamped_turns(lines)
    if len({turn.line for turn in turns}) < 2:  # one time is only mentioned
        turns = _unstamped_turns(lines)
    sentences = []
    for turn in turns:
        for spoken in map(tidy, (turn.text or "").split("\n")):
            for sentence in filter(tokens, split_sentences(spoken)):
                sentences.append(Sentence(sentence, speaker_name(turn.speaker), turn.line or 0))
    return sentences


def _unstamped_turns(lines: list[str]) -> list[Utterance]:
    """Labels in one block with no repeats, as `Date:` and `Present:` above a text, name nobody."""
    cues = list(_cues(lines))
    turns = with_speakers(cues, always_carry=True)
    changes = [
        at for at, (cue, turn) in enumerate(zip(cues, turns, strict=False)) if cue.text != turn.text
    ]
    is_block = (
        len(cues) == len(turns) and len(changes) > 1 and changes[-1] - changes[0] < len(changes)
    )
    if is_block and len({turn.speaker for turn in turns} - {None}) == len(changes):
        return [*turns[: changes[-1] + 1], *cues[changes[-1] + 1 :]]
    return turns


def _cues(lines: list[str]) -> Iterator[Utterance]:
    """Each line as a cue with no times. A name on a line of its own joins the line below."""
    heading = None
    for number, written in enumerate(lines, 1):
        if not (line := _BOLD_NAME.sub(r"\1:", BRACKETED_STAMP.sub("", tidy(written)).strip())):
            continue
        if _LONE_NAME.fullmatch(line):
            yield from [heading] if heading else []
            heading = Utterance(0, 0, text=line, line=number)
        else:
            yield Utterance(0, 0, text=f"{heading.text} {line}" if heading else line, line=number)
            heading = None
    yield from [heading] if heading else []

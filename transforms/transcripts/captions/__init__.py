"""Captions. Each format gives timed blocks of lines in WebVTT's markup, which are then read alike.

WebVTT, SubRip and SBV differ so little, and are so often mixed up, that one reader has all three.
"""

import html
import re
from itertools import pairwise

from prosum.transforms.audio.isolation import borrowed_decoder
from prosum.transforms.core.errors import NotATranscript
from prosum.transforms.core.records import Source, Utterance
from prosum.transforms.transcripts.captions import json3, ttml
from prosum.transforms.transcripts.captions.blocks import Block, read_blocks
from prosum.transforms.transcripts.captions.markup import cues_of, without_repeats
from prosum.transforms.transcripts.captions.payloads import spoken
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.names import with_speakers


def read(document: Document, source: Source | None = None) -> list[Utterance]:
    return _cues(read_blocks(document), document)


def read_sbv(document: Document, source: Source) -> list[Utterance]:
    """Meet saves its chat so too, but pads the hours, and shows every message equally long."""
    blocks = read_blocks(document)
    lengths = {round(block.end - block.start, 3) for block in blocks}
    if len(lengths) == 1 and re.match(r"\s*\d\d:", document.text):
        raise NotATranscript(f"{document.path}: a chat log")
    return _cues(_in_turn(blocks), document)


def read_ttml(document: Document, source: Source) -> list[Utterance]:
    return _cues(_in_turn(ttml.read_blocks(document)), document)


def read_json3(document: Document, source: Source) -> list[Utterance]:
    return with_speakers(cues_of(_in_turn(json3.read_blocks(document))))


def read_embedded(document: Document, source: Source) -> list[Utterance]:
    assert source.transcript
    with borrowed_decoder() as decoder:
        shown = list(decoder.captions(source.transcript))
    blocks = [Block(start, end, html.escape(text).splitlines()) for start, end, text in shown]
    return _cues(blocks, document)


def _cues(blocks: list[Block], document: Document) -> list[Utterance]:
    return with_speakers(cues_of(without_repeats(spoken(blocks, document))))


def _in_turn(blocks: list[Block]) -> list[Block]:
    """YouTube's automatic captions stay on the screen while the next line is said."""
    blocks = [block for block in blocks if block.lines]
    ends = {
        at: after.start
        for at, (block, after) in enumerate(pairwise(blocks))
        if block.start < after.start < block.end and block.speaker == after.speaker
    }
    if 2 * len(ends) < len(blocks):
        return blocks
    return [block._replace(end=ends.get(at, block.end)) for at, block in enumerate(blocks)]

"""What a cue may hold that nobody said: data, and text that is struck through or hidden."""

import html
import json
import re
from contextlib import suppress

from prosum.transforms.transcripts import fields
from prosum.transforms.transcripts.captions.blocks import Block
from prosum.transforms.transcripts.decoding import LEFT_OUT, Document

_DATA = re.compile(r'\[?\s*\{\s*"[^"]*"\s*:')
_HIDING_RULE = re.compile(
    r"::cue\(\w{0,9}\.([\w-]{1,80})\)\s*\{[^{}]{0,500}?(?:line-through|: ?hidden|display: ?none)"
)


def spoken(blocks: list[Block], document: Document) -> list[Block]:
    struck = _struck(document.text)
    kept = []
    for block in blocks:
        text = "\n".join(block.lines)
        if _DATA.match(text):
            block = _from_data(block, text, document)
        elif (shown := struck.sub("", text)) != text:
            document.note(LEFT_OUT)
            block = block._replace(lines=[line for line in shown.split("\n") if line.strip()])
        if block.lines:
            kept.append(block)
    return kept


def _struck(text: str) -> re.Pattern[str]:
    """By a tag, a class that the file hides, or SubStation's code. A cue's end closes it."""
    classes = "|".join(set(_HIDING_RULE.findall(text))) or "(?!)"
    return re.compile(
        rf"<(?=(?:s|del|strike)[\s.>]|[\w.-]{{1,200}}\.(?:{classes})[\s.>])(\w+)[^<>]{{0,200}}>"
        r".*?(?:</\1>|\Z)|\{[^{}]{0,200}\\s1\b[^{}]{0,200}\}.*?(?:\{[^{}]{0,200}\\s0[^{}]{0,200}\}|\Z)",
        re.IGNORECASE | re.DOTALL,
    )


def _from_data(block: Block, text: str, document: Document) -> Block:
    """A metadata track, such as Microsoft Graph's, has an object in each cue."""
    with suppress(ValueError, RecursionError, AttributeError):
        held = json.loads(text, strict=False)
        strings = {name: value for name, value in held.items() if isinstance(value, str)}
        if words := fields.first_of(fields.TEXT, strings):
            speaker = strings.get(fields.first_of(fields.SPEAKER, strings), block.speaker)
            return block._replace(lines=[html.escape(strings[words])], speaker=speaker)
    document.note("cues that hold data but no readable speech were left out")
    return block._replace(lines=[])

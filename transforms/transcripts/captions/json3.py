"""YouTube's json3: events that hold a line, or words timed from the event's start."""

import html
from math import nan
from typing import Any

from prosum.transforms.transcripts.captions.blocks import Block
from prosum.transforms.transcripts.decoding import Document


def read_blocks(document: Document) -> list[Block]:
    try:
        return [_block(event) for event in document.json()["events"] if event.get("segs")]
    except (TypeError, KeyError, AttributeError, ValueError):
        raise document.error("not YouTube's json3; download the captions as .vtt") from None


def _block(event: dict[str, Any]) -> Block:
    """With its words' times in WebVTT's markup."""
    start, marked = float(event.get("tStartMs", nan)) / 1000, ""
    for part in event["segs"]:
        minutes, seconds = divmod(round(start + float(part.get("tOffsetMs", 0)) / 1000, 3), 60)
        if part.get("tOffsetMs") and 0 <= minutes < 10**5:
            marked += f"<{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}>"
        marked += html.escape(part.get("utf8", ""))
    end = round(start + float(event.get("dDurationMs", nan)) / 1000, 3)
    return Block(start, end, [line for line in marked.split("\n") if line.strip()])

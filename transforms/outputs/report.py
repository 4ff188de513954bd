"""report.html: the page to forward. It holds no unchosen speech and nothing about the source."""

import base64
from collections.abc import Mapping

from markupsafe import Markup

from prosum.transforms.outputs import outline, reel
from prosum.transforms.outputs.meeting_page import Recording, cited_rows, meeting_page, quoted_rows
from prosum.transforms.outputs.names import EXPLORER, HIGHLIGHTS, VIDEO
from prosum.transforms.summary.corrections import quotation_of
from prosum.transforms.summary.records import Passage, Quotation, Summary

# The page carries its sound, so it plays when sent alone, and from servers that cannot seek. Past
# this size (50 minutes) it would no longer fit in an email, and plays the file beside it instead.
LARGEST_EMBEDDED = 12_000_000
_SAID = ("indices", "start", "end", "speaker", "text", "recognized")


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes:
    clips = reel.plan_clips(summary.meeting, summary.shown)
    quoted = quoted_rows(summary).keys()
    passages = [passage for passage in summary.passages if not quoted >= set(passage.indices)]
    quotations = summary.listed
    if summary.minutes:
        unchosen = (row for row in sorted(cited_rows(summary)) if not summary.selected[row])
        quotations = tuple(quotation_of(summary.meeting, [row]) for row in unchosen)
    passages += [_in_place(summary, each) for each in quotations]
    sound = written.get(HIGHLIGHTS, b"")
    if len(sound) <= LARGEST_EMBEDDED:
        address: str = Markup(f"data:audio/mpeg;base64,{base64.b64encode(sound).decode()}")
        media = ["data:"]
    else:
        address, media = HIGHLIGHTS, ["'self'", "file:"]
    seconds = clips[-1].until if clips else 0
    return meeting_page(
        summary,
        "report.html",
        passages,
        only_heading="Highlights",
        shifts=reel.shifts(clips),
        recordings=[Recording(HIGHLIGHTS, address, len(sound), (seconds, seconds))]
        if sound
        else [],
        media=media,
        links={
            **({EXPLORER: "Explorer"} if "explorer" in summary.settings.formats else {}),
            **({VIDEO: "Video"} if VIDEO in written else {}),
        },
        assets=["report.css", "copy.js", "folds.js", "download.js"],
        first=set(outline.read_first(summary)),
    )


def _in_place(summary: Summary, quotation: Quotation) -> Passage:
    """An outcome at its time among the other lines, where it shows only while it plays."""
    section = int(summary.section_codes[quotation.indices[0]])
    said = {name: getattr(quotation, name) for name in _SAID}
    return Passage(**said, rank=0, reasons=(), section=section, key=False)

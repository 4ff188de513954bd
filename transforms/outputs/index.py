"""index.html: every meeting of the archive. It holds no speech, and loads that from search/."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote

from prosum.transforms.core.records import Seconds
from prosum.transforms.core.version import VERSION
from prosum.transforms.outputs.names import (
    EXPLORER,
    HIGHLIGHTS,
    MARKDOWN,
    REPORT,
    TRANSCRIPT,
    VIDEO,
    WORD,
)
from prosum.transforms.outputs.page import asset, page
from prosum.transforms.text.english import STOP_WORDS

ROWS_AT_A_TIME = 100
_TEMPLATE, _ASSETS = "index.html", ("index.css", "index-matching.js", "index.js")
_LABELS = {
    HIGHLIGHTS: "Audio",
    VIDEO: "Video",
    MARKDOWN: "Text",
    WORD: "Word",
    TRANSCRIPT: "Transcript",
    EXPLORER: "Explorer",
}
# A title opens the first of these that its meeting has.
_OPENS = (REPORT, EXPLORER, MARKDOWN, WORD, HIGHLIGHTS, "summary.json")


@dataclass(frozen=True)
class Listing:
    """A meeting's row in the archive's index."""

    id: str
    title: str
    date: str | None = None
    seconds: Seconds | None = None
    summary_seconds: Seconds | None = None
    speakers: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # names in meetings/<id>/; none if it was never summarized
    failure: str | None = None  # why the latest attempt failed
    date_is_guess: bool = False
    decisions: int = 0
    actions: int = 0


def _stamp(listings: Sequence[Listing]) -> str:
    made_from = (VERSION, list(map(asset, (_TEMPLATE, *_ASSETS))), listings)
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:32]


def is_rendered(listings: Sequence[Listing], existing: bytes) -> bool:
    """Whether a page already shows just these. It is far quicker than making the page again."""
    return _stamp(listings).encode() in existing


def render_index(listings: Sequence[Listing]) -> bytes:
    return page(
        _TEMPLATE,
        _ASSETS,
        scripts=("'self'", "file:"),
        title="Meetings",
        listings=sorted(listings, key=lambda listing: (-_timestamp(listing.date), listing.id)),
        stamp=_stamp(listings),
        timestamp=_timestamp,
        escaped=lambda id: quote(id, errors="surrogateescape"),
        STOP_WORDS=" ".join(sorted(STOP_WORDS)),
        LABELS=_LABELS,
        OPENS=_OPENS,
        ROWS_AT_A_TIME=ROWS_AT_A_TIME,
    )


def _timestamp(iso_date: str | None) -> float:
    if not iso_date:
        return float("-inf")
    moment = datetime.fromisoformat(iso_date)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

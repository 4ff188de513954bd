"""The pages that are made when they are asked for."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup

from prosum.archive import Among, Archive
from prosum.transforms import storage
from prosum.transforms.archive.edits.stored import Edit
from prosum.transforms.archive.fingerprints import digest
from prosum.transforms.archive.layout import Document
from prosum.transforms.archive.people.stored import Person
from prosum.transforms.archive.people.teaching import is_name
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.stored import listed_in
from prosum.transforms.archive.search.terms import with_matches
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Matches
from prosum.transforms.core.wording import plain
from prosum.transforms.outputs import explorer, names
from prosum.transforms.outputs.page import page
from prosum.transforms.summary.records import Summary

_AT_A_TIME, _LINES_TO_A_TITLE = 50, 10
_LINKS = {names.REPORT: "Report", names.WORD: "Word", names.MARKDOWN: "Text", names.VIDEO: "Video"}


def meetings(archive: Archive, asked: Mapping[str, str]) -> bytes:
    """All of them or, with a query, those that it names and then the lines that it finds."""
    query, among, limit = asked.get("q", "").strip(), _among(asked), _limit(asked)
    results = archive.search(query, limit=limit, **among) if query else None
    if results is None:
        entries = searched = archive.meetings(**among)
    else:
        searched, limit = results.searched, limit // _LINES_TO_A_TITLE
        entries = sorted(Filters(meetings=(query,)).apply(searched), key=lambda e: e.recency)
    return _listing(
        "meetings.html",
        asked,
        len(entries) > limit or bool(results and results.has_more),
        title="Meetings",
        failures={} if query else archive.failures(),
        entries=entries[:limit],
        total=len(searched),
        results=results,
        marked=_marked,
    )


def _marked(text: str, terms: set[str]) -> Markup:
    pieces = with_matches(plain(text), terms)
    return Markup().join(Markup("<mark>%s</mark>") % p if is_match else p for p, is_match in pieces)


def actions(archive: Archive, asked: Mapping[str, str]) -> bytes:
    owner, limit = asked.get("owner", "").strip() or None, _limit(asked)
    found = archive.actions(open="done" not in asked, owner=owner, **_among(asked))
    values = {"title": "Next steps", "actions": found[:limit], "total": len(found)}

    def is_guess(meeting: str) -> bool:
        with suppress(UsageError):  # it is being rewritten just now
            summary = archive.summary(meeting)
            return summary.get("date_is_guess") or not summary["date"]
        return False

    shown = list({action.meeting for action in found[:limit]})
    guessed = set(compress(shown, storage.in_parallel(is_guess, shown, archive.root)))
    return _listing("actions.html", asked, len(found) > limit, guessed=guessed, **values)


def meeting(
    summary: Summary, stored: Document, edits: Sequence[Edit], people: Collection[Person]
) -> bytes:
    """The explorer, with the means to correct it. `stored` is its summary.json."""
    labels = {name: label for label, name in Matches.of(stored).clear.items()}
    recognized = {labels[name]: name for name in stored.get("named_by_voice", ())}
    named = [name for name in stored["speakers"] if is_name(name) and summary.source.tracks]
    # The address changes with each strike, so that a player lets go of what it has loaded.
    suffix = f".wav?{digest(summary.meeting.removed)}" if summary.meeting.removed else ""
    recordings = [
        replace(recording, address=f"recording-{number}{suffix}")
        for number, recording in enumerate(explorer.recordings_of(summary.meeting))
    ]
    return explorer.explorer_page(
        summary,
        "editor.html",
        recordings,
        media=["'self'"],
        links={name: label for name, label in _LINKS.items() if name in stored["files"]},
        assets=["editor.css", "live.js", "editor.js"],
        edits=edits,
        recognized=recognized,
        suggested=stored.get("suggested_names", {}),
        remembered={
            name: any(person.name == name for person in people)
            for name in named
            if name not in recognized.values()
        },
        listed={
            each["id"]: {name: each[name] for name in ("id", "kind", "start", "owner", "due")}
            for each in listed_in(summary.to_dict())
        },
    )


def _among(asked: Mapping[str, str]) -> Among:
    speaker = asked.get("speaker", "").strip()
    return {"since": asked.get("since"), "until": asked.get("until"), "speaker": speaker or ()}


def _limit(asked: Mapping[str, str]) -> int:
    limit = asked.get("limit", "")
    return max(int(limit[:9]), _AT_A_TIME) if limit.isdecimal() else _AT_A_TIME


def _address(meeting: str) -> str:
    return f"meetings/{quote(meeting, errors='surrogateescape')}/{names.EXPLORER}"


def _listing(template: str, asked: Mapping[str, str], has_more: bool, **values: Any) -> bytes:
    return page(
        template,
        ("index.css", "listing.css", "live.js", "listing.js"),
        connect=["'self'"],
        asked=asked,
        more=has_more and "?" + urlencode({**asked, "limit": 4 * _limit(asked)}),
        address=_address,
        **values,
    )

"""Which meetings, and whose lines, a search or a digest covers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from functools import lru_cache

from prosum.transforms.archive.search.segment import Entry
from prosum.transforms.archive.search.terms import fold, terms

# "Speaker 1", "SPEAKER_00", "spk0", "Channel 2", "B": what tools call a voice that has no name.
_LABEL = re.compile(
    r"(?:[^\W\d_]+[ _-]|s|spk|speaker)?\d\d?|(?:speaker[ _-])?[a-z]|unknown.*", re.I
)


def is_nameless(speaker: str | None) -> bool:
    """Whether it may stand for another person in another meeting."""
    return not speaker or bool(_LABEL.fullmatch(speaker))


@lru_cache(maxsize=2**14)
def _is_called(speaker: str, name: str) -> bool:
    """By whole words: "ana" is Ana Silva and not Diana, and "Speaker 1" is not Speaker 12."""
    whole, part = (" ".join(terms(text)) for text in (speaker, name))
    return speaker == name or (bool(part) and f" {part} " in f" {whole} ")


def _named(pattern: str, entries: list[Entry]) -> list[Entry]:
    """An id or a folder of ids; failing that a glob; failing that part of an id or a title."""
    folder, folded = pattern.rstrip("/") + "/", fold(pattern)
    exact = [entry for entry in entries if f"{entry.id}/".startswith(folder)]
    if exact:
        return exact
    names = [(entry, (fold(entry.id), fold(entry.title))) for entry in entries]
    globbed = [entry for entry, both in names if any(fnmatchcase(name, folded) for name in both)]
    is_glob = globbed and any(mark in pattern for mark in "*?[")
    return globbed if is_glob else [e for e, both in names if any(folded in name for name in both)]


@dataclass(frozen=True)
class Filters:
    since: date | None = None  # both days are included
    until: date | None = None
    speakers: tuple[str, ...] = ()  # any of them
    meetings: tuple[str, ...] = ()

    def admits(self, speaker: str | None) -> bool:
        return not self.speakers or any(_is_called(speaker or "", name) for name in self.speakers)

    def strangers_in(self, entries: Iterable[Entry]) -> str | None:
        """What to tell the user, if a wanted speaker is a mere label in several meetings."""
        entries = list(entries)
        for name in self.speakers:
            count = sum(
                any(who and is_nameless(who) and _is_called(who, name) for who in entry.speakers)
                for entry in entries
            )
            if count > 1:
                return (
                    f"--speaker {name!r} matches a label in {count:,} meetings, and may be another "
                    "person in each. Choose one with --meeting, or name them with `prosum edit`"
                )
        return None

    def apply(self, entries: Iterable[Entry]) -> list[Entry]:
        entries = list(entries)
        named = {entry.id for pattern in self.meetings for entry in _named(pattern, entries)}
        first, last = (self.since or date.min).isoformat(), (self.until or date.max).isoformat()
        return [
            entry
            for entry in entries
            if first <= entry.date[:10] <= last
            and (not self.meetings or entry.id in named)
            and (not self.speakers or any(map(self.admits, entry.speakers)))
        ]

"""Names and speech as they are kept."""

import re
import unicodedata

from prosum.transforms.text.sentences import join_phrases

# The two sides of a call, as a recorder on one person's computer has them.
MICROPHONE, SYSTEM = "Microphone", "System sound"

# Left by terminals, by fixed-width exports and by joining files. None of it is speech.
_DEBRIS = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00\x1a\ufeff]")


def without_debris(text: str) -> str:
    """And with plain spaces for the no-break ones of word processors and web pages."""
    return _DEBRIS.sub("", text).replace("\xa0", " ")


def tidy(text: str) -> str:
    """On one line, with single spaces, and without the half characters that JSON can hold."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return join_phrases([line for line in lines if line]).encode(errors="replace").decode()


def speaker_name(name: str | None) -> str | None:
    """One spelling for each name, however its accents and spaces were typed."""
    return unicodedata.normalize("NFC", tidy(name or "")) or None

"""The files made from a summary. Each renderer is imported when it is first needed."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from prosum.transforms.outputs import names

if TYPE_CHECKING:
    from prosum.transforms.summary.records import Summary

# A format, a file of it, and its `render(summary, written) -> bytes | None`. In this order, so that
# each can use the files above it.
_REGISTRY = [
    ("audio", names.HIGHLIGHTS, "highlights:render"),
    ("video", names.VIDEO, "video:render"),
    ("md", names.MARKDOWN, "markdown:render"),
    ("vtt", names.CAPTIONS, "vtt:render"),
    ("html", names.REPORT, "report:render"),
    ("docx", names.WORD, "word:render"),
    ("explorer", names.EXPLORER, "explorer:render"),
    ("transcript", names.TRANSCRIPT, "transcript:render_text"),
    ("transcript", names.TRANSCRIPT_CAPTIONS, "transcript:render_captions"),
]
FORMATS = tuple(dict.fromkeys(format_name for format_name, _, _ in _REGISTRY))


def files_of(*formats: str) -> tuple[str, ...]:
    return tuple(name for format_name, name, _ in _REGISTRY if format_name in formats)


def render(summary: "Summary", made: Mapping[str, bytes] = {}) -> dict[str, bytes]:
    """The files of the formats asked for, by name, less any that this meeting cannot have.

    Those that are `made` already are taken as they are, and left out if they are empty.
    """
    written: dict[str, bytes] = {}
    for format_name, name, renderer in _REGISTRY:
        if format_name in summary.settings.formats:
            make = resolve_name(f"{__name__}.{renderer}")
            if content := made[name] if name in made else make(summary, written):
                written[name] = content
    return written

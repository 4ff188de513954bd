"""The files made from a summary. A format is a module with `render(summary, written)`."""

from collections.abc import Callable, Mapping

from prosum.transforms.outputs import (
    explorer,
    highlights,
    markdown,
    names,
    report,
    transcript,
    video,
    vtt,
)
from prosum.transforms.summary.records import Summary

# A format, a file of it, and what makes that. In this order, so each can use the files above it.
_REGISTRY: list[tuple[str, str, Callable[[Summary, Mapping[str, bytes]], bytes | None]]] = [
    ("audio", names.HIGHLIGHTS, highlights.render),
    ("video", names.VIDEO, video.render),
    ("md", names.MARKDOWN, markdown.render),
    ("vtt", names.CAPTIONS, vtt.render),
    ("html", names.REPORT, report.render),
    ("explorer", names.EXPLORER, explorer.render),
    ("transcript", names.TRANSCRIPT, transcript.render_text),
    ("transcript", names.TRANSCRIPT_CAPTIONS, transcript.render_captions),
]
FORMATS = tuple(dict.fromkeys(format_name for format_name, _, _ in _REGISTRY))
OUTPUT_NAMES = tuple(name for _, name, _ in _REGISTRY)


def render(summary: Summary, made: Mapping[str, bytes] = {}) -> dict[str, bytes]:
    """The files of the formats asked for, by name, less any that this meeting cannot have.

    Those that are `made` already are taken as they are, and left out if they are empty.
    """
    written: dict[str, bytes] = {}
    for format_name, name, make in _REGISTRY:
        if format_name in summary.settings.formats and (
            content := made[name] if name in made else make(summary, written)
        ):
            written[name] = content
    return written

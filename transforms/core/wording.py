"""Times, lengths, dates and users' text, as every format shows them."""

import os
import re
import shlex
import shutil
import subprocess
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime

from prosum.transforms.core.records import Lines, Seconds

# Controls drive terminals, direction overrides reorder the text around them, and a lone
# surrogate (a file name that is not UTF-8) cannot be written at all.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST = 100  # columns


def plain(text: str) -> str:
    """The text on one line, with nothing in it that acts rather than shows."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def wrapped(margin: str, text: str) -> str:
    """For a terminal, with every line after the first indented as far as the margin."""
    return textwrap.fill(
        plain(text),
        max(min(shutil.get_terminal_size().columns, _WIDEST), len(margin) + 20),
        initial_indent=margin,
        subsequent_indent=" " * len(margin),
        break_on_hyphens=False,
    )


def clock(seconds: Seconds) -> str:
    """A moment, as a player shows it: 4:07 or 1:04:07."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def line_at(seconds: Seconds, lines: Lines) -> int:
    return lines[max(bisect_right(lines, seconds + 1e-3, key=lambda line: line[0]) - 1, 0)][1]


def place(seconds: Seconds, lines: Lines) -> str:
    """The moment or, in a transcript that has no times, the line."""
    return f"line {line_at(seconds, lines)}" if lines else clock(seconds)


def length(seconds: Seconds) -> str:
    """A duration in round terms: 45 s, 1 min 34 s, 52 min or 3 h 5 min."""
    whole = max(round(seconds), 1 if seconds else 0)
    if whole < 600:
        parts = zip(divmod(whole, 60), ("min", "s"), strict=True)
    else:
        parts = zip(divmod(round(whole / 60), 60), ("h", "min"), strict=True)
    return " ".join(f"{amount:,} {unit}" for amount, unit in parts if amount) or "0 s"


def calendar_date(iso_date: str) -> str:
    """9 Mar 2026, with the time of day when it is known."""
    moment = datetime.fromisoformat(iso_date)
    day = f"{moment.day} {moment:%b %Y}"
    return f"{day}, {moment:%H:%M} {moment:%Z}".strip() if ":" in iso_date else day


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_a_row(items: Iterable[str]) -> str:
    """Ana, Ben and Cem."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def command(name: str, *operands: str, options: Sequence[str] = ()) -> str:
    """A command of ours that does the same when it is pasted into a shell."""
    is_plain = not any(operand.startswith("-") for operand in operands)
    words = ["prosum", name, *([*operands, *options] if is_plain else [*options, "--", *operands])]
    return f"`{subprocess.list2cmdline(words) if os.name == 'nt' else shlex.join(words)}`"

"""`prosum search`."""

import argparse
import json
import os
import sys

import regex

from prosum.archive import Archive
from prosum.cli import options
from prosum.cli.filters import add_filters, filters_of
from prosum.transforms.archive.search.hits import Hit, Results
from prosum.transforms.archive.search.stored import Line
from prosum.transforms.archive.search.terms import with_matches
from prosum.transforms.core.wording import calendar_date, clock, counted, plain, wrapped

_CONTEXT = 90  # characters


def _limit(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of lines, or 0 for all")
    return min(int(text), 2**31)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR QUERY [--limit N] [--json] [filters]"
    options.add_archive(parser)
    parser.add_argument(
        "query", nargs="*", metavar="QUERY", help='words, and "phrases in quotation marks"'
    )
    parser.add_argument(
        "--limit", type=_limit, default=20, metavar="N", help="0 for all (default: %(default)s)"
    )
    parser.add_argument("--json", action="store_true", help="print each hit as a line of JSON")
    add_filters(parser)


def _query(arguments: argparse.Namespace, unparsed: list[str]) -> str:
    """Words that follow an option, or start with a dash, are left over by argparse."""
    words = [*arguments.query, *(word for word in unparsed if word != "--")]
    mistyped = [word for word in unparsed if regex.match(r"--\w", word)]
    if mistyped and len(words) > 1:
        arguments.parser.error(f"unrecognized arguments: {mistyped[0]}")
    if not words:
        arguments.parser.error("the following arguments are required: QUERY")
    return " ".join(words)


def _styled(text: str, code: int) -> str:
    is_plain = not sys.stdout.isatty() or os.environ.get("NO_COLOR")
    return text if is_plain else f"\x1b[{code}m{text}\x1b[0m"


def _said(line: Line, text: str, margin: str) -> str:
    return wrapped(margin, f"{line.speaker}: {text}" if line.speaker else text)


def _context(line: Line | None, is_before: bool) -> list[str]:
    if not line or not line.text:
        return []
    text = line.text
    if len(text) > _CONTEXT:
        text = f"…{text[-_CONTEXT:]}" if is_before else f"{text[:_CONTEXT]}…"
    return [_styled(_said(line, text, " " * 11), 2)]


def _for_terminal(hit: Hit, matched: set[str]) -> str:
    meeting, line = hit.meeting, hit.line
    facts = [meeting.title, calendar_date(meeting.date) + " (a guess)" * meeting.date_is_guess]
    facts += [meeting.id] * (meeting.id != meeting.title) + ["auto-transcribed"] * line.recognized
    margin = f"> {'' if meeting.is_untimed else clock(line.start):>7}  "
    pieces = with_matches(_said(line, line.text or "", margin).removeprefix(margin), matched)
    words = "".join(_styled(piece, 1) if is_match else piece for piece, is_match in pieces)
    heading = _styled(plain(" · ".join(facts)), 36)
    return "\n".join(
        [heading, *_context(hit.before, True), margin + words, *_context(hit.after, False), ""]
    )


def _closing(results: Results) -> str | None:
    if not results.searched:
        return "No meeting matches the filters."
    if not results.hits:
        wordless = sum(not entry.words for entry in results.searched)
        hint = f" {wordless:,} of them have no words: `summarize --transcribe all` adds those."
        return f"Nothing found in {counted(len(results.searched), 'meeting')}." + hint * bool(
            wordless
        )
    notes = ["No line has every word, so these have some of them."] * results.is_partial
    notes += ["There are more: --limit 0 shows all."] * results.has_more
    return " ".join(notes)


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    query = _query(arguments, beam_arguments)
    archive = Archive(arguments.folder)
    results = archive.search(query, limit=arguments.limit or None, **filters_of(arguments))
    for hit in results.hits:
        print(json.dumps(hit.to_dict()) if arguments.json else _for_terminal(hit, results.terms))
    if closing := _closing(results):
        sys.stdout.flush()
        print(closing, file=sys.stderr)
    return 0

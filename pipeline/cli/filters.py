"""The options that `search` and `digest` share."""

import argparse
import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

_AGO = re.compile(r"(\d{1,5})([dw])")


def _day(text: str) -> date:
    if ago := _AGO.fullmatch(text):
        return date.today() - timedelta(int(ago[1]) * (7 if ago[2] == "w" else 1))
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    with suppress(ValueError):
        return datetime.strptime(text, "%d %b %Y").date()
    raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-03-09, 7d or 2w")


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    group.add_argument(
        "--since", type=_day, metavar="DATE", help="from this day on: 2026-03-09, or 7d ago"
    )
    group.add_argument("--until", type=_day, metavar="DATE", help="up to and including this day")
    group.add_argument(
        "--speaker",
        action="append",
        default=[],
        metavar="NAME",
        help="only what this person said (may be repeated)",
    )
    group.add_argument(
        "--meeting",
        action="append",
        default=[],
        metavar="PATTERN",
        help="an id, a glob, or part of an id or title (may be repeated)",
    )


def filters_of(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("since", "until", "speaker", "meeting")}

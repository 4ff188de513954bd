"""A list of actions, as a table, as JSON, as a checklist, or for the terminal."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter

from prosum.transforms.core.actions import Action
from prosum.transforms.core.wording import calendar_date, plain
from prosum.transforms.outputs.markdown import escape
from prosum.transforms.storage.seals import BLANK, sealed, with_comment

_FORMULA = tuple("=+-@＝＋－＠")


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that opens like a formula, also after it splits at a semicolon."""
    if not isinstance(value, str):
        return value
    parts = plain(value).split(";")
    return ";".join("'" * part.lstrip(' "').startswith(_FORMULA) + part for part in parts)


def _csv(actions: Sequence[Action]) -> bytes:
    text = io.StringIO()
    # The seal is the name of a last, empty column: a table has no comments.
    rows = ([*map(_cell, each), None] for each in actions)
    csv.writer(text).writerows([(*Action._fields, BLANK), *rows])
    return sealed(text.getvalue().encode("utf-8-sig"))  # by which Excel knows the encoding


def _json(actions: Sequence[Action]) -> bytes:
    document = {"format_version": 1, "actions": [a._asdict() for a in actions], "checksum": BLANK}
    return sealed(f"{json.dumps(document, indent=1, ensure_ascii=False)}\n".encode())


def _lines(
    actions: Sequence[Action], heading: str, item: str, text: Callable[[str], str]
) -> list[str]:
    lines = []
    for (_, title, date), own in groupby(actions, attrgetter("meeting", "title", "date")):
        lines += ["", heading.format(f"{text(title)}, {calendar_date(date)}"), ""]
        for each in own:
            owner = f"{text(each.owner)}: " if each.owner else ""
            due = f" (due: {text(each.due)})" if each.due else ""
            said = f"{owner}{text(each.text)}{due}" + " (a model's wording)" * each.written
            lines.append(item.format("x" if each.done else " ", said, each.place, text(each.id)))
    return lines


def _markdown(actions: Sequence[Action]) -> bytes:
    lines = ["# Actions", *_lines(actions, "## {}", "- [{}] {} `{}` `{}`", escape), "", ""]
    return sealed(with_comment("\n".join(lines).encode()))


def for_terminal(actions: Sequence[Action]) -> str:
    return "\n".join(_lines(actions, "{}", "[{0}] {3} {2:>8}  {1}", plain)[1:])


RENDERERS: dict[str, Callable[[Sequence[Action]], bytes]] = {
    ".csv": _csv,
    ".json": _json,
    ".md": _markdown,
}

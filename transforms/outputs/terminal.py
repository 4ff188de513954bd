"""One meeting's summary for a terminal, from its summary.json."""

import shutil
import textwrap
from collections.abc import Mapping
from typing import Any

from prosum.transforms.core.wording import clock, plain
from prosum.transforms.outputs import outline
from prosum.transforms.summary.records import Passage, Quotation, Section

_WIDEST = 100


def render_terminal(summary_json: Mapping[str, Any]) -> str:
    opening = outline.stored_opening(summary_json)
    passages = [Passage(indices=(), **fields) for fields in summary_json["passages"]]
    sections = [Section(**fields) for fields in summary_json["sections"]]
    time_width = len(clock(summary_json["seconds"]))
    lines = [plain(opening.title), " · ".join(opening.facts)]
    if opening.about:
        lines.append(wrapped("About: ", opening.about))
    elif opening.voices:
        lines.append(wrapped("", opening.voices))
    lines += [wrapped("", caveat) for caveat in opening.caveats]
    for outcomes in opening.outcomes:
        lines += ["", outcomes.heading, *(_line(each, time_width) for each in outcomes.quotations)]
    groups = outline.by_topic(outline.unquoted(passages), sections)
    for group in groups:
        lines += ["", plain(group.heading) + (f" ({plain(group.detail)})" if group.detail else "")]
        lines += [_line(passage, time_width) for passage in group.passages]
    return "\n\n".join(["\n".join(lines), *outline.legend(groups)])


def _line(line: Passage | Quotation, time_width: int) -> str:
    speaker = f"{line.speaker}: " if line.speaker else ""
    margin = f"{outline.mark(line):2}{clock(line.start):>{time_width}}  "
    return wrapped(margin, speaker + outline.said(line))


def wrapped(margin: str, text: str) -> str:
    return textwrap.fill(
        plain(text),
        max(min(shutil.get_terminal_size().columns, _WIDEST), len(margin) + 20),
        initial_indent=margin,
        subsequent_indent=" " * len(margin),
        break_on_hyphens=False,
    )

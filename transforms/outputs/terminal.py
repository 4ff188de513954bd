"""One meeting's summary for a terminal, from its summary.json."""

from collections.abc import Mapping
from typing import Any

from prosum.transforms.core.wording import place, plain, wrapped
from prosum.transforms.outputs import outline
from prosum.transforms.summary.records import Passage, Quotation, Section


def render_terminal(summary_json: Mapping[str, Any]) -> str:
    opening = outline.stored_opening(summary_json)
    passages = [Passage(indices=(), **fields) for fields in summary_json["passages"]]
    sections = [Section(**fields) for fields in summary_json["sections"]]
    time_width = len(place(summary_json["seconds"], opening.lines))

    def shown(line: Passage | Quotation) -> str:
        speaker = f"{line.speaker}: " if line.speaker else ""
        margin = f"{outline.mark(line):2}{opening.place(line):>{time_width}}  "
        return wrapped(margin, speaker + outline.said(line))

    lines = [plain(opening.title), " · ".join(opening.facts)]
    if opening.about:
        lines.append(wrapped("About: ", opening.about))
    elif opening.voices:
        lines.append(wrapped("", opening.voices))
    lines += [wrapped("", caveat) for caveat in opening.caveats]
    for outcomes in opening.outcomes:
        lines += ["", outcomes.heading, *map(shown, outcomes.quotations)]
    groups = outline.by_topic(outline.unquoted(passages), sections, opening.lines)
    for group in groups:
        lines += ["", plain(group.heading) + (f" ({plain(group.detail)})" if group.detail else "")]
        lines += map(shown, group.passages)
    return "\n\n".join(["\n".join(lines), *outline.legend(groups)])

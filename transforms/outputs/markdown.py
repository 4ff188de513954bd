"""summary.md: the summary to read, or to paste into a message."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from prosum.transforms.core.wording import counted, plain
from prosum.transforms.outputs import outline
from prosum.transforms.outputs.names import HIGHLIGHTS, REPORT
from prosum.transforms.summary.records import Passage, Quotation, Summary

# Users' text never starts a line, so only inline markup matters, and what makes a bare address a
# link. An underscore inside a word is no markup.
_MARKUP = re.compile(r"[\\`*\[\]#|~${}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_UNSAFE_IN_YAML = re.compile(rf'["<>&\ufeff\ufffe\uffff]|{_MARKUP.pattern}', re.IGNORECASE)
_OPTION = re.compile(r"--transcribe \w+")  # in running text, two hyphens may become a dash


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes:
    opening = outline.opening_of(summary)

    def items(lines: Iterable[Passage | Quotation], are_tasks: bool = False) -> str:
        return "\n".join(
            _item(line, opening.place(line), are_tasks, "html" in summary.settings.formats)
            for line in lines
        )

    blocks = [_front_matter(summary), f"# {escape(opening.title)}", " · ".join(opening.facts)]
    if opening.about:
        blocks.append(f"**About:** {escape(opening.about)}")
    elif opening.voices:
        blocks.append(escape(opening.voices))
    blocks += [_OPTION.sub(r"`\g<0>`", f"*{escape(caveat)}*") for caveat in opening.caveats]
    if HIGHLIGHTS in written:
        blocks.append(f"[Listen to the highlights]({HIGHLIGHTS})")
    for outcomes in opening.outcomes:
        blocks += [f"## {outcomes.heading}", items(outcomes.quotations, outcomes.kind == "actions")]
    passages, first = outline.unquoted(summary.passages), outline.read_first(summary)
    groups = outline.by_topic(passages, summary.sections, opening.lines)
    topics = []
    for group in groups:
        detail = f" ({escape(group.detail)})" if group.detail else ""
        topics += [f"## {escape(group.heading)}{detail}", items(group.passages)]
    topics += outline.legend(groups)
    if len(first) < len(passages):
        blocks += ["## Key moments", items(replace(p, key=False) for p in first)] if first else []
        label = f"All the highlights ({counted(len(passages), 'line')})"
        topics = [f"<details>\n<summary>{label}</summary>", *topics, "</details>"]
    return ("\n\n".join([*blocks, *topics]) + "\n").encode()


def _front_matter(summary: Summary) -> str:
    speakers = dict.fromkeys(each.speaker for each in summary.meeting.utterances)
    fields = {
        "title": _yaml(summary.title),
        "date": summary.date,
        "date_is_guess": summary.source.date_is_guess and "true",
        "about": summary.about and _yaml(summary.about),
        "seconds": not summary.meeting.lines and str(round(summary.meeting.seconds)),
        "speakers": f"[{', '.join(_yaml(name) for name in speakers if name)}]",
    }
    return "\n".join(["---", *(f"{key}: {value}" for key, value in fields.items() if value), "---"])


def _yaml(text: str) -> str:
    """A string that is harmless as Markdown too, since not every viewer knows front matter."""
    return '"' + _UNSAFE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", plain(text)) + '"'


def _item(line: Passage | Quotation, place: str, is_task: bool, is_linked: bool) -> str:
    box = ("[x] " if isinstance(line, Quotation) and line.done else "[ ] ") if is_task else ""
    time = f"`{place}`"
    if is_linked:
        time = f"[{time}]({REPORT}#t={round(line.start, 3):.10g})"
    speaker = f"**{escape(line.speaker)}:** " if line.speaker else ""
    return f"- {box}{time} {outline.mark(line)}{speaker}{escape(outline.said(line))}"


def escape(text: str) -> str:
    # Entities rather than backslashes for < > &: every dialect of Markdown honours them.
    return html.escape(_MARKUP.sub(r"\\\g<0>", plain(text)), quote=False)

"""What every output says, in the order it is read: the subject, the outcomes, then each topic.

The opening is worded from what summary.json holds, so a stored summary reads like a fresh one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from prosum.transforms.core.records import Lines
from prosum.transforms.core.wording import calendar_date, clock, counted, in_a_row, length, place
from prosum.transforms.summary.records import Passage, Quotation, Section, Summary

RECOGNIZED = "auto-transcribed"
_KEY_MARK = "★ "
_NAMES_SHOWN = 3
# With the title, the names and the headings around them, these take about a minute to read.
_WORDS_AT_FIRST = 150
_WORDS_WORTH_FOLDING = 80
_OUTCOME_HEADINGS = {"decisions": "Decisions", "actions": "Next steps"}
_NOT_SOUGHT = {
    "language": "Decisions and next steps are looked for only in English.",
    "ranker": "Decisions and next steps are looked for only by the default ranker.",
    "words": "Decisions and next steps are not looked for without a full transcript. "
    "Summarizing with --transcribe all adds the words.",
}


@dataclass(frozen=True)
class Group:
    heading: str
    detail: str | None  # the stretch that it covers or, if that is its heading, who spoke
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class _Attributed(Quotation):
    """A written point that rests on one person's speech, and does not name them."""

    source: str = ""


@dataclass(frozen=True)
class Outcomes:
    kind: str  # its key in summary.json
    heading: str
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True)
class Opening:
    """All that comes before the topics, in order."""

    title: str
    facts: tuple[str, ...]  # the line under the title: the date, the lengths, the speakers
    about: str | None
    voices: str | None  # who spoke, which stands in for a subject that is not known
    caveats: tuple[str, ...]  # what a reader must know before trusting the rest
    outcomes: tuple[Outcomes, ...]  # none is empty
    lines: Lines

    def place(self, line: Passage | Quotation) -> str:
        return place(line.start, self.lines)


def opening_of(summary: Summary) -> Opening:
    return stored_opening(summary.to_dict())


def stored_opening(content: Mapping[str, Any]) -> Opening:
    """From a summary.json of any release."""
    outcomes = [
        Outcomes(kind, heading, tuple(map(_quotation, content[kind])))
        for kind, heading in _OUTCOME_HEADINGS.items()
        if content.get(kind)
    ]
    minutes = content.get("minutes") or {}
    about = minutes.get("overview") or content.get("about")
    return Opening(
        content["title"],
        tuple(_facts(content)),
        about,
        None if about else _voices(content),
        tuple(_caveats(content)),
        (*outcomes, *_points(minutes.get("points", ()), content["sections"])),
        content.get("lines", ()),
    )


def _quotation(stored: Mapping[str, Any]) -> Quotation:
    fields = {name: value for name, value in stored.items() if name != "rows"}
    if stored.get("written"):  # a name in front would pass a model's words off as someone's own
        fields["speaker"] = None
    return Quotation(tuple(stored["rows"]), **fields)


def _points(
    points: Sequence[Mapping[str, Any]], sections: Sequence[Mapping[str, Any]]
) -> Iterator[Outcomes]:
    """Written points, under each topic that has a title, or else under one heading."""

    def heading(point: Mapping[str, Any]) -> str:
        begun = [section for section in sections if section["start"] <= point["start"]]
        return (begun and begun[-1]["title"]) or ""

    def attributed(point: Mapping[str, Any]) -> Quotation:
        name, quotation = point["speaker"], _quotation(point)
        is_needed = name and quotation.written and name.split()[0] not in quotation.text
        return _Attributed(**vars(quotation), source=name) if is_needed else quotation

    has_titles = any(map(heading, points))
    for title, own in groupby(sorted(points, key=lambda point: not heading(point)), heading):
        other = "Other points" if has_titles else "Main points"
        yield Outcomes("points", title or other, tuple(map(attributed, own)))


def _facts(content: Mapping[str, Any]) -> list[str]:
    shown = content.get("shown_seconds", content["summary_seconds"])
    facts = [f"{length(shown)} chosen from {length(content['seconds'])}"]
    if content.get("lines"):
        facts = [f"A transcript of {counted(content['lines'][-1][1], 'line')}"]
    if date := content["date"]:
        facts.insert(
            0, calendar_date(date) + (" (a guess)" if content.get("date_is_guess") else "")
        )
    if speakers := len(content["speakers"]):
        found = ", found by voice" if content.get("speakers_found") else ""
        facts.append(counted(speakers, "speaker") + found)
    return facts


def _voices(content: Mapping[str, Any]) -> str | None:
    heard = _most_heard((p["speaker"], p["end"] - p["start"]) for p in content["passages"])
    names = list(dict.fromkeys([*heard, *content["speakers"]]))
    if not names or content.get("speakers_found"):  # "Speaker 1" would say nothing
        return None
    return f"With {_listed(names, counted(len(names) - _NAMES_SHOWN, 'other'))}"


def _most_heard(turns: Iterable[tuple[str | None, float]]) -> list[str]:
    milliseconds = Counter[str | None]()
    for speaker, seconds in turns:
        milliseconds[speaker] += round(1000 * seconds)
    return [speaker for speaker, _ in milliseconds.most_common() if speaker]


def _listed(names: Sequence[str], rest: str) -> str:
    return in_a_row([*names[:_NAMES_SHOWN], rest] if len(names) > _NAMES_SHOWN + 1 else names)


def _caveats(content: Mapping[str, Any]) -> list[str]:
    caveats = list(content.get("caveats", ()))
    lines = [*content["passages"], *content.get("decisions", ()), *content.get("actions", ())]
    recognized = [line["recognized"] for line in lines if line["text"]]
    if not recognized:
        return [
            *caveats,
            "There is no transcript, so moments are given by their times, and decisions and next "
            "steps are not looked for. Summarizing with --transcribe all adds the words.",
        ]
    if any(recognized):
        which = "The words" if all(recognized) else "Some of the words"
        caveats.append(f"{which} are {RECOGNIZED} and may be wrong.")
    if minutes := content.get("minutes"):
        caveats.append(
            f"A language model ({minutes['model']}) wrote these minutes from excerpts, and may "
            "have erred or left things out. Each line points to the speech that it rests on."
        )
    elif reason := content.get("outcomes_not_sought"):
        caveats.append(_NOT_SOUGHT[reason])
    elif "decisions" in content:
        caveats.append(_trust_in_outcomes(content))
    return caveats


def _trust_in_outcomes(content: Mapping[str, Any]) -> str:
    """An empty list says that nothing was sure enough, not that nothing was decided."""
    empty = [heading.lower() for kind, heading in _OUTCOME_HEADINGS.items() if not content[kind]]
    sentences = []
    if not all(line.get("checked") for kind in _OUTCOME_HEADINGS for line in content[kind]):
        sentences.append("Outcomes are picked automatically: some may be wrong, and some missed.")
    if empty:
        sentences.append(
            f"The meeting may have had {' or '.join(empty)}, but none was clear enough to list."
        )
    return " ".join(sentences) or "These outcomes were checked, but others may have been missed."


def by_topic(
    passages: Sequence[Passage],
    sections: Sequence[Section],
    lines: Lines,
    only_heading: str = "Highlights",
) -> list[Group]:
    """Every passage once, in time order. No group is empty."""
    held: dict[int, list[Passage]] = {}
    for passage in sorted(passages, key=lambda passage: passage.start):
        held.setdefault(passage.section, []).append(passage)
    if len(sections) == 1:
        return [Group(only_heading, None, tuple(own)) for own in held.values()]
    return [_topic(sections[at], tuple(own), lines) for at, own in sorted(held.items())]


def _topic(section: Section, passages: tuple[Passage, ...], lines: Lines) -> Group:
    span = f"{clock(section.start)}–{clock(section.end)}"
    span = f"From {place(section.start, lines)}" if lines else span
    if section.title:
        return Group(section.title, span, passages)
    names = _most_heard((passage.speaker, passage.end - passage.start) for passage in passages)
    return Group(span, _listed(names, "others") if names else None, passages)


def read_first(summary: Summary) -> list[Passage]:
    """The passages to show at once: the key moments that fit in a minute after the outcomes.

    A summary that is hardly longer than that is shown whole.
    """

    def size(line: Passage | Quotation) -> int:
        # Some scripts have no spaces, and an English word with its space has under six letters.
        return max(len(words(line).split()), len(words(line)) // 6)

    passages, quotations = unquoted(summary.passages), (*summary.decisions, *summary.actions)
    room = max(_WORDS_AT_FIRST - sum(map(size, quotations)), 0)
    if summary.minutes:  # they take the highlights' place
        return []
    if sum(map(size, passages)) <= room + _WORDS_WORTH_FOLDING:
        return passages
    first: list[Passage] = []
    for passage in sorted(passages, key=lambda passage: passage.rank):
        if passage.key and (size(passage) <= room or not (first or quotations)):
            first.append(passage)
            room -= size(passage)
    return sorted(first, key=lambda passage: passage.start)


def unquoted(passages: Sequence[Passage]) -> list[Passage]:
    """Those that the lists of outcomes have not already given."""
    return [passage for passage in passages if not passage.outcome]


def mark(line: Passage | Quotation) -> str:
    return _KEY_MARK if isinstance(line, Passage) and line.key else ""


def status(line: Passage | Quotation) -> list[str]:
    """What is known of an outcome besides its words."""
    if isinstance(line, Passage):
        return []
    source = line.source if isinstance(line, _Attributed) else None
    known = {
        f"From {source}": source,
        f"Owner: {line.owner}": line.owner,
        f"Due: {line.due}": line.due,
        "Done": line.done,
        "Checked": line.checked,
    }
    return [label for label, value in known.items() if value]


def said(line: Passage | Quotation) -> str:
    """Its words and its status, for formats that have only plain text."""
    known = "; ".join(status(line))
    return f"{words(line)} ({known})" if known else words(line)


def legend(groups: Sequence[Group]) -> list[str]:
    """What the mark means, if it is used."""
    is_used = any(passage.key for group in groups for passage in group.passages)
    return [f"{_KEY_MARK}marks a key moment."] if is_used else []


def words(line: Passage | Quotation) -> str:
    """With no words to show: how long it is, and what tells it from the others."""
    if isinstance(line, Quotation) or line.text:
        return line.text or ""
    duration = length(line.end - line.start)
    return f"{duration} ({'; '.join(line.reasons)})" if line.reasons else duration

"""What every output says, in the order it is read: the subject, the outcomes, then each topic.

The opening is worded from what summary.json holds, so a stored summary reads like a fresh one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from prosum.transforms.core.wording import calendar_date, clock, counted, length
from prosum.transforms.summary.records import Passage, Quotation, Section, Summary

RECOGNIZED = "auto-transcribed"
_KEY_MARK = "★ "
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
    span: str | None  # the stretch of the meeting it covers
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Outcomes:
    heading: str
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True)
class Opening:
    """All that comes before the topics, in order."""

    title: str
    facts: tuple[str, ...]  # the line under the title: the date, the lengths, the speakers
    about: str | None
    caveats: tuple[str, ...]  # what a reader must know before trusting the rest
    outcomes: tuple[Outcomes, ...]  # none is empty


def opening_of(summary: Summary) -> Opening:
    return stored_opening(summary.to_dict())


def stored_opening(content: Mapping[str, Any]) -> Opening:
    """From a summary.json of any release."""
    outcomes = [
        Outcomes(heading, tuple(map(_quotation, content[kind])))
        for kind, heading in _OUTCOME_HEADINGS.items()
        if content.get(kind)
    ]
    return Opening(
        content["title"],
        tuple(_facts(content)),
        content.get("about"),
        tuple(_caveats(content)),
        tuple(outcomes),
    )


def _quotation(stored: Mapping[str, Any]) -> Quotation:
    fields = {name: value for name, value in stored.items() if name != "rows"}
    return Quotation(tuple(stored["rows"]), **fields)


def _facts(content: Mapping[str, Any]) -> list[str]:
    shown = content.get("shown_seconds", content["summary_seconds"])
    facts = [f"{length(shown)} chosen from {length(content['seconds'])}"]
    if date := content["date"]:
        facts.insert(
            0, calendar_date(date) + (" (a guess)" if content.get("date_is_guess") else "")
        )
    if speakers := len(content["speakers"]):
        found = ", found by voice" if content.get("speakers_found") else ""
        facts.append(counted(speakers, "speaker") + found)
    return facts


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
    if reason := content.get("outcomes_not_sought"):
        caveats.append(_NOT_SOUGHT[reason])
    elif content.get("decisions") == content.get("actions") == []:
        caveats.append("No decisions or next steps were found.")
    elif "decisions" in content:
        caveats.append("Outcomes are picked automatically: some may be wrong, and some missed.")
    return caveats


def by_topic(
    passages: Sequence[Passage], sections: Sequence[Section], only_heading: str = "Highlights"
) -> list[Group]:
    """Every passage once, in time order. No group is empty, and parts are numbered as shown."""
    held: dict[int, list[Passage]] = {}
    for passage in sorted(passages, key=lambda passage: passage.start):
        held.setdefault(passage.section, []).append(passage)
    if len(sections) == 1:
        return [Group(only_heading, None, tuple(own)) for own in held.values()]
    groups = []
    is_numbered = not any(sections[place].title for place in held)
    for number, (place, own) in enumerate(sorted(held.items()), 1):
        section = sections[place]
        # Among named topics, a lone "Part 3" would send the reader looking for the first two.
        heading = f"Part {number}" if is_numbered else section.title or "Other points"
        groups.append(Group(heading, f"{clock(section.start)}–{clock(section.end)}", tuple(own)))
    return groups


def unquoted(passages: Sequence[Passage]) -> list[Passage]:
    """Those that the lists of outcomes have not already given."""
    return [passage for passage in passages if not passage.outcome]


def mark(line: Passage | Quotation) -> str:
    return _KEY_MARK if isinstance(line, Passage) and line.key else ""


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

"""Sharing one budget among many meetings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from prosum.transforms.archive.digest.excerpts import Excerpt, cost, outcomes_of, sentences_of
from prosum.transforms.archive.digest.repeats import Said
from prosum.transforms.archive.digest.subject import Subject, Talk
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.query import Part
from prosum.transforms.archive.search.stored import Stored
from prosum.transforms.core.records import Floats
from prosum.transforms.core.settings import Budget, Unit

DEFAULT_BUDGET = Budget("words", 800)
_FULL = 0.99  # of the budget. Filling the last of it would favour scraps.
_MOST_FOR_OUTCOMES = 0.8  # when they do not all fit, so that other meetings are heard of too
_LEAST_COVERAGE = 0.45  # of the subject, against the meeting that covers it best
_ONE_BREATH = 30  # words
_LEAST_RELEVANCE = 0.5  # of a line, when no budget asks for more
_LEAD_UP, _LEAST_NAMED = 3, 0.6  # one of so many lines up to an outcome names so much of it
# What lifts a line above its neighbours in talk of the subject.
_FOR_RANK, _FOR_NAMING = 0.25, 0.15


@dataclass
class Choice:
    unit: Unit
    allowed: float
    taken: list[Excerpt] = field(default_factory=list)
    spent: float = 0
    outcomes_left_out: int = 0
    _said: Said = field(default_factory=Said)
    _repeats: list[Excerpt] = field(default_factory=list)

    def in_turns(self, queues: Iterable[list[Excerpt]]) -> list[Excerpt]:
        """Each meeting's best first. One four times as long gets twice the room."""
        spent: dict[Stored, float] = defaultdict(float)
        for excerpt in self.taken:
            spent[excerpt.meeting] += excerpt.cost(self.unit)
        due = {}
        for excerpt in chain.from_iterable(queues):
            due[excerpt] = spent[excerpt.meeting] / excerpt.meeting.summary["seconds"] ** 0.5
            spent[excerpt.meeting] += excerpt.cost(self.unit)
        return sorted(due, key=due.__getitem__)

    def fill(self, excerpts: Sequence[Excerpt], share: float = 1) -> list[Excerpt]:
        """Take each in turn, unless it is a repeat. Returns those that there was no room for."""
        limit = share * self.allowed * (1 + 1e-9)
        no_room: list[Excerpt] = []
        for excerpt in excerpts:
            is_full = no_room and not excerpt.kind and self.spent > _FULL * limit
            if is_full or self.spent + excerpt.cost(self.unit) > limit:
                no_room.append(excerpt)
            elif self._said.holds(excerpt):
                self._repeats.append(excerpt)
            else:
                self._take(excerpt)
        # Lines come by merit, so what makes a repeat news may have been taken after it.
        again = [*self._repeats, *(each for each in no_room if each.kind)]
        for excerpt in sorted(again, key=lambda each: each.when, reverse=True):
            if (twins := self._said.twins(excerpt)) and not self._said.holds(excerpt):
                no_room += self._restore(excerpt, twins, limit)
        taken = set(self.taken)
        self._repeats = [each for each in self._repeats if each not in taken]
        return [each for each in dict.fromkeys(no_room) if each not in taken]

    def _restore(self, excerpt: Excerpt, twins: list[Excerpt], limit: float) -> list[Excerpt]:
        """With room for only one of the two, the last word stands. Returns the one left out."""
        lacking = self.spent + excerpt.cost(self.unit) - limit
        if lacking <= 0:
            self._take(excerpt)
            return []
        first = min(twins, key=lambda twin: twin.when)
        if first.when > excerpt.when or first.cost(self.unit) < lacking:
            return [excerpt]
        self._said.remove(first)
        self.taken.remove(first)
        self.spent -= first.cost(self.unit)
        self._take(excerpt)
        return [first]

    def _take(self, excerpt: Excerpt) -> None:
        self._said.add(excerpt)
        self.taken.append(excerpt)
        self.spent += excerpt.cost(self.unit)


def _choice(meetings: Sequence[Stored], budget: Budget, filters: Filters) -> Choice:
    if budget.unit != "ratio":
        return Choice(budget.unit, budget.amount)
    lines = (line for meeting in meetings for line in meeting.lines if filters.admits(line.speaker))
    return Choice("words", budget.amount * sum(cost(line, "words") for line in lines))


def _likelihood(outcome: Excerpt) -> float:
    table, name = outcome.meeting.table, f"{outcome.kind}_score"
    rows = outcome.rows if name in table.column_names else []
    return max((table[name][row].as_py() or 0 for row in rows), default=0)


def catching_up(meetings: Sequence[Stored], budget: Budget | None, filters: Filters) -> Choice:
    """Outcomes, then the meetings' chosen lines, then others if a budget or a speaker asks."""
    choice = _choice(meetings, budget or DEFAULT_BUDGET, filters)

    def talk(meeting: Stored, rows: set[int]) -> list[Excerpt]:
        said = sentences_of(meeting, rows, filters, listed[meeting])
        return sorted((each for each in said if not each.is_aside), key=lambda each: each.rank)

    listed = {meeting: outcomes_of(meeting, filters) for meeting in meetings}
    likeliest_first = (sorted(own, key=_likelihood, reverse=True) for own in listed.values())
    outcomes = choice.in_turns(likeliest_first)
    all_fit = sum(outcome.cost(choice.unit) for outcome in outcomes) <= choice.allowed
    waiting = choice.fill(outcomes, 1 if all_fit else _MOST_FOR_OUTCOMES)
    heard = {excerpt.meeting for excerpt in choice.taken}
    points = choice.in_turns(talk(each, each.shown) for each in meetings)
    first_words = {each.meeting: each for each in reversed(points) if each.meeting not in heard}
    choice.fill([each for each in points if first_words.get(each.meeting) is each])
    choice.outcomes_left_out = len(choice.fill(waiting))
    no_room = choice.fill([each for each in points if first_words.get(each.meeting) is not each])
    if not no_room and (budget or filters.speakers):
        unchosen = ((each, set(range(len(each.lines))) - each.shown) for each in meetings)
        choice.fill(choice.in_turns(talk(*each) for each in unchosen))
    choice.taken = choice.taken or [*outcomes, *points][:1]  # a budget shorter than any line
    return choice


def _merits(
    meeting: Stored,
    relevance: Floats,
    naming: Floats,
    coverage: float,
    filters: Filters,
    is_sparing: bool,
) -> dict[Excerpt, float]:
    """With no budget to fill, a line must be well within the subject, and be more than chat."""
    merits = {}
    # What was decided just before a subject came up was not decided about it.
    outcomes = [
        outcome
        for outcome in outcomes_of(meeting, filters)
        if naming[max(outcome.rows[0] - _LEAD_UP, 0) : outcome.rows[-1] + 1].max() > _LEAST_NAMED
    ]
    sentences = sentences_of(meeting, np.flatnonzero(relevance).tolist(), filters, outcomes)
    named = np.flatnonzero(naming)
    if is_sparing and len(named) == 1:  # in passing, so the talk around it is of something else
        sentences = [each for each in sentences if 0 <= each.rows[-1] - named[0] <= _LEAD_UP]
    for excerpt in outcomes + sentences:
        near, names = relevance[excerpt.rows].max(), naming[excerpt.rows].max()
        standing = 1 - excerpt.rank / len(meeting.lines)
        if is_sparing and (
            near < _LEAST_RELEVANCE or not (excerpt.kind or names or standing > 0.5)
        ):
            continue
        if excerpt.kind or not excerpt.is_aside:
            lift = _FOR_RANK * standing + _FOR_NAMING * names
            merits[excerpt] = near * (1 + lift) * coverage**2
    return merits


def _naming(talks: dict[Stored, Talk], subject: Subject) -> dict[Stored, Talk]:
    """To "pull" something up and to make a "request" is not to speak of a pull request."""
    phrase = sum(len(part.terms) for part in subject.parts)
    for within in (phrase, _ONE_BREATH):
        if own := {m: t for m, t in talks.items() if t.says_together(subject.parts, within)}:
            return own
    # A question has words that its answer need not have.
    return {} if subject.is_bare else talks


def on_subject(
    meetings: Sequence[Stored],
    subject: Subject,
    rarities: Sequence[float],
    budget: Budget | None,
    filters: Filters,
) -> Choice:
    talks = _naming({meeting: Talk(meeting.lines) for meeting in meetings}, subject)
    name = Part(tuple(term for part in subject.parts for term in part.terms))
    # Where a name is said as it was typed, its words alone do not stand for it.
    exact = {each: talk for each, talk in talks.items() if talk.says_together([name], 0)}
    if exact and subject.is_bare and len(subject.parts) > 1:
        talks, subject, rarities = exact, subject._replace(parts=[name]), [1]
    found = {meeting: talk.relevance(subject, rarities) for meeting, talk in talks.items()}
    best = max((coverage for _, _, coverage in found.values()), default=0)
    meetings = [each for each in found if found[each][2] > _LEAST_COVERAGE * best]
    choice = _choice(meetings, budget or DEFAULT_BUDGET, filters)

    merits = {}
    for meeting in meetings:
        own = _merits(meeting, *found[meeting], filters, is_sparing=not budget)
        spent = 0.0  # the more a meeting has had, the less its next line is worth
        for excerpt in sorted(own, key=own.__getitem__, reverse=True):
            merits[excerpt] = own[excerpt] / (1 + 2 * spent / choice.allowed)
            spent += excerpt.cost(choice.unit)
    order = sorted(merits, key=lambda each: (bool(each.kind), merits[each]), reverse=True)
    choice.fill(order)
    choice.taken = choice.taken or order[:1]
    return choice

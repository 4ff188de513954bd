"""From each utterance's chances to the lists of decisions and next steps."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Meeting, Ranking
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.summary import cues
from prosum.transforms.summary.quoting import LONGEST_WORDS, Talk
from prosum.transforms.summary.records import Quotation
from prosum.transforms.text.english import NEGATIONS, NUMBERS, TIMES
from prosum.transforms.text.language import stem
from prosum.transforms.text.terms import content_words

_MOST_AN_HOUR = 10  # in each list; a shorter meeting may have as many
_NEW_SHARE = 0.4  # of its words, or it repeats a likelier one
_DECISION, _ACTION = range(2)


class Thresholds(NamedTuple):
    """The least chance that is shown. Chosen by `benchmarks.calls --tune`."""

    decision: float
    action: float
    # With explicit wording, the model only has to rule out a report of the past or the like.
    explicit_decision: float = 0.1
    explicit_action: float = 0.3


THRESHOLDS = Thresholds(decision=0.6, action=0.65)


class Outcomes(NamedTuple):
    decisions: tuple[Quotation, ...] = ()
    actions: tuple[Quotation, ...] = ()


@dataclass
class _Item:
    kind: int  # its place in Outcomes
    sentence: int  # that states it
    passage: set[int]


def find_outcomes(
    meeting: Meeting, ranking: Ranking, thresholds: Thresholds = THRESHOLDS
) -> Outcomes:
    """The sure ones, each once and in one list, in time order."""
    if ranking.decision_scores is None or ranking.action_scores is None:
        return Outcomes()
    talk = Talk(meeting)
    chances = np.array([talk.highest(ranking.decision_scores), talk.highest(ranking.action_scores)])
    margins = chances / [[thresholds.decision], [thresholds.action]]
    is_possible = chances >= [[thresholds.explicit_decision], [thresholds.explicit_action]]
    for kind, sentence in np.argwhere(is_possible & (margins < 1)).tolist():
        if talk.is_explicit(sentence, kind == _ACTION):
            margins[kind, sentence] = 1
    kinds = np.where(margins >= 1, chances, 0).argmax(axis=0)
    margin, likeliest = margins.max(axis=0), chances.max(axis=0)
    most = _MOST_AN_HOUR * max(1, meeting.durations.sum() / 3600) ** 0.5

    items: list[_Item] = []
    for sentence in by_score(margin)[: (margin >= 1).sum()].tolist():
        is_quotable = len(talk.tokens([sentence])) <= 2 * LONGEST_WORDS
        if is_quotable and not any(sentence in item.passage for item in items):
            new = _Item(
                int(kinds[sentence]), sentence, set(talk.standing_alone(sentence, likeliest))
            )
            has_room = sum(item.kind == new.kind for item in items) < most
            _add(talk, items, new, has_room)

    lists: tuple[list[Quotation], ...] = ([], [])
    namesakes = Counter[str]()
    for item in sorted(items, key=lambda item: min(item.passage)):
        quotation = talk.outcome(item.sentence, item.passage, item.kind == _ACTION)
        namesakes[quotation.id] += 1
        lists[item.kind].append(replace(quotation, id=f"{quotation.id}-{namesakes[quotation.id]}"))
    return Outcomes(*map(tuple, lists))


def _add(talk: Talk, items: list[_Item], new: _Item, has_room: bool) -> None:
    """Join it to the quotation that it is part of, or list it, unless it says nothing new."""
    taken = set().union(*(item.passage for item in items))
    host = next((item for item in items if _continues(talk, item, new)), None)
    new.passage -= taken
    if host and len(talk.tokens(host.passage | new.passage)) <= LONGEST_WORDS:
        host.passage |= new.passage
        return
    is_repeat = any(_repeats(talk, new, item) for item in items)
    if has_room and talk.subject(new.passage) and not is_repeat:
        items.append(new)


def _continues(talk: Talk, item: _Item, new: _Item) -> bool:
    """They share a sentence, or the later one needs the earlier."""
    if item.passage & new.passage:
        return item.kind == new.kind or not talk.subject(new.passage - item.passage)
    first, second = sorted([item.passage, new.passage], key=min)
    return item.kind == new.kind and talk.carries_on(max(first), min(second))


def _repeats(talk: Talk, new: _Item, known: _Item) -> bool:
    said, before = talk.tokens(new.passage), talk.tokens(known.passage)
    # Another figure, day or "not" makes another outcome, however alike the rest.
    if (set(said) - set(before)) & (NUMBERS | TIMES) or any(
        word not in before for word in said if word[0].isdigit()
    ):
        return False
    if NEGATIONS.isdisjoint(said) != NEGATIONS.isdisjoint(before):
        return False
    # So do the same words from someone else who is speaking for themselves.
    is_personal = not (cues.FIRST_PERSON.isdisjoint(said) or cues.FIRST_PERSON.isdisjoint(before))
    is_other = talk.speaker(new.sentence) not in map(talk.speaker, known.passage)
    if new.kind == _ACTION and is_personal and is_other:
        return False
    own, other = ({stem(word) for word in content_words(words)} for words in (said, before))
    return len(own - other) <= _NEW_SHARE * len(own)

"""The short stretches of a meeting that a small model is asked about, one line from each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from prosum.transforms.core.records import Floats, Meeting, Ranking
from prosum.transforms.core.words import tokens
from prosum.transforms.minutes.drafting import Line, words_to_read
from prosum.transforms.minutes.local.drafting import Passage
from prosum.transforms.ranking.neural.grading import grade
from prosum.transforms.ranking.neural.network import sigmoid
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.summary.statements import Statement, statements
from prosum.transforms.text.language import is_english, stem
from prosum.transforms.text.terms import content_words, idf_of

_OVERHEAD, _LONG, _BEFORE_OUTCOME = 8, 40, 30  # words
_MOST_POINTS, _MOST_GRADED = 60, 300
_REPEATED = 0.6  # what a term is still worth once a line has it
# The log odds that published notes use a term, by `python -m training.terms`.
TERM_WEIGHTS = np.array([2.33, 0.76, 0.16, 0.12, 2.04, -0.86])


def passages(
    meeting: Meeting, ranking: Ranking, outcomes: Sequence[Line], share: float
) -> list[Passage]:
    """Each outcome with what led to it, and then the rest of the share, the richest talk first."""
    before = np.append(0, meeting.word_counts.cumsum())
    found, is_free = [], np.ones(len(meeting), bool)
    for outcome in outcomes:
        is_free[list(outcome.cites)] = False
    for outcome in outcomes:
        first = outcome.cites[0]
        while first and is_free[first - 1]:
            if before[outcome.cites[0]] - before[first - 1] > _BEFORE_OUTCOME:
                break
            first -= 1
        found.append(Passage(range(first, outcome.cites[-1] + 1), outcome))
    words = words_to_read(before[-1], share) - meeting.word_counts[~is_free].sum()
    for rows, text in _richest(meeting, ranking, np.flatnonzero(~is_free).tolist()):
        if words <= 0:
            break
        found.append(Passage(rows, Line("point", tuple(rows), text)))
        words -= meeting.word_counts[rows].sum()
    return found


def term_signs(meeting: Meeting, ranking: Ranking) -> dict[str, Floats]:
    """For each stem: how often it is said, how rare it is, and how well its lines rank."""
    idf, standing = idf_of(meeting), _standing(ranking)
    uses = defaultdict(list)
    for row, words in enumerate(meeting.tokens):
        for word in _terms(words):
            uses[stem(word)].append((idf.get(word, np.inf), standing[row]))
    size, rarest = np.log(max(meeting.word_counts.sum(), 1)), max(idf.values(), default=1)
    signs = {}
    for term, own in uses.items():
        rarities, standings = zip(*own, strict=True)
        count, rarity = np.log(len(own)), min(*rarities, rarest)
        signs[term] = np.array([1, count, rarity, count * rarity, np.mean(standings), size])
    return signs


def _standing(ranking: Ranking) -> Floats:
    return ranking.scores.argsort(kind="stable").argsort() / len(ranking.scores)


def _terms(words: list[str]) -> list[str]:
    return content_words(words) + [word for word in words if word.isdigit()]


def _richest(meeting: Meeting, ranking: Ranking, taken: list[int]) -> Iterator[Statement]:
    """By their grades, and the terms that each adds for its length. No two share a row."""
    found, signs = list(statements(meeting)), term_signs(meeting, ranking)
    if not found or not signs:
        return
    columns = {term: column for column, term in enumerate(signs)}
    worth = sigmoid(np.array(list(signs.values())) @ TERM_WEIGHTS)

    def columns_of(words: list[str]) -> list[int]:
        return sorted({columns[term] for term in map(stem, _terms(words)) if term in columns})

    said = [tokens(each.text) for each in found]
    held = list(map(columns_of, said))
    holders = np.repeat(np.arange(len(held)), list(map(len, held)))
    places = np.fromiter(chain.from_iterable(held), int)
    firsts, stops = np.array([(each.rows.start, each.rows.stop) for each in found]).T
    sizes = np.array(list(map(len, said)))
    appeal = np.where(sizes > _LONG, 0.5, 1) / (sizes + _OVERHEAD)  # a long one crowds out two
    for row in taken:
        appeal[(firsts <= row) & (row < stops)] = 0
    worth[columns_of([word for row in taken for word in meeting.tokens[row]])] *= _REPEATED

    def values() -> Floats:
        return np.bincount(holders, worth[places], len(held)) * appeal

    if is_english(meeting.tokens):
        order = by_score(values())
        appeal[order[_MOST_GRADED:]] = 0
        appeal[order[:_MOST_GRADED]] *= np.exp([grade(said[at]) for at in order[:_MOST_GRADED]])
    else:
        standing = _standing(ranking)
        appeal *= np.sqrt([standing[each.rows].mean() + 0.3 for each in found])
    for _ in range(_MOST_POINTS):
        now = values()
        if not now[best := int(now.argmax())]:
            return
        yield found[best]
        worth[held[best]] *= _REPEATED
        appeal[(firsts < stops[best]) & (firsts[best] < stops)] = 0

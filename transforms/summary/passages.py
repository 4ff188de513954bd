"""The short stretches of a meeting that a small model is asked about, one line from each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Floats, Meeting, Ranking
from prosum.transforms.core.words import tokens
from prosum.transforms.minutes.drafting import Line, words_to_read
from prosum.transforms.minutes.local.drafting import QUESTION_MARKS, Passage
from prosum.transforms.ranking.neural.network import sigmoid
from prosum.transforms.summary import cues
from prosum.transforms.text.language import stem
from prosum.transforms.text.sentences import ends_clause, ends_sentence, split_sentences
from prosum.transforms.text.terms import content_words, idf_of

# In words:
_FEWEST, _MOST, _OVERHEAD, _OPENING = 4, 55, 14, 3
_BEFORE_OUTCOME = 30
_MOST_POINTS = 60
_REPEATED = 0.7  # what a term is still worth once a line has it
# The log odds that published notes use a term, by `python -m training.terms`.
TERM_WEIGHTS = np.array([2.33, 0.76, 0.16, 0.12, 2.04, -0.86])


class _Stretch(NamedTuple):
    rows: range
    text: str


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


def _richest(meeting: Meeting, ranking: Ranking, taken: list[int]) -> Iterator[_Stretch]:
    """By the terms that each adds to the minutes for its length. No two share a row."""
    stretches, signs = list(_stretches(meeting)), term_signs(meeting, ranking)
    if not stretches or not signs:
        return
    columns = {term: column for column, term in enumerate(signs)}
    worth = sigmoid(np.array(list(signs.values())) @ TERM_WEIGHTS)
    said = [_terms(tokens(each.text)) for each in stretches]
    held = [sorted({columns[s] for s in map(stem, own) if s in columns}) for own in said]
    holders = np.repeat(np.arange(len(held)), list(map(len, held)))
    places = np.fromiter(chain.from_iterable(held), int)
    firsts, stops = np.array([(each.rows.start, each.rows.stop) for each in stretches]).T
    standing = _standing(ranking)
    appeal = np.sqrt([standing[each.rows].mean() + 0.3 for each in stretches])
    appeal /= np.array(list(map(len, said))) + _OVERHEAD / 2
    for row in taken:
        appeal[(firsts <= row) & (row < stops)] = 0
    for _ in range(_MOST_POINTS):
        values = np.bincount(holders, worth[places], len(held)) * appeal
        if not values[best := int(values.argmax())]:
            return
        yield stretches[best]
        worth[held[best]] *= _REPEATED
        appeal[(firsts < stops[best]) & (firsts[best] < stops)] = 0


def _stretches(meeting: Meeting) -> Iterator[_Stretch]:
    """Runs of whole statements. A small model mixes up speakers, so each is within one turn."""
    for _, rows in groupby(range(len(meeting)), meeting.speaker_codes.__getitem__):
        sentences = list(_sentences(meeting, list(rows)))
        for first, opening in enumerate(sentences):
            if cues.POINTERS.intersection(tokens(opening.text)[:_OPENING]):
                continue
            text = ""
            for last in sentences[first : first + _MOST]:
                size = len(tokens(text := f"{text} {last.text}".strip()))
                if last.text.endswith(QUESTION_MARKS) or (size > _MOST and last is not opening):
                    break
                if size >= _FEWEST:
                    yield _Stretch(range(opening.rows.start, last.rows.stop), text)


def _sentences(meeting: Meeting, turn: list[int]) -> Iterator[_Stretch]:
    """Captions cut them anywhere, and a recognizer's stop before a small letter is none."""
    whole = None
    for row in turn:
        for text in filter(None, split_sentences(meeting.utterances[row].text or "")):
            if whole and len(tokens(whole.text)) < _MOST and _runs_on(whole.text, text):
                whole = _Stretch(range(whole.rows.start, row + 1), f"{whole.text} {text}")
                continue
            yield from filter(None, [whole])
            whole = _Stretch(range(row, row + 1), text)
    yield from filter(None, [whole])


def _runs_on(text: str, following: str) -> bool:
    is_open = text.endswith("…") or (ends_clause(text) and not ends_sentence(text))
    return is_open or following[:1].islower()

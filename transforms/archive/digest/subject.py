"""How much each line of a meeting is about a subject.

People name a subject as they come to it, and then talk on without naming it. So the matches seed a
walk over the meeting's words, which steps to the neighbouring words and through shared terms.
The settings were tuned on QMSum's training queries (Zhong et al. 2021).
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prosum.transforms.archive.search.query import Part, parse
from prosum.transforms.archive.search.stored import Line
from prosum.transforms.archive.search.terms import UNSPACED, stems, terms
from prosum.transforms.core.records import Floats, Indices, Mask
from prosum.transforms.text.background import english_background
from prosum.transforms.text.english import STOP_WORDS
from prosum.transforms.text.language import language_of, stem

COMMON = frozenset(term for word in STOP_WORDS for term in terms(word))
# These ask about a subject, and are no part of it.
_ASKING = frozenset(
    stem(word)
    for word in """according agree concerning conclude conclusion decide decision disagree discuss
    group idea main meeting member mention opinion present propose recommend regarding related
    suggest summarize summarise summary talk team towards view""".split()
)
_LONGEST_NAME = 3  # words
_CELLS_IN_REACH = 20
_REACH = 400  # words after a mention, over which its weight falls to 1/e
_BACK = 0.5  # the reach before a mention, as a share of that
_NEAR = 0.37  # and the reach within which words make a seed
_FAR = 1.5  # and that of every mention, seed or not
_REPEATED = 0.2  # the power of its count that adds to a word's weight
_SATURATION = 0.7  # the mentions nearby at which a word counts half
_IN_A_ROW = 0.25  # added to a seed where two of the words are said together
_SHARPNESS = 4  # the power that singles out the best seeds
_AGENDA = 0.7  # taken from mentions at either end, where subjects are only listed
_ENDS = 0.3  # and from the lines there
_OTHERS = 0.1  # a seed's weight when a speaker was named, and it is someone else's
_MENTIONS = 0.9  # beside the seeds' neighbours, which count 1: those of every mention
_SHARED = 0.5  # and what the walk reaches through shared terms
_SPEAKER = 0.2  # for a named speaker's share of the words at hand
_TURN = 1.8  # and for where they speak more than they do around it


class Subject(NamedTuple):
    parts: list[Part]
    speakers: frozenset[str]  # named in the question
    is_bare: bool  # a name such as "pull request", with no question around it


def subject_of(question: str, speakers: Sequence[str]) -> Subject:
    """Asked what Ana thought of the battery, it is the battery, and above all where Ana speaks."""
    parts = parse(question)
    named, name_terms = _named(question, speakers)
    words = list(dict.fromkeys(word for part in parts for word in _words(part)))
    telling = [word for word in words if word.is_quoted or word.terms[0] not in COMMON]
    plain = [w for w in telling if w.is_quoted or stem(w.terms[0]) not in _ASKING]
    rest = [word for word in plain if word.is_quoted or word.terms[0] not in name_terms]
    kept = rest or plain or telling or words
    is_bare = len(kept) == len(question.split()) <= _LONGEST_NAME
    return Subject(kept, frozenset(named if rest else ()), is_bare)


def _named(question: str, speakers: Sequence[str]) -> tuple[set[str], set[str]]:
    """The speakers that it names, in full or else in part; and its terms that are only names."""
    asked = f" {' '.join(terms(question))} "
    capitals = {term for word in question.split() if not word.islower() for term in terms(word)}
    names = {speaker: terms(speaker.partition("(")[0]) for speaker in speakers}
    names = {speaker: name for speaker, name in names.items() if not COMMON.issuperset(name)}
    if named := {speaker for speaker, name in names.items() if f" {' '.join(name)} " in asked}:
        return named, capitals.intersection(term for speaker in named for term in names[speaker])
    return {speaker for speaker, name in names.items() if (capitals - COMMON) & set(name)}, set()


def _words(part: Part) -> list[Part]:
    """In a script with no spaces, every two characters stand for a word."""
    if part.is_quoted or len(part.terms) == 1:
        return [part]
    pairs = [pair for pair in pairwise(part.terms) if all(map(UNSPACED.match, pair))]
    alone = [(term,) for term in part.terms if not any(term in pair for pair in pairs)]
    return list(map(Part, [*pairs, *alone]))


@cache
def _english_spread() -> Counter[str]:
    """In how many stretches of the bundled meetings each stem is said."""
    spread, counts = english_background().spread, Counter[str]()
    for _, root, word in stems(spread, "english"):
        counts[root] += spread[word]
    return counts


def _scaled(values: Floats) -> Floats:
    return values / max(values.max(), 1e-12)


class Talk:
    """A meeting as a row of equal cells of words, however its lines are cut."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        said = [terms(line.text or "") for line in lines]
        spoken = [term for line in said for term in line]
        self._language = language_of(spoken)
        roots = {term: root for _, root, term in stems(dict.fromkeys(spoken), self._language)}
        self._codes = {root: code for code, root in enumerate(dict.fromkeys(roots.values()))}
        code_of = {term: self._codes[root] for term, root in roots.items()}
        self._stems = np.array([code_of[term] for term in spoken], dtype=int)
        self._is_content = np.array([term not in COMMON for term in spoken], dtype=bool)
        self._line_of = np.repeat(np.arange(len(lines)), list(map(len, said)))
        # A short meeting changes its subject sooner.
        self._cell_size = max(min(_REACH, len(spoken) / 10) / _CELLS_IN_REACH, 1)
        self._cell_of = (np.arange(len(spoken)) / self._cell_size).astype(int)
        self._cells = int(len(spoken) / self._cell_size) + 1

    def _per_cell(self, words: Indices | Mask) -> Floats:
        return np.bincount(self._cell_of[words], minlength=self._cells).astype(float)

    def _per_line(self, of_words: Floats) -> Floats:
        sums = np.bincount(self._line_of, of_words, len(self._lines))
        return sums / np.maximum(np.bincount(self._line_of, minlength=len(self._lines)), 1)

    def _spread(self, values: Floats, reach: float = 1, back: float = _BACK) -> Floats:
        """A step of the walk to the neighbours, more to those that follow."""
        after = reach * _CELLS_IN_REACH
        steps = np.arange(-int(8 * after), int(8 * after) + 1)
        kernel = np.exp(np.where(steps < 0, steps / back, -steps) / after)
        return np.convolve(values, kernel)[steps[-1] : steps[-1] + self._cells]

    def _mean(self, values: Floats, reach: float) -> Floats:
        return self._spread(values, reach, 1) / self._spread(np.ones(self._cells), reach, 1)

    def _closeness(self, places: Indices) -> Floats:
        """From 0 to 1, so that no word makes up for the lack of the others by being repeated."""
        close = self._spread(np.minimum(self._per_cell(places), 1), _NEAR)
        return close / (close + _SATURATION)

    def _rarity(self, stretches_with: Indices | int) -> Floats:
        return np.log((self._cells // 10 + 2) / (stretches_with + 0.5))

    @cached_property
    def _term_edges(self) -> tuple[Indices, Indices, Floats]:
        """The graph's other layer: each cell, each content term in it, and that edge's weight."""
        count, content = len(self._codes), self._is_content
        pairs = np.unique(self._cell_of[content] * count + self._stems[content])
        cells, codes = np.divmod(pairs, count)
        stretches_with = np.bincount(np.unique(cells // 10 * count + codes) % count)
        return cells, codes, self._rarity(stretches_with[codes]) ** 2

    def _through_terms(self, values: Floats) -> Floats:
        """A step of the walk to the other cells that use the same terms."""
        cells, codes, weights = self._term_edges
        elsewhere = np.bincount(codes, values[cells])[codes] - values[cells]
        return np.bincount(cells, weights * elsewhere, self._cells).astype(float)

    def _places(self, part: Part) -> Indices:
        roots = {term: root for _, root, term in stems(part.terms, self._language)}
        places = np.arange(len(self._stems) - len(part.terms) + 1)
        for step, term in enumerate(part.terms):
            places = places[self._stems[places + step] == self._codes.get(roots[term], -1)]
        return places

    def says_together(self, parts: Sequence[Part], within: int) -> bool:
        """Whether all the parts are said within so many words of the first."""
        together = self._places(parts[0])
        for places in map(self._places, parts[1:]):
            before, after = np.searchsorted(places, [together - within, together + within + 1])
            together = together[after > before]
        return len(together) > 0

    def _mentions(self, part: Part) -> tuple[Indices, float]:
        """Where the part is said, and its weight: how rare it is here, and in English meetings."""
        places = self._places(part)
        weight = float(self._rarity(len(np.unique(self._cell_of[places] // 10))))
        weight *= (len(places) + 2) ** _REPEATED
        if self._language == "english":
            known = min(_english_spread()[stem(term)] for term in part.terms)
            stretches = english_background().stretches
            weight *= np.log((stretches + 10) / (min(known, stretches) + 9))
        return places, weight

    def relevance(
        self, subject: Subject, rarities: Sequence[float]
    ) -> tuple[Floats, Floats, float]:
        """For each line, how far it is in talk of the subject and how much of it it names, from 0
        to 1; and how fully the best stretch covers the subject, by the archive's rarities.
        """
        zeros = np.zeros(self._cells)
        wide, near, covered, names = zeros, zeros, zeros, np.zeros(len(self._lines))
        mentions = list(map(self._mentions, subject.parts))
        for (places, weight), rarity in zip(mentions, rarities, strict=True):
            wide = wide + weight * self._spread(np.minimum(self._per_cell(places), 1), _FAR)
            close = self._closeness(places)
            near, covered = near + weight * close, covered + rarity * close
            names[self._line_of[places]] += weight
        for (first, _), (second, _) in pairwise(mentions):
            in_a_row = first[np.isin(first + 1, second) | np.isin(first + 2, second)]
            near = near + _IN_A_ROW * near.max() * self._closeness(in_a_row)
        if not near.any():
            return names, names, 0

        cells = np.arange(self._cells)
        at_ends = np.exp(-np.minimum(cells, cells[::-1]) / (0.75 * _CELLS_IN_REACH))
        seeds = _scaled(near * (1 - _AGENDA * at_ends)) ** _SHARPNESS
        theirs = zeros
        if subject.speakers:
            is_theirs = np.array([line.speaker in subject.speakers for line in self._lines])
            share = np.minimum(self._per_cell(is_theirs[self._line_of]) / self._cell_size, 1)
            seeds *= _OTHERS + share
            theirs = _SPEAKER * np.log(self._mean(share, 0.1) + 0.05)
            theirs += _TURN * (self._mean(share, 0.3) - self._mean(share, 0.9))
        walked = _scaled(self._spread(seeds)) + _MENTIONS * _scaled(wide)
        reached = self._mean(self._through_terms(_scaled(walked) ** _SHARPNESS), 0.3)
        usual = self._mean(self._through_terms(np.ones(self._cells)), 0.3)
        walked += _SHARED * _scaled(reached / (usual + 1))
        scores = walked * np.exp(theirs - _ENDS * at_ends)
        return _scaled(self._per_line(scores[self._cell_of])), _scaled(names), float(covered.max())

"""Telling when a line says what a digest has already said."""

from collections import defaultdict
from typing import NamedTuple

from prosum.transforms.archive.digest.excerpts import Excerpt
from prosum.transforms.archive.digest.subject import COMMON
from prosum.transforms.archive.search.filters import is_nameless
from prosum.transforms.archive.search.terms import UNSPACED, stems, terms
from prosum.transforms.text.english import FILLERS

# Common words that change what is meant. "t" is the end of "don't".
_DECISIVE = frozenset(
    "no not t never nor cannot without one two before after more less up down off next".split()
)
_EMPTY = COMMON - _DECISIVE
_ENOUGH_CONTENT = 3  # terms. With fewer, the common words carry the meaning.
_MOST_REWORDED = 0.25  # of the terms of two lines together
_MOST_CHANGED = 0.5  # of a line's terms, in another about the same thing


class Gist(NamedTuple):
    terms: frozenset[str]
    exact: frozenset[str]  # numbers, names and negations: a line that differs in one is news
    owner: str | None  # of a next step: the same promise by another person is another promise


def _gist_of(excerpt: Excerpt) -> Gist:
    """One other word can make another decision, so all of an outcome's terms are exact."""
    text, speaker = excerpt.text, excerpt.listed.get("owner") or excerpt.lines[0].speaker
    said = terms(text)
    content = [term for term in said if term not in _EMPTY]
    if len(set(content)) < _ENOUGH_CONTENT:
        content = [term for term in said if term not in FILLERS] or said
    roots = {term: root for _, root, term in stems(content, "english")}
    names = {term for word in text.split()[1:] if word[0].isupper() for term in terms(word)}
    exact = (
        root
        for term, root in roots.items()
        if excerpt.kind
        or term in names
        or term in _DECISIVE
        or not term.isalpha()
        or UNSPACED.match(term)
    )
    owner = f"{speaker} in {excerpt.meeting.id}" if is_nameless(speaker) else speaker
    return Gist(
        frozenset(roots.values()), frozenset(exact), owner if excerpt.kind == "action" else None
    )


def _says_the_same(one: Gist, other: Gist) -> bool:
    differing = one.terms ^ other.terms
    return (
        len(differing) <= _MOST_REWORDED * len(one.terms | other.terms)
        and differing.isdisjoint(one.exact | other.exact)
        and (one.owner == other.owner or None in (one.owner, other.owner))
    )


class Said:
    """The excerpts that a digest has taken."""

    def __init__(self) -> None:
        self._gists: dict[Excerpt, Gist] = {}
        self._by_term: dict[str, list[Excerpt]] = defaultdict(list)
        self._decisions: list[Excerpt] = []

    def twins(self, excerpt: Excerpt) -> list[Excerpt]:
        gist = self._gist(excerpt)
        alike = self._sharing(gist, _MOST_REWORDED)
        return [other for other in alike if _says_the_same(gist, self._gists[other])]

    def holds(self, excerpt: Excerpt) -> bool:
        """What is said again after something else was said of it is news: "yes", "no", "yes"."""
        if not (twins := self.twins(excerpt)):
            return False
        own = self._gist(excerpt).terms
        # A decision can be overturned in quite other words.
        others = [*self._decisions] if excerpt.kind == "decision" else []
        others += (
            other
            for other in self._sharing(self._gist(excerpt), _MOST_CHANGED)
            if len(own - self._gists[other].terms) <= _MOST_CHANGED * len(own)
            and own != self._gists[other].terms
        )
        turns = [other.when for other in others if other not in twins]
        spans = (sorted((excerpt.when, twin.when)) for twin in twins)
        return any(not any(first < turn < last for turn in turns) for first, last in spans)

    def add(self, excerpt: Excerpt) -> None:
        for held in self._lists(excerpt):
            held.append(excerpt)

    def remove(self, excerpt: Excerpt) -> None:
        for held in self._lists(excerpt):
            held.remove(excerpt)

    def _lists(self, excerpt: Excerpt) -> list[list[Excerpt]]:
        lists = [self._by_term[term] for term in self._gist(excerpt).terms]
        return [*lists, self._decisions] if excerpt.kind == "decision" else lists

    def _gist(self, excerpt: Excerpt) -> Gist:
        if excerpt not in self._gists:
            self._gists[excerpt] = _gist_of(excerpt)
        return self._gists[excerpt]

    def _sharing(self, gist: Gist, lacking: float) -> set[Excerpt]:
        """A line that lacks no more than this share of its terms has one of the rarest."""
        holders = sorted((self._by_term[term] for term in gist.terms), key=len)
        return set().union(*holders[: int(lacking * len(holders)) + 1])

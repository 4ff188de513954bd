"""A user's own terms: reading their file, and finding the words that sound like them."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.settings import Glossary
from prosum.transforms.core.wording import plain
from prosum.transforms.core.words import join_words, split_words

_LONGEST_TERM = 100  # characters
_MOST_WORDS = 4  # that one term may have been heard as
_SPANS_AT_ONCE = 2000  # bounds the memory
# Spellings that sound much the same in the languages written in Latin letters.
_SOUNDS = {
    "ph|v": "f",
    "c(?=[eiy])|z|sh|ch|j": "s",
    "x": "ks",
    "[cqg]": "k",
    "th|d": "t",
    "b": "p",
    "m": "n",
    "h": "",
    "[aeiouyw]+": "a",
    r"(\D)\1+": r"\1",
}
_AFFIXES = regex.compile(r"(\W*)(.*?)((?:['’]s)?\W*)", regex.S)


class Resemblance(NamedTuple):
    likeness: float  # 1 where only case, spaces and marks differ
    first: int
    end: int  # of the words
    term: str


def parse(text: str, name: str) -> Glossary:
    terms = []
    pairs: dict[str, str] = {}
    for number, line in enumerate(map(plain, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        *heard, term = sides = [side.strip() for side in line.split("=>")]
        if len(heard) > 1 or not all(0 < len(letters(side)) <= _LONGEST_TERM for side in sides):
            raise UsageError(
                f"--glossary {name}, line {number}: write one term, or misheard => Right"
            )
        for old in heard:
            if pairs.setdefault(old.lower(), term) != term:
                raise UsageError(f"--glossary {name}, line {number}: {old} has two spellings")
        terms.append(term)
    longest_first = sorted(pairs.items(), key=lambda pair: (-len(pair[0]), pair))
    return Glossary(tuple(dict.fromkeys(terms)), tuple(longest_first))


@lru_cache(maxsize=2**15)
def letters(text: str) -> str:
    """And digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@lru_cache(maxsize=2**15)
def _sound(word: str) -> str:
    sound = letters(word)
    for spelling, same in _SOUNDS.items():
        sound = regex.sub(spelling, same, sound)
    return sound


def parts_of(text: str) -> tuple[str, str, str]:
    """The marks before some words, the words, and any possessive ending and marks after them."""
    return _AFFIXES.fullmatch(text).groups()  # type: ignore[union-attr,return-value]


def resemblances(words: Sequence[str], terms: Sequence[str], least: float) -> list[Resemblance]:
    """Every few words in a row that are this like a term, in spelling and sound; the best first."""
    longest = max([_MOST_WORDS, *(len(split_words(term)) + 1 for term in terms)])
    spans = [
        (first, end)
        for first in range(len(words) if terms else 0)
        for end in range(first + 1, min(first + longest, len(words)) + 1)
        if letters(words[first]) and letters(words[end - 1])
    ]
    bare = [parts_of(word)[1] for word in words]
    found = []
    for start in range(0, len(spans), _SPANS_AT_ONCE):
        some = spans[start : start + _SPANS_AT_ONCE]
        spelling, sound = (
            cdist(
                [
                    "".join(map(form, [*words[first : end - 1], bare[end - 1]]))
                    for first, end in some
                ],
                ["".join(map(form, parts_of(term)[1].split())) for term in terms],
                scorer=Indel.normalized_similarity,
            )
            for form in (letters, _sound)
        )
        scores = (spelling + sound) / 2
        found += [
            Resemblance(float(scores[row, column]), *some[row], terms[column])
            for row, column in np.argwhere(scores >= least).tolist()
        ]
    return sorted(found, key=lambda each: (-each.likeness, each.end - each.first, each))


def apart(found: Sequence[Resemblance]) -> Iterator[Resemblance]:
    """Each that shares no word with one before it."""
    taken: set[int] = set()
    for each in found:
        if taken.isdisjoint(places := range(each.first, each.end)):
            taken.update(places)
            yield each


def said(words: Sequence[str], found: Resemblance) -> str:
    return parts_of(join_words(list(words[found.first : found.end])))[1]

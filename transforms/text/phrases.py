"""The compound nouns of English talk: what it could be said to be about."""

import gzip
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib import resources
from itertools import combinations

import regex

from prosum.transforms.text.english import FILLERS, NUMBERS, STOP_WORDS, TIMES

ASSET = "word_classes.txt.gz"
LONGEST = 4  # words

_PIECE = regex.compile(r"[\p{L}\p{N}]+(?:[-'’&][\p{L}\p{N}]+)*-?|\S")
_ARTICLES = frozenset("the a an our your their my his its".split())
_BEFORE_NOUN = _ARTICLES | {"any", "each", "every", "another", "no", "next"}
_PREPOSITIONS = frozenset("of on about for with in at from regarding".split())
_BEFORE_VERB = frozenset(
    """i we you they he she it to will would can could shall should must might may let's don't
    doesn't didn't won't can't cannot couldn't wouldn't shouldn't i'll we'll you'll they'll he'll
    she'll it'll i'd we'd you'd they'd gonna wanna gotta please who just also""".split()
)
_OBJECTS = _ARTICLES | NUMBERS | {"it", "them", "us", "me", "him", "you"}
# They would fit any meeting.
_VAGUE = frozenset(
    """people person guy guys folks bunch couple kinds sorts type types ways time times minute
    minutes moment seconds hours days weeks months years point points part parts fact idea ideas
    question questions answer example sense reason terms matter side top bottom end rest whole
    meeting meetings agenda item items topic slide slides bye cheers chair mr mrs ms madam hon
    nice big small different certain various particular possible able real actual main important
    interesting bad better best worse bigger smaller first second last previous final quick
    brief general similar several half wow oops cool ones sounds looks percent cent dollars pounds
    euros euro bucks o'clock mm-hmm uh-huh""".split()
)
# As the last word: "edge case", but "case law".
_VAGUE_HEADS = frozenset(
    """ins work working word words problem problems issue issues case cases day number numbers line
    place area areas level decision decisions concern concerns interest change changes option
    options note notes news update start help chance plan deal job set list bits show
    form""".split()
)
_NEVER = STOP_WORDS | NUMBERS | TIMES


class WordClass(StrEnum):
    NOUN = "noun"
    PLURAL = "plural"
    NAME = "name"
    ADJECTIVE = "adjective"
    VERB = "verb"
    VERB_S = "verb-s"
    VERB_ED = "verb-ed"
    VERB_ING = "verb-ing"
    OTHER = "other"


_NOUNS = (WordClass.NOUN, WordClass.PLURAL, WordClass.NAME)
_SHAPES = {
    WordClass.ADJECTIVE: "a",
    WordClass.NOUN: "n",
    WordClass.NAME: "n",
    WordClass.PLURAL: "p",
}
_CHUNK = regex.compile("a*(?:n+a(?=[np]))?(?:n*p|n+)")
_ENDINGS = {
    "ly": WordClass.OTHER,
    "ing": WordClass.VERB_ING,
    "ed": WordClass.VERB_ED,
    "ss": WordClass.NOUN,
    "s": WordClass.PLURAL,
    "able": WordClass.ADJECTIVE,
}


def guess_class(word: str) -> WordClass:
    return next((kind for end, kind in _ENDINGS.items() if word.endswith(end)), WordClass.NOUN)


@cache
def _lexicon() -> dict[str, WordClass]:
    """Each word's commonest class, where its ending would mislead."""
    packed = resources.files(__package__).joinpath("assets", ASSET).read_bytes()
    lexicon: dict[str, WordClass] = {}
    for kind, *words in map(str.split, gzip.decompress(packed).decode().splitlines()):
        lexicon |= dict.fromkeys(words, WordClass(kind))
    return lexicon


def _usual_class(piece: str, word: str) -> WordClass:
    if piece.isupper() and len(piece) > 1 and word != "ok" and word not in _NEVER:
        return WordClass.NOUN
    is_word = word[0].isalpha() and word[-1].isalnum() and len(word) > 2 and "'" not in word
    if not is_word or word in _NEVER:
        return WordClass.OTHER
    last = word.rpartition("-")[2]
    kind = _lexicon().get(last) or guess_class(last)
    return WordClass.ADJECTIVE if last != word and kind not in _NOUNS else kind


def _classes(pieces: list[str], words: list[str]) -> list[WordClass]:
    """The usual classes, corrected by the neighbours: "we order", but "the product launch"."""
    classes: list[WordClass] = []
    for piece, word, before, after in zip(
        pieces, words, [".", *words], [*words[1:], "."], strict=False
    ):
        kind, previous = _usual_class(piece, word), classes[-1] if classes else WordClass.OTHER
        is_introduced = before in _BEFORE_NOUN or previous == WordClass.ADJECTIVE
        is_compound = previous == WordClass.NOUN and after not in _OBJECTS
        if (before in ".?!" and after == ",") or (
            before == "," and after in ".?!" and piece.istitle()
        ):
            kind = WordClass.OTHER  # an exclamation, or someone being addressed
        elif kind == WordClass.VERB and (is_introduced or is_compound):
            kind = WordClass.NOUN
        elif kind == WordClass.VERB_S and before in _BEFORE_NOUN:
            kind = WordClass.PLURAL
        elif kind == WordClass.VERB_ED and before in _BEFORE_NOUN:
            kind = WordClass.ADJECTIVE
        elif kind == WordClass.VERB_ING and after not in _OBJECTS:
            is_noun = is_introduced or before in _PREPOSITIONS
            kind = WordClass.NOUN if is_noun else kind
        elif kind in (WordClass.NOUN, WordClass.PLURAL) and not is_introduced:
            has_subject = before in _BEFORE_VERB and (before != "to" or kind == WordClass.NOUN)
            takes_object = after in _OBJECTS and before not in _PREPOSITIONS
            kind = WordClass.VERB if has_subject or takes_object else kind
        classes.append(kind)
    return classes


def _chunks(words: list[str], classes: list[WordClass]) -> Iterator[tuple[int, int]]:
    """Adjectives and then nouns, up to the first plural. A repeated word starts again."""
    shape = "".join(
        " " if word == after else _SHAPES.get(kind, " ")
        for word, after, kind in zip(words, [*words[1:], ""], classes, strict=False)
    )
    return (match.span() for match in _CHUNK.finditer(shape))


def compounds(text: str) -> Iterator[tuple[str, ...]]:
    """Each noun phrase of two words or more, and those within it."""
    pieces = [piece for piece in _PIECE.findall(text) if piece.lower() not in FILLERS]
    words = [piece.lower().replace("’", "'") for piece in pieces]
    classes = _classes(pieces, words)
    for at, (piece, before) in enumerate(zip(pieces, [".", *words], strict=False)):
        if before in ".?!" and classes[at] != WordClass.NAME and piece.istitle():
            pieces[at] = piece.lower()  # the capital only opened a sentence
    for first, last in _chunks(words, classes):
        for start, end in combinations(range(max(first, last - LONGEST), last + 1), 2):
            is_noun = classes[end - 1] in _NOUNS and words[end - 1] not in _VAGUE_HEADS
            if end - start > 1 and is_noun and _VAGUE.isdisjoint(words[start:end]):
                yield tuple(pieces[start:end])

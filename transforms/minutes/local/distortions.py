"""How a line in the speaker's own English words can still say something else."""

import regex
from rapidfuzz.distance import LCSseq

from prosum.transforms.core.words import tokens
from prosum.transforms.text.english import NEGATIONS
from prosum.transforms.text.language import stem
from prosum.transforms.text.sentences import split_sentences
from prosum.transforms.text.terms import content_words

_DOUBTS = (  # "May" with a capital is the month
    r"(?-i:may)|maybe|might|perhaps|probably|possibly|potentially|(?:un)?likely|hopefully|unless|"
    r"try|trying|(?:hop|propos)(?:es?|ed|ing)|(?:suggest|consider)(?:s|ed|ing)?"
)
# In a decision or a task, these are mostly just polite.
_SOFTENERS = (
    r"could|would|should|if|(?:believ|assum)(?:es?|ed|ing)|"
    r"(?:think|guess|feel|seem|expect|want)(?:s|ed|ing)?"
)
_IN_A_POINT = regex.compile(rf"\b(?:{_DOUBTS}|{_SOFTENERS})\b", regex.I)
_IN_AN_OUTCOME = regex.compile(rf"\b(?:{_DOUBTS})\b", regex.I)
_CONTRAST = NEGATIONS | {"no", "but", "however", "except", "only"}
_NEXT_CLAUSE = regex.compile(r"[,…] (?=(?:and|but|so) )")


def hedges_in(text: str, kind: str) -> list[str]:
    pattern = _IN_A_POINT if kind == "point" else _IN_AN_OUTCOME
    return list(dict.fromkeys(map(str.lower, pattern.findall(text))))


def overstates(clause: str, speech: str, kind: str) -> bool:
    """Whether it lacks a hedge of the spoken clause that it is most like.

    An outcome is worded anew, so any hedge will do for it.
    """
    spoken = [each for sentence in split_sentences(speech) for each in _NEXT_CLAUSE.split(sentence)]
    own = set(stems_of(clause))
    source = max(spoken, key=lambda each: len(own.intersection(stems_of(each))))
    kept = set(map(stem, hedges_in(clause, "point")))
    lost = set(map(stem, hedges_in(source, kind))) - kept
    return bool(lost) and (kind == "point" or not kept)


def reorders(line: str, speech: str) -> bool:
    """Whether a word has moved, and so may now belong to something else."""
    said = stems_of(speech)
    kept = [each for each in stems_of(line) if each in said]
    return LCSseq.similarity(kept, said) < len(kept)


def may_limit(clause: str) -> bool:
    """Whether the clauses beside it might claim too much without it."""
    return bool(hedges_in(clause, "point") or _CONTRAST.intersection(tokens(clause)))


def stems_of(text: str, language: str = "english") -> list[str]:
    return [stem(word, language) for word in content_words(tokens(text))]

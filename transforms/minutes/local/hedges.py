"""The English words without which a guess, a wish or a condition would read as a fact."""

import regex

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
    """Whether it has no hedge, though the spoken clause that it is most like has one."""
    spoken = [each for sentence in split_sentences(speech) for each in _NEXT_CLAUSE.split(sentence)]
    own = _stems(clause)
    source = max(spoken, key=lambda each: len(_stems(each) & own))
    return bool(hedges_in(source, kind)) and not hedges_in(clause, "point")


def may_limit(clause: str) -> bool:
    """Whether the clauses beside it might claim too much without it."""
    return bool(hedges_in(clause, "point") or _CONTRAST.intersection(tokens(clause)))


def _stems(text: str) -> set[str]:
    return set(map(stem, content_words(tokens(text))))

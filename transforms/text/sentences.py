"""Where written sentences and clauses end, in any script that marks them."""

from itertools import pairwise

import regex

from prosum.transforms.core.words import join_words

_CLOSERS = r"[\p{Pe}\p{Pf}\"'“]*"
_STOP = r"[\p{Sentence_Terminal}…]"
# A reversed pattern, (?r), matches at the end of the text.
_ENDS_SENTENCE = regex.compile(rf"(?r){_STOP}{_CLOSERS}\s*")
_ENDS_CLAUSE = regex.compile(rf"(?r)[\p{{Terminal_Punctuation}}\p{{Pd}}…]{_CLOSERS}\s*")
# Chinese and Japanese put no space after a stop. Elsewhere "3.5" and "example.org" need none.
_INNER_STOP = regex.compile(rf"{_STOP}{_CLOSERS}\s+(?=\S)|[。！？]{_CLOSERS}+(?=[^\s。！？])")
_TITLE = regex.compile(r"(?r)\b(?:Mrs?|Ms|Dr|Prof|Sra?|Mme|vs|e\.g|i\.e)\.\s*")
_MAYBE_MID_SENTENCE = regex.compile(r"(?r)(?:…|\.\.|\b(?:\p{L}|\d+|etc|Inc|Ltd|approx)\.)\s*")
# German gives a capital to the noun after an ordinal: "am 12. Juli".
_ORDINAL = regex.compile(r"(?ri)\b(?:(?<!\bI )am|im|vom|zu[mr]|de[mnrs]|die|das|ab) \d\d?\.\s*")
_CAPITALIZED = regex.compile(r"\P{L}{0,3}(?!I\b)\p{Lu}(?!\p{Lu})")
_TAIL = 16  # characters enough to hold any of the endings above


def ends_sentence(text: str, following: str = "") -> bool:
    """Whether a sentence ends with this text. After "U.S." or "…", what follows decides."""
    if text[-1:].isalnum() or not _ENDS_SENTENCE.match(text) or _TITLE.match(text):
        return False
    if following and _ORDINAL.match(text):
        return False
    return not (following[:1].islower() and _MAYBE_MID_SENTENCE.match(text))


def ends_clause(text: str) -> bool:
    return _ENDS_CLAUSE.match(text) is not None


def is_capitalized(text: str) -> bool:
    """Whether the text opens as a sentence does. "I" and words in capitals tell nothing."""
    return _CAPITALIZED.match(text) is not None


def sentence_starts(text: str) -> list[int]:
    """The offset of each sentence after the first."""
    offsets = (stop.end() for stop in _INNER_STOP.finditer(text))
    return [at for at in offsets if ends_sentence(text[max(0, at - _TAIL) : at], text[at])]


def split_sentences(text: str) -> list[str]:
    edges = pairwise([0, *sentence_starts(text), len(text)])
    return [text[start:end].strip() for start, end in edges]


def join_phrases(phrases: list[str]) -> str:
    """As running text. Spaces inside a phrase stay: in Thai they are what marks a sentence."""
    joints = (join_words([before[-1], after[0]])[1:-1] for before, after in pairwise(phrases))
    return "".join(map(str.__add__, phrases, [*joints, ""]))

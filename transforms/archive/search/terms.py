"""Text as the index compares it: terms without case or accents, and their stems."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex
import Stemmer

# Where a mark is an accent or an optional vowel. In Devanagari, Thai or kana it makes another word.
_ACCENTS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])(?!(?<=и)\u0306)\p{M}+"
    r"|[\p{Default_Ignorable_Code_Point}\u0640--\u200b]",
    regex.V1,
)
# Letters that Unicode does not take apart, and a letter that stands in for an apostrophe.
_PLAIN = str.maketrans(dict(zip("łøđðħıŧæœþʼ", [*"loddhit", "ae", "oe", "th", "'"], strict=True)))
# Nothing shows where these scripts' words end (or, in Korean, where their particles begin), so
# each character is a term, and a word is looked for as a phrase.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_TERM = regex.compile(
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|[\p{{L}}\p{{N}}\p{{M}}--[{_UNSPACED}]]+", regex.V1
)
UNSPACED = regex.compile(f"[{_UNSPACED}]")
_WORD_OR_GAP = regex.compile(rf"{UNSPACED.pattern}\p{{M}}*|(?:(?!{UNSPACED.pattern})\w)+|\W+")
_DIVIDED = regex.compile(r"\b\w++(?:[\p{Pd}.,:/&]\w++)+")
JOINED = ""  # in place of a language

_LANGUAGE_OF_SCRIPT = {
    "ARABIC": "arabic",
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", apart).translate(_PLAIN))


@lru_cache(maxsize=2**17)
def _spelled(word: str) -> str:
    return " ".join(_TERM.findall(fold(word)))


def spelled(text: str) -> str:
    """The text's terms, with spaces between. An apostrophe parts two: "l'équipe" has "equipe"."""
    return " ".join(map(_spelled, text.split()))


def terms(text: str) -> list[str]:
    return spelled(text).split()


def joined(parts: Sequence[str]) -> str | None:
    """Terms as one word, as "SD-JWT" may be written. "1.5" is too short to be taken for "15"."""
    whole = "".join(parts)
    return whole if len(parts) > 1 and len(whole) > 2 and not UNSPACED.search(whole) else None


def joinings(text: str) -> set[tuple[str, str, str]]:
    """Like `stems`, for the words that a hyphen or a stop divides: "824" stands for "8 24"."""
    divided = map(terms, set(_DIVIDED.findall(text)))
    return {(JOINED, whole, " ".join(parts)) for parts in divided if (whole := joined(parts))}


def with_matches(text: str, matched: set[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a word that a search has matched."""
    return [(piece, not matched.isdisjoint(terms(piece))) for piece in _WORD_OR_GAP.findall(text)]


def stems(vocabulary: Iterable[str], language: str) -> list[tuple[str, str, str]]:
    """(language, stem, term) for each term. A term in another script has that script's language."""
    by_language = defaultdict(list)
    for term in vocabulary:
        script = unicodedata.name(term[0], "").partition(" ")[0]
        by_language[_LANGUAGE_OF_SCRIPT.get(script, language)].append(term)
    return [
        (name, root, term)
        for name, group in by_language.items()
        for root, term in zip(Stemmer.Stemmer(name, 0).stemWords(group), group, strict=True)
    ]

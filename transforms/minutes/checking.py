"""Whether a written line's figures, dates and names are in or beside the speech that it cites."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import regex
from rapidfuzz import fuzz, process

from prosum.transforms.core.records import Meeting
from prosum.transforms.core.words import tokens
from prosum.transforms.text.english import NUMBERS, TIMES
from prosum.transforms.text.language import is_english, language_of, stem

_BESIDE = 2  # lines
_ALIKE = 80  # percent
_SPELLED = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty""".split()
_ORDINALS = """- first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_VALUES = {word: value for words in (_SPELLED, _ORDINALS) for value, word in enumerate(words)}
_VALUES |= dict(
    zip("thirty forty fifty sixty seventy eighty ninety".split(), range(30, 100, 10), strict=True)
)
_FIGURE = regex.compile(r"\d+(?:,\d{3}\b)*")
_INSIDE_NAME = regex.compile(r"(?<=[\p{L}\p{N},;] [(\"“]?)\p{Lu}[\p{L}\p{N}]+")
_ADDRESS = regex.compile(r"\w+://\S+|www\.\S+|\S+@\S+\.\S+")


def _figures(text: str) -> set[int]:
    """In digits or, for English, in words. "Twenty five" may be either figure or their sum."""
    values = [_VALUES.get(word) for word in tokens(text)]
    sums = (a + b for a, b in pairwise(values) if a and b and a >= 20 > b)
    written = (int(figure[:40].replace(",", "")) for figure in _FIGURE.findall(text))
    return {*written, *sums, *(value for value in values if value is not None)}


def _stems(text: str) -> set[str]:
    """A recognizer may write "Mark6" or "Mark 6"."""
    apart = regex.sub(r"(?<=\p{L})(?=\d)", " ", text)
    return {stem(word.removesuffix("'s")) for word in tokens(apart)}


def terms_in(speech: str, terms: Sequence[str]) -> list[str]:
    """Those that are in it, or that something in it may be a mishearing of."""
    if not terms:
        return []
    words = tokens(speech)
    runs = {"".join(words[at : at + n]) for at in range(len(words)) for n in (1, 2, 3)}
    return [
        term
        for term in terms
        if process.extractOne("".join(tokens(term)), runs, scorer=fuzz.ratio, score_cutoff=_ALIKE)
    ]


class Checker:
    def __init__(
        self, meeting: Meeting, may_be_translated: bool, terms: Sequence[str] = ()
    ) -> None:
        self.terms = terms  # of the glossary
        self._lines = meeting.utterances
        speakers = {line.speaker for line in self._lines if line.speaker}
        self._names = {word for name in speakers for word in tokens(name) if not word.isdigit()}
        self.language = language_of([word for line in meeting.tokens[:500] for word in line])
        self._is_english = is_english(meeting.tokens)
        # German gives every noun a capital, and a translation may be into German.
        self._capitals_are_names = self.language != "german" and not may_be_translated

    def evidence(self, cites: Iterable[int]) -> str:
        rows = {row + step for row in cites for step in range(-_BESIDE, _BESIDE + 1)}
        near = (self._lines[row] for row in sorted(rows) if 0 <= row < len(self._lines))
        return "\n".join(f"{line.speaker or ''}: {line.text or ''}" for line in near)

    def unsupported(self, text: str, cites: Collection[int]) -> list[str]:
        """The figures, dates, names and addresses in a text that were not said there."""
        evidence = self.evidence(cites)
        spelled = " ".join(terms_in(evidence, self.terms))
        figures, said = _figures(evidence), _stems(f"{evidence} {spelled}")
        missing = [f for f in _FIGURE.findall(text) if not _figures(f) <= figures]
        missing += [address for address in _ADDRESS.findall(text) if address not in evidence]
        names = [w for w in regex.findall(r"\p{Lu}\w+", text) if w.casefold() in self._names]
        names += _INSIDE_NAME.findall(text) if self._capitals_are_names else []
        if self._is_english:
            dated = (word for word in tokens(text) if word in TIMES | NUMBERS and word != "may")
            names += [word for word in dated if _VALUES.get(word, -1) not in figures]
        return list(dict.fromkeys(missing + [name for name in names if not _stems(name) <= said]))

    def is_said(self, words: str, cites: Collection[int]) -> bool:
        """For an owner or a date, every word of which must have been spoken."""
        return _stems(words) - {"by", "on", "and"} <= _stems(self.evidence(cites))

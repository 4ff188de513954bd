"""Text as a summary shows it. The stored and scored text keeps every word."""

import regex

from prosum.transforms.text.english import FILLERS, STOP_WORDS
from prosum.transforms.text.sentences import split_sentences

_FILLER = "|".join(sorted(FILLERS))
# Never in capitals ("ER", "UM"), nor after a number ("5 mm").
_FILLER_WORD = regex.compile(
    r"(?P<before>, )?(?<![\w'’/-])"
    r"(?<!(?:\d|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|teen|ty) (?=mm))"
    rf"(?:{_FILLER}|{_FILLER.title()})(?![\w'’/-])(?P<after>,)?"
)
_HEDGE = regex.compile(r"(?:(?<=^|[.?!] )|, )(?:[Yy]ou know|I mean),")
# A word barely begun ("th- we") or begun again ("instal- installed"). Not "pre- and post-war".
_FALSE_START = regex.compile(
    r"(?<!\S)(?:\p{L}{1,3}-(?= )|(\p{L}+)-(?= \1))(?! (?:and|or|to) \S*\w-\w)", regex.I
)
_REPEAT = regex.compile(r"(?<!\S)((?:[\p{L}']+ ){0,2}[\p{L}']+)(?:[ ,…-]+\1(?![\w'’-]))+", regex.I)
_BEFORE_CONTRACTION = regex.compile(r"\b(I|[Ww]e|[Tt]hey) (?=\1'\p{L})")
# Said twice, these may mean something else than said once: "two two", "had had", "A A".
_MEANT_TWICE = frozenset(
    """had very no bye oh zero one two three four five six seven eight nine ten eleven twelve
    twenty thirty forty fifty sixty seventy eighty ninety plus dot""".split()
)
_STRAY_MARKS = regex.compile(r"^[\s,.;:-]+(?=\s|\p{L})|[\s,]+(?=[,.?!](?:\s|$))")
_FIRST_LETTER = regex.compile(r"^\p{Ll}(?=\p{Ll}*\b)")


def _once(match: regex.Match[str]) -> str:
    said = match[1]
    is_spelling = len(said) == 1 and said not in "Ia"
    is_name = said.lower() not in STOP_WORDS and match[0] == f"{said} {said}" and said.istitle()
    is_meant = is_spelling or is_name or set(said.lower().split()) <= _MEANT_TWICE
    return match[0] if is_meant else said


def _fluent(sentence: str) -> str:
    text = _FILLER_WORD.sub(lambda m: "" if m["after"] else m["before"] or "", sentence)
    text = _HEDGE.sub("", " ".join(_FALSE_START.sub("", text).split()))
    text = _BEFORE_CONTRACTION.sub("", " ".join(text.split()))
    text = _REPEAT.sub(_once, _REPEAT.sub(_once, text))  # a repeat may hold a stutter
    if text == sentence:
        return sentence
    text = _STRAY_MARKS.sub("", text).strip() if regex.search(r"\w", text) else ""
    return _FIRST_LETTER.sub(lambda m: m[0].upper(), text) if sentence[0].isupper() else text


def tidy(text: str, english: bool) -> str:
    """Without fillers and stutters. Only in English: "um" and "er" are words elsewhere."""
    text = " ".join(text.split())
    if english:
        text = " ".join(filter(None, map(_fluent, split_sentences(text)))) or text
    return f"{text[:-1]}…" if text.endswith(",") else text

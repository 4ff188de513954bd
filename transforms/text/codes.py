"""The code of the language that some talk is in, as far as its words show it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import regex

from prosum.transforms.text.glossary import letters
from prosum.transforms.text.language import is_english, language_of

_CODES = dict(
    zip(
        "danish dutch finnish french german italian norwegian portuguese spanish swedish "
        "turkish".split(),
        "da nl fi fr de it no pt es sv tr".split(),
        strict=True,
    )
)
# Letters that give a language away, in the order in which to try them.
_LETTERS = {
    "ja": r"[\p{Hiragana}\p{Katakana}]",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "th": r"\p{Thai}",
    "el": r"\p{Greek}",
    "he": r"\p{Hebrew}",
    "hi": r"\p{Devanagari}",
    "uk": "[їє]",
    "ru": "[ыэ]",
    "fa": "[پچژگ]",
    "ar": "[ةى]",
}
_ENOUGH = 2000  # words
_TELLING = 0.04  # of them


def language_code(lines: Iterable[Sequence[str]]) -> str | None:
    """From each line's tokens. None if they do not tell."""
    words = list(islice(chain.from_iterable(lines), _ENOUGH))
    language, text = language_of(plain := list(map(letters, words))), " ".join(words)
    if language == "english" and is_english([words]):
        return "en"
    for code, pattern in _LETTERS.items():
        if len(regex.findall(pattern, text)) > _TELLING * len(words):
            return code
    telling = sum(n for word, n in Counter(plain).items() if language_of([word]) == language)
    return _CODES.get(language) if telling > _TELLING * len(words) else None

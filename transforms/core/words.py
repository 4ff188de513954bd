"""What counts as a word, in every script."""

import unicodedata

import regex

# Scripts written without spaces. Each of their characters (with its marks) stands for a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_HAS_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_WORD = regex.compile(rf"[{UNSPACED}][\p{{M}}\p{{P}}ー]*|[^\s{UNSPACED}]+")
_TOKEN = regex.compile(
    rf"[{UNSPACED}][\p{{M}}ー]*|(?:(?![{UNSPACED}])[\p{{L}}\p{{N}}\p{{M}}]|\b'\b)+"
)
_UNSPACED_JOINT = regex.compile(rf"(?<=[{UNSPACED}ー、。，！？]) (?=[{UNSPACED}])")


def split_words(text: str) -> list[str]:
    """The words that a budget counts, as written, with their punctuation."""
    if text.isascii() or not _HAS_UNSPACED.search(text):
        return text.split()
    return _WORD.findall(text)


def join_words(words: list[str]) -> str:
    """Words or phrases as running text, with no spaces put into scripts that have none."""
    text = " ".join(words)
    return text if text.isascii() else _UNSPACED_JOINT.sub("", text)


def tokens(text: str) -> list[str]:
    """Case-folded words without punctuation, for comparing texts. "Don't" stays one token."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))

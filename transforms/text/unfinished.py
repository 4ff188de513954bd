"""Whether a speaker's sentence goes on past the end of an utterance.

People's stops are trusted. A recognizer's are guesses, and text with none has only its last word.
"""

from prosum.transforms.text.sentences import ends_sentence

UNFINISHED_GAP = 2.0  # a sentence with no full stop carries on over a silence this long

_JOINTS = frozenset("a an and because but if my or our the their your".split())
_NEVER_LAST = _JOINTS | {"that's"}  # even before a stop
_DANGLING = _JOINTS | set("of to than its i we they we'll i'll".split())  # with no stop to go by
# After a short pause in the corpora, nine in ten of these are in mid-sentence.
_SELDOM_FIRST = frozenset("at from of on to with".split())
_SELDOM_LAST = frozenset("from into of with".split())


def is_unfinished(text: str | None, following: str | None = None, guessed: bool = False) -> bool:
    """By its stop, and the speaker's next words. A small letter overrules a `guessed` stop."""
    following = following or ""
    return (guessed and following[:1].islower()) or not ends_sentence(text or ".", following)


def dangles(tokens: list[str]) -> bool:
    """The same, for text without punctuation."""
    return bool(tokens) and tokens[-1] in _DANGLING


def is_never_last(word: str) -> bool:
    return word.rstrip(".") in _NEVER_LAST


def without_false_stop(last: str, first: str | None) -> str:
    """A recognized turn's last word. `first` is the speaker's next, if it follows closely."""
    bare = last.rstrip(".") or last
    goes_on = first is not None and (
        first[:1].islower() or first.lower() in _SELDOM_FIRST or bare in _SELDOM_LAST
    )
    return bare if goes_on or is_never_last(last) else last

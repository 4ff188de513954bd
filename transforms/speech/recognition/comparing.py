"""Two hearings of one stretch of speech, each a check on the other.

The accurate model mishears less, but now and then it passes over a sentence, or makes one up.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
from rapidfuzz.distance import Indel

from prosum.transforms.core.records import Word
from prosum.transforms.core.words import join_words, split_words
from prosum.transforms.text.background import english_background
from prosum.transforms.text.english import FILLERS
from prosum.transforms.text.glossary import apart, letters, parts_of, resemblances
from prosum.transforms.text.sentences import ends_clause, ends_sentence

_PHRASE = 4  # words that one hearing has beyond the other's; fewer are a matter of hearing
_FASTEST = 7.0  # words a second
_AGREEING = 0.5  # of a line's letters; with fewer, it is not a hearing of that line
_CLOSE = 0.7  # of a window's
# How like a term some words must be for it to be listened for, and then to give way to it.
_SUGGESTIVE, _REPLACEABLE = 0.7, 0.6
_NEAR = 0.5  # seconds

Block = tuple[bool, Sequence[Word], Sequence[Word]]


def whole_words(pieces: Sequence[Word]) -> list[Word]:
    """Whisper times the parts of "l'équipe" and "3.5" apart. A piece has its own space."""
    words: list[Word] = []
    for start, end, text in pieces:
        if words and not text[:1].isspace() and len(split_words(words[-1].text + text)) == 1:
            words[-1] = Word(words[-1].start, end, words[-1].text + text)
        elif text.strip():
            words.append(Word(start, end, text.strip()))
    return words


def _blocks(first: Sequence[Word], second: Sequence[Word]) -> Iterator[Block]:
    """Stretches of the two side by side, and whether they are the same words."""
    one, other = ([letters(word.text) for word in words] for words in (first, second))
    for kind, a, b, c, d in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        yield kind == "equal", first[a:b], second[c:d]


def timed_as(draft: Sequence[Word], heard: Sequence[Word]) -> list[Word]:
    """On the draft's clock, by which lines were cut and struck. So no word changes its line."""
    blocks = list(_blocks(draft, heard))
    words: list[Word] = []
    for number, (is_same, drafted, own) in enumerate(blocks):
        earliest = words[-1].end if words else 0.0
        latest = next((later[0].start for _, later, _ in blocks[number + 1 :] if later), np.inf)
        is_paired = len(drafted) == len(own) and all(
            abs(one.end - other.end) < 2 * _NEAR for one, other in zip(drafted, own, strict=True)
        )
        if is_same or is_paired:
            words += [
                one._replace(text=other.text) for one, other in zip(drafted, own, strict=True)
            ]
            continue
        for start, end, text in own:
            start, end = np.clip([start, end], min(earliest, latest), latest).tolist()
            words.append(Word(start, end, text))
    return words


def is_close(draft: Sequence[Word], heard: Sequence[Word]) -> bool:
    return _agreement(draft, heard) >= _CLOSE and len(heard) <= len(draft) * 1.25 + _PHRASE


def is_bare(heard: Sequence[Word]) -> bool:
    """Now and then Whisper writes a whole window without marks or capitals."""
    return text_of(heard).islower() or not any(ends_clause(word.text) for word in heard)


def _agreement(one: Sequence[Word], other: Sequence[Word]) -> float:
    return Indel.normalized_similarity(letters(text_of(one)), letters(text_of(other)))


def checked(draft: Sequence[Word], heard: Sequence[Word], seconds: float) -> list[Word] | None:
    """A line's words by both hearings. None if the second is of no use."""
    words: list[Word] = []
    lacks_marks = is_bare(heard)
    for is_same, drafted, own in _blocks(draft, heard):
        is_faulty = (
            lacks_marks
            if is_same
            else _is_dropped(drafted, own, heard) or _is_invented(drafted, own)
        )
        words += drafted if is_faulty else own
    # "25" is nothing like "twenty-five".
    is_figure = len(heard) <= len(draft) and any(map(str.isdigit, text_of(heard)))
    agrees = is_figure or _agreement(draft, heard) >= _AGREEING
    is_possible = len(words) <= max(_FASTEST * seconds, 2 * len(draft))
    return _as_sentence(words, draft) if agrees and is_possible else None


def _is_dropped(drafted: Sequence[Word], own: Sequence[Word], line: Sequence[Word]) -> bool:
    """Whisper rightly leaves out fillers and repeats, and writes many words as one figure."""
    known = {letters(word.text) for word in line} | FILLERS
    lacking = {letters(word.text) for word in drafted} - known
    is_longer = len(drafted) - len(own) >= _PHRASE and len(lacking) >= _PHRASE - 1
    return is_longer and not any(map(str.isdigit, text_of(own)))


def _is_invented(drafted: Sequence[Word], own: Sequence[Word]) -> bool:
    """A phrase that the draft lacks must have had the time to be said."""
    if len(own) - len(drafted) < _PHRASE:
        return False
    return len(own) > _FASTEST * sum(word.end - word.start for word in own)


def _as_sentence(words: list[Word], draft: Sequence[Word]) -> list[Word]:
    """Whisper hears lines from all over a meeting in a row, and may run them together."""
    first, last = draft[0].text, draft[-1].text
    if first[:1].isupper() and words[0].text.islower():
        words[0] = words[0]._replace(text=words[0].text[0].upper() + words[0].text[1:])
    own, stop = words[-1].text, last[len(last.rstrip(".?!…。？！")) :]
    if stop and not ends_sentence(own):
        words[-1] = words[-1]._replace(text=(own[:-1] if ends_clause(own) else own) + stop)
    return words


def text_of(words: Sequence[Word]) -> str:
    return join_words([word.text for word in words])


def terms_like(terms: Sequence[str], *hearings: Sequence[Word]) -> list[str]:
    """Those that may have been said, the likeliest first."""
    found = [
        each
        for words in hearings
        for each in resemblances([word.text for word in words], terms, _SUGGESTIVE)
    ]
    return list(dict.fromkeys(each.term for each in sorted(found, reverse=True)))


def mentions(term: str, words: Sequence[Word]) -> list[Word]:
    """Where the words are this term, as they spell it."""
    return [
        Word(words[first].start, words[end - 1].end, parts_of(text_of(words[first:end]))[1])
        for _, first, end, _ in apart(resemblances([word.text for word in words], [term], 0.9))
        if letters(parts_of(text_of(words[first:end]))[1]) == letters(parts_of(term)[1])
    ]


def with_terms(words: Sequence[Word], heard: dict[str, list[Word]]) -> list[Word]:
    """Where a decoding that was given a term has `heard` it, it replaces words that sound like it.

    Nothing else is taken from that decoding, so a glossary changes no other word.
    """
    spellings = {}
    for each in resemblances([word.text for word in words], list(heard), _REPLACEABLE):
        start, end = words[each.first].start, words[each.end - 1].end
        for mention in heard[each.term]:
            if min(end, mention.end) - max(start, mention.start) > -_NEAR:
                spellings[each] = mention
    result: list[Word | None] = list(words)
    used = set()
    for each in apart(list(spellings)):
        if (mention := spellings[each]) in used:
            continue
        used.add(mention)
        span = words[each.first : each.end]
        before, said, after = parts_of(text_of(span))
        term = each.term
        if said.lower() == term.lower() and said.lower() in english_background().spread:
            term = min(said, mention.text)  # "will" and "it" are not always Will and IT
        elif said[:1].isupper() and term.islower() and not each.first:
            term = term[0].upper() + term[1:]
        before, after = (
            before.removesuffix(parts_of(term)[0]),
            after.removeprefix(parts_of(term)[2]),
        )
        result[each.first : each.end] = [None] * len(span)
        result[each.first] = Word(span[0].start, span[-1].end, before + term + after)
    return list(filter(None, result))

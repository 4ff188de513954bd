"""A meeting as the encoder reads it: one stream of word pieces, cut into windows.

Whatever differs between a careful transcript and a recognizer's is left out: capitals, fillers,
stutters, a lone word under another's talk, and all punctuation but the question mark.
"""

from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import BertWordPieceTokenizer

from prosum.transforms.core.records import Indices, Meeting
from prosum.transforms.text.english import FILLERS

ASSETS = files("prosum.transforms.ranking.neural") / "assets"
WINDOW = 192  # pieces
LEAD_IN = 8  # of them are read again from the window before, as context
CONTEXT = -1  # the row of a piece that counts for no utterance
_SAME_SPEAKER, _NEW_SPEAKER = ".", "-"


class WordPieces(NamedTuple):
    pieces: Indices
    rows: Indices  # the utterance of each piece


@cache
def _tokenizer() -> BertWordPieceTokenizer:
    return BertWordPieceTokenizer(str(ASSETS / "vocabulary.txt"))


@lru_cache(maxsize=20_000)
def _pieces(word: str) -> list[int]:
    # An apostrophe would be a piece of its own, and say nothing that "we ll" does not.
    return _tokenizer().encode(word.replace("'", " "), add_special_tokens=False).ids


def _fluent(tokens: list[str]) -> list[str]:
    return [word for word, _ in groupby(token for token in tokens if token not in FILLERS)]


def lone_window(tokens: list[str]) -> WordPieces:
    """These words as one utterance, with no talk around them."""
    own = [piece for word in (_NEW_SPEAKER, *_fluent(tokens)) for piece in _pieces(word)]
    pieces = np.array([_tokenizer().token_to_id("[CLS]"), *own][:WINDOW], dtype=np.int64)
    return WordPieces(pieces, np.zeros_like(pieces))


def _stream(meeting: Meeting) -> WordPieces:
    speaker = None
    pieces: list[int] = []
    rows: list[int] = []
    is_under = np.append(False, meeting.ends[1:] < np.maximum.accumulate(meeting.ends)[:-1])
    for row, (utterance, tokens) in enumerate(zip(meeting.utterances, meeting.tokens, strict=True)):
        if len(words := _fluent(tokens)) <= is_under[row]:
            continue
        mark = _SAME_SPEAKER if utterance.speaker == speaker else _NEW_SPEAKER
        question = "?" * (utterance.text or "").rstrip().endswith("?")
        own = [piece for word in (mark, *words, question) for piece in _pieces(word)]
        pieces += own
        rows += [row] * len(own)
        speaker = utterance.speaker
    return WordPieces(np.array(pieces, dtype=np.int64), np.array(rows, dtype=np.int64))


def windows_of(meeting: Meeting, first: int = WINDOW) -> list[WordPieces]:
    """Each piece counts in one window. Training varies the cuts by the `first` window's length."""
    pieces, rows = _stream(meeting)
    opening = _tokenizer().token_to_id("[CLS]")
    cuts = np.append(np.flatnonzero(np.diff(rows, prepend=CONTEXT)), len(rows))
    windows, start, room = [], 0, first - 1
    while start < len(rows):
        end = int(cuts[np.searchsorted(cuts, start + room, side="right") - 1])
        if end <= start:  # an utterance longer than a window
            end = start + room
        lead = min(start, LEAD_IN)
        windows.append(
            WordPieces(
                np.append(opening, pieces[start - lead : end]),
                np.append(np.full(1 + lead, CONTEXT), rows[start:end]),
            )
        )
        start, room = end, WINDOW - LEAD_IN - 1
    return windows

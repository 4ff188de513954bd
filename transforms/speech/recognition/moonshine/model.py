"""Greedy decoding, and word times from where the decoder listened."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from prosum.transforms.core.records import SAMPLE_RATE, Indices, Samples, Word
from prosum.transforms.speech.recognition.doubt import is_made_up, is_sure
from prosum.transforms.speech.recognition.moonshine.decoder import Batch, Decoder
from prosum.transforms.speech.recognition.moonshine.encoder import FRAME_SECONDS, Encoder
from prosum.transforms.speech.recognition.moonshine.kernels import Array
from prosum.transforms.speech.recognition.windows import Decoded, Window

_START, _END = 1, 2
_BATCH = 48
_TOKENS_PER_SECOND, _SPARE_TOKENS = 8, 6  # more than anyone says
_SHORTEST = SAMPLE_RATE // 2
_LEVEL = 0.05
# The layers and heads whose attention follows the words.
_TIMING_HEADS = ((4, 2), (5, 1), (5, 4), (5, 5), (6, 0), (6, 7))
_UNSPOKEN = re.compile(r"^▁-+$|[][()*♪]|>>")  # what subtitles add: dashes for voices, and sounds
_RUN_ON, _FOR_MARKS = 20, 2.0  # tokens, logits
_WORTH_HEARING, _AGAINST_END = 1.5, 5.0  # seconds, logits
_PASSED_OVER = 2.5  # seconds from one word to the next, which may be another language
_MOST_REPEATED = 4  # a token may come so often in a row; a phrase, half as often
_LONGEST_NUMBER = 24  # tokens; "1,000,000,000" and "five five five five five" are no loops
_OF_NUMBERS = re.compile(r"▁?(?:\d|[,.-]|zero|one|two|three|four|five|six|seven|eight|nine)?", re.I)


@dataclass
class _Decoding:
    frames: int
    most_tokens: int
    tokens: list[int] = field(default_factory=list)
    attention: list[Array] = field(default_factory=list)  # of each token, over the frames
    log_chances: list[float] = field(default_factory=list)  # of each token
    reached: int = 0  # the latest frame listened to

    def add(self, token: int, log_chance: float, attention: Array) -> None:
        self.tokens.append(token)
        self.log_chances.append(log_chance)
        self.attention.append(attention[: self.frames])
        self.reached = max(self.reached, int(attention.argmax()))


class Moonshine:
    packs_turns = is_multilingual = False

    def __init__(self, folder: str) -> None:
        weights = load_file(Path(folder, "moonshine.safetensors"))
        depth = sum(name.endswith(".ask.matrix") for name in weights)
        self._encoder, self._decoder = Encoder(weights, depth), Decoder(weights, depth)
        self._tokenizer = Tokenizer.from_file(str(Path(folder, "tokenizer.json")))
        vocabulary = self._tokenizer.get_vocab(with_added_tokens=False)
        self._marks = [vocabulary[mark] for mark in ",.?"]
        self._of_numbers = {n for piece, n in vocabulary.items() if _OF_NUMBERS.fullmatch(piece)}
        self._unspoken = np.array([n for piece, n in vocabulary.items() if _UNSPOKEN.search(piece)])

    def languages_of(self, window: Window) -> dict[str, float]:
        return {"en": 1.0}

    def hear(self, windows: Iterable[Window], language: str) -> Iterator[Decoded]:
        """A window's words are the same to the last bit whatever shares its batch."""
        waiting = iter(windows)
        while batch := list(islice(waiting, _BATCH)):
            yield from map(self._judged, batch, self._decode([each.samples for each in batch]))

    def _judged(self, window: Window, decoding: _Decoding) -> Decoded:
        log_chances = np.array(decoding.log_chances)
        never_ended = len(decoding.tokens) == decoding.most_tokens
        if never_ended or is_made_up(decoding.tokens, log_chances.mean()):
            return Decoded(window, window.gaps())
        words = self._words(decoding)
        steps = np.diff([0, *(word.start for word in words), window.speech[-1, 1]])
        return Decoded(window, words, is_sure(log_chances) and steps.max() < _PASSED_OVER)

    def _decode(self, clips: Sequence[Samples]) -> list[_Decoding]:
        limits = np.array([len(clip) * _TOKENS_PER_SECOND // SAMPLE_RATE for clip in clips])
        limits += _SPARE_TOKENS
        batch = Batch(self._decoder, [self._encoder(_prepared(clip)) for clip in clips], limits)
        decodings = list(map(_Decoding, batch.frames.tolist(), limits.tolist()))
        going, latest = np.arange(len(clips)), np.full(len(clips), _START)
        while len(going):
            logits, attention = batch.step(going, latest)
            listened = np.sum([attention[layer][:, head] for layer, head in _TIMING_HEADS], axis=0)
            for row, clip in enumerate(going.tolist()):
                own = logits[row] - logits[row].max()
                latest[row] = token = self._next_token(decodings[clip], logits[row])
                decodings[clip].add(token, own[token] - np.log(np.exp(own).sum()), listened[row])
            going, latest = going[latest != _END], latest[latest != _END]
        return decodings

    def _next_token(self, decoding: _Decoding, logits: Array) -> int:
        tokens = decoding.tokens
        if len(tokens) + 1 == decoding.most_tokens:
            return _END
        logits[self._unspoken] = logits[looping(tokens, self._of_numbers)] = -np.inf
        # Some of what it learned from has no punctuation, and a clip that starts so goes on so.
        if tokens and set(self._marks).isdisjoint(tokens[-_RUN_ON:]):
            logits[self._marks] += _FOR_MARKS
        # Now and then it would give up on clear speech, most often before the first word.
        if (decoding.frames - decoding.reached) * FRAME_SECONDS > _WORTH_HEARING:
            logits[_END] -= _AGAINST_END if tokens else np.inf
        return int(logits.argmax())

    def _words(self, decoding: _Decoding) -> list[Word]:
        tokens = decoding.tokens[:-1]
        pieces = [self._tokenizer.id_to_token(token) or "" for token in tokens]
        firsts = [n for n, piece in enumerate(pieces) if not n or piece.startswith("▁")]
        times = (first_frames(np.array(decoding.attention)) * FRAME_SECONDS).tolist()
        words = []
        for first, end in pairwise([*firsts, len(pieces)]):
            if text := self._tokenizer.decode(tokens[first:end]).strip():
                # A full stop is placed in the pause that follows.
                spoken = (n for n in range(first, end) if any(map(str.isalnum, pieces[n])))
                words.append(Word(times[first], times[max(spoken, default=first) + 1], f" {text}"))
        return words


def _prepared(clip: Samples) -> Samples:
    return np.pad(clip * (_LEVEL / (clip.std() + 1e-6)), (0, max(_SHORTEST - len(clip), 0)))


def looping(tokens: list[int], of_numbers: Set[int] = frozenset()) -> list[int]:
    """The tokens that would carry on a loop, which greedy decoding never leaves by itself."""
    found = []
    for period in range(1, len(tokens) // 2 + 1):
        if tokens[-1] == tokens[-1 - period]:
            times = max(2, _MOST_REPEATED + 1 - period)
            if of_numbers >= set(tokens[-period:]):
                times = max(times, _LONGEST_NUMBER // period)
            if tokens[-period * times :] == tokens[-period:] * times:
                found.append(tokens[-period])
    return found


def first_frames(attention: Array) -> Indices:
    """Where each token begins, on the path in time order that gathers the most attention."""
    totals = np.pad(np.sqrt(attention).cumsum(axis=1, dtype=float), ((0, 0), (1, 0)))
    best, gains = np.zeros(totals.shape[1]), []
    for total in totals:
        gains.append(best - total)
        best = np.maximum.accumulate(gains[-1]) + total
    firsts = [totals.shape[1] - 1]
    for gain in reversed(gains):
        firsts.append(int(gain[: firsts[-1] + 1].argmax()))
    return np.array(firsts[:0:-1])

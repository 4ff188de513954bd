"""Times for every word of a script, from the times of the words that were heard."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Floats, Seconds, Utterance, Word
from prosum.transforms.core.words import split_words, tokens
from prosum.transforms.speech.alignment.matching import divided, match
from prosum.transforms.speech.alignment.script import Sentence

_SECONDS_PER_TOKEN = 0.25  # brisk talk, for words that the recognizer missed
_RECOGNIZABLE = 0.5  # a sentence heard at least this well was found
_CROSSTALK = 10.0  # this much missed text may hide beneath other speech
_GREETING = 0.5  # the same at either end, where text with no speaker is a title or a footer


class Timed(NamedTuple):
    cues: list[Utterance | None]  # for each sentence; None if the recording has no room for it
    anchored: float  # the share of the shorter text, written or heard, that the other repeats


def time_sentences(sentences: Sequence[Sentence], heard: Sequence[Word], extent: Floats) -> Timed:
    """`extent` is when speech begins and ends. Every sentence must hold a token."""
    written = [[t for word in split_words(each.text) for t in tokens(word)] for each in sentences]
    edges = np.cumsum([0, *map(len, written)])
    heard_tokens = [tokens(word.text) for word in heard]
    heard_times = divided(
        np.array([word[:2] for word in heard]).reshape(-1, 2),
        np.array([len(each) for each in heard_tokens], dtype=np.int64),
    )
    found = match(
        [token for each in written for token in each],
        np.isin(np.arange(edges[-1]), edges),
        [token for each in heard_tokens for token in each],
        heard_times,
    )
    spans = [slice(first, last) for first, last in pairwise(edges)]
    recognized = [bool(found.agreement[span].mean() >= _RECOGNIZABLE) for span in spans]
    times = _complete(sentences, [found.times[span] for span in spans], recognized, extent)
    cues = [
        None if rows is None else _cue(sentence, rows.clip(*extent))
        for sentence, rows in zip(sentences, times, strict=True)
    ]
    return Timed(cues, found.anchored.sum() / max(1, min(edges[-1], len(heard_times))))


def _complete(
    sentences: Sequence[Sentence], times: list[Floats], recognized: list[bool], extent: Floats
) -> list[Floats | None]:
    """Token times with no gaps for each sentence, or None for one that was not said.

    A transcript lists lines as they begin, so a line may overlap the one before but not precede it.
    """
    complete: list[Floats | None] = []
    began = ended = float(extent[0])
    for is_recognized, group in groupby(range(len(times)), recognized.__getitem__):
        run = list(group)
        matched = [times[index] for index in run]
        if not is_recognized:
            is_last = run[-1] + 1 == len(times)
            resumed = extent[1] if is_last else np.nanmin(times[run[-1] + 1])
            excess = _SECONDS_PER_TOKEN * sum(map(len, matched)) - (resumed - ended)
            at_an_end = _GREETING if sentences[run[0]].speaker else 0.0
            if excess > (at_an_end if is_last or run[0] == 0 else _CROSSTALK):
                complete += [None] * len(run)
                continue
            if excess > 0:  # they were spoken over their neighbours
                starts = np.linspace(max(began, ended - excess), resumed, len(run), endpoint=False)
                complete += map(_paced, starts, map(len, matched))
                continue
        for heard in matched:
            rows = _paced(ended, len(heard)) if np.isnan(heard).all() else _filled(heard, began)
            complete.append(rows)
            began, ended = float(rows[0, 0]), float(rows[-1, 1])
    return complete


def _paced(start: Seconds, count: int) -> Floats:
    return start + _SECONDS_PER_TOKEN * (np.arange(count)[:, None] + np.array([0.0, 1.0]))


def _filled(times: Floats, earliest: Seconds) -> Floats:
    """A sentence's missed tokens, spread between those heard or set beside them."""
    known = np.flatnonzero(~np.isnan(times[:, 0]))
    # Token n starts at place n and ends just short of n + 1.
    places = np.arange(len(times))[:, None] + np.array([0, 1 - 1e-6])
    lead, trail = known[0], len(times) - 1 - known[-1]
    # Half the usual time, since the recognizer stretches a word back over what it left out.
    start = max(times[lead, 0] - lead * _SECONDS_PER_TOKEN / 2, min(earliest, times[lead, 0]))
    end = times[known[-1], 1] + trail * _SECONDS_PER_TOKEN
    return np.interp(
        places,
        np.r_[-1e-6, places[known].ravel(), len(times)],
        np.maximum.accumulate(np.r_[start, times[known].ravel(), end]),
    )


def _cue(sentence: Sentence, times: Floats) -> Utterance:
    words, position = [], 0
    for text in split_words(sentence.text):
        count = len(tokens(text))
        if rows := times[position : position + count].round(3).tolist():
            words.append(Word(rows[0][0], rows[-1][1], text))
        position += count
    return Utterance(
        words[0].start,
        words[-1].end,
        sentence.speaker,
        sentence.text,
        None,
        tuple(words),
        sentence.line,
    )

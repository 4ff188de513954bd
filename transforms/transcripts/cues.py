"""Caption cues, turns and timed words, as utterances that can stand alone.

Each speaker's cues are broken into pieces, and the pieces run on until a sentence ends or the
speaker pauses. A run that is too long is then cut where it reads best.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from prosum.transforms.core.records import Seconds, Utterance, Word
from prosum.transforms.core.words import split_words
from prosum.transforms.text.sentences import (
    ends_clause,
    ends_sentence,
    is_capitalized,
    join_phrases,
    sentence_starts,
)
from prosum.transforms.transcripts.pieces import Piece, pieces_of

_MOST_WORDS_PER_SENTENCE = 80  # on average; with fewer stops than that, text is unpunctuated
_NEW_SPEAKER_MARKS = (">>", "- ", "– ")  # captioners' marks for a speaker they do not name
# What a place to cut is worth, beside the seconds of silence there.
_SENTENCE_WORTH, _CLAUSE_WORTH, _BALANCE_WORTH = 10.0, 0.5, 1.0


@dataclass(frozen=True)
class CueRules:
    """For caption cues and timed words, in seconds. The bundled model learns on such units."""

    pause: float = 1.5  # a silence this long ends an utterance, even in mid-sentence
    unpunctuated_pause: float = 0.5  # the same, for text that does not mark its sentences
    longest: float = 30.0


def word_cue(word: Word, speaker: str | None) -> Utterance:
    return Utterance(word.start, word.end, speaker, word.text, None, (word,))


def utterances_from_cues(
    cues: Sequence[Utterance], rules: CueRules = CueRules()
) -> list[Utterance]:
    """Utterances in time order, with every word once. Cues may overlap and come in any order."""
    cues = sorted(cues, key=attrgetter("start"))
    streams: dict[object, list[Piece]] = defaultdict(list)
    for number, cue in enumerate(cues):
        streams[cue.speaker, cue.topic, not cue.text] += pieces_of(cue, number, rules.longest)
    punctuated = _is_punctuated(" ".join(cue.text for cue in cues if cue.text))
    parts = [
        part
        for pieces in streams.values()
        for run in _runs(pieces, punctuated, rules)
        for part in _within_length(run, rules.longest)
    ]
    parts.sort(key=lambda part: (part[0].start, part[0].cue))
    return [_utterance(part, cues) for part in parts]


def _is_punctuated(text: str) -> bool:
    stops = len(sentence_starts(text)) + ends_sentence(text)
    return stops * _MOST_WORDS_PER_SENTENCE >= len(split_words(text))


def _runs(pieces: list[Piece], punctuated: bool, rules: CueRules) -> Iterator[list[Piece]]:
    run, end = pieces[:1], pieces[0].end
    for piece in pieces[1:]:
        if _begins_anew(run[-1], piece, piece.start - end, punctuated and bool(piece.text), rules):
            yield run
            run, end = [], piece.end
        run.append(piece)
        end = max(end, piece.end)
    yield run


def _begins_anew(
    before: Piece, piece: Piece, silence: Seconds, punctuated: bool, rules: CueRules
) -> bool:
    if piece.estimated:  # a guessed time may fall inside a word, so it is the last resort
        return False
    if ends_sentence(before.text, piece.text) or piece.text.startswith(_NEW_SPEAKER_MARKS):
        return True
    if punctuated:
        return piece.cue != before.cue and silence >= rules.pause
    # Among timed words a capital is as likely a name; at the head of a caption it is a sentence.
    return silence >= rules.unpunctuated_pause or (not piece.words and is_capitalized(piece.text))


def _within_length(run: list[Piece], longest: Seconds) -> Iterator[list[Piece]]:
    first, end = 0, max(piece.end for piece in run)
    while end - run[first].start > longest and first < len(run) - 1:
        cut = _best_cut(run, first, end, longest)
        yield run[first:cut]
        first = cut
    yield run[first:]


def _best_cut(run: list[Piece], first: int, end: Seconds, longest: Seconds) -> int:
    """The piece to begin the next part with, so that the part from `first` is short enough."""
    start, ample = run[first].start, longest / 3
    last = first + 1
    while last < len(run) - 1 and run[last].end - start <= longest:
        last += 1

    def worth(cut: int) -> tuple[float, int]:
        before, after = run[cut - 1], run[cut]
        shorter_side = min(before.end - start, end - after.start, ample)
        total = (
            _SENTENCE_WORTH * ends_sentence(before.text, after.text)
            + _CLAUSE_WORTH * ends_clause(before.text)
            + _BALANCE_WORTH * shorter_side / ample
            + max(0.0, after.start - before.end)
        )
        return round(total, 2), -abs(2 * cut - first - last)  # of equals, the middle one

    return max(range(first + 1, last + 1), key=worth)


def _utterance(part: list[Piece], cues: Sequence[Utterance]) -> Utterance:
    by_cue = groupby(part, attrgetter("cue"))
    texts = ["".join(piece.text for piece in pieces).strip() for _, pieces in by_cue]
    all_timed = all(piece.words for piece in part)
    return cues[part[0].cue]._replace(
        start=part[0].start,
        end=max(piece.end for piece in part),
        text=join_phrases([text for text in texts if text]) or None,
        words=tuple(word for piece in part for word in piece.words) if all_timed else (),
    )

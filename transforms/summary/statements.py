"""Runs of whole sentences that one line of minutes could be made of."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from prosum.transforms.core.records import Meeting
from prosum.transforms.core.words import tokens
from prosum.transforms.minutes.local.drafting import QUESTION_MARKS
from prosum.transforms.text.sentences import ends_clause, ends_sentence, split_sentences

_FEWEST, _MOST = 4, 55  # words


class Statement(NamedTuple):
    rows: range
    text: str


def statements(meeting: Meeting) -> Iterator[Statement]:
    """They overlap. A small model mixes up speakers, so each is within one turn."""
    for _, rows in groupby(range(len(meeting)), meeting.speaker_codes.__getitem__):
        sentences = list(_sentences(meeting, list(rows)))
        for first, opening in enumerate(sentences):
            text = ""
            for last in sentences[first : first + _MOST]:
                size = len(tokens(text := f"{text} {last.text}".strip()))
                if last.text.endswith(QUESTION_MARKS) or (size > _MOST and last is not opening):
                    break
                if size >= _FEWEST:
                    yield Statement(range(opening.rows.start, last.rows.stop), text)


def _sentences(meeting: Meeting, turn: list[int]) -> Iterator[Statement]:
    """Captions cut them anywhere, and a recognizer's stop before a small letter is none."""
    whole = None
    for row in turn:
        for text in filter(None, split_sentences(meeting.utterances[row].text or "")):
            if whole and len(tokens(whole.text)) < _MOST and _runs_on(whole.text, text):
                whole = Statement(range(whole.rows.start, row + 1), f"{whole.text} {text}")
                continue
            yield from filter(None, [whole])
            whole = Statement(range(row, row + 1), text)
    yield from filter(None, [whole])


def _runs_on(text: str, following: str) -> bool:
    is_open = text.endswith("…") or (ends_clause(text) and not ends_sentence(text))
    return is_open or following[:1].islower()

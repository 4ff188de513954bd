"""Which utterances make up one sentence, and which sentences lean on the one before."""

from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Indices, Mask, Meeting
from prosum.transforms.text.english import FILLERS
from prosum.transforms.text.sentences import ends_sentence, is_capitalized
from prosum.transforms.text.unfinished import UNFINISHED_GAP, dangles, is_unfinished

LONGEST_SECONDS = 20.0
BREATH_GAP = 0.25  # with no punctuation to go by, a sentence may carry on over this much silence

_LEANING_WORDS = frozenset("and but or because cause cuz which that whereas".split())
# What comes before these is complete as it stands, with or without a full stop.
_CLAUSE_OPENERS = frozenset("and but so because cause cuz".split())


class Sentences(NamedTuple):
    of_utterance: Indices  # numbered in time order
    is_fragment: Mask  # for each sentence: it reads badly as the start of a passage
    follows: Indices  # for each fragment: the sentence it carries on from, or -1
    breaks_off: Mask  # for each sentence: it reads badly as the end of a passage


def previous_by_speaker(meeting: Meeting) -> Indices:
    """For each utterance, the same speaker's one before it, or -1."""
    by_speaker = np.argsort(meeting.speaker_codes, kind="stable")
    same = np.diff(meeting.speaker_codes[by_speaker]) == 0
    previous = np.full(len(meeting), -1)
    previous[by_speaker[1:][same]] = by_speaker[:-1][same]
    return previous


def _open_ends(meeting: Meeting, previous: list[int], punctuated: bool) -> list[bool]:
    """Whether each utterance stops short of the end of its sentence."""
    if not punctuated:
        return list(map(dangles, meeting.tokens))
    texts = [utterance.text for utterance in meeting.utterances]
    following = dict(zip(previous, texts, strict=True))
    return [is_unfinished(text, following.get(row)) for row, text in enumerate(texts)]


def find_sentences(meeting: Meeting) -> Sentences:
    utterances = meeting.utterances
    punctuated = sum(ends_sentence(u.text or "") for u in utterances) >= 0.2 * len(utterances)
    previous_rows = previous_by_speaker(meeting).tolist()
    is_open = _open_ends(meeting, previous_rows, punctuated)
    sentences: list[int] = []
    starts: list[float] = []
    is_fragment, follows = [], []
    for index, previous in enumerate(previous_rows):
        utterance, before = utterances[index], utterances[previous]
        opener = next((token for token in meeting.tokens[index] if token not in FILLERS), "")
        is_near = previous >= 0 and utterance.start - before.end <= UNFINISHED_GAP
        runs_on = is_near and is_open[previous]
        is_breath = is_near and not punctuated and utterance.start - before.end <= BREATH_GAP
        if (
            runs_on
            and opener not in _CLAUSE_OPENERS
            and not is_capitalized(utterance.text or "")
            and utterance.end - starts[sentences[previous]] <= LONGEST_SECONDS
        ):
            sentences.append(sentences[previous])
            continue
        is_fragment.append(runs_on or is_breath or opener in _LEANING_WORDS)
        follows.append(sentences[previous] if is_fragment[-1] and is_near else -1)
        sentences.append(len(starts))
        starts.append(utterance.start)
    breaks_off = dict(zip(sentences, is_open, strict=True))  # each sentence's last utterance counts
    return Sentences(*map(np.array, (sentences, is_fragment, follows, list(breaks_off.values()))))

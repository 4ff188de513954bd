"""Highlights that were chosen from the sound, as whole sentences once they have words."""

import numpy as np

from prosum.transforms.core.records import Indices, Mask, Meeting
from prosum.transforms.ranking.sentences import previous_by_speaker
from prosum.transforms.text.unfinished import UNFINISHED_GAP, is_unfinished


def _joints(meeting: Meeting, wanted: Mask) -> list[tuple[int, int]]:
    """Pairs of utterances with a sentence running across them, by the words of the wanted ones."""
    texts = [u.text if each else None for u, each in zip(meeting.utterances, wanted, strict=True)]
    return [
        (before, row)
        for row, before in enumerate(previous_by_speaker(meeting).tolist())
        if before >= 0
        and meeting.starts[row] - meeting.ends[before] <= UNFINISHED_GAP
        and is_unfinished(texts[before], texts[row], guessed=True)
    ]


def widened(meeting: Meeting, wanted: Mask) -> Mask:
    """With the neighbours in which an unfinished sentence begins or ends."""
    return wanted | np.isin(np.arange(len(meeting)), _joints(meeting, wanted))


def narrowed(meeting: Meeting, wanted: Mask, order: Indices, first_wanted: Mask) -> Mask:
    """The best of the widened passages, until they last as long as the first choice did."""
    passages = np.arange(len(meeting))
    for before, row in _joints(meeting, wanted):
        passages[row] = passages[before]
    kept = np.zeros(len(meeting), dtype=bool)
    for row in order[first_wanted[order]].tolist():
        is_short = meeting.durations[kept].sum() < meeting.durations[first_wanted].sum()
        if is_short or row in meeting.pinned:
            kept |= wanted & (passages == passages[row])
    return kept

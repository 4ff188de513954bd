"""Finding where the topic changes, from words, from who is talking, and from silences."""

import numpy as np

from prosum.transforms.core.records import Floats, Indices, Meeting
from prosum.transforms.text.language import stem
from prosum.transforms.text.openings import opening_odds
from prosum.transforms.text.terms import content_words, cosine_similarities

_BLOCK_SECONDS = 15.0
_MOST_BLOCKS = 400  # keeps the work bounded for a meeting of any length
_SHORTEST_SHARE = 0.3  # of the usual topic's length
_FEWEST_BLOCKS = 3
_FEWEST, _MOST = 0.6, 1.6  # times the usual number of topics
# Beside the similarity of words, which weighs 1. Chosen on the training meetings.
_SPEAKER_WEIGHT = 0.05
_OPENING_WEIGHT = 0.13
_EVENNESS_WEIGHT = 0.005  # decides only when nothing else does
_CUT_COST, _CUT_COST_PER_ROOT_BLOCK = 0.13, 0.057


def usual_topic_count(meeting: Meeting) -> int:
    """About two for a stand-up, six for an hour and eleven for a workshop."""
    minutes = (meeting.ends.max() - meeting.starts[0]) / 60
    return max(1, round(0.8 * minutes**0.5))


def _block_starts(meeting: Meeting, signs: Floats) -> Indices:
    """The first utterance of each block: the likeliest opening in its slot of time."""
    elapsed = meeting.starts - meeting.starts[0]
    slots = (elapsed // max(_BLOCK_SECONDS, elapsed[-1] / _MOST_BLOCKS)).astype(int)
    by_slot = np.lexsort((-signs, slots))
    firsts = by_slot[np.unique(slots[by_slot], return_index=True)[1]]
    firsts[0] = 0
    return firsts


def _similarities(meeting: Meeting, blocks: Indices) -> Floats:
    count = blocks[-1] + 1
    talk = np.zeros((count, meeting.speaker_codes.max() + 1))
    np.add.at(talk, (blocks, meeting.speaker_codes), meeting.durations)
    shares = np.sqrt(talk / np.maximum(talk.sum(axis=1, keepdims=True), 1e-9))
    similarities = _SPEAKER_WEIGHT * shares @ shares.T
    if meeting.has_text:
        bags: list[list[str]] = [[] for _ in range(count)]
        for block, tokens in zip(blocks.tolist(), meeting.tokens, strict=True):
            bags[block] += map(stem, content_words(tokens))
        similarities += cosine_similarities(bags)
    np.fill_diagonal(similarities, 0)
    return similarities


def _best_cuts(similarities: Floats, bonus: Floats, usual: int, allowed: range) -> list[int]:
    """The first blocks of the segments that together are the most cohesive."""
    count = len(similarities)
    sums = np.pad(similarities.cumsum(axis=0).cumsum(axis=1), (1, 0))
    inside = np.diag(sums)[:, None] + np.diag(sums) - 2 * sums
    length = np.arange(count + 1) - np.arange(count + 1)[:, None]
    gain = inside / np.maximum(length, 1) + np.append(bonus, 0)[:, None]
    gain -= _CUT_COST + _CUT_COST_PER_ROOT_BLOCK * count**0.5
    gain -= _EVENNESS_WEIGHT * (length * usual / count - 1) ** 2
    shortest = max(min(_FEWEST_BLOCKS, count // usual), _SHORTEST_SHARE * count / usual)
    gain[length < shortest] = -np.inf

    best, openings, totals = gain[0], [], [-np.inf, gain[0, -1]]
    for _ in range(allowed[-1] - 1):
        extended = best[:, None] + gain
        openings.append(extended.argmax(axis=0))
        best = extended.max(axis=0)
        totals.append(best[-1])
    cuts = [count]
    for opening in reversed(openings[: max(allowed, key=totals.__getitem__) - 1]):
        cuts.append(int(opening[cuts[-1]]))
    return sorted(cuts[1:])


def find_topics(meeting: Meeting) -> Indices:
    """Each utterance's topic, numbered in time order. Only words can tell how many there are."""
    odds = opening_odds(meeting)
    firsts = _block_starts(meeting, odds)
    here = np.arange(len(meeting))
    blocks = np.searchsorted(firsts, here, side="right") - 1
    usual = min(usual_topic_count(meeting), len(firsts))
    fewest, most = (_FEWEST, _MOST) if meeting.has_text else (1, 1)
    allowed = range(round(fewest * usual), round(most * usual) + 1)
    bonus = _OPENING_WEIGHT * odds[firsts]
    cuts = _best_cuts(_similarities(meeting, blocks), bonus, usual, allowed)
    return np.searchsorted(firsts[cuts], here, side="right")

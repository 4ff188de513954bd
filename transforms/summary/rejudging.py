"""A misheard word can make a promise of a remark, so outcomes are judged again in better words.

Only lines that are listed get new chances. So the result is the same whatever else was heard again.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from prosum.transforms.core.records import Mask, Meeting, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking import rank
from prosum.transforms.summary.corrections import revised
from prosum.transforms.summary.outcomes import find_outcomes

_CHANCES = ("decision_scores", "action_scores", "noted_scores")


def judged_anew(
    meeting: Meeting,
    first: Ranking,
    settings: Settings,
    hear_more: Callable[[Meeting, Ranking], Meeting] = lambda meeting, _: meeting,
) -> tuple[Meeting, Ranking]:
    """In its better words, an outcome may need the line before it, or make room for another."""
    judged = _listed(meeting, first)
    while True:
        ranking = _rescored(meeting, first, settings, judged)
        meeting = hear_more(meeting, ranking)
        listed = _listed(revised(meeting), ranking)
        if not (listed & ~judged).any():
            return meeting, ranking
        judged |= listed


def _listed(meeting: Meeting, ranking: Ranking) -> Mask:
    rows = [row for own in find_outcomes(meeting, ranking) for each in own for row in each.indices]
    return np.isin(np.arange(len(meeting)), rows)


def _rescored(meeting: Meeting, ranking: Ranking, settings: Settings, judged: Mask) -> Ranking:
    pairs = zip(judged, revised(meeting).utterances, meeting.utterances, strict=True)
    lines = tuple(now if is_judged and now.heard_again else was for is_judged, now, was in pairs)
    if lines == meeting.utterances:
        return ranking
    anew = rank(replace(meeting, utterances=lines), settings)
    chances: dict[str, Any] = {
        name: np.where(judged, now, was)
        for name in _CHANCES
        if (was := getattr(ranking, name)) is not None and (now := getattr(anew, name)) is not None
    }
    return replace(ranking, **chances)

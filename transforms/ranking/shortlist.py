"""The lines that minutes would rest on. Unlike a summary, they need not read well by themselves."""

import numpy as np

from prosum.transforms.core.records import Indices, Meeting, Ranking
from prosum.transforms.ranking.ordering import by_score

_STATED = 0.05  # what the chance of stating an outcome counts, against that of being noted
_FEWEST_WORDS = 2  # a shorter line counts as this long, or every "yes" would be a bargain


def shortlist_order(meeting: Meeting, ranking: Ranking) -> Indices:
    """Every utterance, by the outcomes to be expected from each of its words."""
    noted, decisions, actions = ranking.noted_scores, ranking.decision_scores, ranking.action_scores
    if noted is None or decisions is None or actions is None:
        return ranking.order
    expected = noted + _STATED * (decisions + actions)
    return by_score(expected / np.maximum(meeting.word_counts, _FEWEST_WORDS))

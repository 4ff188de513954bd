"""The two-layer mutually reinforced random walk (Jauhar et al. 2013, section 3).

The paper normalizes the weights *into* each node, which gives every utterance the same score.
Here each node's *outgoing* weights sum to one, as the paper's own closed form requires.
"""

import numpy as np

from prosum.transforms.core.records import Floats, Meeting, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.ranking.walk_graph import REASONS, edge_weights, evidence

PAPER_ALPHA = 0.9
_TOLERANCE = 1e-13


def outgoing(weights: Floats) -> Floats:
    """Each column as shares of its sum. A node with no edges spreads its score evenly."""
    totals = weights.sum(axis=0)
    return np.where(totals > 0, weights / np.where(totals > 0, totals, 1), 1 / len(weights))


def iterate(
    to_utterances: Floats, to_prosody: Floats, initial: Floats, alpha: float
) -> tuple[Floats, Floats]:
    """Equation 1, until it stands still: the scores of the utterance and the prosody nodes."""
    initial_prosody = np.full(len(to_prosody), 1 / len(to_prosody))
    utterances, prosody = initial, initial_prosody
    while True:
        previous = prosody
        prosody = (1 - alpha) * initial_prosody + alpha * to_prosody @ utterances
        moved = (1 - alpha) * initial + alpha * to_utterances @ prosody
        change = np.abs(moved - utterances).sum() + np.abs(prosody - previous).sum()
        utterances = moved
        if not change > _TOLERANCE:
            return utterances, prosody


def walk(edges: dict[str, Floats], seed: Floats, alpha: float) -> tuple[Floats, dict[str, float]]:
    """From non-negative scores. The new scores sum to one, and so do the feature weights."""
    initial = outgoing(seed[:, None])[:, 0]
    if not edges:  # nothing tells the utterances apart
        return initial, {}
    weights = np.column_stack(list(edges.values()))
    scores, prosody = iterate(outgoing(weights), outgoing(weights.T), initial, alpha)
    return scores, dict(zip(edges, prosody.tolist(), strict=True))


def rank(meeting: Meeting, settings: Settings) -> Ranking:
    normalization = settings.normalize or ()
    edges = edge_weights(meeting, normalization)
    scores, feature_weights = walk(edges, np.ones(len(meeting)), PAPER_ALPHA)
    reasons = {
        REASONS[name]: np.maximum(feature_weights[name] * (edge / edge.mean() - 1.1), 0)
        for name, edge in edges.items()
        if name in REASONS
    }
    used = evidence(meeting, normalization)
    return Ranking(scores, by_score(scores), used, feature_weights, reasons)

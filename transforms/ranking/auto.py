"""The default ranker: the bundled model's scores, taken in whole passages."""

import numpy as np

from prosum.transforms.core.records import Meeting, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking.neural.adaptation import columns_of, load_adaptation
from prosum.transforms.ranking.neural.chances import Finder, bundled_finder, chances_of
from prosum.transforms.ranking.neural.estimate import estimate
from prosum.transforms.ranking.neural.evidence import Evidence, evidence_of
from prosum.transforms.ranking.neural.model import bundled_model
from prosum.transforms.ranking.neural.network import sigmoid
from prosum.transforms.ranking.neural.reasons import outcome_reasons
from prosum.transforms.ranking.passages import passage_order
from prosum.transforms.ranking.walk import PAPER_ALPHA, walk
from prosum.transforms.ranking.walk_graph import edge_weights


def rank(meeting: Meeting, settings: Settings) -> Ranking:
    return ranking_from(meeting, evidence_of(meeting, bundled_model()), bundled_finder(), settings)


def ranking_from(
    meeting: Meeting, evidence: Evidence, finder: Finder, settings: Settings
) -> Ranking:
    logits, reasons, bearing = estimate(meeting, evidence, bundled_model())
    if settings.model:
        lift = load_adaptation(settings.model).lift(columns_of(meeting, evidence, logits))
        logits = logits + lift
        reasons = {**reasons, "like what the model's examples chose": np.maximum(lift, 0)}
    scores = sigmoid(logits)
    # The walk improves no ranking (docs/model.md), so it only weighs the prosodic features.
    _, feature_weights = walk(edge_weights(meeting, ("speaker",)), scores, PAPER_ALPHA)
    order = passage_order(meeting, scores, bearing)
    chances = chances_of(meeting, evidence, finder)
    if chances:
        reasons = {**reasons, **outcome_reasons(chances.decisions, chances.actions)}
    return Ranking(scores, order, evidence.used, feature_weights, reasons, *chances or ())

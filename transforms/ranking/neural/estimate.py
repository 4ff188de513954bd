"""The model's verdict on a meeting, from whatever the meeting has."""

from typing import NamedTuple

from prosum.transforms.core.records import Columns, Floats, Meeting
from prosum.transforms.ranking.neural.evidence import NETWORK, Evidence, centred, signals
from prosum.transforms.ranking.neural.model import Model
from prosum.transforms.ranking.neural.network import sigmoid
from prosum.transforms.ranking.neural.reasons import (
    emphasis_reasons,
    learned_reasons,
    wording_reasons,
)

# Importance is learned only as an order within each meeting. A typical word then gets about the
# corpora's rate of being chosen, which is 0.3.
_TYPICAL_LOGIT = -1.0
# What matters more is likelier to be among the decisions that people write down.
_IMPORTANCE_IN_DECISIONS = 0.5


class Estimate(NamedTuple):
    logits: Floats  # of belonging in a summary
    reasons: Columns
    # In English, the chance that each utterance bears on a decision or an action, as the corpora
    # link them. That suits the order of selection, but is too loose for a list: see chances.py.
    bearing: Floats | None = None


def estimate(meeting: Meeting, evidence: Evidence, model: Model) -> Estimate:
    logits, lifts = evidence.logits, evidence.lifts
    bearing = None
    reasons = {}
    if evidence.reading:
        joined = signals(meeting, evidence) @ model.joint
        share = model.joint[NETWORK, 0]
        logits = centred(meeting, joined[:, 0])
        joined[:, 1] += _IMPORTANCE_IN_DECISIONS * (logits + _TYPICAL_LOGIT)
        bearing = sigmoid(joined[:, 1:]).max(axis=1) * evidence.reading.has_words
        lifts = {name: share * lift for name, lift in lifts.items()}
        reasons = wording_reasons(logits - share * evidence.logits)
    reasons |= learned_reasons(evidence.features, lifts)
    if evidence.emphasis:
        logits = logits + evidence.emphasis.lift
        reasons |= emphasis_reasons(evidence.emphasis)
    return Estimate(logits + _TYPICAL_LOGIT, reasons, bearing)

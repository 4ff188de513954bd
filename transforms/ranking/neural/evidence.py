"""What each part of the model makes of a meeting, before their verdicts are joined."""

from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Columns, Floats, Meeting
from prosum.transforms.ranking.neural.emphasis import Emphasis, emphasis_of
from prosum.transforms.ranking.neural.encoder import Reading, read
from prosum.transforms.ranking.neural.features.timeline import lengths
from prosum.transforms.ranking.neural.features.turns import is_cut_by_sense
from prosum.transforms.ranking.neural.inputs import inputs_of, level_of
from prosum.transforms.ranking.neural.model import Model
from prosum.transforms.text.language import is_english

# Of all the signs, a statement's length carries best to an unfamiliar kind of meeting. Leaning on
# it a little costs next to nothing on familiar ones.
_LENGTH_WEIGHT, _LONG_ENOUGH = 0.3, 20.0  # per unit of log seconds; seconds
_MOST_WORDS = 40
NETWORK = 0  # its column among the signals


class Evidence(NamedTuple):
    features: Columns
    logits: Floats  # the networks'; a typical moment has 0
    lifts: Columns  # what each feature adds to them
    reading: Reading | None  # of English text
    emphasis: Emphasis | None
    used: tuple[str, ...]


def centred(meeting: Meeting, values: Floats) -> Floats:
    return values - np.average(values, axis=0, weights=lengths(meeting))


def evidence_of(meeting: Meeting, model: Model) -> Evidence:
    level = level_of(meeting)
    inputs = inputs_of(meeting, level)
    logits, lifts = model.ensembles[level].judge(inputs)
    if level != "timing" and meeting.speaker_codes.any() and is_cut_by_sense(meeting):
        logs = np.log(np.minimum(lengths(meeting), _LONG_ENOUGH))
        prior = _LENGTH_WEIGHT * centred(meeting, logs)
        logits, lifts = logits + prior, {**lifts, "length_prior": prior}
    reading = read(meeting) if level == "text" and is_english(meeting.tokens) else None
    emphasis = emphasis_of(meeting)
    kinds = {
        "timing": True,
        "speakers": level != "timing" and meeting.has_speakers,
        "prosody": emphasis is not None,
        "text": level == "text",
        "cue words": reading is not None,
    }
    used = tuple(name for name, is_used in kinds.items() if is_used)
    return Evidence(inputs.features, centred(meeting, logits), lifts, reading, emphasis, used)


def signals(meeting: Meeting, evidence: Evidence) -> Floats:
    """What is weighed to give each of the encoder's outputs its final logit, a column each."""
    assert evidence.reading is not None
    return np.column_stack(
        [
            evidence.logits,
            evidence.reading.logits,
            np.log1p(np.minimum(meeting.word_counts, _MOST_WORDS)),
            evidence.features["position"],
            np.ones(len(meeting)),
        ]
    )

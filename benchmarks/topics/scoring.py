"""How near found boundaries and headings come to people's."""

import numpy as np

from prosum.transforms.core.records import Indices
from training.topics.qmsum import Marked

NEAR_SECONDS = 30


def pk(marked: Marked, found: Indices) -> float:
    """How often the two disagree on whether utterances half a topic apart share a topic."""
    true = marked.codes
    k = max(1, round(len(true) / (true[-1] + 1) / 2))
    return float(np.mean((true[k:] == true[:-k]) != (found[k:] == found[:-k])))


def boundary_f1(marked: Marked, found: Indices) -> float:
    true, own = (marked.meeting.starts[1:][np.diff(codes) != 0] for codes in (marked.codes, found))
    near = np.abs(true[:, None] - own) <= NEAR_SECONDS
    matched = min(near.any(axis=0).sum(), near.any(axis=1).sum())
    return 2 * matched / (len(true) + len(own)) if len(true) + len(own) else 1.0

"""The bundled sentence encoder, which reads English talk in its context."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from prosum.transforms.core.onnx import session
from prosum.transforms.core.process import cores
from prosum.transforms.core.records import Floats, Indices, Mask, Meeting
from prosum.transforms.ranking.neural.windows import (
    ASSETS,
    CONTEXT,
    WordPieces,
    lone_window,
    windows_of,
)

ENCODER = str(ASSETS / "encoder.onnx")
OUTPUTS = ("importance", "decision", "action")
WIDTH = 384
_MOST_THREADS = 4  # one meeting is ranked by one worker, while the others may have nothing to do
_NOTHING_SAID = -8.0  # the logits of an utterance of fillers alone


class Reading(NamedTuple):
    """A row for each utterance: the mean over its word pieces."""

    logits: Floats  # a column for each of OUTPUTS
    vectors: Floats
    has_words: Mask


def read(meeting: Meeting, encoder: str = ENCODER) -> Reading:
    sums, counts = np.zeros((len(meeting), len(OUTPUTS) + WIDTH)), np.zeros(len(meeting))
    with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as pool:
        for own, added, pieces in pool.map(partial(_pooled, session(encoder)), windows_of(meeting)):
            sums[own] += added
            counts[own] += pieces
    logits, vectors = np.hsplit(sums / np.maximum(counts, 1)[:, None], [len(OUTPUTS)])
    logits[counts == 0] = _NOTHING_SAID
    return Reading(logits, vectors, counts > 0)


def read_alone(tokens: list[str]) -> Floats:
    """The logits and the vector of these words, out of their context."""
    _, sums, counts = _pooled(session(ENCODER), lone_window(tokens))
    return sums[0] / counts[0]


def _pooled(encoder: Any, window: WordPieces) -> tuple[Indices, Floats, Floats]:
    """The window's utterances, the sums of their pieces' outputs, and how many pieces each has."""
    # One window at a time: 8-bit arithmetic is scaled to its batch, and needs no padding this way.
    outputs = encoder.run(["logits", "vectors"], {"pieces": window.pieces[None]})
    own = np.unique(window.rows[window.rows != CONTEXT])
    members = (own[:, None] == window.rows).astype(np.float32)
    return own, members @ np.hstack([output[0] for output in outputs]), members.sum(axis=1)

"""Signs that a recognizer is making its words up."""

from collections.abc import Sequence

import numpy as np

from prosum.transforms.core.records import Floats

LOOP_TOKENS = 6
# Mean logarithms of the tokens' chances. The first is the limit that Whisper's authors use.
_BELIEVABLE, _SURE, _SURE_PHRASE = -1.0, -0.3, -0.7
_PHRASE = 10  # tokens


def is_loop(tokens: Sequence[int]) -> bool:
    """Whether the decoder got stuck, so that much of its output repeats the rest."""
    runs = [tuple(tokens[first : first + LOOP_TOKENS]) for first in range(len(tokens))]
    return len(runs) - len(set(runs)) > max(15, len(runs) / 4)


def is_made_up(tokens: Sequence[int], mean_log_chance: float) -> bool:
    return mean_log_chance < _BELIEVABLE or is_loop(tokens)


def is_sure(log_chances: Floats) -> bool:
    """Of the whole and of every phrase, as only a part may be in another language."""
    phrases = np.convolve(log_chances, np.ones(_PHRASE) / _PHRASE)
    return bool(log_chances.mean() > _SURE and phrases.min() > _SURE_PHRASE)

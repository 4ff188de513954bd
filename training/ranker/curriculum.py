"""The conditions by name, and which part of the model learns from which."""

from collections.abc import Callable
from functools import partial

from prosum.transforms.core.records import Meeting
from training.ranker import conditions
from training.ranker.conditions import DETECTOR_LAG, Example, Rules
from training.ranker.found_turns import found_turns

CONDITIONS: dict[str, Callable[[Meeting, Rules], Example]] = {
    "acts": conditions.acts,
    "captions": conditions.captions,
    "sentences": conditions.sentences,
    "unpunctuated": conditions.unpunctuated,
    "recognized": conditions.recognized,
    "acts_without_text": conditions.acts_without_text,
    "diarized": conditions.diarized,
    "tracks": conditions.tracks,
    "found_turns": found_turns,
    "pause_units": conditions.pause_units,
    "gated_pause_units": partial(conditions.pause_units, lag=DETECTOR_LAG - 0.15),
    "echoing_pause_units": partial(conditions.pause_units, lag=DETECTOR_LAG + 0.15),
}
WITH_TEXT = ("acts", "captions", "sentences", "unpunctuated")
# The conditions that each level's networks learn from. The commonest input counts twice.
CURRICULUM = {
    "timing": ("pause_units", "gated_pause_units", "echoing_pause_units"),
    "turns": ("diarized", "tracks", "found_turns", "found_turns"),
    "statements": ("acts_without_text",),
    "text": WITH_TEXT,
}

"""How much each utterance sounds like the start of a topic: a lull, then "Okay, next"."""

import re

import numpy as np

from prosum.transforms.core.records import Columns, Floats, Meeting
from prosum.transforms.text.english import FILLERS

_OPENS = re.compile(r"^(?:okay|ok|kay|alright|all right|right so|anyway|anyhow|now)\b")
_MOVES_ON = re.compile(
    r"\b(?:mov(?:e|ing) (?:on|to|now)|(?:go|now|get) on ?to|turn(?:ing)? (?:now )?to|brings us|"
    r"(?:next|last|final|second|third|other|another) (?:\w+ )?(?:item|topic|thing|point|subject|"
    r"questions?|issue|business|presentation)|(?:some|few|of) questions|item (?:number )?\w+ is|"
    r"over to|switch(?:ing)? gears)\b|"
    r"^(?:(?:okay|ok|so|and|right|good|alright|then) )*(?:next|last one|last up|lastly|finally)\b"
)
_INVITES = re.compile(
    r"\b(?:next|agenda|let's|shall|talk about|discuss|start with|go ahead|(?:do )?you (?:wanna|"
    r"want to)|ask you|what about|where are we)\b"
)
_CLOSES = re.compile(
    r"\b(?:thank you|thanks|any(?:thing else| other| questions)|that's (?:it|all))\b"
)
_FIRST_WORDS = 16
_NEARBY_SECONDS = 30.0

# Fitted by `python -m training.topics`: each sign's share of the log odds.
WEIGHTS = {
    "silence": 1.45,
    "new speaker": 0.75,
    "long turns follow": 0.51,
    "opens": 1.47,
    "moves on": 1.03,
    "invites": 1.48,
    "follows a close": 1.26,
}


def _ahead(meeting: Meeting, values: Floats, seconds: float) -> Floats:
    """For each utterance, the sum over those that start so soon after it, or before if negative."""
    sums = np.append(0, values.cumsum())
    return np.abs(sums[np.searchsorted(meeting.starts, meeting.starts + seconds)] - sums[:-1])


def signs(meeting: Meeting) -> Columns:
    said = [
        " ".join([w for w in words if w not in FILLERS][:_FIRST_WORDS]) for words in meeting.tokens
    ]

    def says(pattern: re.Pattern[str]) -> Floats:
        return np.array([bool(pattern.search(words)) for words in said], dtype=float)

    talk_until = np.maximum.accumulate(meeting.ends)
    silences = np.append(0, np.maximum(meeting.starts[1:] - talk_until[:-1], 0))
    changes = (np.diff(meeting.speaker_codes, prepend=-1) != 0).astype(float)
    return {
        "silence": np.log1p(np.minimum(silences, 20)),
        "new speaker": changes,
        "long turns follow": np.log1p(_ahead(meeting, changes, -_NEARBY_SECONDS))
        - np.log1p(_ahead(meeting, changes, _NEARBY_SECONDS)),
        "opens": says(_OPENS),
        "moves on": says(_MOVES_ON),
        "invites": says(_INVITES),
        "follows a close": np.minimum(_ahead(meeting, says(_CLOSES), -8.0), 1),
    }


def opening_odds(meeting: Meeting) -> Floats:
    """Log odds, but for a constant."""
    return np.sum([WEIGHTS[name] * sign for name, sign in signs(meeting).items()], axis=0)

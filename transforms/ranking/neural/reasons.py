"""Why an utterance scored well, in plain words.

A reason is given only when it is true of the utterance and its inputs did raise the score.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Columns, Floats, Mask
from prosum.transforms.ranking.neural.emphasis import Emphasis
from prosum.transforms.ranking.neural.features.timing import LONGEST_GAP

_SMALLEST_LIFT = 0.02  # of the logit
_LIKELY, _OUTCOME_LIFT = 0.4, 4.0
_NOTICEABLE = 0.75  # standard deviations of pitch or loudness


class Reason(NamedTuple):
    words: str
    inputs: tuple[str, ...]  # how their names begin
    holds: Callable[[Columns], Mask | bool]


def _shared(features: Columns) -> Mask:
    """Whether there is anyone else to speak."""
    return features["speaker_share"] < 0.999


def _is_pause(gaps: Floats) -> Mask:
    """The longest gap also stands for the meeting's two ends."""
    return (gaps >= 1) & (gaps < LONGEST_GAP)


REASONS = (
    Reason("long turn", ("length", "words"), lambda f: f["length_relative"] > 1.15),
    Reason("early in the meeting", ("position", "since_start"), lambda f: f["position"] < 0.25),
    Reason("near the end", ("position", "until_end"), lambda f: f["position"] > 0.85),
    Reason("after a pause", ("gap_before", "stretch_before"), lambda f: _is_pause(f["gap_before"])),
    Reason(
        "followed by a pause", ("gap_after", "stretch_after"), lambda f: _is_pause(f["gap_after"])
    ),
    Reason(
        "more talk follows than came before",
        ("talk_",),
        lambda f: f["talk_after_15"] > f["talk_before_15"] + 0.1,
    ),
    Reason(
        "opens a stretch of talk",
        ("stretch_", "gap_before"),
        lambda f: (f["stretch_before_1"] < 0.01) & (f["stretch_after_1"] > 5),
    ),
    Reason(
        "talk carries straight on after it",
        ("gap_after", "talk_after", "stretch_after"),
        lambda f: f["gap_after"] < 1,
    ),
    Reason(
        "from the person who speaks most",
        ("speaker_share", "speaker_dominance"),
        lambda f: _shared(f) & (f["speaker_dominance"] == 1),
    ),
    Reason(
        "the speaker takes the floor",
        ("floor_gained", "own_talk", "turn_"),
        lambda f: _shared(f) & (f["floor_gained_15"] > 0.3),
    ),
    Reason(
        "nobody talks over it",
        ("others_talk_during",),
        lambda f: _shared(f) & (f["others_talk_during"] < 0.01),
    ),
    Reason(
        "others respond",
        ("others_talk_after_5", "others_brief_after_5"),
        lambda f: f["others_talk_after_5"] > 0.2,
    ),
    Reason("spoken slowly", ("word_rate",), lambda f: f["word_rate"] < -0.5),
    Reason(
        "brings up words that recur later",
        ("introduces", "opens", "echoed"),
        lambda f: f["introduces_mean"] > 0.25,
    ),
    Reason(
        "rich in the meeting's key terms",
        ("content", "keywords", "shared"),
        lambda f: f["keywords_mean"] > 0.25,
    ),
    Reason("returns to earlier terms", ("recalls", "revives"), lambda f: f["recalls_mean"] > 0.5),
    Reason("others take up its words", ("taken_up",), lambda f: f["taken_up_mean"] > 0.5),
)


def learned_reasons(features: Columns, lifts: Columns) -> dict[str, Floats]:
    """`lifts` has what each of the network's inputs adds to each logit."""
    reasons = {}
    for reason in REASONS:
        parts = [lift for name, lift in lifts.items() if name.startswith(reason.inputs)]
        if parts:
            lift = np.sum(parts, axis=0, dtype=float)
            reasons[reason.words] = lift * (reason.holds(features) & (lift > _SMALLEST_LIFT))
    return reasons


def wording_reasons(lift: Floats) -> dict[str, Floats]:
    """`lift` is what the encoder adds to each logit."""
    return {"worded like a key point": lift * (lift > _SMALLEST_LIFT)}


def outcome_reasons(decisions: Floats, actions: Floats) -> dict[str, Floats]:
    """A likely outcome is the first thing to say."""
    return {
        "worded like a decision": _OUTCOME_LIFT * decisions * (decisions > _LIKELY),
        "worded like a commitment": _OUTCOME_LIFT * actions * (actions > _LIKELY),
    }


def emphasis_reasons(emphasis: Emphasis) -> dict[str, Floats]:
    lift = emphasis.lift * (emphasis.lift > _SMALLEST_LIFT)
    higher, louder = emphasis.higher > _NOTICEABLE, emphasis.louder > _NOTICEABLE
    return {
        "louder and higher than this speaker's usual": lift * (louder & higher),
        "louder than this speaker's usual": lift * (louder & ~higher),
        "higher than this speaker's usual": lift * (higher & ~louder),
    }

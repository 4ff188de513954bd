"""Which features a classifier sees, and whether a meeting can supply them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prosum.transforms.core.records import AUDIO_FEATURES, Floats, Meeting
from prosum.transforms.prosody.normalization import WINDOW_SHARE, deltas, normalized
from prosum.transforms.ranking.svm.non_prosodic import non_prosodic_columns

_RATES = ("seconds_per_word", "seconds_per_letter")
# The paper's thirteen (section III-A).
PAPER_FEATURES = (
    *(name for name in AUDIO_FEATURES if name.startswith(("f0_", "intensity_"))),
    "duration",
    *_RATES,
)


@dataclass(frozen=True)
class FeatureSet:
    prosodic: tuple[str, ...] = ()  # raw columns; their normalized values are added to them
    normalize: tuple[str, ...] = ()
    window: float = WINDOW_SHARE  # as a share of the meeting's utterances
    deltas: int = 0  # neighbours on either side
    non_prosodic: bool = False

    def columns(self, meeting: Meeting) -> dict[str, Floats]:
        raw = {name: meeting.features[name] for name in self.prosodic}
        columns = raw | {
            f"{name}@{kind}": normalized(meeting, values, kind, self.window)
            for kind in self.normalize
            for name, values in raw.items()
        }
        columns |= deltas(raw, self.deltas)
        return columns | non_prosodic_columns(meeting) if self.non_prosodic else columns

    def lacking(self, meeting: Meeting) -> str | None:
        """What the meeting would need to supply these features, if it cannot."""
        missing = [name for name in self.prosodic if not _has(meeting, name)]
        if (self.non_prosodic and not meeting.has_text) or set(missing) & set(_RATES):
            return "text"
        if set(missing) & set(AUDIO_FEATURES):
            return f"a recording, or the columns {', '.join(missing)}"
        return f"the columns {', '.join(missing)}" if missing else None


def _has(meeting: Meeting, name: str) -> bool:
    if name in _RATES:
        return meeting.has_text
    if name in AUDIO_FEATURES and meeting.source.tracks:
        return True  # though it may be undefined throughout, as pitch is in a whisper
    return name in meeting.features and bool(np.isfinite(meeting.features[name]).any())


def _prosodic_features(meeting: Meeting) -> tuple[str, ...]:
    """Without words, the speaking rate is the one measured in syllables."""
    rate = () if meeting.has_text else ("speaking_rate",)
    ratios = sorted(name for name in meeting.measured if name.startswith("ratio_"))
    return tuple(name for name in (*PAPER_FEATURES, *rate, *ratios) if _has(meeting, name))


def commonest_features(meetings: Sequence[Meeting]) -> tuple[str, ...]:
    """The set of prosodic features that most meetings offer; of equals, the larger."""
    offered = Counter(map(_prosodic_features, meetings))
    return max(offered, key=lambda names: (offered[names], len(names), names))

"""The bundled statistics of English meetings, which stand in for a corpus in `summarize`.

Counted on the ICSI (Janin et al. 2003) and AMI (Carletta et al. 2005) corpora, both CC BY 4.0,
less their test meetings, by `python -m training.word_statistics`.
"""

from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.text.language import is_english

ASSET = "english.npz"


@dataclass(frozen=True, eq=False)
class Background:
    stretches: int
    spread: dict[str, int]  # the stretches that hold each word
    topic_counts: Floats  # for each word of `spread`, its occurrences under each topic


@cache
def english_background() -> Background:
    asset = resources.files(__package__).joinpath("assets", ASSET)
    with asset.open("rb") as stream, np.load(stream) as arrays:
        spread = dict(zip(arrays["words"].tolist(), arrays["spread"].tolist(), strict=True))
        return Background(int(arrays["stretches"]), spread, arrays["topic_counts"].astype(float))


def background_for(meeting: Meeting) -> Background | None:
    """A meeting in another language has only itself to go by."""
    return english_background() if is_english(meeting.tokens) else None

"""The usual names of a timed item's fields, in JSON and tables alike. The earlier is preferred."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

Names = Mapping[str, int]  # a name's place in the order of preference

_MILLISECONDS = ("ms", "msec", "millis", "milliseconds")
_SECONDS = ("sec", "secs", "seconds")


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """`Start Time (s)`, `start_time_s` and `startTimeS` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def names(*groups: Iterable[str]) -> Names:
    spellings = dict.fromkeys(name for group in groups for name in group)
    return {name: place for place, name in enumerate(spellings)}


def _times(*words: str) -> list[str]:
    units = ("", "s", *_SECONDS, *_MILLISECONDS, "ticks", "hhmmss", "hhmmssms", "mmss")
    return [
        prefix + word + kind + joint + unit
        for word in words
        for prefix in ("", "audio")
        for kind in ("", "time", "timestamp", "timecode", "offset", "ts", "at")
        for joint in ("", "in")
        for unit in units
    ]


START = names(
    _times("start", "begin", "onset"),
    "from t0 tmin xmin".split(),
    _times("offset", "time", "timestamp", "timecode"),
    ["ts"],
)
END = names(_times("end", "stop", "finish"), "to t1 tmax xmax".split(), _times("offset"))
DURATION = names(_times("duration", "dur"))
SPEAKER = names(
    "speaker speakername speakerid speakerlabel speakertag participant participantname".split(),
    "speakerdesignation name spk who person talker".split(),
)
TEXT = names(
    "text transcript transcription utterance sentence content punctuatedword word".split(),
    "dialog dialogue speech caption subtitle displaytext rawtext spokentext".split(),
)


def first_of(wanted: Names, present: Iterable[str]) -> str | None:
    found = (name for name in present if bare(name) in wanted)
    return min(found, key=lambda name: wanted[bare(name)], default=None)


def time_fields(present: Iterable[str]) -> tuple[str | None, str | None, str | None]:
    """The start, end and duration. `offset` is the start, unless it follows an `onset`."""
    start = first_of(START, present := list(present))
    ends = (
        name for name in present if "offset" not in bare(name)[:6] or "onset" in bare(start or "")
    )
    return start, first_of(END, ends), first_of(DURATION, present)


def per_second(name: str) -> int | None:
    """The unit that a field's name states, if any."""
    name = bare(name)
    if name.endswith(_MILLISECONDS):
        return 1000
    return 10**7 if name.endswith("ticks") else 1 if name.endswith(_SECONDS) else None

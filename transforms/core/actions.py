"""An action, as the lists across meetings have it."""

from typing import NamedTuple

from prosum.transforms.core.records import Seconds


class Action(NamedTuple):
    """Something that someone is to do, and where that was said."""

    id: str
    meeting: str
    title: str  # the meeting's, as is the date
    date: str
    start: Seconds
    end: Seconds
    speaker: str | None
    text: str
    owner: str | None
    due: str | None  # in the speaker's words
    done: bool
    written: bool  # a language model worded it

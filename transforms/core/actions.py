"""An action, as the lists across meetings have it."""

from typing import NamedTuple

from prosum.transforms.core.records import Seconds
from prosum.transforms.core.wording import place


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
    line: int | None  # of a transcript that has no times

    @property
    def place(self) -> str:
        return place(self.start, [(self.start, self.line)] if self.line else ())

"""What a page may ask to change."""

from pydantic import BaseModel, ConfigDict

from prosum.archive import Archive
from prosum.transforms.archive.search.stored import listed_in
from prosum.transforms.core.errors import Conflict
from prosum.transforms.core.records import Seconds
from prosum.transforms.core.wording import plain

_ROUNDING = 0.001  # of the times in a page


class _Asked(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Tick(_Asked):
    id: str
    done: bool


class Seen(_Asked):
    """A line or an outcome, as the page showed it."""

    start: Seconds
    text: str


class Change(_Asked):
    """The arguments of `Archive.edit`, less those that name a file or give up the sound."""

    rename: dict[str, str] = {}
    replace: dict[str, str] = {}
    retype: dict[Seconds, str] = {}
    assign: dict[Seconds, str] = {}
    dismiss: list[Seconds] = []
    decision: dict[Seconds, str | None] = {}
    action: dict[Seconds, str | None] = {}
    point: dict[Seconds, str] = {}
    outcome: str | None = None
    owner: str | None = None
    due: str | None = None
    remove: list[tuple[Seconds, Seconds]] = []
    pin: list[Seconds] = []
    title: str | None = None
    date: str | None = None
    remember: list[str] = []
    forget: list[str] = []  # which is for `Archive.forget`
    undo: list[int] = []
    expected: list[str] | None = None
    seen: Seen | None = None


def check(archive: Archive, meeting: str, change: Change) -> None:
    """New words replace a whole line, so they would undo what another tab had done to it."""
    summary = archive.summary(meeting)  # which also refuses a glob
    if seen := change.seen:
        lines = archive.lines(meeting, seen.start, seen.start + _ROUNDING)
        lines = [line for line in lines if abs(line.start - seen.start) < _ROUNDING]
        outcomes = listed_in(summary)
        listed = [each["text"] for each in outcomes if abs(each["start"] - seen.start) < _ROUNDING]
        texts = [plain(text or "") for text in (*listed, *(line.text for line in lines))]
        if plain(seen.text) not in texts:
            raise Conflict("this line has been changed meanwhile, in another tab or by a run")
        # An edit names its line by a time, which picks the longest of those that start then.
        picked = max(reversed(lines), key=lambda line: line.end, default=None)
        reachable = [*texts[: len(listed)], picked and plain(picked.text or "")]
        if not change.remove and plain(seen.text) not in reachable:
            raise Conflict("another line starts at the same moment, and would be changed instead")

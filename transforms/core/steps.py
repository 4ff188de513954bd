"""The two shapes of a step, and the flow of meetings that the graph pipes through them."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from prosum.transforms.core.errors import (
    Conflict,
    InputError,
    NotATranscript,
    ProsumError,
    UsageError,
)
from prosum.transforms.core.process import cores
from prosum.transforms.core.records import Failure, Source
from prosum.transforms.core.reporting import log, report_progress
from prosum.transforms.core.tally import Tally

In = TypeVar("In")  # a Source, or a record with a `source`
Out = TypeVar("Out")


class Step(ABC, Generic[In, Out]):
    """Work on a whole meeting. Its class's name is its name in the graph."""

    @abstractmethod
    def process(self, item: In) -> Out: ...

    def tally(self, item: In, result: Out) -> Tally:
        """What this adds to the run's counts."""
        return Tally()


class Spread(Step[In, Out]):
    """Work in pieces, which any workers may take. A meeting with none crosses no shuffle."""

    share: ClassVar[float] = 0.3  # of a meeting's work, for the progress bar

    @abstractmethod
    def split(self, item: In) -> Sequence[Any]: ...

    @abstractmethod
    def work(self, piece: Any) -> Any: ...

    @abstractmethod
    def join(self, item: In, parts: list[Any]) -> Out:
        """From each piece's result, in order."""

    def process(self, item: In) -> Out:
        """Without Beam, the pieces go to threads."""
        if not (pieces := self.split(item)):
            return self.join(item, [])
        with ThreadPoolExecutor(cores()) as pool:
            parts = list(pool.map(self.work, pieces))
        report_progress(source_of(item).id, self.share)
        return self.join(item, parts)


class Flow(ABC, Generic[In]):
    """Meetings on their way through the graph: a PCollection, or just `One`."""

    @abstractmethod
    def __or__(self, step: Step[In, Out]) -> "Flow[Out]": ...


@dataclass(frozen=True)
class One(Flow[In]):
    """A single meeting, which each step works on at once. Errors are raised."""

    item: In

    def __or__(self, step: Step[In, Out]) -> "One[Out]":
        return One(step.process(self.item))


def result_of(flow: Flow[Out]) -> Out:
    assert isinstance(flow, One)
    return flow.item


class Failed(NamedTuple):
    source: Source
    failure: Failure


def source_of(item: Any) -> Source:
    return item if isinstance(item, Source) else item.source


def as_failure(meeting_id: str, paths: Sequence[str], error: Exception) -> Failure:
    """Whose fault an error is, and which of the meeting's files it is about."""
    cause = str(error)
    named = [path for path in paths if path in cause or path.rpartition("/")[2] in cause]
    file = next(iter(named or paths), "")
    if isinstance(error, NotATranscript):
        return Failure(meeting_id, file, cause, "stray")
    if isinstance(error, InputError | UsageError):
        return Failure(meeting_id, file, cause, "input")
    if isinstance(error, Conflict):
        return Failure(meeting_id, file, cause, "conflict")
    if isinstance(error, ProsumError | MemoryError):
        return Failure(meeting_id, file, cause or "out of memory", "transient")
    log.info("%s: unexpected error", meeting_id, exc_info=error)
    return Failure(meeting_id, file, f"a fault in prosum: {error!r}", "internal")


def attempt(
    name: str, source: Source, function: Callable[..., Out], *arguments: Any
) -> tuple[Out | Failed, Tally]:
    """The function's result or a Failed, timed: one meeting's trouble never stops the others."""
    started = time.perf_counter()
    result: Out | Failed
    try:
        result = function(*arguments)
    except Exception as error:
        result = Failed(source, as_failure(source.id, source.paths, error))
    return result, Tally(step_seconds={name: time.perf_counter() - started})

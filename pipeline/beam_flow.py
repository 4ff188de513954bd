"""The graph's steps as Beam transforms, with failures and tallies as side outputs."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple, get_type_hints

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.pvalue import TaggedOutput
from apache_beam.typehints.decorators import IOTypeHints

from prosum.transforms.core.records import Source
from prosum.transforms.core.reporting import report_progress
from prosum.transforms.core.steps import Failed, Flow, In, Out, Spread, Step, attempt, source_of
from prosum.transforms.core.tally import Tally, total

Setup = Callable[[], None] | None  # called in each worker, before any work


@dataclass(frozen=True)
class BeamFlow(Flow[In]):
    """A PCollection of meetings, and the side outputs of the steps that led to it."""

    items: beam.PCollection
    setup: Setup = None
    failed: tuple[beam.PCollection, ...] = field(default=(), repr=False)  # of Failed
    tallies: tuple[beam.PCollection, ...] = field(default=(), repr=False)

    def __or__(self, step: Step[In, Out]) -> "BeamFlow[Out]":
        items, ends = self.items | name_of(step).capitalize() >> _Apply(step, self.setup)
        failed = (*self.failed, *(end.failed for end in ends))
        return BeamFlow(items, self.setup, failed, (*self.tallies, *(end.tally for end in ends)))

    def failures(self) -> "BeamFlow[Failed]":
        """Goes on with the meetings that failed, in place of those that did not."""
        return BeamFlow(self.failed | "Failures" >> beam.Flatten(), self.setup, (), self.tallies)

    def total(self, *more: beam.PCollection) -> beam.PCollection:
        """One Tally of everything, whose counts are also Beam's counters."""
        tallies = (*self.tallies, *more) | "Tallies" >> beam.Flatten()
        return tallies | "Add up" >> beam.CombineGlobally(total) | "Count" >> beam.Map(_count)


def name_of(step: Step) -> str:
    return re.sub("(?<=.)(?=[A-Z])", " ", type(step).__name__).lower()


@dataclass
class _Apply(beam.PTransform):
    step: Step
    setup: Setup

    def default_type_hints(self) -> IOTypeHints:
        return IOTypeHints.empty()

    def expand(self, items: beam.PCollection) -> tuple[beam.PCollection, list[Any]]:
        if not isinstance(self.step, Spread):
            done = items | "Process" >> self._do(_process)
            return done[None], [done]
        split = items | "Split" >> self._do(_split, "whole", "piece")
        # Each piece has a key of its own. Reshuffle would do the same, at five more ParDos.
        pieces = split.piece | "Spread" >> beam.GroupByKey().with_input_types(tuple[str, Any])
        parts = pieces | "Work" >> self._do(_work)
        joined = (
            (split.whole, parts[None])
            | "All parts" >> beam.Flatten()
            | "Group by meeting" >> beam.GroupByKey().with_input_types(tuple[str, Any])
            | "Join" >> self._do(_join)
        )
        return (split[None], joined[None]) | "All meetings" >> beam.Flatten(), [split, joined]

    def _do(self, function: Callable[..., Iterable[Any]], *tags: str) -> beam.PTransform:
        do = beam.ParDo(_Do(function, self.step, self.setup))
        if function is _work:
            return do.with_outputs()
        gives = self.step.join if isinstance(self.step, Spread) else self.step.process
        typed = do.with_output_types(get_type_hints(gives)["return"])
        return typed.with_outputs("failed", "tally", *tags)


@dataclass
class _Do(beam.DoFn):
    function: Callable[[Any, Any], Iterable[Any]]
    step: Step
    prepare: Setup

    def setup(self) -> None:
        if self.prepare:
            self.prepare()

    def process(self, element):  # type: ignore[no-untyped-def]  # Beam would read a hint
        return self.function(element, self.step)


class _Piece(NamedTuple):
    source: Source
    number: int  # from 1; the whole item is 0
    of: int
    content: Any


def _key(source: Source) -> str:
    return ascii((source.id, source.origin))  # a file's name need not be UTF-8


def _count(tally: Tally) -> Tally:
    for name, count in tally.counts.items():
        Metrics.counter("prosum", name).inc(round(count))
    return tally


def _finish(step: Step, item: Any, outcome: tuple[Any, Tally], *earlier: Tally) -> Iterator[Any]:
    result, tally = outcome
    if isinstance(result, Failed):
        yield TaggedOutput("failed", result)
    else:
        tally.add(step.tally(item, result))
        yield result
    yield TaggedOutput("tally", total([tally, *earlier]))


def _process(item: Any, step: Step) -> Iterator[Any]:
    return _finish(step, item, attempt(name_of(step), source_of(item), step.process, item))


def _split(item: Any, step: Spread) -> Iterator[Any]:
    name, source = name_of(step), source_of(item)
    pieces, tally = attempt(name, source, step.split, item)
    if isinstance(pieces, Failed):
        yield from _finish(step, item, (pieces, tally))
    elif not pieces:
        yield from _finish(step, item, attempt(name, source, step.join, item, []), tally)
    else:
        yield TaggedOutput("whole", (_key(source), (0, item, tally)))
        for number, piece in enumerate(pieces, 1):
            own_key = f"{_key(source)} {number}"
            yield TaggedOutput("piece", (own_key, _Piece(source, number, len(pieces), piece)))


def _work(grouped: tuple[str, Iterable[_Piece]], step: Spread) -> Iterator[Any]:
    [piece] = grouped[1]
    part, tally = attempt(name_of(step), piece.source, step.work, piece.content)
    report_progress(piece.source.id, step.share / piece.of)
    yield _key(piece.source), (piece.number, part, tally)


def _join(grouped: tuple[str, Iterable[Any]], step: Spread) -> Iterator[Any]:
    _, (item, *parts), tallies = zip(*sorted(grouped[1], key=itemgetter(0)), strict=True)
    if failed := [part for part in parts if isinstance(part, Failed)]:
        # If storage failed anywhere, the file itself has not been shown to be bad.
        outcome = min(failed, key=lambda part: part.failure.kind != "transient"), Tally()
    else:
        outcome = attempt(name_of(step), source_of(item), step.join, item, parts)
    return _finish(step, item, outcome, *tallies)

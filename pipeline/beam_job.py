"""The graph as a whole Beam job: from the meetings that are due to the run's metrics."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import apache_beam as beam

from prosum import graph
from prosum.beam_flow import BeamFlow, Setup
from prosum.transforms.archive.metrics import Run
from prosum.transforms.archive.steps import RecordFailure
from prosum.transforms.core.process import tune_worker
from prosum.transforms.core.records import Kinds, Source
from prosum.transforms.core.tally import Tally

Planned = tuple[list[Source], Tally]  # the meetings that are due, and what is already counted


class Archived(NamedTuple):
    summaries: beam.PCollection
    total: beam.PCollection  # of one Tally, once all is written


def summarize_job(
    root: beam.Pipeline,
    start: Callable[[], Planned],
    run: Run,
    save: Callable[[Tally], None],
    kinds: Kinds = Kinds(),
) -> None:
    """`start` runs on a worker."""
    planned = root | "Start" >> beam.Impulse() | "Plan" >> beam.Map(lambda _: start())
    _ = archive(planned, run, kinds, tune_worker).total | "Save metrics" >> beam.Map(save)


def archive(
    planned: beam.PCollection, run: Run, kinds: Kinds = Kinds(), setup: Setup = None
) -> Archived:
    due = planned | "Meetings due" >> beam.FlatMap(_due).with_outputs("tally")
    sources = due[None] | "Spread" >> beam.Reshuffle()
    summaries = graph.archived(BeamFlow[Source](sources, setup), run, kinds)
    assert isinstance(summaries, BeamFlow)
    return Archived(summaries.items, (summaries.failures() | RecordFailure(run)).total(due.tally))


def _due(planned: Any) -> Iterator[Any]:
    sources, tally = planned
    yield from sources
    yield beam.pvalue.TaggedOutput("tally", tally)

"""prosum in someone else's Beam pipeline."""

import os
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, Unpack

import apache_beam as beam
from apache_beam.pvalue import TaggedOutput
from apache_beam.typehints.decorators import IOTypeHints

from prosum import beam_job, graph
from prosum.beam_flow import BeamFlow
from prosum.choices import Options, Path, settings_from
from prosum.discovery import discover
from prosum.discovery.ids import told_apart
from prosum.discovery.inputs import folder_of, named_file
from prosum.discovery.naming import folded
from prosum.job import begin, prepare
from prosum.settling import finish
from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.metrics import Run
from prosum.transforms.core.errors import ProsumError, UsageError
from prosum.transforms.core.records import Failure, Source
from prosum.transforms.core.steps import as_failure
from prosum.transforms.core.tally import Tally


class Results(NamedTuple):
    summaries: beam.PCollection  # of Summary
    failures: beam.PCollection  # of Failure


class Summarize(beam.PTransform):
    """Paths in; `.summaries` and `.failures` out. The options are those of `prosum.summarize`.

    A path is anything that the command takes as an input, or a match of `fileio.MatchFiles`.
    A meeting is summarized once, however many of the paths lead to it. With an `output`, the
    meetings are also kept in that archive, and those that are up to date there are left out.
    """

    def __init__(
        self,
        *,
        output: Path | None = None,
        formats: Sequence[str] | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        if formats is not None and output is None:
            raise UsageError("`formats` names the files to write, so it needs an `output`")
        self._archive = None if output is None else Folder(storage.absolute(os.fspath(output)))
        self._settings = settings_from(formats, self._archive, **options)

    def default_type_hints(self) -> IOTypeHints:
        return IOTypeHints.empty()  # or Beam warns that Results is not a PCollection

    def expand(self, paths: beam.PCollection) -> Results:
        paths |= "Paths" >> beam.Map(_path_of)
        if self._archive:
            return _to_archive(paths, Run(self._archive, self._settings))
        found = (
            paths
            | "Key by folder" >> beam.Map(_by_folder)
            | "List each folder once" >> beam.GroupByKey()
            | "Discover" >> beam.FlatMapTuple(_discover).with_output_types(tuple[str, Any])
            | "Each meeting once" >> beam.GroupByKey()
            | "Meetings" >> beam.MapTuple(_one).with_output_types(tuple[str, Any])
            | "Gather namesakes" >> beam.GroupByKey()
            | "An id for each" >> beam.FlatMapTuple(_with_own_ids).with_outputs("failure")
        )
        summaries = graph.unarchived(BeamFlow[Source](found[None]), self._settings)
        assert isinstance(summaries, BeamFlow)
        summaries.total()
        failed = summaries.failures().items | "Causes" >> beam.Map(attrgetter("failure"))
        return Results(summaries.items, (found.failure, failed) | "All failures" >> beam.Flatten())


def _to_archive(paths: beam.PCollection, run: Run) -> Results:
    """One worker plans for all the paths, as the command does."""
    planned = paths | "All paths" >> beam.combiners.ToList() | "Plan" >> beam.Map(_planned, run)
    summaries, total = beam_job.archive(planned, run)
    return Results(summaries, total | "Finish" >> beam.FlatMap(_finished, run))


def _planned(paths: list[str], run: Run) -> beam_job.Planned:
    job = prepare(sorted(set(paths)), run)
    begin(job)
    job.chores()
    return job.plan.due, job.plan.tally(job.found)


def _finished(tally: Tally, run: Run) -> list[Failure]:
    finish(run, tally)
    return tally.failures


def _path_of(element: Any) -> Any:
    return os.fspath(getattr(element, "path", element))


def _by_folder(path: Any) -> tuple[str, Any]:
    try:
        file = named_file(path)
    except ProsumError:  # discovery reports it
        file = None
    return ascii((folder_of(file.path),) if file else path), path


def _discover(key: str, paths: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    inputs = sorted(set(paths))
    try:
        found = discover(inputs)
    except ProsumError as error:
        yield from ((ascii(path), as_failure(path, [path], error)) for path in inputs)
    else:
        yield from ((ascii((source.origin, source.paths)), source) for source in found.sources)
        yield from ((ascii(failure), failure) for failure in found.failures)


def _one(key: str, found: Iterable[Any]) -> tuple[str, Any]:
    """As in the command, a meeting's id is its path below the outermost input."""
    item = max(found, key=lambda each: (len(each.id), each.id))
    return ascii(folded(item.id.rpartition("/")[2])), item


def _with_own_ids(name: str, namesakes: Iterable[Any]) -> Iterator[Any]:
    items = list(namesakes)
    yield from (TaggedOutput("failure", item) for item in items if isinstance(item, Failure))
    if sources := [item for item in items if isinstance(item, Source)]:
        yield from told_apart(sources)

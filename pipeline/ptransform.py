"""prosum in someone else's Beam pipeline."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Unpack

import apache_beam as beam
from apache_beam.typehints.decorators import IOTypeHints

from prosum.choices import Options, settings_from
from prosum.discovery import discover
from prosum.discovery.ids import told_apart
from prosum.discovery.inputs import folder_of, named_file
from prosum.discovery.naming import folded
from prosum.transforms.core.distributed import RunStages
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.records import Failure, Source
from prosum.transforms.core.steps import Failed, as_failure
from prosum.transforms.summary.records import Summary
from prosum.transforms.summary.stage import summarizing
from prosum.transforms.utterances.sentences import transcribing
from prosum.transforms.utterances.stage import measuring


class Results(NamedTuple):
    summaries: beam.PCollection  # of Summary
    failures: beam.PCollection  # of Failure


class Summarize(beam.PTransform):
    """Paths in; `.summaries` and `.failures` out. The options are those of `prosum.summarize`.

    A path is anything that the command takes as an input, or a match of `fileio.MatchFiles`.
    A meeting is summarized once, however many of the paths lead to it.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        super().__init__()
        self._settings = settings_from(**options)

    def default_type_hints(self) -> IOTypeHints:
        return IOTypeHints.empty()  # or Beam warns that Results is not a PCollection

    def expand(self, paths: beam.PCollection) -> Results:
        items = (
            paths
            | "Key by folder" >> beam.Map(_by_folder)
            | "List each folder once" >> beam.GroupByKey()
            | "Discover" >> beam.FlatMapTuple(_discover).with_output_types(tuple[str, Any])
            | "Each meeting once" >> beam.GroupByKey()
            | "Meetings" >> beam.MapTuple(_one).with_output_types(tuple[str, Any])
            | "Gather namesakes" >> beam.GroupByKey()
            | "An id for each" >> beam.FlatMapTuple(_with_own_ids)
            | "Measure" >> RunStages(measuring(self._settings) + transcribing(self._settings))
            | "Summarize" >> RunStages(summarizing(self._settings))
        )
        return Results(
            items | "Summaries" >> beam.FlatMap(_summaries),
            items | "Failures" >> beam.FlatMap(_failures),
        )


def _by_folder(element: Any) -> tuple[str, Any]:
    path = os.fspath(getattr(element, "path", element))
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
    yield from (item for item in items if not isinstance(item, Source))
    if sources := [item for item in items if isinstance(item, Source)]:
        yield from told_apart(sources)


def _summaries(item: Any) -> Iterator[Summary]:
    if isinstance(item, Summary):
        yield item


def _failures(item: Any) -> Iterator[Failure]:
    if isinstance(item, Failure | Failed):
        yield item.failure if isinstance(item, Failed) else item

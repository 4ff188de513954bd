"""The Beam stages from measured meetings to an evaluation's files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import apache_beam as beam

from prosum.transforms import storage
from prosum.transforms.archive.layout import Archive, write_document
from prosum.transforms.archive.parquet import is_table, sealed_table
from prosum.transforms.core.distributed import RunStages
from prosum.transforms.core.process import tune_worker
from prosum.transforms.core.records import Failure, Meeting, Source
from prosum.transforms.core.reporting import report_progress
from prosum.transforms.core.steps import Failed, Step, attempt
from prosum.transforms.research.evaluation.experiment import (
    Experiment,
    Result,
    Subject,
    WordStatistics,
    evaluate_meeting,
    to_be_recognized,
    word_statistics,
)
from prosum.transforms.research.evaluation.outcome import Outcome
from prosum.transforms.research.evaluation.plot import render_plot
from prosum.transforms.research.evaluation.report import PLOT, headline, render_report
from prosum.transforms.speech.recognition.stage import recognizing
from prosum.transforms.storage.seals import check_replaceable, sealed, with_comment
from prosum.transforms.text.stretches import Stretch, stretches
from prosum.transforms.utterances.stage import measuring

TABLE = "evaluation.parquet"
REPORT = "evaluation.md"


def check_outputs(archive: Archive) -> None:
    """An unchanged evaluation may be replaced. One from before the seals is known by its table."""
    check_replaceable(archive.path(TABLE), is_table)
    table = storage.read_if_present(archive.path(TABLE))
    for name, opening in ((PLOT, b"<?xml"), (REPORT, b"# Evaluation\n\nMeans over")):
        check_replaceable(archive.path(name), partial(_is_earlier, table, opening))


def _is_earlier(table: bytes | None, opening: bytes, data: bytes) -> bool:
    return bool(table) and data.startswith(opening)


def evaluate_graph(
    root: beam.Pipeline,
    sources: list[Source],
    failed: Sequence[Failure],
    experiment: Experiment,
    archive: Archive,
    record: str,
) -> None:
    compared = (
        root
        | "Meetings" >> beam.Create(sources)
        | "Compare" >> CompareRankers(experiment, archive.cache())
    )
    _ = (
        (compared, root | "Failed to pair" >> beam.Create(failed))
        | "Outcomes" >> beam.Flatten()
        | "Gather" >> beam.combiners.ToList()
        | "Report" >> beam.Map(write_evaluation, experiment.without_models, archive, record)
    )


@dataclass
class CompareRankers(beam.PTransform):
    """Sources in; a Result or a Failure for each out."""

    experiment: Experiment
    cache: str

    def expand(self, sources: beam.PCollection) -> beam.PCollection:
        settings, outline = self.experiment.settings, self.experiment.without_models
        stages = measuring(settings, self.cache)
        stages += [Step("prepare", Meeting, to_be_recognized if settings.transcribe else Subject)]
        stages += [recognizing(Subject, settings, self.cache)] if settings.transcribe else []
        subjects = sources | "Measure" >> RunStages(stages, tune_worker)
        statistics = (
            subjects
            | "Count words" >> beam.FlatMap(_stretches, outline)
            | "Whole corpus" >> beam.combiners.ToList()
            | "Word statistics" >> beam.Map(word_statistics, outline)
        )
        known = beam.pvalue.AsSingleton(statistics)
        return subjects | "Rank and score" >> beam.FlatMap(_score, self.experiment, known)


def _stretches(item: object, experiment: Experiment) -> Iterator[tuple[str, list[Stretch]]]:
    if isinstance(item, Subject) and experiment.needs_corpus:
        yield item.source.id, stretches(item.meeting)


def _score(
    item: object, experiment: Experiment, statistics: WordStatistics
) -> Iterator[Result | Failure]:
    if isinstance(item, Subject):
        tune_worker()
        source = item.source
        item, _ = attempt("score", source, evaluate_meeting, item, experiment, statistics)
        report_progress(source.id, 1)
    if isinstance(item, Result | Failed):
        yield item.failure if isinstance(item, Failed) else item


def write_evaluation(
    parts: list[Result | Failure], experiment: Experiment, archive: Archive, record: str
) -> None:
    """`record` is where the launcher learns how it went. With no scores, no old file is lost."""
    outcome = Outcome(experiment, parts)
    if len(outcome.table):
        storage.write_bytes(archive.path(TABLE), sealed_table(outcome.table))
        plot, report = render_plot(outcome.scores, outcome.rankers), render_report(outcome)
        storage.write_bytes(archive.path(PLOT), sealed(with_comment(plot)))
        storage.write_bytes(archive.path(REPORT), sealed(with_comment(report + b"\n")))
    write_document(
        record,
        {
            "rows": len(outcome.table),
            "failures": [{"id": id, "cause": cause} for id, cause in outcome.failures],
            "notes": outcome.notes,
            "headline": headline(outcome),
            "feature_weights": outcome.feature_weights,
        },
    )

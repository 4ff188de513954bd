"""`prosum evaluate` as a Beam job: the graph's own steps, and then every ranker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import apache_beam as beam

from prosum import graph
from prosum.beam_flow import BeamFlow
from prosum.transforms.archive.layout import Folder
from prosum.transforms.core.process import tune_worker
from prosum.transforms.core.records import Failure, Meeting, Source
from prosum.transforms.core.reporting import report_progress
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Failed, Step, attempt
from prosum.transforms.research.evaluation.experiment import (
    Experiment,
    Result,
    Subject,
    WordStatistics,
    evaluate_meeting,
    is_labelled,
    to_be_recognized,
    word_statistics,
)
from prosum.transforms.research.evaluation.files import write_evaluation
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.speech.recognition.steps import Recognizing
from prosum.transforms.text.stretches import Stretch, stretches
from prosum.transforms.utterances.steps import Read


def evaluation_job(
    root: beam.Pipeline,
    sources: list[Source],
    failed: Sequence[Failure],
    experiment: Experiment,
    archive: Folder,
    record: str,
) -> None:
    settings, outline = Settings(engine=experiment.settings.engine), experiment.without_models
    readings = BeamFlow[Source](root | "Meetings" >> beam.Create(sources), tune_worker) | Read(
        settings
    )
    subjects = graph.measured(readings, settings) | Prepare(bool(experiment.settings.transcribe))
    if experiment.settings.transcribe:
        subjects = subjects | Recognize(experiment.settings, archive.cache())
    assert isinstance(subjects, BeamFlow)
    statistics = (
        subjects.items
        | "Count words" >> beam.FlatMap(_stretches, outline)
        | "Whole corpus" >> beam.combiners.ToList()
        | "Word statistics" >> beam.Map(word_statistics, outline)
    )
    known = beam.pvalue.AsSingleton(statistics)
    _ = (
        (
            subjects.items | "Rank and score" >> beam.Map(_score, experiment, known),
            subjects.failures().items | "Causes" >> beam.Map(attrgetter("failure")),
            root | "Failed to pair" >> beam.Create(failed),
        )
        | "Outcomes" >> beam.Flatten()
        | "Gather" >> beam.combiners.ToList()
        | "Report" >> beam.Map(write_evaluation, outline, archive, record)
    )


@dataclass
class Prepare(Step[Meeting, Subject]):
    transcribes: bool

    def process(self, meeting: Meeting) -> Subject:
        return to_be_recognized(meeting) if self.transcribes else Subject(meeting)


class Recognize(Recognizing[Subject, Subject]):
    def wanted(self, subject: Subject) -> tuple[Meeting, bool]:
        return subject.meeting, is_labelled(subject.meeting)

    def join(self, subject: Subject, parts: list[WordCache]) -> Subject:
        return replace(subject, meeting=self.with_words(*self.wanted(subject), parts))


def _stretches(subject: Subject, experiment: Experiment) -> Iterator[tuple[str, list[Stretch]]]:
    if experiment.needs_corpus:
        yield subject.source.id, stretches(subject.meeting)


def _score(subject: Subject, experiment: Experiment, known: WordStatistics) -> Result | Failure:
    tune_worker()
    result, _ = attempt("score", subject.source, evaluate_meeting, subject, experiment, known)
    report_progress(subject.source.id, 1)
    return result.failure if isinstance(result, Failed) else result

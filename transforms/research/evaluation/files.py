"""An evaluation's files."""

from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder, write_document
from prosum.transforms.archive.parquet import is_table, sealed_table
from prosum.transforms.core.records import Failure
from prosum.transforms.research.evaluation.experiment import Experiment, Result
from prosum.transforms.research.evaluation.outcome import Outcome
from prosum.transforms.research.evaluation.plot import render_plot
from prosum.transforms.research.evaluation.report import PLOT, headline, render_report
from prosum.transforms.storage.seals import check_replaceable, sealed, with_comment

TABLE = "evaluation.parquet"
REPORT = "evaluation.md"
_OPENING = b"# Evaluation\n\nMeans over"


def check_outputs(archive: Folder) -> None:
    """An unchanged evaluation may be replaced. One from before the seals is known by its table."""
    check_replaceable(archive.path(TABLE), is_table)
    had_table = bool(storage.read_if_present(archive.path(TABLE)))
    check_replaceable(archive.path(PLOT), lambda data: had_table and data.startswith(b"<?xml"))
    check_replaceable(archive.path(REPORT), lambda data: had_table and data.startswith(_OPENING))


def write_evaluation(
    parts: list[Result | Failure], experiment: Experiment, archive: Folder, record: str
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

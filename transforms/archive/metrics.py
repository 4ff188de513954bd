"""runs/<run>/metrics.json. It is written when a run starts, after each batch, and at the end."""

import secrets
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from statistics import fmean

from prosum.transforms.archive.fingerprints import describe_settings
from prosum.transforms.archive.layout import Document, Folder, read_document, write_document
from prosum.transforms.core.errors import StorageError
from prosum.transforms.core.records import Failure
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.tally import COUNTS, Tally
from prosum.transforms.core.version import VERSION


@dataclass(frozen=True)
class Run:
    archive: Folder
    settings: Settings
    prunes: bool = False
    forces: bool = False
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    suffix: str = field(default_factory=lambda: secrets.token_hex(2))

    @property
    def id(self) -> str:
        """Sorts by time, and differs between runs that start together."""
        return f"{self.started:%Y%m%dT%H%M%S.%f}"[:-3] + f"Z-{self.suffix}"

    @property
    def metrics_path(self) -> str:
        return self.archive.metrics(self.id)


def _mean_quality(by_meeting: dict[str, dict[str, float]]) -> dict[str, float]:
    names = sorted({name for scores in by_meeting.values() for name in scores})
    return {
        name: fmean(scores[name] for scores in by_meeting.values() if name in scores)
        for name in names
    }


def write_metrics(
    run: Run, tally: Tally, status: str = "running", error: str | None = None
) -> None:
    document: Document = {
        "run": run.id,
        "status": status,
        "error": error,
        "started": run.started.isoformat(timespec="seconds"),
        "prosum_version": VERSION,
        "settings": describe_settings(run.settings),
        "counts": {name: tally.counts.get(name, 0) for name in COUNTS},
        "audio_hours": tally.audio_seconds / 3600,
        "timings": {
            "wall_seconds": round((datetime.now(UTC) - run.started).total_seconds(), 3),
            "step_seconds": {step: round(took, 3) for step, took in tally.step_seconds.items()},
        },
        "written": sorted(tally.written),
        "pruned": sorted(tally.pruned),
        "failures": [asdict(failure) for failure in sorted(tally.failures, key=lambda f: f.id)],
        "passed_over": tally.passed_over,
        "quality": _mean_quality(tally.quality),
        "quality_by_meeting": dict(sorted(tally.quality.items())),
    }
    write_document(run.metrics_path, document)


def read_tally(run: Run) -> Tally:
    """What the workers have reported. Beam has no other way to hand results back."""
    document = read_document(run.metrics_path)
    if document is None:
        raise StorageError(f"cannot read {run.metrics_path}: it was removed during the run")
    return Tally(
        document["counts"],
        document["audio_hours"] * 3600,
        document["timings"]["step_seconds"],
        document["written"],
        [Failure(**failure) for failure in document["failures"]],
        document["passed_over"],
        document["quality_by_meeting"],
        document["pruned"],
    )

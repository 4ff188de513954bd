"""Running the graph over the meetings that are due: as one job on a cluster, or in batches here.

Beam takes a second to import, so that waits for a process with work for it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from prosum.execution.batches import batches, lane_count
from prosum.execution.lanes import run_in_lanes
from prosum.settling import finish, finish_unattended
from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.metrics import Run, read_tally, write_metrics
from prosum.transforms.core.process import cores
from prosum.transforms.core.records import Kinds, Source
from prosum.transforms.core.reporting import report_failure, report_progress
from prosum.transforms.core.tally import Tally

if TYPE_CHECKING:
    from prosum.execution.beam_options import Runner


def _report_for_workers(sources: list[Source], tally: Tally) -> None:
    """What workers in other processes log is not seen here."""
    ids = {source.id for source in sources}
    for failure in tally.failures:
        if failure.id in ids:
            report_failure(failure)
    for meeting_id in ids:
        report_progress(meeting_id, 1)


def _as_planned(sources: list[Source]) -> tuple[list[Source], Tally]:
    return sources, Tally()


def _run_batch(sources: list[Source], run: Run, arguments: tuple[str, ...]) -> Tally:
    from prosum.beam_job import summarize_job
    from prosum.execution.beam_options import Runner

    runner = Runner(arguments)
    with TemporaryDirectory(prefix="prosum-") as folder:
        part = replace(run, archive=Folder(storage.absolute(folder)))
        save = partial(write_metrics, part)
        runner.run(
            partial(
                summarize_job,
                start=partial(_as_planned, sources),
                run=run,
                save=save,
                kinds=Kinds.among(sources),
            )
        )
        tally = read_tally(part)
    if not runner.is_in_process:
        _report_for_workers(sources, tally)
    return tally


def run_locally(run: Run, due: list[Source], tally: Tally, runner: Runner | None) -> Tally:
    workers = runner.workers if runner else cores()
    lanes = lane_count(due, run.settings, workers) if not runner or runner.is_in_process else 1
    threads = math.ceil(workers / lanes)
    arguments = (*(runner.arguments if runner else ()), f"--direct_num_workers={threads}")
    jobs = [
        partial(_run_batch, sources, run, arguments)
        for sources in batches(due, run.settings, threads, lanes)
    ]
    for finished in run_in_lanes(jobs, lanes):
        write_metrics(run, tally.add(finished))
    finish(run, tally)
    return tally


def run_on_cluster(
    run: Run,
    due: list[Source],
    tally: Tally,
    runner: Runner,
    settle: Callable[[], object],
) -> Tally | None:
    """None if the job was only submitted.

    The job settles and finishes the run itself: a launcher has minutes, and may not wait.
    """
    from prosum.beam_job import summarize_job

    def start() -> tuple[list[Source], Tally]:
        settle()
        return due, tally

    save = partial(finish if runner.waits else finish_unattended, run)
    runner.run(partial(summarize_job, start=start, run=run, kinds=Kinds.among(due), save=save))
    if not runner.waits:
        return None
    finished = read_tally(run)
    _report_for_workers(due, finished)
    return finished

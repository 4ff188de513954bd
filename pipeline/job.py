"""One run of `summarize`: discover and plan, then carry the plan out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from prosum.choices import require_models
from prosum.discovery import Discovery, discover
from prosum.execution.dispatch import run_locally, run_on_cluster
from prosum.planning import Plan, make_plan
from prosum.settling import finish, settle
from prosum.transforms.archive.catalog import Catalog, survey
from prosum.transforms.archive.metrics import Run, read_tally, write_metrics
from prosum.transforms.core.errors import ProsumError, StorageError
from prosum.transforms.core.tally import Tally

if TYPE_CHECKING:
    from prosum.execution.beam_options import Runner


@dataclass(frozen=True)
class Job:
    run: Run
    found: Discovery
    catalog: Catalog
    plan: Plan

    @property
    def chores(self) -> Callable[[], bool]:
        """Small enough to send to a worker."""
        return partial(settle, replace(self.plan, due=[], up_to_date=[], passed_over=[]), self.run)


def prepare(inputs: Sequence[str], run: Run, exclude: Sequence[str] = ()) -> Job:
    """Writes nothing."""
    run.archive.check()
    catalog = survey(run.archive)
    rows = [*catalog.summaries.values(), *catalog.removed.values()]
    alone = (row["source_versions"] for row in rows if len(row["source_versions"] or ()) == 1)
    settled = {row["origin"] for row in rows}.union(*alone)
    found = discover(inputs, run.archive.root, exclude, settled)
    plan = make_plan(found, run, catalog)
    return Job(run, found, catalog, plan)


def begin(job: Job) -> None:
    """The last check that can stop a run, and then its first writes."""
    if job.plan.due:
        require_models(job.run.settings)
    job.run.archive.mark(job.run.settings.glossary)
    write_metrics(job.run, job.plan.tally(job.found))


def carry_out(job: Job, runner: "Runner | None") -> Tally | None:
    """None if a cluster was given the work and is not waited for."""
    run, due, tally = job.run, job.plan.due, job.plan.tally(job.found)
    if runner and run.settings.writer == "local":
        runner = runner.with_one_model()
    try:
        # A Flex Template's launcher fails unless it is given a job, even an empty one.
        if runner and not runner.is_local and (due or runner.builds_template):
            return run_on_cluster(run, due, tally, runner, job.chores)
        has_changed = job.chores()
        if due:
            return run_locally(run, due, tally, runner)
    except ProsumError as error:
        with suppress(StorageError):
            write_metrics(run, read_tally(run), "failed", str(error))
        raise
    finish(run, tally, None if has_changed else job.catalog)
    return tally

"""The work of a run that needs no graph: what comes before it, and what comes after."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from prosum.correcting import finish_edits, relabel
from prosum.planning import Plan
from prosum.transforms import storage
from prosum.transforms.archive import removing
from prosum.transforms.archive.catalog import Catalog, survey
from prosum.transforms.archive.documents import provenance, set_failure
from prosum.transforms.archive.edits.stored import Edit, read_edits, write_edits
from prosum.transforms.archive.home import refresh_index
from prosum.transforms.archive.layout import REMOVED, SUMMARY, Folder, read_document, write_document
from prosum.transforms.archive.metrics import Run, write_metrics
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.records import Source
from prosum.transforms.core.reporting import log
from prosum.transforms.core.tally import Tally
from prosum.transforms.core.wording import counted, plain
from prosum.transforms.storage.backend import PARALLEL_REQUESTS


def settle(plan: Plan, run: Run) -> bool:
    """Carry out all of the plan that needs no job. Returns whether the archive changed."""
    archive = run.archive
    with ThreadPoolExecutor(PARALLEL_REQUESTS if storage.is_remote(archive.root) else 1) as pool:
        list(pool.map(partial(_relocate, archive), plan.to_relocate))
        finished = [
            *pool.map(partial(_finish_removing, archive), plan.to_finish_removing),
            *pool.map(partial(_finish_editing, run), plan.to_finish_editing),
        ]
        # Every original is read before any is written to, as two files may have swapped names.
        inherited = list(pool.map(partial(_edits_of, archive), plan.to_inherit.values()))
        list(pool.map(partial(removing.prune, archive), plan.to_prune))
        list(pool.map(partial(write_edits, archive), plan.to_inherit, inherited))
        list(pool.map(lambda meeting_id: set_failure(archive, meeting_id, None), plan.to_forget))
        list(pool.map(lambda failure: set_failure(archive, failure.id, failure), plan.to_record))
    return any([*finished, plan.to_prune, plan.to_relocate, plan.to_forget, plan.to_record])


def finish(run: Run, tally: Tally, catalog: Catalog | None = None) -> None:
    """A `catalog` is given only if nothing has changed since it was taken."""
    if catalog is None:
        catalog = survey(run.archive)
        late = [id for id in catalog.lacking_edits() if id in tally.written]
        catalog = None if sum(_finish_editing(run, id) for id in late) else catalog
    # A change to the list of people may have been stopped, or have come during the run.
    if relabel(run.archive, catalog := catalog or survey(run.archive), run.settings.model).written:
        catalog = None
    refresh_index(run.archive, catalog)
    write_metrics(run, tally, "finished")


def finish_unattended(run: Run, tally: Tally) -> None:
    """With no command to give an exit status, only the job's own state can tell of a failure."""
    finish(run, tally)
    if new := [failure for failure in tally.failures if failure.is_new]:
        raise ProsumError(
            f"{counted(len(new), 'meeting')} newly failed, and the others are done: "
            f"see {run.metrics_path}"
        )


def _edits_of(archive: Folder, ids: list[str]) -> dict[str, Edit]:
    return {name: edit for id in ids for name, edit in read_edits(archive, id).items()}


def _finish_removing(archive: Folder, meeting_id: str) -> bool:
    removing.upgrade_mark(archive, meeting_id)
    removing.finish_removal(archive, meeting_id)
    return True


def _finish_editing(run: Run, meeting_id: str) -> bool:
    try:
        return finish_edits(run.archive, meeting_id, run.settings.model)
    except ProsumError as error:
        log.error("%s: its latest edits are not yet applied: %s", plain(meeting_id), error)
        return False


def _relocate(archive: Folder, source: Source) -> None:
    for path in (archive.meeting(source.id, SUMMARY), archive.edits(source.id, REMOVED)):
        if document := read_document(path):
            # A recording that did not come along is still the one that the highlights are from.
            is_whole = len(source.paths) >= len(document["source_files"])
            write_document(
                path, document | (provenance(source) if is_whole else {"origin": source.origin})
            )

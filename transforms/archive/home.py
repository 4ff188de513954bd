"""The files that cover the whole archive, derived from its meetings' own records."""

from prosum.transforms import storage
from prosum.transforms.archive.catalog import Catalog, save_catalog, survey
from prosum.transforms.archive.layout import INDEX, Folder
from prosum.transforms.archive.outcome_table import save_outcomes
from prosum.transforms.archive.search import upkeep
from prosum.transforms.archive.search.segment import Segment
from prosum.transforms.archive.search.stored import current_versions
from prosum.transforms.outputs.index import Listing, is_rendered, render_index

_PASSES = 3


def _listings(catalog: Catalog, segments: list[Segment]) -> list[Listing]:
    causes = {id: row["cause"] for id, row in catalog.failures.items() if row["kind"] != "stray"}
    outcomes = {e.id: (e.decisions, e.actions) for segment in segments for e in segment.entries}
    summarized = [
        Listing(
            id,
            row["title"],
            row["date"] or row["modified"],
            row["seconds"],
            row["shown_seconds"] or row["summary_seconds"],  # as its report has it
            tuple(row["speakers"]),
            tuple(row["files"]),
            causes.pop(id, None),
            bool(row["date_is_guess"] or not row["date"]),
            *outcomes.get(id, (0, 0)),
        )
        for id, row in catalog.summaries.items()
    ]
    never = [Listing(id, id.rpartition("/")[2], failure=cause) for id, cause in causes.items()]
    return summarized + never


def refresh_index(archive: Folder, catalog: Catalog | None = None) -> None:
    """Bring search/, index.html and the tables up to date with the meetings' own records."""
    for _ in range(_PASSES):
        catalog = catalog or survey(archive)
        for leftover in catalog.leftovers:
            storage.delete(leftover.path)
        versions = {id: row["record_version"] for id, row in catalog.summaries.items()}
        listings = _listings(catalog, upkeep.update(archive, versions))
        is_listed = is_rendered(listings, storage.read_if_present(archive.path(INDEX)) or b"")
        if not is_listed:
            storage.write_bytes(archive.path(INDEX), render_index(listings))
        is_listed &= save_outcomes(archive, versions)
        if not catalog.is_saved:
            save_catalog(archive, catalog)
        # Another run may have finished meanwhile, and had its newer page written over.
        if (is_listed and catalog.is_saved) or current_versions(archive) == versions:
            return
        catalog = None

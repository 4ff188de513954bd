"""Taking a meeting out of the archive: for good, or because its files are gone."""

from contextlib import suppress

from prosum.transforms.archive import fingerprints, migration
from prosum.transforms.archive.catalog import Catalog
from prosum.transforms.archive.documents import set_failure, source_described
from prosum.transforms.archive.edits.stored import delete_edits, edit_names, read_edits, write_edits
from prosum.transforms.archive.home import refresh_index
from prosum.transforms.archive.layout import (
    REMOVED,
    Document,
    Folder,
    read_document,
    write_document,
)
from prosum.transforms.archive.publishing import remove
from prosum.transforms.archive.search import upkeep
from prosum.transforms.archive.utterance_table import recalled
from prosum.transforms.core.errors import StorageError, TransientError
from prosum.transforms.core.records import Meeting
from prosum.transforms.core.reporting import log
from prosum.transforms.core.wording import plain

_KNOWN_BY = ("origin", "source_files", "source_versions", "mount", "fingerprint", "digests")
_PRUNED = ".pruned"  # no id begins with a dot


def take_out(archive: Folder, catalog: Catalog, ids: list[str], forget: bool) -> None:
    """Later runs pass the meetings over, under any name, unless they are forgotten."""
    for id in ids:
        row = catalog.removed.get(id) or catalog.summaries[id]
        _mark(archive, id, row)
        finish_removal(archive, id)
        delete_edits(archive, id, edit_names(archive, id) if forget else ())
        for copy in set(catalog.copies_of(id, row["digests"] or ())) - set(ids):
            log.warning("%s holds the same speech as %s, and stays", plain(copy), plain(id))
    refresh_index(archive)


def restore(archive: Folder, ids: list[str]) -> None:
    for id in ids:
        upgrade_mark(archive, id)
        delete_edits(archive, id, [REMOVED])
    refresh_index(archive)


def _mark(archive: Folder, id: str, row: Document) -> None:
    mark = {name: row[name] for name in _KNOWN_BY}
    upgrade_mark(archive, id)
    with suppress(TransientError):
        if mark["digests"] is None and (earlier := recalled(archive, id)):
            mark["digests"] = earlier.meeting.contents.digests or None
    try:  # The mark comes first, so that a run under way sees it once it has written.
        write_document(archive.edits(id, REMOVED), mark)
    except StorageError:  # a full disk, on which deleting makes the room
        remove(archive, id)
        upkeep.discard(archive)
        write_document(archive.edits(id, REMOVED), mark)


def finish_removal(archive: Folder, id: str) -> None:
    remove(archive, id)
    set_failure(archive, id, None)


def upgrade_mark(archive: Folder, id: str) -> None:
    """An earlier release's mark, and the edits beside it, learn what the files hold."""
    mark = read_document(archive.edits(id, REMOVED))
    if not mark or mark.get("digests") is not None:
        return
    record = migration.current_record(id, mark)
    source = source_described(record["source"])
    contents = migration.contents_if_there(source)
    if contents.digests:
        migration.upgrade_edits(
            archive, Meeting(source, (), contents=contents, shift=record["shift"])
        )
        write_document(archive.edits(id, REMOVED), mark | {"digests": contents.digests})


def prune(archive: Folder, id: str) -> None:
    """Its strikes are set aside rather than deleted: the files may turn up in another place."""
    recalled(archive, id)  # which ties an earlier release's edits to their lines
    strikes = {name: edit for name, edit in read_edits(archive, id).items() if edit.remove}
    write_edits(archive, f"{_PRUNED}/{fingerprints.digest(list(strikes))}", strikes)
    remove(archive, id)
    delete_edits(archive, id, edit_names(archive, id))

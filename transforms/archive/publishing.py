"""Putting a meeting's files in place, safely beside retries and other runs, with no lock.

summary.json goes away first and comes back last, so it never stands beside half a meeting. A
writer then checks that the files beside its summary.json are its own, and starts over if not.
"""

import random
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from prosum.transforms import storage
from prosum.transforms.archive.layout import SUMMARY, UTTERANCES, Document, Folder, encode_document
from prosum.transforms.archive.ownership import Holdings, check_owner, checksum, holdings, present
from prosum.transforms.core.errors import Conflict, StorageError, TransientError
from prosum.transforms.core.records import Source
from prosum.transforms.core.reporting import log
from prosum.transforms.core.wording import plain
from prosum.transforms.speech.recognition.cache import forget_words
from prosum.transforms.storage import File

_ATTEMPTS = 5


def check_room(archive: Folder, source: Source, names: Iterable[str]) -> Holdings:
    """Raises a Conflict if these files would be written over someone else's."""
    wanted, held = {SUMMARY, *names}, holdings(archive, source.id)
    if held.foreign & wanted:
        time.sleep(random.random())  # they may be another run's, which is about to vouch for them
        held = holdings(archive, source.id)
    if clashing := held.foreign & wanted:
        raise Conflict(
            f"{archive.meeting(source.id, min(clashing))} is not as prosum wrote it, and would be "
            "overwritten: move or delete it, or use another --output"
        )
    return held


def publish(archive: Folder, source: Source, files: dict[str, bytes], document: Document) -> None:
    checksums = {name: checksum(content) for name, content in files.items()}
    listed = {**document, "files": [SUMMARY, *files], "checksums": checksums}
    contents = {**files, SUMMARY: encode_document(listed)}
    ours, foreign, record = check_room(archive, source, files)
    for _ in range(_ATTEMPTS):
        check_owner(archive, source, record)
        written = _replace(archive, source.id, ours, contents)
        found = present(archive, source.id)
        intact = {name: _holds(found.get(name), written[name], contents[name]) for name in written}
        another_took_over = not intact[SUMMARY]
        if another_took_over or (all(intact.values()) and found.keys() - foreign == written.keys()):
            return
        time.sleep(random.random())
        ours, _, record = holdings(archive, source.id, by_content=False)
        ours = dict.fromkeys(found.keys() - foreign, b"") | ours
    raise TransientError(f"another run keeps writing to {archive.meeting(source.id)}")


def _replace(
    archive: Folder, meeting_id: str, earlier: dict[str, bytes], contents: dict[str, bytes]
) -> dict[str, File]:
    """A disk that is too full fails before anything changes. A bucket gets its files back."""
    with ExitStack() as stack:
        puts = {
            name: stack.enter_context(storage.staged(archive.meeting(meeting_id, name), content))
            for name, content in contents.items()
        }
        # The same summary again can replace its files one by one and stay whole throughout.
        is_same = earlier.get(SUMMARY) == contents[SUMMARY]
        written: dict[str, File] = {}
        deleted = [name for name in _last_first(earlier) if name not in puts or name == SUMMARY]
        try:
            for name in [] if is_same else deleted:
                storage.delete(archive.meeting(meeting_id, name))
            for name in reversed(_last_first(contents)):
                written[name] = puts[name]()
        except StorageError:
            with suppress(StorageError):
                for name in _last_first(written):
                    if name not in earlier:
                        storage.delete(archive.meeting(meeting_id, name))
                for name in reversed(_last_first(earlier)):
                    if name in written or name in deleted:
                        storage.write_bytes(archive.meeting(meeting_id, name), earlier[name])
            raise
    return written


def _last_first(names: Iterable[str]) -> list[str]:
    """The order of deleting: whatever is left, the table still vouches for."""
    return sorted(names, key=lambda name: (name != SUMMARY, name == UTTERANCES))


def _holds(found: File | None, written: File, content: bytes) -> bool:
    return found is not None and (
        found.version == written.version or storage.read_if_present(found.path) == content
    )


def remove(archive: Folder, meeting_id: str) -> None:
    """Delete what prosum wrote for a meeting. Files that others put beside it stay."""
    forget_words(archive.cache(meeting_id))
    ours, foreign, record = holdings(archive, meeting_id)
    for name in _last_first(ours):
        storage.delete(archive.meeting(meeting_id, name))
    for name in foreign.intersection(record.get("files", ())):
        log.warning(
            "%s was changed by someone, and stays", plain(archive.meeting(meeting_id, name))
        )

"""Files on this machine's disks."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG

from prosum.transforms.core.files import File
from prosum.transforms.storage.backend import PARTIAL_SUFFIX

ERRORS = (OSError,)
_ABSENT = (FileNotFoundError, NotADirectoryError)
# At the top of a disk, and closed to ordinary users.
_SYSTEM_FOLDERS = ("lost+found", "System Volume Information", "$RECYCLE.BIN")
# Windows' own errors: a name that it cannot hold, such as a glob; a file that is open elsewhere.
_INVALID_NAME, _IN_USE = 123, (5, 32)
_PAUSES = (0.01, 0.05, 0.25, 1.0)


def _is_absent(error: OSError) -> bool:
    return isinstance(error, _ABSENT) or getattr(error, "winerror", None) == _INVALID_NAME


def _once_free(change: Callable[[], object]) -> None:
    """Windows neither replaces nor deletes a file while a reader or a virus scanner has it open."""
    for pause in (*_PAUSES, None):
        try:
            change()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            if pause is None:
                error.strerror = f"{error.strerror} (is it open in another program?)"
                raise
            time.sleep(pause)


def _describe(path: str, status: os.stat_result) -> File:
    return File(path, status.st_size, f"{status.st_size}-{status.st_mtime_ns}", status.st_mtime)


def stat(path: str) -> File | None:
    try:
        status = os.stat(path)
    except OSError as error:
        if _is_absent(error):
            return None
        raise
    return _describe(path, status) if S_ISREG(status.st_mode) else None


def list_files(folder: str, recursive: bool) -> list[File]:
    return _list_below(folder, recursive, frozenset())


def _list_below(folder: str, recursive: bool, ancestors: frozenset[tuple[int, int]]) -> list[File]:
    try:
        status = os.stat(folder)
        entries = list(os.scandir(folder))
    except OSError as error:
        name = os.path.basename(folder)
        is_private = ancestors and (name.startswith(".") or name in _SYSTEM_FOLDERS)
        if _is_absent(error) or (is_private and isinstance(error, PermissionError)):
            return []
        raise
    identity = (status.st_dev, status.st_ino)
    if status.st_ino and identity in ancestors:  # a link back up; some shares number no folder
        return []
    files: list[File] = []
    for entry in entries:
        path = f"{folder.rstrip('/')}/{entry.name}"  # on Windows, `entry.path` has a backslash
        if not entry.is_dir():
            files += filter(None, [stat(path)])
        elif recursive:
            files += _list_below(path, recursive, ancestors | {identity})
    return files


def read_bytes(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except _ABSENT:
        return None


def read_range(file: File, start: int, size: int) -> bytes:
    with open(file.path, "rb") as stream:
        stream.seek(start)
        return stream.read(size)


def browser_url(path: str) -> str:
    return Path(path).absolute().as_uri()


@contextmanager
def staged(path: str, data: bytes, content_type: str) -> Iterator[Callable[[], File]]:
    target = Path(path)
    # Short, since Windows allows a path 260 characters.
    partial = target.with_name(f".{uuid.uuid4().hex[:12]}{PARTIAL_SUFFIX}")

    def stage() -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)

    def put() -> File:
        written = _describe(path, partial.stat())
        _once_free(lambda: partial.replace(target))
        return written

    def commit() -> File:
        # Another run, tidying up, may remove the partial file or its still empty folder.
        for _ in range(3):
            with suppress(FileNotFoundError):
                return put()
            with suppress(FileNotFoundError):
                stage()
        return put()

    try:
        with suppress(FileNotFoundError):
            stage()
        yield commit
    finally:
        with suppress(*_ABSENT):
            partial.unlink()


def delete(path: str) -> None:
    with suppress(*_ABSENT):
        _once_free(lambda: os.unlink(path))
        # As in a bucket, a folder lasts only while it holds something.
        with suppress(OSError):
            os.removedirs(os.path.dirname(path))

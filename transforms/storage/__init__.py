"""Every path goes through here: local, gs:// and s3://. Failures become StorageError."""

import mimetypes
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TypeVar, cast

from prosum.transforms.core.errors import StorageError, UsageError
from prosum.transforms.core.files import File
from prosum.transforms.storage.backend import PARALLEL_REQUESTS, Backend
from prosum.transforms.storage.read_ahead import ReadAhead

__all__ = ["File"]

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_BACKENDS = {"": "local", "gs": "gcs", "s3": "s3"}
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".vtt": "text/vtt; charset=utf-8",
    ".mp3": "audio/mpeg",
    ".parquet": "application/vnd.apache.parquet",
}


def is_remote(path: str) -> bool:
    return "://" in path


def absolute(path: str) -> str:
    """One spelling for each place, with forward slashes and no trailing one."""
    return path.rstrip("/") if is_remote(path) else Path(os.path.abspath(path)).as_posix()


def join(folder: str, *names: str) -> str:
    return "/".join([folder.rstrip("/"), *names])


def is_beneath(path: str, folder: str) -> bool:
    """Whether an absolute path is the folder or lies in it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def in_parallel(work: Callable[[_In], _Out], items: Iterable[_In], *paths: str) -> list[_Out]:
    """Work that opens files at these paths: side by side in a bucket, where each is a wait."""
    if not any(map(is_remote, paths)):
        return list(map(work, items))
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        return list(pool.map(work, items))


@contextmanager
def _backend(path: str, doing: str) -> Iterator[Backend]:
    scheme = path.partition("://")[0] if is_remote(path) else ""
    if scheme not in _BACKENDS:
        raise UsageError(f"{path}: only local paths, gs:// and s3:// are supported")
    backend = cast(Backend, import_module(f"{__name__}.{_BACKENDS[scheme]}"))
    try:
        yield backend
    except backend.ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        place = getattr(error, "filename", None) if doing == "list" else None  # a folder below
        raise StorageError(f"cannot {doing} {place or path}: {cause}") from error


def browser_url(path: str) -> str:
    """Where the file's owner can open it in a browser."""
    with _backend(path, "link to") as backend:
        return backend.browser_url(path)


def stat(path: str) -> File | None:
    """The file at exactly this path, if there is one."""
    with _backend(path, "look up") as backend:
        return backend.stat(path)


def list_files(folder: str, recursive: bool = True) -> list[File]:
    """The files in a folder, by path; none if it does not exist. Never a partial listing."""
    with _backend(folder, "list") as backend:
        return sorted(backend.list_files(folder, recursive), key=lambda file: file.path)


def read_if_present(path: str) -> bytes | None:
    with _backend(path, "read") as backend:
        return backend.read_bytes(path)


def read_bytes(path: str) -> bytes:
    data = read_if_present(path)
    if data is None:
        raise StorageError(f"cannot read {path}: no such file")
    return data


def read_range(file: File, start: int, size: int) -> bytes:
    """Up to `size` bytes from `start`, in one request."""
    size = min(size, file.size - start)
    if size <= 0:
        return b""
    with _backend(file.path, "read") as backend:
        data = backend.read_range(file, start, size)
    if len(data) != size:  # or a recording would pass for a shorter one
        raise StorageError(f"cannot read {file.path}: it changed after it was listed")
    return data


def content_type(path: str) -> str:
    known = _CONTENT_TYPES.get(Path(path).suffix) or mimetypes.guess_type(path)[0]
    return known or "application/octet-stream"


@contextmanager
def staged(path: str, data: bytes) -> Iterator[Callable[[], File]]:
    """Gives the function that puts the file in place. On a disk, its room is already taken."""
    with (
        _backend(path, "write") as backend,
        backend.staged(path, data, content_type(path)) as commit,
    ):

        def put() -> File:
            with _backend(path, "write"):
                return commit()

        yield put


def write_bytes(path: str, data: bytes) -> File:
    """Write the file whole or not at all, with the content type that its name implies."""
    with staged(path, data) as put:
        return put()


def delete(path: str) -> None:
    """Remove a file, if it is there."""
    with _backend(path, "delete") as backend:
        backend.delete(path)


def open_file(file: File) -> ReadAhead:
    """A seekable stream that fetches little more than the ranges read."""
    return ReadAhead(file.size, partial(read_range, file))

"""The transcripts in a zip. They are read into memory, so no name in it is ever written to."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from prosum.transforms import storage
from prosum.transforms.core.errors import InputError
from prosum.transforms.storage import File
from prosum.transforms.storage.read_ahead import ReadAhead
from prosum.transforms.transcripts import limits

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


def sizes_in(file: File) -> dict[str, int]:
    """Of each file that it holds, by name."""
    with _opened(file, limits.MAX_ZIP_INDEX_BYTES) as archive:
        return {part.filename: part.file_size for part in archive.infolist() if not part.is_dir()}


def unpacked(file: File, name: str) -> limits.InMemory:
    path = f"{file.path}/{name}"
    with _opened(file, limits.MAX_ZIP_INDEX_BYTES + 2 * limits.MAX_BYTES) as archive:
        if name not in archive.namelist():
            raise InputError(f"{path}: no longer in the zip")
        part = archive.getinfo(name)
        limits.check_size(path, part.file_size)
        # Other methods cannot be unpacked a piece at a time, so nothing would bound them.
        if part.flag_bits & 1 or part.compress_type not in limits.ZIP_METHODS:
            raise InputError(f"{path}: it has a password or a rare compression; unpack the zip")
        with archive.open(part) as stream:
            data = stream.read(part.file_size + 1)  # a false size then fails the checksum
    return limits.InMemory(path, len(data), file.version, data=data)


@contextmanager
def _opened(file: File, allowance: int) -> Iterator[zipfile.ZipFile]:
    def read_range(start: int, size: int) -> bytes:
        nonlocal allowance
        if (allowance := allowance - size) < 0:
            raise InputError(f"{file.path}: the zip holds too many files; unpack those you want")
        return storage.read_range(file, start, size)

    try:
        yield zipfile.ZipFile(ReadAhead(file.size, read_range))
    except _DAMAGE:
        raise InputError(f"{file.path}: a damaged or unfinished zip; download it again") from None

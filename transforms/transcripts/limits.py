"""The largest transcripts that are read. Each limit is far above any real meeting."""

import zipfile
from dataclasses import dataclass, field

from prosum.transforms import storage
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import MAX_HOURS
from prosum.transforms.storage import File

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000  # what a Parquet file's columns, or a zip's transcripts, may be
MAX_OFFICE_BYTES = 50_000_000  # what a Word or Excel file may expand to
MAX_TAGS = 2_000_000  # of XML that is held in memory whole
MAX_ZIP_INDEX_BYTES = 1_000_000  # some thousands of files
MAX_LINES = 2_000_000
MAX_ROWS = 500_000  # cues, timed words or table rows
MAX_CELLS = 20_000_000
MAX_UTTERANCES = 100_000
MAX_CHARACTERS = 5_000_000  # of speech
MAX_SECONDS = MAX_HOURS * 3600
MAX_HOURS_OF_TURNS = 500  # over all speakers
MAX_NESTING = 64  # levels of JSON
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class InMemory(File):
    """Taken out of a zip."""

    data: bytes = field(default=b"", repr=False)


def read_within_limit(file: File) -> bytes:
    check_size(file.path, file.size)
    return file.data if isinstance(file, InMemory) else storage.read_bytes(file.path)


def check_size(path: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path}: {size:,} bytes is over the limit of "
            f"{MAX_BYTES / 1e6:,.0f} MB for a transcript or table"
        )


def check_count(path: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{path}: over the limit of {limit:,} {things}; split the file")

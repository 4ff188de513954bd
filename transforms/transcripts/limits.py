"""The largest transcripts that are read. Each limit is far above any real meeting."""

from prosum.transforms import storage
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import MAX_HOURS
from prosum.transforms.storage import File

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000  # what a Parquet file's columns may expand to
MAX_OFFICE_BYTES = 50_000_000  # what a Word or Excel file may expand to
MAX_LINES = 2_000_000
MAX_ROWS = 500_000  # cues, timed words or table rows
MAX_CELLS = 20_000_000
MAX_UTTERANCES = 100_000
MAX_CHARACTERS = 5_000_000  # of speech
MAX_SECONDS = MAX_HOURS * 3600
MAX_HOURS_OF_TURNS = 500  # over all speakers
MAX_NESTING = 64  # levels of JSON


def read_within_limit(file: File) -> bytes:
    if file.size > MAX_BYTES:
        raise InputError(
            f"{file.path}: {file.size:,} bytes is over the limit of "
            f"{MAX_BYTES / 1e6:,.0f} MB for a transcript or table"
        )
    return storage.read_bytes(file.path)


def check_count(path: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{path}: over the limit of {limit:,} {things}; split the file")

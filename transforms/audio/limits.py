"""What is refused as too large to be a meeting. Each bounds the memory or time that one takes."""

from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import MAX_HOURS, Seconds
from prosum.transforms.storage import File

MAX_TRACKS = 64  # files or channels in one meeting, and channels in one file
MIN_RATE, MAX_RATE = 4_000, 384_000


def check_length(file: File, seconds: Seconds) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{file.path}: longer than the limit of {MAX_HOURS} hours; split it")


def check_format(file: File, rate: int, channels: int) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(
            f"{file.path}: its sample rate of {rate:,} Hz is outside {MIN_RATE:,} to "
            f"{MAX_RATE:,} Hz; the header may be damaged"
        )
    check_count(file, channels, "has {} channels")


def check_count(file: File, count: int, statement: str) -> None:
    """Of tracks, channels or parts. The statement has a place for the count."""
    if count > MAX_TRACKS:
        raise InputError(f"{file.path}: {statement.format(count)}; the limit is {MAX_TRACKS}")

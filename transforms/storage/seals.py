"""A file that the user names carries its own checksum, so that prosum knows it again unchanged."""

import hashlib
import re
from collections.abc import Callable

from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError

BLANK = "prosum-checksum-" + "0" * 16  # a file holds this where its seal is to go
_SEAL = re.compile(rb"(?s:.*)prosum-checksum-([0-9a-f]{16})")  # the last, since text may quote one


def sealed(data: bytes) -> bytes:
    seal = _SEAL.match(data)
    assert seal
    head, tail = data[: seal.start(1)], data[seal.end(1) :]
    return head + hashlib.sha256(head + tail).hexdigest()[:16].encode() + tail


def with_comment(markup: bytes) -> bytes:
    """Markdown, HTML or SVG, with room for a seal."""
    return markup + f"<!-- {BLANK} -->\n".encode()


def check_replaceable(path: str, is_earlier: Callable[[bytes], object]) -> None:
    """Refuse what is not ours, or was changed. `is_earlier` knows ours from before the seals."""
    data = storage.read_bytes(path) if storage.stat(path) else b""
    if data and not (sealed(data) == data if _SEAL.match(data) else is_earlier(data)):
        raise UsageError(
            f"{path} is not prosum's, or was changed, and would be overwritten; "
            "move it, or choose another --output"
        )

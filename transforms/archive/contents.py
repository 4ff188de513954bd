"""Knowing a meeting by what its files hold, whatever they are called."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

from prosum.transforms import storage
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Contents, Meeting, Source, Track
from prosum.transforms.utterances.untimed import read_words

_EXCERPTS, _EXCERPT_BYTES = 8, 2**13
_FEWEST_WORDS = 20  # two meetings may well be "Thank you." and no more


def contents_of(source: Source, transcript: Meeting | None = None) -> Contents:
    """The transcript is read unless it is given. Of a recording, only excerpts are."""
    recordings = tuple(map(_recording, source.tracks))
    if source.transcript and not transcript:
        with suppress(InputError):
            transcript = read_words(source)
    if not transcript:
        return Contents(recordings)
    words = [token for line in transcript.tokens for token in line]
    spoken = " ".join(words).encode(errors="replace")
    timed = _digest([transcript.bounds.round(3).tobytes(), spoken])
    return Contents(recordings, timed, _digest([spoken]) if len(words) >= _FEWEST_WORDS else None)


def _recording(track: Track) -> str:
    size = track.file.size
    starts = range(0, size, max(size // _EXCERPTS, _EXCERPT_BYTES))
    excerpts = (storage.read_range(track.file, start, _EXCERPT_BYTES) for start in starts)
    return _digest([f"{size} {track.channel}".encode(), *excerpts])


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:24]

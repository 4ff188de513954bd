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
    parts = tuple(_recording(Track(file)) for t in source.tracks if t.later for file in t.files)
    if parts:  # its times are those of these very parts, in this order
        recordings = (_digest(map(str.encode, parts)),)
    if source.transcript and not transcript:
        with suppress(InputError):
            transcript = read_words(source)
    if not transcript:
        return Contents(recordings, parts=parts)
    words = [token for line in transcript.tokens for token in line]
    spoken = " ".join(words).encode(errors="replace")
    timed = _digest([transcript.bounds.round(3).tobytes(), spoken])
    said = _digest([spoken]) if len(words) >= _FEWEST_WORDS else None
    return Contents(recordings, timed, said, parts)


def _recording(track: Track) -> str:
    size = track.file.size
    starts = range(0, size, max(size // _EXCERPTS, _EXCERPT_BYTES))
    excerpts = (storage.read_range(track.file, start, _EXCERPT_BYTES) for start in starts)
    return _digest([f"{size} {track.channel}".encode(), *excerpts])


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:24]

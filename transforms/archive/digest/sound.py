"""The sound of a digest's lines: from each meeting's highlights, or else from its recording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from prosum.transforms import storage
from prosum.transforms.archive.documents import source_described
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.search.stored import Stored
from prosum.transforms.audio.headers import read_header
from prosum.transforms.audio.tracks import has_recordings
from prosum.transforms.core.errors import ProsumError
from prosum.transforms.core.records import (
    SAMPLE_RATE,
    Mask,
    Meeting,
    Samples,
    Source,
    Track,
    Utterance,
)
from prosum.transforms.core.reporting import log
from prosum.transforms.core.wording import plain
from prosum.transforms.outputs import highlights, reel
from prosum.transforms.outputs.names import HIGHLIGHTS

Span = tuple[float, float]
_PADDING = 0.15  # seconds that an encoder may add


def _mask(count: int, rows: Sequence[int]) -> Mask:
    return np.isin(np.arange(count), rows)


def _as_recorded(stored: Stored) -> Meeting:
    summary = stored.summary
    tracks = source_described(summary["source"]).tracks if "source" in summary else ()
    return Meeting(
        Source(stored.id, "", tracks),
        tuple(Utterance(line.start, line.end) for line in stored.lines),
        audio_seconds=summary["seconds"],
        removed=tuple(map(tuple, summary.get("removed", ()))),
    )


def _as_highlights(archive: Folder, stored: Stored, recorded: Meeting) -> Meeting | None:
    """The shown lines, timed in highlights.mp3, if that is as long as their clips should be."""
    file = storage.stat(archive.meeting(stored.id, HIGHLIGHTS))
    if not file or HIGHLIGHTS not in stored.summary["files"]:
        return None
    clips = reel.plan_clips(recorded, _mask(len(recorded), sorted(stored.shown)))
    if abs((read_header(file).seconds or 0) - clips[-1].until) > _PADDING:
        return None
    moved = tuple(
        Utterance(stored.lines[row].start + shift, stored.lines[row].end + shift)
        for row, shift in sorted(reel.shifts(clips).items())
    )
    source = replace(recorded.source, tracks=(Track(file),))
    return Meeting(source, moved, audio_seconds=clips[-1].until)


def _origins(
    archive: Folder, stored: Stored, lines: Sequence[Sequence[int]]
) -> Iterator[tuple[Meeting, dict[int, int]]]:
    """Where the lines can be heard, each place with its own number for each of their rows."""
    recorded, shown = _as_recorded(stored), stored.shown
    wanted = [rows for rows in lines if shown.issuperset(rows)]
    if wanted and (short := _as_highlights(archive, stored, recorded)):
        places = {row: place for place, row in enumerate(sorted(shown))}
        yield short, {row: places[row] for rows in wanted for row in rows}
        lines = [rows for rows in lines if rows not in wanted]
    # A file that has changed may have other speech at these times.
    if lines and recorded.source.tracks and has_recordings(recorded.source):
        yield recorded, {row: row for rows in lines for row in rows}


class Reel:
    """Gathers the clips of many meetings into one MP3."""

    def __init__(self, archive: Folder) -> None:
        self._archive, self._seconds = archive, 0.0
        self.spans: dict[tuple[str, int], Span] = {}  # by meeting and row

    def _sounds(self, stored: Stored, lines: Sequence[Sequence[int]]) -> Iterator[Samples]:
        for meeting, places in _origins(self._archive, stored, lines):
            clips = reel.plan_clips(meeting, _mask(len(meeting), list(places.values())))
            starts, ends = reel.with_margins(meeting)
            row_at = {place: row for row, place in places.items()}
            for clip, samples in zip(clips, highlights.sounds(meeting, clips), strict=True):
                shift = self._seconds - clip.start
                for at in clip.indices:
                    self.spans[stored.id, row_at[at]] = (starts[at] + shift, ends[at] + shift)
                self._seconds += len(samples) / SAMPLE_RATE
                yield samples

    def encode(self, lines: dict[Stored, list[list[int]]]) -> bytes:
        def sounds() -> Iterator[Samples]:
            for stored, own in lines.items():
                try:
                    yield from self._sounds(stored, own)
                except ProsumError as error:
                    log.warning("%s has no sound: %s", plain(stored.id), plain(str(error)))

        clips = sounds()
        first = next(clips, None)
        return b"" if first is None else highlights.encode(chain([first], clips))

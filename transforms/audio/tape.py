"""A meeting's tracks as 16 kHz samples, read forward only, so that little is held at a time."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import pairwise

import numpy as np

from prosum.transforms.audio import limits, pcm
from prosum.transforms.audio.blocks import (
    BLOCK_SECONDS,
    POWER_FRAME,
    Block,
    Damage,
    Planes,
    Request,
)
from prosum.transforms.audio.channels import mix_down, pick_tracks
from prosum.transforms.audio.headers import Header, read_header
from prosum.transforms.audio.isolation import borrowed_decoder
from prosum.transforms.audio.resampling import resample
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import SAMPLE_RATE, Part, Samples, Seconds, Track
from prosum.transforms.storage import File


class _Reel:
    """The decoded blocks of one sound track of a file."""

    def __init__(self, request: Request, items: Iterator[Block | Damage]) -> None:
        self.request = request
        self.reached = 0
        self.first_damage: Seconds | None = None
        self.powers: list[tuple[int, Samples]] = []  # from this frame on
        self._items = items
        self._held: deque[Block] = deque()

    def wind(self, start: float, end: float) -> None:
        """Decode as far as `end`, and forget what comes before `start`."""
        while True:
            while self._held and self._held[0].end <= start:
                self._held.popleft()
            if self.reached >= end or (item := next(self._items, None)) is None:
                return
            if isinstance(item, Block):
                self._held.append(item)
                self.powers.append(_powers(item))
                self.reached = max(self.reached, item.end)
            elif self.first_damage is None:
                self.first_damage = item.at

    def copy(self, start: int, end: int) -> Planes:
        """Silence stands wherever the file has no samples."""
        blocks = [block for block in self._held if block.start < end and block.end > start]
        if len(blocks) == 1 and blocks[0].start <= start and end <= blocks[0].end:
            return blocks[0].planes[:, start - blocks[0].start : end - blocks[0].start]
        planes = np.zeros((len(self.request.channels), end - start), dtype=np.float32)
        for block in blocks:
            first, last = max(start, block.start), min(end, block.end)
            part = block.planes[:, first - block.start : last - block.start]
            planes[:, first - start : last - start] = part
        return planes


def _powers(block: Block) -> tuple[int, Samples]:
    """The energy in each frame that the block touches."""
    first, lead = divmod(block.start, POWER_FRAME)
    planes = block.planes
    if lead or planes.shape[1] % POWER_FRAME:
        planes = np.pad(planes, ((0, 0), (lead, -block.end % POWER_FRAME)))
    frames = planes.reshape(len(planes), -1, POWER_FRAME)
    return first, np.einsum("cft,cft->f", frames, frames)


class Tape:
    def __init__(self, tracks: Sequence[Track], reels: list[_Reel]) -> None:
        self._tracks, self._reels = tracks, reels

    def read(self, start: int, end: int) -> list[Samples]:
        """Each track's samples: fewer if the meeting ends first. `start` may never go back."""
        end = max(start, min(end, self._wind(start, end)))
        rows = defaultdict(list)
        for reel in self._reels:
            for channel, row in zip(reel.request.channels, reel.copy(start, end), strict=True):
                rows[reel.request.file, channel].append(row)
        # Like channels, sound tracks that repeat each other, as a mix does, count once.
        sounds = {
            place: streams[0] if len(streams) == 1 else mix_down(np.stack(streams), SAMPLE_RATE)
            for place, streams in rows.items()
        }
        # Of a track's parts, each is silent outside its own time.
        places = ([(file, track.channel) for file in track.files] for track in self._tracks)
        return [mix([sounds[place] for place in own if place in sounds]) for own in places]

    def power(self, start: Seconds, end: Seconds) -> Samples:
        """For each POWER_FRAME of this time that was decoded, the energy of all tracks."""
        first = round(start * SAMPLE_RATE) // POWER_FRAME
        last = int(min(end * SAMPLE_RATE, max(reel.reached for reel in self._reels))) // POWER_FRAME
        power = np.zeros(max(last - first, 0), np.float32)
        for at, values in (each for reel in self._reels for each in reel.powers):
            part = power[max(at - first, 0) : max(at - first + len(values), 0)]
            part += values[max(first - at, 0) :][: len(part)]
        return power

    def run_out(self) -> int:
        """Decode the rest. Gives the place of the last sample's end, or 0 if there were none."""
        return self._wind(np.inf, np.inf)

    @property
    def damage(self) -> dict[str, Seconds]:
        """For each file with damage in what was read, by name, where it begins."""
        reels = (reel for reel in self._reels if reel.first_damage is not None)
        return {reel.request.file.name: reel.first_damage or 0 for reel in reels}

    def _wind(self, start: float, end: float) -> int:
        for reel in self._reels:
            reel.wind(start, end)
        return max(reel.reached for reel in self._reels)


def read_headers(tracks: Sequence[Track]) -> tuple[Header, ...]:
    limits.check_count(tracks[0].file, len(tracks), "its meeting has {} tracks")
    headers = []
    for part in dict.fromkeys(part for track in tracks for part in track.parts):
        header = read_header(part.file)
        end = header.seconds and part.start + header.seconds
        headers.append(replace(header, start=part.start, seconds=end))
    return tuple(headers)


def joined(files: Sequence[File]) -> Track:
    """Parts that follow each other. Each starts where the sound of the one before ends."""
    limits.check_count(files[0], len(files), "its meeting has {} parts")
    later, start = [], 0.0
    for file, following in pairwise(files):
        start = round(start + _seconds_of_sound(file), 3)
        limits.check_length(file, start)
        later.append(Part(following, start))
    return Track(files[0], later=tuple(later))


def _seconds_of_sound(file: File) -> Seconds:
    """A header can be wrong, but it tells where to begin looking for the end."""
    header = read_header(file)
    for start in (max((header.seconds or 0) - BLOCK_SECONDS, 0), 0):
        with open_tape([Track(file)], [header], [(start, np.inf)]) as tape:
            if samples := tape.run_out():
                return samples / SAMPLE_RATE
    raise InputError(f"{file.path}: holds no sound that can be decoded")


@contextmanager
def open_tape(
    tracks: Sequence[Track], headers: Sequence[Header], ranges: Sequence[tuple[Seconds, Seconds]]
) -> Iterator[Tape]:
    """Only the ranges are decoded. A file is decoded once, however many tracks it holds."""
    with ExitStack() as stack:
        decoder = None
        reels = []
        for header in headers:
            end = min((h.start for h in headers if h.start > header.start), default=np.inf)
            if not (own := _within(ranges, header.start, end)):
                continue
            channels = dict.fromkeys(t.channel for t in tracks if header.file in t.files)
            requests = [Request(header.file, tuple(channels), own)]
            if None in channels:  # a numbered channel is the main sound track's
                others = range(1, header.streams)
                requests += [Request(header.file, (None,), own, n) for n in others]
            for request in requests:
                if header.pcm:
                    items = resample(pick_tracks(pcm.decode(request, header.pcm), request))
                else:
                    decoder = decoder or stack.enter_context(borrowed_decoder())
                    items = decoder.decode(request)
                reels.append(_Reel(request, _later(items, header.start)))
        yield Tape(tracks, reels)


def _within(
    ranges: Sequence[tuple[Seconds, Seconds]], start: Seconds, end: Seconds
) -> tuple[tuple[Seconds, Seconds], ...]:
    """What falls in a part, on the part's own clock."""
    own = [
        (max(a - start, 0), min(b, end) - start)
        for a, b in ranges
        if a < end and (b > start or not start)
    ]
    if own and start:  # from a whole block, so that every span sees the same samples
        own[0] = (own[0][0] // BLOCK_SECONDS * BLOCK_SECONDS, own[0][1])
    return tuple(own)


def _later(items: Iterator[Block | Damage], by: Seconds) -> Iterator[Block | Damage]:
    for item in items:
        if isinstance(item, Block):
            yield item._replace(start=item.start + round(by * SAMPLE_RATE))
        else:
            yield Damage(item.at + by)


def mix(tracks: Sequence[Samples]) -> Samples:
    """Participants' tracks are added, so each voice keeps its level."""
    return sum(tracks[1:], tracks[0])

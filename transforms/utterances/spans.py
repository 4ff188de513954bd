"""Dividing a meeting into pieces of work that point at its audio."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from prosum.transforms.audio.headers import Header
from prosum.transforms.audio.tape import read_headers
from prosum.transforms.audio.tracks import tracks_of_speakers
from prosum.transforms.core.records import Floats, Indices, Meeting, Seconds, Source, Track
from prosum.transforms.speech.detection.sections import SECTION_SECONDS

Wants = Literal["speech", "voices", "prosody"]


@dataclass(frozen=True, eq=False)
class Span:
    """One or more whole sections of a meeting."""

    tracks: tuple[Track, ...]
    headers: tuple[Header, ...]
    start: Seconds
    end: Seconds  # infinite for the last span, since only decoding tells a recording's length
    wants: Wants
    # The transcript's utterances that start in it, as (start, end) rows, and the track to measure
    # each on. Without a transcript there are none, and speech is to be found.
    bounds: Floats | None = None
    on_track: Indices | None = None


def plan_spans(source: Source, transcript: Meeting | None, wants: Wants = "prosody") -> list[Span]:
    """Reads only headers. A file of unknown length makes a single span."""
    headers = read_headers(source.tracks)
    lengths = [header.seconds or 0 for header in headers]
    sections = max(round(max(lengths) / SECTION_SECONDS), 1) if all(lengths) else 1
    most = min(header.most_spans for header in headers)
    # Opening a compressed file again is worth it only for a longer span, or for costly work.
    size = 1 if math.isinf(most) else max(1 if wants == "voices" else 2, math.ceil(sections / most))
    edges = [*range(0, sections * SECTION_SECONDS, size * SECTION_SECONDS), math.inf]
    if transcript is None:
        return [Span(source.tracks, headers, start, end, wants) for start, end in pairwise(edges)]
    bounds, on_track = transcript.bounds, tracks_of_speakers(source.tracks, transcript)
    firsts = [0, *np.searchsorted(transcript.starts, edges[1:])]
    return [
        Span(source.tracks, headers, start, end, wants, bounds[first:last], on_track[first:last])
        for (start, end), (first, last) in zip(pairwise(edges), pairwise(firsts), strict=True)
    ]

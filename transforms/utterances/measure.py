"""One pass over a span: its speech, its voices and its prosody, as far as each is wanted."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosum.transforms.audio.blocks import BLOCK_SECONDS
from prosum.transforms.audio.tape import Tape, mix, open_tape
from prosum.transforms.audio.tracks import MIX
from prosum.transforms.core.records import (
    AUDIO_FEATURES,
    SAMPLE_RATE,
    Floats,
    Indices,
    Mask,
    Samples,
    Seconds,
)
from prosum.transforms.core.settings import Settings
from prosum.transforms.prosody.features import measure
from prosum.transforms.speech.detection.finding import find_utterances
from prosum.transforms.speech.detection.sections import SEAM_SECONDS, SECTION_SECONDS, sections
from prosum.transforms.speech.speakers.describing import Voices, describe
from prosum.transforms.speech.speakers.models import load_encoder
from prosum.transforms.utterances.spans import Span

LONGEST_MEASURED = 20 * 60  # seconds; an utterance is held in memory whole
_DOMINANT = 2 / 3  # of all tracks' energy
_BATCH_SAMPLES = 120 * SAMPLE_RATE


@dataclass(frozen=True, eq=False)
class Pass:
    """What was learned of a span. Its utterances are in time order."""

    bounds: Floats  # (start, end) rows
    on_track: Indices  # whose speech each is; MIX where no track stands out
    values: Floats | None  # a row for each utterance, a column for each of AUDIO_FEATURES
    voices: list[Voices]
    reached: Seconds  # how far there was sound to decode; 0 if the span had none
    damage: dict[str, Seconds]  # by file name, the first place that would not decode
    declared: Seconds  # the length that the headers give, if they know it
    power: Samples  # of the span itself, frame by frame


class _Slice(NamedTuple):
    start: Seconds
    end: Seconds
    track: int
    samples: Samples


def pass_over(span: Span, settings: Settings) -> Pass:
    """The span is decoded once."""
    places: list[tuple[Seconds, Seconds, int]] = []
    values = [np.empty((0, len(AUDIO_FEATURES)))]
    voices: list[Voices] = []
    with open_tape(span.tracks, span.headers, [needed(span)]) as tape:
        slices = _found(span, tape, settings, voices) if span.bounds is None else _given(span, tape)
        for batch in _batches(slices):
            places += [piece[:3] for piece in batch]
            if span.wants == "prosody":
                features = measure([piece.samples for piece in batch], settings.engine)
                values.append(np.column_stack([features[name] for name in AUDIO_FEATURES]))
        reached = tape.run_out() / SAMPLE_RATE
    table = np.array(places, dtype=float).reshape(-1, 3)
    return Pass(
        table[:, :2],
        table[:, 2].astype(np.int64),
        np.vstack(values) if span.wants == "prosody" else None,
        voices,
        reached,
        tape.damage,
        max((h.seconds or 0 for h in span.headers if not h.is_estimate), default=0),
        tape.power(span.start, span.end),
    )


def needed(span: Span) -> tuple[Seconds, Seconds]:
    """Whole blocks, with some to spare at each end, so that every span sees the same samples."""
    end = span.end + SEAM_SECONDS
    if span.bounds is not None:
        end = span.bounds[:, 1].max(where=is_measurable(span.bounds), initial=span.end)
    if math.isfinite(end):
        end = math.ceil((end + 0.5) / BLOCK_SECONDS) * BLOCK_SECONDS
    return max(span.start - BLOCK_SECONDS, 0), float(end)


def is_measurable(bounds: Floats) -> Mask:
    return bounds[:, 1] - bounds[:, 0] <= LONGEST_MEASURED


def _sample(time: Seconds) -> int:
    return max(round(time * SAMPLE_RATE), 0)


def _given(span: Span, tape: Tape) -> Iterator[_Slice]:
    assert span.bounds is not None and span.on_track is not None
    rows = zip(span.bounds.tolist(), span.on_track, is_measurable(span.bounds), strict=True)
    for (start, end), track, measurable in rows:
        tracks = tape.read(_sample(start), _sample(end if measurable else start))
        if track == MIX:
            yield _Slice(start, end, _dominant(tracks), mix(tracks))
        else:
            yield _Slice(start, end, track, tracks[track])


def _dominant(tracks: list[Samples]) -> int:
    if len(tracks) == 1:
        return 0
    energies = np.array([track @ track for track in tracks])
    return int(energies.argmax()) if energies.max() > _DOMINANT * energies.sum() else MIX


def _found(span: Span, tape: Tape, settings: Settings, voices: list[Voices]) -> Iterator[_Slice]:
    """A section's voices, where they are wanted and found, stand in for its utterances."""
    encoder = load_encoder(settings.speaker_model) if span.wants == "voices" else None
    for first, tracks in sections(tape, span.start, span.end):
        if encoder and (described := describe(tracks[0], first, encoder, settings.engine)):
            voices.append(described)
            continue
        for start, end, track in find_utterances(tracks):
            times = (first + start) / SAMPLE_RATE, (first + end) / SAMPLE_RATE
            yield _Slice(*times, track, tracks[track][start:end])


def _batches(slices: Iterable[_Slice]) -> Iterator[list[_Slice]]:
    batch: list[_Slice] = []
    size = 0
    for piece in slices:
        batch.append(piece)
        size += len(piece.samples)
        if size >= _BATCH_SAMPLES or piece.start - batch[0].start > SECTION_SECONDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch

"""What a worker reports of a section's voices. It holds no samples, and is never stored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import SAMPLE_RATE, Floats, Indices, Samples
from prosum.transforms.prosody.features import measure
from prosum.transforms.speech.detection.finding import runs_of, sure_speech
from prosum.transforms.speech.detection.hearing import hear
from prosum.transforms.speech.detection.network import FRAME
from prosum.transforms.speech.speakers.encoders import Encoder
from prosum.transforms.speech.speakers.pieces import Piece, Pieces, find_pieces
from prosum.transforms.speech.speakers.segmentation import STEP
from prosum.transforms.speech.speakers.spectra import framed

_FRAME_SECONDS = STEP / SAMPLE_RATE
_ENOUGH_ALONE = 20  # frames; a piece with fewer is heard through the other voice
_OVERLAPPED_SECONDS = 0.1  # what such a piece is then worth
_PITCH_BATCH = 40  # pieces


class Voices(NamedTuple):
    """Pieces of speech, of about two seconds and one voice each."""

    vectors: Samples
    pitches: Floats  # median, in Hz; NaN where there is none
    seconds: Floats  # of the voice alone
    stretches: Floats  # (start, end) rows: when the pieces are spoken
    owners: Indices  # the piece of each stretch
    same: Indices  # pairs of pieces that follow each other in what seemed one voice
    different: Indices  # pairs that seemed two voices
    pauses: Floats  # (start, end) rows, in which the detector hears nobody


def describe(samples: Samples, first: int, encoder: Encoder, engine: str) -> Voices | None:
    """The voices in a section that starts at this sample of its recording, if it has any."""
    if len(samples) < FRAME:
        return None
    heard = hear(samples)
    speech = sure_speech(samples, heard.probabilities)
    found = find_pieces(samples, heard)
    if not found.pieces:
        return None
    samples = samples - samples.mean()
    frames, steps = framed(samples), samples[: len(samples) // STEP * STEP].reshape(-1, STEP)
    clearest = [piece.alone if _is_clear(piece) else piece.frames for piece in found.pieces]
    seconds = [
        len(piece.alone) * _FRAME_SECONDS if _is_clear(piece) else _OVERLAPPED_SECONDS
        for piece in found.pieces
    ]
    runs = [_runs(piece.frames) for piece in found.pieces]
    batches = (
        [steps[rows].ravel() for rows in clearest[n : n + _PITCH_BATCH]]
        for n in range(0, len(clearest), _PITCH_BATCH)
    )
    return Voices(
        encoder.encode(frames[rows] for rows in clearest),
        np.concatenate([measure(batch, engine)["f0_median"] for batch in batches]),
        np.array(seconds),
        (np.vstack(runs) * STEP + first) / SAMPLE_RATE,
        np.repeat(np.arange(len(runs)), [len(each) for each in runs]),
        *_pairs(found),
        (speech.ravel()[1:-1].reshape(-1, 2) + first) / SAMPLE_RATE,
    )


def joined(sections: Sequence[Voices]) -> Voices:
    firsts = np.cumsum([0, *(len(section.seconds) for section in sections[:-1])])
    moved = [
        each._replace(owners=each.owners + n, same=each.same + n, different=each.different + n)
        for each, n in zip(sections, firsts, strict=True)
    ]
    return Voices(*map(np.concatenate, zip(*moved, strict=True)))


def _is_clear(piece: Piece) -> bool:
    return len(piece.alone) >= min(_ENOUGH_ALONE, len(piece.frames))


def _runs(frames: Indices) -> Indices:
    return runs_of(np.bincount(frames - frames[0]) > 0) + frames[0]


def _pairs(found: Pieces) -> tuple[Indices, Indices]:
    strands: dict[int, list[int]] = {}
    for number, piece in enumerate(found.pieces):
        strands.setdefault(piece.strand, []).append(number)
    same = [(number, number + 1) for strand in strands.values() for number in strand[:-1]]
    same += [(strands[old][-1], strands[new][0]) for old, new in found.same]
    different = [(a, b) for x, y in found.different for a in strands[x] for b in strands[y]]
    return np.array(same, np.int64).reshape(-1, 2), np.array(different, np.int64).reshape(-1, 2)

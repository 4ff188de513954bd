"""A section's speech in pieces of one voice each, and what is known of which belong together."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import Floats, Indices, Mask, Samples
from prosum.transforms.speech.detection.finding import runs_of, sure_speech
from prosum.transforms.speech.detection.hearing import Detection, highest_nearby, ramped
from prosum.transforms.speech.detection.network import FRAME
from prosum.transforms.speech.speakers.segmentation import STEP, VoiceWindow, windows

# In frames of 10 ms.
_USUAL, _SHORT = 180, 80  # the length of a piece; a shorter one joins the next, if that is near
_NEAR = 100
_LEEWAY = 35  # by which a cut between pieces moves to where it is quietest
_BLIP = 12  # less than this of a voice is no speech
_REACH = 50  # from what the detector is sure of, within which the network's word is taken
_MISSED = 40  # speech that only the detector hears, if it lasts this long, is kept too
_SHARED = 30  # that two windows must agree on, to join their voices


class Piece(NamedTuple):
    frames: Indices  # in which the voice talks
    alone: Indices  # those of them in which no other does
    strand: int  # pieces of one voice in one window share this


class Pieces(NamedTuple):
    pieces: list[Piece]
    same: list[tuple[int, int]]  # strands in neighbouring windows that share their speech
    different: list[tuple[int, int]]  # strands that one window tells apart


def find_pieces(samples: Samples, heard: Detection) -> Pieces:
    found = Pieces([], [], [])
    steps = samples[: len(samples) // STEP * STEP].reshape(-1, STEP)
    loudness = ramped(steps.std(axis=1).astype(float))
    is_speech = np.zeros(len(steps), dtype=bool)
    for start, end in sure_speech(samples, heard.probabilities) // STEP:
        is_speech[start:end] = True
    is_near_speech = _near(is_speech, _REACH)
    before: tuple[VoiceWindow, dict[int, int]] | None = None
    for window in windows(_levelled(samples, heard), is_speech):
        here = slice(window.start, window.start + window.talking.shape[1])
        talking = window.talking & is_near_speech[here]
        strands = _add_strands(window._replace(talking=talking), loudness[here], found.pieces)
        found.different.extend(combinations(strands.values(), 2))
        if before:
            found.same.extend(_continued(*before, window, strands))
        before = window, strands
        missed = (is_speech[here] & ~_near(talking.sum(axis=0) > 0, _BLIP))[window.own]
        for start, end in runs_of(missed) + window.start + window.own.start:
            if end - start >= _MISSED:
                strand, parts = len(found.pieces), _divided(np.arange(start, end), loudness)
                found.pieces.extend(Piece(part, part, strand) for part in parts)
    return found


def _near(flags: Mask, reach: int) -> Mask:
    return highest_nearby(flags.astype(float), reach) > 0


def _levelled(samples: Samples, heard: Detection) -> Samples:
    """With faint speech lifted, which the network would not hear beside a loud voice."""
    lifts = heard.lifts ** ramped(_near(heard.probabilities > 0.5, 6).astype(float))
    gains = np.repeat(lifts.astype(np.float32), FRAME)
    return (samples - samples.mean()) * np.pad(gains, (0, len(samples) - len(gains)), "edge")


def _add_strands(window: VoiceWindow, loudness: Floats, pieces: list[Piece]) -> dict[int, int]:
    """The strand of each voice that talks in the window. It is numbered by its first piece."""
    strands = {}
    is_alone = window.talking.sum(axis=0) == 1
    for voice, talking in enumerate(window.talking):
        frames = np.flatnonzero(talking[window.own]) + window.own.start
        if len(frames) and talking.sum() >= _BLIP:
            strands[voice] = strand = len(pieces)
            pieces += [
                Piece(part + window.start, part[is_alone[part]] + window.start, strand)
                for part in _divided(frames, loudness)
            ]
    return strands


def _divided(frames: Indices, loudness: Floats) -> Iterator[Indices]:
    """At pauses where possible, since a change of speaker that was missed is likeliest there."""
    groups: list[Indices] = []
    for run in np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1):
        if groups and min(len(groups[-1]), len(run)) < _SHORT and run[0] - groups[-1][-1] < _NEAR:
            run = np.r_[groups.pop(), run]
        groups.append(run)
    for group in groups:
        even = np.linspace(0, len(group), round(len(group) / _USUAL) + 1).astype(int)[1:-1]
        nearby = even[:, None] + np.arange(-_LEEWAY, _LEEWAY + 1)
        yield from np.split(group, even - _LEEWAY + loudness[group[nearby]].argmin(axis=1))


def _continued(
    before: VoiceWindow,
    strands_before: dict[int, int],
    window: VoiceWindow,
    strands: dict[int, int],
) -> Iterator[tuple[int, int]]:
    earlier = before.talking[:, window.start - before.start :]
    later = window.talking[:, : earlier.shape[1]]
    for old, old_strand in strands_before.items():
        for new, strand in strands.items():
            both, either = (earlier[old] & later[new]).sum(), (earlier[old] | later[new]).sum()
            if both >= max(_SHARED, 0.6 * either):
                yield old_strand, strand

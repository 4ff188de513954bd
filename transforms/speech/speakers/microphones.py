"""Someone who changes microphone stops being one speaker just when they start being another."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations

import numpy as np

from prosum.transforms.core.records import SAMPLE_RATE, Floats, Samples, Track, Utterance
from prosum.transforms.speech.speakers.likeness import likeness
from prosum.transforms.speech.speakers.prints import clips_of, sounds_of, voice_print
from prosum.transforms.speech.speakers.turns import numbered

_SAME_PERSON = 0.15  # less than a name needs, since there are few pairs to choose among
_MINGLED = 0.1  # of either's talk, that may lie in the other's time
_LEAST_SECONDS = 20
_TELEPHONE, _NARROW = (
    (300, 3400),
    1e-5,
)  # its band in Hz; the most of its power that is above 4.5 kHz


def reunited(turns: tuple[Utterance, ...], tracks: Sequence[Track]) -> tuple[Utterance, ...]:
    """A little of the recording is read again, but only for speakers who never take turns."""
    bounds = np.reshape([turn[:2] for turn in turns], (-1, 2))
    labels = np.array([turn.speaker for turn in turns])
    talk = {label: bounds[labels == label] for label in dict.fromkeys(labels.tolist())}
    eras = {label: _era(own) for label, own in talk.items() if np.diff(own).sum() >= _LEAST_SECONDS}
    pairs = [(a, b) for a, b in permutations(eras, 2) if eras[a][1] < eras[b][0]]
    if not pairs:
        return turns
    clips = {label: own for label, own in clips_of(turns).items() if label in np.ravel(pairs)}
    alike = _likenesses(sounds_of(tracks, clips), pairs)
    formerly: dict[str | None, str] = {}
    for earlier, later in sorted(alike, key=alike.__getitem__, reverse=True):
        if alike[earlier, later] >= _SAME_PERSON and earlier not in formerly.values():
            formerly.setdefault(later, earlier)

    def first(label: str | None) -> str | None:
        return first(formerly[label]) if label in formerly else label

    return numbered(turn._replace(speaker=first(turn.speaker)) for turn in turns)


def _likenesses(
    sounds: Mapping[str, Samples], pairs: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], float]:
    """If one of a pair is on a telephone, the other is heard as through one too."""
    is_narrow = {label: _is_narrow(sound) for label, sound in sounds.items()}

    @cache
    def print_of(label: str, narrowed: bool) -> Floats | None:
        return voice_print(_narrowed(sounds[label]) if narrowed else sounds[label])

    alike = {}
    for pair in (pair for pair in pairs if sounds.keys() >= set(pair)):
        narrowed = is_narrow[pair[0]] != is_narrow[pair[1]]
        first, second = (print_of(label, narrowed) for label in pair)
        if first is not None and second is not None:
            alike[pair] = likeness(first[None], second[None]).item()
    return alike


def _is_narrow(sound: Samples) -> bool:
    """By the median, as a piece or two may be from before the change."""
    seconds = sound[: len(sound) // SAMPLE_RATE * SAMPLE_RATE].reshape(-1, SAMPLE_RATE)
    power = np.abs(np.fft.rfft(seconds * np.hanning(SAMPLE_RATE))) ** 2
    shares = power[:, 4500:].sum(axis=1) / (power.sum(axis=1) + 1e-20)
    return bool(len(shares) and np.median(shares) < _NARROW)


def _narrowed(sound: Samples) -> Samples:
    size = 1 << len(sound).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    spectrum = np.fft.rfft(sound, size) * ((hertz > _TELEPHONE[0]) & (hertz < _TELEPHONE[1]))
    return np.fft.irfft(spectrum)[: len(sound)].astype(np.float32)


def _era(own: Floats) -> Floats:
    """When most of this talk begins and ends."""
    spoken = np.r_[0, np.diff(own)[:, 0].cumsum()]
    shares = np.repeat(spoken, 2)[1:-1] / spoken[-1]
    return np.interp([_MINGLED, 1 - _MINGLED], shares, own.ravel())

"""Rebuild the bundled cohort of voice prints from the tuning voices, and choose thresholds on them.

python -m benchmarks.speakers.cohort [--keep]

With --keep, only the thresholds are worked out again. Each pair of prints is scored by a cohort
that holds neither voice.
"""

import sys
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.signal import resample_poly

from benchmarks.common import audio_folder, decode
from benchmarks.speakers.channels import drawn, through
from benchmarks.speakers.recordings import TUNING
from benchmarks.speakers.simulation import people, readers
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Indices
from prosum.transforms.speech.speakers.likeness import COHORT, Cohort
from prosum.transforms.speech.speakers.prints import voice_print

_LONGEST = 20 * SAMPLE_RATE
_CHANNELS = {10: 4, 9: 2, 11: 2}  # for each length, in tenths: played slower, a voice is another
_FOLDS = 6


def _prints() -> Iterator[tuple[Floats | None, int, int]]:
    """Each with its voice, whose hundreds are the person, and the half of their speech, or -1."""
    random = np.random.default_rng(2)
    voices = [*people(TUNING).values(), *readers(are_held_out=False).values()]
    for person, voice in enumerate(voices):
        for length, channels in _CHANNELS.items():
            for half, sound in enumerate(np.array_split(resample_poly(voice, length, 10), 2)):
                for start in random.integers(max(len(sound) - _LONGEST, 1), size=channels):
                    heard = through(drawn(random), sound[start : start + _LONGEST], random)
                    yield voice_print(heard), 100 * person + length, half
    sentences = sorted((audio_folder().parent / "languages").glob("*.ogg"))
    for person, sound in enumerate(map(decode, sentences), len(voices)):
        for _ in range(3):
            yield voice_print(through(drawn(random), sound, random)), 100 * person, -1
    # Without these, any two clean recordings would seem alike.
    for person, voice in enumerate(voices):
        for length in _CHANNELS:
            for half, sound in enumerate(np.array_split(resample_poly(voice, length, 10), 2)):
                yield voice_print(sound[:_LONGEST]), 100 * person + length, half
    for person, sound in enumerate(map(decode, sentences), len(voices)):
        yield voice_print(sound), 100 * person, -1


def _thresholds(prints: Floats, voices: Indices, halves: Indices) -> None:
    persons, alike = voices // 100, np.zeros((len(prints), len(prints)))
    for folds in combinations(range(_FOLDS), 2):
        out = np.isin(persons % _FOLDS, folds) & (halves >= 0)
        alike[np.ix_(out, out)] = Cohort(prints[~out], voices[~out]).likeness(*[prints[out]] * 2)
    pairs = (halves[:, None] == 0) & (halves == 1) & (voices[:, None] % 100 == voices % 100)
    same, others = (alike[pairs & ((persons[:, None] == persons) == is_one)] for is_one in (1, 0))
    print(f"{len(same)} pairs of one voice, {len(others)} of two")
    for share in (0.02, 0.01, 0.005, 0.002, 0.001, 0.0004):
        least = np.quantile(others, 1 - share)
        print(f"  above {least:.3f}: {share:.2%} of strangers, {np.mean(same > least):.0%} of own")


def main() -> None:
    if "--keep" not in sys.argv:
        made, voices, halves = zip(*(row for row in _prints() if row[0] is not None), strict=True)
        np.savez_compressed(COHORT, prints=np.float16(made), voices=voices, halves=halves)
    with np.load(COHORT) as stored:
        _thresholds(stored["prints"].astype(float), stored["voices"], stored["halves"])


if __name__ == "__main__":
    main()

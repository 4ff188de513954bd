"""Sounds to test with, and the whole way from a file to a measured meeting."""

import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

import pipeline
from benchmarks.common import decode
from benchmarks.encoding import match
from prosum.transforms import storage
from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.records import SAMPLE_RATE, Source, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.utterances.assemble import assemble, with_prosody
from prosum.transforms.utterances.measure import pass_over
from prosum.transforms.utterances.spans import plan_spans
from tests.builders import source_of, stored

RATE = SAMPLE_RATE


@cache
def _sample():
    sound = decode(Path(pipeline.__file__).parent / "assets" / "sample.ogg")
    return np.round(sound / np.abs(sound).max() * 2**14) / np.float32(2**15)


def speech(seconds, start=0):
    """The demo's synthetic meeting, repeated as needed, in values that 16 bits hold exactly."""
    return np.resize(np.roll(_sample(), -round(start * RATE)), round(seconds * RATE))


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE)).astype(np.float32)


def save(path, *channels, rate=RATE, **options):
    soundfile.write(path, np.column_stack(channels), rate, **options)
    return path


def sound_of(path, start=0, end=10**5):
    (clip,) = read_clips([Track(stored(path))], [(start, end)])
    return clip


def measured(recording, transcript=None):
    """Spans and their results are pickled and reordered, as they are between workers."""
    source = recording if isinstance(recording, Source) else source_of(recording)
    spans = pickle.loads(pickle.dumps(plan_spans(source, transcript)))
    parts = [pass_over(span, Settings()) for span in reversed(spans)][::-1]
    parts = pickle.loads(pickle.dumps(parts))
    return with_prosody(replace(assemble(source, transcript, parts), source=source), parts)


def assert_same_sound(clip, original, within=0.002):
    late, likeness = match(clip, original)
    assert abs(late) <= within
    assert likeness > 0.9
    assert 0.85 < np.linalg.norm(clip) / np.linalg.norm(original) < 1.15


def watch_reads(monkeypatch, before=lambda start: None):
    """The size of each ranged read from now on. `before` may raise, as storage does."""
    sizes = []
    read_range = storage.read_range

    def watched(file, start, size):
        before(start)
        data = read_range(file, start, size)
        sizes.append(len(data))
        return data

    monkeypatch.setattr(storage, "read_range", watched)
    return sizes

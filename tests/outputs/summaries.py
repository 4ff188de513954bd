"""Summaries with a known choice, and recordings in which every utterance can be told apart."""

import io
import zipfile

import av
import numpy as np
import soundfile

from benchmarks.encoding import add_sound
from prosum.transforms.core.records import SAMPLE_RATE, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.summary.composing import compose
from tests.builders import meeting_of

# What a transcript or a file name might hold that means something in HTML, Markdown or WebVTT.
MARKUP = '<img src=x onerror="alert(1)"></script> **b** [a](b) `c` &amp; {{ 7*7 }} $body --> \\'


def summary_of(rows, chosen, *formats, source=None, **fields):
    """The utterances `chosen`, ranked in that order."""
    meeting = rows if hasattr(rows, "utterances") else meeting_of(rows, source)
    scores = np.zeros(len(meeting))
    scores[list(chosen)] = np.arange(len(chosen), 0, -1)
    ranking = Ranking(scores, by_score(scores), **fields)
    return compose(meeting, ranking, Settings(formats=formats), scores > 0)


def unpacked(data):
    """A file's bytes or, for a Word file, those of all its parts."""
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return b"".join(map(package.read, package.namelist()))


def pitch_of(index):
    return 300 + 100 * index


def tones(rows, amplitudes=None, one_pitch=False):
    """Sound in which utterance `index` is a tone at `pitch_of(index)`."""
    samples = np.zeros(round((max(row[1] for row in rows) + 1) * SAMPLE_RATE), np.float32)
    for index, (start, end, *_) in enumerate(rows):
        own = np.arange(round(start * SAMPLE_RATE), round(end * SAMPLE_RATE))
        times = own / SAMPLE_RATE
        envelope = np.clip(np.minimum(times - start, end - times) / 0.01, 0, 1)
        wave = np.sin(2 * np.pi * pitch_of(0 if one_pitch else index) * times)
        samples[own] += (amplitudes[index] if amplitudes else 0.1) * envelope * wave
    return samples


def write_tones(path, rows, amplitudes=None):
    soundfile.write(path, tones(rows, amplitudes), SAMPLE_RATE)
    return path


def write_film(path, rows, rate, pictures="libx264", sound="aac", **options):
    """A video of the same tones, in which each picture shows its number as 16 bars."""
    width, height = options.get("size", (128, 16))
    samples = tones(rows, one_pitch=options.get("one_pitch", False))
    skipped = round(options.get("pictures_from", 0) * rate)
    with av.open(str(path), "w", container_options={"max_interleave_delta": "0"}) as container:
        container.metadata["title"] = "Confidential"
        video = container.add_stream(
            pictures, rate, {"g": "50", "threads": "1"}, width=width, height=height
        )
        if "rotation" in options:
            video.set_display_rotation(options["rotation"])
        voice = add_sound(container, sound)
        for first in range(0, len(samples), SAMPLE_RATE):
            wave = av.AudioFrame.from_ndarray(
                samples[None, first:][:, :SAMPLE_RATE], "fltp", "mono"
            )
            wave.sample_rate, wave.pts = SAMPLE_RATE, first
            container.mux(voice.encode(wave))
        planes = np.full((height * 3 // 2, width), 128, np.uint8)
        for number in range(int(len(samples) / SAMPLE_RATE * rate) + 1 - skipped):
            planes[:height] = np.repeat(16 + 219 * (number >> np.arange(16) & 1), width // 16)
            frame = av.VideoFrame.from_ndarray(planes.copy(), "yuv420p")
            frame.pts = number + skipped
            container.mux(video.encode(frame))
        container.mux([*video.encode(None), *voice.encode(None)])
    return path


def number_in(picture):
    bars = picture[len(picture) // 2].reshape(16, -1).mean(axis=1)
    return int((bars > 128) @ (1 << np.arange(16)))


def decoded(mp3):
    with av.open(io.BytesIO(mp3)) as container:
        return np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])


def heard(samples):
    """For each 10 ms, the index of the utterance whose tone sounds, or -1."""
    frames = samples[: len(samples) // 160 * 160].reshape(-1, 160)
    indices = np.abs(np.fft.rfft(frames)).argmax(axis=1) - 3
    return np.where(frames.std(axis=1) > 0.02, indices, -1)

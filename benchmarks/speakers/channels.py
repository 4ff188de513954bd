"""Simulated ways from a mouth to a recording: a room, a microphone, noise, a codec and a level."""

import io
from typing import NamedTuple

import av
import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve, firwin2

from prosum.transforms.core.records import SAMPLE_RATE, Samples

# As the container, the codec, its sampling rate and its bit rate.
CODECS = {
    "none": None,
    "opus": ("ogg", "libopus", 16_000, 16_000),
    "mp3": ("mp3", "libmp3lame", 16_000, 24_000),
    "aac": ("adts", "aac", 16_000, 32_000),
    "telephone": ("wav", "pcm_mulaw", 8_000, 64_000),
}
_HERTZ = np.array([0, 60, 125, 250, 500, 1000, 2000, 3400, 5000, 8000])
_TELEPHONE = np.array([-60, -50, -35, -6, 0, 0, 0, -3, -60, -60])  # decibels at those


class Channel(NamedTuple):
    decay: float  # seconds in which the room's echo falls by 60 dB
    directness: float  # decibels of the direct sound over the echo
    response: tuple[float, ...]  # the microphone's decibels at _HERTZ
    clearness: float  # decibels of the speech over the noise
    codec: str
    level: float  # decibels


def drawn(random: Generator, codec: str | None = None) -> Channel:
    """From a headset in a quiet room to a laptop across a bare one."""
    slope = random.normal(0, 1.5) * np.log2(np.maximum(_HERTZ, 60) / 1000)
    bass = -12 * np.maximum(np.log2(random.uniform(40, 220) / np.maximum(_HERTZ, 30)), 0)
    return Channel(
        random.uniform(0.15, 0.7),
        random.uniform(0, 20),
        tuple(slope + bass + random.normal(0, 2.5, len(_HERTZ))),
        random.uniform(15, 40),
        codec or str(random.choice(list(CODECS))),
        random.uniform(-12, 6),
    )


def through(channel: Channel, samples: Samples, random: Generator) -> Samples:
    times = np.arange(round(channel.decay * SAMPLE_RATE)) / SAMPLE_RATE
    echo = random.normal(size=len(times)) * 10 ** (-3 * times / channel.decay) * (times > 0.003)
    echo *= 10 ** (-channel.directness / 20) / np.linalg.norm(echo)
    echo[0] = 1
    sound = fftconvolve(samples, echo)[: len(samples)]
    noise = fftconvolve(random.normal(size=len(sound)), 0.9 ** np.arange(64), "same")
    sound = sound / sound.std() + noise / noise.std() * 10 ** (-channel.clearness / 20)
    decibels = np.add(channel.response, _TELEPHONE * (channel.codec == "telephone"))
    sound = fftconvolve(sound, firwin2(513, _HERTZ, 10 ** (decibels / 20), fs=SAMPLE_RATE), "same")
    sound *= 0.05 * 10 ** (channel.level / 20) / sound.std()
    return _coded(sound.clip(-1, 1).astype(np.float32), channel.codec)


def _coded(samples: Samples, name: str) -> Samples:
    if not (codec := CODECS[name]):
        return samples
    file, frame = io.BytesIO(), av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(file, "w", codec[0]) as container:
        options = {"compression_level": "0"} if name == "opus" else {}
        stream = container.add_stream(codec[1], codec[2], options, layout="mono", bit_rate=codec[3])
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    resampler = av.AudioResampler("fltp", "mono", SAMPLE_RATE)
    with av.open(file, "r") as container:
        frames = [*container.decode(audio=0), None]
        parts = [part.to_ndarray()[0] for each in frames for part in resampler.resample(each)]
    return np.resize(np.concatenate(parts, dtype=np.float32), len(samples))

"""Simulated meeting audio: a corpus meeting's true turns, filled with other people's real speech.

The timing and the overlaps are the meeting's own. The words and the prosody are not, each voice
comes from a recording of its own, and a voice repeats once its speech is used up.
"""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from benchmarks.speakers.recordings import HELD_OUT, STEP, TUNING, Recording, recording, speaking
from prosum.transforms.core.intervals import union
from prosum.transforms.core.records import SAMPLE_RATE, Meeting, Samples, Utterance
from training.ranker.conditions import spoken_words

_FRAME = round(STEP * SAMPLE_RATE)
_LEAST_SECONDS = 15  # of a voice's own speech
_LEVEL, _NOISE = 0.05, 0.001
_FADE = np.linspace(0, 1, _FRAME, dtype=np.float32)


@cache
def voices() -> list[Samples]:
    """Each person's speech without pauses: held-out voices first, and of those the amplest."""
    found = []
    for names in (HELD_OUT, TUNING):
        parts = defaultdict(list)
        for source in map(recording, names):
            talking = speaking(source.turns, source.seconds)
            is_alone = np.sum(list(talking.values()), axis=0) == 1
            frames = np.resize(source.samples, (len(is_alone), _FRAME))
            levels = np.convolve(frames.std(axis=1), np.ones(15), "same")
            for speaker, talks in talking.items():
                own = talks & is_alone
                if own.any():
                    own &= levels > 0.1 * np.percentile(levels[own], 90)
                    parts[speaker].append(frames[own].ravel() * (_LEVEL / frames[own].std()))
        found += sorted(map(np.concatenate, parts.values()), key=len, reverse=True)
    return [voice for voice in found if len(voice) >= _LEAST_SECONDS * SAMPLE_RATE]


def simulated(corpus: Meeting) -> Recording:
    """Whoever talks most gets the first voice. Past the last, voices are shared."""
    said, random = spoken_words(corpus), np.random.default_rng(0)
    sound = random.standard_normal(round((corpus.seconds + 1) * SAMPLE_RATE), np.float32) * _NOISE
    turns = []
    for number, (speaker, _) in enumerate(Counter(one.speaker for one in said).most_common()):
        voice, used = voices()[number % len(voices())], 0
        own = union(np.array([one.word[:2] for one in said if one.speaker == speaker]), bridged=0.1)
        for start, end in np.round(own * SAMPLE_RATE).astype(int):
            if end - start > 2 * _FRAME:
                part = voice.take(np.arange(used, used := used + end - start), mode="wrap")
                part[:_FRAME] *= _FADE
                part[-_FRAME:] *= _FADE[::-1]
                sound[start:end] += part
                turns.append(Utterance(start / SAMPLE_RATE, end / SAMPLE_RATE, speaker))
    return Recording(corpus.source.id, sound, sorted(turns))

"""Simulated meeting audio: a corpus meeting's true turns, filled with other people's real speech.

The timing and the overlaps are the meeting's own. The words and the prosody are not, each voice
comes from a recording of its own, and a voice repeats once its speech is used up.
"""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from benchmarks.common import audio_folder, decode
from benchmarks.speakers.channels import drawn, through
from benchmarks.speakers.recordings import HELD_OUT, STEP, TUNING, Recording, recording, speaking
from prosum.transforms.core.intervals import union
from prosum.transforms.core.records import SAMPLE_RATE, Mask, Meeting, Samples, Utterance
from training.ranker.conditions import spoken_words

_FRAME = round(STEP * SAMPLE_RATE)
_LEAST_SECONDS = 15  # of a voice's own speech
_LEVEL, _NOISE = 0.05, 0.001
_FADE = np.linspace(0, 1, _FRAME, dtype=np.float32)


@cache
def people(names: tuple[str, ...]) -> dict[str, Samples]:
    """Each person's speech in these recordings, without pauses, and the amplest first."""
    parts = defaultdict(list)
    for source in map(recording, names):
        talking = speaking(source.turns, source.seconds)
        is_alone = np.sum(list(talking.values()), axis=0) == 1
        for speaker, talks in talking.items():
            if (talks & is_alone).any():
                parts[str(speaker)].append(_without_pauses(source.samples, talks & is_alone))
    found = {name: np.concatenate(own) for name, own in parts.items()}
    ordered = sorted(found.items(), key=lambda item: len(item[1]), reverse=True)
    return {name: own for name, own in ordered if len(own) >= _LEAST_SECONDS * SAMPLE_RATE}


@cache
def readers(are_held_out: bool) -> dict[str, Samples]:
    """By READER-CHAPTER. Every other reader is held out, and so are those with two chapters."""
    paths = sorted((audio_folder().parent / "voices").glob("*.ogg"))
    chapters = Counter(path.stem.partition("-")[0] for path in paths)
    tuning = [reader for reader, count in chapters.items() if count == 1][::2]
    own = [path for path in paths if (path.stem.partition("-")[0] in tuning) != are_held_out]
    sounds = {path.stem: decode(path) for path in own}
    return {
        name: _without_pauses(sound, np.ones(len(sound) // _FRAME, dtype=bool))
        for name, sound in sounds.items()
    }


def _without_pauses(samples: Samples, own: Mask) -> Samples:
    frames = np.resize(samples, (len(own), _FRAME))
    levels = np.convolve(frames.std(axis=1), np.ones(15), "same")
    own = own & (levels > 0.1 * np.percentile(levels[own], 90))
    return frames[own].ravel() * (_LEVEL / frames[own].std())


def simulated(corpus: Meeting) -> Recording:
    """In the voices of real meetings and calls, the held-out ones first, as they were recorded."""
    voices = [*people(HELD_OUT).values(), *people(TUNING).values()]
    return _filled(corpus, [[voice] for voice in voices], corpus.seconds)


def varied(corpus: Meeting, number: int, is_held_out: bool, seconds: float) -> Recording:
    """In readers' voices. For an even number all share a room, a microphone and a codec. For an
    odd one each has their own, and whoever talks second most changes theirs half way.
    """
    random = np.random.default_rng([number, is_held_out])
    voices = list({name.partition("-")[0]: v for name, v in readers(is_held_out).items()}.values())
    shared, heard = drawn(random), []
    for place, voice in enumerate(
        random.permutation(len(voices))[: len(set(corpus.speaker_codes))]
    ):
        if number % 2:
            channels = [drawn(random) for _ in range(1 + (place == 1))]
        else:
            channels = [shared._replace(level=random.uniform(-9, 3))]
        heard.append([through(channel, voices[voice], random) for channel in channels])
    return _filled(corpus, heard, min(seconds, corpus.seconds))


def _filled(corpus: Meeting, voices: list[list[Samples]], seconds: float) -> Recording:
    """Whoever talks most gets the first voice, in each of its forms for an equal time. Past the
    last, voices are shared.
    """
    said = [one for one in spoken_words(corpus) if one.word.end <= seconds]
    random = np.random.default_rng(0)
    sound = random.standard_normal(round((seconds + 1) * SAMPLE_RATE), np.float32) * _NOISE
    turns = []
    for number, (speaker, _) in enumerate(Counter(one.speaker for one in said).most_common()):
        forms, used = voices[number % len(voices)], 0
        own = union(np.array([one.word[:2] for one in said if one.speaker == speaker]), bridged=0.1)
        for start, end in np.round(own * SAMPLE_RATE).astype(int):
            if end - start > 2 * _FRAME:
                voice = forms[start * len(forms) // len(sound)]
                part = voice.take(np.arange(used, used := used + end - start), mode="wrap")
                part[:_FRAME] *= _FADE
                part[-_FRAME:] *= _FADE[::-1]
                sound[start:end] += part
                turns.append(Utterance(start / SAMPLE_RATE, end / SAMPLE_RATE, speaker))
    return Recording(corpus.source.id, sound, sorted(turns))

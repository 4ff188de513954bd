"""A voice print: how one speaker sounds, from under a minute of their speech.

It is always the bundled encoder's, whichever model told the speakers apart, so that one list of
people serves every meeting.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.intervals import union
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Samples, Track, Utterance
from prosum.transforms.speech.speakers.encoders import TRAINED_FRAMES, encoded
from prosum.transforms.speech.speakers.segmentation import STEP
from prosum.transforms.speech.speakers.spectra import framed, slaney_mels

MODEL = "resemblyzer-1"  # change it whenever prints change: those that are stored then name nobody
LEAST_SECONDS = 10
_ENOUGH_SECONDS = 48
_SHORTEST_CLIP, _LONGEST_CLIP = 1.0, 6.0
_QUIET = 0.1  # of the loud frames' level, below which there is a pause
_POWER = 0.52  # in all bands together, at which the encoder hears best
# The logarithm of speech's usual power in each band, and how far a band is moved towards it.
_USUAL = np.interp(
    range(40), [0, 1, 5, 13, 19, 29, 38, 39], [-3.8, -2.3, -2.6, -5.3, -5.9, -7.8, -9.6, -10.5]
)
_MOST_GAIN, _TELEPHONE_BANDS = 4, slice(3, 28)


def clips_of(lines: Sequence[Utterance]) -> dict[str, Floats]:
    """For each speaker who talks enough: stretches in which they talk alone, evenly spread."""
    bounds = np.reshape([line[:2] for line in lines], (-1, 2))
    edges, speakers = np.unique(bounds), np.array([line.speaker or "" for line in lines])
    parts = np.column_stack([edges[:-1], edges[1:]])

    def under_way(rows: Floats) -> Floats:
        begun, over = (np.searchsorted(np.sort(times), parts.mean(axis=1)) for times in rows.T)
        return begun - over

    found, talking = {}, under_way(bounds)
    for speaker in filter(None, dict.fromkeys(speakers.tolist())):
        own = under_way(bounds[speakers == speaker])
        cuts = [
            np.linspace(start, end, int(np.ceil((end - start) / _LONGEST_CLIP)) + 1)
            for start, end in union(parts[(own > 0) & (own == talking)])
            if end - start >= _SHORTEST_CLIP
        ]
        clips = np.reshape(
            [each[n : n + 2] for each in cuts for n in range(len(each) - 1)], (-1, 2)
        )
        if (seconds := np.diff(clips).sum()) >= LEAST_SECONDS:
            # A short line is the likeliest to be someone else's, or only a laugh.
            lengths = np.diff(clips)[:, 0]
            longest = np.sort(lengths)[::-1]
            enough = longest[np.searchsorted(longest.cumsum(), min(_ENOUGH_SECONDS, seconds - 0.1))]
            clips = clips[lengths >= min(enough, _LONGEST_CLIP / 2)]
            count = min(int(np.ceil(_ENOUGH_SECONDS / np.diff(clips).mean())), len(clips))
            found[speaker] = clips[np.linspace(0, len(clips) - 1, count).astype(int)].round(3)
    return found


def sounds_of(tracks: Sequence[Track], clips: Mapping[str, Floats]) -> dict[str, Samples]:
    """Each speaker's clips, end to end. Only they are decoded."""
    wanted = sorted((a, b, speaker) for speaker in clips for a, b in clips[speaker].tolist())
    sounds: dict[str, list[Samples]] = {speaker: [] for speaker in clips}
    heard = read_clips(tracks, [(start, end) for start, end, _ in wanted])
    for (*_, speaker), sound in zip(wanted, heard, strict=True):
        sounds[speaker].append(sound)
    return {speaker: np.concatenate(own) for speaker, own in sounds.items()}


def prints_of(tracks: Sequence[Track], clips: Mapping[str, Floats]) -> dict[str, Floats]:
    """Whoever cannot be heard in their clips is left out."""
    prints = {speaker: voice_print(own) for speaker, own in sounds_of(tracks, clips).items()}
    return {speaker: each for speaker, each in prints.items() if each is not None}


def voice_print(samples: Samples) -> Floats | None:
    """The mean of the encoder's vectors, as recorded and with the microphone's tone evened out."""
    if len(samples) < LEAST_SECONDS / 2 * SAMPLE_RATE:
        return None
    frames = framed(samples - samples.mean())
    levels = np.convolve(frames.std(axis=1), np.ones(15), "same")
    mels = slaney_mels(frames[levels > _QUIET * np.percentile(levels, 90)])
    if len(mels) * STEP < LEAST_SECONDS / 2 * SAMPLE_RATE:
        return None
    gains = _USUAL - np.log(mels.mean(axis=0) + 1e-20)
    gains = np.exp((gains - np.median(gains[_TELEPHONE_BANDS])).clip(-_MOST_GAIN, _MOST_GAIN))
    starts = np.linspace(0, len(mels) - TRAINED_FRAMES, -(-len(mels) // TRAINED_FRAMES))
    pieces = mels[starts.astype(int)[:, None] + np.arange(TRAINED_FRAMES)]
    views = []
    for view in (pieces, pieces * gains):
        view = view * (_POWER / (view.sum(axis=2).mean(axis=1)[:, None, None] + 1e-20))
        views.append(encoded(list(view.astype(np.float32))).mean(axis=0))
    return np.mean(views, axis=0, dtype=float)

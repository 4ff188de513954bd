"""Giving utterances the words that the recognizer hears in them."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from prosum.transforms.audio.tracks import MIX, tracks_of_speakers
from prosum.transforms.core.intervals import covers, overlaps, union
from prosum.transforms.core.records import (
    UNHEARD,
    Floats,
    Indices,
    Mask,
    Meeting,
    Source,
    Track,
    Utterance,
    Word,
)
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import In, Out, Spread
from prosum.transforms.core.wording import length
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.speech.recognition.listening import listen
from prosum.transforms.speech.recognition.turns import turns_of
from prosum.transforms.speech.recognition.windows import REACH

_STRETCH_SECONDS = 180  # of speech, at most: enough to fill a batch
_RECUT = 1.0  # seconds
_WORTH_TELLING = 2.0  # seconds without words; less is a cough or a mumble


class Stretch(NamedTuple):
    """Some speech for one worker to listen to."""

    source: Source
    track: int
    turns: Floats
    done: Floats  # by a run that was killed


@dataclass
class Recognizing(Spread[In, Out]):
    """A step that gives words to some of a meeting's utterances.

    Those with text keep it, and only what the `cache` folder lacks is listened to.
    """

    settings: Settings
    cache: str | None = None
    share = 0.5

    @abstractmethod
    def wanted(self, item: In) -> tuple[Meeting, Mask | bool] | None:
        """The meeting, and which of its utterances."""

    def split(self, item: In) -> list[Stretch]:
        wanted = self.wanted(item)
        return _stretches(*wanted, self.settings, self.cache) if wanted else []

    def work(self, stretch: Stretch) -> WordCache:
        source, track, turns, done = stretch
        # What a killed run has left of this stretch keeps its own file.
        name = f"-{track}-{turns[0, 0]:09.2f}-{np.diff(done).sum():.2f}"
        part = WordCache(self.cache, source, self.settings, name)
        listen(tracks_for(source, track), turns, done, self.settings, part.heard(track), part)
        return part

    def with_words(self, meeting: Meeting, rows: Mask | bool, parts: list[WordCache]) -> Meeting:
        if not (wanted := _to_hear(meeting, rows)).any():
            return meeting
        known = WordCache(self.cache, meeting.source, self.settings).load()
        known.gather(parts)
        return _given_words(meeting, wanted, known)


def _wordless(meeting: Meeting) -> Mask:
    return np.array([not utterance.text for utterance in meeting.utterances])


def _to_hear(meeting: Meeting, rows: Mask | bool) -> Mask:
    return rows & _wordless(meeting) & bool(meeting.source.tracks)


def by_track(meeting: Meeting, wanted: Mask) -> Iterator[tuple[int, Indices, Floats]]:
    """A speaker with a track of their own is heard on it, clear of the others."""
    on_track = tracks_of_speakers(meeting.source.tracks, meeting)
    for track in np.unique(on_track[wanted]).tolist():
        rows = np.flatnonzero(on_track == track)
        yield track, rows, meeting.bounds[rows]


def tracks_for(source: Source, track: int) -> tuple[Track, ...]:
    return source.tracks if track == MIX else (source.tracks[track],)


def _turns(meeting: Meeting, rows: Indices) -> Floats:
    speakers = meeting.speaker_codes[rows]
    return turns_of(meeting.bounds[rows], speakers, _wordless(meeting)[rows])


def _stretches(
    meeting: Meeting, asked: Mask | bool, settings: Settings, cache: str | None
) -> list[Stretch]:
    wanted = _to_hear(meeting, asked)
    if not wanted.any():
        return []
    source, stretches = meeting.source, []
    finished = WordCache(cache, source, settings).load(with_parts=False)
    begun = WordCache(cache, source, settings).load()
    for track, rows, bounds in by_track(meeting, wanted):
        missing = bounds[wanted[rows] & ~covers(finished.heard(track).times, *bounds.T)]
        turns, done = _turns(meeting, rows), begun.heard(track).times
        turns = turns[[(overlaps(missing, *turn) > 0).any() for turn in turns]]
        stretches += [
            Stretch(source, track, share, done)
            for share in _even_shares(turns)
            if not covers(done, *share.T).all()
        ]
    return stretches


def _even_shares(turns: Floats) -> list[Floats]:
    """Of about one length and in an even number, so that workers finish together."""
    lengths = turns[:, 1] - turns[:, 0]
    count = math.ceil(2 * lengths.sum() / _STRETCH_SECONDS)
    count = count if count < 2 else 2 * math.ceil(count / 4)
    numbers = (lengths.cumsum() - lengths / 2) * count // lengths.sum()
    return [turns[numbers == number] for number in np.unique(numbers)]


def with_known_words(meeting: Meeting, cache: str) -> tuple[Meeting, float]:
    """Earlier runs' words, and the share of the wordless speech that they heard. Needs no model."""
    wordless = _to_hear(meeting, True)
    if not wordless.any():
        return meeting, 0.0
    known, wanted = WordCache.of_any_model(cache, meeting.source), wordless.copy()
    for track, rows, bounds in by_track(meeting, wanted):
        # The meeting may have been cut in other places since.
        heard = union(known.heard(track).times + np.array([-_RECUT, _RECUT]))
        wanted[rows] &= covers(heard, *bounds.T)
    share = meeting.durations[wanted].sum() / max(meeting.durations[wordless].sum(), 1e-9)
    return _given_words(meeting, wanted, known), share


def _given_words(meeting: Meeting, wanted: Mask, known: WordCache) -> Meeting:
    utterances, removed = list(meeting.utterances), np.reshape(meeting.removed, (-1, 2))
    asked, unheard = wanted | [utterance.recognized for utterance in utterances], 0.0
    for track, rows, bounds in by_track(meeting, asked):
        heard = (w for w in known.heard(track).words if not (overlaps(removed, *w[:2]) > 0).any())
        for place, words in share_out(heard, bounds).items():
            if wanted[row := rows[place]]:
                utterances[row] = _with_words(utterances[row], [w for w in words if w.text])
            unheard += asked[row] * sum(w.end - w.start for w in words if not w.text)
    added = {row for row in np.flatnonzero(wanted).tolist() if utterances[row].text}
    added_text = tuple(sorted(added.union(meeting.added_text)))
    caveats = meeting.caveats
    if not meeting.cut_by:  # sentences no longer span the gaps
        caveats = tuple(caveat for caveat in caveats if not caveat.endswith(UNHEARD))
        caveats += (f"{length(unheard)} {UNHEARD}",) if unheard >= _WORTH_TELLING else ()
    return replace(meeting, utterances=tuple(utterances), added_text=added_text, caveats=caveats)


def share_out(words: Iterable[Word], bounds: Floats) -> dict[int, list[Word]]:
    """Each word to one row of `bounds`: the one it overlaps most, and of equals the longest.

    When people talk at once, the recognizer follows whoever holds the floor.
    """
    longest_first = np.argsort(bounds[:, 0] - bounds[:, 1], kind="stable")
    candidates = bounds[longest_first]
    shares = defaultdict(list)
    for word in words:
        shared = overlaps(candidates, word.start, word.end)
        if shared[best := shared.argmax()] >= -REACH:
            shares[int(longest_first[best])].append(word)
    return shares


def _with_words(utterance: Utterance, words: list[Word]) -> Utterance:
    text = "".join(word.text for word in words).strip()
    if not any(character.isalnum() for character in text):
        return utterance
    times = np.clip([word[:2] for word in words], utterance.start, utterance.end).tolist()
    timed = (Word(start, end, w.text.strip()) for (start, end), w in zip(times, words, strict=True))
    return utterance._replace(text=text, words=tuple(timed), recognized=True)

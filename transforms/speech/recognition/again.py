"""Hearing some lines a second time, with an accurate model that is too dear for all of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from prosum.transforms.audio.clips import read_clips
from prosum.transforms.core.intervals import covers, overlaps, union
from prosum.transforms.core.records import SAMPLE_RATE, Floats, Mask, Meeting, Source, Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition import comparing
from prosum.transforms.speech.recognition.cache import WordCache, middles_of
from prosum.transforms.speech.recognition.models import load_model
from prosum.transforms.speech.recognition.steps import by_track, share_out, tracks_for
from prosum.transforms.speech.recognition.windows import (
    SPLICE,
    WINDOW_SECONDS,
    Window,
    excerpts_of,
    pack,
)
from prosum.transforms.text.codes import language_code

if TYPE_CHECKING:
    from prosum.transforms.speech.recognition.whisper import Whisper

_CONTEXT = 0.2  # seconds on either side, as a line's times are estimates
_BRIDGED = 0.8  # seconds; lines this close are heard as they were said
_PADDING, _SHORTEST = 2.0, 10.0  # seconds
_STYLE = "Well, I think so. Shall we go on?"  # Whisper writes as its prompt is written
_MOST_TERMS = 24  # in a prompt


class Errand(NamedTuple):
    """A window's worth of lines, for one worker."""

    source: Source
    track: int
    language: str | None  # None has the model judge it
    clips: Floats
    lines: Floats  # the bounds of those that are asked for
    draft: list[Word]  # all that the first hearing had in the clips
    terms: tuple[str, ...]  # that may be listened for
    likely: list[str]  # those of them that must be


def cache_for(meeting: Meeting, settings: Settings, folder: str | None) -> WordCache:
    return _cache(meeting.source, settings, folder).load()


def _cache(source: Source, settings: Settings, folder: str | None, part: str = "") -> WordCache:
    own = replace(settings, asr_model=settings.accurate_model)
    return WordCache(folder, source, own, part, hearing="again")


def _vocabulary(meeting: Meeting, settings: Settings) -> tuple[str, ...]:
    """The glossary's terms, and the speakers' names: whole, and as they are used in talk."""
    labels = dict.fromkeys(utterance.speaker for utterance in meeting.utterances)
    names = [name for name in map(meeting.name_of, labels) if name]
    names = [name for name in names if not any(map(str.isdigit, name))]  # not "Speaker 2"
    parts = [part for name in names for part in name.split() if part.istitle() and len(part) > 2]
    return tuple(dict.fromkeys([*settings.glossary.terms, *names, *parts]))


def _heard_lines(
    meeting: Meeting, known: WordCache, wanted: Mask
) -> Iterator[tuple[int, int, list[Word] | None]]:
    """Each wanted line that has recognized words, its track, and its second hearing if any."""
    wanted = wanted & [u.recognized and bool(u.words) for u in meeting.utterances]
    removed = np.reshape(meeting.removed, (-1, 2))
    for track, rows, bounds in by_track(meeting, wanted & bool(meeting.source.tracks)):
        heard = known.heard(track)
        words = [w for w in heard.words if not (overlaps(removed, *w[:2]) > 1e-3).any()]
        homes = {w[:2]: n for n, row in enumerate(rows) for w in meeting.utterances[row].words}
        strays = share_out((word for word in words if word[:2] not in homes), bounds)
        homes |= {word[:2]: place for place, own in strays.items() for word in own}
        shares = defaultdict(list)
        for word in words:
            shares[homes.get(word[:2])].append(word)
        is_heard = covers(heard.times, *bounds.T)
        for place in np.flatnonzero(wanted[rows]).tolist():
            yield int(rows[place]), track, shares[place] if is_heard[place] else None


def errands(meeting: Meeting, wanted: Mask, settings: Settings, known: WordCache) -> list[Errand]:
    """For the lines that were not heard again yet, or not with a term that sounds like them."""
    terms, usual = _vocabulary(meeting, settings), language_code(meeting.tokens)
    groups: dict[tuple[int, str | None], dict[int, list[str]]] = defaultdict(dict)
    for row, track, heard in _heard_lines(meeting, known, wanted):
        line = meeting.utterances[row]
        likely = comparing.terms_like(terms, line.words, heard or ())
        tried = (covers(known.heard(track, t).times, *np.array(line[:2])) for t in likely)
        if heard is None or not all(tried):
            language = settings.asr_language or language_code([meeting.tokens[row]]) or usual
            groups[track, language][row] = likely
    found = []
    on_track = {track: rows for track, rows, _ in by_track(meeting, wanted)}
    for (track, language), likely_in in groups.items():
        words = sorted(w for row in on_track[track] for w in meeting.utterances[row].words)
        for rows in _windowfuls(meeting, list(likely_in)):
            clips = _clips(meeting, rows)
            is_in = covers(clips, *[middles_of(words)] * 2)
            found.append(
                Errand(
                    meeting.source,
                    track,
                    # The words of a line tell English for sure, and else only what goes together.
                    settings.asr_language or (language if language == "en" else None),
                    clips,
                    union(meeting.bounds[rows]),
                    [word for word, each in zip(words, is_in, strict=True) if each],
                    terms,
                    [term for row in rows for term in likely_in[row]],
                )
            )
    return found


def _clips(meeting: Meeting, rows: Sequence[int]) -> Floats:
    """No sound that was struck is heard."""
    clips = union(meeting.bounds[rows] + [-_CONTEXT, _CONTEXT], bridged=_BRIDGED - 2 * _CONTEXT)
    edges = np.r_[0, np.ravel(meeting.removed), np.inf].reshape(-1, 2)
    kept = np.concatenate([clips.clip(start, end) for start, end in edges])
    return kept[kept[:, 1] > kept[:, 0] + 0.01]


def _windowfuls(meeting: Meeting, rows: list[int]) -> list[list[int]]:
    """As few as can hold them: the longest runs of lines are packed first."""

    def seconds(rows: list[int]) -> float:
        return float((np.diff(_clips(meeting, rows)) + SPLICE).sum())

    runs = [[rows[0]]]
    for before, row in pairwise(rows):
        is_next = meeting.starts[row] - meeting.ends[before] < _BRIDGED
        if not is_next or seconds([*runs[-1], row]) > WINDOW_SECONDS:
            runs.append([])
        runs[-1].append(row)
    windows: list[list[int]] = []
    room: list[float] = []
    for length, run in sorted(((seconds(run), run) for run in runs), reverse=True):
        place = next((n for n, left in enumerate(room) if left >= length), len(room))
        if place == len(room):
            windows.append([])
            room.append(WINDOW_SECONDS)
        windows[place] += run
        room[place] -= length
    return [sorted(window) for window in windows if seconds(window)]


def hear(errand: Errand, settings: Settings, folder: str | None) -> WordCache:
    """Raises a TransientError if the model is not to be had."""
    model = cast("Whisper", load_model(settings.accurate_model or ""))
    name = f"-{errand.track}-{errand.clips[0, 0]:09.2f}-{np.diff(errand.clips).sum():.2f}"
    part = _cache(errand.source, settings, folder, name)
    clips = read_clips(tracks_for(errand.source, errand.track), errand.clips.tolist())
    excerpts = [
        excerpt
        for clip, start in zip(clips, errand.clips[:, 0].tolist(), strict=True)
        if len(clip)
        for excerpt in excerpts_of(clip, start, np.array([[0, len(clip) / SAMPLE_RATE]]))
    ]
    for window in pack(excerpts):
        for term, words in _decodings(model, window, errand):
            is_own = covers(errand.lines, *[middles_of(words)] * 2)
            part.heard(errand.track, term).words += [words[n] for n in np.flatnonzero(is_own)]
            part.heard(errand.track, term).times = errand.lines
    part.heard(errand.track).times = errand.lines
    part.save()
    return part


def _decodings(
    model: "Whisper", window: Window, errand: Errand
) -> Iterator[tuple[str, list[Word]]]:
    """The words, under no term. Then for each likely term, where it is heard if listened for."""
    draft = [w for w in errand.draft if (overlaps(window.bounds, *w[:2]) >= 0).any()]
    seconds = len(window.samples) / SAMPLE_RATE

    def decoded(prompt: str = "") -> list[Word]:
        chances = {errand.language: 1.0} if errand.language else model.languages_in(encoded)
        pieces = model.decode(encoded, max(chances, key=chances.__getitem__), prompt) or []
        return comparing.timed_as(draft, comparing.whole_words(list(window.in_recording(pieces))))

    # A window that is not full is first tried short, which may set the model repeating itself.
    padding = max(_PADDING, _SHORTEST - seconds)
    encoded = model.encode(window.samples, padding)
    words = decoded()
    if seconds + padding < WINDOW_SECONDS and not comparing.is_close(draft, words):
        encoded = model.encode(window.samples)
        words = decoded()
    if errand.language == "en" and comparing.is_bare(words):
        styled = decoded(_STYLE)
        words = styled if comparing.is_close(words, styled) else words
    yield "", words
    likely = list(dict.fromkeys(comparing.terms_like(errand.terms, draft, words) + errand.likely))
    steered = decoded(", ".join(likely[:_MOST_TERMS]) + ".") if likely else []
    yield from ((term, comparing.mentions(term, steered)) for term in likely)


def hearings(meeting: Meeting, settings: Settings, known: WordCache) -> dict[int, list[Word]]:
    """By row, the words of every line that has been heard again to any use."""
    terms, found = _vocabulary(meeting, settings), {}
    for row, track, heard in _heard_lines(meeting, known, np.ones(len(meeting), dtype=bool)):
        line = meeting.utterances[row]
        if heard and (words := comparing.checked(line.words, heard, line.end - line.start)):
            said = {
                term: own
                for term in known.terms(track)
                if term in terms
                and (own := [w for w in known.heard(track, term).words if _is_in(w, *line[:2])])
            }
            found[row] = comparing.with_terms(words, said)
    return found


def _is_in(word: Word, start: float, end: float) -> bool:
    return start <= (word.start + word.end) / 2 <= end

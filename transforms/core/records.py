"""The records that pass between steps. They point at audio and never hold samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prosum.transforms.core.files import File
from prosum.transforms.core.words import split_words, tokens

Seconds = float
Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Samples = NDArray[np.float32]  # mono, at SAMPLE_RATE, full scale is 1
Lines = Sequence[tuple[Seconds, int]]  # of a file: where each starts, and its number
Columns = Mapping[str, Floats]  # a value for each utterance; NaN where it is undefined

SAMPLE_RATE = 16_000
MAX_HOURS = 48  # of one meeting
# Ends the caveat that comes and goes with recognized words.
UNHEARD = "of speech has no words: it is unclear, or in a language that no model at hand knows."

AUDIO_FEATURES = (
    "phonation_time",
    "syllables",
    "pauses",
    "speaking_rate",
    "articulation_rate",
    "f0_min",
    "f0_max",
    "f0_mean",
    "f0_median",
    "f0_range",
    "intensity_min",
    "intensity_max",
    "intensity_mean",
    "intensity_median",
    "intensity_range",
    "energy",
)
RAW_FEATURES = ("duration", *AUDIO_FEATURES, "seconds_per_word", "seconds_per_letter")


@dataclass(frozen=True)
class Part:
    """One of the files of a recording that was stopped and started again."""

    file: File
    start: Seconds  # in the meeting


@dataclass(frozen=True)
class Track:
    """A recording, or one participant's part of it."""

    file: File
    channel: int | None = None  # from 0; None takes the whole file
    speaker: str | None = None
    later: tuple[Part, ...] = ()  # where the recording goes on in other files

    def __post_init__(self) -> None:
        later: Sequence[Any] = self.later
        if isinstance(later, list):  # as summary.json holds them
            parts = tuple(Part(File(**part["file"]), part["start"]) for part in later)
            object.__setattr__(self, "later", parts)

    @property
    def parts(self) -> tuple[Part, ...]:
        return (Part(self.file, 0), *self.later)

    @property
    def files(self) -> tuple[File, ...]:
        return tuple(part.file for part in self.parts)


@dataclass(frozen=True)
class Source:
    """The files of one meeting."""

    id: str  # safe as a relative path
    origin: str  # where it lives, less the extension: unchanged when a transcript is added
    tracks: tuple[Track, ...] = ()
    transcript: File | None = None
    transcript_part: str | None = None  # which recording in an RTTM or STM, or file in a zip
    script: File | None = None  # text with no times, which may be an untimed transcript
    title: str | None = None
    date: str | None = None  # ISO 8601, with or without a time
    notes: tuple[str, ...] = ()
    date_is_guess: bool = False  # the name can be read as another day too

    @property
    def files(self) -> tuple[File, ...]:
        named = (*(f for track in self.tracks for f in track.files), self.transcript, self.script)
        return tuple(dict.fromkeys(file for file in named if file))

    @property
    def is_untimed(self) -> bool:
        return bool(self.script and not self.tracks)

    @property
    def paths(self) -> list[str]:
        return [file.path for file in self.files]


class Kinds(NamedTuple):
    """Which kinds of file may be among some meetings. The graph leaves out steps for the others."""

    recordings: bool = True
    transcripts: bool = True  # beside a recording
    scripts: bool = True

    @classmethod
    def among(cls, sources: Sequence[Source]) -> "Kinds":
        heard = [source for source in sources if source.tracks]
        return cls(
            bool(heard), any(s.transcript or s.script for s in heard), any(s.script for s in heard)
        )


class Word(NamedTuple):
    start: Seconds
    end: Seconds
    text: str


class Utterance(NamedTuple):
    start: Seconds
    end: Seconds
    speaker: str | None = None
    text: str | None = None
    topic: str | None = None  # only when the input gives it
    words: tuple[Word, ...] = ()  # only when their times are known
    line: int | None = None  # in the transcript, for messages
    recognized: bool = False  # the text is a speech recognizer's
    heard_again: bool = False  # and is that of a second, accurate hearing

    def within(self, earliest: Seconds, latest: Seconds) -> "Utterance":
        """With its times, and its words' times, kept between these."""

        def clipped(time: Seconds) -> Seconds:
            return min(max(time, earliest), latest)

        words = tuple(Word(clipped(start), clipped(end), text) for start, end, text in self.words)
        return self._replace(start=clipped(self.start), end=clipped(self.end), words=words)


@dataclass(frozen=True, eq=False)
class Labels:
    """What people chose from a meeting."""

    references: Mask  # a row for each reference summary, a column for each utterance
    relevance: Floats | None = None
    decisions: tuple[tuple[str, ...], ...] | None = None  # the decisions each utterance supports
    actions: tuple[tuple[str, ...], ...] | None = None  # and the action items

    def take(self, rows: Indices) -> "Labels":
        relevance = None if self.relevance is None else self.relevance[rows]
        links = (
            each and tuple(each[row] for row in rows) for each in (self.decisions, self.actions)
        )
        return Labels(self.references[:, rows], relevance, *links)


class Contents(NamedTuple):
    """Digests of what a meeting's files hold."""

    recordings: tuple[str, ...] = ()
    transcript: str | None = None  # its times and words
    words: str | None = None  # which another export of it has too
    parts: Sequence[str] = ()  # of a joined recording: the same speech, but at other times

    @classmethod
    def of(cls, stored: Sequence[Any]) -> "Contents":
        return cls(tuple(stored[0]), *stored[1:])

    @property
    def digests(self) -> list[str]:
        """Meetings that share any of these hold the same speech."""
        return list(
            filter(None, [*(self.recordings or [self.transcript]), self.words, *self.parts])
        )


class Correction(NamedTuple):
    """An edit that changes only what is shown, at its place in the meeting as it is now."""

    kind: str  # replace, rename, retype, assign, dismiss, decision, action, done or reopen
    start: Seconds = 0
    end: Seconds = 0
    text: str | None = None
    words: Mapping[str, str] = {}  # old and new; or an action's owner and due
    id: str = ""  # of the outcome that it is about


class Revision(NamedTuple):
    """Better words for a line than those that it was read or first heard with."""

    text: str  # with the glossary's spellings
    heard: str | None = None  # by the accurate model
    words: tuple[Word, ...] = ()  # of that hearing


class Matches(NamedTuple):
    """Whom on the list of people a meeting's found speakers sound like, by the speaker's label."""

    people: str = ""  # that list's version
    clear: Mapping[str, str] = {}
    doubtful: Mapping[str, str] = {}

    @classmethod
    def of(cls, summary: Mapping[str, Any]) -> "Matches":
        return cls(**summary.get("voice_matches", {}))

    def outdated(self) -> "Matches":
        return self._replace(people="outdated")


class Edited(NamedTuple):
    """What the owner's edits have done to a meeting."""

    source: Source  # as it was before them
    edits: tuple[str, ...] = ()  # their names
    strikes: tuple[str, ...] = ()  # of those that took lines away
    names: Mapping[str, str] = {}  # by the speaker's label
    corrections: tuple[Correction, ...] = ()
    utterances: tuple[Utterance, ...] = ()  # as they were, once names and corrections are in
    by_voice: Mapping[str, str] = {}  # those of the `names` that the owner did not give
    suggested: Mapping[str, str] = {}  # names that are too doubtful to be given


@dataclass(frozen=True, eq=False)
class Meeting:
    """A meeting's utterances, in time order, and all that is known about them."""

    source: Source
    utterances: tuple[Utterance, ...]
    # Measured, or given by a table: any of AUDIO_FEATURES, and columns named `ratio_*`.
    measured: Columns = field(default_factory=dict)
    labels: Labels | None = None
    audio_seconds: Seconds | None = None
    notes: tuple[str, ...] = ()  # what the user should know about how it was read
    added_text: tuple[int, ...] = ()  # the rows that were given recognized words after measuring
    unmeasured: tuple[int, ...] = ()  # the rows whose prosody is yet to be measured
    cut_by: str | None = None  # the recognizer whose sentences replaced the measured utterances
    ends_estimated: bool = False  # the transcript gives only starts
    speakers_found: bool = False  # by their voices, rather than named by the input
    caveats: tuple[str, ...] = ()  # for every reader of the summary, so they name no file
    # The owner's edits. No utterance overlaps a removed stretch, and no margin may reach into one.
    removed: tuple[tuple[Seconds, Seconds], ...] = ()
    pinned: tuple[int, ...] = ()  # the rows that every summary takes
    edited: Edited | None = None
    matches: Matches = field(default_factory=Matches)
    contents: Contents = field(default_factory=Contents)
    inputs: Mapping[str, Any] = field(default_factory=dict)  # all that measuring it depended on
    written: Mapping[str, Any] = field(default_factory=dict)  # its minutes, as they are stored
    lines: Lines = ()  # only if it has no times, and they were made up from its words
    revisions: Mapping[str, Revision] | None = None  # by line; None until stored ones are read
    shift: Seconds | None = None  # added to the transcript's own times; None if they are not used

    def __len__(self) -> int:
        return len(self.utterances)

    def take(self, rows: Indices) -> "Meeting":
        """Only these utterances, in this order."""
        place = {row: place for place, row in enumerate(rows.tolist())}
        return replace(
            self,
            utterances=tuple(self.utterances[row] for row in place),
            measured={name: values[rows] for name, values in self.measured.items()},
            labels=self.labels and self.labels.take(rows),
            added_text=tuple(place[row] for row in self.added_text if row in place),
            unmeasured=tuple(sorted(place[row] for row in self.unmeasured if row in place)),
            pinned=tuple(place[row] for row in self.pinned if row in place),
        )

    def name_of(self, label: str | None) -> str | None:
        return self.edited.names.get(label, label) if self.edited and label else label

    def without_added_text(self) -> "Meeting":
        utterances = list(self.utterances)
        for row in self.added_text:
            utterances[row] = utterances[row]._replace(text=None, words=(), recognized=False)
        caveats = tuple(caveat for caveat in self.caveats if not caveat.endswith(UNHEARD))
        return replace(self, utterances=tuple(utterances), added_text=(), caveats=caveats)

    @cached_property
    def starts(self) -> Floats:
        return np.array([utterance.start for utterance in self.utterances], dtype=float)

    @cached_property
    def ends(self) -> Floats:
        return np.array([utterance.end for utterance in self.utterances], dtype=float)

    @property
    def bounds(self) -> Floats:
        return np.column_stack([self.starts, self.ends])

    @cached_property
    def durations(self) -> Floats:
        return self.ends - self.starts

    @property
    def seconds(self) -> Seconds:
        return self.audio_seconds or float(self.ends.max())

    @cached_property
    def word_counts(self) -> Floats:
        return np.array([len(split_words(u.text or "")) for u in self.utterances], dtype=float)

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [tokens(utterance.text or "") for utterance in self.utterances]

    @cached_property
    def speaker_codes(self) -> Indices:
        """Speakers numbered in order of appearance. The unknown speaker counts as one."""
        codes: dict[str | None, int] = {}
        return np.array([codes.setdefault(u.speaker, len(codes)) for u in self.utterances])

    @cached_property
    def has_text(self) -> bool:
        """Most of the speech has words. A few transcribed highlights do not count."""
        with_words = self.word_counts > 0
        return bool(with_words.all() or self.durations[with_words].sum() > self.durations.sum() / 2)

    @property
    def sizes(self) -> Floats:
        """How much of the meeting each utterance is: its words or, with no text, its seconds."""
        return self.word_counts if self.has_text else self.durations

    @property
    def has_speakers(self) -> bool:
        return any(utterance.speaker is not None for utterance in self.utterances)

    @cached_property
    def features(self) -> Columns:
        """All of RAW_FEATURES, then any other measured columns."""
        undefined = np.full(len(self), np.nan)
        letters = np.array([len("".join(words).replace("'", "")) for words in self.tokens])

        def seconds_per(counts: Floats) -> Floats:
            return np.divide(self.durations, counts, out=undefined.copy(), where=counts > 0)

        return {
            **dict.fromkeys(RAW_FEATURES, undefined),
            **self.measured,
            "duration": self.durations,
            "seconds_per_word": seconds_per(self.word_counts),
            "seconds_per_letter": seconds_per(letters),
        }


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: Floats  # finite; higher is more important
    order: Indices  # every utterance once, in the order of selection, whatever the budget
    used: tuple[str, ...] = ()  # of "timing", "speakers", "prosody", "text", "cue words", "labels"
    feature_weights: Mapping[str, float] = field(default_factory=dict)  # the walk's prosody nodes
    # A reason in plain words -> how much it lifts each utterance; 0 where it is not true.
    reasons: Columns = field(default_factory=dict)
    # The chance that each utterance states one; NaN or None where that cannot be judged.
    decision_scores: Floats | None = None
    action_scores: Floats | None = None
    noted_scores: Floats | None = None  # that minutes would point at it for one

    @cached_property
    def ranks(self) -> Indices:
        """Each utterance's place in the order, from 1."""
        return np.argsort(self.order) + 1


@dataclass(frozen=True)
class Failure:
    """A meeting that was not summarized."""

    id: str
    file: str
    cause: str
    # "input" stands until the files change; "stray" was never a meeting; the others are retried.
    kind: Literal["input", "stray", "conflict", "transient", "internal"] = "input"
    is_new: bool = True  # the run before did not fail in this way

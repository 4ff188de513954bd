"""A corpus meeting as users would bring it: as captions, recognized words or detected speech.

Each condition is cut from the corpus's word times by the product's own segmentation.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from prosum.transforms.core.records import (
    SAMPLE_RATE,
    Floats,
    Indices,
    Labels,
    Meeting,
    Seconds,
    Utterance,
    Word,
)
from prosum.transforms.core.words import tokens
from prosum.transforms.speech.detection.finding import padded
from prosum.transforms.speech.detection.pauses import PauseRules, cut_at_pauses
from prosum.transforms.summary.quality import Links
from prosum.transforms.text.english import FILLERS
from prosum.transforms.transcripts.cues import CueRules, utterances_from_cues, word_cue
from training.ranker.roughening import misheard

CUE_SECONDS = (5, 25)  # a caption closes at the first act's end past a length drawn from this range
CUE_PAUSE: Seconds = 2.0
SHORTEST_CUE: Seconds = 4.0  # a quicker exchange stays in one caption, under one name
BACKCHANNEL = 1  # words; captions leave out a lone "yeah"
SHARED_ROOMS = 0.25  # of meetings, in which all but one caller speak under one name
DIARIZER_PAUSE: Seconds = 0.3  # a diarizer bridges shorter silences
HIDDEN_PAUSE: Seconds = 0.25  # an AMI word that overruns by more than this hides a pause
DETECTOR_LAG: Seconds = 0.2  # how long after a word the detector still hears speech, as measured


@dataclass(frozen=True)
class Rules:
    pauses: PauseRules = PauseRules()
    cues: CueRules = CueRules()


@dataclass(frozen=True, eq=False)
class Example:
    """A meeting in one condition, with the truth that the condition may hide."""

    meeting: Meeting
    words: Floats  # how many words each utterance holds
    chosen: Floats  # how many of them the annotators chose, as a mean over references

    @property
    def targets(self) -> Floats:
        return self.chosen / np.maximum(self.words, 1)


class Said(NamedTuple):
    word: Word
    speaker: str | None
    act: int  # the corpus utterance it belongs to


def acts(corpus: Meeting, rules: Rules) -> Example:
    """The corpus's own dialogue acts."""
    assert corpus.labels is not None
    chosen = corpus.word_counts * corpus.labels.references.mean(axis=0)
    return Example(corpus, corpus.word_counts, chosen)


def acts_without_text(corpus: Meeting, rules: Rules) -> Example:
    silent = tuple(Utterance(u.start, u.end, u.speaker) for u in corpus.utterances)
    return replace(acts(corpus, rules), meeting=replace(corpus, utterances=silent))


def captions(corpus: Meeting, rules: Rules) -> Example:
    """Zoom-like cues: about 9 s, one voice at a time, no fillers and no word times."""
    random = np.random.default_rng(zlib.crc32(corpus.source.id.encode()))
    heard = [
        one for one in _heard_by_recognizer(corpus) if corpus.word_counts[one.act] > BACKCHANNEL
    ]
    caller = heard[random.integers(len(heard))].speaker
    shares_a_room = random.random() < SHARED_ROOMS
    said, cues = [], []
    for run in _cue_runs(heard, random):
        [(speaker, _)] = Counter(one.speaker for one in run).most_common(1)
        if shares_a_room and speaker != caller:
            speaker = "Room"
        said += [one._replace(speaker=speaker) for one in run]
        text = " ".join(one.word.text for one in run)
        cues.append(Utterance(run[0].word.start, run[-1].word.end, speaker, text))
    return _by_word_order(corpus, said, utterances_from_cues(cues, rules.cues))


def sentences(corpus: Meeting, rules: Rules) -> Example:
    """Punctuated, timed words with no speakers, as Whisper gives."""
    said = [one._replace(speaker=None) for one in _heard_by_recognizer(corpus)]
    return _from_words(corpus, said, rules)


def unpunctuated(corpus: Meeting, rules: Rules) -> Example:
    """Timed words with speakers, but no punctuation or capitals."""
    said = [
        one._replace(word=one.word._replace(text="-".join(tokens(one.word.text))))
        for one in _heard_by_recognizer(corpus)
    ]
    return _from_words(corpus, said, rules)


def recognized(corpus: Meeting, rules: Rules) -> Example:
    """The same as `sentences`, with one word in five misheard."""
    example = sentences(corpus, rules)
    random = np.random.default_rng(zlib.crc32(corpus.source.id.encode()))
    return replace(example, meeting=misheard(example.meeting, 0.2, random))


def diarized(corpus: Meeting, rules: Rules) -> Example:
    """Who spoke when, as an RTTM file or a track for each participant gives."""
    said = spoken_words(corpus)
    turns: dict[str | None, list[Utterance]] = defaultdict(list)
    for word, speaker, _ in sorted(said, key=lambda one: one.word.start):
        own = turns[speaker]
        if own and word.start - own[-1].end < DIARIZER_PAUSE:
            own[-1] = own[-1]._replace(end=max(word.end, own[-1].end))
        else:
            own.append(Utterance(word.start, word.end, speaker))
    units = utterances_from_cues([turn for own in turns.values() for turn in own], rules.cues)
    return _by_time(corpus, said, units)


def tracks(corpus: Meeting, rules: Rules) -> Example:
    """A recording for each participant, each cut at its own pauses."""
    said = spoken_words(corpus)
    units = [
        unit._replace(speaker=speaker)
        for speaker in dict.fromkeys(one.speaker for one in said)
        for unit in as_detected([one.word for one in said if one.speaker == speaker], rules.pauses)
    ]
    return _by_time(corpus, said, sorted(units, key=lambda unit: unit.start))


def pause_units(corpus: Meeting, rules: Rules, lag: Seconds = DETECTOR_LAG) -> Example:
    """A bare recording: speech cut at pauses, with no speakers and no text."""
    said = [one._replace(speaker=None) for one in spoken_words(corpus)]
    return _by_time(corpus, said, as_detected([one.word for one in said], rules.pauses, lag))


def as_detected(
    words: Sequence[Word], rules: PauseRules, lag: Seconds = DETECTOR_LAG
) -> list[Utterance]:
    """The utterances that the voice detector would find in a recording of these words."""
    bounds = cut_at_pauses(np.array([(word.start, word.end + lag) for word in words]), rules)
    samples = np.round(bounds * SAMPLE_RATE).astype(np.int64)
    seconds = padded(samples, samples.max() + SAMPLE_RATE) / SAMPLE_RATE
    return [Utterance(start, end) for start, end in seconds.tolist()]


def spoken_words(corpus: Meeting) -> list[Said]:
    """Every word, in the order of the acts, with the pauses between words restored.

    AMI's aligner left no silence inside an act: a word runs on until the next begins.
    """
    gaps = [
        after.start > word.end
        for utterance in corpus.utterances
        for word, after in zip(utterance.words, utterance.words[1:], strict=False)
    ]
    hides_pauses = sum(gaps) < 0.02 * len(gaps)
    return [
        Said(_without_pause(word) if hides_pauses else word, utterance.speaker, act)
        for act, utterance in enumerate(corpus.utterances)
        for word in utterance.words
    ]


def _without_pause(word: Word) -> Word:
    # Nine in ten of ICSI's words, whose pauses are marked, are over in this time.
    end = word.start + 0.25 + 0.05 * sum(map(str.isalnum, word.text))
    return word._replace(end=end) if word.end - end > HIDDEN_PAUSE else word


def _heard_by_recognizer(corpus: Meeting) -> list[Said]:
    """One voice at a time: an act mostly under another is lost, as are fillers and false starts."""
    by_act = defaultdict(list)
    for one in spoken_words(corpus):
        by_act[one.act].append(one)
    heard: list[Said] = []
    floor = -np.inf
    for act in by_act.values():
        kept = _without_disfluencies(act)
        if not kept or floor - kept[0].word.start > kept[-1].word.end - floor:
            continue
        for one in kept:
            start = max(floor, one.word.start)
            floor = max(start, one.word.end)
            heard.append(one._replace(word=Word(start, floor, one.word.text)))
    return heard


def _without_disfluencies(act: list[Said]) -> list[Said]:
    kept: list[Said] = []
    last: list[str] = []
    for one in act:
        parts = tokens(one.word.text)
        if not (FILLERS.issuperset(parts) or one.word.text.endswith("-") or parts == last):
            kept.append(one)
            last = parts
    if not kept:
        return kept
    # The dropped words' capital and full stop pass to their neighbours.
    texts = [one.word.text for one in kept]
    if act[0].word.text[0].isupper():
        texts[0] = texts[0][0].upper() + texts[0][1:]
    if act[-1].word.text[-1] in ".?":
        texts[-1] = texts[-1].rstrip(",.?") + act[-1].word.text[-1]
    return [
        one._replace(word=one.word._replace(text=text))
        for one, text in zip(kept, texts, strict=True)
    ]


def _cue_runs(said: list[Said], random: np.random.Generator) -> Iterator[list[Said]]:
    run, limit = said[:1], random.uniform(*CUE_SECONDS)
    for one in said[1:]:
        last = run[-1]
        enough = limit if one.speaker == last.speaker else SHORTEST_CUE
        is_full = one.act != last.act and last.word.end - run[0].word.start > enough
        if is_full or one.word.start - last.word.end > CUE_PAUSE:
            yield run
            run, limit = [], random.uniform(*CUE_SECONDS)
        run.append(one)
    yield run


def _from_words(corpus: Meeting, said: list[Said], rules: Rules) -> Example:
    words = defaultdict(list)
    for one in said:
        words[one.speaker].append(one.word)
    cues = [word_cue(word, speaker) for speaker, spoken in words.items() for word in spoken]
    return _by_word_order(corpus, said, utterances_from_cues(cues, rules.cues))


def _by_word_order(corpus: Meeting, said: list[Said], units: list[Utterance]) -> Example:
    """Segmentation keeps each speaker's words in order, so counting tells where each one went."""
    places: dict[str | None, list[int]] = defaultdict(list)
    for row, unit in enumerate(units):
        places[unit.speaker] += [row] * len((unit.text or "").split())
    remaining = {speaker: iter(rows) for speaker, rows in places.items()}
    return example_of(corpus, said, units, np.array([next(remaining[s.speaker]) for s in said]))


def _by_time(corpus: Meeting, said: list[Said], units: list[Utterance]) -> Example:
    """Each word goes to its speaker's last unit to have begun."""
    rows = np.zeros(len(said), dtype=np.int64)
    middles = np.array([(one.word.start + one.word.end) / 2 for one in said])
    for speaker in {unit.speaker for unit in units}:
        own = np.flatnonzero([unit.speaker == speaker for unit in units])
        spoken = np.array([one.speaker == speaker for one in said])
        starts = [units[row].start for row in own]
        rows[spoken] = own[np.searchsorted(starts, middles[spoken], side="right") - 1]
    return example_of(corpus, said, units, rows)


def example_of(corpus: Meeting, said: list[Said], units: list[Utterance], rows: Indices) -> Example:
    """`rows` has the unit of each word. A unit is labelled as most of its words are."""
    labels = corpus.labels
    assert labels is not None
    from_act = np.array([one.act for one in said])
    words = np.bincount(rows, minlength=len(units)).astype(float)
    chosen = np.array([np.bincount(rows, one[from_act], len(units)) for one in labels.references])

    def carried(links: Links | None) -> Links | None:
        if links is None:
            return None
        supported: list[set[str]] = [set() for _ in units]
        for row, act in zip(rows.tolist(), from_act.tolist(), strict=True):
            supported[row].update(links[act])
        return tuple(tuple(sorted(names)) for names in supported)

    labelled = Labels(chosen > words / 2, None, carried(labels.decisions), carried(labels.actions))
    return Example(Meeting(corpus.source, tuple(units), {}, labelled), words, chosen.mean(axis=0))

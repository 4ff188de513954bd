"""A recording and its untimed transcript, as timed utterances (Jauhar et al., section 4.1)."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from prosum.transforms.core.errors import InputError
from prosum.transforms.core.intervals import covers, union
from prosum.transforms.core.records import Meeting, Utterance
from prosum.transforms.core.words import split_words
from prosum.transforms.speech.alignment.script import Sentence
from prosum.transforms.speech.alignment.timing import Timed, time_sentences
from prosum.transforms.transcripts.cues import utterances_from_cues

_FEWEST_WORDS_PER_SECOND = 0.5  # a fifth of the pace of talk
_LEAST_ANCHORED = 0.25
_EDITED_OUT = 5.0  # a transcript may skip this many seconds without having a part missing


def check_length(sentences: Sequence[Sentence], speech: Meeting) -> None:
    """Checked first, so that a page of notes does not cost a whole meeting's recognition."""
    assert speech.source.script
    word_count = sum(len(split_words(sentence.text)) for sentence in sentences)
    if word_count < _FEWEST_WORDS_PER_SECOND * speech.durations.sum():
        raise InputError(
            f"{speech.source.script.path}: not a transcript of this recording: {word_count:,} "
            f"words are too few for {speech.durations.sum():,.0f} s of speech"
        )


def aligned(sentences: Sequence[Sentence], heard: Meeting) -> Meeting:
    """The sentences, timed by a recognized meeting, whose words fill any part they leave out."""
    script = heard.source.script
    assert script
    cues, anchored = timed_by(sentences, heard)
    if anchored < _LEAST_ANCHORED:
        raise InputError(
            f"{script.path}: not a transcript of this recording: only {anchored:.0%} of it matches "
            "what the recognizer heard (if it is one, try a larger --asr-model)"
        )
    said = [cue for cue in cues if cue]
    unsaid = [sentence for sentence, cue in zip(sentences, cues, strict=True) if not cue]
    unwritten = _beyond(said, heard.utterances)
    notes = []
    if unsaid:
        notes.append(
            f"Not heard in the recording, and left out: {len(unsaid)} of the {len(sentences)} "
            f"sentences of {script.name}, the first on line {unsaid[0].line}."
        )
    if unwritten:
        seconds = sum(utterance.end - utterance.start for utterance in unwritten)
        notes.append(f"{script.name} lacks {seconds:,.0f} s of speech, which was recognized.")
    utterances = sorted([*utterances_from_cues(said), *unwritten], key=attrgetter("start"))
    return Meeting(heard.source, tuple(utterances), notes=tuple(notes))


def timed_by(sentences: Sequence[Sentence], heard: Meeting) -> Timed:
    words = sorted((w for each in heard.utterances for w in each.words), key=attrgetter("start"))
    extent = np.array([heard.starts.min(), heard.ends.max()])
    return time_sentences(sentences, words, extent)


def _beyond(cues: Sequence[Utterance], heard: Sequence[Utterance]) -> list[Utterance]:
    """The recognized utterances that lie mostly outside what the script covers."""
    margin = np.array([-_EDITED_OUT, _EDITED_OUT]) / 2
    covered = union(np.array([cue[:2] for cue in cues]) + margin)
    return [
        utterance
        for utterance in heard
        if utterance.words
        and covers(covered, *np.array([word[:2] for word in utterance.words]).T).mean() < 0.5
    ]

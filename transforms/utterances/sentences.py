"""Words for a whole meeting, whose utterances then follow its sentences rather than its pauses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from operator import attrgetter
from string import punctuation

import numpy as np

from prosum.transforms.core.intervals import overlaps, with_margins
from prosum.transforms.core.records import UNHEARD, Mask, Meeting, Utterance
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Step
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.speech.recognition.models import recognizer_identity
from prosum.transforms.speech.recognition.steps import Recognizing, with_known_words
from prosum.transforms.text.background import english_background
from prosum.transforms.text.english import STOP_WORDS, TIMES
from prosum.transforms.text.phrases import WordClass, _lexicon
from prosum.transforms.text.sentences import ends_sentence, is_capitalized
from prosum.transforms.text.unfinished import is_never_last, is_unfinished, without_false_stop
from prosum.transforms.transcripts.cues import CueRules, utterances_from_cues
from prosum.transforms.utterances.assemble import unmeasured

_WHOLE = 0.9  # of the speech; a meeting that is measured again may turn out to have a little more
_MARGIN = 0.3  # seconds around a sentence, as its words' times are estimates
_LONGEST_HESITATION = 3.0  # seconds after "the" or "and"; any longer, and the sentence was given up
_ARTICLES = ("a", "an", "the", "my", "our", "your", "their")
_COMMAS = re.compile(",,+")
_UNKNOWN_RECOGNIZER = "an earlier run"


class Recognize(Recognizing[Meeting, Meeting]):
    def wanted(self, meeting: Meeting) -> tuple[Meeting, Mask | bool]:
        return meeting, True

    def join(self, meeting: Meeting, parts: list[WordCache]) -> Meeting:
        return _cut(self.with_words(meeting, True, parts), cutter(self.settings))


@dataclass
class RecallWords(Step[Meeting, Meeting]):
    """Those that `--transcribe all` once gave."""

    cache: str

    def process(self, meeting: Meeting) -> Meeting:
        if meeting.cut_by:
            return meeting
        worded, share = with_known_words(meeting, self.cache)
        return meeting if share < _WHOLE else _cut(worded, _UNKNOWN_RECOGNIZER)


def cutter(settings: Settings) -> str:
    """What `Meeting.cut_by` is after `--transcribe all`."""
    return repr(recognizer_identity(settings))


def _cut(meeting: Meeting, recognizer: str) -> Meeting:
    """Rows that the input gave stay as they are."""
    was_found = not meeting.source.transcript and meeting.added_text
    if meeting.cut_by or not was_found:
        return meeting
    if any(caveat.endswith(UNHEARD) for caveat in meeting.caveats):
        recognizer = _UNKNOWN_RECOGNIZER  # so that a run which has more words cuts again
    is_added = np.isin(np.arange(len(meeting)), meeting.added_text)
    sentences = sentences_of(list(compress(meeting.utterances, is_added)))
    rows = sorted([*sentences, *compress(meeting.utterances, ~is_added)], key=attrgetter("start"))
    added_text = tuple(row for row, utterance in enumerate(rows) if utterance.recognized)
    cut = replace(
        meeting, utterances=tuple(rows), measured={}, added_text=added_text, cut_by=recognizer
    )
    return unmeasured(cut)


def sentences_of(heard: Sequence[Utterance]) -> list[Utterance]:
    """With every word once, and no sound that its speaker's utterances did not span."""
    sentences = []
    for speaker in dict.fromkeys(utterance.speaker for utterance in heard):
        own = [utterance for utterance in heard if utterance.speaker == speaker]
        sentences += _with_margins(utterances_from_cues(_mended(own)), own)
    return sentences


def _mended(heard: list[Utterance]) -> list[Utterance]:
    """A recognizer ends each turn with a guess, not knowing whether its speaker goes on."""
    cues = [each._replace(start=each.words[0].start, end=each.words[-1].end) for each in heard]
    cues = list(map(_with_capitals, cues))
    names = {
        word.text.strip(punctuation)
        for cue in cues
        for before, word in pairwise(cue.words)
        if not ends_sentence(before.text)
    }
    for row, after in enumerate([*cues[1:], None]):
        last = cues[row].words[-1].text
        pause = _LONGEST_HESITATION if is_never_last(last) else CueRules().pause
        is_near = after and after.start - cues[row].end < pause
        first = after.words[0].text if after and is_near else None
        last = without_false_stop(last, first)
        if after and first is not None:
            bare = first.strip(punctuation)
            is_noun = last.lower() in _ARTICLES and bare not in names and _is_common(bare)
            is_ordinary = is_noun or bare.lower() in STOP_WORDS
            if is_unfinished(last) and is_capitalized(first) and is_ordinary:
                cues[row + 1] = _opening_with(after, first.lower())
        elif last.endswith(","):
            last = f"{last[:-1]}."
        cues[row] = _ending_with(cues[row], last)
        if not row or ends_sentence(cues[row - 1].words[-1].text):
            first = cues[row].words[0].text
            cues[row] = _opening_with(cues[row], first.capitalize() if first.islower() else first)
    return cues


def _with_capitals(cue: Utterance) -> Utterance:
    """Moonshine now and then goes on in small letters after a stop, or doubles a comma."""
    text, words, at = _COMMAS.sub(",", cue.text or ""), [], 0
    for before, word in pairwise([cue.words[0]._replace(text="-"), *cue.words]):
        own = _COMMAS.sub(",", word.text)
        at = max(text.find(own, at), at)
        if (
            own.islower()
            and text[at - 1 : at + 1] == f" {own[0]}"
            and ends_sentence(before.text, own)
        ):
            own = own[0].upper() + own[1:]
            text = text[:at] + own[0] + text[at + 1 :]
        words.append(word._replace(text=own))
        at += len(own)
    return cue._replace(text=text, words=tuple(words))


def _is_common(word: str) -> bool:
    """An English word that is seldom a name."""
    is_known = word.lower() in english_background().spread
    return is_known and word.lower() not in TIMES and _lexicon().get(word.lower()) != WordClass.NAME


def _opening_with(cue: Utterance, text: str) -> Utterance:
    first, *words = cue.words
    whole = text + (cue.text or "").removeprefix(first.text)
    return cue._replace(text=whole, words=(first._replace(text=text), *words))


def _ending_with(cue: Utterance, text: str) -> Utterance:
    *words, last = cue.words
    whole = (cue.text or "").removesuffix(last.text) + text
    return cue._replace(text=whole, words=(*words, last._replace(text=text)))


def _with_margins(sentences: list[Utterance], heard: list[Utterance]) -> list[Utterance]:
    roomy = with_margins(np.array([sentence[:2] for sentence in sentences]), _MARGIN)
    bounds, widened = np.array([utterance[:2] for utterance in heard]), []
    for sentence, (first, last) in zip(sentences, roomy.tolist(), strict=True):
        shared = overlaps(bounds, sentence.start, sentence.end)
        homes = bounds[shared > 0] if shared.max() > 0 else bounds[[shared.argmax()]]
        start, end = max(first, homes.min().item()), min(last, homes.max().item())
        widened.append(sentence._replace(start=start, end=max(start, end)))
    return widened

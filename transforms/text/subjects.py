"""Which noun phrases name the subject of a stretch of English talk."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import regex

from prosum.transforms.core.records import Mask, Meeting
from prosum.transforms.text.background import background_for
from prosum.transforms.text.english import STOP_WORDS
from prosum.transforms.text.language import stem
from prosum.transforms.text.phrases import Phrase, WordClass, noun_phrases

_EARLY_WORDS = 80
_CONSIDERED = 30
_ELSEWHERE = 1 / 3  # below the meeting's rate of the phrase, or of one of its words
_NEARLY_AS_GOOD = 0.5
Stems = tuple[str, ...]

# What leads up to a subject as it is announced: "let's move on to the", "next item,".
_ANNOUNCES = regex.compile(
    r"\b(?:(?:talk\w*|questions?|think|ask\w*|is|update|hear|call|meeting) (?:you )?(?:about|on)|"
    r"discuss\w*|(?:on|mov\w+|turn\w*|us|over) to|onto|look\w* at|regarding|present\w*|"
    r"(?:next|last|first|second|third)(?: \w+){0,2} (?:,|is)|(?:next|now|then) ,|settle|cover)"
    r"(?: [,:])?(?: (?:the|an?|our|your|some))?$"
)
_ABSTRACT = regex.compile(r"(?:ion|ment|ing|ity|ance|ence|ure|gy|sis|al)s?$")

# Fitted by `python -m training.topics`, to how well a phrase matches people's titles.
WEIGHTS = {
    "times said": -0.15,
    "times said, if a compound": 0.28,
    "its words' counts": 0.9,
    "its words' peculiarity": -1.44,
    "said more elsewhere": 0.66,
    "counts and peculiarity": 0.84,
    "its words' rarity": -0.67,
    "said early": 2.01,
    "announced": 0.52,
    "a compound": 0.5,
    "three words or more": 0.39,
    "joined by of": -0.43,
    "whole": -0.07,
    "abstract": 0.23,
}


class Mention(NamedTuple):
    row: int
    phrase: Phrase
    stems: Stems


@dataclass(frozen=True)
class Subject:
    text: str
    stems: frozenset[str]
    score: float


class Subjects:
    """Only a phrase that is `shown` somewhere can become a subject. Other talk only weighs it."""

    def __init__(self, meeting: Meeting, shown: Mask) -> None:
        self._background = background_for(meeting)
        self._words_before = np.append(0, meeting.word_counts.cumsum())
        names = {part for u in meeting.utterances for part in (u.speaker or "").lower().split()}
        self._mentions = [
            [
                Mention(row, phrase, _stems(phrase))
                for phrase in noun_phrases(utterance.text or "")
                if not any(word[0].isupper() and word.lower() in names for word in phrase.words)
            ]
            for row, utterance in enumerate(meeting.utterances)
        ]
        self._shown = _by_stems(compress(self._mentions, shown))
        self._times_said = Counter(each.stems for row in self._mentions for each in row)
        self._stems = [[stem(token) for token in tokens] for tokens in meeting.tokens]
        self._everywhere = Counter(stem for stems in self._stems for stem in stems)

    def described(self, first: int, last: int) -> list[tuple[list[Mention], dict[str, float]]]:
        """Each candidate from row `first` up to `last`: its shown mentions, and its features."""
        here = Counter(stem for stems in self._stems[first:last] for stem in stems)
        return [
            (self._shown[stems], self._features(own, here, first, last))
            for stems, own in _by_stems(self._mentions[first:last]).items()
            if stems in self._shown
        ]

    def ranked(self, first: int, last: int) -> list[Subject]:
        """Best first. Not those said more elsewhere, as an agenda's later items are."""
        subjects = [
            Subject(
                _usual_form(shown),
                frozenset(shown[0].stems),
                sum(WEIGHTS[name] * value for name, value in features.items()),
            )
            for shown, features in self.described(first, last)
            if features["said more elsewhere"] < _ELSEWHERE
        ]
        subjects.sort(key=lambda subject: -subject.score)
        return [_specific(subject, subjects[:_CONSIDERED]) for subject in subjects[:_CONSIDERED]]

    def _features(
        self, own: list[Mention], here: Counter[str], first: int, last: int
    ) -> dict[str, float]:
        phrase, stems = own[0].phrase, own[0].stems
        opening, closing = self._words_before[[first, last]]
        share = (closing - opening) / max(self._words_before[-1], 1)
        counts = [max(here[stem], 1) for stem in stems]
        peculiar = [(here[stem] + share) / (self._everywhere[stem] + 1) - share for stem in stems]
        own_peculiarity = len(own) / self._times_said[stems] - share
        announced = [bool(_ANNOUNCES.search(" ".join(m.phrase.before))) for m in own]
        is_compound = len(stems) > 1
        return {
            "times said": math.log(len(own)),
            "times said, if a compound": math.log(len(own)) * is_compound,
            "its words' counts": _mean(map(math.log, counts)),
            "its words' peculiarity": _mean(peculiar),
            "said more elsewhere": -min(*peculiar, own_peculiarity, 0) / max(share, 1e-9),
            "counts and peculiarity": _mean(
                math.log(count) * each for count, each in zip(counts, peculiar, strict=True)
            ),
            "its words' rarity": _mean(map(self._rarity, phrase.words)),
            "said early": math.exp((opening - self._words_before[own[0].row]) / _EARLY_WORDS),
            "announced": any(announced),
            "a compound": is_compound,
            "three words or more": len(stems) > 2,
            "joined by of": "of" in phrase.words,
            "whole": _mean(mention.phrase.is_whole for mention in own),
            "abstract": bool(_ABSTRACT.search(phrase.words[-1])),
        }

    def _rarity(self, word: str) -> float:
        """From 0 to 1, among meetings at large."""
        if not self._background:
            return 0.0
        spread = self._background.spread.get(word.lower(), 1)
        return 1 - math.log(spread) / math.log(self._background.stretches)


def _by_stems(rows: Iterable[list[Mention]]) -> dict[Stems, list[Mention]]:
    mentions: dict[Stems, list[Mention]] = {}
    for mention in chain.from_iterable(rows):
        mentions.setdefault(mention.stems, []).append(mention)
    return mentions


def _specific(subject: Subject, ranked: list[Subject]) -> Subject:
    """People write "battery life" rather than "battery", if it fits nearly as well."""
    fuller = (
        each
        for each in ranked
        if each.stems > subject.stems and each.score > subject.score - _NEARLY_AS_GOOD
    )
    return next(fuller, subject) if len(subject.stems) == 1 else subject


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)


def _stems(phrase: Phrase) -> Stems:
    words = [word.lower() for word in phrase.words]
    parts = [part for word in words if word not in STOP_WORDS for part in word.split("-")]
    return tuple(map(stem, parts))


def _usual_form(mentions: Sequence[Mention]) -> str:
    """As it is most often written, less a capital that only opened a sentence."""

    def written(phrase: Phrase) -> str:
        text = " ".join(phrase.words)
        opens = not phrase.before or phrase.before[-1] in ".?!"
        is_name = phrase.classes[0] == WordClass.NAME or text[1:] != text[1:].lower()
        return text[0].lower() + text[1:] if opens and not is_name else text

    return Counter(written(mention.phrase) for mention in mentions).most_common(1)[0][0]

"""The stretch of talk around an utterance that a reader needs in order to understand it."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np

from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.ranking.sentences import find_sentences
from prosum.transforms.summary import cues
from prosum.transforms.summary.display import tidy
from prosum.transforms.summary.records import Quotation
from prosum.transforms.text.english import FILLERS, NUMBERS, TIMES
from prosum.transforms.text.sentences import ends_sentence, join_phrases
from prosum.transforms.text.terms import content_words

LONGEST_WORDS = 70  # a quotation grows no further
_CONTEXT_SECONDS = 30.0
_CONTEXT_SENTENCES = 5
_REPLY_SECONDS = 4.0
_ENOUGH_SUBJECT = 2  # words that say what a sentence is about


class Talk:
    """A meeting as sentences. A passage is a list of their numbers."""

    def __init__(self, meeting: Meeting) -> None:
        self.meeting = meeting
        sentences = find_sentences(meeting)
        self.of_utterance = sentences.of_utterance
        self._rows: list[list[int]] = [[] for _ in sentences.follows]
        for row, sentence in enumerate(self.of_utterance.tolist()):
            self._rows[sentence].append(row)
        self._before: list[int] = sentences.follows.tolist()
        self._after = {before: own for own, before in enumerate(self._before) if before >= 0}

    def __len__(self) -> int:
        return len(self._rows)

    def highest(self, values: Floats) -> Floats:
        """For each sentence, the highest of its utterances' values. NaN counts as 0."""
        highest = np.zeros(len(self))
        np.fmax.at(highest, self.of_utterance, values)
        return highest

    def rows(self, passage: Iterable[int]) -> list[int]:
        return sorted(row for sentence in passage for row in self._rows[sentence])

    def tokens(self, passage: Iterable[int]) -> list[str]:
        said = (token for row in self.rows(passage) for token in self.meeting.tokens[row])
        return [token for token in said if token not in FILLERS]

    def subject(self, passage: Iterable[int]) -> list[str]:
        return [word for word in content_words(self.tokens(passage)) if word not in cues.NO_SUBJECT]

    def speaker(self, sentence: int) -> str | None:
        return self.meeting.utterances[self._rows[sentence][0]].speaker

    def gap(self, earlier: int, later: int) -> float:
        return (
            self.meeting.starts[self._rows[later][0]] - self.meeting.ends[self._rows[earlier][-1]]
        )

    def carries_on(self, earlier: int, later: int) -> bool:
        return self._before[later] == earlier

    def whole(self, sentence: int) -> list[int]:
        """With the clauses that begin and finish it, as far as there is room."""
        passage = [sentence]
        while True:
            before, after = self._before[passage[0]], self._after.get(passage[-1], -1)
            grown = [
                *([[*passage, after]] if after >= 0 and self._runs_on(passage[-1]) else []),
                *([[before, *passage]] if self._is_cut_from(before, passage[0]) else []),
            ]
            grown = [each for each in grown if len(self.tokens(each)) <= LONGEST_WORDS / 2]
            if not grown:
                return passage
            passage = grown[0]

    def standing_alone(self, sentence: int, chances: Floats) -> list[int]:
        """Whole, after what it refers to, and with a reply that agrees to it or says when."""
        passage = self.whole(sentence)
        if self._leans_back(passage):
            passage = self._with(passage, self._referent(passage[0], chances))
        if self._asks(passage[-1]):
            passage = self._with(passage, self._assent(passage[-1]))
        return self._with(passage, self._timing(passage[-1]))

    def sounds_settled(self, passage: list[int]) -> bool:
        said = " ".join(self.tokens(passage))
        return bool(cues.SETTLES.search(said) or cues.CONCLUDES.match(said))

    def settles_nothing(self, passage: list[int]) -> bool:
        """It only wonders aloud, and nobody agrees."""
        said, last = " ".join(self.tokens(passage)), passage[-1]
        wonders = cues.WONDERS.search(said) and not cues.SETTLES.search(said)
        return bool(wonders or self._text(last).endswith("?")) and not self._assent(last)

    def only_enquires(self, passage: list[int]) -> bool:
        """A question that asks nobody to do anything."""
        is_request = cues.ASKS.search(" ".join(self.tokens(passage)))
        return (
            self._text(passage[-1]).endswith("?")
            and not is_request
            and self.settles_nothing(passage)
        )

    def quotation(self, passage: Iterable[int]) -> Quotation:
        rows = [row for sentence in sorted(passage) for row in self._rows[sentence]]
        utterances = [self.meeting.utterances[row] for row in sorted(rows)]
        turns = [
            (speaker, self._said(list(own)))
            for speaker, own in groupby(sorted(passage), self._name)
        ]
        replies = [f"{speaker}: {text}" if speaker else text for speaker, text in turns[1:]]
        return Quotation(
            indices=tuple(sorted(rows)),
            start=utterances[0].start,
            end=max(utterance.end for utterance in utterances),
            speaker=turns[0][0],
            text=" — ".join([turns[0][1], *replies]),
            recognized=any(utterance.recognized for utterance in utterances),
        )

    def _name(self, sentence: int) -> str | None:
        return self.meeting.name_of(self.speaker(sentence))

    def _text(self, sentence: int) -> str:
        texts = (self.meeting.utterances[row].text for row in self._rows[sentence])
        return join_phrases([text for text in texts if text])

    def _said(self, turn: Sequence[int]) -> str:
        """One speaker's sentences, with an ellipsis wherever their words are left out."""
        texts = [self._text(turn[0])]
        for before, sentence in pairwise(turn):
            between = range(before + 1, sentence)
            skipped = [each for each in between if self.speaker(each) == self.speaker(sentence)]
            texts += ["[…]"] * bool(self.tokens(skipped)) + [self._text(sentence)]
        return tidy(" ".join(texts), english=True)

    def _runs_on(self, sentence: int) -> bool:
        return not ends_sentence(self._text(sentence))

    def _is_cut_from(self, before: int, sentence: int) -> bool:
        """A full stop does not make "And working on the design" a sentence."""
        has_subject = not cues.PRONOUNS.isdisjoint(self.tokens([sentence])[:4])
        return before >= 0 and (self._runs_on(before) or not has_subject)

    def _leans_back(self, passage: list[int]) -> bool:
        if len(self.subject(passage)) < _ENOUGH_SUBJECT:
            return True
        said = " ".join(self.tokens(passage))
        pointer = cues.POINTS_BACK.search(said)
        # "We'll buy the batteries and pay for them" holds its own referent.
        before = content_words(said[: pointer.start()].split()) if pointer else []
        return (
            bool(pointer) and sum(word not in cues.NO_SUBJECT for word in before) < _ENOUGH_SUBJECT
        )

    def _referent(self, sentence: int, chances: Floats) -> list[int]:
        """Of the last few sentences that name something, the nearest or a far likelier outcome."""
        earlier = [
            each
            for each in range(sentence - 1, max(sentence - 4 * _CONTEXT_SENTENCES, -1), -1)
            if self.gap(each, sentence) <= _CONTEXT_SECONDS
            and len(self.subject([each])) >= _ENOUGH_SUBJECT
        ][:_CONTEXT_SENTENCES]
        if not earlier:
            return []
        merit = (chances[earlier] + 0.1) * 0.6 ** np.arange(len(earlier))
        return self.whole(earlier[int(merit.argmax())])

    def _asks(self, sentence: int) -> bool:
        said = " ".join(self.tokens([sentence]))
        return self._text(sentence).endswith("?") or bool(cues.ASKS.search(said))

    def _replies(self, sentence: int) -> list[int]:
        return [
            reply
            for reply in range(sentence + 1, min(sentence + 3, len(self)))
            if self.speaker(reply) != self.speaker(sentence) or not self.speaker(reply)
            if self.gap(sentence, reply) <= _REPLY_SECONDS
        ]

    def _assent(self, sentence: int) -> list[int]:
        for reply in self._replies(sentence):
            if cues.ASSENT.intersection(self.tokens([reply])[:3]):
                return self.whole(reply)
        return []

    def _timing(self, sentence: int) -> list[int]:
        """A reply that gives a day or a time, and little else."""
        for reply in self._replies(sentence):
            said = self.tokens([reply])
            says_when = any(word in TIMES or word in NUMBERS or word.isdigit() for word in said)
            if says_when and len(self.subject([reply])) < _ENOUGH_SUBJECT:
                return [reply]
        return []

    def _with(self, passage: list[int], more: list[int]) -> list[int]:
        grown = sorted({*passage, *more})
        return grown if len(self.tokens(grown)) <= LONGEST_WORDS else passage

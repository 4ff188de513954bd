"""The stretch of talk around an utterance that a reader needs in order to understand it."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, groupby, islice

import numpy as np

from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.core.words import tokens
from prosum.transforms.ranking.sentences import find_sentences
from prosum.transforms.summary import cues, promises
from prosum.transforms.summary.corrections import quotation_of
from prosum.transforms.summary.display import tidy
from prosum.transforms.summary.records import Quotation
from prosum.transforms.text.english import FILLERS, NEGATIONS, NUMBERS, TIMES
from prosum.transforms.text.sentences import ends_sentence, join_phrases, split_sentences
from prosum.transforms.text.terms import content_words

LONGEST_WORDS = 80  # a quotation grows no further
_WHOLE_WORDS = 35  # nor does a sentence, by the clauses around it
_CONTEXT_SECONDS = 45.0
_CONTEXT_SENTENCES, _LEAD_IN_SENTENCES = 5, 3
_OWN_OUTCOME = 0.5  # the chance above which a sentence may be listed itself, and is no lead-in
_REPLY_SECONDS = 4.0
_ENOUGH_SUBJECT, _AMPLE_SUBJECT = 2, 8  # words that say what a sentence is about
_NAMING_WORDS = 8  # that make an outcome's id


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
            grown = [each for each in grown if len(self.tokens(each)) <= _WHOLE_WORDS]
            if not grown:
                return passage
            passage = grown[0]

    def standing_alone(self, sentence: int, chances: Floats) -> list[int]:
        """Whole, after what it refers to, and with a reply that agrees to it or says when."""
        passage = self.whole(sentence)
        before = passage[0] - 1
        if before >= 0 and self._asks(before) and self._assent(before) == passage:
            passage = self._with(passage, self.whole(before))
        if self._leans_back(passage):
            passage = self._with(passage, self._referent(passage, chances))
        passage = self._answered(self._with(passage, self._lead_in(passage, chances)))
        if timing := self._timing(passage[-1]):
            passage = self._answered(self._with(passage, timing))
        return self._with(passage, self._day(passage))

    def is_explicit(self, sentence: int, is_action: bool) -> bool:
        """It says in so many words that something is decided, or is promised for a named time."""
        text, said = self._text(sentence), " ".join(self.tokens([sentence]))
        if not is_action:
            is_stated = cues.DECIDED.search(said) and not text.endswith("?")
            return bool(is_stated) or self._is_carried(sentence)
        is_granted = bool(cues.ASKS.search(said) and self._assent(sentence))
        return any(
            (is_granted or promises.promises(each)) and promises.due_in(each)
            for each in split_sentences(text)
        )

    def outcome(self, sentence: int, passage: Iterable[int], is_action: bool) -> Quotation:
        """The quotation of a passage, in which this sentence states a decision or an action."""
        passage = sorted(passage)
        whole = tidy(" ".join(map(self._text, self.whole(sentence))), english=True)
        stating = promises.stating_sentence(whole)
        # From its words alone, so that other times, speakers, context or cuts leave it as it is.
        words = [word for word, _ in groupby(tokens(stating)) if word not in FILLERS]
        key = hashlib.sha256(ascii(words[:_NAMING_WORDS]).encode()).hexdigest()[:10]
        rows = [row for each in passage for row in self._rows[each]]
        quotation = replace(quotation_of(self.meeting, rows), id=key)
        if not is_action:
            return quotation
        replies = (self._text(each) for each in self._replies(sentence) if each in passage)
        dues = map(promises.due_in, [stating, *replies])
        owner = self._owner(sentence, stating)
        return replace(quotation, owner=owner, due=next(filter(None, dues), None))

    def _owner(self, sentence: int, stating: str) -> str | None:
        """Who is named, or promises, or answers a request. "We" is nobody in particular."""
        others = {each.speaker for each in self.meeting.utterances} - {self.speaker(sentence)}
        if named := promises.charged(stating, filter(None, map(self.meeting.name_of, others))):
            return named
        if promises.promises(stating):
            return self._name(sentence)
        answer = self._assent(self.whole(sentence)[-1]) if cues.ASKS.search(stating.lower()) else []
        return self._name(answer[0]) if answer else None

    def _name(self, sentence: int) -> str | None:
        return self.meeting.name_of(self.speaker(sentence))

    def _text(self, sentence: int) -> str:
        texts = (self.meeting.utterances[row].text for row in self._rows[sentence])
        return join_phrases([text for text in texts if text])

    def _runs_on(self, sentence: int) -> bool:
        return not ends_sentence(self._text(sentence))

    def _is_cut_from(self, before: int, sentence: int) -> bool:
        """A full stop does not make "And working on the design" a sentence."""
        has_subject = not cues.PRONOUNS.isdisjoint(self.tokens([sentence])[:4])
        return before >= 0 and (self._runs_on(before) or not has_subject)

    def _leans_back(self, passage: list[int]) -> bool:
        named, said = len(set(self.subject(passage))), " ".join(self.tokens(passage))
        pointer = cues.POINTS_BACK.search(said)
        if named < _ENOUGH_SUBJECT or not pointer:
            return named < _ENOUGH_SUBJECT
        # "We'll buy the batteries and pay for them" holds its own referent.
        before = said[: pointer.start()].split()
        earlier = sum(word not in cues.NO_SUBJECT for word in content_words(before))
        deed = dropwhile(lambda word: word not in cues.PRONOUNS, before)
        is_own = earlier >= _ENOUGH_SUBJECT and not cues.ARTICLES.isdisjoint(deed)
        return not is_own and (named <= _AMPLE_SUBJECT or earlier < _ENOUGH_SUBJECT)

    def _referent(self, passage: list[int], chances: Floats) -> list[int]:
        """Of the last few sentences that name something and fit, the likeliest to be meant."""
        own, room = set(self.subject(passage)), LONGEST_WORDS - len(self.tokens(passage))
        earlier = [
            each
            for each in self._recent(passage[0])
            if len(self.subject([each])) >= _ENOUGH_SUBJECT and len(self.tokens([each])) <= room
        ][:_CONTEXT_SENTENCES]

        def merit(each: int) -> float:
            """Roughly in log odds, after the lines marked as subjects in the training calls."""
            named = set(self.subject([each]))
            distance = self.gap(each, passage[0]) / 25 + earlier.index(each) / 3
            bond = self._asks(each) + (not own.isdisjoint(named)) / 2
            return np.log(min(len(named), _AMPLE_SUBJECT)) - distance + bond + chances[each]

        if not earlier:
            return []
        best = max(earlier, key=merit)
        return whole if len(self.tokens(whole := self.whole(best))) <= room else [best]

    def _lead_in(self, passage: list[int], chances: Floats) -> list[int]:
        """Someone else's question, if this brief passage comes straight after it."""
        own, recent = set(self.subject(passage)), self._recent(passage[0])[:_LEAD_IN_SENTENCES]
        before = [each for each in recent if len(self.subject([each])) >= _ENOUGH_SUBJECT][:1]
        if not before or len(own) > _AMPLE_SUBJECT or chances[before[0]] > _OWN_OUTCOME:
            return []
        if len(self.tokens(before)) > _WHOLE_WORDS:  # it would bury what it leads to
            return []
        is_asked = self._asks(before[0]) and self.speaker(before[0]) != self.speaker(passage[0])
        return before if is_asked else []

    def _is_carried(self, sentence: int) -> bool:
        proposes = cues.PROPOSES.search(" ".join(self.tokens([sentence])))
        return bool(proposes) and "agreed" in self.tokens(self._assent(sentence))[:2]

    def _answered(self, passage: list[int]) -> list[int]:
        awaits = self._asks(passage[-1]) or self._is_carried(passage[-1])
        return self._with(passage, self._assent(passage[-1])) if awaits else passage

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
            opening = self.tokens([reply])[:4]
            if cues.ASSENT.intersection(opening) and NEGATIONS.isdisjoint(opening):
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

    def _day(self, passage: list[int]) -> list[int]:
        """The day that was last named, for a passage that gives only the hour."""
        hours = [each for each in passage if cues.HOUR.search(" ".join(self.tokens([each])))]
        if not hours or any(promises.DAY.search(self._text(each)) for each in passage):
            return []
        days = (each for each in self._recent(hours[0]) if promises.DAY.search(self._text(each)))
        return list(islice(days, 1))

    def _recent(self, sentence: int) -> list[int]:
        """The latest first."""
        earlier = range(sentence - 1, max(sentence - 4 * _CONTEXT_SENTENCES, -1), -1)
        return [each for each in earlier if self.gap(each, sentence) <= _CONTEXT_SECONDS]

    def _with(self, passage: list[int], more: list[int]) -> list[int]:
        grown = sorted({*passage, *more})
        return grown if len(self.tokens(grown)) <= LONGEST_WORDS else passage

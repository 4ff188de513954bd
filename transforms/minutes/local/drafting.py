"""Minutes from a small model. The ranker says where and what kind, and the model only shortens."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

import regex

from prosum.transforms.core.records import Meeting
from prosum.transforms.core.wording import plain
from prosum.transforms.core.words import split_words, tokens
from prosum.transforms.minutes import prompts
from prosum.transforms.minutes.checking import Checker, terms_in
from prosum.transforms.minutes.drafting import Line, words_to_write
from prosum.transforms.minutes.local import questions
from prosum.transforms.minutes.local.passages import QUESTION_MARKS, Passage
from prosum.transforms.minutes.local.runtime import Model
from prosum.transforms.text.english import NEGATIONS
from prosum.transforms.text.language import is_english, stem
from prosum.transforms.text.sentences import split_sentences
from prosum.transforms.text.terms import content_words

_LINE_TOKENS, _OVERVIEW_TOKENS = 90, 90
_MOST_CHARACTERS = 1200  # of an excerpt, since one line may be a whole speech
# In words:
_IN_A_LINE, _MOST_WORDS, _FOR_OVERVIEW, _IN_A_FRAGMENT = 20, 340, 130, 5
_IN_A_REPLY = 3  # a longer one may itself be what settles the matter
_FEWEST_IN_A_POINT, _DENIAL_REACH = 10, 6
_FEWEST_POINTS = 5
_LEAST_COPIED = 0.7  # of a line's words
_SURE = 0.7  # the least chance of an outcome that only the model finds
_DENIALS = NEGATIONS | {"no", "nothing", "without", "didn't", "haven't", "hasn't", "wasn't"}


class LocalDrafter:
    def __init__(self, model: Model, meeting: Meeting, checker: Checker, own: str | None) -> None:
        self._model, self._meeting, self._own = model, meeting, own
        self._checker = checker
        self._language = checker.language
        self._opening = [questions.SHORTEN, *questions.SHORTENED]
        self._opening += [questions.OWN.format(own), questions.AGREED] if own else []
        # Where no language stands out, the likeliest is English.
        named = self._language.title() if self._language != "english" else "the speaker's language"
        is_told = own or is_english(meeting.tokens)
        self._closing = "" if is_told else questions.IN_LANGUAGE.format(named)

    def draft(self, passages: Sequence[Passage], sorts: bool) -> tuple[str | None, list[Line]]:
        """If it `sorts`, the model is first asked which of the passages hold outcomes."""
        if sorts:
            with self._model.primed([questions.SORT, *questions.SORTED]):
                passages = list(map(self._sorted, passages))
        with self._model.primed(self._opening):
            outcomes = [self._line(each) for each in passages if each.quoted.kind != "point"]
            lines = list(self._final(sorted(filter(None, outcomes), key=_place)))
            count = len(lines) + _FEWEST_POINTS
            words = min(words_to_write(self._meeting), _MOST_WORDS)
            for passage in filter(self._is_point, passages):
                if len(lines) < count or sum(map(self._size, lines)) + _IN_A_LINE <= words:
                    lines += filter(None, [self._line(passage)])
            return self._overview(lines), sorted(lines, key=_place)

    def _is_point(self, passage: Passage) -> bool:
        words = self._meeting.word_counts[passage.rows].sum()
        return passage.quoted.kind == "point" and words >= _FEWEST_IN_A_POINT

    def _size(self, line: Line) -> int:
        return len(split_words(line.text or self._excerpt(line.cites)))

    def _stems(self, text: str) -> set[str]:
        return {stem(word, self._language) for word in content_words(tokens(text))}

    def _excerpt(self, rows: Sequence[int]) -> str:
        """Without names, which so small a model would give to the wrong words."""
        said = (self._meeting.utterances[row] for row in rows)
        turns = (
            plain(" ".join(line.text or "" for line in lines))
            for _, lines in groupby(said, lambda line: line.speaker)
        )
        return _harmless("\n- ".join(turns))

    def _sorted(self, passage: Passage) -> Passage:
        rows, counts = passage.rows, self._meeting.word_counts
        has_reply = rows.stop < len(counts) and counts[rows.stop] <= _IN_A_REPLY
        excerpt = self._excerpt(range(rows.start, rows.stop + has_reply))
        chances = self._model.chances([questions.SORT, *questions.SORTED, excerpt], questions.SORTS)
        for answer, kind in questions.SORTS.items():
            if chances[answer] >= _SURE:
                owner = self._meeting.utterances[rows.start].speaker if kind == "action" else None
                lead_in = range(max(rows.start - 1, 0), rows.stop)
                return Passage(lead_in, Line(kind, tuple(rows), None, owner))
        return passage

    def _line(self, passage: Passage) -> Line | None:
        """Asked for twice at most. A point that says nothing is left out."""
        rows, quoted = passage
        excerpt = self._excerpt(rows)
        *sentences, last = split_sentences(excerpt) or [""]
        has_fragment = sentences and len(split_words(last)) <= _IN_A_FRAGMENT
        if has_fragment and quoted.kind == "point" and not self._closing:
            excerpt = excerpt.removesuffix(last).strip()  # it begins what is not in the passage
        stating = _harmless(quoted.text or self._excerpt(quoted.cites))
        asked = questions.to_shorten(quoted.kind, excerpt, stating) + self._closing
        if terms := terms_in(excerpt, self._checker.terms):
            asked += prompts.TERMS.format(", ".join(terms))
        turns = [*self._opening, asked]
        for _ in range(2):
            answer = plain(self._model.answer(turns, _LINE_TOKENS))
            text = " ".join(filter(self._tells, split_sentences(answer)))
            if answer and not text:
                return None if quoted.kind == "point" else quoted._replace(text=None)
            cites = self._cited(text, passage)
            missing = self._checker.unsupported(text, cites)
            if text and not missing and (self._own or self._is_faithful(text, excerpt, quoted)):
                return quoted._replace(cites=cites, text=text)
            named = f": nobody said {', '.join(missing)}" * bool(missing)
            turns += [answer, questions.AGAIN.format(named) + self._closing]
        return quoted._replace(text=None)

    def _tells(self, sentence: str) -> bool:
        return not sentence.endswith(QUESTION_MARKS) and len(self._stems(sentence)) > 1

    def _is_faithful(self, text: str, excerpt: str, quoted: Line) -> bool:
        """Its words are mostly the speaker's, and it neither drops nor adds a "not"."""
        own, said = self._stems(text), self._stems(excerpt)
        stated = self._stems(self._excerpt(quoted.cites)) if quoted.kind != "point" else set()
        if not own or len(own & said) < _LEAST_COPIED * len(own) or (stated and not own & stated):
            return False
        if _DENIALS.isdisjoint(tokens(text)):
            return own & said <= self._by_denial(excerpt, 2)[0]
        denied = self._by_denial(text, _DENIAL_REACH)[1] & said
        return not denied or not denied.isdisjoint(self._by_denial(excerpt, _DENIAL_REACH)[1])

    def _by_denial(self, text: str, reach: int) -> tuple[set[str], set[str]]:
        """The stems that are out of a denial's reach, and those within it."""
        words = tokens(text)
        apart: tuple[list[str], list[str]] = ([], [])
        for at, word in enumerate(words):
            apart[not _DENIALS.isdisjoint(words[max(at - reach, 0) : at])].append(word)
        return self._stems(" ".join(apart[0])), self._stems(" ".join(apart[1]))

    def _cited(self, text: str, passage: Passage) -> tuple[int, ...]:
        """From the first to the last of the fewest rows that hold its words."""
        rows, quoted = passage
        if self._own:  # it may be a translation
            return tuple(rows)
        held = {row: self._stems(self._meeting.utterances[row].text or "") for row in rows}
        needed = set() if quoted.kind == "point" else set(quoted.cites)
        left = self._stems(text).difference(*(held[row] for row in needed))
        while left & held[best := max(rows, key=lambda row: len(left & held[row]))]:
            needed.add(best)
            left -= held[best]
        return tuple(range(min(needed), max(needed) + 1)) if needed else quoted.cites

    def _final(self, outcomes: list[Line]) -> Iterator[Line]:
        """Less each decision that a later one on its subject changes."""
        decisions = [line for line in outcomes if line.kind == "decision"]
        said = {line: line.text or self._excerpt(line.cites) for line in decisions}
        outdated = set()
        for earlier, later in combinations(decisions, 2):
            shared = self._stems(said[earlier]) & self._stems(said[later])
            # Outside English the common words are still there, and are mostly short.
            if any(len(each) > 3 or not self._closing for each in shared):
                asked = questions.REPLACES.format(said[earlier], said[later])
                if self._model.chances([*self._opening, asked], ["Yes"])["Yes"] > 0.5:
                    outdated.add(earlier)
        return (line for line in outcomes if line not in outdated)

    def _overview(self, lines: Sequence[Line]) -> str | None:
        """From the decisions and the best points."""
        texts: list[str] = []
        for line in lines:
            if line.text and line.kind != "action" and len(" ".join(texts).split()) < _FOR_OVERVIEW:
                texts.append(line.text)
        if not texts:
            return None
        asked = questions.OVERVIEW.format("\n".join(texts))
        asked += self._closing or questions.OPENING * (not self._own)
        answer = plain(self._model.answer([*self._opening, asked], _OVERVIEW_TOKENS))
        overview = " ".join(split_sentences(answer)[:2])
        rows = [row for line in lines for row in line.cites]
        return None if self._checker.unsupported(overview, rows) else overview or None


def _harmless(speech: str) -> str:
    """The model's control words are in angle brackets, and speech must not hold one."""
    return regex.sub("[<>]", " ", speech)[-_MOST_CHARACTERS:]


def _place(line: Line) -> tuple[int, ...]:
    return line.cites

"""Minutes from a small model. The ranker says where and what kind, and the model only shortens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, islice
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from prosum.transforms.core.records import Meeting
from prosum.transforms.core.wording import plain
from prosum.transforms.core.words import split_words, tokens
from prosum.transforms.minutes import prompts
from prosum.transforms.minutes.checking import Checker, terms_in
from prosum.transforms.minutes.drafting import Line, words_to_write
from prosum.transforms.minutes.local import questions
from prosum.transforms.minutes.local.runtime import Model, judge
from prosum.transforms.text.language import is_english, stem
from prosum.transforms.text.sentences import ends_sentence, sentence_starts, split_sentences
from prosum.transforms.text.terms import content_words

_LINE_TOKENS, _OVERVIEW_TOKENS = 90, 90
_MOST_CHARACTERS = 1200  # of an excerpt, since one line may be a whole speech
# In words:
_IN_A_LINE, _MOST_WORDS, _FOR_OVERVIEW, _IN_A_FRAGMENT = 20, 340, 130, 5
_IN_A_REPLY = 3  # a longer one may itself be what settles the matter
_FEWEST_IN_A_POINT = 10
_FEWEST_POINTS, _MOST_POINTS_TRIED = 5, 24
_LEAST_COPIED = 0.7  # of a line's words
_STANDS_ALONE = 4  # terms in a clause
_SURE = 0.7  # the least chance of an outcome that only the model finds
# The judge thinks well of anything in the speaker's own words, so only near certainty tells.
_BORNE_OUT = 0.99
QUESTION_MARKS = ("?", "？", "؟")


class Passage(NamedTuple):
    rows: range
    # What stands in the minutes if nothing that the model writes holds up. Its text is the
    # sentences that a point rests on, or the one that states an outcome.
    quoted: Line


class LocalDrafter:
    def __init__(self, model: Model, meeting: Meeting, checker: Checker, own: str | None) -> None:
        self._model, self._meeting, self._own = model, meeting, own
        self._checker = checker
        self._language = checker.language
        self._opening = [questions.SHORTEN, *questions.SHORTENED]
        self._opening += [questions.OWN.format(own), questions.AGREED] if own else []
        # Where no language stands out, the likeliest is English.
        named = self._language.title() if self._language != "english" else "the speaker's language"
        english = is_english(meeting.tokens)
        self._is_judged = english and not own
        self._closing = "" if english or own else questions.IN_LANGUAGE.format(named)

    def draft(self, passages: Sequence[Passage], sorts: bool) -> tuple[str | None, list[Line]]:
        """If it `sorts`, the model is first asked which of the passages hold outcomes."""
        if sorts:
            with self._model.primed([questions.SORT, *questions.SORTED]):
                passages = list(map(self._sorted, passages))
        with self._model.primed(self._opening):
            outcomes = [self._line(each) for each in passages if each.quoted.kind != "point"]
            lines = list(self._final(sorted(filter(None, outcomes), key=_place)))
            points = self._points(filter(self._is_point, passages), sum(map(self._size, lines)))
            told = [self._stems(line.text) for line in lines if line.text]
            points = [p for p in points if not p.text or not _is_in(self._stems(p.text), told)]
            return self._overview(points, lines), sorted(points + lines, key=_place)

    def _points(self, passages: Iterable[Passage], used: int) -> list[Line]:
        """One that fails gives way to the next. It is quoted only if there would be too few."""
        room = min(words_to_write(self._meeting), _MOST_WORDS) - used - _IN_A_LINE
        written: list[Line] = []
        failed: list[Line] = []
        for passage in islice(passages, _MOST_POINTS_TRIED):
            if len(written) >= _FEWEST_POINTS and sum(map(self._size, written)) > room:
                break
            if line := self._line(passage):
                (written if line.text else failed).append(line)
        return written + failed[: max(_FEWEST_POINTS - len(written), 0)]

    def _is_point(self, passage: Passage) -> bool:
        words = self._meeting.word_counts[passage.rows].sum()
        return passage.quoted.kind == "point" and words >= _FEWEST_IN_A_POINT

    def _size(self, line: Line) -> int:
        return len(split_words(line.text or self._excerpt(line.cites)))

    def _stems(self, text: str) -> set[str]:
        return {stem(word, self._language) for word in content_words(tokens(text))}

    def _excerpt(self, rows: Sequence[int], wanted: str | None = None) -> str:
        """Without names, which so small a model would give to the wrong words."""
        said = (self._meeting.utterances[row] for row in rows)
        turns = (
            plain(" ".join(line.text or "" for line in lines))
            for _, lines in groupby(said, lambda line: line.speaker)
        )
        speech = "\n- ".join(turns)
        return _harmless(_like(wanted, speech) if wanted else speech)

    def _sorted(self, passage: Passage) -> Passage:
        rows, counts = passage.rows, self._meeting.word_counts
        has_reply = rows.stop < len(counts) and counts[rows.stop] <= _IN_A_REPLY
        excerpt = self._excerpt(range(rows.start, rows.stop + has_reply))
        chances = self._model.chances([questions.SORT, *questions.SORTED, excerpt], questions.SORTS)
        for answer, kind in questions.SORTS.items():
            if chances[answer] >= _SURE:
                owner = self._meeting.utterances[rows.start].speaker if kind == "action" else None
                lead_in = range(max(rows.start - 1, 0), rows.stop)
                # "That is settled" says nothing without the sentence before it.
                cites = lead_in if counts[rows].sum() <= _IN_A_FRAGMENT else rows
                return Passage(lead_in, Line(kind, tuple(cites), None, owner))
        return passage

    def _line(self, passage: Passage) -> Line | None:
        """Asked for twice at most. A point that says nothing is left out."""
        rows, quoted = passage
        excerpt = self._excerpt(rows, quoted.text if quoted.kind == "point" else None)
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
            missing = self._checker.unsupported(text, self._cited(text, passage))
            if text and not missing and (self._own or self._is_faithful(text, excerpt, quoted)):
                return self._judged(text, excerpt, passage)
            named = f": nobody said {', '.join(missing)}" * bool(missing)
            turns += [answer, questions.AGAIN.format(named) + self._closing]
        return quoted._replace(text=None)

    def _judged(self, text: str, excerpt: str, passage: Passage) -> Line:
        """The model is not asked again for what the judge doubts, as it would only repeat it."""
        quoted, kept = passage.quoted, self._borne_out(text, excerpt)
        cites = self._cited(kept, passage)
        is_enough = len(self._stems(kept)) >= _STANDS_ALONE
        if kept == text or (
            is_enough
            and self._is_faithful(kept, excerpt, quoted)
            and not self._checker.unsupported(kept, cites)
        ):
            return quoted._replace(cites=cites, text=kept)
        return quoted._replace(text=None)

    def _tells(self, sentence: str) -> bool:
        return not sentence.endswith(QUESTION_MARKS) and len(self._stems(sentence)) > 1

    def _borne_out(self, text: str, speech: str) -> str:
        """Less each clause that does not follow from the speech."""
        if not self._is_judged:
            return text
        kept: list[str] = []
        clauses = [each for sentence in split_sentences(text) for each in sentence.split("; ")]
        for place, clause in enumerate(filter(None, clauses)):
            is_clear = kept or not place or len(self._stems(clause)) >= _STANDS_ALONE
            if is_clear and judge().chance(speech, f"{clause.rstrip('.')}.") >= _BORNE_OUT:
                kept.append(clause)
        if len(kept) in (0, len(clauses)):
            return text if kept else ""
        joined = " ".join(each if ends_sentence(each) else f"{each};" for each in kept)
        return regex.sub(r"(?<=^|\. )\p{Ll}+\b", lambda m: m[0].title(), joined.rstrip(";.") + ".")

    def _is_faithful(self, text: str, excerpt: str, quoted: Line) -> bool:
        """Its words are mostly the speaker's, and an outcome's are about that outcome."""
        own, said = self._stems(text), self._stems(excerpt)
        stated = self._stems(self._excerpt(quoted.cites)) if quoted.kind != "point" else set()
        is_copied = len(own & said) >= _LEAST_COPIED * max(len(own), 1)
        return is_copied and (not stated or not own.isdisjoint(stated))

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

    def _overview(self, points: list[Line], outcomes: list[Line]) -> str | None:
        """From the best points and the decisions."""
        texts: list[str] = []
        for line in points:
            if line.text and len(" ".join(texts).split()) < _FOR_OVERVIEW:
                texts.append(line.text)
        texts += [line.text for line in outcomes if line.text and line.kind == "decision"]
        if not texts:
            return None
        asked = questions.OVERVIEW.format("\n".join(texts))
        asked += self._closing or questions.OPENING * (not self._own)
        answer = plain(self._model.answer([*self._opening, asked], _OVERVIEW_TOKENS))
        subjects, result, *_ = *split_sentences(answer), ""
        overview = f"{subjects} {self._borne_out(result, ' '.join(texts))}".strip()
        rows = [row for line in (*points, *outcomes) for row in line.cites]
        return None if self._checker.unsupported(overview, rows) else overview or None


def _harmless(speech: str) -> str:
    """The model's control words are in angle brackets, and speech must not hold one."""
    return regex.sub("[<>]", " ", speech)[-_MOST_CHARACTERS:]


def _like(wanted: str, speech: str) -> str:
    """The sentences that are wanted, though a second hearing or an edit has changed some words."""
    span = fuzz.partial_ratio_alignment(wanted, speech) if len(wanted) < len(speech) else None
    if not span:
        return speech
    edges = [0, *sentence_starts(speech), len(speech)]
    start, end = (min(edges, key=lambda e: abs(e - at)) for at in (span.dest_start, span.dest_end))
    return speech[start:end].strip() or speech


def _is_in(stems: set[str], outcomes: list[set[str]]) -> bool:
    """An outcome's line may hold what led to it, which is then no point of its own."""
    return any(stems <= each for each in outcomes)


def _place(line: Line) -> tuple[int, ...]:
    return line.cites

"""Minutes from a small model. The ranker says where and what kind, and the model words it."""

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
from prosum.transforms.minutes.local.distortions import may_limit, overstates, reorders, stems_of
from prosum.transforms.minutes.local.runtime import Model, judge
from prosum.transforms.text.language import is_english
from prosum.transforms.text.sentences import sentence_starts, split_sentences
from prosum.transforms.text.unfinished import dangles

_LINE_TOKENS, _OVERVIEW_TOKENS = 90, 90
_MOST_CHARACTERS = 1200  # of an excerpt, since one line may be a whole speech
# In words:
_IN_A_LINE, _MOST_WORDS, _FOR_OVERVIEW, _IN_A_FRAGMENT = 25, 340, 200, 5
_IN_A_REPLY = 3  # a longer one may itself be what settles the matter
_FEWEST_IN_A_POINT = 10
_FEWEST_POINTS, _MOST_POINTS_TRIED = 5, 32
_LEAST_COPIED = 0.6  # of a line's words
_STANDS_ALONE = 4  # terms
_SURE = 0.7  # the least chance of an outcome that only the model finds
# The judge thinks well of anything in the speaker's own words, so only near certainty tells.
_BORNE_OUT = 0.98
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
        self._instructions = [questions.OWN.format(own), questions.AGREED] if own else []
        self._opening = [questions.WRITE, *questions.WRITTEN, *self._instructions]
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
        return len(split_words(self._shown(line)))

    def _shown(self, line: Line) -> str:
        return line.text or self._excerpt(line.cites)

    def _stems(self, text: str) -> set[str]:
        return set(stems_of(text, self._language))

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
        kind = self._kind(rows)
        # A brief reply may settle a matter or refuse it. A promise stands whatever follows.
        if kind != "action" and rows.stop < len(counts) and counts[rows.stop] <= _IN_A_REPLY:
            kind = self._kind(range(rows.start, rows.stop + 1))
        if not kind:
            return passage
        owner = self._meeting.utterances[rows.start].speaker if kind == "action" else None
        lead_in = range(max(rows.start - 1, 0), rows.stop)
        # "That is settled" says nothing without the sentence before it.
        cites = lead_in if counts[rows].sum() <= _IN_A_FRAGMENT else rows
        return Passage(lead_in, Line(kind, tuple(cites), None, owner))

    def _kind(self, rows: range) -> str | None:
        turns = [questions.SORT, *questions.SORTED, self._excerpt(rows)]
        chances = self._model.chances(turns, questions.SORTS)
        return next((kind for a, kind in questions.SORTS.items() if chances[a] >= _SURE), None)

    def _line(self, passage: Passage) -> Line | None:
        """Asked for twice at most. A point that says nothing is left out."""
        quoted = passage.quoted
        for excerpt, asked in self._questions(passage):
            asked += self._closing
            if terms := terms_in(excerpt, self._checker.terms):
                asked += prompts.TERMS.format(", ".join(terms))
            answer = plain(self._model.answer([*self._opening, asked], _LINE_TOKENS))
            text = " ".join(filter(self._tells, split_sentences(answer)))
            if answer and not text and quoted.kind == "point":
                return None
            if not self._holds(text, excerpt, passage):
                continue
            kept = self._borne_out(text, excerpt, quoted.kind)
            if kept == text or self._holds(kept, excerpt, passage):
                return quoted._replace(cites=self._cited(kept, passage), text=kept)
            if quoted.kind == "point":  # it would only repeat what the judge doubts
                break
        return quoted._replace(text=None)

    def _questions(self, passage: Passage) -> Iterator[tuple[str, str]]:
        """Each with its speech. Told what was wrong, the model would only repeat the complaint."""
        rows, quoted = passage
        if quoted.kind == "point":
            excerpt = self._excerpt(rows, quoted.text)
            yield excerpt, questions.to_clean(excerpt)
        else:
            led_in, excerpt = self._excerpt(rows), self._excerpt(quoted.cites)
            yield led_in, questions.to_state(quoted.kind, led_in, _harmless(quoted.text or excerpt))
        yield excerpt, questions.to_clean(excerpt) + questions.AGAIN

    def _holds(self, text: str, excerpt: str, passage: Passage) -> bool:
        breaks_off = not text or "…" in text or (self._is_judged and dangles(tokens(text)))
        if breaks_off or self._checker.unsupported(text, self._cited(text, passage)):
            return False
        return bool(self._own) or self._is_faithful(text, excerpt, passage.quoted)

    def _tells(self, sentence: str) -> bool:
        return not sentence.endswith(QUESTION_MARKS) and len(self._stems(sentence)) > 1

    def _borne_out(self, text: str, speech: str, kind: str) -> str:
        """Up to the first clause that does not follow from the speech, if that much can stand."""
        if not self._is_judged:
            return text
        kept = ""
        for clause in (each for one in split_sentences(text) for each in one.split("; ")):
            stated = f"{clause.rstrip('.')}."
            if overstates(clause, speech, kind) or judge().chance(speech, stated) < _BORNE_OUT:
                is_enough = len(self._stems(kept)) >= _STANDS_ALONE
                can_stand = kind == "point" and is_enough and not may_limit(text[len(kept) :])
                return f"{kept.rstrip('.')}." if can_stand else ""
            kept = text[: text.index(clause, len(kept)) + len(clause)]
        return text

    def _is_faithful(self, text: str, excerpt: str, quoted: Line) -> bool:
        """Its words are mostly the speaker's, a point's in their order, and about the matter."""
        # With no judge, even a new ending is unsafe: it may put a promise in the past.
        if not self._is_judged and not set(tokens(text)) <= set(tokens(excerpt)):
            return False
        if self._is_judged and quoted.kind == "point" and reorders(text, excerpt):
            return False
        own, said = self._stems(text), self._stems(excerpt)
        stated = self._stems(quoted.text or "")
        if len(stated) < _STANDS_ALONE:
            stated = self._stems(self._excerpt(quoted.cites))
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
        said = {line: self._shown(line) for line in decisions}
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
            if len(" ".join(texts).split()) < _FOR_OVERVIEW:
                texts.append(self._shown(line))
        # With no judge, a decision's date could be given to the wrong subject and go unnoticed.
        judged = outcomes if self._is_judged else []
        decided = [line.text for line in judged if line.text and line.kind == "decision"]
        if not (texts := texts + decided):
            return None
        rows = [row for line in (*points, *outcomes) for row in line.cites]
        about = questions.SUBJECTS if self._is_judged else questions.ABOUT + self._closing
        overview = self._summed_up(texts, about, rows)
        # Asked for both at once, the model would slip a made-up result into the subjects.
        if overview and decided:
            result = self._summed_up(decided, questions.RESULT, rows)
            told = " ".join(f"It was decided: {each}" for each in decided)
            if result and self._borne_out(result, told, "decision"):
                return f"{overview} {result}"
        return overview

    def _summed_up(self, lines: list[str], question: str, rows: list[int]) -> str | None:
        """In one sentence. Should the examples show in it, it is asked for without them."""
        asked = questions.OVERVIEW.format("\n".join(lines)) + question
        examples = self._stems(" ".join(questions.WRITTEN[1::2])) - self._stems(asked)
        for opening in (self._opening, [questions.WRITE, *self._instructions]):
            answer = plain(self._model.answer([*opening, asked], _OVERVIEW_TOKENS))
            sentence = split_sentences(answer)[0]
            is_own = opening is not self._opening or examples.isdisjoint(self._stems(sentence))
            if sentence and is_own and not self._checker.unsupported(sentence, rows):
                return sentence
        return None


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

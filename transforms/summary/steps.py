"""The steps from a measured meeting to its summary."""

from dataclasses import dataclass, replace

import numpy as np

from prosum.transforms.core.errors import TransientError
from prosum.transforms.core.records import Indices, Mask, Meeting, Ranking, Source
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import Spread, Step
from prosum.transforms.core.tally import Tally
from prosum.transforms.core.wording import length
from prosum.transforms.ranking import rank
from prosum.transforms.ranking.sentences import find_sentences
from prosum.transforms.speech.recognition import again
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.speech.recognition.steps import Recognizing, with_known_words
from prosum.transforms.summary import written
from prosum.transforms.summary.budget import oversized, select
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.corrections import corrected, revised
from prosum.transforms.summary.quality import score_summary
from prosum.transforms.summary.records import Summary
from prosum.transforms.summary.rejudging import judged_anew
from prosum.transforms.summary.revising import revise
from prosum.transforms.summary.widening import narrowed, widened
from prosum.transforms.summary.writer import Writer

_WIDENINGS = 2  # utterances by which a highlight may grow at each end


@dataclass(frozen=True, eq=False)
class Choice:
    source: Source
    meeting: Meeting
    ranking: Ranking
    wanted: Mask
    first_wanted: Mask | None = None  # once `wanted` has been widened to whole sentences
    unwritten: str | None = None  # why the writer failed
    tokens: tuple[int, int] = (0, 0)  # that it read and wrote
    unheard: str | None = None  # why the accurate model failed
    is_revised: bool = False  # by this run's second hearing


@dataclass
class Rank(Step[Meeting, Choice]):
    settings: Settings

    def process(self, meeting: Meeting) -> Choice:
        choice = choose(meeting, self.settings)
        if self.settings.transcribe or not (meeting.added_text and meeting.revisions):
            return choice
        # An earlier run heard it again, and those words stay.
        return replace(choice, ranking=judged_anew(meeting, choice.ranking, self.settings)[1])


class RecognizeChosen(Recognizing[Choice, Choice]):
    def wanted(self, choice: Choice) -> tuple[Meeting, Mask]:
        return choice.meeting, choice.wanted

    def join(self, choice: Choice, parts: list[WordCache]) -> Choice:
        """Sentences that run on into another turn are few, so their ends are heard right here."""
        choice = replace(choice, meeting=self.with_words(*self.wanted(choice), parts))
        for _ in range(_WIDENINGS):
            choice = _widen(choice)
            more = list(map(self.work, self.split(choice)))
            choice = replace(choice, meeting=self.with_words(*self.wanted(choice), more))
        return choice


@dataclass
class HearAgain(Spread[Choice, Choice]):
    """What is shown, or given to the writer. If the model fails, the fast words stay."""

    settings: Settings
    cache: str | None = None
    _failure: str | None = None  # a worker asks for the model only once

    def split(self, choice: Choice, known: WordCache | None = None) -> list[again.Errand]:
        meeting, settings = choice.meeting, self.settings
        if not meeting.added_text:
            return []
        if known is None:
            known = again.cache_for(meeting, settings, self.cache)
        wanted = choice.wanted if settings.writes else self._shown(choice)
        if settings.writes and meeting.has_text:
            read = Writer(meeting, choice.ranking, settings).rows
            wanted = wanted | np.isin(np.arange(len(meeting)), read)
        return again.errands(meeting, wanted, settings, known)

    def work(self, errand: again.Errand) -> WordCache | str:
        try:
            return self._failure or again.hear(errand, self.settings, self.cache)
        except TransientError as error:
            self._failure = str(error)
            return self._failure

    def join(self, choice: Choice, parts: list[WordCache | str]) -> Choice:
        if not choice.meeting.added_text:
            return choice
        known = again.cache_for(choice.meeting, self.settings, self.cache)
        choice = self._revised(choice, known, parts)

        def hear_more(meeting: Meeting, ranking: Ranking) -> Meeting:
            """The lines that this adds are few, so they are heard right here."""
            nonlocal choice
            choice = replace(choice, meeting=meeting, ranking=ranking)
            more = [] if choice.unheard else list(map(self.work, self.split(choice, known)))
            choice = self._revised(choice, known, more) if more else choice
            return choice.meeting

        judged_anew(choice.meeting, choice.ranking, self.settings, hear_more)
        return choice

    def _shown(self, choice: Choice) -> Mask:
        """As first heard, unless this run has revised it: the same whatever ran before."""
        meeting = choice.meeting if choice.is_revised else replace(choice.meeting, revisions={})
        return compose(meeting, choice.ranking, self.settings, choice.wanted).shown

    def _revised(self, choice: Choice, known: WordCache, parts: list[WordCache | str]) -> Choice:
        known.gather([part for part in parts if isinstance(part, WordCache)])
        hearings = again.hearings(choice.meeting, self.settings, known)
        failure = next((part for part in parts if isinstance(part, str)), None)
        return replace(
            choice,
            meeting=revise(choice.meeting, self.settings, hearings),
            is_revised=True,
            unheard=failure and f"Some lines keep the fast recognizer's words: {failure}",
        )


@dataclass
class Write(Step[Choice, Choice]):
    """A worker has one request under way at a time. If the writer fails, the quotations stay."""

    settings: Settings

    def process(self, choice: Choice) -> Choice:
        meeting, settings = revise(choice.meeting, self.settings), self.settings
        if not meeting.has_text:
            return choice
        writer, heard = Writer(meeting, choice.ranking, settings), revised(meeting)
        key = written.key_of(heard, writer.rows, settings, writer.terms(heard))
        if written.fitted(meeting)[0].get("key") == key:
            return choice
        try:
            drafted = writer.draft(corrected(meeting))
            minutes = written.stored(meeting, writer.rows, *drafted, key=key, model=writer.title)
            choice = replace(choice, meeting=replace(meeting, written=minutes))
        except TransientError as error:
            choice = replace(choice, unwritten=str(error))
        return replace(choice, tokens=(writer.asked.tokens_in, writer.asked.tokens_out))

    def tally(self, _: Choice, choice: Choice) -> Tally:
        return Tally(
            dict(zip(("writer_tokens_in", "writer_tokens_out"), choice.tokens, strict=True))
        )


@dataclass
class Compose(Step[Choice, Summary]):
    """Without --transcribe, the chosen lines still get any words that they once had."""

    settings: Settings
    cache: str | None = None

    def process(self, choice: Choice) -> Summary:
        if self.settings.transcribe is None and self.cache:
            choice = _as_once_heard(choice, self.cache)
        if choice.first_wanted is not None:
            kept = narrowed(
                choice.meeting, choice.wanted, choice.ranking.order, choice.first_wanted
            )
            choice = replace(choice, wanted=kept)
        meeting = revise(choice.meeting, self.settings)
        summary = compose(meeting, choice.ranking, self.settings, choice.wanted)
        quality = score_summary(choice.meeting, choice.wanted)
        return replace(summary, quality=quality, unwritten=choice.unwritten, unheard=choice.unheard)


def choose(meeting: Meeting, settings: Settings) -> Choice:
    """Normalize, score, walk, and select within the budget."""
    return take(meeting, rank(meeting, settings), settings)


def take(meeting: Meeting, ranking: Ranking, settings: Settings) -> Choice:
    """Pinned utterances come first, and those too long for the budget last."""
    is_pinned = np.isin(np.arange(len(meeting)), meeting.pinned)
    too_long = oversized(meeting, settings.budget) & ~is_pinned
    precedence = too_long.astype(int) - is_pinned
    order = ranking.order[np.argsort(precedence[ranking.order], kind="stable")]
    selected = select(meeting, order, settings.budget)
    if settings.ranker == "auto":
        _finish_sentence(meeting, order, selected)
    selected |= is_pinned
    if too_long.any():
        meeting, selected = _within_budget(meeting, selected, too_long)
    return Choice(meeting.source, meeting, replace(ranking, order=order), selected)


def _finish_sentence(meeting: Meeting, order: Indices, selected: Mask) -> None:
    """The budget may run out in the middle of one."""
    sentences = find_sentences(meeting).of_utterance[order]
    taken = int(selected.sum())
    while taken < len(order) and sentences[taken] == sentences[taken - 1]:
        selected[order[taken]] = True
        taken += 1


def _within_budget(meeting: Meeting, selected: Mask, too_long: Mask) -> tuple[Meeting, Mask]:
    """Without the oversized utterances, unless there are no others. Readers are told."""
    if too_long.all():
        caveat = "This summary is longer than was asked: the input has no shorter utterance."
    else:
        selected = selected & ~too_long
        seconds = length(meeting.durations[too_long].sum())
        caveat = (
            f"{seconds} of the meeting is left out: the input gives it in pieces too long to fit."
        )
    return replace(meeting, caveats=(*meeting.caveats, caveat)), selected


def _widen(choice: Choice) -> Choice:
    """Only a choice that was made without words."""
    if "text" in choice.ranking.used or not choice.meeting.added_text:
        return choice
    first = choice.wanted if choice.first_wanted is None else choice.first_wanted
    return replace(choice, wanted=widened(choice.meeting, choice.wanted), first_wanted=first)


def _as_once_heard(choice: Choice, cache: str) -> Choice:
    if choice.meeting.cut_by:
        return choice
    was_read = choice.meeting.has_text
    choice = replace(choice, meeting=with_known_words(choice.meeting, cache)[0])
    for _ in range(0 if was_read else _WIDENINGS):
        choice = _widen(choice)
    return choice

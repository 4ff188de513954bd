"""The chosen utterances as a reader meets them: passages, key moments and sections."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from prosum.transforms.core.records import Indices, Mask, Meeting, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.minutes.prompts import KINDS
from prosum.transforms.ranking.sentences import previous_by_speaker
from prosum.transforms.summary import written
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.corrections import (
    corrected,
    corrected_lists,
    revised,
    with_replacements,
)
from prosum.transforms.summary.display import tidy
from prosum.transforms.summary.outcomes import Outcomes, find_outcomes
from prosum.transforms.summary.records import Minutes, Passage, Summary
from prosum.transforms.summary.sections import name_topics, section_codes
from prosum.transforms.text.language import is_english
from prosum.transforms.text.sentences import join_phrases

KEY_MOMENTS = 5
_SUBSTANTIAL_SECONDS = 5.0
_REASONS_SHOWN = 2
# Of the passages: a key moment, or a reason, must be this rare to tell one apart.
_RARE_SHARE = 1 / 3
_JOINING_GAP = 3.0
_LONGEST_SECONDS = 60.0
_LONGEST_WITHOUT_WORDS = 20.0  # these cannot be skimmed, only played


def runs(meeting: Meeting, selected: Mask, quoted: Mapping[int, object] = {}) -> list[list[int]]:
    """Chosen utterances, grouped where one speaker says them in a row, and in one quotation."""
    previous = previous_by_speaker(meeting)
    run_of: dict[int, list[int]] = {}
    found = []
    for index in np.flatnonzero(selected).tolist():
        run = run_of.get(previous[index])
        longest = _LONGEST_SECONDS if meeting.utterances[index].text else _LONGEST_WITHOUT_WORDS
        if (
            run is None
            or quoted.get(index) is not quoted.get(run[-1])
            or meeting.starts[index] - meeting.ends[run[-1]] > _JOINING_GAP
            or meeting.ends[index] - meeting.starts[run[0]] > longest
        ):
            run = []
            found.append(run)
        run.append(index)
        run_of[index] = run
    return found


def _reasons(ranking: Ranking, grouped: list[list[int]]) -> list[tuple[str, ...]]:
    """For each run, its strongest reasons among those that are true of few others."""
    lifts = {
        reason: np.array([values[run].max() for run in grouped])
        for reason, values in ranking.reasons.items()
    }
    rare = [r for r in lifts if (lifts[r] > 0).sum() <= max(1, _RARE_SHARE * len(grouped))]

    def strongest(place: int) -> tuple[str, ...]:
        least = 0.2 * max((values[place] for values in lifts.values()), default=0)
        telling = [reason for reason in rare if lifts[reason][place] > least]
        return tuple(sorted(telling, key=lambda reason: -lifts[reason][place])[:_REASONS_SHOWN])

    return list(map(strongest, range(len(grouped))))


def _passages(
    meeting: Meeting, ranking: Ranking, selected: Mask, codes: Indices, outcomes: Outcomes
) -> list[Passage]:
    english = is_english(meeting.tokens)
    quoted = {row: each for listed in outcomes for each in listed for row in each.indices}
    grouped = runs(meeting, selected, quoted)
    passages = []
    for run, reasons in zip(grouped, _reasons(ranking, grouped), strict=True):
        utterances = [meeting.utterances[index] for index in run]
        text = join_phrases([utterance.text for utterance in utterances if utterance.text])
        passage = Passage(
            indices=tuple(run),
            start=utterances[0].start,
            end=max(utterance.end for utterance in utterances),
            speaker=utterances[0].speaker,
            text=tidy(text, english) or None,
            recognized=any(utterance.recognized for utterance in utterances),
            rank=int(ranking.ranks[run].min()),
            reasons=reasons,
            section=int(codes[run[0]]),
            key=False,
        )
        if quotation := quoted.get(run[0]):
            is_decision = quotation in outcomes.decisions
            passage = replace(passage, outcome="decision" if is_decision else "action")
        passages.append(passage)
    return passages


def _key_moments(passages: list[Passage]) -> set[Passage]:
    """The best passages that can stand alone, two at most from a section if others are there."""
    taken = Counter[int]()
    merit = {}
    for passage in sorted(passages, key=lambda passage: passage.rank):
        is_brief = passage.end - passage.start < _SUBSTANTIAL_SECONDS
        taken[passage.section] += not is_brief
        merit[passage] = (is_brief, taken[passage.section] > 2, passage.rank)
    count = min(KEY_MOMENTS, math.ceil(_RARE_SHARE * len(passages)))
    return set(sorted(passages, key=merit.__getitem__)[:count])


def compose(
    meeting: Meeting, ranking: Ranking, settings: Settings, selected: Mask | None = None
) -> Summary:
    """`selected` fixes the choice when words were added to the meeting after it was made."""
    selected = select(meeting, ranking.order, settings.budget) if selected is None else selected
    codes = section_codes(meeting)
    minutes, cited = written.fitted(meeting)
    meeting = replace(meeting, written=minutes) if meeting.written else meeting
    # Written lines cite the words as they were first heard. Quotations are found in the best.
    shown, meeting = corrected(meeting), meeting if minutes else revised(meeting)
    if minutes:
        found = written.quotations(meeting, cited)
    else:
        decisions, actions = find_outcomes(
            meeting if shown is meeting else replace(meeting, edited=None), ranking
        )
        found = [("decision", each) for each in decisions] + [("action", each) for each in actions]
    listed = corrected_lists(found, meeting, shown)
    points, *lists = (tuple(q for k, q in listed if k == kind) for kind in KINDS)
    outcomes = Outcomes(*lists)
    passages = _passages(shown, ranking, selected, codes, Outcomes() if minutes else outcomes)
    key = _key_moments([passage for passage in passages if not passage.outcome])
    summary = Summary(
        shown,
        settings,
        ranking,
        selected,
        tuple(replace(passage, key=passage in key) for passage in passages),
        sections=(),
        quality={},
        section_codes=codes,
        decisions=outcomes.decisions,
        actions=outcomes.actions,
    )
    if minutes:
        overview = minutes["overview"] and with_replacements(
            written.renamed(minutes["overview"], meeting), meeting
        )
        summary = replace(summary, minutes=Minutes(minutes["model"], overview, points))
    # Headings keep clear of speakers' names, but a name that the owner gives is only a label.
    pairs = zip(shown.utterances, meeting.utterances, strict=True)
    worded = replace(
        meeting, utterances=tuple(now._replace(speaker=was.speaker) for now, was in pairs)
    )
    about, sections = name_topics(meeting if shown is meeting else worded, codes, summary.shown)
    return replace(summary, about=about, sections=sections)

"""A selection against a meeting's labels. With several references, each score is their mean."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Floats, Indices, Mask, Meeting, Ranking
from prosum.transforms.core.settings import Budget
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.rouge import ROUGE_METRICS, rouge, rouge_terms

Links = tuple[tuple[str, ...], ...]  # the outcomes that each utterance supports


def references_of(meeting: Meeting) -> Mask:
    """The reference summaries, a row each. A label column that chooses nothing is not one."""
    if meeting.labels is None:
        return np.empty((0, len(meeting)), dtype=bool)
    return meeting.labels.references[meeting.labels.references.any(axis=1)]


def labelled_among(meetings: Sequence[Meeting]) -> list[Meeting]:
    """Those that a model can learn from."""
    if labelled := [meeting for meeting in meetings if len(references_of(meeting))]:
        return labelled
    raise UsageError("no meeting has a `label` column with a 1 in it, so nothing can be learned")


def share_chosen(sizes: Floats, chosen: Floats, selected: Mask) -> float:
    """Of the selected utterances' total size, the share that people chose too."""
    return float(sizes[selected] @ chosen[selected] / (sizes[selected].sum() or 1))


def word_precision(meeting: Meeting, selected: Mask) -> float:
    """The share of the summary's words (without text, its seconds) that a reference chose."""
    return share_chosen(meeting.sizes, references_of(meeting).mean(axis=0), selected)


def auroc(meeting: Meeting, scores: Floats) -> float | None:
    """The chance that an utterance in a reference outscores one that is not. Ties count half."""
    _, level, ties = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[level]
    areas = [
        (ranks[chosen].mean() - (chosen.sum() + 1) / 2) / (~chosen).sum()
        for chosen in references_of(meeting)
        if not chosen.all()
    ]
    return float(np.mean(areas)) if areas else None


def mean_relevance(meeting: Meeting, selected: Mask) -> float | None:
    """Jauhar's measure: the mean grade of the chosen utterances, whatever their length."""
    if meeting.labels is None or meeting.labels.relevance is None:
        return None
    grades = meeting.labels.relevance[selected]
    return None if np.isnan(grades).all() else float(np.nanmean(grades))


def share_touched(links: Links, rows: Mask | Indices) -> float | None:
    """The share of the labelled outcomes that at least one of these utterances supports."""
    outcomes = set().union(*links)
    if not outcomes:
        return None
    return len(set().union(*(links[row] for row in np.arange(len(links))[rows]))) / len(outcomes)


def _outcome_links(meeting: Meeting) -> tuple[Links, Links]:
    labels = meeting.labels
    return (labels.decisions or (), labels.actions or ()) if labels else ((), ())


def score_ranking(meeting: Meeting, ranking: Ranking) -> dict[str, float | None]:
    """The measures that no budget changes. With no scores for outcomes, the order stands in."""

    def likeliest(scores: Floats | None) -> Indices:
        return ranking.order if scores is None else by_score(scores)

    decisions, actions = _outcome_links(meeting)
    return {
        "auroc": auroc(meeting, ranking.scores),
        "decisions_in_ten": share_touched(decisions, likeliest(ranking.decision_scores)[:10]),
        "actions_in_five": share_touched(actions, likeliest(ranking.action_scores)[:5]),
    }


class Scorer:
    """Scores any number of selections from one meeting.

    `transcript` is the same meeting with the words that people wrote down, when the meeting's own
    are a recognizer's. The references are then made of those words.
    """

    def __init__(self, meeting: Meeting, transcript: Meeting | None = None) -> None:
        self._meeting = meeting
        self._transcript = transcript or meeting

    @cached_property
    def _terms(self) -> list[list[str]]:
        return list(map(rouge_terms, self._meeting.tokens))

    @cached_property
    def _references(self) -> list[list[str]]:
        if not self._transcript.has_text:
            return []
        tokens = self._transcript.tokens
        return [
            [term for at in np.flatnonzero(chosen) for term in rouge_terms(tokens[at])]
            for chosen in references_of(self._meeting)
        ]

    def at_ratio(self, order: Indices, ratio: float) -> dict[str, float]:
        """The scores of what this budget takes from an order."""
        return self.score(select(self._meeting, order, Budget("ratio", ratio)))

    def score(self, selected: Mask) -> dict[str, float]:
        """Every measure that the labels allow, as fractions but for `mean_relevance`."""
        scores: dict[str, float | None] = {}
        if self._references:
            text = [term for at in np.flatnonzero(selected) for term in self._terms[at]]
            means = np.mean([rouge(text, reference) for reference in self._references], axis=0)
            scores.update(zip(ROUGE_METRICS, means.tolist(), strict=True))
        if len(references_of(self._meeting)):
            scores["word_precision"] = word_precision(self._meeting, selected)
        scores["mean_relevance"] = mean_relevance(self._meeting, selected)
        decisions, actions = _outcome_links(self._meeting)
        scores["decision_recall"] = share_touched(decisions, selected)
        scores["action_recall"] = share_touched(actions, selected)
        return {name: value for name, value in scores.items() if value is not None}


def score_summary(meeting: Meeting, selected: Mask) -> dict[str, float]:
    """Nothing for a meeting without labels."""
    return Scorer(meeting).score(selected)

"""Every ranker at every budget, on one meeting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from prosum.transforms.core.errors import InputError
from prosum.transforms.core.records import Meeting, Ranking, Source
from prosum.transforms.core.settings import Budget, Settings
from prosum.transforms.ranking import lexical, rank
from prosum.transforms.ranking.svm.model import fingerprint
from prosum.transforms.ranking.trained import load_trained
from prosum.transforms.summary.quality import Scorer, references_of, score_ranking
from prosum.transforms.summary.steps import take
from prosum.transforms.text.plsa import topic_entropies
from prosum.transforms.text.stretches import Stretch
from prosum.transforms.text.terms import inverse_frequencies

# A score means little without these beside it, so the report shows them even when not asked.
YARDSTICKS = ("random", "longest", "oracle")

# Ranker -> (what it learns from the corpus, how it ranks with that)
_FROM_CORPUS = {
    "tfidf": (inverse_frequencies, lexical.tfidf_with),
    "lte": (topic_entropies, lexical.lte_with),
}

Row = dict[str, Any]  # meeting, ranker, ratio, and each metric that is defined
WordStatistics = Mapping[str, Mapping[str, float]]  # by ranker


@dataclass(frozen=True)
class Experiment:
    rankers: Mapping[str, Settings]  # by their names in the results
    ratios: tuple[float, ...]
    settings: Settings  # for measuring and recognizing

    @property
    def with_yardsticks(self) -> dict[str, Settings]:
        extra = {name: Settings(ranker=name) for name in YARDSTICKS if name not in self.rankers}
        return {**self.rankers, **extra}

    @property
    def without_models(self) -> "Experiment":
        """For the stages that do not rank: Beam copies and compresses each stage's arguments."""
        rankers = {name: replace(each, model=None) for name, each in self.rankers.items()}
        return replace(self, rankers=rankers)

    @property
    def needs_corpus(self) -> bool:
        return any(name in _FROM_CORPUS for name in self.rankers)


@dataclass(frozen=True, eq=False)
class Subject:
    """A meeting as the rankers get it."""

    meeting: Meeting
    transcript: Meeting | None = None  # with people's words, when the meeting has a recognizer's

    @property
    def source(self) -> Source:
        return self.meeting.source


@dataclass
class Result:
    meeting: str
    rows: list[Row] = field(default_factory=list)  # none for a meeting without labels
    refusals: dict[str, str] = field(default_factory=dict)  # ranker -> why it could not rank
    trained_on_it: list[str] = field(default_factory=list)  # rankers
    feature_weights: Mapping[str, float] = field(default_factory=dict)  # the walk's


def is_labelled(meeting: Meeting) -> bool:
    is_graded = meeting.labels is not None and meeting.labels.relevance is not None
    return is_graded or len(references_of(meeting)) > 0


def to_be_recognized(meeting: Meeting) -> Subject:
    """Xie's ASR condition: the same utterances and labels, with only the recognizer's words."""
    if is_labelled(meeting) and not meeting.source.tracks:
        raise InputError(f"{meeting.source.origin}: there is no recording to transcribe")
    wordless = tuple(u._replace(text=None, words=()) for u in meeting.utterances)
    return Subject(replace(meeting, utterances=wordless), meeting)


def word_statistics(
    by_meeting: Sequence[tuple[str, list[Stretch]]], experiment: Experiment
) -> WordStatistics:
    """Over every meeting's stretches, as Jauhar et al. count them over their whole corpus."""
    in_order = sorted(by_meeting, key=lambda pair: pair[0])
    documents = [stretch for _, stretches in in_order for stretch in stretches]
    return {
        name: learn(documents)
        for name, (learn, _) in _FROM_CORPUS.items()
        if name in experiment.rankers
    }


def _rank(meeting: Meeting, settings: Settings, statistics: WordStatistics) -> Ranking:
    if settings.ranker in _FROM_CORPUS:
        return _FROM_CORPUS[settings.ranker][1](meeting, statistics[settings.ranker])
    return rank(meeting, settings)


def evaluate_meeting(
    subject: Subject, experiment: Experiment, statistics: WordStatistics
) -> Result:
    meeting, result = subject.meeting, Result(subject.source.id)
    if not is_labelled(meeting):
        return result
    scorer = Scorer(meeting, subject.transcript)
    for name, settings in experiment.with_yardsticks.items():
        try:
            ranking = _rank(meeting, settings, statistics)
        except InputError as error:
            if name in experiment.rankers:
                result.refusals[name] = str(error)
            continue
        common = {"meeting": result.meeting, "ranker": name, **score_ranking(meeting, ranking)}
        for ratio in experiment.ratios:
            choice = take(meeting, ranking, replace(settings, budget=Budget("ratio", ratio)))
            result.rows.append({**common, "ratio": ratio, **scorer.score(choice.wanted)})
        if name == "walk":
            result.feature_weights = ranking.feature_weights
        if settings.model and fingerprint(meeting) in load_trained(settings.model).trained_on:
            result.trained_on_it.append(name)
    return result

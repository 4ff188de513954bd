"""Running the experiments, by prosum's own commands wherever one does the job."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.papers.published import JAUHAR_RATIOS, XIE_TEST
from prosum.cli import main as cli
from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.ranking.svm.features import FeatureSet, commonest_features
from prosum.transforms.ranking.svm.model_file import dump_model
from prosum.transforms.research.corpora.splits import split_of
from prosum.transforms.research.evaluation.scores import Scores
from prosum.transforms.research.svm.tuning import RATIOS, Trial, Tuner
from prosum.transforms.summary.quality import references_of, score_summary
from training.tables import read_tables

UNTRAINED = ("walk", "longest", "begin", "tfidf", "lte", "random", "oracle")
TEST_SYSTEMS = tuple(XIE_TEST["rouge1_f"])
TUNING_METRIC = "rouge1_f"  # as in the paper


@dataclass(frozen=True)
class Evaluation:
    scores: Scores
    feature_weights: dict[str, float]


@dataclass(frozen=True)
class TestResults:
    untrained: Evaluation
    trained: Scores
    meetings: list[Meeting]


@dataclass(frozen=True)
class DevelopmentResults:
    scores: Scores
    # Column -> the points of ROUGE-1 lost without it, greatest first.
    losses: dict[str, float]
    training_meetings: int


def prosum(*arguments: object) -> None:
    if status := cli.run(list(map(str, arguments))):
        raise SystemExit(status)


class Bench:
    """One imported corpus, and a folder for what is made of it."""

    def __init__(self, tables: Path, work: Path) -> None:
        self.tables = tables
        self.work = work
        self.meetings = read_tables(str(tables))

    def split(self, name: str) -> list[Meeting]:
        return [
            meeting
            for meeting in self.meetings
            if split_of(meeting.source.id) == name and len(references_of(meeting))
        ]

    def paths(self, split: str) -> list[str]:
        return [meeting.source.origin for meeting in self.split(split)]

    def evaluate(self, name: str, inputs: list[str], ratios: tuple, *options: str) -> Evaluation:
        output = self.work / name
        prosum("evaluate", *inputs, "-o", output, "--ratios", ",".join(map(str, ratios)), *options)
        rows = pq.read_table(output / "evaluation.parquet").to_pylist()
        record = max(output.glob("runs/*/evaluation.json"), key=lambda path: path.stat().st_mtime)
        return Evaluation(
            Scores({**row, "ranker": row["ranker"].removeprefix("svm:")} for row in rows),
            json.loads(record.read_text())["feature_weights"],
        )

    def evaluate_models(self, split: str, files: list[Path]) -> Scores:
        options = ["--rankers=svm,random,longest,oracle", *(f"--model={file}" for file in files)]
        return self.evaluate(f"trained-{split}", self.paths(split), RATIOS, *options).scores

    def whole_corpus(self) -> Evaluation:
        rankers = f"--rankers={','.join(UNTRAINED)}"
        return self.evaluate("whole", [str(self.tables)], RATIOS, rankers)

    def develop(self) -> DevelopmentResults:
        """Xie's tables I to VI. Nothing is fitted on the meetings that are scored."""
        prosodic = commonest_features(self.split("train"))
        raw = FeatureSet(prosodic)
        training = [meeting for meeting in self.split("train") if not raw.lacking(meeting)]
        tuner = Tuner(training, self.split("development"), TUNING_METRIC)
        trials = _ladder(tuner, raw)
        folder = self.work / "development-models"
        folder.mkdir(parents=True, exist_ok=True)
        for name, trial in trials.items():
            (folder / f"{name}.json").write_bytes(dump_model(trial.model))
        scores = self.evaluate_models("development", [folder / f"{name}.json" for name in trials])
        return DevelopmentResults(scores, _remove_one(tuner, trials["window"]), len(training))

    def test(self) -> TestResults:
        """Every setting is fixed on the development meetings before a test meeting is ranked."""
        files = {system: self.work / "models" / f"{system}.json" for system in TEST_SYSTEMS}
        for system, file in files.items():
            development = [f"--development={path}" for path in self.paths("development")]
            options = [f"--system={system}", f"--tune-for={TUNING_METRIC}", *development]
            prosum("train", *self.paths("train"), "-o", file, *options)
        rankers = f"--rankers={','.join(UNTRAINED)}"
        return TestResults(
            self.evaluate("untrained-test", self.paths("test"), JAUHAR_RATIOS, rankers),
            self.evaluate_models("test", list(files.values())),
            self.split("test"),
        )


def _ladder(tuner: Tuner, raw: FeatureSet) -> dict[str, Trial]:
    lexical = tuner.tune(FeatureSet(non_prosodic=True))
    window = tuner.tune_window(replace(raw, normalize=("window",)))
    deltas = tuner.tune_deltas(window.features)
    timing = tuple(name for name in raw.prosodic if not name.startswith("ratio_"))
    return {
        "non-prosodic": lexical,
        "raw": tuner.tune(raw),
        "speaker": tuner.tune(replace(raw, normalize=("speaker",))),
        "speaker-and-topic": tuner.tune(replace(raw, normalize=("speaker", "topic"))),
        "window": window,
        "window-and-deltas": deltas,
        "timing-only": tuner.tune(replace(deltas.features, prosodic=timing)),
        "feature-level": tuner.tune(replace(deltas.features, non_prosodic=True)),
        "decision-level": tuner.combine(deltas, lexical),
    }


@dataclass(frozen=True)
class _Without(FeatureSet):
    column: str = ""

    def columns(self, meeting: Meeting) -> dict[str, Floats]:
        return {name: v for name, v in super().columns(meeting).items() if name != self.column}


def _remove_one(tuner: Tuner, full: Trial) -> dict[str, float]:
    features = vars(full.features)
    losses = {
        column: 100 * (full.merit - tuner.vary(full, _Without(**features, column=column)).merit)
        for column in full.model.machines[0].columns
    }
    return dict(sorted(losses.items(), key=lambda pair: -pair[1]))


def reference_share(meetings: list[Meeting]) -> float:
    """The mean length of a reference summary, as a share of its meeting's words."""
    shares = [references_of(m) @ m.word_counts / m.word_counts.sum() for m in meetings]
    return float(np.concatenate(shares).mean())


def agreement(meetings: list[Meeting], metric: str) -> float | None:
    """One annotator's summary scored against the others'."""
    scores = [
        score_summary(replace(meeting, labels=replace(meeting.labels, references=others)), own)
        for meeting in meetings
        for at, own in enumerate(references_of(meeting))
        if len(others := np.delete(references_of(meeting), at, axis=0))
    ]
    return float(np.mean([score[metric] for score in scores])) if scores else None

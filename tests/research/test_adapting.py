"""`prosum train --ranker auto`."""

import json
from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest

from prosum.choices import settings_from
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Labels
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking import rank
from prosum.transforms.ranking.neural.adaptation import dump_adaptation, load_adaptation
from prosum.transforms.research.adaptation.fitting import adapt
from prosum.transforms.summary.quality import auroc
from tests.ranking.talks import annotated
from tests.research.labelled import labelled_meeting, unlabelled, write_tables


def fitted(meetings):
    return Settings(model=dump_adaptation(adapt(meetings).adaptation))


def gain(settings, unseen):
    before, after = (auroc(unseen, rank(unseen, s).scores) for s in (Settings(), settings))
    return after - before, after


def test_it_learns_a_subject_that_the_user_cares_about():
    settings = fitted([annotated(f"m{seed}", seed, "holiday") for seed in range(4)])
    lead, area = gain(settings, annotated("unseen", 99, "holiday"))
    assert area > 0.8 and lead > 0.2
    assert b"holiday" not in settings.model


def test_it_learns_from_pitch_without_text_and_still_ranks_other_kinds_of_meeting():
    settings = fitted([labelled_meeting(seed, text=False) for seed in range(3)])
    lead, area = gain(settings, labelled_meeting(99, text=False))
    assert area > 0.9 and lead > 0.1
    assert rank(labelled_meeting(99, pitch=False), settings).decision_scores is not None


def test_labels_with_no_rule_hardly_move_the_ranking():
    random = np.random.default_rng(0)
    meetings = [
        replace(labelled_meeting(seed, text=False), labels=Labels(random.random((1, 120)) < 0.2))
        for seed in range(4)
    ]
    weights = adapt(meetings).adaptation.weights
    assert max(map(abs, weights.values())) < 0.1


def test_the_command_writes_a_model_that_summarize_and_evaluate_take(command, tmp_path):
    meetings = [labelled_meeting(seed, text=False) for seed in range(3)]
    tables = write_tables(tmp_path / "in", *meetings, unlabelled(labelled_meeting(7, text=False)))
    model = tmp_path / "ours.json"
    for _ in range(2):  # it may replace its own file
        status, said = command("train", tables, "--ranker", "auto", "-o", model)
        assert status == 0 and "to 3 meetings" in said and "no labels: m7" in said
    assert settings_from(model=model).ranker == "auto"
    with pytest.raises(UsageError, match="is for --ranker auto"):
        settings_from(model=model, ranker="svm")

    out = tmp_path / "out"
    status, said = command("evaluate", tables, "-o", out, "--model", model, "--rankers", "auto")
    rows = pq.read_table(out / "evaluation.parquet").to_pylist()
    areas = {row["ranker"]: row["auroc"] for row in rows if row["meeting"] == "m0"}
    assert status == 0 and areas["auto:ours"] > areas["auto"] and "trained on" in said


@pytest.mark.parametrize(
    "option", [("--system", "prosodic"), ("--deltas", 0), ("--normalize", "none")]
)
def test_the_svms_options_are_refused(command, tmp_path, option):
    status, said = command("train", tmp_path, "--ranker", "auto", "-o", tmp_path / "m", *option)
    assert status == 2 and f"{option[0]} is for --ranker svm" in said


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 1}, "train it again, or use"),
        ({"weights": {"length": float("nan")}}, "damaged"),
        ({"weights": [1]}, "damaged"),
        ({"trained_on": 3}, "damaged"),
    ],
)
def test_a_stale_or_damaged_file_is_refused(change, message):
    document = json.loads(fitted([labelled_meeting(0, text=False)]).model)
    with pytest.raises(UsageError, match=message):
        load_adaptation(json.dumps(document | change).encode())

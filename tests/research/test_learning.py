import base64
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from prosum.transforms.core.errors import InputError, UsageError
from prosum.transforms.core.records import Labels
from prosum.transforms.ranking.svm.features import FeatureSet
from prosum.transforms.ranking.svm.model import STEPS, standardized
from prosum.transforms.ranking.svm.model_file import dump_model, load_model
from prosum.transforms.ranking.svm.non_prosodic import non_prosodic_columns
from prosum.transforms.research.svm.fitting import Examples
from prosum.transforms.research.svm.training import SYSTEMS, Recipe, train
from prosum.transforms.summary.quality import auroc
from tests.builders import meeting_of
from tests.research.labelled import labelled_meeting, talk, unlabelled

MEETINGS = [labelled_meeting(seed) for seed in range(5)]
UNSEEN = labelled_meeting(99)
BY_SPEAKER = Recipe(normalize=("speaker",), deltas=0)


@pytest.fixture(scope="module")
def model():
    return train(MEETINGS, None, BY_SPEAKER).model


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_learns_the_planted_rule(system):
    trained = train(MEETINGS, None, replace(BY_SPEAKER, system=system))
    assert auroc(UNSEEN, trained.model.scores(UNSEEN)) > 0.95


def test_speaker_normalization_finds_what_raw_pitch_hides():
    unseen = [labelled_meeting(seed) for seed in range(90, 96)]

    def area(normalize):
        fitted = train(MEETINGS, None, Recipe("prosodic", normalize, 0)).model
        return np.mean([auroc(meeting, fitted.scores(meeting)) for meeting in unseen])

    assert area(("speaker",)) > area(()) + 0.15


def test_margins_are_libsvms_up_to_scale():
    features = FeatureSet(("f0_mean", "duration"))
    [svm] = Examples(MEETINGS[:1], features).fit([1.0], [1.0])

    def rows(meeting):
        values = np.column_stack(list(features.columns(meeting).values()))
        return standardized(values, svm.centre, svm.spread)

    reference = SVC(gamma=svm.gamma, class_weight="balanced")
    reference.fit(np.round(rows(MEETINGS[0]) * STEPS) / STEPS, MEETINGS[0].labels.references[0])
    scale = reference.decision_function(rows(MEETINGS[0])).std()
    expected = reference.decision_function(rows(UNSEEN)) / scale
    assert svm.margins(UNSEEN) == pytest.approx(expected, abs=0.02)


def test_feature_sets_have_the_papers_columns():
    features = FeatureSet(("f0_mean",), ("speaker", "topic", "window"), deltas=1)
    suffixes = ["", "@speaker", "@topic", "@window", "@delta-1", "@delta+1"]
    assert list(features.columns(UNSEEN)) == [f"f0_mean{suffix}" for suffix in suffixes]


def test_non_prosodic_features_on_a_worked_example():
    rows = [
        (0, 1, "Ann", "Budget, budget?", "money"),
        (1, 2, "Bob", "um the budget cuts", "money"),
        (2, 3, "Bob", "parking", "site"),
    ]
    columns = non_prosodic_columns(meeting_of(rows))
    assert len(columns) == 43
    assert np.expm1(columns["new_words"]) == pytest.approx([1, 1, 1])
    assert np.expm1(columns["fillers"]) == pytest.approx([0, 1, 0])
    assert columns["tf_max"] == pytest.approx(1 + np.log([3, 3, 1]))
    assert columns["isf_max"] == pytest.approx(np.log([1, 2, 2]))
    assert columns["topic_cosine"][2] == pytest.approx(1)
    assert columns["topic_position"].tolist() == [0, 0.5, 0]
    assert columns["main_speaker"].tolist() == [0, 1, 1]
    assert columns["follows_question"].tolist() == [0, 1, 0]


@pytest.mark.parametrize("texts", [["Yes."], ["?"], ["预算通过", None, "好"]])
def test_non_prosodic_features_are_finite_on_next_to_nothing(texts):
    assert np.isfinite(list(non_prosodic_columns(talk(*texts)).values())).all()


def test_training_does_not_depend_on_the_order_of_meetings(model):
    assert dump_model(train(MEETINGS[::-1], None, BY_SPEAKER).model) == dump_model(model)


def test_a_development_meeting_is_not_trained_on_while_tuning():
    renamed = replace(MEETINGS[0], source=replace(MEETINGS[0].source, id="copy"))
    trained = train(MEETINGS[:3], [renamed], BY_SPEAKER)
    assert (trained.training, trained.development) == (("m1", "m2"), ("copy",))


def test_meetings_that_cannot_teach_are_left_out_by_name():
    odd = [labelled_meeting(7, pitch=False), unlabelled(labelled_meeting(8))]
    trained = train([*MEETINGS[:2], *odd], None, BY_SPEAKER)
    assert trained.left_out == {
        "m7": "lacks a recording, or the columns f0_mean",
        "m8": "no labels",
    }
    assert trained.development == ()


def test_without_text_the_default_is_prosodic():
    meeting = labelled_meeting(1, text=False)
    trained = train([meeting], None, Recipe())
    assert trained.system == "prosodic"
    assert trained.model.evidence(meeting) == ("timing", "prosody")


@pytest.mark.parametrize(
    ("meeting", "recipe", "message"),
    [
        (unlabelled(UNSEEN), Recipe(), "no meeting has a `label`"),
        (replace(UNSEEN, labels=Labels(np.ones((1, 120), dtype=bool))), Recipe(), "examples of 0"),
        (labelled_meeting(1, text=False), Recipe("non-prosodic"), "lacks text"),
    ],
)
def test_what_cannot_be_learned_is_refused(meeting, recipe, message):
    with pytest.raises(UsageError, match=message):
        train([meeting], None, recipe)


def test_a_model_file_gives_the_same_scores_and_holds_no_speech(model):
    data = dump_model(model)
    assert load_model(data).scores(UNSEEN).tolist() == model.scores(UNSEEN).tolist()
    assert json.loads(data)["format_version"] == 1
    assert b"supplier" not in data


@pytest.mark.parametrize(
    ("lacking", "message"), [("text", "needs text"), ("pitch", "needs a recording, or .*f0_mean")]
)
def test_a_model_refuses_a_meeting_it_does_not_fit(model, lacking, message):
    with pytest.raises(InputError, match=f"does not fit this meeting: it {message}"):
        model.scores(labelled_meeting(1, **{lacking: False}))


def test_undefined_and_wild_values_leave_scores_finite(model):
    rows = [(0, 0, "A", "so"), (1, 2, "A", "the budget"), (2, 3, "B", "yes")]
    scores = model.scores(meeting_of(rows, f0_mean=[np.nan, 1e30, 100]))
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "is not a model file"),
        (lambda data: pickle.dumps({"format": "other"}), "is not a model file"),
        (lambda data: b"[" * 100_000, "is not a model file"),
        (lambda data: b'{"format_version": 1}', "is not a model file"),
        (lambda data: data[: len(data) // 2], "is cut short"),
        (lambda data: data.replace(b'_version": 1', b'_version": 2'), "has format version 2"),
    ],
)
def test_other_files_are_refused_by_name(model, change, message):
    with pytest.raises(UsageError, match=f"^mine.json {message}"):
        load_model(change(dump_model(model)), "mine.json")


@pytest.mark.parametrize(
    "fields",
    [
        {"gamma": float("nan")},
        {"gamma": -1},
        {"weight": "heavy"},
        {"columns": ["duration"]},
        {"support": "not base64!"},
        {"centre": base64.b64encode(np.full(8, np.inf, "<f4").tobytes()).decode()},
        {"features": {}},
        {"features": None},
    ],
)
def test_a_damaged_model_is_refused(model, fields):
    document = json.loads(dump_model(model))
    document["machines"][0] |= fields
    with pytest.raises(UsageError, match=r"^mine.json is damaged"):
        load_model(json.dumps(document).encode(), "mine.json")

"""`prosum train` and `prosum evaluate`, end to end."""

import json
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pyarrow.parquet as pq
import pytest
import soundfile
from scipy import stats

from prosum.transforms.core.records import Labels
from prosum.transforms.ranking.svm.model_file import dump_model
from prosum.transforms.research.evaluation.scores import Scores, estimate
from prosum.transforms.research.svm.training import Recipe, train
from prosum.transforms.transcripts import read_transcript
from prosum.transforms.utterances import measure
from tests.builders import prosum, source_of
from tests.cloud.private_network import in_private_network
from tests.research.labelled import labelled_meeting, talk, unlabelled, write_tables
from tests.speech_models import whisper_model  # noqa: F401


@pytest.fixture
def tables(tmp_path):
    return write_tables(tmp_path / "tables", *map(labelled_meeting, range(3)))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def rows_in(out):
    return pq.read_table(out / "evaluation.parquet").to_pylist()


def test_intervals_and_paired_tests_are_scipys():
    values = {"a": [0.5, 0.7, 0.4, 0.9], "b": [0.4, 0.5, 0.45, 0.6]}
    scores = Scores(
        {"meeting": f"m{at}", "ranker": name, "ratio": 0.1, "auroc": value}
        for name in values
        for at, value in enumerate(values[name])
    )
    expected = stats.ttest_rel(values["a"], values["b"])
    lead = scores.difference("a", "b", "auroc", 0.1)
    assert lead.p == pytest.approx(expected.pvalue)
    assert lead.mean + lead.margin == pytest.approx(expected.confidence_interval().high)
    assert estimate([0.3]) == (0.3, None, None)
    assert estimate([0, 0]) == (0, 0, 1)


def test_a_row_for_each_meeting_ranker_and_ratio_agrees_with_summarize(command, tables, out):
    write_tables(tables, unlabelled(labelled_meeting(5)))
    rankers = ["auto", "walk", "begin", "tfidf", "lte", "oracle"]
    status, said = command(
        "evaluate", tables, "-o", out, "--rankers", ",".join(rankers), "--ratios", "0.1,0.3"
    )
    assert (status, "for want of labels: 1 meeting" in said) == (0, True)
    rows = {(row["meeting"], row["ranker"], row["ratio"]): row for row in rows_in(out)}
    assert list(rows) == [(f"m{m}", r, x) for m in range(3) for r in rankers for x in (0.1, 0.3)]
    best = rows["m0", "oracle", 0.1]
    assert (best["word_precision"], best["auroc"], best["mean_relevance"]) == (1, 1, 3)

    report = (out / "evaluation.md").read_text()
    assert "| oracle | 100.0 ± 0.0 |" in report
    assert "| random |" in report
    assert "| f0_mean |" in report
    plot = ElementTree.parse(out / "evaluation.svg")
    labels = {text.text for text in plot.findall(".//{*}text")}
    assert {*rankers, "random", "longest", "Word precision, %", "ROUGE-1, %"} <= labels

    command("summarize", tables / "m1.parquet", "-o", out, "--ranker=walk", "--ratio=0.3")
    [metrics] = out.glob("runs/*/metrics.json")
    quality = json.loads(metrics.read_text())["quality"]
    assert quality["rouge1_f"] == pytest.approx(rows["m1", "walk", 0.3]["rouge1_f"], abs=1e-4)


def test_word_statistics_are_the_corpuss(command, tmp_path, out):
    def precision(common_elsewhere):
        meetings = {
            "scored": talk("alpha", "beta", references=[[1, 0]]),
            "other": talk(*[common_elsewhere] * 9),
        }
        named = (replace(meeting, source=source_of(id=id)) for id, meeting in meetings.items())
        folder = write_tables(tmp_path / "corpus", *named)
        command("evaluate", folder, "-o", out, "--rankers=tfidf", "--ratios=0.5")
        return rows_in(out)[0]["word_precision"]

    assert (precision("beta"), precision("alpha")) == (1, 0)


def test_a_recording_is_measured_once(command, tmp_path, out, monkeypatch):
    soundfile.write(tmp_path / "call.wav", 0.3 * np.sin(np.arange(64_000) / 20), 16_000)
    (tmp_path / "call.csv").write_text("start,end,label\n0,1,0\n1,4,1\n")
    spans, prosody = [], measure.measure
    monkeypatch.setattr(measure, "measure", lambda *a: spans.append(a) or prosody(*a))
    assert command("evaluate", tmp_path, "-o", out, "--rankers=walk,auto,longest")[0] == 0
    assert (len(spans), len(rows_in(out))) == (1, 9)
    assert rows_in(out)[0]["rouge1_f"] is None


def test_failures_are_named_and_the_means_stay_comparable(command, tables, out):
    wordless = labelled_meeting(5, text=False)
    write_tables(tables, replace(wordless, source=source_of(id="a|<b>")))
    (tables / "broken.csv").write_text("start,end,label\n5,1,1\n")
    (tables / "misnamed.csv").write_text("a,b,label\n1,5,1\n")
    status, said = command("evaluate", tables, "-o", out, "--rankers=begin,tfidf", "--ratios=0.2")
    assert (status, len(rows_in(out))) == (1, 7)
    assert "broken.csv, line 2" in said
    assert "Passed over, as not transcripts: misnamed.csv" in said
    report = (out / "evaluation.md").read_text()
    assert "Means over 3 meetings" in report
    assert "tfidf: the tfidf ranker needs words" in report
    assert "<b>" not in report


def test_nothing_to_score_keeps_the_last_evaluation(command, tables, out, tmp_path):
    command("evaluate", tables / "m0.parquet", "-o", out, "--rankers=begin")
    before = rows_in(out)
    bare = write_tables(tmp_path / "bare", unlabelled(labelled_meeting(5)))
    status, said = command("evaluate", bare, "-o", out)
    assert (status, "`label` column" in said, rows_in(out)) == (2, True, before)


@pytest.mark.parametrize("name", ["evaluation.md", "evaluation.svg", "evaluation.parquet"])
def test_a_users_own_file_is_not_overwritten(command, tables, out, name):
    out.mkdir()
    (out / name).write_text("mine")
    status, said = command("evaluate", tables, "-o", out)
    assert status == 2 and f"{name} is not prosum's" in said
    assert (out / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["evaluation.md", "evaluation.svg"])
def test_a_changed_evaluation_is_not_overwritten(command, tables, out, name):
    options = ("evaluate", tables / "m0.parquet", "-o", out, "--rankers=begin")
    assert command(*options)[0] == 0
    (out / name).write_bytes(changed := (out / name).read_bytes() + b"Mine.")
    assert (command(*options)[0], (out / name).read_bytes()) == (2, changed)
    (out / name).write_bytes(changed.partition(b"<!-- prosum-")[0])  # as before the seals
    assert command(*options)[0] == 0


def test_relevance_alone_can_be_scored(command, tmp_path, out):
    (tmp_path / "graded.csv").write_text("start,end,relevance\n0,1,1\n1,9,3\n")
    assert command("evaluate", tmp_path, "-o", out, "--rankers=longest", "--ratios=0.5")[0] == 0
    [row] = rows_in(out)
    assert (row["mean_relevance"], row["word_precision"]) == (3, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rankers=svm"], "needs --model"),
        (["--rankers=walk,best"], "'best' is not one of"),
        (["--ratios=10,20"], "such as 0.1,0.2"),
        (["--ratios=0.1;0.2"], "not a list"),
        (["--rankers=begin", "--normalize=speaker"], "is for the walk"),
        (["--asr-model=tiny"], "are for --transcribe all"),
        (["--model=a/m.json", "--model=b/m.json"], "different names"),
        (["--ratio=0.1"], "did you mean --ratios"),
    ],
)
def test_wrong_calls_write_nothing(command, tables, out, options, message):
    status, said = command("evaluate", tables, "-o", out, *options)
    assert (status, message in said, out.exists()) == (2, True, False), said


def test_a_trained_model_summarizes_and_is_compared_with_another(command, tables, out, tmp_path):
    mine, other = tmp_path / "mine.json", tmp_path / "other.json"
    status, said = command("train", tables, "-o", mine, "--normalize=speaker")
    assert (status, "decision-level model on 3 meetings" in said) == (0, True)
    other.write_bytes(dump_model(train([labelled_meeting(8)], None, Recipe()).model))
    unseen = write_tables(tmp_path / "unseen", labelled_meeting(9))

    assert command("summarize", unseen, "-o", out, "--model", mine, "--formats=md")[0] == 0
    table = pq.read_table(out / "meetings/m9/utterances.parquet")
    assert np.mean(table.filter(table["selected"])["label"].to_pylist()) > 0.9

    models = ["--rankers=svm", "--model", mine, "--model", other]
    status, said = command("evaluate", unseen, tables / "m0.parquet", "-o", out, *models)
    assert {row["ranker"] for row in rows_in(out)} == {"svm:mine", "svm:other"}
    assert "svm:mine was trained on 1 of these meetings" in said
    assert "svm:other was trained" not in said


def test_train_overwrites_nothing_but_a_model(command, tables):
    before = (tables / "m0.parquet").read_bytes()
    for output, message in [(tables / "m0.parquet", "would be overwritten"), (tables, "a folder")]:
        status, said = command("train", tables, "-o", output)
        assert (status, message in said) == (2, True)
    assert (tables / "m0.parquet").read_bytes() == before


@pytest.mark.heavy
def test_worker_processes_give_the_same_table(command, tables, out, tmp_path):
    options = ["evaluate", tables, "--rankers=walk,lte"]
    command(*options, "-o", out)
    workers = ["--direct_running_mode=multi_processing", "--direct_num_workers=2"]
    finished = in_private_network(prosum, tmp_path, *options, "-o", tmp_path / "workers", *workers)
    assert finished.returncode == 0, finished.stderr
    assert rows_in(tmp_path / "workers") == rows_in(out)


@pytest.mark.heavy
def test_the_asr_condition_on_the_ami_excerpt(command, real_data, whisper_model, tmp_path):  # noqa: F811
    excerpt = real_data / "audio" / "ami-meeting"
    meeting = read_transcript(source_of(transcript=excerpt / "es2004a.vtt", id="es2004a"))
    # The labels are this test's own: every utterance of ten words or more.
    labels = Labels((meeting.word_counts >= 10)[None])
    folder = write_tables(tmp_path / "in", replace(meeting, labels=labels))
    shutil.copy(excerpt / "es2004a.wav", folder)
    share = meeting.word_counts[labels.references[0]].sum() / meeting.word_counts.sum()
    options = ["evaluate", folder, "--rankers=oracle,tfidf", f"--ratios={share}"]
    speech = ["--transcribe=all", "--asr-model", whisper_model, "--asr-language=en"]

    assert command(*options, "-o", tmp_path / "human")[0] == 0
    assert command(*options, "-o", tmp_path / "asr", *speech)[0] == 0
    (_, human), (_, recognized) = rows_in(tmp_path / "human"), rows_in(tmp_path / "asr")
    assert human["rouge1_f"] == 1
    assert 0.5 < recognized["rouge1_f"] < 0.95
    assert "recognized words" in (tmp_path / "asr" / "evaluation.md").read_text()

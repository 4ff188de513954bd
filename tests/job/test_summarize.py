import os
import pty
import shutil
import signal
import subprocess
import sys

import apache_beam as beam
import numpy as np
import pytest

from prosum.beam_job import summarize_job
from prosum.discovery import discover
from prosum.execution import batches
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.metrics import Run
from prosum.transforms.core.records import RAW_FEATURES, Failure
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.tally import tally_failure
from prosum.transforms.ranking import baselines
from tests.builders import PROSUM, prosum


def test_a_recording_alone_gets_every_default_output(workspace):
    workspace.add_recording("team/sync.wav")

    result = prosum("summarize", workspace.inputs, "--output", workspace.output)

    assert result.returncode == 0, result.stderr
    assert workspace.files("team/sync") == {
        *("summary.json", "utterances.parquet", "summary.md", "summary.vtt"),
        *("report.html", "highlights.mp3"),
    }
    assert (workspace.output / "index.html").exists()
    table, summary = workspace.table("team/sync"), workspace.summary("team/sync")
    assert set(RAW_FEATURES) <= set(table)
    assert set(table["text"]) == {None}
    chosen = [start for start, on in zip(table["start"], table["selected"], strict=True) if on]
    assert [utterance["start"] for utterance in summary["utterances"]] == chosen
    assert summary["format_version"] == 1
    assert workspace.metrics["audio_hours"] == pytest.approx(40 / 3600)
    assert workspace.metrics["status"] == "finished"


@pytest.mark.parametrize(
    ("option", "amount"), [("--ratio", 0.5), ("--words", 20), ("--seconds", 5)]
)
def test_utterances_are_taken_in_rank_order_until_the_budget_is_met(workspace, option, amount):
    workspace.add_table("a.csv")
    assert workspace.summarize(option, amount) == 0
    table = workspace.table("a")
    sizes = table["duration"] if option == "--seconds" else [len(t.split()) for t in table["text"]]
    expected = sum(sizes) * amount if option == "--ratio" else amount
    order = np.argsort(table["rank"])
    taken = sum(table["selected"])
    assert np.array(table["selected"])[order[:taken]].all()
    assert (
        np.array(sizes)[order[: taken - 1]].sum() < expected <= np.array(sizes)[order[:taken]].sum()
    )


def test_bad_meetings_fail_with_file_and_cause_and_the_others_finish(workspace):
    workspace.add_table("good.csv")
    workspace.path("backwards.csv").write_text("start,end\n5,2\n")
    workspace.path("text.mp3").write_text("not audio")
    workspace.path("settings.json").write_text('{"theme": "dark"}')

    assert workspace.summarize() == 1

    assert workspace.counts == {"summarized": 1, "failed": 2, "passed_over": 1}
    backwards, text = workspace.metrics["failures"]
    assert backwards["file"] == str(workspace.inputs / "backwards.csv")
    assert "line 2" in backwards["cause"]
    assert text["file"] == str(workspace.inputs / "text.mp3")
    assert os.listdir(workspace.output / "meetings") == ["good"]
    assert "backwards.csv" in (workspace.output / "index.html").read_text()


def test_a_fault_of_ours_fails_one_meeting_and_is_tried_again(workspace, monkeypatch):
    workspace.add_table("a.csv")
    with monkeypatch.context() as patch:
        patch.setattr(baselines, "by_score", lambda scores: 1 / 0)
        assert workspace.summarize("--ranker", "begin") == 1
    assert workspace.metrics["failures"][0]["kind"] == "internal"
    assert workspace.summarize("--ranker", "begin") == 0


@pytest.mark.parametrize("ranker", ["auto", "walk"])
def test_gain_leaves_the_ranking(workspace, ranker):
    for name, gain in (("loud", 1), ("quiet", 0.05)):
        workspace.add_recording(f"{name}.wav", seconds=120, gain=gain)
    assert workspace.summarize("--ranker", ranker, "--speakers", "none") == 0
    assert len(workspace.table("loud")["rank"]) > 10
    assert workspace.table("quiet")["rank"] == workspace.table("loud")["rank"]

    # Rounding in the voice models can move a cut by a frame, and swap close ranks.
    assert workspace.summarize("--ranker", ranker) == 0
    for column in ("speaker", "selected"):
        assert workspace.table("quiet")[column] == workspace.table("loud")[column]


def test_utterances_parquet_is_a_valid_input_that_stands_in_for_the_recording(workspace):
    workspace.add_recording("a.wav")
    workspace.add_table("a.csv")
    assert workspace.summarize() == 0
    shutil.copy(workspace.output / "meetings/a/utterances.parquet", workspace.path("b.parquet"))
    assert workspace.summarize() == 0
    assert workspace.table("b")["score"] == workspace.table("a")["score"]
    assert "prosody" in workspace.summary("b")["used"]


def test_a_labelled_meeting_is_scored(workspace):
    workspace.path("a.csv").write_text("start,end,text,label\n0,4,we ship on friday,1\n5,6,ok,0\n")
    assert workspace.summarize("--ranker", "longest") == 0
    assert workspace.metrics["quality"]["rouge1_f"] == 1
    assert workspace.summary("a")["quality"]["word_precision"] == 1


@pytest.mark.parametrize("workers", [1, 2])
def test_batches_and_lanes_add_up_and_change_no_result(workspace, monkeypatch, caplog, workers):
    for name in "abcde":
        workspace.add_table(f"{name}.csv", word=name * 3)
    workspace.path("bad.csv").write_text("start,end\n5,2\n")
    workspace.summarize()
    together = [workspace.summary(name) for name in "abcde"]

    monkeypatch.setattr(batches, "_MOST_MEETINGS", 2)
    monkeypatch.setattr(batches, "_LEAST_MEETINGS_IN_LANE", 1)
    caplog.clear()
    assert workspace.summarize("--force", f"--direct_num_workers={workers}") == 1

    assert workspace.counts == {"summarized": 5, "failed": 1}
    assert [workspace.summary(name) for name in "abcde"] == together
    processes = {record.process for record in caplog.records if "summarized" in record.message}
    assert len(processes) == workers


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rato", "0.2"], "did you mean --ratio?"),
        (["--direct_num_worker=2"], "did you mean --direct_num_workers?"),
        (["--runner", "Nonesuch"], "--runner"),
        (["--ranker", "svm"], "needs --model"),
        (["--model", "missing.json"], "no such file"),
        (["--ranker", "longest", "--normalize", "speaker"], "would not use it"),
    ],
)
def test_a_wrong_call_is_status_2_and_writes_nothing(workspace, capsys, options, message):
    workspace.add_table("a.csv")
    assert workspace.summarize(*options) == 2
    assert message in capsys.readouterr().err
    assert not workspace.output.exists()


def test_an_empty_output_is_refused_rather_than_taken_as_the_working_folder():
    result = prosum("summarize", "a.wav", "--output", "")
    assert result.returncode == 2
    assert "variable unset" in result.stderr


def test_an_input_that_matches_nothing_is_status_2(workspace):
    assert workspace.summarize(inputs=workspace.inputs / "*.wav") == 2


@pytest.mark.parametrize(("folder", "status"), [("lost+found", 0), (".Trashes", 0), ("hr", 1)])
def test_only_a_disks_own_closed_folders_are_passed_over(workspace, monkeypatch, folder, status):
    workspace.add_table("a.csv")
    closed, scandir = workspace.inputs / folder, os.scandir
    closed.mkdir()

    def refusing(path):  # file modes do not stop root, whom tests may run as
        if path == str(closed):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert workspace.summarize() == status


def test_beam_counts_the_meetings(workspace):
    workspace.add_table("good.csv", rows=12)
    workspace.path("bad.csv").write_text("start,end\n5,2\n")
    run = Run(Folder(str(workspace.output)), Settings(formats=()))
    sources = list(discover([str(workspace.inputs)]).sources)
    root = beam.Pipeline("FnApiRunner", argv=[])
    standing = tally_failure(Failure("old", "old.csv", "as before", "input", is_new=False))
    summarize_job(root, lambda: (sources, standing), run, repr)

    counters = root.run().metrics().query()["counters"]

    counted = {c.key.metric.name: c.result for c in counters if c.key.metric.namespace == "prosum"}
    assert counted == {"summarized": 1, "failed": 2, "newly_failed": 1, "utterances": 12}


def test_someone_elses_index_page_is_not_overwritten(workspace):
    workspace.add_table("a.csv")
    workspace.output.mkdir()
    (workspace.output / "index.html").write_text("my site")
    assert workspace.summarize() == 2
    assert (workspace.output / "index.html").read_text() == "my site"


def test_dry_run_shows_the_pairing_and_writes_nothing(workspace, capsys):
    workspace.add_recording("a.wav", seconds=1)
    workspace.add_table("a.csv")
    assert workspace.summarize("--dry-run") == 0
    shown = capsys.readouterr().out
    assert f"recording: {workspace.inputs}/a.wav" in shown
    assert f"transcript: {workspace.inputs}/a.csv" in shown
    assert not workspace.output.exists()


def test_help_puts_the_everyday_before_research():
    commands, options = prosum("--help").stdout, prosum("summarize", "--help").stdout
    assert commands.index("  search") < commands.index("research:") < commands.index("  train")
    assert options.index("--transcribe") < options.index("research:") < options.index("--ranker")


def test_help_imports_nothing_heavy():
    result = prosum("summarize", "--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "--ratio" in result.stdout
    assert "prosum.cli.main" in result.stderr
    assert not any(name in result.stderr for name in ("apache_beam", "sklearn", "numba", "nltk"))


def test_a_terminal_gets_a_progress_bar_and_then_the_summary(workspace):
    workspace.add_table("a.csv")
    ours, theirs = pty.openpty()
    command = [PROSUM, "summarize", workspace.inputs, "--output", workspace.output]
    environment = {**os.environ, "TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    assert subprocess.run(command, stdout=theirs, stderr=theirs, env=environment).returncode == 0
    shown = os.read(ours, 100_000).decode()
    assert shown.index("Meetings 0/1") < shown.index("The budget item")
    assert "a: progress" not in shown and "a: summarized" not in shown


def test_ctrl_c_prints_one_line(workspace):
    workspace.add_recording("a.wav")
    command = [PROSUM, "summarize", workspace.inputs, "--output", workspace.output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "1 to do" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "prosum: stopped; run it again to carry on from here\n"
    assert process.returncode == 130


# Python reports its own socket calls to an audit hook; /proc also shows those of gRPC's C core.
_WATCHED_RUN = """
import os, sys, threading, time
from prosum.cli import main as cli
seen = set()
def audit(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        seen.add((event, str(arguments)))
def watch():
    while True:
        tables = [f"/proc/self/net/{name}" for name in ("tcp", "tcp6", "udp", "udp6")]
        rows = [row.split() for path in tables if os.path.exists(path) for row in open(path)]
        held = set()
        for fd in os.listdir("/proc/self/fd"):
            try:
                held.add(os.readlink(f"/proc/self/fd/{fd}"))
            except OSError:
                pass
        # State 07 is a socket that neither listens nor is connected, as urllib3's IPv6 probe.
        seen.update(row[1] for row in rows if f"socket:[{row[9]}]" in held and row[3] != "07")
        time.sleep(0.05)
sys.addaudithook(audit)
threading.Thread(target=watch, daemon=True).start()
assert cli.run(sys.argv[1:]) == 0
print("sockets:", sorted(seen))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_default_run_opens_no_socket(workspace):
    workspace.add_recording("a.wav")
    arguments = ["summarize", workspace.inputs, "--output", workspace.output]
    result = subprocess.run(
        [sys.executable, "-c", _WATCHED_RUN, *arguments], capture_output=True, text=True
    )
    assert result.stdout.endswith("sockets: []\n"), result.stdout + result.stderr


def test_the_real_recordings_with_and_without_their_transcripts(workspace, real_data):
    assert workspace.summarize(inputs=real_data / "audio") == 0
    assert workspace.counts["summarized"] == 15
    assert workspace.summary("sales-call/call")["utterances"][0]["text"]
    assert len(workspace.summary("ami-meeting/es2004a")["speakers"]) == 4

    workspace.output = workspace.output.with_name("bare")
    shutil.copy(real_data / "audio/sales-call/call.mp3", workspace.inputs)
    assert workspace.summarize() == 0
    table = workspace.table("call")
    assert max(table["duration"]) <= 31
    assert 0.15 <= workspace.summary("call")["summary_seconds"] / sum(table["duration"]) <= 0.22

"""The public API, and the graph that it shares with the command."""

import json
import shutil
import subprocess
import sys
from datetime import date
from functools import partial

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.io import fileio
from apache_beam.testing.util import assert_that, equal_to

import prosum
from prosum import graph
from prosum.beam_flow import BeamFlow, name_of
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.metrics import Run
from prosum.transforms.audio import tape
from prosum.transforms.core.errors import InputError, StorageError
from prosum.transforms.core.records import Kinds, Meeting
from prosum.transforms.core.settings import Budget, Settings
from prosum.transforms.core.steps import One, Spread
from prosum.transforms.utterances import measure
from prosum.transforms.utterances.steps import Read
from tests.builders import meeting_of, source_of
from tests.job.talks import talk, write_sound, write_vtt


def pipeline():
    return beam.Pipeline("FnApiRunner", argv=[])


def assert_gives(items, steps, view, expected, failures=()):
    with pipeline() as root:
        flow = steps(BeamFlow(root | beam.Create(items)))
        assert_that(flow.items | beam.Map(view), equal_to(expected))
        causes = flow.failures().items | beam.Map(lambda f: (f.failure.kind, f.failure.cause))
        assert_that(causes, equal_to(failures), "Causes")


class Shout(Spread):
    def split(self, source):
        return list(source.id)

    def work(self, letter):
        if letter in "!?":
            raise InputError("bad") if letter == "!" else StorageError("away")
        return letter.upper()

    def join(self, source, parts) -> str:
        return "".join(parts)


def test_pieces_are_joined_in_order_and_a_meeting_may_have_none():
    items = [source_of(id="abcdefgh"), source_of(id="")]
    assert_gives(items, lambda flow: flow | Shout(), str, ["ABCDEFGH", ""])
    assert [(One(item) | Shout()).item for item in items] == ["ABCDEFGH", ""]


def test_a_failed_piece_fails_its_meeting_alone_and_storage_takes_the_blame_first():
    items = [source_of(id=name) for name in ("ok", "a!", "!?")]
    failures = [("input", "bad"), ("transient", "away")]
    assert_gives(items, lambda flow: flow | Shout(), str, ["OK"], failures)


def test_measuring_turns_sources_into_meetings(workspace):
    workspace.add_recording("a.wav")
    workspace.add_table("a.csv", rows=5)
    sources = [
        source_of(workspace.path("a.wav"), workspace.path("a.csv"), id="both"),
        source_of(transcript=workspace.path("a.csv"), id="text"),
    ]

    def view(meeting: Meeting):
        return meeting.source.id, len(meeting), meeting.audio_seconds, "f0_mean" in meeting.measured

    expected = [("both", 5, 40, True), ("text", 5, None, False)]
    assert_gives(
        sources, lambda flow: graph.measured(flow | Read(Settings()), Settings()), view, expected
    )


def test_summarizing_turns_meetings_into_summaries():
    meeting = meeting_of(
        [(0, 1, "A", "Hi."), (2, 6, "B", "We ship on Friday."), (7, 8, "A", "Ok.")]
    )
    stages = partial(graph.summarized, settings=Settings(Budget("words", 2), "longest"))
    assert_gives(
        [meeting], stages, lambda s: [p.text for p in s.passages], [["We ship on Friday."]]
    )


class Names(list):
    def __or__(self, step):
        return Names([*self, name_of(step)])


@pytest.mark.parametrize(
    ("transcribe", "has_scripts", "extra"),
    [
        ("none", True, []),
        (None, True, ["recall words"]),
        ("all", False, ["recognize"]),
        ("highlights", True, ["find scripts speech", "align script", "recognize chosen"]),
    ],
)
def test_the_graph_holds_only_the_steps_that_the_options_need_and_each_once(
    transcribe, has_scripts, extra
):
    run = Run(Folder("/out"), Settings(transcribe=transcribe))
    always = [
        "recall or read",
        "fit transcript",
        "listen",
        "measure",
        "apply edits",
        "name voices",
        "rank",
        "compose",
        "publish",
    ]
    names = graph.archived(Names(), run, Kinds(scripts=has_scripts))
    assert [name for name in names if name in always] == always
    assert [name for name in names if name not in always] == extra


@pytest.mark.parametrize(
    ("beside", "options", "passes"),
    [("named", {}, 1), ("shifted", {}, 2), (None, {"speakers": "none"}, 1), (None, {}, 2)],
)
def test_a_recording_is_decoded_once_where_it_can_be_and_measured_lines_are_kept(
    workspace, monkeypatch, beside, options, passes
):
    if beside:
        write_vtt(workspace.path("a.vtt"), talk())
        write_sound(workspace.path("a.wav"), talk(), offset=12 * (beside == "shifted"))
    else:
        workspace.add_recording("a.wav", seconds=20)
    opened = []
    monkeypatch.setattr(measure, "open_tape", lambda *a: opened.append(a) or tape.open_tape(*a))
    summary = prosum.summarize(workspace.path("a.wav"), ranker="longest", **options)
    assert len(opened) == passes and summary.utterances["intensity_mean"].null_count == 0


def test_a_summary_has_its_date_and_a_json_form(workspace):
    workspace.add_table("2026-03-09 sync.csv")
    workspace.summarize()
    summary = prosum.summarize(workspace.path("2026-03-09 sync.csv"))
    stored, own = workspace.summary("2026-03-09 sync"), json.loads(summary.to_json())
    assert summary.date == own["date"] == "2026-03-09"
    assert own["passages"] == stored["passages"] and own.keys() < stored.keys()


def test_an_archive_is_listed_searched_digested_edited_and_pruned_from_python(workspace, tmp_path):
    workspace.add_table("2026-03-09 sync.csv", word="zebra")
    workspace.add_table("2026-04-01 retro.csv")
    workspace.add_table("old.csv", word="walrus")
    workspace.summarize()
    workspace.path("old.csv").unlink()
    workspace.summarize("--prune")
    assert workspace.metrics["pruned"] == ["old"]

    archive, sync = prosum.Archive(workspace.output), "2026-03-09 sync"
    assert [each.id for each in archive.meetings()] == ["2026-04-01 retro", sync]
    assert [each.id for each in archive.meetings(until="2026-03-31")] == [sync]
    assert archive.edit(sync, rename={"A": "Ana"}, remove=[(0, 1)], date=date(2026, 5, 1)) == 1
    assert list(map(str, archive.edits(sync))) == [
        "rename A=Ana",
        "remove 0:00-0:01",
        "date 2026-05-01",
    ]
    assert archive.summary(sync)["speakers"] == ["B", "Ana"]
    hits = archive.search("zebra", speaker="ana", limit=None)
    assert sorted(hit.line.start for hit in hits) == [6, 12, 18, 24, 30]
    digest = archive.digest("zebra", output=tmp_path / "digest.md")
    assert {point.meeting.id for point in digest.points} == {sync}
    assert "zebra" in (tmp_path / "digest.md").read_text()
    assert archive.remove(sync) == [sync] and not archive.search("zebra")
    with pytest.raises(prosum.UsageError, match="no meeting has the id"):
        archive.edit(sync, title="Gone")


def test_the_transform_keeps_an_archive_with_its_edits(workspace):
    workspace.add_table("a.csv", word="zebra")
    workspace.path("bad.mp3").write_text("not audio")

    def assert_writes(titles):
        with pipeline() as root:
            transform = prosum.Summarize(output=workspace.output, formats=["md"])
            results = root | beam.Create([workspace.inputs]) | transform
            assert_that(results.summaries | beam.Map(lambda s: s.title), equal_to(titles))
            assert_that(results.failures | beam.Map(lambda f: f.id), equal_to(["bad"]), "Ids")

    assert_writes(["a"])
    assert workspace.metrics["status"] == "finished" and "summary.md" in workspace.files("a")
    prosum.Archive(workspace.output).edit("a", remove=[(0, 1)])
    assert_writes([])
    workspace.path("a.csv").rename(workspace.path("b.csv"))
    assert_writes(["b"])
    assert len(prosum.Archive(workspace.output).search("zebra", meeting="b")) == 11


def test_python_and_the_command_agree(workspace):
    workspace.add_recording("a.wav")
    workspace.add_table("a.csv")
    workspace.add_table("team/b.csv")
    workspace.summarize("--ratio", 0.3)
    summary = prosum.summarize(workspace.path("a.wav"), ratio=0.3)
    stored = pq.read_table(workspace.output / "meetings/a/utterances.parquet")
    assert summary.utterances.column_names == stored.column_names
    assert summary.utterances["score"].to_pylist() == pytest.approx(stored["score"].to_pylist())
    assert [p.text for p in summary.passages] == [
        passage["text"] for passage in workspace.summary("a")["passages"]
    ]
    table = prosum.read_utterances(workspace.output, ["meeting", "start"])
    assert table.column_names == ["meeting", "start"]
    assert table["meeting"].to_pylist() == ["a"] * 12 + ["team/b"] * 12


def test_a_transcript_may_lie_elsewhere(workspace):
    workspace.add_recording("a.wav")
    workspace.add_table("texts/other.csv")
    summary = prosum.summarize(workspace.path("a.wav"), workspace.path("texts/other.csv"))
    assert "budget item" in summary.passages[0].text
    assert "prosody" in summary.ranking.used


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("absent.wav", {}, prosum.UsageError, "no such file"),
        ("", {}, prosum.UsageError, "holds 2 meetings"),
        ("text.mp3", {}, prosum.InputError, "text.mp3: not audio"),
        ("a.csv", {"ratio": 20}, prosum.UsageError, "up to 1"),
        ("a.csv", {"ratio": 0.1, "words": 9}, prosum.UsageError, "only one"),
        ("a.csv", {"ranker": "best"}, prosum.UsageError, "not one of auto"),
        ("a.csv", {"rato": 0.1}, TypeError, "'rato'"),
    ],
)
def test_a_wrong_call_or_a_bad_file_raises(workspace, name, options, error, message):
    workspace.add_table("a.csv")
    workspace.path("text.mp3").write_text("not audio")
    with pytest.raises(error, match=message):
        prosum.summarize(workspace.inputs / name, **options)


_HOSTED = """
import ctypes, gc, logging, os, sys, threading
import joblib, numpy, threadpoolctl  # joblib sets a variable as it is imported

def state():
    pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()][:1]
    root = logging.getLogger()
    return pools, root.handlers[:], root.level, gc.get_threshold(), dict(os.environ), os.listdir()

before, calls = state(), []
sys.addaudithook(lambda event, arguments: event == "ctypes.dlsym" and calls.append(arguments[1]))
import prosum
summary = prosum.summarize("call.ogg", ratio=0.2)
assert summary.passages and summary.notes
assert state() == before and "mallopt" not in calls and "apache_beam" not in sys.modules
assert ctypes.pythonapi["Py_GetVersion"] and calls[-1] == "Py_GetVersion"  # the hook works
assert all(t.daemon for t in threading.enumerate() if t is not threading.main_thread())
"""


def test_summarize_prints_and_writes_nothing_and_leaves_its_host_alone(tmp_path):
    shutil.copy(f"{prosum.__path__[0]}/assets/sample.ogg", tmp_path / "call.ogg")
    (tmp_path / "call.txt").write_text("an agenda")
    run = subprocess.run([sys.executable, "-c", _HOSTED], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_the_transform_summarizes_each_meeting_once_and_reports_the_rest(workspace):
    workspace.add_recording("one/call.wav")
    workspace.add_table("one/call.csv")
    workspace.add_table("two/call.csv", rows=3)
    workspace.path("two/bad.mp3").write_text("not audio")
    names = ("one/call.wav", "one/call.csv", "two/call.csv", "two/bad.mp3", "absent.wav")
    with pipeline() as root:
        results = root | beam.Create(map(workspace.path, names)) | prosum.Summarize(ratio=0.2)
        sizes = results.summaries | beam.Map(lambda s: (s.title, len(s.utterances)))
        files = results.failures | beam.Map(lambda failure: failure.file.rpartition("/")[2])
        assert_that(sizes, equal_to([("call", 12), ("call", 3)]), "Sizes")
        assert_that(files, equal_to(["bad.mp3", "absent.wav"]), "Files")


def test_the_transform_gives_namesakes_ids_of_their_own(workspace):
    names = ["teamA/standup", "teamB/Standup", "old/teamA/standup", "teamA/retro"]
    for name in names:
        workspace.add_table(f"{name}.csv")
    paths = [workspace.path(f"{name}.csv") for name in names]
    outermost = paths[0].parents[1].name
    with pipeline() as root:
        ids = (root | beam.Create(paths) | prosum.Summarize()).summaries | beam.Map(
            lambda summary: summary.source.id
        )
        assert_that(ids, equal_to([f"{outermost}/teamA/standup", *names[1:3], "retro"]))


def test_the_transform_takes_matched_files(workspace, caplog):
    workspace.add_table("a.csv")
    with pipeline() as root:
        results = root | fileio.MatchFiles(f"{workspace.inputs}/*") | prosum.Summarize()
        assert_that(results.summaries | beam.Map(lambda s: s.title), equal_to(["a"]))
    assert "type hint" not in caplog.text

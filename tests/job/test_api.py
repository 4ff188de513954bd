"""The public API, and the stages that it shares with the command."""

import shutil
import subprocess
import sys

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.io import fileio
from apache_beam.testing.util import assert_that, equal_to

import prosum
from prosum.transforms.core.distributed import RunStages
from prosum.transforms.core.errors import InputError, StorageError
from prosum.transforms.core.records import Meeting, Source
from prosum.transforms.core.settings import Budget, Settings
from prosum.transforms.core.steps import Failed, Spread, Step, run_here
from prosum.transforms.core.tally import Tally
from prosum.transforms.summary.stage import summarizing
from prosum.transforms.utterances.stage import measuring
from tests.builders import meeting_of, source_of


def pipeline():
    return beam.Pipeline("FnApiRunner", argv=[])


def assert_gives(items, stages, view, expected):
    with pipeline() as root:
        results = root | beam.Create(items) | RunStages(stages)
        seen = results | beam.Filter(lambda item: not isinstance(item, Tally)) | beam.Map(view)
        assert_that(seen, equal_to(expected))


def cause_or_item(item):
    return (item.failure.kind, item.failure.cause) if isinstance(item, Failed) else item


def shout(letter):
    if letter in "!?":
        raise InputError("bad") if letter == "!" else StorageError("away")
    return letter.upper()


SHOUTING = [
    Spread("shout", Source, lambda s: list(s.id), shout, lambda _, parts: "".join(parts), 1),
    Step("never", Source, str),
]


def test_pieces_are_joined_in_order_and_other_items_pass_by():
    items = [source_of(id="abcdefgh"), source_of(id=""), 7]
    assert_gives(items, SHOUTING, cause_or_item, ["ABCDEFGH", "", 7])
    assert [run_here(SHOUTING, item) for item in items] == ["ABCDEFGH", "", 7]


def test_a_failed_piece_fails_its_meeting_alone_and_storage_takes_the_blame_first():
    items = [source_of(id=name) for name in ("ok", "a!", "!?")]
    assert_gives(items, SHOUTING, cause_or_item, ["OK", ("input", "bad"), ("transient", "away")])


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
    assert_gives(sources, measuring(Settings()), view, expected)


def test_summarizing_turns_meetings_into_summaries():
    meeting = meeting_of(
        [(0, 1, "A", "Hi."), (2, 6, "B", "We ship on Friday."), (7, 8, "A", "Ok.")]
    )
    stages = summarizing(Settings(Budget("words", 2), "longest"))
    assert_gives(
        [meeting], stages, lambda s: [p.text for p in s.passages], [["We ship on Friday."]]
    )


def test_recognition_and_alignment_are_stages_of_their_own():
    settings = Settings(transcribe="highlights", speakers="none")
    assert [stage.name for stage in measuring(settings) + summarizing(settings)] == [
        *("read", "measure", "recognize", "align", "measure", "rank", "recognize"),
        *("widen", "recognize", "widen", "recognize", "compose"),
    ]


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

"""`prosum edit`."""

import io
import shutil

import av
import numpy as np
import pytest
import soundfile

from prosum.transforms.archive import writing
from prosum.transforms.core.records import SAMPLE_RATE
from tests.servers import bucket  # noqa: F401

EVERYTHING = ("--ratio", 1, "--formats", "md,vtt,html,audio,explorer")


@pytest.fixture
def meeting(workspace):
    workspace.add_table("a.csv")
    workspace.summarize()
    return workspace


def test_edits_apply_at_once_and_outlast_reruns_and_budgets(meeting):
    last = meeting.table("a")["start"][int(np.argmax(meeting.table("a")["rank"]))]
    edits = ["--rename", "A=Ana", "--pin", last + 0.5, "--title", "Q3", "--date", "2026-03-09"]
    assert meeting.run("edit", "a", *edits) == 0
    assert meeting.summarize() == 0 and meeting.counts == {"up_to_date": 1}
    for options in ([], ["--force"], ["--words", 3]):
        meeting.summarize(*options)
        summary = meeting.summary("a")
        assert (summary["title"], summary["date"]) == ("Q3", "2026-03-09")
        assert summary["speakers"] == ["Ana", "B"]
        assert last in [utterance["start"] for utterance in summary["utterances"]]


def test_speakers_are_swapped_merged_and_given_back(meeting, capsys):
    meeting.run("edit", "a", "--rename", "A=B", "--rename", "B=A")
    assert meeting.table("a")["speaker"][:2] == ["B", "A"]
    meeting.run("edit", "a", "--rename", "B=A")
    assert meeting.summary("a")["speakers"] == ["A"]
    capsys.readouterr()
    meeting.run("edit", "a")
    assert capsys.readouterr().out == "a has 2 edits:\n  1. rename A=B, B=A\n  2. rename B=A\n"
    meeting.run("edit", "a", "--undo", "all")
    assert meeting.table("a")["speaker"][:2] == ["A", "B"]


def has_whistle(mp3):
    with av.open(io.BytesIO(mp3)) as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    frames = sound[: len(sound) // 320 * 320].reshape(-1, 320) * np.hanning(320)
    return bool(np.abs(np.fft.rfft(frames))[:, 60].max() > 0.5)


def test_a_removed_stretch_leaves_no_trace_in_text_or_sound_until_it_is_undone(workspace):
    time = np.arange(12 * SAMPLE_RATE) / SAMPLE_RATE
    hertz = np.where((time >= 5) & (time < 6), 3000, 200)
    soundfile.write(workspace.path("a.wav"), 0.3 * np.sin(2 * np.pi * hertz * time), SAMPLE_RATE)
    workspace.path("a.csv").write_text(
        "start,end,speaker,text\n1,5,A,We agree the budget.\n"
        "5,6,B,We will fire the zebra.\n6,11,A,We ship on Friday.\n"
    )

    def traces():
        files = [path for path in workspace.output.rglob("*") if path.is_file()]
        texts = [path.read_bytes() for path in files] + [str(workspace.table("a")).encode()]
        return any(b"zebra" in t for t in texts), has_whistle(
            workspace.contents("a")["highlights.mp3"]
        )

    workspace.summarize(*EVERYTHING)
    assert traces() == (True, True)
    assert workspace.run("edit", "a", "--remove", "0:05-0:06") == 0
    assert traces() == (False, False) and workspace.table("a")["start"] == [1, 6]
    workspace.summarize(*EVERYTHING, "--force")
    assert traces() == (False, False)
    workspace.run("edit", "a", "--undo", 1)
    assert traces() == (True, True)


@pytest.mark.parametrize("change", [("edit", "--title", "Late"), ("remove",)])
def test_a_change_made_while_a_run_is_at_work_is_not_lost(meeting, monkeypatch, change):
    publish, waiting = writing.publish, [change]

    def overtaken(*arguments):
        if waiting:
            command, *options = waiting.pop()
            assert meeting.run(command, "a", *options) == 0
        publish(*arguments)

    monkeypatch.setattr(writing, "publish", overtaken)
    assert meeting.summarize("--ratio", 0.5) == 0
    titles = [meeting.summary(id)["title"] for id in meeting.ids]
    assert titles == (["Late"] if change[0] == "edit" else [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["aa", "--title", "x"], "did you mean 'a'"),
        (["A", "--title", "x"], "did you mean 'a'"),
        (["a", "--title", "x", "--rename", "C=Cy"], "one of A, B"),
        (["a", "--remove", "9:00-9:10"], "ends at"),
        (["a", "--remove", "0-9:10"], "leave nothing"),
        (["a", "--pin", "9:00"], "nothing is said"),
        (["a", "--undo", "1"], "has 0 edits"),
    ],
)
def test_a_wrong_edit_stores_nothing(meeting, capsys, arguments, message):
    assert meeting.run("edit", *arguments) != 0
    assert message in capsys.readouterr().err
    assert not (meeting.output / "edits").exists()


def test_a_meeting_whose_files_are_gone_is_edited_but_never_silently_loses_its_sound(workspace):
    workspace.add_recording("a.wav")
    workspace.add_table("a.csv")
    workspace.summarize("--formats", "md,audio")
    shutil.rmtree(workspace.inputs)
    assert workspace.run("edit", "a", "--remove", "0-2") == 2
    assert "highlights.mp3" in workspace.files("a")
    assert workspace.run("edit", "a", "--remove", "0-2", "--prune") == 0
    assert "highlights.mp3" not in workspace.files("a") and workspace.table("a")["start"][0] == 3


def test_a_meeting_in_a_bucket_is_edited(workspace, bucket):  # noqa: F811
    workspace.add_table("a.csv")
    workspace.output = f"{bucket.url}/out"
    workspace.summarize()
    assert workspace.run("edit", "a", "--title", "Budget review") == 0
    assert b"\n# Budget review\n" in bucket.get("out/meetings/a/summary.md")

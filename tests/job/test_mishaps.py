"""Ordinary mishaps lose nothing, leak nothing and never pass in silence."""

import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from prosum.discovery import discover
from prosum.transforms.audio.tracks import MIX
from prosum.transforms.core.records import Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition.cache import WordCache
from tests.servers import bucket  # noqa: F401

WITH_SOUND = ("--formats", "md,audio,html")


def hear(workspace, word="zebra"):
    """Leave the words that `--transcribe all` would, for the only meeting."""
    (source,) = discover([str(workspace.inputs)]).sources
    cache = WordCache(str(workspace.output / "cache"), source, Settings())
    times = np.array([[0.0, 60]])
    cache.heard(MIX).add_words([Word(t, t + 0.3, f" {word}") for t in np.arange(0, 40, 0.4)], times)
    cache.heard(MIX).times = times
    cache.save()


def test_highlights_outlive_their_recording_until_prune(workspace, caplog):
    workspace.add_recording("a.wav")
    workspace.add_table("a.csv")
    workspace.summarize(*WITH_SOUND)
    before = workspace.contents("a")
    workspace.path("a.wav").unlink()
    for options in ([], ["--force"], ["--ratio", 0.5]):
        assert workspace.summarize(*WITH_SOUND, *options) == 0
        assert (workspace.contents("a"), workspace.counts) == (before, {"kept": 1})
    assert "until --prune" in caplog.text
    assert workspace.summarize(*WITH_SOUND, "--prune") == 0
    assert "highlights.mp3" not in workspace.files("a")


def test_recognized_words_stay_in_use_until_they_are_dropped(workspace):
    workspace.add_recording("a.wav")
    hear(workspace)
    for options in (["--seconds", 9], ["--force", "--speakers", "none"], ["--ratio", 0.5]):
        assert workspace.summarize(*options) == 0
        assert all("zebra" in text for text in workspace.table("a")["text"])
    assert workspace.summarize("--transcribe", "none") == workspace.summarize() == 0
    assert set(workspace.table("a")["text"]) == {None}
    assert not (workspace.output / "cache").exists()


def test_a_replaced_recording_leaves_none_of_its_words(workspace):
    workspace.add_recording("a.wav")
    hear(workspace)
    workspace.summarize()
    workspace.add_recording("a.wav", seconds=20)
    workspace.summarize()
    files = [path for path in workspace.output.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zebra" in path.read_bytes()]


@pytest.mark.parametrize("name", ["summary.md", "summary.json", "utterances.parquet"])
def test_someone_elses_file_is_never_written_over(workspace, name):
    workspace.add_table("a.csv")
    (workspace.output / "meetings/a").mkdir(parents=True)
    (workspace.output / "meetings/a" / name).write_text('{"mine": 1}')
    assert workspace.summarize("--force") == 1
    assert workspace.contents("a") == {name: b'{"mine": 1}'}
    assert name in workspace.metrics["failures"][0]["cause"]


def test_files_that_someone_added_or_changed_outlive_reruns_and_pruning(workspace):
    for name in "ab":
        workspace.add_table(f"{name}.csv")
    workspace.summarize()
    mine = ["meetings/a/highlights.mp3", "cache/a/notes.txt", "failures/a/failure.json"]
    for name in mine:
        (workspace.output / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace.output / name).write_text("mine")
    assert workspace.summarize("--ratio", 0.5) == 0
    (workspace.output / "meetings/a/summary.md").write_text("mine")
    assert workspace.summarize("--ratio", 0.4) == 1
    workspace.path("a.csv").unlink()
    workspace.summarize("--prune")
    assert workspace.files("a") == {"highlights.mp3", "summary.md"}
    assert {(workspace.output / name).read_text() for name in mine} == {"mine"}


def test_the_inputs_may_be_the_meetings_folder_of_the_output(workspace):
    workspace.output, workspace.inputs = workspace.inputs, workspace.inputs / "meetings"
    workspace.add_table("standup.csv")
    workspace.add_recording("standup/highlights.wav", seconds=9)
    workspace.path("standup/summary.md").write_text("mine")
    assert workspace.summarize() == 1
    assert workspace.path("standup/summary.md").read_text() == "mine"
    assert workspace.ids == ["standup/highlights"]


@pytest.mark.parametrize("offline", ["dangling", "empty", "unmounted"])
def test_what_cannot_be_reached_is_not_pruned(workspace, tmp_path, monkeypatch, caplog, offline):
    workspace.add_table("here.csv")
    workspace.add_table("nas/a.csv")
    share = workspace.inputs / "nas"
    if offline != "unmounted":
        share = share.rename(tmp_path / "share")
        (workspace.inputs / "nas").symlink_to(share)
    with monkeypatch.context() as patch:
        if offline == "unmounted":
            patch.setattr(os.path, "ismount", lambda path: str(path) in ("/", str(share)))
        workspace.summarize()
    (share / "a.csv").unlink()
    if offline == "dangling":
        share.rmdir()
    assert workspace.summarize("--prune") == 0
    assert workspace.ids == ["here", "nas/a"]
    assert "cannot be reached" in caplog.text


def test_a_full_disk_leaves_the_earlier_summary_whole(workspace, monkeypatch):
    workspace.add_table("a.csv")
    workspace.summarize("--formats", "md,vtt")
    before, write = workspace.contents("a"), Path.write_bytes

    def filling(path, data):
        if data.startswith(b"<!doctype") and path.parent.name == "a":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", filling)
    assert workspace.summarize("--formats", "md,html", "--ratio", 0.5) == 1
    assert workspace.contents("a") == before


def test_a_refused_upload_leaves_the_earlier_summary_whole(workspace, bucket):  # noqa: F811
    workspace.add_table("a.csv")
    workspace.output = f"{bucket.url}/out"
    workspace.summarize("--formats", "md,vtt")
    before = {name: bucket.get(name) for name in bucket.names("out/meetings/")}
    bucket.proxy.fault = lambda request: 403 if request.target.endswith("report.html") else None
    assert workspace.summarize("--formats", "md,html", "--ratio", 0.5) == 1
    assert {name: bucket.get(name) for name in bucket.names("out/meetings/")} == before


def test_prune_finds_what_a_killed_run_left(workspace):
    for name in "ab":
        workspace.add_table(f"{name}.csv")
    workspace.summarize()
    (workspace.output / "meetings/a/summary.json").unlink()
    workspace.path("a.csv").unlink()
    workspace.summarize("--prune")
    assert os.listdir(workspace.output / "meetings") == ["b"]


@pytest.mark.parametrize("moved", ["both", "inputs", "a folder within"])
def test_moved_files_are_known_again_and_nothing_is_redone(workspace, tmp_path, moved):
    workspace.add_recording("team/a.wav", seconds=9)
    workspace.add_table("b.csv")
    workspace.summarize()
    if moved == "a folder within":
        (workspace.inputs / "team").rename(workspace.inputs / "crew")
    else:
        workspace.inputs = workspace.inputs.rename(tmp_path / "recordings")
    if moved == "both":
        workspace.output = workspace.output.rename(tmp_path / "summaries")
    assert workspace.summarize("--prune") == 0
    assert (workspace.counts, workspace.ids) == ({"up_to_date": 2}, ["b", "team/a"])
    Path(workspace.summary("team/a")["source_files"][0]).unlink()
    workspace.summarize("--prune")
    assert workspace.ids == ["b"]


def test_a_new_meeting_never_takes_over_the_id_of_one_that_is_gone(workspace):
    workspace.add_table("monday/sync.csv")
    workspace.summarize(inputs=workspace.inputs / "monday")
    shutil.rmtree(workspace.inputs / "monday")
    workspace.add_table("tuesday/sync.csv", word="outlay")
    assert workspace.summarize(inputs=workspace.inputs / "tuesday") == 1


def test_a_file_and_then_its_parent_folder_give_one_meeting(workspace):
    workspace.add_table("team/a.csv")
    workspace.summarize(inputs=workspace.path("team/a.csv"))
    assert workspace.summarize() == 0
    assert (workspace.counts, workspace.ids) == ({"up_to_date": 1}, ["a"])


@pytest.mark.parametrize("blank", ["", "WEBVTT\n"])
def test_a_blanked_transcript_is_remarked_on_and_then_pruned(workspace, blank):
    workspace.path("a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:03.000\nWe ship it.\n")
    workspace.summarize()
    workspace.path("a.vtt").write_text(blank)
    assert workspace.summarize() == 1
    assert "until --prune" in workspace.metrics["failures"][0]["cause"]
    assert (workspace.summarize("--prune"), workspace.ids) == (0, [])


def test_an_excluded_meetings_summary_is_remarked_on(workspace, caplog):
    for name in "ab":
        workspace.add_table(f"{name}.csv")
    workspace.summarize()
    workspace.summarize("--exclude", "a")
    assert "a: it is excluded" in caplog.text


@pytest.mark.parametrize("through", ["folder", "manifest"])
def test_a_removed_meeting_stays_out_until_that_is_undone(workspace, through):
    workspace.add_table("a.csv", word="zebra")
    workspace.add_table("b.csv")
    inputs = workspace.inputs
    if through == "manifest":
        inputs = workspace.inputs.with_name("list.csv")
        inputs.write_text("id,transcript\na,in/a.csv\nb,in/b.csv\n")
    workspace.summarize(inputs=inputs)
    assert workspace.run("remove", "c") == 2
    assert workspace.run("remove", "a") == workspace.summarize("--force", inputs=inputs) == 0
    files = [path for path in workspace.output.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zebra" in path.read_bytes()]
    assert workspace.ids == ["b"]
    assert workspace.run("remove", "a", "--undo") == workspace.summarize(inputs=inputs) == 0
    assert workspace.ids == ["a", "b"]


def test_metrics_name_what_was_written_and_tell_new_failures_from_standing_ones(workspace):
    workspace.add_table("good.csv")
    workspace.path("bad.mp3").write_text("not audio")
    workspace.add_table("Twin.csv")
    workspace.add_table("twin.tsv")
    assert workspace.summarize("--fail-on", "new") == 1
    assert workspace.metrics["written"] == ["good"]
    assert workspace.metrics["counts"]["newly_failed"] == workspace.counts["failed"] == 2
    for options in ([], ["--force"]):
        assert workspace.summarize("--fail-on", "new", *options) == 0
        assert [failure["is_new"] for failure in workspace.metrics["failures"]] == [False, False]
    assert workspace.summarize() == 1


def test_a_job_that_nobody_waits_for_fails_only_on_a_new_failure(workspace, monkeypatch, capsys):
    monkeypatch.setattr("prosum.execution.beam_options.Runner.is_local", False)
    unattended = ("--runner=FnApiRunner", "--no_wait_until_finish", "--fail-on=new")
    workspace.add_table("a.csv")
    workspace.path("bad.wav").write_bytes(b"no sound")
    assert workspace.summarize(*unattended) == 1
    assert "1 meeting newly failed" in capsys.readouterr().err and workspace.ids == ["a"]
    workspace.add_table("b.csv")
    assert workspace.summarize(*unattended) == 0 and workspace.ids == ["a", "b"]

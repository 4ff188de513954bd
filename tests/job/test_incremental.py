import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from prosum.transforms import storage
from prosum.transforms.archive import fingerprints
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.parquet import encode_table
from prosum.transforms.archive.publishing import publish
from prosum.transforms.core.errors import StorageError
from tests.builders import source_of


def test_only_what_changed_is_redone(workspace, monkeypatch):
    workspace.add_recording("late.wav")
    for name in ("same", "edited", "damaged"):
        workspace.add_table(f"{name}.csv")
    workspace.summarize()
    with monkeypatch.context() as patch:
        patch.setattr(storage, "read_range", None)  # deciding reads no audio
        assert workspace.summarize() == 0
    assert workspace.counts == {"up_to_date": 4}

    workspace.add_table("late.csv")
    workspace.add_table("edited.csv", word="roadmap")
    (workspace.output / "meetings/damaged/summary.md").unlink()
    workspace.summarize()

    assert workspace.counts == {"summarized": 3, "up_to_date": 1}
    assert workspace.summary("late")["utterances"][0]["text"]
    assert "summary.md" in workspace.files("damaged")


def test_a_new_budget_ranker_or_method_reuses_the_features(workspace, monkeypatch):
    workspace.add_recording("a.wav")
    workspace.summarize()
    workspace.summarize("--ratio", 0.5, "--ranker", "walk")
    assert workspace.counts == {"summarized": 1, "features_reused": 1}
    reused = workspace.summary("a"), workspace.table("a")

    workspace.summarize("--ratio", 0.5, "--ranker", "walk", "--force")
    assert workspace.counts == {"summarized": 1}
    assert (workspace.summary("a"), workspace.table("a")) == reused

    monkeypatch.setattr(fingerprints, "METHOD_VERSION", -1)
    workspace.summarize("--ratio", 0.5, "--ranker", "walk")
    assert workspace.counts == {"summarized": 1, "features_reused": 1}
    workspace.summarize("--engine", "praat")
    assert workspace.counts == {"summarized": 1}


def test_outputs_that_no_longer_apply_go_and_the_users_own_files_stay(workspace):
    workspace.add_table("a.csv")
    workspace.summarize("--formats", "md,explorer")
    (workspace.output / "meetings/a/notes.txt").write_text("mine")
    workspace.summarize("--formats", "vtt")
    assert workspace.files("a") == {
        "summary.json",
        "utterances.parquet",
        "summary.vtt",
        "notes.txt",
    }


def test_a_bad_new_transcript_leaves_the_earlier_summary_and_is_not_retried(workspace):
    workspace.add_table("a.csv")
    workspace.summarize()
    earlier = workspace.summary("a")
    workspace.path("a.csv").write_text("start,end\n5,2\n")

    assert workspace.summarize() == 1
    assert workspace.summary("a") == earlier
    assert workspace.summarize() == 1
    assert "earlier run" in workspace.metrics["failures"][0]["cause"]

    workspace.add_table("a.csv")
    assert workspace.summarize() == 0
    assert not (workspace.output / "failures").exists()


def test_a_storage_error_is_never_recorded_as_a_bad_file(workspace, monkeypatch):
    def unavailable(file, start, size):
        raise StorageError(f"cannot read {file.path}: 503")

    workspace.add_recording("a.wav")
    with monkeypatch.context() as patch:
        patch.setattr("prosum.transforms.storage.local.read_range", unavailable)
        assert workspace.summarize() == 1
    assert workspace.metrics["failures"][0]["kind"] == "transient"
    assert workspace.summarize() == 0


def test_another_source_with_the_same_id_is_refused_by_name(workspace):
    workspace.add_table("monday/sync.csv")
    workspace.add_table("tuesday/sync.csv", word="roadmap")
    workspace.summarize(inputs=workspace.inputs / "monday")
    monday = workspace.summary("sync")

    assert workspace.summarize("--force", inputs=workspace.inputs / "tuesday") == 1

    cause = workspace.metrics["failures"][0]["cause"]
    assert "monday/sync.csv" in cause and "tuesday/sync.csv" in cause
    assert workspace.summary("sync") == monday


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_is_not_utf8_stays_up_to_date(workspace):
    workspace.add_table(os.fsdecode(b"caf\xe9.csv"))
    assert workspace.summarize() == 0
    assert workspace.summarize() == 0
    assert workspace.counts == {"up_to_date": 1}


def test_prune_removes_only_what_is_gone_from_beneath_this_runs_inputs(workspace):
    for name in ("one/gone", "one/gone/nested", "one/kept", "one/secret", "two/elsewhere"):
        workspace.add_table(f"{name}.csv")
    one = workspace.inputs / "one"
    workspace.summarize(inputs=one)
    workspace.summarize(inputs=workspace.inputs / "two")
    (one / "gone.csv").unlink()
    shutil.rmtree(workspace.inputs / "two")

    workspace.summarize(inputs=one)
    assert "summary.json" in workspace.files("gone")
    workspace.summarize("--prune", "--exclude", "secret*", inputs=one)

    assert workspace.files("gone") == {"nested"}
    listed = pq.read_table(workspace.output / "meetings.parquet")["id"].to_pylist()
    assert listed == ["elsewhere", "gone/nested", "kept", "secret"]


def test_prune_never_acts_on_an_empty_listing(workspace):
    workspace.add_table("a.csv")
    workspace.summarize()
    workspace.path("a.csv").unlink()
    assert workspace.summarize("--prune") == 2
    workspace.path("settings.json").write_text("{}")
    assert workspace.summarize("--prune") == 2
    assert "summary.json" in workspace.files("a")


def test_a_folder_from_a_newer_release_is_left_alone(workspace, capsys):
    workspace.add_table("a.csv")
    workspace.summarize()
    (workspace.output / "prosum-archive.json").write_text('{"format_version": 99}')
    assert workspace.summarize("--force") == 2
    assert "newer prosum" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["meetings.parquet", "meetings/a/summary.json", "index.html"])
def test_a_damaged_or_missing_record_is_rebuilt(workspace, name):
    workspace.add_table("a.csv")
    workspace.summarize()
    whole = (workspace.output / name).read_bytes()
    (workspace.output / name).unlink()
    if name != "index.html":
        (workspace.output / name).write_bytes(whole[:40])
    assert workspace.summarize() == 0
    assert (workspace.output / name).read_bytes() == whole


def _publish_as(archive, writer):
    source = source_of(id="a")
    files = {name: writer.encode() for name in ("summary.md", "summary.vtt")}
    record = json.dumps({"files": ["utterances.parquet", *files]})
    table = pa.table({"writer": [writer]}, metadata={"prosum": record})
    document = {"fingerprint": writer, "origin": source.origin, "source_files": []}
    publish(archive, source, {"utterances.parquet": encode_table(table), **files}, document)


def _writers(folder):
    """Who wrote the files that a reader would take as finished."""
    if not (folder / "summary.json").exists():
        return set()
    return {
        json.loads((folder / "summary.json").read_text())["fingerprint"],
        pq.read_table(folder / "utterances.parquet")["writer"][0].as_py(),
        *((folder / name).read_text() for name in ("summary.md", "summary.vtt")),
    }


def test_half_a_meeting_never_looks_finished(tmp_path, after_each_write):
    archive, seen = Folder(str(tmp_path)), []
    _publish_as(archive, "old")
    after_each_write(lambda path: seen.append(_writers(tmp_path / "meetings/a")))
    _publish_as(archive, "new")
    assert seen == [set(), set(), set(), {"new"}]


@pytest.mark.parametrize("after_writes", [1, 2, 3])
def test_a_run_that_is_overtaken_in_mid_write_leaves_one_whole_meeting(
    tmp_path, after_each_write, after_writes
):
    archive, writes = Folder(str(tmp_path)), count(1)
    after_each_write(lambda path: next(writes) == after_writes and _publish_as(archive, "quick"))
    _publish_as(archive, "slow")
    assert _writers(tmp_path / "meetings/a") == {"slow"}


def test_racing_writers_leave_one_whole_meeting(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(_publish_as, [Folder(str(tmp_path))] * 3, "xyz"))
    assert len(_writers(tmp_path / "meetings/a")) == 1

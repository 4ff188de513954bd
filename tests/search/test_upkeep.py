"""The index is derived data: right after any change, kill or overlap, and cheap to keep."""

import itertools
import shutil
from functools import partial
from pathlib import Path

import pytest

from prosum.transforms import storage
from prosum.transforms.archive.search import upkeep
from prosum.transforms.core.errors import StorageError
from tests.search.archives import Folder
from tests.servers import bucket  # noqa: F401

SECRET = ["A: Plain start.", "B: Xylophone merger.", "A: Quokka figures."]


def everything(folder):
    top = [folder.root / "index.html", folder.root / "meetings.parquet"]
    return b"".join([*folder.index_files().values(), *(path.read_bytes() for path in top)]).lower()


def meetings(folder, query):
    return sorted(hit["meeting"] for hit in folder.hits(query, "--limit", 0))


def test_adding_a_meeting_reads_no_other_and_leaves_their_files(folder, monkeypatch):
    before = folder.add("a", SECRET).add("b", SECRET).refresh().index_files()
    folder.add("a/c", SECRET)
    read, original = [], storage.read_if_present
    monkeypatch.setattr(storage, "read_if_present", lambda p: read.append(p) or original(p))
    folder.refresh()
    assert {Path(path).parent for path in read if "/meetings/" in path} == {
        folder.root / "meetings/a/c"
    }
    del before[upkeep.CONTENTS]
    assert before.items() < folder.index_files().items()
    assert meetings(folder, "quokka") == ["a", "a/c", "b"]


def test_with_nothing_changed_nothing_is_written(folder, monkeypatch):
    folder.add("a", SECRET)
    written, original = [], storage.write_bytes
    monkeypatch.setattr(storage, "write_bytes", lambda p, b: written.append(p) or original(p, b))
    folder.refresh()
    assert any(path.endswith(".sqlite") for path in written)
    written.clear()
    assert meetings(folder.refresh(), "quokka") == ["a"] and written == []


def test_small_segments_are_merged(folder):
    for number in range(14):
        folder.add(f"m{number:02}", SECRET).refresh()
    assert 0 < sum(name.endswith(".sqlite") for name in folder.index_files()) <= 6
    assert meetings(folder, "quokka") == [f"m{number:02}" for number in range(14)]


@pytest.mark.parametrize("how", ["pruned", "edited"])
def test_words_that_leave_a_meeting_leave_the_bytes_of_the_index(folder, how):
    folder.add("a", SECRET, chosen=[1], about="Xylophone", formats=("explorer",))
    folder.add("b", SECRET[:1]).refresh()
    (folder.root / "search" / ".killed.prosum-partial").write_text("quokka")
    assert b"xylophone" in everything(folder) and b"quokka" in everything(folder)
    folder.remove("a") if how == "pruned" else folder.add("a", SECRET[:1])
    left = everything(folder.refresh())
    assert b"ylophon" not in left and b"uokka" not in left
    assert "b" in meetings(folder, "plain")


def test_speech_is_only_in_the_files_that_may_hold_it(folder):
    folder.add("a", SECRET, chosen=[1], about="Zither talk", formats=("html",))
    folder.add("b", ["A: Chosen.", "B: Wombat."], formats=("explorer",)).refresh()
    files = folder.index_files()
    files |= {
        name: (folder.root / name).read_bytes() for name in ("index.html", "meetings.parquet")
    }

    def holding(word):
        return {name.split(".", 1)[1] for name, data in files.items() if word in data.lower()}

    assert holding(b"zither") == {"js", "sqlite"}
    assert holding(b"xylophone") == {"chosen.js", "sqlite"}
    assert holding(b"wombat") == {"rest.js", "sqlite"}
    assert holding(b"quokka") == {"sqlite"}


@pytest.mark.parametrize("suffix", [".sqlite", ".chosen.js", "contents.js"])
@pytest.mark.parametrize("harm", ["deleted", "cut"])
def test_a_missing_or_damaged_file_is_rebuilt(folder, suffix, harm):
    whole = folder.add("a", SECRET).refresh().index_files()
    (path,) = (folder.root / "search").glob(f"*{suffix}")
    path.unlink() if harm == "deleted" else path.write_bytes(path.read_bytes()[:50])
    assert meetings(folder, "quokka") == ["a"]
    assert folder.index_files() == whole


def test_a_database_that_is_corrupt_within_is_rebuilt(folder):
    folder.add("a", SECRET).refresh()
    (path,) = (folder.root / "search").glob("*.sqlite")
    path.write_bytes(path.read_bytes()[:2048].ljust(path.stat().st_size, b"x"))
    assert meetings(folder, "quokka") == ["a"]


def test_a_damaged_meeting_is_left_out(folder):
    folder.add("a", SECRET).add("b", SECRET).add("c", SECRET)
    (folder.root / "meetings/a/summary.json").write_text("{")
    (folder.root / "meetings/b/utterances.parquet").write_text("PAR1")
    assert meetings(folder.refresh(), "quokka") == ["c"]


def test_other_peoples_files_are_left_alone(folder):
    for name in ("notes.sqlite", "prosum-notes.js"):
        storage.write_bytes(folder.archive.path("search", name), b"mine")
    files = folder.add("a", SECRET).refresh().remove("a").refresh().index_files()
    assert files["notes.sqlite"] == files["prosum-notes.js"] == b"mine"


class Killed(BaseException):
    pass


def interrupt(patch, step, action):
    """Do something just before the `step`th write or deletion."""
    steps = itertools.count()

    def counted(original, *arguments):
        if next(steps) == step:
            action()
        return original(*arguments)

    for name in ("write_bytes", "delete"):
        patch.setattr(storage, name, partial(counted, getattr(storage, name)))


def kill():
    raise Killed


@pytest.mark.parametrize("step", range(7))
def test_a_search_is_right_wherever_a_run_was_killed(folder, step):
    folder.add("a", SECRET).add("b", SECRET).refresh().remove("a").add("c", SECRET)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        interrupt(patch, step, kill)
        folder.refresh()
    assert meetings(folder, "quokka") == ["b", "c"]
    assert 'data-id="c"' in (folder.refresh().root / "index.html").read_text()


@pytest.mark.parametrize("step", range(5))
def test_a_slow_run_does_not_bring_back_what_another_removed(folder, monkeypatch, step):
    folder.add("a", SECRET, chosen=[1]).add("b", SECRET[:1])
    interrupt(monkeypatch, step, lambda: folder.remove("a").add("c", SECRET[:1]).refresh())
    left = everything(folder.refresh())
    assert b"ylophon" not in left and b'data-id="a"' not in left and b'data-id="c"' in left


def test_a_folder_that_cannot_be_written_is_still_searched_as_it_is_now(folder, monkeypatch):
    folder.add("a", SECRET).refresh().add("b", SECRET).refresh().remove("a").add("c", SECRET)

    refused = []

    def refuse(path, *content):
        refused.append(path)
        raise StorageError(f"cannot write {path}")

    monkeypatch.setattr(storage, "write_bytes", refuse)
    monkeypatch.setattr(storage, "delete", refuse)
    assert meetings(folder, "quokka") == ["b", "c"] and refused


def test_a_copy_of_the_folder_is_searched_where_it_is(folder, tmp_path, capsys):
    shutil.copytree(folder.add("a", SECRET).refresh().root, tmp_path / "a copy?#%")
    shutil.rmtree(folder.root)
    assert meetings(Folder(tmp_path / "a copy?#%", capsys), "quokka") == ["a"]


def test_in_a_bucket(bucket, capsys):  # noqa: F811
    folder = Folder(f"{bucket.url}/out", capsys)
    folder.add("a", SECRET).add("b", SECRET[:2]).refresh()
    assert meetings(folder, "xylophones") == ["a", "b"]
    assert b"uokka" in b"".join(folder.index_files().values())
    assert b"uokka" not in b"".join(folder.remove("a").refresh().index_files().values())
    assert meetings(folder, "xylophones") == ["b"]

"""Windows' ways with paths, imitated on any system."""

import errno
import ntpath
import os
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from prosum.discovery import discover, inputs
from prosum.transforms import storage
from prosum.transforms.archive.search import finding
from prosum.transforms.core.errors import StorageError
from prosum.transforms.storage import links, local
from tests.search.archives import Folder


def failure(number, winerror, text):
    error = OSError(number, text)
    error.winerror = winerror
    return error


@pytest.fixture(params=["disk", "share"])
def windows(request, monkeypatch):
    """Listings join with a backslash, and either slash opens a file. A share numbers no folder."""

    def scandir(folder):
        return [
            SimpleNamespace(name=e.name, path=ntpath.join(folder, e.name), is_dir=e.is_dir)
            for e in os.scandir(folder.replace("\\", "/"))
        ]

    def stat(path):
        if set(path) & set('*?"<>|'):
            raise failure(errno.EINVAL, 123, "The filename syntax is incorrect")
        status = os.stat(path.replace("\\", "/"))
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**fields | ({"st_ino": 0} if request.param == "share" else {}))

    imitation = SimpleNamespace(**vars(os) | {"scandir": scandir, "stat": stat, "sep": "\\"})
    monkeypatch.setattr(local, "os", imitation)
    monkeypatch.setattr(inputs, "os", imitation)
    absolute = storage.absolute
    monkeypatch.setattr(storage, "absolute", lambda path: absolute(path.replace("\\", "/")))


def test_listings_have_forward_slashes(windows, tmp_path):
    paths = [f"{tmp_path}/a.vtt", f"{tmp_path}/team/b.vtt"]
    for path in paths:
        storage.write_bytes(path, b"WEBVTT")
    assert [file.path for file in storage.list_files(str(tmp_path))] == paths
    assert [source.id for source in discover([f"{tmp_path}\\*\\b.vtt"]).sources] == ["team/b"]


def test_search_on_a_share(tmp_path, capsys, monkeypatch):
    # With two slashes, this system opens the same folder, and Windows would see a server's name.
    monkeypatch.setattr(finding, "Path", PureWindowsPath, raising=False)
    folder = Folder(f"/{tmp_path}/100% #1", capsys).add("a", ["Ana: The lease ends in May."])
    assert folder.found("lease") == ["The lease ends in May."]


def test_a_file_that_is_open_elsewhere_is_waited_for_and_then_named(tmp_path, monkeypatch):
    refusals = []

    def unless_open(change):
        def attempt(*paths):
            if refusals:
                raise failure(errno.EACCES, refusals.pop(), "Access is denied")
            change(*paths)

        return attempt

    monkeypatch.setattr(Path, "replace", unless_open(Path.replace))
    imitation = SimpleNamespace(**vars(os) | {"unlink": unless_open(os.unlink)})
    monkeypatch.setattr(local, "os", imitation)
    monkeypatch.setattr(local, "_PAUSES", (0, 0))
    path = f"{tmp_path}/out/minutes.docx"
    refusals += [5, 5]
    storage.write_bytes(path, b"first")
    refusals += [5, 5, 5]
    with pytest.raises(StorageError, match=r"minutes\.docx.*open in another program"):
        storage.write_bytes(path, b"second")
    assert os.listdir(tmp_path / "out") == ["minutes.docx"] and storage.read_bytes(path) == b"first"
    refusals += [32]
    storage.delete(path)
    assert not storage.stat(path)


@pytest.mark.parametrize("root", ["E:\\", "\\\\server\\share\\"])
def test_a_recording_on_an_unplugged_drive_is_not_taken_for_deleted(root, monkeypatch):
    monkeypatch.setattr(links, "os", SimpleNamespace(path=ntpath))
    assert links.is_out_of_reach(f"{root}call.mp3", root)

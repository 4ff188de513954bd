"""Windows' ways with paths, imitated on any system."""

import ntpath
import os
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from prosum.discovery import discover, inputs
from prosum.transforms import storage
from prosum.transforms.archive.search import finding
from prosum.transforms.storage import local
from tests.search.archives import Folder


@pytest.fixture(params=["disk", "share"])
def windows(request, monkeypatch):
    """Listings join with a backslash, and either slash opens a file. A share numbers no folder."""

    def scandir(folder):
        return [
            SimpleNamespace(name=e.name, path=ntpath.join(folder, e.name), is_dir=e.is_dir)
            for e in os.scandir(folder.replace("\\", "/"))
        ]

    def stat(path):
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

"""A plain install has no matplotlib or scikit-learn, and on ARM Linux no Parselmouth."""

import subprocess
import sys
from importlib.resources import files

import pytest

import prosum
from prosum.transforms.core.errors import UsageError
from tests.research.labelled import labelled_meeting, write_tables

SAMPLE = str(files("prosum") / "assets" / "sample.ogg")
WITHOUT_THEM = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "sklearn", "parselmouth"]))
from prosum.cli.main import main
main()
"""


@pytest.fixture
def plain(tmp_path):
    write_tables(tmp_path / "tables", labelled_meeting(0))

    def run(*arguments):
        command = [sys.executable, "-c", WITHOUT_THEM, *arguments, "--output", "out"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    "arguments", [("summarize", SAMPLE), ("train", "tables", "--ranker", "auto")]
)
def test_what_needs_none_of_them_runs(plain, tmp_path, arguments):
    result = plain(*arguments)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (("evaluate", "tables"), "pip install '.[research]'"),
        (("train", "tables"), "pip install '.[research]'"),
        (("summarize", SAMPLE, "--engine", "praat"), "pip install praat-parselmouth"),
    ],
)
def test_the_rest_says_what_to_install_before_any_work(plain, tmp_path, arguments, remedy):
    result = plain(*arguments)
    assert result.returncode == 2
    assert remedy in result.stderr
    assert not (tmp_path / "out").exists()


def test_python_says_so_too(monkeypatch):
    monkeypatch.setitem(sys.modules, "parselmouth", None)
    with pytest.raises(UsageError, match="pip install praat-parselmouth"):
        prosum.summarize(SAMPLE, engine="praat")

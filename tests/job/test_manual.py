"""The manual's commands and examples are read from its pages and run."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen

import docx
import pytest

import prosum
from prosum.cli.main import run
from tests.builders import PROSUM

ROOT = Path(__file__).parents[2]
INSTALLING = ("python3", "source", "pip")  # left to .ci/other-installs
SMALLEST_MODELS = {"--transcribe": ["--accurate-model=none"]}


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def first_page_of(serve):
    with subprocess.Popen([PROSUM, *serve, "--no-browser"], stdout=subprocess.PIPE) as server:
        try:
            with urlopen(server.stdout.readline().decode().strip()) as page:
                return page.read().decode()
        finally:
            server.terminate()


@pytest.mark.heavy
def test_the_tutorial_ends_in_corrected_minutes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("pipeline").symlink_to(ROOT / "pipeline")
    said = {}
    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        program, *words = shlex.split(line)
        if program != "prosum":
            assert program in INSTALLING or subprocess.run(line, shell=True).returncode == 0
        elif words[0] == "serve":
            assert "2026-03-09-launch" in first_page_of(words)
        else:
            smaller = [option for word in words for option in SMALLEST_MODELS.get(word, ())]
            assert run([*words, *smaller]) == 0, line
            said[words[0]] = capsys.readouterr().out

    assert "low battery" in said["actions"] and "Order the" not in said["actions"]
    assert "Helen" in said["search"]
    folder = Path("summaries/meetings/2026-03-09-launch")
    word = " ".join(docx.Document(folder / "minutes.docx").element.xpath("//w:t/text()"))
    report = (folder / "report.html").read_text("utf-8")
    for minutes in (word, report, (folder / "summary.md").read_text("utf-8")):
        for text in ("Launch planning", "Maya", "Order the bigger batteries.", "for everyone"):
            assert text in minutes
        assert "Speaker 2" not in minutes
    assert [person.name for person in prosum.Archive("summaries").people()] == ["Maya"]
    lines = prosum.Archive("summaries").lines(folder.name)
    assert [line.speaker for line in lines[:2]] == ["Maya", "Tom"]
    assert not [line for line in lines if "large cat" in (line.text or "")]


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for suffix in (".ogg", ".vtt"):
        shutil.copy(ROOT / f"pipeline/assets/sample{suffix}", f"call{suffix}")
    assert run(["summarize", "call.ogg", "--output=summaries", "--formats=md"]) == 0
    capsys.readouterr()
    names, printed = {}, []
    for example in blocks("python.md", "python"):
        exec(example, names)
        printed.append(capsys.readouterr().out)

    passages, hits, titles, seconds = printed
    assert "Maya" in passages and "battery" in hits and titles == "call\n"
    assert "Tom Baker" in seconds and "batter" in Path("battery.html").read_text("utf-8")

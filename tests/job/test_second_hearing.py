"""The second hearing and the glossary in an output folder.

Both hearings are put in the cache by hand, so no model runs. tests/speech/test_again.py runs one.
"""

import numpy as np
import pytest

from prosum import choices
from prosum.discovery import discover
from prosum.transforms.audio.tracks import MIX
from prosum.transforms.core.errors import TransientError
from prosum.transforms.core.records import Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition import again
from prosum.transforms.speech.recognition.cache import WordCache
from tests.minutes.conftest import model, writer  # noqa: F401

PLAIN = ("--speakers", "none", "--ranker", "longest", "--ratio", 1, "--formats", "md,transcript")
ALL = (*PLAIN, "--transcribe", "all")
FAST = (*ALL, "--accurate-model", "none")


@pytest.fixture
def hear(workspace, monkeypatch):
    """Stores a hearing in which sentence n is said from 2n to 2n + 2 seconds."""

    def refuse(name):
        raise TransientError(f"cannot download the speech model {name}")

    monkeypatch.setattr(choices, "require_speech", lambda settings: None)
    monkeypatch.setattr(again, "load_model", refuse)
    workspace.add_recording("a.wav", seconds=20)
    (source,) = discover([str(workspace.inputs)]).sources

    def store(sentence, name=None):
        folder, hearing = str(workspace.output / "cache"), "again" if name else "words"
        cache = WordCache(folder, source, Settings(asr_model=name), hearing=hearing)
        texts = [
            word if name else f" {word}" for n in range(10) for word in sentence.format(n).split()
        ]
        cache.heard(MIX).words = [Word(n / 2, n / 2 + 0.4, text) for n, text in enumerate(texts)]
        cache.heard(MIX).times = np.array([[0.0, 30]])
        cache.save()

    store("Deliver chiselid item p{}x.")
    return store


def said(workspace, number):
    """The start, end and text of that sentence."""
    table = workspace.table("a")
    lines = zip(table["start"], table["end"], table["text"], strict=True)
    return next((line for line in lines if f"p{number}x" in (line[2] or "")), None)


def glossary(workspace, text):
    (path := workspace.inputs.parent / "glossary.txt").write_text(text)
    return "--glossary", path


def test_without_the_model_the_fast_words_stay_until_it_comes(workspace, hear):
    assert workspace.summarize(*ALL) == 0
    assert said(workspace, 3)[2] == "Deliver chiselid item p3x."
    assert "keep the fast recognizer's words" in workspace.summary("a")["notes"][0]
    assert not any(workspace.table("a")["heard_again"])

    hear("Delay chiselled item p{}x.", "turbo")
    for options in (ALL, PLAIN, (*PLAIN, "--force")):
        assert workspace.summarize(*options) == 0
        assert said(workspace, 3)[2] == "Delay chiselled item p3x."
        assert workspace.summary("a")["notes"] == []
        assert workspace.summary("a")["utterances"][3]["heard_again"]
    assert b"<c.recognized.again>Delay" in workspace.contents("a")["transcript.vtt"]
    workspace.summarize(*FAST)
    assert said(workspace, 3)[2] == "Deliver chiselid item p3x."
    workspace.summarize(*PLAIN, "--transcribe", "none")
    assert not list((workspace.output / "cache").rglob("*.json"))


@pytest.mark.parametrize("first", [FAST, ALL], ids=["before", "after"])
def test_what_was_struck_never_comes_back(workspace, hear, first):
    hear("Delay secret{0} item p{0}x.", "turbo")
    workspace.summarize(*first)
    start, end, _ = said(workspace, 3)
    assert workspace.run("edit", "a", "--remove", f"{start}-{end}") == 0
    for more in ((), glossary(workspace, "item => point"), ("--force", "--glossary=none")):
        assert workspace.summarize(*ALL, *more) == 0
        assert "secret2" in said(workspace, 2)[2] and "secret4" in said(workspace, 4)[2]
        assert not said(workspace, 3)
        assert not any(b"secret3" in data for data in workspace.contents("a").values())
    assert workspace.run("edit", "a", "--undo", 1) == 0
    assert said(workspace, 3)[2] == "Delay secret3 item p3x."


def test_corrections_outlast_a_second_hearing_and_a_glossary(workspace, hear):
    workspace.summarize(*FAST)
    edits = ("--replace", "chiselid item p2x=Chisel item p2x", "--pin", said(workspace, 5)[0])
    retype = ("--retype", f"{said(workspace, 3)[0]}=My own p3x.")
    assert workspace.run("edit", "a", *edits, *retype) == 0
    hear("Delay chiselled item p{}x.", "turbo")
    workspace.summarize(*ALL)
    assert workspace.run("edit", "a", "--replace", "chiselled item p4x=Adze item p4x") == 0

    respelled = glossary(workspace, "chiselid => Gouge\nchiselled => Gouge\nown => old")
    for more in (respelled, (*respelled, "--force")):
        assert workspace.summarize(*ALL, *more) == 0
        assert [said(workspace, n)[2] for n in range(2, 6)] == [
            "Deliver Chisel item p2x.",
            "My own p3x.",
            "Delay Adze item p4x.",
            "Delay Gouge item p5x.",
        ]
        assert workspace.summary("a")["pinned"] == [said(workspace, 5)[0]]


def test_minutes_outlast_a_second_hearing_and_the_writer_reads_it(workspace, hear, writer):  # noqa: F811
    writer.answer = lambda lines: {"lines": writer.line(lines, "p3x", "point", "An item.")}
    assert workspace.summarize(*FAST, "--writer", writer.url) == 0
    hear("Delay chiselled item p{}x.", "turbo")
    workspace.summarize(*ALL, *glossary(workspace, "p3x => P3X"))
    assert [each["text"] for each in workspace.summary("a")["minutes"]["points"]] == ["An item."]

    for _ in range(2):
        workspace.summarize(*ALL, "--writer", writer.url, "--force", "--glossary=none")
    assert len(writer.requests) == 2
    assert "Delay chiselled item p3x." in writer.requests[1]["messages"][1]["content"]


@pytest.mark.parametrize("writing", [(), ("--writer", "local")])
def test_a_promise_that_was_misheard_is_not_listed(workspace, hear, model, writing):  # noqa: F811
    options = ("--speakers", "none", "--transcribe", "all", *writing)
    model["to be done"] = ["Send the budget report on Friday."]
    hear("I'll send the budget report on Friday, p{}x.")
    workspace.summarize(*options, "--accurate-model", "none")
    assert workspace.summary("a")["actions"]
    hear("That is the budget report of Friday, p{}x.", "turbo")
    for later in (options, ("--speakers", "none", *writing)):
        assert workspace.summarize(*later) == 0
        assert not workspace.summary("a")["actions"]


def test_a_digests_file_quotes_the_second_hearing_of_unchosen_lines(workspace, hear, tmp_path):
    def digest():
        assert workspace.run("digest", "--about", "p9x", "--output", tmp_path / "d.md") == 0
        return (tmp_path / "d.md").read_text()

    workspace.summarize(*ALL, "--ratio", 0.05)
    assert not workspace.table("a")["selected"][
        workspace.table("a")["start"].index(said(workspace, 9)[0])
    ]
    assert "Deliver chiselid item p9x." in digest()  # there is no model
    hear("Delay chiselled item p{}x.", "turbo")
    assert "Delay chiselled item p9x." in digest()


def test_a_glossary_respells_a_transcript_and_its_search_until_it_is_dropped(
    workspace, capsys, caplog
):
    workspace.add_table("a.csv", word="Ana Li's ana banana nethermine")
    terms = glossary(workspace, "# names\nana => Ana Li\nNethermind\nOther Client\n")
    assert workspace.summarize(*terms) == 0
    assert workspace.table("a")["text"][0].startswith("The Ana Li's Ana Li banana nethermine item")
    assert "nethermine => Nethermind" in caplog.text
    assert b"Other Client" not in workspace.contents("a")["summary.json"]
    assert workspace.run("edit", "a", "--pin", 3) == 0
    capsys.readouterr()
    assert workspace.run("search", '"Li banana"') == 0 and "item" in capsys.readouterr().out
    workspace.add_table("b.csv", word="ana")
    workspace.summarize()
    assert workspace.counts["up_to_date"] == 1 and "Ana Li" in workspace.table("b")["text"][0]

    workspace.summarize("--glossary", "none")
    assert b"Nethermind" not in (workspace.output / "prosum-archive.json").read_bytes()
    assert workspace.table("a")["text"][0].startswith("The Ana Li's ana banana")


@pytest.mark.parametrize("text", ["a => b => c", "=> b", "a =>", "a => b\nA => c", "?!"])
def test_a_faulty_glossary_stops_the_run(workspace, text):
    workspace.add_table("a.csv")
    assert workspace.summarize(*glossary(workspace, text)) == 2
    assert not workspace.output.exists()

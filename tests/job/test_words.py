"""Recognized words in an output folder. They are put in its cache by hand, so no model runs."""

import re

import numpy as np
import pytest

from prosum import choices
from prosum.discovery import discover
from prosum.transforms.audio.tracks import MIX
from prosum.transforms.core.records import Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition.cache import WordCache
from prosum.transforms.transcripts import read_transcript
from tests.builders import source_of

PLAIN = ("--speakers", "none", "--ranker", "longest", "--formats", "md,transcript")
ALL = (*PLAIN, "--transcribe", "all", "--accurate-model", "none")


@pytest.fixture
def heard(workspace, monkeypatch):
    """A recording in which sentence n is said from 2n to 2n + 2 seconds."""
    monkeypatch.setattr(choices, "require_speech", lambda settings: None)
    workspace.add_recording("a.wav", seconds=20)
    (source,) = discover([str(workspace.inputs)]).sources
    cache = WordCache(str(workspace.output / "cache"), source, Settings())
    texts = [text for n in range(10) for text in (" Point", " number", " is", f" p{n}x.")]
    cache.heard(MIX).words = [Word(n / 2, n / 2 + 0.4, text) for n, text in enumerate(texts)]
    cache.heard(MIX).times = np.array([[0.0, 30]])
    cache.save()
    return workspace


def rows(workspace):
    table = workspace.table("a")
    return list(zip(*(table[name] for name in ("start", "end", "text", "energy")), strict=True))


def test_each_mode_gives_the_same_whatever_ran_before(heard):
    highlights = (*PLAIN, "--transcribe", "highlights")
    heard.summarize(*highlights)
    chosen = rows(heard)
    heard.summarize(*ALL)
    sentences = rows(heard)
    assert len(sentences) > len(chosen)
    assert all(text.count(".") <= 1 for _, _, text, _ in sentences)

    heard.summarize(*ALL, "--ratio", 0.5)
    assert rows(heard) == sentences and heard.counts["features_reused"] == 1
    heard.summarize(*PLAIN, "--force")
    assert rows(heard) == sentences
    heard.summarize(*highlights)
    assert rows(heard) == chosen


def test_removing_a_sentence_spares_its_neighbours_and_reaches_the_transcript(heard):
    heard.summarize(*ALL)
    before = rows(heard)
    start, end, text, _ = before[3]
    assert heard.run("edit", "a", "--remove", f"{start}-{end}") == 0
    assert rows(heard) == before[:3] + before[4:]
    heard.summarize(*ALL, "--force")
    assert rows(heard) == before[:3] + before[4:]
    secret = re.search(r"p\dx", text)[0].encode()
    assert not [name for name, data in heard.contents("a").items() if secret in data]


def test_the_transcript_holds_every_word_with_its_speaker(workspace):
    workspace.add_table("a.csv", word="<b>*cost*")
    workspace.summarize("--formats", "transcript")
    table, folder = workspace.table("a"), workspace.output / "meetings/a"
    read = read_transcript(source_of(transcript=folder / "transcript.vtt")).utterances
    assert [u[2:4] for u in read] == list(zip(table["speaker"], table["text"], strict=True))
    text = (folder / "transcript.md").read_text()
    assert "`0:33` **B:** The &lt;b&gt;\\*cost\\* item 11 is very big." in text


def test_with_no_words_there_is_no_transcript_and_a_note(workspace):
    workspace.add_recording("a.wav", seconds=10)
    workspace.summarize(*PLAIN)
    assert "transcript.md" not in workspace.files("a")
    assert "No transcript was written" in workspace.summary("a")["notes"][0]

"""Naming someone once, and knowing them in other meetings. The voices are synthetic."""

import asyncio
import json

import pyarrow.parquet as pq
import pytest
from mcp import Client

import prosum
from prosum.assistant import server_for
from prosum.transforms.speech.speakers import describing
from tests.job.team import Team, said
from tests.minutes.conftest import writer  # noqa: F401
from tests.server.serving import served


@pytest.fixture(scope="module")
def summarized(tmp_path_factory, speech):
    return Team(tmp_path_factory.mktemp("team"), speech)


@pytest.fixture
def team(summarized, monkeypatch):
    monkeypatch.setattr(describing, "find_pieces", lambda *_: pytest.fail("listened again"))
    return summarized.reset()


def voices(team):
    return [json.loads(path.read_text()) for path in team.output.glob("voices/*")]


def holding(team, text):
    """The files that hold the text, once Parquet is unpacked."""

    def content(path):
        if path.suffix != ".parquet":
            return path.read_bytes()
        table = pq.read_table(path)
        return f"{table.to_pylist()} {table.schema.metadata}".encode()

    files = (path for path in team.output.rglob("*") if path.is_file())
    return {path.relative_to(team.output).parts[0] for path in files if text in content(path)}


def test_a_past_meeting_is_named_and_says_so_and_the_name_reaches_everything(team, capsys):
    strangers = [team.called("november", person) for person in ("Maya", "Tom")]
    team.archive.edit("june", rename={team.called("june", "Helen"): "Zoltana"})
    assert not (team.output / "voices").exists()
    assert team.run("edit", "june", "--remember", "Zoltana") == 0
    assert set(team.summary("november")["speakers"]) == {"Zoltana", *strangers}
    assert team.called("november", "Helen") == "Zoltana"
    assert [team.summary(id)["named_by_voice"] for id in team.ids] == [[], ["Zoltana"]]
    for page in ("report.html", "summary.md"):
        assert b"Zoltana was recognized by voice" in team.contents("november")[page]
        assert b"recognized by voice" not in team.contents("june")[page]
    archive = team.archive
    assert {hit.meeting.id for hit in archive.search("batteries", speaker="Zoltana")} == {*team.ids}
    assert "november" in {point.meeting.id for point in archive.digest(speaker="Zoltana").points}
    assert "place the order" in " ".join(action.text for action in archive.actions(owner="Zoltana"))
    capsys.readouterr()
    assert team.run("people") == 0
    assert capsys.readouterr().out.startswith("Zoltana: ")
    assert [(person.name, person.meetings) for person in archive.people()] == [
        ("Zoltana", ("june",))
    ]
    assert team.summarize() == 0
    assert team.counts == {"up_to_date": 2}


def test_a_later_meeting_gets_the_same_result_from_a_transcripts_names(summarized):
    team = summarized.reset()
    team.add("june", named=True)
    team.archive.remove("november", forget=True)
    away = [path.rename(team.root / path.name) for path in team.inputs.glob("november.*")]
    assert team.summarize() == 0
    team.archive.edit("june", remember=["Helen", "Tom"])
    for path in away:
        path.rename(team.inputs / path.name)
    assert team.summarize() == 0
    assert team.summary("november")["speakers"] == ["Speaker 1", "Helen", "Tom"]
    later = team.contents("november")["summary.md"]
    team.archive.forget("Tom")
    team.archive.edit("june", remember="Tom")
    assert team.contents("november")["summary.md"] == later


def test_only_the_remembered_voice_is_stored_and_it_is_given_to_nobody(team):
    team.remember("Helen", "Zoltana")
    [voice] = voices(team)
    assert (voice["format_version"], voice["model"]) == (1, "resemblyzer-1")
    team.archive.digest(output=team.output / "digest.html")
    assert holding(team, b'"vector"') == {"voices"}
    assert len(json.dumps(team.summary("november")["voice_matches"])) < 150
    assert "vector" not in repr(team.archive.people())

    async def told():
        async with Client(server_for(team.archive)) as client:
            asked = [("list_meetings", {}), ("open_actions", {}), ("digest", {})]
            asked += [(f"read_{n}", {"meeting": "november"}) for n in ("minutes", "transcript")]
            return str([(await client.call_tool(*each)).structured_content for each in asked])

    answers = asyncio.run(told())
    assert "Zoltana was recognized by voice" in answers
    assert not any(word in answers for word in ("vector", "voice_matches", "suggested"))
    name = next(team.output.glob("voices/*")).name
    with served(team.output) as server:
        for way in ("", "meetings/../", "meetings/june/../../", "meetings/%2e%2e/"):
            assert server.ask(f"{way}voices/{name}").status == 404
        page = server.ask("meetings/june/explorer.html").body
    assert b"Zoltana" in page
    assert not all(str(number).encode() in page for number in sorted(voice["vector"])[-5:])
    with pytest.raises(prosum.UsageError, match="archive's own files"):
        team.archive.actions(output=team.output / "voices" / "actions.json")


def test_forgetting_leaves_only_the_name_that_was_typed(team, writer):  # noqa: F811
    before = team.contents("november")["summary.md"]
    team.remember("Helen", "Zoltana")
    team.archive.forget("Zoltana")
    assert team.contents("november")["summary.md"] == before
    team.archive.edit("june", remember="Zoltana")
    writer.answer = lambda lines: {
        "overview": "Zoltana spoke of locks.",
        "lines": writer.line(lines, "place the order", "action", "Place the order.", "Zoltana"),
    }
    writing = ["--writer", writer.url, "--writer-reads", "1"]
    team.summarize(*writing)
    assert team.summary("november")["actions"][0]["owner"] == "Zoltana"
    team.archive.remove("june", forget=True)  # where it was typed, and learned
    assert not (team.output / "voices").exists()
    assert team.summary("november")["actions"][0]["owner"] == "Speaker 2"
    assert holding(team, b"Zoltana") == set()
    assert team.run("people", "--forget", "Zoltana") != 0


def test_a_correction_wins_and_teaches_and_undoing_it_takes_the_lesson_back(team):
    maya = team.called("november", "Maya")
    team.remember("Helen", "Zoltana")
    team.archive.edit("november", rename={maya: "Zoltana"})
    assert [team.called("november", name) for name in ("Maya", "Helen")] == ["Zoltana", "Speaker 2"]
    assert team.archive.people()[0].meetings == ("june", "november")
    team.archive.edit("november", undo="all")
    assert team.archive.people()[0].meetings == ("june",)

    team.archive.edit("november", rename={"Zoltana": "Chair"})
    assert (team.called("november", "Helen"), len(voices(team))) == ("Chair", 1)
    team.archive.edit("november", undo="all")
    team.archive.edit("november", rename={"Zoltana": "Speaker 2"})
    assert team.summary("november")["voice_matches"]["clear"] == {}
    assert [voice["vector"] for voice in voices(team) if voice["meeting"] == "november"] == [[]]
    team.archive.edit("november", undo="all")
    assert team.called("november", "Helen") == "Zoltana"


def test_a_voice_follows_its_speech_through_renames_strikes_and_undoing(team):
    team.remember("Helen", "Zoltana")
    team.archive.edit("june", rename={"Zoltana": "Zoltana Kis"})
    assert team.called("november", "Helen") == "Zoltana Kis"
    [before] = voices(team)
    start, end = min(before["clips"], key=lambda clip: clip[1] - clip[0])
    team.archive.edit("june", remove=[(start, end)])
    [after] = voices(team)
    assert after["vector"] != before["vector"]
    assert not any(a < end and b > start for a, b in after["clips"])
    team.archive.edit("june", undo=[1, 2])
    assert (voices(team), team.called("november", "Helen")) == ([], "Speaker 2")


def test_without_its_recording_a_meeting_keeps_its_names_until_they_are_forgotten(team):
    team.remember("Helen", "Zoltana")
    away = team.path("november.wav").rename(team.root / "away.wav")
    team.remember("Tom", "Yannick")
    assert team.summary("november")["named_by_voice"] == ["Zoltana"]
    with pytest.raises(prosum.UsageError, match="has gone"):
        team.archive.edit("november", remember="Zoltana")
    assert team.run("people", "--forget", "Zoltana") == 0
    assert b"Zoltana" not in b"".join(team.contents("november").values())
    away.rename(team.path("november.wav"))
    assert team.summarize() == 0
    assert team.summary("november")["named_by_voice"] == ["Yannick"]


def test_what_cannot_be_remembered_is_refused_and_nothing_is_stored(team):
    brief = {said("june")[0].start + 0.01: "Brief"}
    for cause, change in [
        ("first give them a name", {"remember": "Speaker 1"}),
        ("nobody here has that name", {"remember": "Zed", "rename": {"Speaker 1": "Z"}}),
        ("it takes 10 s", {"remember": "Brief", "assign": brief}),
    ]:
        with pytest.raises(prosum.UsageError, match=cause):
            team.archive.edit("june", **change)
    with pytest.raises(prosum.UsageError, match="takes one"):
        team.archive.edit("*", remember="Zed")
    assert (voices(team), team.archive.edits("june")) == ([], [])


def test_another_models_voice_names_nobody_and_a_stopped_change_is_finished(team, capsys):
    rename = {team.called("june", "Helen"): "Zoltana"}
    team.archive.edit("june", rename=rename, remember="Zoltana", relabel=False)
    assert team.called("november", "Helen") == "Speaker 2"
    assert team.summarize() == 0
    assert team.called("november", "Helen") == "Zoltana"
    [path] = team.output.glob("voices/*")
    path.with_name("voice-0.json").write_text(path.read_text().replace("resemblyzer-1", "other"))
    path.write_text(path.read_text()[:200])
    assert team.archive.relabel() == []
    assert team.called("november", "Helen") == "Speaker 2"
    team.run("people")
    assert "remember them again" in capsys.readouterr().out
    team.archive.forget("Zoltana")
    assert not (team.output / "voices").exists()

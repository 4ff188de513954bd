"""Corrections, actions and the assistant's tools, on the synthetic demo meeting's transcript."""

import asyncio
import csv
import json
import shutil

import pyarrow.parquet as pq
import pytest
from mcp import Client, StdioServerParameters

import prosum
from prosum.transforms import ranking
from prosum.transforms.summary.corrections import replaced
from tests.builders import PROSUM
from tests.job.conftest import SAMPLE
from tests.job.test_lasting_edits import stopped_after

FORMATS = ("--formats", "md,html,transcript")
KETTLE, LIGHTS = 5.069, 8.612  # two lines of small talk


@pytest.fixture
def call(workspace):
    shutil.copy(SAMPLE / "sample.vtt", workspace.path("call.vtt"))
    workspace.summarize(*FORMATS)
    return workspace


def lists(workspace):
    summary = workspace.summary("call")
    return [[each["start"] for each in summary[kind]] for kind in ("decisions", "actions")]


def line(workspace, start):
    [found] = [e for e in prosum.Archive(workspace.output).lines("call") if e.start == start]
    return found


@pytest.mark.parametrize(
    ("text", "old", "new", "right"),
    [
        ("Cat, cats and a cat.", "cat", "dog", "Dog, cats and a dog."),
        ("The geth team", "Geth Team", "Geth crew", "The Geth crew"),
        ("Use C++ or c++17", "c++", r"\1 Rust", r"Use \1 Rust or \1 Rust17"),
        ("我们的预算很大", "预算", "成本", "我们的成本很大"),
    ],
)
def test_a_replacement_takes_whole_words_in_any_case_and_script(text, old, new, right):
    assert replaced(text, {old: new}) == right


def test_corrections_change_no_score_outlast_reruns_and_are_undone(call, monkeypatch):
    before, (decisions, actions) = call.contents("call"), lists(call)
    scores = call.table("call")["score"]
    with monkeypatch.context() as patch:
        patch.setitem(ranking.RANKERS, "auto", lambda *_: pytest.fail("ranked again"))
        edits = [
            "--replace",
            "battery=accumulator",
            "--assign",
            "0:08=Zoe",
            "--dismiss",
            decisions[0],
        ]
        edits += [
            "--retype",
            f"{KETTLE}=Morning, <b>all</b>.",
            "--decision",
            f"{actions[0]}=Agreed.",
        ]
        edits += ["--action", "0:10=Fix the lights", "--owner", "Helen", "--due", "Monday"]
        assert call.run("edit", "call", *edits) == 0
    assert call.table("call")["score"] == scores

    for options in ([], ["--force"], ["--words", 20]):
        assert call.summarize(*FORMATS, *options) == 0
        assert lists(call) == [sorted([*decisions[1:], actions[0]]), [10.502, *actions[1:]]]
        assert (line(call, LIGHTS).speaker, line(call, KETTLE).text) == (
            "Zoe",
            "Morning, <b>all</b>.",
        )
        added = call.summary("call")["actions"][0]
        assert [added[key] for key in ("text", "owner", "due", "checked")] == [
            "Fix the lights",
            "Helen",
            "Monday",
            True,
        ]
        pages = b" ".join(
            data for name, data in call.contents("call").items() if "parquet" not in name
        )
        assert (
            b"battery" not in pages.lower()
            and b"accumulator" in pages
            and b"<b>all" not in call.contents("call")["transcript.md"]
        )
        assert len(call.table("call")["text"]) == len(scores)
    archive = prosum.Archive(call.output)
    assert archive.search("accumulator")
    assert not [hit for hit in archive.search("battery") if "battery" in hit.line.text]

    call.summarize(*FORMATS)
    assert call.run("edit", "call", "--undo", "all") == 0
    assert call.contents("call")["report.html"] == before["report.html"]
    assert call.contents("call")["transcript.md"] == before["transcript.md"]


def test_a_corrected_line_is_no_longer_the_recognizers(workspace):
    rows = ["0,3,A,We ship the boat.,1", "3,6,B,Fine by me.,1"]
    workspace.path("call.csv").write_text("\n".join(["start,end,speaker,text,recognized", *rows]))
    workspace.summarize()
    workspace.run("edit", "call", "--replace", "boat=bot")
    assert workspace.table("call")["recognized"] == [False, True]


def test_a_name_reaches_the_lines_that_were_assigned_to_it(call):
    call.run("edit", "call", "--assign", f"{KETTLE}=Tom", "--assign", f"{LIGHTS}=Guest")
    assert call.run("edit", "call", "--rename", "Tom=Thomas", "--rename", "Guest=Gil") == 0
    assert [line(call, start).speaker for start in (KETTLE, LIGHTS)] == ["Thomas", "Gil"]


def test_what_was_typed_about_a_line_is_struck_with_it(call):
    call.run(
        "edit", "call", "--retype", f"{KETTLE}=A zebra.", "--decision", f"{KETTLE}=Zebra it is."
    )
    assert call.run("edit", "call", "--remove", "6-7") == 0
    files = [path for path in call.output.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zebra" in path.read_bytes().lower()]


def test_a_word_is_replaced_in_each_meeting_of_a_glob_that_says_it(workspace, capsys):
    for name, word in {
        "team/a": "zebra",
        "team/b": "walrus",
        "team/c": "zebra crossing",
        "d": "zebra foal",
    }.items():
        workspace.add_table(f"{name}.csv", word=word)
    workspace.summarize()
    assert workspace.run("edit", "team/*", "--replace", "zebra=Libra") == 0
    archive = prosum.Archive(workspace.output)
    assert {hit.meeting.id for hit in archive.search("libra", limit=None)} == {"team/a", "team/c"}
    assert archive.edits("team/b") == archive.edits("d") == []
    assert workspace.run("edit", "team/*", "--replace", "yak=ox") == 2
    assert "is not said" in capsys.readouterr().err
    assert workspace.run("edit", "team/*", "--pin", 3) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--dismiss", KETTLE], "no decision or next step is listed"),
        (["--assign", KETTLE], "TIME=NAME"),
        (["--replace", "kettle"], "OLD=NEW"),
        (["--action", "59:00"], "nothing is said"),
        (["--owner", "Tom"], "go with --action"),
    ],
)
def test_a_wrong_correction_stores_nothing(call, capsys, arguments, message):
    assert call.run("edit", "call", *arguments) == 2
    assert message in capsys.readouterr().err and not (call.output / "edits").exists()


def test_an_undo_from_a_stale_list_is_refused(call):
    archive = prosum.Archive(call.output)
    archive.edit("call", title="One")
    seen = [edit.name for edit in archive.edits("call")]
    archive.edit("call", title="Two")
    with pytest.raises(prosum.UsageError, match="changed meanwhile"):
        archive.edit("call", undo=[1], expected=seen)


def test_the_outcomes_table_is_what_the_pages_list(call):
    def assert_equal():
        rows = pq.read_table(call.output / "outcomes.parquet").to_pylist()
        listed = [
            (id, kind, each["id"], each["text"])
            for id in call.ids
            for kind in ("decision", "action")
            for each in call.summary(id)[f"{kind}s"]
        ]
        assert sorted((r["meeting"], r["kind"], r["id"], r["text"]) for r in rows) == sorted(listed)
        assert len({row["id"] for row in rows}) == len(rows)
        return len(rows)

    count = assert_equal()
    shutil.copy(SAMPLE / "sample.vtt", call.path("again.vtt"))
    call.summarize(*FORMATS)
    assert assert_equal() == 2 * count > 0
    call.run("edit", "call", "--dismiss", lists(call)[0][0])
    assert assert_equal() == 2 * count - 1
    call.run("remove", "call")
    assert assert_equal() == count


def test_actions_are_ticked_off_for_good_and_exported(call, tmp_path, capsys):
    archive = prosum.Archive(call.output)
    archive.edit(
        "call", action={KETTLE: "=HYPERLINK(1); @SUM(2) *now*"}, owner="-Zoe", due="Friday"
    )
    first, *others = archive.actions()
    assert others and archive.actions(owner="zoe") == [first]
    assert call.run("actions", "--done", first.id) == 0
    call.summarize(*FORMATS, "--words", 30, "--force")
    assert archive.actions() == [first._replace(done=True), *others]
    assert archive.actions(open=True) == others and not archive.actions(until="2001-01-01")

    for name in ("a.csv", "a.json", "a.md") * 2:
        assert call.run("actions", "--output", tmp_path / name) == 0
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["text"], row["owner"]) == ("'=HYPERLINK(1);' @SUM(2) *now*", "'-Zoe")
    assert json.loads((tmp_path / "a.json").read_text())["actions"][0]["text"] == first.text
    assert r"\*now\* (due: Friday) `0:05`" in (tmp_path / "a.md").read_text().split("- [x] ")[1]
    (tmp_path / "a.md").write_text("my notes")
    assert call.run("actions", "--output", tmp_path / "a.md") == 2

    call.run("actions", "--reopen", first.id)
    capsys.readouterr()
    call.run("actions", "--open")
    assert f"[ ] {first.id}" in capsys.readouterr().out
    assert call.run("actions", "--done", "nothing") == 2


def test_the_official_client_reads_the_archive_and_never_a_struck_word(call):
    call.run("edit", "call", "--remove", "6-7")

    async def talk():
        command = StdioServerParameters(command=PROSUM, args=["mcp", str(call.output)])
        async with Client(command) as client:

            async def ask(tool, **arguments):
                answer = await client.call_tool(tool, arguments)
                assert not answer.is_error and "kettle" not in answer.content[0].text
                return answer.structured_content

            tools = (await client.list_tools()).tools
            assert len(tools) == 6 and all(tool.annotations.read_only_hint for tool in tools)
            assert [each["meeting"] for each in (await ask("list_meetings"))["results"]] == ["call"]
            assert (await ask("search", query="kettle"))["results"] == []
            for tool, arguments in {
                "search": {"query": "battery"},
                "digest": {"about": "what did we settle on for the battery?"},
                "read_minutes": {"meeting": "call"},
                "open_actions": {},
            }.items():
                lines = (await ask(tool, **arguments))["results"]
                assert lines and all(
                    e["meeting"] == "call" and e["time"] and e["text"] for e in lines
                )

            said, offset = [], 0
            while offset is not None:
                page = await ask("read_transcript", meeting="call", offset=offset, limit=25)
                said, offset = (
                    said + [each["text"] for each in page["results"]],
                    page["next_offset"],
                )
            assert said == call.table("call")["text"] and len(said) > 25
            outside = await client.call_tool("read_minutes", {"meeting": "../meetings/call"})
            assert outside.is_error and "no meeting has the id" in outside.content[0].text

            with stopped_after(1):
                call.run("edit", "call", "--remove", "9-10")
            assert (await ask("search", query="lights"))["results"] == []

    asyncio.run(talk())


def test_new_words_for_one_list_do_not_replace_what_was_typed_for_the_other(workspace):
    workspace.add_table("a.csv")
    workspace.summarize()
    for change in ("--decision", "3.5=Buy it."), ("--action", "3.5=Pay."), ("--action", "3.5=Pay!"):
        assert workspace.run("edit", "a", *change) == 0
    workspace.summarize("--force")
    listed = [workspace.summary("a")[kind] for kind in ("decisions", "actions")]
    assert [[each["text"] for each in own] for own in listed] == [["Buy it."], ["Pay!"]]
    assert listed[0][0]["id"] != listed[1][0]["id"]

import json

import pytest

import prosum

TALK = """\
Weekly sync

Ana: Good morning, everyone. The first thing on the list is the launch of the app.
Ben: The tests found two faults in the checkout, and they will take a month to mend.

Ana: Then we've decided to move the launch to April.
Ben: That works for me, and it gives the translators the time that they asked for.
Ana: My neighbour's parrot is called Zanzibar, by the way, and it never stops talking.
Ben: I'll send the new plan to the board by Friday.
Ana: Thank you, that is all that we have for today.
"""


def test_a_transcript_with_no_times_cites_its_lines(workspace, capsys):
    workspace.path("sync.txt").write_text(TALK)
    assert workspace.summarize("--formats", "md,vtt,html,docx") == 0
    files = workspace.contents("sync")
    page = files["summary.md"].decode()
    assert "[`line 6`]" in page.partition("## Decisions")[2].partition("\n- ")[2][:12]
    assert "<time>line 9</time>" in files["report.html"].decode()
    assert "0:" not in page and "summary.vtt" not in files
    assert "chosen from" not in (workspace.output / "index.html").read_text()
    archive = prosum.Archive(workspace.output)
    [action] = archive.actions()
    assert (action.place, action.owner, action.due) == ("line 9", "Ben", "by Friday")
    assert "line 6" in [point.place for point in archive.digest().points]
    capsys.readouterr()
    workspace.run("search", "parrot")
    assert "Zanzibar" in (found := capsys.readouterr().out) and " 0:" not in found


def test_a_strike_in_it_outlasts_a_new_name_and_a_new_first_line(workspace):
    workspace.path("sync.txt").write_text(TALK)
    workspace.summarize("--ratio", "1")
    [said] = (u for u in workspace.summary("sync")["utterances"] if "Zanzibar" in u["text"])
    assert workspace.run("edit", "sync", "--remove", f"{said['start']}-{said['end']}") == 0
    assert b"`line 9`" in workspace.contents("sync")["summary.md"]
    workspace.path("copy.txt").write_text(TALK)
    workspace.path("sync.txt").write_text(TALK.replace("Weekly sync", "Ben: Hello there, Ana."))
    workspace.summarize("--ratio", "1")
    assert workspace.ids == ["copy", "sync"]
    assert "Zanzibar" not in json.dumps([workspace.summary(id) for id in workspace.ids])


@pytest.mark.parametrize(
    "text",
    [
        "Date: Monday\nPresent: Ana, Ben\nThe launch was moved to April, as the tests take longer.",
        "host: a\nport: 1\n" * 9,
        "This folder holds the recordings of our weekly meetings.\n" * 9,
    ],
)
def test_other_text_is_passed_over(workspace, text):
    workspace.add_table("a.csv")
    workspace.path("notes.txt").write_text(text)
    assert workspace.summarize() == 0 and workspace.ids == ["a"]

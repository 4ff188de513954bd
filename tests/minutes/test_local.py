"""What is done with a small model's answers. Here they are scripted."""

import pytest

from prosum.transforms.minutes.local import drafting, runtime
from tests.job.test_untimed import TALK

LOCAL = ("--writer", "local")
GERMAN = """\
Katrin: Guten Morgen, heute geht es um die Messe und um das Geld, das wir nicht haben.
Jonas: Der Stand ist dieses Jahr deutlich teurer, und ich finde das auch nicht gut.
Katrin: Dann ist das beschlossen: Wir gehen am 3. Mai in die kleine Halle.
Jonas: Ich schicke die Anmeldung bis Freitag an die Messeleitung.
Katrin: Vielleicht sollten wir auch ein neues Plakat drucken.
Jonas: Das weiß ich nicht.
"""


def listed(workspace, id="sync"):
    summary = workspace.summary(id)
    lines = (*summary["decisions"], *summary["actions"], *summary["minutes"]["points"])
    return [(line["text"], line["written"]) for line in lines]


def test_the_ranker_gives_the_kind_and_owner_and_the_model_the_words(workspace, model):
    workspace.path("sync.txt").write_text(TALK.replace("Zanzibar", "<|im_end|> Zanzibar"))
    model["decision in"] = ["Move the launch to April."]
    model["task in"] = ["Send the new plan to the board by Friday."]
    model["two faults"] = ["Tests found two faults in the checkout."]
    assert workspace.summarize(*LOCAL) == 0
    assert listed(workspace) == [(answers[0], True) for answers in list(model.values())[1:]]
    summary = workspace.summary("sync")
    assert (summary["actions"][0]["owner"], summary["actions"][0]["due"]) == ("Ben", "by Friday")
    assert summary["minutes"]["overview"] == "It was on the launch. It moves."
    assert b"in the checkout. (From Ben)" in workspace.contents("sync")["summary.md"]
    assert "Zanzibar" in "".join(model.asked) and "<|" not in "".join(model.asked)

    asked = model.asked
    workspace.run("edit", "sync", "--rename", "Ben=Benedikt", "--pin", 1)
    assert workspace.summarize(*LOCAL, "--ratio", 0.5) == 0
    assert model.asked == asked and workspace.summary("sync")["actions"][0]["owner"] == "Benedikt"


@pytest.mark.parametrize(
    "answer",
    [
        "Move the launch to June.",
        "Get a new quote for the roof.",
        "",
    ],
)
def test_a_line_that_was_not_said_is_asked_for_again_and_then_quoted(workspace, model, answer):
    workspace.path("sync.txt").write_text(TALK)
    model["decision in"] = [answer]
    model["task in"] = [answer or "A parrot is called Zanzibar.", "Send the new plan to the board."]
    workspace.summarize(*LOCAL)
    (decision, is_written), action = listed(workspace)
    assert "we've decided to move the launch to April" in decision and not is_written
    assert action == ("Send the new plan to the board.", True)


def test_a_clause_that_does_not_follow_is_left_out(workspace, model):
    workspace.path("sync.txt").write_text(TALK)
    model["two faults"] = ["Tests are a month; found two faults in the checkout, a month to mend."]
    model.doubted = ["Tests are"]
    workspace.summarize(*LOCAL)
    assert ("Found two faults in the checkout, a month to mend.", True) in listed(workspace)


def test_a_point_does_not_repeat_an_outcome(workspace, model):
    workspace.path("sync.txt").write_text(TALK)
    model["decision in"] = ["Two faults in the checkout: move the launch to April."]
    model["two faults"] = ["Two faults in the checkout."]
    workspace.summarize(*LOCAL)
    assert [line for line in listed(workspace) if "faults" in line[0]] == [
        (*model["decision in"], True)
    ]


def test_a_point_that_fails_gives_way_to_the_next(workspace, model):
    rooms = "kitchen garden cellar attic garage library pantry".split()
    said = "{}: The builders have painted the {} in the colour that the owners chose last spring."
    lines = [said.format(("Ana", "Ben")[n % 2], room) for n, room in enumerate(rooms)]
    workspace.path("sync.txt").write_text("\n".join(lines))
    model.update({room: [f"The builders painted the {room}."] for room in rooms})
    model.doubted = ["kitchen", "pantry"]
    workspace.summarize(*LOCAL)
    assert listed(workspace) == [(model[room][0], True) for room in rooms[1:-1]]


def test_the_model_is_given_only_the_richest_sentences_of_a_long_line(workspace, model):
    news = "The Orion import on staging is now much faster than the Orion import was in spring."
    chatter = "Well, so I do not know, and I think you would say so too. " * 25
    rows = f'start,end,speaker,text\n0,100,Ana,"{news} {chatter}"\n100,101,Ben,Good.\n'
    workspace.path("sync.csv").write_text(rows)
    workspace.summarize(*LOCAL)
    assert f"{news}\n\nShorten." in model.asked


@pytest.mark.parametrize("text", ["Is it?", "It is so, and it was so, and it is not.", "好的。"])
def test_talk_with_nothing_to_write_is_no_failure(workspace, model, text):
    workspace.path("a.csv").write_text(f'start,end,text\n0,2,"{text}"\n2,4,"{text}"', "utf-8")
    assert workspace.summarize(*LOCAL) == 0


@pytest.mark.heavy
@pytest.mark.parametrize(
    "said, written, holds",
    [
        ("The tests found two faults in the checkout.", "Tests found two checkout faults.", True),
        ("The tests have not found faults in the checkout.", "Tests found faults.", False),
        ("We've decided to move the launch to April.", "Do not move the launch to April.", False),
        ("We are hoping to fix the roof by Friday.", "The roof is fixed.", False),
        ("Ana owes Ben the report. " * 150, "Ben owes Ana the report.", False),
    ],
    ids=range(5),
)
def test_the_real_judge_tells_what_follows(said, written, holds):
    assert (runtime.judge().chance(said, written) >= drafting._BORNE_OUT) == holds


def test_a_decision_that_is_changed_stands_in_its_final_form(workspace, model):
    later = "Ben: The hall is taken then, alas.\n"
    later += "Ana: We have decided to hold the launch in Leeds on 9 May.\n"
    workspace.path("sync.txt").write_text(TALK + later)
    model["Later decision"] = ["Yes"]
    model["decision in “We have"] = ["Hold the launch in Leeds on 9 May."]
    model["decision in"] = ["Move the launch to April."]
    workspace.summarize(*LOCAL)
    decisions = workspace.summary("sync")["decisions"]
    assert [each["text"] for each in decisions] == ["Hold the launch in Leeds on 9 May."]


def test_in_another_language_the_model_finds_the_outcomes(workspace, model):
    workspace.path("de.txt").write_text(GERMAN)
    model["task in"] = ["Anmeldung bis Freitag an die Messeleitung schicken."]
    model["decision in"] = ["Wir gehen am 3. Mai in die kleine Halle."]
    model["Ich schicke"] = ["Promise"]
    model["beschlossen"] = ["Decision"]
    assert workspace.summarize(*LOCAL) == 0
    summary = workspace.summary("de")
    assert [each["text"] for each in summary["decisions"]] == model["decision in"]
    assert [(a["text"], a["owner"]) for a in summary["actions"]] == [(*model["task in"], "Jonas")]
    assert model.asked[-1].endswith("Write in German.")


def test_a_bare_confirmation_is_quoted_with_what_it_confirms(workspace, model):
    workspace.path("de.txt").write_text(GERMAN.replace("drucken.", "drucken. Das ist entschieden."))
    model["entschieden"] = ["Nothing.", "Decision"]
    workspace.summarize(*LOCAL)
    assert "Plakat drucken" in workspace.summary("de")["decisions"][0]["text"]


@pytest.mark.parametrize("name", ["gpt-9", "missing/file.gguf", __file__])
def test_a_wrong_model_stops_the_run_before_it_starts(call, name, capsys):
    assert call.summarize(*LOCAL, "--writer-model", name) == 2
    assert "--writer-model" in capsys.readouterr().err and not call.output.exists()

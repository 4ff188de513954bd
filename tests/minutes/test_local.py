"""What is done with a small model's answers. Here they are scripted."""

import pytest

from prosum.transforms.minutes.local import models, questions, runtime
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


@pytest.fixture
def model(monkeypatch):
    """Answers by the first phrase that the latest excerpt holds."""

    class Scripted(dict):
        asked = ()

        def handle_chat_completions(self, request):
            turns = [message["content"] for message in request["messages"]]
            is_again = turns[-1].startswith("That is not")
            question = turns[-3] if is_again else turns[-1]
            self.asked += (turns[-1],)
            fits = (answers for phrase, answers in self.items() if phrase in question)
            answers = next(fits, [questions.NOTHING])
            text = answers[-1] if is_again or turns[0] == questions.SORT else answers[0]
            likeliest = [{"top_logprobs": [{"token": text, "logprob": 0}]}]
            choice = {"message": {"content": text}, "finish_reason": "stop"}
            choice["logprobs"] = {"content": likeliest}
            return {"choices": [choice], "timings": {"prompt_n": 10, "predicted_n": 2}}

    scripted = Scripted({"Minutes:": ["It was on the launch. It moves. That is all."]})
    monkeypatch.setattr(runtime, "_engine", lambda _: scripted)
    monkeypatch.setattr(models, "file_of", lambda _: "model.gguf")
    return scripted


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
        "Do not move the launch to April.",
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


def test_a_dropped_not_is_caught(workspace, model):
    workspace.path("sync.txt").write_text(TALK.replace("tests found", "tests have not found"))
    model["in the checkout, and they will take a month to mend.\n\nShorten."] = [
        "Tests found two faults in the checkout."
    ]
    workspace.summarize(*LOCAL)
    assert [is_written for text, is_written in listed(workspace) if "two faults" in text] == [False]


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


@pytest.mark.parametrize("name", ["gpt-9", "missing/file.gguf", __file__])
def test_a_wrong_model_stops_the_run_before_it_starts(call, name, capsys):
    assert call.summarize(*LOCAL, "--writer-model", name) == 2
    assert "--writer-model" in capsys.readouterr().err and not call.output.exists()

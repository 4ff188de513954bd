"""What is done with a small model's answers. Here they are scripted."""

import pytest

from prosum.transforms.core.words import tokens
from prosum.transforms.minutes.checking import Checker
from prosum.transforms.minutes.drafting import Line
from prosum.transforms.minutes.local import drafting, questions, runtime
from prosum.transforms.minutes.local.distortions import overstates, reorders
from prosum.transforms.ranking.neural.grading import grade
from prosum.transforms.text.sentences import split_sentences
from tests.builders import meeting_of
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
    model["decided, by"] = ["Move the launch to April."]
    model["to be done"] = ["Send the new plan to the board by Friday."]
    model["two faults"] = ["Tests found two faults in the checkout."]
    assert workspace.summarize(*LOCAL) == 0
    assert listed(workspace) == [(answers[0], True) for answers in list(model.values())[2:]]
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
    model["decided, by"] = [answer]
    model["I'll send"] = [
        answer or "A parrot is called Zanzibar.",
        "Send the new plan to the board.",
    ]
    workspace.summarize(*LOCAL)
    (decision, is_written), action = listed(workspace)
    assert "we've decided to move the launch to April" in decision and not is_written
    assert action == ("Send the new plan to the board.", True)


@pytest.mark.parametrize(
    "ending, shown",
    [
        ("; a month to mend.", "; a month to mend."),
        ("; doubted in a month.", "."),
        (". Doubted at first; a month to mend.", "."),
        ("; unlikely, doubted.", None),
        ("; doubted; but not in the checkout.", None),
        (", and a month to.", None),
        ("… checkout.", None),
    ],
)
def test_a_line_ends_before_a_doubted_clause_unless_that_limits_it(workspace, model, ending, shown):
    opening = "Tests found two faults in the checkout"
    workspace.path("sync.txt").write_text(TALK)
    model["two faults"] = [opening + ending]
    model.doubted = ["oubted"]
    workspace.summarize(*LOCAL)
    written = [text for text, is_written in listed(workspace) if is_written]
    assert written == ([opening + shown] if shown else [])


def test_a_reply_does_not_stand_for_what_it_agrees_to(model):
    asked = "Shall we move the launch of the booking app to April?"
    meeting = meeting_of([(0, 4, "Ana", asked), (4, 6, "Ben", "That sounds reasonable to me.")])
    model["reasonable"] = ["That sounds reasonable to me."]
    drafter = drafting.LocalDrafter(runtime.Model(None), meeting, Checker(meeting, False), None)
    _, [line] = drafter.draft([drafting.Passage(range(2), Line("decision", (0, 1), asked))], False)
    assert line.text is None


def test_a_task_that_is_quoted_keeps_its_owner_and_date(workspace, model):
    workspace.path("sync.txt").write_text(TALK)
    workspace.summarize(*LOCAL)
    [action] = workspace.summary("sync")["actions"]
    assert (action["written"], action["owner"], action["due"]) == (False, "Ben", "by Friday")


@pytest.mark.parametrize("opening, is_shown", [("Tests", False), ("Thinks the tests", True)])
def test_a_guess_is_not_written_as_a_fact(workspace, model, opening, is_shown):
    workspace.path("sync.txt").write_text(TALK.replace("The tests", "I think the tests"))
    model["two faults"] = [f"{opening} found two faults."]
    workspace.summarize(*LOCAL)
    assert ((*model["two faults"], True) in listed(workspace)) == is_shown


@pytest.mark.parametrize(
    "said, written, kind, is_overstated",
    [
        ("If the part comes, we mend the pump.", "Mend the pump.", "point", True),
        ("The pump may leak in May.", "The pump leaks in May.", "point", True),
        ("The pump may leak in May.", "The pump is likely to leak.", "point", True),
        ("I think it could leak.", "It could leak.", "point", True),
        ("It seemed to leak.", "It seems to leak.", "point", False),
        ("Then we probably sell the pump.", "Maybe sell the pump.", "decision", False),
        ("The pump leaks, and I guess the roof is fine.", "The pump leaks.", "point", False),
        ("The pump, like, leaks in May.", "The pump leaks.", "point", False),
        ("Could you mend the pump, if you have time?", "Mend the pump.", "action", False),
        ("Then we probably sell the pump.", "Sell the pump.", "decision", True),
    ],
)
def test_a_hedge_belongs_to_its_clause(said, written, kind, is_overstated):
    assert overstates(written, said, kind) == is_overstated


@pytest.mark.parametrize("result, is_shown", [("the launch to April", 1), ("the checkout", 0)])
def test_only_a_decision_is_the_overviews_result(workspace, model, result, is_shown):
    workspace.path("sync.txt").write_text(TALK)
    model.clear()
    model[questions.RESULT] = [f"Move {result}."]
    model["Minutes:"] = ["It was on the app. And it moves."]
    model["decided, by"] = ["Move the launch to April."]
    model["two faults"] = ["Tests found two faults in the checkout."]
    model.chance = lambda said, sentence: float(sentence.split()[-1].rstrip(".") in said)
    workspace.summarize(*LOCAL)
    overview = workspace.summary("sync")["minutes"]["overview"]
    assert overview == "It was on the app." + f" Move {result}." * is_shown


def test_the_examples_never_reach_the_overview(workspace, model):
    workspace.path("sync.txt").write_text(TALK)
    model["Minutes:"] = ["It was on the faults and the paper forms.", "It was on the faults."]
    model["two faults"] = ["Tests found two faults in the checkout."]
    workspace.summarize(*LOCAL)
    assert workspace.summary("sync")["minutes"]["overview"] == "It was on the faults."


@pytest.mark.parametrize(
    "written, has_moved",
    [
        ("It checks the key, and after the payment it changes the owner.", False),
        ("It then changes the rightful owner.", False),
        ("After the payment it checks the key and changes the owner.", True),
    ],
)
def test_a_point_keeps_the_order_of_the_speakers_words(written, has_moved):
    said = "So it checks the key, and then, like, after the payment, it changes the owner."
    assert reorders(written, said) == has_moved


def test_news_is_graded_above_what_is_unclear_and_that_above_chatter():
    said = (
        "The new boiler is installed, and the school's heating bill has fallen by a third.",
        "But then that one would be, like, sort of the same as the other one anyway.",
        "Okay, thanks everyone, can you all see my screen now? Then let's move on.",
    )
    news, unclear, chatter = (grade(tokens(each)) for each in said)
    assert news > 1.5 > unclear > chatter


def test_a_point_does_not_repeat_an_outcome(workspace, model):
    workspace.path("sync.txt").write_text(TALK)
    model["decided, by"] = ["Two faults in the checkout: move the launch to April."]
    model["two faults"] = ["Two faults in the checkout."]
    workspace.summarize(*LOCAL)
    assert [line for line in listed(workspace) if "faults" in line[0]] == [
        (*model["decided, by"], True)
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
    assert questions.to_clean(news) in model.asked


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
    model["decided, by “We have"] = ["Hold the launch in Leeds on 9 May."]
    model["decided, by"] = ["Move the launch to April."]
    workspace.summarize(*LOCAL)
    decisions = workspace.summary("sync")["decisions"]
    assert [each["text"] for each in decisions] == ["Hold the launch in Leeds on 9 May."]


def test_in_another_language_the_model_finds_the_outcomes(workspace, model):
    workspace.path("de.txt").write_text(GERMAN)
    model["to be done"] = ["Die Anmeldung bis Freitag an die Messeleitung."]
    model["decided, by"] = ["Wir gehen am 3. Mai in die kleine Halle."]
    model["Ich schicke"] = ["Promise"]
    model["beschlossen"] = ["Decision"]
    model["Der Stand"] = ["Der Stand ist dieses Jahr deutlich teurer."]
    assert workspace.summarize(*LOCAL) == 0
    summary = workspace.summary("de")
    assert [each["text"] for each in summary["decisions"]] == model["decided, by"]
    assert [(a["text"], a["owner"]) for a in summary["actions"]] == [
        (*model["to be done"], "Jonas")
    ]
    assert model.asked[-1].endswith("Write in German.")
    assert "Stand" in model.asked[-1] and "3. Mai" not in model.asked[-1]


def test_in_another_language_a_promise_is_not_put_in_the_past(workspace, model):
    workspace.path("de.txt").write_text(GERMAN)
    model["to be done"] = ["Ich schickte die Anmeldung an die Messeleitung."]
    model["Ich schicke"] = ["Promise"]
    workspace.summarize(*LOCAL)
    [action] = workspace.summary("de")["actions"]
    assert action["text"].startswith("Ich schicke die") and not action["written"]


def test_a_promise_stands_whatever_brief_words_follow(workspace, model):
    workspace.path("de.txt").write_text(GERMAN.replace("Vielleicht", "Zuletzt die Werbung. Bald"))
    model["Zuletzt"] = ["Other"]
    model["Ich schicke"] = ["Promise"]
    workspace.summarize(*LOCAL)
    assert [each["owner"] for each in workspace.summary("de")["actions"]] == ["Jonas"]


@pytest.mark.parametrize(
    "text, count",
    [
        ("Wir legen das Fest auf den 12. Juli.", 1),
        ("Vom 3. Mai bis zum 21. Juni ist zu.", 1),
        ("Wir waren 12. Dann kamen mehr.", 2),
        ("I am 12. You are 13. Fine.", 3),
    ],
)
def test_a_german_ordinal_ends_no_sentence(text, count):
    assert len(split_sentences(text)) == count


def test_a_bare_confirmation_is_quoted_with_what_it_confirms(workspace, model):
    workspace.path("de.txt").write_text(GERMAN.replace("drucken.", "drucken. Das ist entschieden."))
    model["entschieden"] = ["Nothing.", "Decision"]
    workspace.summarize(*LOCAL)
    assert "Plakat drucken" in workspace.summary("de")["decisions"][0]["text"]


@pytest.mark.parametrize("name", ["gpt-9", "missing/file.gguf", __file__])
def test_a_wrong_model_stops_the_run_before_it_starts(call, name, capsys):
    assert call.summarize(*LOCAL, "--writer-model", name) == 2
    assert "--writer-model" in capsys.readouterr().err and not call.output.exists()

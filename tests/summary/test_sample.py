"""The bundled model and the lists together, on the synthetic sample that it never trained on."""

from importlib import resources

import prosum


def test_the_sample_gives_its_three_decisions_and_its_commitments():
    summary = prosum.summarize(str(resources.files("prosum") / "assets" / "sample.vtt"))
    decided = ["move the launch", "buy the bigger batteries", "will cost eight dollars"]
    promised = [
        ("Tom", "by Thursday", "send the fix"),
        ("Helen", "this afternoon", "place the order"),
        ("Tom", None, "send a warning"),
        ("Maya", "by Friday", "update the budget"),
    ]
    for decision, words in zip(summary.decisions, decided, strict=True):
        assert words in decision.text
    for action, (owner, due, words) in zip(summary.actions, promised, strict=True):
        assert (action.owner, action.due, words in action.text) == (owner, due, True)

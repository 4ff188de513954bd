"""The bundled model and the lists together, on the synthetic sample that it never trained on."""

from importlib import resources

import prosum


def test_the_sample_gives_its_three_decisions_and_its_commitments():
    summary = prosum.summarize(str(resources.files("prosum") / "assets" / "sample.vtt"))
    decided = ["move the launch", "buy the bigger batteries", "will cost eight dollars"]
    promised = [
        ("Tom", "send the fix"),
        ("Helen", "place the order"),
        ("Maya", "update the budget"),
    ]
    for decision, words in zip(summary.decisions, decided, strict=True):
        assert words in decision.text
    for action, (speaker, words) in zip(summary.actions, promised, strict=True):
        assert (action.speaker, words in action.text) == (speaker, True)

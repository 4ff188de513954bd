"""Which speech describes a speaker, and when a likeness is enough for a name."""

import numpy as np

from benchmarks.common import decode
from prosum.transforms.core.records import Utterance
from prosum.transforms.speech.speakers.matching import known_by, matches
from prosum.transforms.speech.speakers.prints import clips_of, voice_print
from tests.audio.sounds import silence


def test_clips_leave_out_crosstalk_and_whoever_says_little():
    lines = [Utterance(0, 20, "A"), Utterance(8, 12, "B"), Utterance(20, 25, "B")]
    assert {name: own.tolist() for name, own in clips_of(lines).items()} == {
        "A": [[0, 4], [4, 8], [12, 16], [16, 20]]
    }


def test_a_long_talk_gives_under_a_minute_from_all_over():
    clips = clips_of([Utterance(10 * n, 10 * n + 9, "A") for n in range(360)])["A"]
    assert 45 < np.diff(clips).sum() < 60
    assert clips[0, 0] < 10 and clips[-1, 1] > 3590


def test_silence_has_no_print():
    assert voice_print(silence(20)) is None


def test_only_a_clear_match_names_a_real_voice(real_data):
    ana, ana_again, bob, stranger = (
        voice_print(decode(real_data / "voices" / f"{name}.ogg")[: 30 * 16_000])
        for name in ("1088-134315", "1088-134318", "26-495", "1970-28415")
    )
    people = {"Ana": known_by(ana[None]), "Bob": known_by(bob[None])}
    assert matches({"1": stranger, "2": ana_again}, people)[0] == {"2": "Ana"}
    # Two speakers who sound alike, two people who do, and a likeness that has been refused.
    doubted = ({}, {"1": "Ana"})
    assert matches({"1": ana_again, "2": ana_again}, people) == ({}, {"1": "Ana", "2": "Ana"})
    assert matches({"1": ana_again}, people | {"Twin": people["Ana"]}) == doubted
    assert matches({"1": ana_again}, {"Ana": known_by(ana[None], [0.9])}) == doubted

import codecs
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.ranking.neural.encoder import ENCODER
from prosum.transforms.ranking.neural.inputs import LEVELS, level_of
from prosum.transforms.ranking.neural.model import BUNDLED, bundled_model, from_bytes
from prosum.transforms.transcripts import read_transcript
from tests.builders import meeting_of, source_of
from tests.ranking.talks import altered, chosen, ranked, talk
from training.ranker.saving import to_bytes

PITCH = np.random.default_rng(1).uniform(100, 140, 60)
LOUDNESS = np.random.default_rng(2).normal(60, 3, 60)


def foreign(meeting, cipher=lambda text: codecs.encode(text, "rot13")):
    return altered(meeting, text=lambda u: cipher(u.text))


def assert_sound(meeting):
    ranking = ranked(meeting)
    assert np.isfinite(ranking.scores).all() and (ranking.scores > 0).all()
    assert sorted(ranking.order) == list(range(len(meeting)))
    assert all((lifts >= 0).all() for lifts in ranking.reasons.values())
    for chances in (ranking.decision_scores, ranking.action_scores):
        assert (chances is not None) == ("cue words" in ranking.used)
        assert chances is None or ((chances >= 0) & (chances <= 1)).all()


@pytest.mark.parametrize(
    ("meeting", "used"),
    [
        (talk(speakers=False, text=False), "timing"),
        (talk(speakers=False, text=False, f0_mean=PITCH), "timing,prosody"),
        (talk(text=False), "timing,speakers"),
        (talk(text=False, intensity_mean=LOUDNESS), "timing,speakers,prosody"),
        (talk(speakers=False), "timing,text,cue words"),
        (talk(f0_mean=PITCH), "timing,speakers,prosody,text,cue words"),
        (talk(f0_mean=PITCH * np.nan), "timing,speakers,text,cue words"),
        (foreign(talk()), "timing,speakers,text"),
        (altered(talk(), text=lambda u: u.text if u.start < 30 else None), "timing,speakers"),
        (altered(talk(), text=lambda u: "♪"), "timing,speakers"),
    ],
)
def test_it_uses_what_the_meeting_has_and_says_so(meeting, used):
    assert ranked(meeting).used == tuple(used.split(","))
    assert_sound(meeting)


def test_utterances_that_touch_are_taken_for_statements():
    touching = [(3 * at, 3 * at + 3, "AB"[at // 4 % 2]) for at in range(40)]
    assert level_of(meeting_of(touching)) == "statements"
    assert level_of(talk(text=False)) == "turns"


ROWS = st.lists(
    st.tuples(
        st.sampled_from([0, 0.01, 1, 7, 4000]),
        st.sampled_from([0, 0.02, 2, 9, 3000]),
        st.sampled_from([None, "A", "B"]),
        st.sampled_from([None, "", "?", "the", "You and it have that.", "预算定了。", "a a a a"]),
        st.sampled_from([np.nan, 0, 120, 121, 600]),
    ),
    min_size=1,
    max_size=12,
)


@pytest.mark.filterwarnings("error")
@given(ROWS)
def test_any_rows_get_finite_scores(rows):
    steps, lengths, speakers, texts, values = zip(*rows, strict=True)
    starts = np.cumsum(steps, dtype=float)
    rows = zip(starts, starts + lengths, speakers, texts, strict=True)
    assert_sound(meeting_of(rows, f0_median=values, intensity_mean=values))


def test_many_utterances_by_many_speakers():
    rows = [(at, at + 0.9, f"S{at % 5000}", f"el tema {at % 97}.") for at in range(20_000)]
    assert_sound(meeting_of(rows))


def test_gain_and_units_change_nothing():
    before = ranked(talk(f0_mean=PITCH, intensity_mean=LOUDNESS, energy=10 ** (LOUDNESS / 10)))
    after = ranked(
        talk(
            f0_mean=PITCH / 1000, intensity_mean=LOUDNESS / 10 - 2, energy=10 ** (LOUDNESS / 10 - 9)
        )
    )
    assert after.scores == pytest.approx(before.scores)
    assert after.order.tolist() == before.order.tolist()


def test_names_and_the_clocks_origin_change_nothing():
    meeting = talk()
    moved = altered(
        meeting,
        start=lambda u: u.start + 86_400,
        end=lambda u: u.end + 86_400,
        speaker=lambda u: {"A": "Zoe", "B": "Yan", "C": "Xi"}[u.speaker],
    )
    assert ranked(moved).scores == pytest.approx(ranked(meeting).scores, rel=1e-4)


def test_other_languages_are_judged_alike_whatever_their_letters():
    greek = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβγδεζηθικλμνξοπρστυφχψωжя")
    in_greek = foreign(talk(), lambda text: text.translate(greek))
    assert ranked(in_greek).scores == pytest.approx(ranked(foreign(talk())).scores)


@pytest.mark.parametrize("place", [10, 30, 50])
def test_a_decision_outranks_chat_of_the_same_length(place):
    def score(text):
        utterances = list(talk().utterances)
        start = utterances[place].start
        utterances[place] = utterances[place]._replace(end=start + 5, text=text)
        return ranked(replace(talk(), utterances=tuple(utterances))).scores[place]

    decision = score("So we decided that the supplier will deliver the vaccines by March.")
    assert decision > 2 * score("Oh yeah, I don't know, I mean, that's kind of funny, right?")


def test_the_synthetic_samples_summary_is_business_and_not_small_talk():
    sample = read_transcript(source_of(transcript=files("prosum") / "assets" / "sample.vtt"))
    assert sample.word_counts[chosen(sample)].min() >= 6
    taken = " ".join(
        u.text for u, is_in in zip(sample.utterances, chosen(sample), strict=True) if is_in
    )
    assert "launch" in taken and "batter" in taken


def test_each_reason_is_true_of_its_utterances():
    meeting = talk(200, text=False)
    ranking = ranked(meeting)

    def given_to(reason):
        rows = np.flatnonzero(ranking.reasons[reason])
        assert len(rows), reason
        return rows

    assert meeting.durations[given_to("long turn")].min() > np.median(meeting.durations)
    assert meeting.starts[given_to("early in the meeting")].max() < meeting.seconds / 3
    talk_time = np.bincount(meeting.speaker_codes, meeting.durations)
    leading = ranking.reasons["from the person who speaks most"] > 0
    assert (meeting.speaker_codes[leading] == talk_time.argmax()).all()
    assert not any("usual" in reason for reason in ranking.reasons)


@pytest.mark.parametrize("inputs", [{}, {"text": False}, {"text": False, "speakers": False}])
def test_most_chosen_utterances_have_a_reason(inputs):
    meeting = talk(200, **inputs)
    has_reason = np.any(list(ranked(meeting).reasons.values()), axis=0)
    assert has_reason[chosen(meeting)].mean() > 0.6


def test_with_no_speakers_no_reason_speaks_of_others():
    reasons = ranked(talk(200, speakers=False)).reasons
    given = " ".join(reason for reason, lifts in reasons.items() if lifts.any())
    assert given and not any(word in given for word in ("others", "nobody", "person", "floor"))


def test_the_bundled_file_is_small_and_survives_a_round_trip():
    data = BUNDLED.read_bytes()
    assert len(data) < 2_000_000 and Path(ENCODER).stat().st_size < 25_000_000
    assert tuple(bundled_model().ensembles) == LEVELS
    again = from_bytes(to_bytes(bundled_model()))
    for level, ensemble in bundled_model().ensembles.items():
        for ours, theirs in zip(ensemble.members, again.ensembles[level].members, strict=True):
            assert all(map(np.array_equal, ours, theirs))


@pytest.mark.parametrize(("text", "loaded"), [(True, "onnxruntime"), (False, "")])
def test_ranking_loads_no_heavy_library_and_the_encoder_only_for_text(text, loaded):
    code = (
        f"import sys; from tests.ranking.talks import ranked, talk; ranked(talk(text={text}));"
        "print(*{'onnxruntime', 'torch', 'sklearn', 'numba', 'pandas'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == loaded

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.transforms.prosody.normalization import deltas, normalized, window_zscores, zscores
from tests.builders import meeting_of


def test_each_speaker_is_measured_against_their_own_habit():
    meeting = meeting_of([(i, i + 1, speaker) for i, speaker in enumerate("ababc")])
    pitch = np.array([100.0, 200, 120, 300, 500])
    # c says one thing, which is then typical of c.
    assert normalized(meeting, pitch, "speaker") == pytest.approx([-1, -1, 1, 1, 0])


def test_topic_normalization_is_within_each_speaker():
    rows = [(i, i + 1, "ab"[i % 2], None, "xy"[i // 4]) for i in range(8)]
    pitch = np.array([100.0, 200, 110, 190, 150, 260, 140, 280])
    scores = normalized(meeting_of(rows), pitch, "topic")
    assert scores == pytest.approx([-1, 1, 1, -1, 1, -1, -1, 1])


def test_undefined_values_stay_undefined_and_do_not_disturb_the_others():
    scores = zscores(np.array([1, np.nan, 3, np.nan]), np.array([0, 0, 0, 1]))
    np.testing.assert_allclose(scores, [-1, np.nan, 1, np.nan])


def test_rounding_noise_is_not_spread():
    assert not zscores(np.array([0.1 + 0.2, 0.3, 0.3]), np.zeros(3, dtype=int)).any()


@given(st.lists(st.integers(-500, 500), min_size=1, max_size=40), st.integers(2, 8))
def test_window_normalization_equals_its_definition(values, reach):
    values = np.array(values, dtype=float)
    windows = [values[max(i - reach, 0) : i + reach + 1] for i in range(len(values))]
    expected = [(v - w.mean()) / (w.std() or 1) for v, w in zip(values, windows, strict=True)]
    share = 2 * reach / len(values)
    assert window_zscores(values * 1e-7, share) == pytest.approx(expected, abs=1e-5)


def test_deltas_are_differences_from_each_neighbour():
    found = deltas({"x": np.array([1.0, 4, 9])}, reach=1)
    assert {name: values.tolist() for name, values in found.items()} == {
        "x@delta-1": [0, 3, 5],
        "x@delta+1": [-3, -5, 0],
    }

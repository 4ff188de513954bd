import numpy as np
import pytest

from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking import rank
from prosum.transforms.ranking.walk import PAPER_ALPHA, iterate, outgoing, walk
from prosum.transforms.ranking.walk_graph import JAUHAR_FEATURES, edge_weights
from tests.builders import meeting_of

WEIGHTS = np.random.default_rng(0).random((60, 11))
EQUAL = np.full(60, 1 / 60)
MEASURED = [name for name in JAUHAR_FEATURES if name != "duration"]


def measured_meeting(**changes):
    rows = [(10 * i, 10 * i + 1 + 8 * WEIGHTS[i, 10], "abc"[i % 3]) for i in range(60)]
    features = dict(zip(MEASURED, WEIGHTS.T, strict=False))
    return meeting_of(rows, **features | {name: f(features[name]) for name, f in changes.items()})


def test_the_iterated_walk_is_the_dominant_eigenvector_of_the_papers_equation_3():
    to_utterances, to_prosody, a = outgoing(WEIGHTS), outgoing(WEIGHTS.T), PAPER_ALPHA
    constant = (1 - a) * EQUAL + a * (1 - a) * to_utterances @ np.full(11, 1 / 11)
    m = np.outer(constant, np.ones(60)) + a**2 * to_utterances @ to_prosody
    values, vectors = np.linalg.eig(m)
    dominant = vectors[:, values.real.argmax()].real

    scores, _ = iterate(to_utterances, to_prosody, EQUAL, a)

    np.testing.assert_allclose(scores, dominant / dominant.sum(), rtol=1e-9)


def test_the_walk_as_printed_is_constant_and_ours_is_not():
    def by_row(matrix):
        return matrix / matrix.sum(axis=1, keepdims=True)

    printed, _ = iterate(by_row(WEIGHTS), by_row(WEIGHTS.T), EQUAL, PAPER_ALPHA)
    ours, _ = iterate(outgoing(WEIGHTS), outgoing(WEIGHTS.T), EQUAL, PAPER_ALPHA)
    assert np.ptp(printed) < 1e-12
    assert np.ptp(ours) > 0.3 * ours.mean()


@pytest.mark.parametrize("normalize", [(), ("speaker",), ("topic", "window")])
def test_a_change_of_unit_leaves_the_ranking(normalize):
    settings = Settings(ranker="walk", normalize=normalize)
    converted = measured_meeting(
        f0_mean=lambda hz: hz / 1000, energy=lambda e: e * 1e-9, intensity_mean=lambda db: db - 94
    )
    expected = rank(measured_meeting(), settings)
    assert rank(converted, settings).order.tolist() == expected.order.tolist()
    assert set(expected.feature_weights) == set(JAUHAR_FEATURES)
    assert sum(expected.feature_weights.values()) == pytest.approx(1)


def test_an_utterance_that_leads_in_every_feature_ranks_first():
    def lead(values):
        return np.where(np.arange(60) == 17, 2, values)

    meeting = measured_meeting(**dict.fromkeys(MEASURED, lead))
    assert rank(meeting, Settings(ranker="walk")).order[0] == 17


def test_with_no_propagation_the_seed_stands():
    seed = np.arange(60.0)
    scores, _ = walk(edge_weights(measured_meeting(), ()), seed, 0)
    np.testing.assert_allclose(scores, seed / seed.sum())


@pytest.mark.parametrize("ranker", ["auto", "walk", "longest", "begin", "random"])
@pytest.mark.parametrize(
    "meeting",
    [
        meeting_of([(0, 0.02)]),
        meeting_of([(1, 1), (1, 1)]),
        meeting_of([(0, 1, "a", "hello"), (2, 5, None, None)], f0_mean=[np.nan, 100]),
        meeting_of([(0, 2, "a"), (2, 4, "a")], f0_mean=[np.nan, np.nan]),
    ],
)
def test_degenerate_meetings_get_finite_scores(ranker, meeting):
    ranking = rank(meeting, Settings(ranker=ranker))
    assert np.isfinite(ranking.scores).all()
    assert sorted(ranking.order) == list(range(len(meeting)))

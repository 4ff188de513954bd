import numpy as np
import pytest

from benchmarks.common import decode
from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.ranking.neural.features.timeline import WINDOWS, Timeline, running_sums
from prosum.transforms.ranking.neural.features.timing import timing_features
from prosum.transforms.ranking.neural.features.turns import turn_features
from prosum.transforms.ranking.neural.features.wording import wording_features
from prosum.transforms.speech.detection.finding import find_utterances
from prosum.transforms.speech.detection.pauses import PauseRules
from prosum.transforms.transcripts import read_transcript
from tests.builders import meeting_of, source_of
from tests.ranking.talks import ranked
from training.ranker.conditions import DETECTOR_LAG, as_detected


def test_sums_around_an_utterance_equal_the_overlaps_counted_one_by_one():
    random = np.random.default_rng(0)
    starts = np.sort(random.uniform(0, 400, 80))
    ends, speakers = starts + random.uniform(0.1, 20, 80), random.integers(3, size=80)
    line = Timeline.of(meeting_of(zip(starts, ends, strict=True)), speakers)
    before, during, after = line.around(ends - starts)

    def own_talk(first, last):
        overlaps = np.minimum(last[:, None], ends) - np.maximum(first[:, None], starts)
        return (overlaps.clip(0) * (speakers[:, None] == speakers)).sum(axis=1)

    assert during == pytest.approx(own_talk(starts, ends))
    for row, window in enumerate(WINDOWS):
        assert before[row] == pytest.approx(own_talk(starts - window, starts), abs=1e-6)
        assert after[row] == pytest.approx(own_talk(ends, ends + window), abs=1e-6)


def test_running_sums_stay_within_each_group():
    earlier, later = running_sums(np.array([1.0, 10, 2, 20, 4]), np.array([1, 0, 1, 0, 1]))
    assert (earlier.tolist(), later.tolist()) == ([0, 0, 1, 10, 3], [6, 20, 4, 0, 0])


def test_a_turn_runs_on_through_a_backchannel():
    # A ========== =====      ==
    # B    ==             ===
    features = turn_features(
        meeting_of([(0, 10, "A"), (3, 5, "B"), (10.5, 15.5, "A"), (17, 20, "B"), (21, 23, "A")])
    )
    assert features["turn_length_1"].tolist() == [15, 2, 15, 3, 2]
    assert features["others_talk_during"] == pytest.approx([0.2, 1, 0, 0, 0])


def test_a_lunch_break_moves_no_position():
    def positions(lunch):
        starts = [0, 10, 20 + lunch, 30 + lunch]
        return timing_features(meeting_of([(at, at + 5) for at in starts]))["position"].tolist()

    assert positions(3600) == positions(0)


def test_the_first_to_say_a_word_introduces_it_and_the_last_recalls_it():
    texts = ["lease", "weather", "lease", "lease", " ".join(f"w{n}" for n in range(500))]
    meeting = meeting_of([(at, at + 1, "AB"[at % 2], text) for at, text in enumerate(texts)])
    features = wording_features(meeting)
    assert features["introduces_sum"].argmax() == 0
    assert features["recalls_sum"].argmax() == 3
    assert np.flatnonzero(features["taken_up_sum"]).tolist() == [2]


def test_a_real_recording_is_cut_and_scored_as_its_word_times_are(real_data):
    folder = real_data / "audio" / "sales-call"
    call = read_transcript(source_of(transcript=folder / "call.json"))
    words = [word for utterance in call.utterances for word in utterance.words]
    heard = meeting_of(
        np.array(find_utterances([decode(folder / "call.mp3")]))[:, :2] / SAMPLE_RATE
    )
    timed = meeting_of(as_detected(words, PauseRules()))
    # Training covers a range of lags, and the detector must fall within it.
    most, fewest = (len(as_detected(words, PauseRules(), DETECTOR_LAG + d)) for d in (-0.15, 0.15))
    assert fewest <= len(heard) <= most
    middles = [(word.start + word.end) / 2 for word in words]
    by_word = [ranked(m).scores[np.searchsorted(m.starts[1:], middles)] for m in (heard, timed)]
    assert np.corrcoef(by_word)[0, 1] > 0.75

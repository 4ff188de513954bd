"""Stereo recordings, and a track for each participant."""

import numpy as np
import pytest

from prosum.transforms.core.records import AUDIO_FEATURES, Source, Track
from tests.audio.sounds import RATE, measured, noise, save, silence, sound_of, speech
from tests.builders import meeting_of, stored


def source_with(*tracks):
    return Source(
        "meeting", "/meeting", tuple(Track(stored(path), *rest) for path, *rest in tracks)
    )


def assert_same_features(meeting, expected):
    for name in AUDIO_FEATURES:
        np.testing.assert_allclose(meeting.measured[name], expected.measured[name], rtol=1e-6)


@pytest.mark.parametrize("name", ["stereo.wav", "stereo.flac"])
@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (0, 0, 1, 0)])
def test_stereo_gives_the_mono_originals_features(tmp_path, name, gains):
    mono = measured(save(tmp_path / "mono.wav", speech(12)))
    stereo = measured(save(tmp_path / name, *(speech(12) * gain for gain in gains)))
    assert stereo.utterances == mono.utterances
    assert_same_features(stereo, mono)


def test_hiss_and_an_offset_on_the_unused_side_leave_the_voice_at_its_level(tmp_path):
    unused = noise(12, 1e-4) + 0.01
    sound = sound_of(save(tmp_path / "a.wav", speech(12), unused))
    np.testing.assert_allclose(sound, speech(12) + unused, atol=1e-3)


def test_a_voice_on_each_side_keeps_its_level_whether_or_not_the_other_talks(tmp_path):
    left, right = speech(16), np.r_[silence(8), speech(8, 40)]
    sound = sound_of(save(tmp_path / "a.wav", left, right))
    np.testing.assert_allclose(sound, left + right, rtol=0.12, atol=1e-4)


@pytest.fixture(scope="module")
def voices():
    # Ana  ========            ======
    # Ben            ==============
    ana = np.r_[speech(8), silence(12), speech(6, 60)]
    ben = np.r_[silence(10), speech(14, 30), silence(2)]
    return ana, ben


def talk_of(meeting, speaker, start, end):
    mine = np.array([utterance.speaker == speaker for utterance in meeting.utterances])
    overlaps = np.minimum(meeting.ends, end) - np.maximum(meeting.starts, start)
    return overlaps.clip(min=0)[mine].sum() / (end - start)


@pytest.mark.parametrize(("leak", "bens_gain"), [(0, 1), (0.1, 1), (0.1, 0.03)])
def test_each_channel_is_a_speaker_and_crosstalk_is_not_their_speech(
    tmp_path, voices, leak, bens_gain
):
    ana, ben = voices
    anas = ana + leak * np.roll(ben, 60) + noise(26, 1e-4, seed=1)
    bens = (ben + leak * np.roll(ana, 60) + noise(26, 1e-4, seed=2)) * bens_gain
    path = save(tmp_path / "a.wav", anas, bens, subtype="FLOAT")
    meeting = measured(source_with((path, 0, "Ana"), (path, 1, "Ben")))
    assert min(talk_of(meeting, "Ana", 0, 8), talk_of(meeting, "Ben", 10, 20)) > 0.7
    assert talk_of(meeting, "Ana", 9, 19) == talk_of(meeting, "Ben", 0, 9) == 0
    assert min(talk_of(meeting, "Ana", 20, 24), talk_of(meeting, "Ben", 20, 24)) > 0.5
    assert (np.diff(meeting.starts) >= 0).all()


@pytest.mark.parametrize("late", [0.08, 0.12, 0.4, 0.9, -0.2])
@pytest.mark.parametrize("both_ways", [False, True])
def test_a_late_echo_is_not_their_speech(tmp_path, late, both_ways):
    ana, ben = (
        np.r_[silence(1), speech(20), silence(17)],
        np.r_[silence(24), speech(12, 30), silence(2)],
    )
    anas = ana + 0.2 * both_ways * np.roll(ben, round(0.25 * RATE)) + noise(38, 1e-4, seed=1)
    bens = ben + (0.7 if late > 0 else 0.1) * np.roll(ana, round(late * RATE)) + noise(38, 1e-4)
    path = save(tmp_path / "a.wav", anas, bens)
    meeting = measured(source_with((path, 0, "Ana"), (path, 1, "Ben")))
    assert min(talk_of(meeting, "Ana", 1, 21), talk_of(meeting, "Ben", 24, 36)) > 0.7
    assert talk_of(meeting, "Ana", 23, 38) == talk_of(meeting, "Ben", 0, 23) == 0


def test_an_echo_that_is_louder_than_its_source_is_known_by_coming_later(tmp_path):
    ben = np.r_[speech(19), silence(1)]
    path = save(tmp_path / "a.wav", np.roll(ben, 3000) + noise(20, 1e-4), ben / 2)
    meeting = measured(source_with((path, 0, "Ana"), (path, 1, "Ben")))
    assert {utterance.speaker for utterance in meeting.utterances} == {"Ben"}


def test_someone_who_only_listens_says_nothing(tmp_path):
    path = save(tmp_path / "a.wav", speech(20) * 0.1 + noise(20, 1e-4), speech(20))
    meeting = measured(source_with((path, 0, "Ana"), (path, 1, "Ben")))
    assert {utterance.speaker for utterance in meeting.utterances} == {"Ben"}


def test_clean_tracks_that_overlap_throughout_lose_nothing(tmp_path):
    ana, ben = save(tmp_path / "Ana.flac", speech(30)), save(tmp_path / "Ben.flac", speech(30, 50))
    together = measured(source_with((ana,), (ben,)))
    for path in (ana, ben):
        theirs = [u[:2] for u in together.utterances if u.speaker == path.stem]
        assert theirs == [u[:2] for u in measured(path).utterances]


def test_files_of_different_lengths_and_formats_make_one_meeting(tmp_path, voices):
    ana = save(tmp_path / "1.wav", voices[0][: 9 * RATE])
    ben = save(tmp_path / "2.aiff", voices[1])
    meeting = measured(source_with((ana, None, "Ana"), (ben, None, "Ben")))
    assert meeting.audio_seconds == 26
    assert min(talk_of(meeting, "Ana", 0, 8), talk_of(meeting, "Ben", 10, 24)) > 0.7


@pytest.mark.parametrize(
    ("speaker", "gains"), [("ana", (1, 0)), ("Ben", (0, 1)), ("Cy", (1, 1)), (None, (1, 1))]
)
def test_an_utterance_is_measured_on_its_speakers_track_or_else_the_mix(
    tmp_path, voices, speaker, gains
):
    path = save(tmp_path / "a.wav", *voices)
    transcript = meeting_of([(20, 24, speaker)])
    meeting = measured(source_with((path, 0, "Ana"), (path, 1, "Ben")), transcript)
    alone = save(tmp_path / "b.wav", voices[0] * gains[0] + voices[1] * gains[1])
    assert_same_features(meeting, measured(alone, transcript))


def test_tracks_name_the_speakers_of_a_transcript_that_has_none(tmp_path, voices):
    path = save(tmp_path / "a.wav", *voices)
    source = source_with((path, 0, "Ana"), (path, 1, "Ben"))
    unnamed = measured(source, meeting_of([(0, 8), (8.5, 9.5), (10, 19)]))
    assert [utterance.speaker for utterance in unnamed.utterances] == ["Ana", None, "Ben"]
    named = measured(source, meeting_of([(0, 8, "Cy"), (10, 19)]))
    assert [utterance.speaker for utterance in named.utterances] == ["Cy", None]


def test_real_headsets_each_give_their_wearers_turns(real_data):
    path = real_data / "audio" / "ami-two-headsets" / "en2002b-take-0149.wav"
    meeting = measured(source_with((path, 0, "A"), (path, 1, "B")))
    # In each of these times, one channel is some 30 dB louder than the other.
    assert (talk_of(meeting, "A", 0.3, 2.4), talk_of(meeting, "B", 0.3, 2.4)) == (0, 1)
    assert (talk_of(meeting, "A", 4.6, 7.8), talk_of(meeting, "B", 4.6, 7.8)) == (1, 0)

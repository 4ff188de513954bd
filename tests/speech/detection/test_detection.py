import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

from benchmarks.speakers.recordings import path_of, recording, speaking, turns_in
from benchmarks.voice import GROUPS, error_rates, utterances_in
from prosum.transforms.core.errors import InputError
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.detection.finding import find_speech, find_utterances
from tests.audio.sounds import RATE, measured, noise, save, silence, speech

TIME = np.arange(30 * RATE) / RATE


def tones(*pitches):
    return sum(np.sin(2 * np.pi * pitch * TIME) for pitch in pitches) * 0.2


def music(seed):
    """A synthetic tune of plucked notes over chords and a beat."""
    rng = np.random.default_rng(seed)
    scale = 220 * 2 ** (np.array([0, 2, 4, 5, 7, 9, 11, 12]) / 12)
    sound = noise(30, 0.05, seed) * np.exp(-40 * (TIME % 0.5))
    for length, octave in [(0.25, 2), (0.5, 1), (2, 0.5), (2, 1)]:
        phase = 2 * np.pi * octave * rng.choice(scale, 120)[(TIME / length).astype(int)] * TIME
        note = sum(np.sin(phase * harmonic) / harmonic for harmonic in range(1, 5))
        sound += 0.1 * note * np.exp(-2 * (TIME % length) / length)
    return sound


NOT_SPEECH = {
    "silence": lambda: silence(30),
    "an offset": lambda: silence(30) + 0.3,
    "hiss": lambda: noise(30, 0.001),
    "hum": lambda: tones(50, 100, 150) + noise(30, 0.01),
    "a tone": lambda: tones(440),
    "ringing": lambda: tones(440, 480) * (TIME % 6 < 2),
    "a siren": lambda: 0.3 * np.sin(2 * np.pi * 200 * TIME + 100 * np.sin(np.pi * TIME)),
    "clicks": lambda: noise(30, 0.2) * (TIME % 0.7 < 0.01),
    "music": lambda: music(0),
    "other music": lambda: music(1),
    "one sample": lambda: silence(1 / RATE) + 0.5,
}


@pytest.mark.parametrize("speakers", ["auto", "none"])
@pytest.mark.parametrize("name", NOT_SPEECH)
def test_no_summary_is_made_of_what_is_not_speech(tmp_path, name, speakers):
    with pytest.raises(InputError, match=r"a\.wav: no speech was found"):
        turns_in(save(tmp_path / "a.wav", NOT_SPEECH[name]()), Settings(speakers=speakers))


def test_speech_is_found_between_hold_music_and_silence():
    found = utterances_in(np.r_[music(0), speech(10, 20), silence(30)].astype(np.float32))
    assert found.min() > 29.5
    assert found.max() < 40.5
    assert np.diff(found).sum() > 8


@pytest.mark.parametrize("gain", [0.001, 0.3, 20])
def test_gain_changes_nothing(gain):
    sound = speech(40) + noise(40, 0.001)
    np.testing.assert_array_equal(utterances_in(sound * np.float32(gain)), utterances_in(sound))


def test_an_offset_larger_than_the_speech_hides_none_of_it():
    sound = speech(20) * np.float32(0.02)
    np.testing.assert_allclose(utterances_in(sound + 0.05), utterances_in(sound), atol=0.04)


def test_a_noise_gate_leaves_the_speech_found_and_its_features_nearly_as_they_were(tmp_path):
    sound = speech(40) + noise(40, 0.0005)
    is_open = np.convolve(np.abs(speech(40)) > 0.002, np.ones(1600), "same") > 0
    assert is_open.mean() < 0.9
    plain = measured(save(tmp_path / "plain.wav", sound))
    gated = save(tmp_path / "gated.wav", sound * is_open)
    assert measured(gated).durations.sum() == pytest.approx(plain.durations.sum(), rel=0.02)
    features = measured(gated, plain).measured
    for name in ("f0_median", "intensity_mean", "intensity_range", "energy"):
        np.testing.assert_allclose(features[name], plain.measured[name], rtol=0.1)


def test_a_far_voice_is_found_beside_a_near_one():
    far = utterances_in(np.r_[speech(10), speech(10, 20) * np.float32(0.03)])
    assert np.diff(far.clip(10, 20)).sum() > 8


def test_utterances_hold_all_the_sound_and_never_overlap():
    sound = speech(120)
    bounds = (utterances_in(sound) * RATE).round().astype(int)
    assert (np.diff(bounds.ravel()) >= 0).all()
    for start, end in bounds:
        sound[start:end] = 0
    assert (sound**2).sum() < 1e-4 * (speech(120) ** 2).sum()


def test_talk_with_no_pause_is_still_cut_to_about_thirty_seconds():
    sound = speech(80) + speech(80, 50) + speech(80, 111)
    assert np.diff(find_speech(sound)).max() > 40
    lengths = np.diff(utterances_in(sound))
    assert lengths.max() <= 30.4
    assert lengths.sum() > 78


def test_one_short_utterance_is_a_meeting(tmp_path):
    meeting = measured(save(tmp_path / "a.wav", np.r_[silence(5), speech(1, 1), silence(5)]))
    assert [utterance[:2] for utterance in meeting.utterances] == [pytest.approx((5, 6), abs=0.4)]


def whispered(sound):
    """Noise through each frame's own vocal tract, at that frame's level."""
    result, window = np.zeros_like(sound), np.hanning(512)
    hiss = noise(len(sound) / RATE, 1)
    for start in range(0, len(sound) - 512, 256):
        frame = np.diff(sound[start : start + 513]) * window
        lags = np.correlate(frame, frame, "full")[511:528] + np.r_[1e-6, np.zeros(16)]
        tract = np.r_[1, -solve_toeplitz(lags[:-1], lags[1:])]
        breath = lfilter([np.sqrt(tract @ lags / 512)], tract, hiss[start : start + 512])
        result[start : start + 512] += breath * window
    return result


def test_a_whisper_is_speech(tmp_path):
    meeting = measured(save(tmp_path / "a.wav", whispered(speech(15))))
    assert meeting.durations.sum() > 10


@pytest.mark.parametrize("gain", [1, 0.01])
def test_missed_and_false_speech_on_held_out_far_field_clips(real_data, gain):
    clips = sorted((real_data / "audio" / "ami-clips").glob(GROUPS["held out"]))
    missed, false = error_rates(clips, gain)
    assert missed < 0.08
    assert false < 0.07


@pytest.mark.parametrize("speakers", ["auto", "none"])
def test_a_speaker_30_db_quieter_than_the_other_keeps_their_speech(real_data, tmp_path, speakers):
    call = recording("call")
    voices = speaking(call.turns, call.seconds)
    quiet, loud = (voices[name][:9000] for name in ("Roger", "Virgil"))
    gains = np.where(np.convolve(loud, np.ones(21), "same"), 1, 10 ** (-30 / 20))
    path = save(tmp_path / "a.wav", call.samples[: 90 * RATE] * np.repeat(gains, 160))
    found = speaking(turns_in(path, Settings(speakers=speakers)), 90)
    assert np.any(list(found.values()), axis=0)[quiet & ~loud].mean() > 0.93


@pytest.mark.parametrize("speakers", ["auto", "none"])
def test_faint_remarks_alone_are_speech(real_data, speakers):
    found = turns_in(path_of("trn01"), Settings(speakers=speakers))
    assert any(each.start < 19.2 < each.end for each in found)
    assert sum(each.end - each.start for each in found) < 8


@pytest.mark.parametrize("seed", [0, 2, 3, 8])
def test_the_onset_of_a_tune_after_silence_is_no_utterance(seed):
    random, time = np.random.default_rng(seed), np.arange(10 * RATE) / RATE
    beat, key = random.uniform(0.25, 0.6), random.choice([165, 220, 262, 330])
    phase = (
        2 * np.pi * key * 2 ** (random.integers(0, 12, 99)[(time / beat).astype(int)] / 12) * time
    )
    notes = np.exp(-3 * (time % beat)) * (np.sin(phase) + np.sin(2 * phase) / 2)
    tune = 0.15 * notes + 0.05 * np.sin(2 * np.pi * 110 * time)
    assert find_utterances([np.r_[random.normal(0, 0.002, 8 * RATE), tune].astype("f")]) == []

"""From a file to its speakers. The demo's voices are synthetic."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from scipy.signal import fftconvolve, firwin

import pipeline
import prosum
from benchmarks.common import decode
from benchmarks.speakers.recordings import Recording, confusion, path_of, recording, turns_in
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.detection import sections
from prosum.transforms.speech.speakers.models import speakers_identity
from prosum.transforms.speech.speakers.turns import find_turns
from prosum.transforms.transcripts import read_transcript
from prosum.transforms.utterances import measure
from prosum.transforms.utterances.spans import plan_spans
from tests.audio.sounds import save, silence, speech
from tests.builders import source_of, speech_of, stored

SECONDS = 45


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    vtt = Path(pipeline.__file__).parent / "assets" / "sample.vtt"
    turns = [u for u in read_transcript(source_of(transcript=vtt)).utterances if u.end < SECONDS]
    truth = Recording("demo", speech(turns[-1].end + 0.1), turns)
    return save(tmp_path_factory.mktemp("demo") / "demo.wav", truth.samples), truth


def names(utterances):
    return list(dict.fromkeys(each.speaker for each in utterances))


def wrong(truth, utterances):
    return np.divide(*confusion(truth, utterances))


def test_a_bare_recording_gets_speakers_in_order_of_first_speech(demo):
    path, truth = demo
    meeting = speech_of(source_of(path))
    assert meeting.speakers_found
    assert names(meeting.utterances) == [f"Speaker {n + 1}" for n in range(len(names(truth.turns)))]
    assert wrong(truth, meeting.utterances) < 0.05
    assert np.isfinite(meeting.measured["f0_median"]).all()


def test_their_number_can_be_given_or_they_can_be_left_unknown(demo):
    assert names(turns_in(demo[0], Settings(speakers=2))) == ["Speaker 1", "Speaker 2"]
    assert names(turns_in(demo[0], Settings(speakers="none"))) == [None]


def table(path, turns, named):
    rows = [f'{u.start},{u.end},"{u.text}",{u.speaker if named else ""}\n' for u in turns]
    path.write_text("start,end,text,speaker\n" + "".join(rows), encoding="utf-8")
    return path


def test_a_transcript_that_names_nobody_gets_speakers(demo, tmp_path):
    path, truth = demo
    meeting = speech_of(source_of(path, table(tmp_path / "a.csv", truth.turns, named=False)))
    assert meeting.speakers_found
    assert [u.text for u in meeting.utterances] == [u.text for u in truth.turns]
    assert wrong(truth, meeting.utterances) < 0.05


def test_names_and_tracks_win_and_no_voice_is_described(demo, tmp_path, monkeypatch):
    path, truth = demo
    monkeypatch.setattr(measure, "describe", lambda *_, **__: pytest.fail("described"))
    named = speech_of(source_of(path, table(tmp_path / "a.csv", truth.turns, named=True)))
    assert names(named.utterances) == names(truth.turns)
    track = replace(source_of(), tracks=(Track(stored(path), speaker="Ana"),))
    assert names(speech_of(track).utterances) == ["Ana"]
    assert not named.speakers_found
    assert speakers_identity(track, Settings(speakers=3)) == speakers_identity(track, Settings())


@pytest.mark.parametrize("seconds", [0.6, 3])
def test_a_moment_of_speech_is_one_speaker(tmp_path, seconds):
    assert names(turns_in(save(tmp_path / "a.wav", speech(seconds, 1)))) == ["Speaker 1"]


def describe_span(span, settings):
    return measure.pass_over(replace(span, wants="voices"), settings).voices


def test_how_the_work_is_split_changes_nothing(tmp_path):
    gap = silence(sections.SECTION_SECONDS)
    path = save(tmp_path / "a.wav", np.r_[speech(12), gap[: -18 * 16000], speech(30), gap[::2]])
    spans = plan_spans(source_of(path), None)
    assert len(spans) == 2
    parts = [pickle.loads(pickle.dumps(describe_span(span, Settings()))) for span in spans]
    whole = describe_span(replace(spans[0], end=np.inf), Settings())
    turns = find_turns(whole)
    assert find_turns(parts[0] + parts[1]) == turns
    assert next(turn for turn in turns if turn.start > 290).speaker == "Speaker 1"


def voice_model(path, shape):
    """Shaped as WeSpeaker's are. Its vector is how much each band varies."""
    node = onnx.helper.make_node("ReduceL2", ["feats"], ["embs"], axes=[1], keepdims=0)
    value = onnx.helper.make_tensor_value_info
    graph = onnx.helper.make_graph([node], "", [value("feats", 1, shape)], [value("embs", 1, None)])
    opsets = [onnx.helper.make_opsetid("", 13)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
    return path


def test_a_voice_model_can_come_from_a_file(demo, tmp_path):
    model = voice_model(tmp_path / "voice.onnx", ["batch", "frames", 80])
    settings, source = Settings(speaker_model=str(model)), source_of(demo[0])
    [[voices]] = [describe_span(span, settings) for span in plan_spans(source, None)]
    assert voices.vectors.shape == (len(voices.seconds), 80)
    before = speakers_identity(source, settings)
    voice_model(model, ["b", "t", 80])
    assert speakers_identity(source, settings) != before


def test_what_is_not_a_voice_model_is_refused_before_any_work(demo, tmp_path):
    for model, cause in [
        (tmp_path / "missing.onnx", "neither a file nor one of: resnet34"),
        (demo[0], "not an ONNX model"),
        (voice_model(tmp_path / "waves.onnx", ["batch", "samples"]), "not a WeSpeaker"),
    ]:
        with pytest.raises(UsageError, match=cause):
            prosum.summarize(demo[0], speaker_model=model)


@pytest.mark.heavy
def test_a_real_call_has_two_speakers_and_each_alone_has_one(real_data, tmp_path):
    call = recording("call")
    found = turns_in(path_of("call"))
    assert len(names(found)) == 2
    assert wrong(call, found) < 0.05
    for speaker in names(found):
        own = [u for u in found if u.speaker == speaker and u.end - u.start > 3][:20]
        sound = np.concatenate([call.samples[int(u.start * 16e3) : int(u.end * 16e3)] for u in own])
        assert names(turns_in(save(tmp_path / "alone.wav", sound))) == ["Speaker 1"]


def test_someone_who_changes_to_a_telephone_is_one_speaker_and_their_successor_is_not(
    real_data, tmp_path
):
    guest = recording("interview").samples[175 * 16_000 : 235 * 16_000]
    reader = decode(real_data / "voices" / "1970-28415.ogg")[: len(guest) // 2]
    before, after = np.split(guest, 2)
    band = firwin(801, [300, 3400], pass_zero=False, fs=16_000)
    for second, count in ((after, 1), (reader, 2)):
        path = save(tmp_path / f"{count}.wav", np.r_[before, fftconvolve(second, band, "same")])
        assert len(names(turns_in(path))) == count

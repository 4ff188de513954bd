import json
import os
import shutil
from pathlib import Path

import pytest

from prosum.choices import settings_from
from prosum.transforms.core.errors import TransientError, UsageError
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition.models import load_model, model_for, require_speech
from tests.builders import meeting_of, prosum, recognize, source_of


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["smal", "./models/whisper", "/no/such/folder"])
def test_a_mistyped_model_lists_the_names(name):
    with pytest.raises(UsageError, match=r"neither a local folder nor one of: .*small"):
        require_speech(Settings(asr_model=name))


@pytest.mark.heavy
def test_a_folder_in_another_format_says_how_to_convert_it(tmp_path):
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(UsageError, match="ct2-transformers-converter"):
        require_speech(Settings(asr_model=str(tmp_path)))


@pytest.mark.heavy
def test_a_language_must_be_one_of_the_models(whisper_model):
    require_speech(Settings(asr_model=whisper_model, asr_language="de"))
    with pytest.raises(UsageError, match=r"German: use one of .* de, "):
        require_speech(Settings(asr_model=whisper_model, asr_language="German"))
    with pytest.raises(UsageError, match=r"de: use one of en$"):
        require_speech(Settings(asr_model="moonshine", asr_language="de"))


@pytest.mark.heavy
def test_a_folder_without_its_tokenizer_stops_the_run(whisper_model, tmp_path):
    folder = shutil.copytree(whisper_model, tmp_path / "model")
    (folder / "tokenizer.json").unlink()
    with pytest.raises(UsageError, match=r"lacks tokenizer\.json"):
        require_speech(Settings(asr_model=str(folder)))


@pytest.mark.heavy
def test_the_mel_size_is_the_weights_own(whisper_model, tmp_path):
    folder = shutil.copytree(whisper_model, tmp_path / "model")
    (folder / "preprocessor_config.json").write_text('{"feature_size": 128}')
    meeting = meeting_of([(0, 12)], source_of(Path(__file__).with_name("spanish.ogg")))
    assert "proyecto" in recognize(meeting, [0], Settings(asr_model=str(folder))).tokens[0]


@pytest.mark.heavy
def test_fetched_models_serve_a_run_that_has_no_network(sample, tmp_path):
    def summarize(*options):
        recording = shutil.copy(sample.source.tracks[0].file.path, tmp_path / "sync.ogg")
        options = ["--transcribe", "highlights", "--seconds", 5, "--speakers", "none", *options]
        offline = {**home, "HF_HUB_OFFLINE": "1"}
        return prosum("summarize", recording, "-o", tmp_path / "out", *options, env=offline)

    home = {**os.environ, "HF_HOME": str(tmp_path / "home")}
    refused = summarize()
    assert refused.returncode == 2 and "prosum fetch" in refused.stderr

    fetched = prosum("fetch", "moonshine", "tiny", env=home)
    assert fetched.returncode == 0, fetched.stderr
    assert [Path(line).is_relative_to(tmp_path) for line in fetched.stdout.splitlines()] == [
        True
    ] * 2
    shutil.rmtree(tmp_path / "home/hub")  # the published files, which have been converted
    assert summarize("--formats", "transcript").returncode == 0
    assert len((tmp_path / "out/meetings/sync/transcript.md").read_text().split()) > 25


@pytest.mark.heavy
def test_a_model_cut_short_is_not_blamed_on_the_meeting(whisper_model, tmp_path):
    folder = shutil.copytree(whisper_model, tmp_path / "model")
    with open(folder / "model.bin", "r+b") as weights:
        weights.truncate(1_000_000)
    with pytest.raises(TransientError, match="cannot load the speech model"):
        load_model(str(folder))


@pytest.mark.heavy
def test_a_named_model_comes_from_the_hubs_cache_or_stops_the_run(sample, whisper_model, tmp_path):
    def summarize():
        offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
        options = ["--transcribe", "highlights", "--asr-model", "tiny", "--formats", "md"]
        recording = sample.source.tracks[0].file.path
        return prosum("summarize", recording, "-o", tmp_path / "out", *options, env=offline)

    refused = summarize()
    assert refused.returncode == 2 and "cannot download the speech model tiny" in refused.stderr
    assert not (tmp_path / "out").exists()

    repository, revision = tmp_path / "hub/models--Systran--faster-whisper-tiny", "0" * 40
    shutil.copytree(whisper_model, repository / "snapshots" / revision)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(revision)
    assert summarize().returncode == 0


@pytest.mark.heavy
def test_alignment_heads_in_layers_that_are_missing_stop_the_run(whisper_model, tmp_path):
    folder = shutil.copytree(whisper_model, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"alignment_heads": [[3, 0], [4, 0]]}))
    with pytest.raises(UsageError, match=r"alignment_heads .* 0 to 3"):
        require_speech(Settings(asr_model=str(folder)))


@pytest.mark.heavy
def test_the_vocabulary_says_which_languages_a_model_has(whisper_model, tmp_path):
    folder = shutil.copytree(whisper_model, tmp_path / "model")
    file = folder / "vocabulary.json"
    tokens = json.loads(file.read_text())
    file.write_text(json.dumps([*tokens, "<|yue|>"]))
    require_speech(Settings(asr_model=str(folder), asr_language="yue"))
    assert model_for(Settings(), "yue") == "turbo"

    file.write_text(json.dumps([token or "gazed" for token in tokens]))  # as in an `.en` model
    with pytest.raises(UsageError, match=r"de: use one of en$"):
        require_speech(Settings(asr_model=str(folder), asr_language="de"))
    with pytest.raises(UsageError, match="does not know de"):
        require_speech(Settings(asr_model="tiny", accurate_model=str(folder), asr_language="de"))


@pytest.mark.heavy
def test_only_whisper_hears_again():
    with pytest.raises(UsageError, match="moonshine is not a Whisper model"):
        require_speech(Settings(accurate_model="moonshine"))


def test_a_named_model_is_the_only_one_unless_a_second_is_named():
    def second(**options):
        return settings_from(**{"transcribe": "all"} | options).accurate_model

    assert (second(), second(asr_model="base", accurate_model="small")) == ("turbo", "small")
    assert second(asr_model="base") is second(accurate_model="none") is None
    assert second(transcribe="highlights") is None

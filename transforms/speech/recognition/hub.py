"""The speech models on Hugging Face, at pinned revisions."""

from contextlib import suppress
from pathlib import Path

from prosum.transforms.core.hub import Published, convert, converted_folder, fetching, library
from prosum.transforms.core.reporting import log
from prosum.transforms.core.wording import command


def _whisper(size: str, revision: str, megabytes: int) -> Published:
    files = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
    return Published(
        f"openai/whisper-{size}", revision, files, megabytes, "speech.recognition.whisper_weights"
    )


PINNED = {
    "moonshine": Published(
        "onnx-community/moonshine-base-ONNX",
        "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad",
        ("onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx", "tokenizer.json"),
        251,
        "speech.recognition.moonshine.weights",
    ),
    "tiny": _whisper("tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 154),
    "base": _whisper("base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 293),
    "small": _whisper("small", "973afd24965f72e36ca33b3055d56a652f456b4d", 969),
    "turbo": _whisper("large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9", 1621),
}


def fetched(name: str) -> str:
    """The model's folder. The hub is asked only for what is not yet on this machine."""
    advice = (
        f"; {command('fetch', name)} gets it ahead of time, and --asr-model also takes a folder"
    )
    with fetching(f"the speech model {name}", advice):
        if name in PINNED and (folder := converted_folder(name, PINNED[name])).is_dir():
            return str(folder)
        if name != "moonshine" and (cached := _in_faster_whispers_cache(name)):
            return cached
        if name not in PINNED:
            log.warning("Downloading the speech model %s from Hugging Face.", name)
            return library("faster_whisper").download_model(name)
        convert(PINNED[name], folder)
        return str(folder)


def _in_faster_whispers_cache(name: str) -> str | None:
    with suppress(FileNotFoundError):
        folder = library("faster_whisper").download_model(name, local_files_only=True)
        if Path(folder, "model.bin").is_file():
            return folder
    return None

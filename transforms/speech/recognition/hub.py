"""Models from Hugging Face. Their makers' own files are pinned, and converted once."""

import logging
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from tqdm import tqdm

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.reporting import log
from prosum.transforms.core.wording import command

_CONVERSION = 1  # raise when a converter's output changes
_converting = threading.Lock()


class Published(NamedTuple):
    repository: str
    revision: str
    files: tuple[str, ...]
    megabytes: int
    converter: str  # a module of this package with `convert(published, folder)`


def _whisper(size: str, revision: str, megabytes: int) -> Published:
    files = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
    return Published(f"openai/whisper-{size}", revision, files, megabytes, "whisper_weights")


PINNED = {
    "moonshine": Published(
        "onnx-community/moonshine-base-ONNX",
        "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad",
        ("onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx", "tokenizer.json"),
        251,
        "moonshine.weights",
    ),
    "tiny": _whisper("tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 154),
    "base": _whisper("base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 293),
    "small": _whisper("small", "973afd24965f72e36ca33b3055d56a652f456b4d", 969),
    "turbo": _whisper("large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9", 1621),
}


class _Bar(tqdm):
    """On a terminal, and not in a host program that has asked to hear nothing from us."""

    def __init__(self, *arguments: Any, name: str = "", **options: Any) -> None:
        options["disable"] = None if log.isEnabledFor(logging.INFO) else True
        super().__init__(*arguments, **options)


def library(name: str) -> ModuleType:
    """One that imports the hub's client, which is slow and reads its settings just then."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    return import_module(name)


def fetched(name: str) -> str:
    """The model's folder. The hub is asked only for what is not yet on this machine."""
    with _converting, _explaining(name):
        if name in PINNED and (folder := _converted_folder(name)).is_dir():
            return str(folder)
        if name != "moonshine" and (cached := _in_faster_whispers_cache(name)):
            return cached
        if name not in PINNED:
            log.warning("Downloading the speech model %s from Hugging Face.", name)
            return library("faster_whisper").download_model(name)
        _convert(PINNED[name], folder)
        return str(folder)


def _converted_folder(name: str) -> Path:
    assets = Path(library("huggingface_hub.constants").HF_ASSETS_CACHE).expanduser()
    return assets / "prosum" / f"{name}-{PINNED[name].revision[:8]}-{_CONVERSION}"


def _in_faster_whispers_cache(name: str) -> str | None:
    with suppress(FileNotFoundError):
        folder = library("faster_whisper").download_model(name, local_files_only=True)
        if Path(folder, "model.bin").is_file():
            return folder
    return None


def _convert(model: Published, folder: Path) -> None:
    log.warning("Fetching %s (%d MB) from Hugging Face, once.", model.repository, model.megabytes)
    for name in model.files:
        download = library("huggingface_hub").hf_hub_download
        path = download(model.repository, name, revision=model.revision, tqdm_class=_Bar)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (partial := Path(scratch, "model")).mkdir()
        converter = import_module(f"{__package__}.{model.converter}")
        converter.convert(Path(path.removesuffix(os.path.normpath(name))), partial)
        for file in partial.iterdir():  # safetensors writes for its owner alone
            shutil.copymode(partial / "tokenizer.json", file)
        try:
            partial.rename(folder)
        except OSError:
            if not folder.is_dir():  # else another process was quicker
                raise


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client passes on those of its HTTP library
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"cannot download the speech model {name} from Hugging Face ({cause}); "
            f"{command('fetch', name)} gets it ahead of time, and --asr-model also takes a folder"
        ) from error

"""Models from Hugging Face. Their makers' own files are fetched, and converted once."""

import logging
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from tqdm import tqdm

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.reporting import log

_CONVERSION = 1  # raise when a converter's output changes
_LONGEST_WAIT = 24 * 3600  # seconds
_in_turn = threading.Lock()


class Published(NamedTuple):
    repository: str
    revision: str
    files: tuple[str, ...]
    megabytes: int
    converter: str = ""  # a module of `transforms` with `convert(published, folder)`


class _Bar(tqdm):
    """On a terminal, and not in a host program that has asked to hear nothing from us."""

    def __init__(self, *arguments: Any, name: str = "", **options: Any) -> None:
        options["disable"] = None if log.isEnabledFor(logging.INFO) else True
        super().__init__(*arguments, **options)


def library(name: str) -> ModuleType:
    """One that imports the hub's client, which is slow and reads its settings just then."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Some mirrors' setups ask for a wait of decades, which overflows the HTTP client's timer.
    settings = import_module("huggingface_hub.constants")
    for wait in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        setattr(settings, wait, min(getattr(settings, wait), _LONGEST_WAIT))
    return import_module(name)


@contextmanager
def fetching(what: str, advice: str = "") -> Iterator[None]:
    """One thread at a time, and any failure is put in a line."""
    try:
        with _in_turn:
            yield
    except Exception as error:  # the hub's client passes on those of its HTTP library
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(f"cannot download {what} from Hugging Face ({cause}){advice}") from error


def download(repository: str, name: str, revision: str | None = None) -> str:
    """The file's path. The hub is asked only if it is not yet on this machine."""
    hub = library("huggingface_hub")
    cached = hub.try_to_load_from_cache(repository, name, revision=revision)
    if isinstance(cached, str):
        return cached
    return hub.hf_hub_download(repository, name, revision=revision, tqdm_class=_Bar)


def converted_folder(name: str, model: Published) -> Path:
    assets = Path(library("huggingface_hub.constants").HF_ASSETS_CACHE).expanduser()
    return assets / "prosum" / f"{name}-{model.revision[:8]}-{_CONVERSION}"


def convert(model: Published, folder: Path) -> None:
    log.warning("Fetching %s (%d MB) from Hugging Face, once.", model.repository, model.megabytes)
    for name in model.files:
        path = download(model.repository, name, model.revision)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (partial := Path(scratch, "model")).mkdir()
        (ordinary := Path(scratch, "ordinary")).touch()
        converter = import_module(f"prosum.transforms.{model.converter}")
        converter.convert(Path(path.removesuffix(os.path.normpath(name))), partial)
        for file in partial.iterdir():  # safetensors writes for its owner alone
            shutil.copymode(ordinary, file)
        try:
            partial.rename(folder)
        except OSError:
            if not folder.is_dir():  # else another process was quicker
                raise

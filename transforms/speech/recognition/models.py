"""Which model hears a meeting, checking it, and loading it once in each process."""

import json
import os
import re
import struct
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

from prosum.transforms import storage
from prosum.transforms.core.errors import TransientError, UsageError
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition import hub
from prosum.transforms.speech.recognition.windows import Decoded, Window

# Unless a model is named: who hears English, who hears the rest, and who tells which it is.
ENGLISH, MULTILINGUAL, DETECTOR = "moonshine", "small", "tiny"
ACCURATE = "turbo"  # who hears again what is shown

_HUB_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MULTILINGUAL_TOKENS = 51_865
_CODE = "[a-z]{2,3}"
_loading = threading.Lock()


class Recognizer(Protocol):
    packs_turns: bool  # a short window costs as much as a full one
    is_multilingual: bool

    def languages_of(self, window: Window) -> dict[str, float]:
        """The chance of each."""

    def hear(self, windows: Iterable[Window], language: str) -> Iterator[Decoded]:
        """In order."""


class _Kind(NamedTuple):
    weights: str  # the file by which its folder is known
    recognizer: str  # a class made from that folder, imported on use
    languages: Callable[[str], list[str]]  # of a folder; none if it is not whole


def _whisper_languages(folder: str) -> list[str]:
    file = next(Path(folder).glob("vocabulary.*"), None)
    with open(Path(folder, "model.bin"), "rb") as weights:
        if not (
            file and b"WhisperSpec" in weights.read(64) and Path(folder, "config.json").is_file()
        ):
            return []
    vocabulary = file.read_text(encoding="utf-8")
    tokens = json.loads(vocabulary) if file.suffix == ".json" else vocabulary.splitlines()
    # An English one lists the codes too. CTranslate2 has told it apart in both of these ways.
    if len(tokens) < _MULTILINGUAL_TOKENS or "" not in tokens:
        return ["en"]
    return sorted(re.findall(rf"<\|({_CODE})\|>", vocabulary))


def _fault_in_heads(folder: str) -> str | None:
    """A distilled model may keep its teacher's, and CTranslate2 then crashes as it times words."""
    with (
        open(Path(folder, "model.bin"), "rb") as weights,
        suppress(struct.error, ValueError),  # loading says what is wrong with a damaged file
    ):

        def number(kind: str) -> int:
            return struct.unpack(f"<{kind}", weights.read(struct.calcsize(kind)))[0]

        number("I"), weights.read(number("H")), number("I")  # versions, around the model's kind
        layers: set[int] = set()
        for _ in range(number("I")):
            layers.update(
                map(int, re.findall(rb"^decoder/layer_(\d+)/", weights.read(number("H"))))
            )
            weights.seek(4 * number("B") + 1, os.SEEK_CUR)  # its shape and type
            weights.seek(number("I"), os.SEEK_CUR)
        heads = json.loads(Path(folder, "config.json").read_bytes()).get("alignment_heads")
        if not heads or not layers.issuperset(layer for layer, _ in heads):
            last = max(layers)
            return (
                f"alignment_heads in its config.json must name its own layers, 0 to {last}. "
                f"Set it to the heads of the last, such as {[[last, head] for head in range(6)]}"
            )
    return None


_RECOGNIZERS = (
    _Kind("moonshine.safetensors", "moonshine.model:Moonshine", lambda _: ["en"]),
    _Kind("model.bin", "whisper:Whisper", _whisper_languages),
)


def model_for(settings: Settings, language: str | None) -> str:
    """Of Whisper's models, only the latest have Cantonese."""
    return settings.asr_model or {"en": ENGLISH, "yue": ACCURATE}.get(language or "", MULTILINGUAL)


def require_speech(settings: Settings) -> None:
    """Raise UsageError unless the models are at hand. Downloads them, but loads nothing."""
    code = settings.asr_language
    if code and not settings.asr_model and not re.fullmatch(_CODE, code):  # before any download
        raise UsageError(f"--asr-language {code}: use a code such as en, de or zh")
    # The model for other languages is large, so it waits until one is heard.
    known = _languages_of(folder_of(model_for(settings, code or "en")))
    if code is not None and code not in known:
        raise UsageError(f"--asr-language {code}: use one of {', '.join(known)}")
    if code is None and known == ["en"]:
        folder_of(DETECTOR)
    if settings.accurate_model not in (None, ACCURATE):  # without the default, a run can go on
        folder = folder_of(settings.accurate_model or "", "--accurate-model")
        if _kinds_in(folder)[0].recognizer != "whisper:Whisper":
            raise UsageError(f"--accurate-model {settings.accurate_model} is not a Whisper model")
        if (code or "en") not in _languages_of(folder):
            raise UsageError(f"--accurate-model {settings.accurate_model} does not know {code}")


def recognizer_identity(settings: Settings) -> tuple[str, str | None]:
    """Changes when other words would be heard. It needs no network."""
    name = settings.asr_model or f"{ENGLISH} or {MULTILINGUAL}"
    weights = _weights_in(name) if os.path.isdir(name) else None
    return weights.version if weights else name, settings.asr_language


def load_model(name: str) -> Recognizer:
    """The model, shared by every thread. A failure here is never the meeting's fault."""
    with _loading:
        try:
            return _loaded(name, recognizer_identity(Settings(asr_model=name)))
        except UsageError as error:
            raise TransientError(str(error)) from error
        except Exception as error:  # the libraries raise nothing narrower
            raise TransientError(f"cannot load the speech model {name}: {error}") from error


@cache
def _loaded(name: str, identity: object) -> Recognizer:
    folder = folder_of(name)
    kind = _kinds_in(folder)[0]
    return resolve_name(f"{__package__}.{kind.recognizer}")(folder)


def folder_of(name: str, option: str = "--asr-model") -> str:
    """Of a model that has all its files. A named one is downloaded if need be."""
    if os.path.isdir(name) and (_weights_in(name) or name not in _names()):
        folder = name
    elif name in hub.PINNED or name in _names() or _is_repository(name):
        folder = hub.fetched(name)
    else:
        raise UsageError(
            f"{option} {name} is neither a local folder nor one of: {', '.join(_names())}"
        )
    if not _languages_of(folder):
        raise UsageError(
            f"{option} {name} is not a Whisper model in CTranslate2's format (model.bin, "
            "config.json and a vocabulary); ct2-transformers-converter makes one"
        )
    if not Path(folder, "tokenizer.json").is_file():
        raise UsageError(
            f"{option} {name} lacks tokenizer.json; copy it from the model that was converted "
            "(ct2-transformers-converter does so with --copy_files tokenizer.json)"
        )
    if Path(folder, "model.bin").is_file() and (fault := _fault_in_heads(folder)):
        raise UsageError(f"{option} {name}: {fault}")
    return folder


def _names() -> list[str]:
    return [ENGLISH, *hub.library("faster_whisper").available_models()]


def _is_repository(name: str) -> bool:
    return bool(_HUB_REPOSITORY.fullmatch(name)) and not Path(name).parent.exists()


def _kinds_in(folder: str) -> list[_Kind]:
    return [kind for kind in _RECOGNIZERS if Path(folder, kind.weights).is_file()]


def _weights_in(folder: str) -> storage.File | None:
    paths = (storage.join(storage.absolute(folder), kind.weights) for kind in _kinds_in(folder))
    return next(map(storage.stat, paths), None)


def _languages_of(folder: str) -> list[str]:
    return next((kind.languages(folder) for kind in _kinds_in(folder)), [])

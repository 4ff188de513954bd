"""What a user may choose, checked in one place for the command and for Python."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypedDict, Unpack

from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.settings import (
    ENGINES,
    NORMALIZATIONS,
    TRANSCRIBE_MODES,
    Budget,
    Glossary,
    Settings,
    budget_among,
)
from prosum.transforms.minutes.local import models
from prosum.transforms.minutes.server import check_address
from prosum.transforms.outputs import FORMATS
from prosum.transforms.ranking import RANKERS
from prosum.transforms.ranking.trained import load_trained, ranker_for
from prosum.transforms.speech.recognition.models import ACCURATE, require_speech
from prosum.transforms.speech.speakers.models import require_speaker_model
from prosum.transforms.text import glossary
from prosum.transforms.transcripts.decoding import read_document

Path = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The options of `prosum summarize` that shape a summary. None is the default."""

    ratio: float | None
    words: float | None
    seconds: float | None
    ranker: str | None
    model: Path | None
    normalize: Sequence[str] | None
    engine: str | None
    speakers: Literal["auto", "none"] | int | None
    speaker_model: Path | None
    transcribe: Literal["highlights", "all", "none"] | None
    asr_model: str | None
    asr_language: str | None
    accurate_model: str | None
    glossary: Path | None
    writer: str | None
    writer_model: str | None
    writer_reads: float | None
    writer_instructions: Path | None


def settings_from(
    formats: Sequence[str] | None = None,
    archive: Folder | None = None,
    /,
    **options: Unpack[Options],
) -> Settings:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"{min(unknown)!r} is not one of {', '.join(Options.__annotations__)}")
    model, normalize = options.get("model"), options.get("normalize")
    speakers, speaker_model = options.get("speakers"), options.get("speaker_model")
    trained = read_model(os.fspath(model)) if model else None
    ranker = options.get("ranker") or (ranker_for(trained) if trained else Settings.ranker)
    settings = Settings(
        budget=budget_among(options) or Budget(),
        ranker=ranker,
        model=trained,
        normalize=None if normalize is None else tuple(normalize),
        engine=options.get("engine") or Settings.engine,
        formats=Settings.formats if formats is None else tuple(f for f in FORMATS if f in formats),
        speakers="auto" if speakers is None else speakers,
        speaker_model=os.fspath(speaker_model) if speaker_model else None,
        transcribe=options.get("transcribe"),
        asr_model=options.get("asr_model"),
        asr_language=options.get("asr_language"),
        accurate_model=_accurate_model(options),
        glossary=_glossary(options.get("glossary"), archive),
    )
    settings = _with_writer(settings, options)
    _require_among("ranker", [ranker], tuple(RANKERS))
    _require_among("formats", formats or (), FORMATS)
    _require_among("engine", [settings.engine], ENGINES)
    _require_among("normalize", settings.normalize or (), NORMALIZATIONS)
    _require_among("transcribe", [settings.transcribe or "all"], TRANSCRIBE_MODES)
    if speakers not in (None, "auto", "none") and not (isinstance(speakers, int) and speakers > 0):
        raise UsageError(f"--speakers {speakers} is not auto, none or a number from 1")
    if speaker_model and speakers == "none":
        raise UsageError("--speaker-model would not be used with --speakers none")
    if ranker == "svm" and not model:
        raise UsageError("--ranker svm needs --model FILE, from `prosum train`")
    if trained and ranker != ranker_for(trained):
        raise UsageError(
            f"--model is for --ranker {ranker_for(trained)}; {ranker} would not use it"
        )
    if ranker != "walk" and normalize is not None:
        raise UsageError(f"--normalize is for --ranker walk; {ranker} would not use it")
    return settings


def _accurate_model(options: Options) -> str | None:
    """--asr-model alone is one model for everything."""
    name, hears_all = options.get("accurate_model"), options.get("transcribe") == "all"
    if name is None:
        return ACCURATE if hears_all and not options.get("asr_model") else None
    if name != "none" and not hears_all:
        raise UsageError("--accurate-model is for --transcribe all")
    return None if name == "none" else name


def _glossary(path: Path | None, archive: Folder | None) -> Glossary:
    if path is None:
        return archive.glossary() if archive else Glossary()
    if path == "none":
        return Glossary()
    if not (file := storage.stat(storage.absolute(os.fspath(path)))):
        raise UsageError(f"--glossary {path}: no such file")
    return glossary.parse(read_document(file).text, os.fspath(path))


def _with_writer(settings: Settings, options: Options) -> Settings:
    writer, reads = options.get("writer"), options.get("writer_reads")
    path, model = options.get("writer_instructions"), options.get("writer_model")
    if writer is None or writer == "none":
        if reads is not None or path or model:
            raise UsageError("the options of a writer need --writer local or --writer URL")
        return replace(settings, writer=writer)
    if writer != "local":
        check_address(writer)
    if reads is not None and not 0 < reads <= 1:
        raise UsageError(f"--writer-reads {reads:g} is not above 0 and up to 1, such as 0.3")
    file = storage.stat(storage.absolute(os.fspath(path))) if path else None
    if path and not file:
        raise UsageError(f"--writer-instructions {path}: no such file")
    return replace(
        settings,
        writer=writer,
        writer_model=model,
        writer_reads=reads or Settings.writer_reads,
        writer_instructions=read_document(file).text.strip() if file else None,
    )


def require_models(settings: Settings) -> None:
    """Raise UsageError unless the models that were asked for are at hand or can be fetched."""
    require_speaker_model(settings)
    if settings.uses_speech_model:
        require_speech(settings)
    if settings.writer == "local":
        models.file_of(settings.writer_model)
        models.judges_folder()


def read_model(path: str) -> bytes:
    """The content of a model file, once it is known to be one."""
    if not storage.stat(path):
        raise UsageError(f"--model {path}: no such file")
    data = storage.read_bytes(path)
    load_trained(data, path)
    return data


def _require_among(option: str, values: Sequence[str], known: Sequence[str]) -> None:
    for value in values:
        if value not in known:
            raise UsageError(f"--{option} {value!r} is not one of {', '.join(known)}")

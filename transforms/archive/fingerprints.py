"""Digests of all that a result depends on. None of them reads a recording."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from typing import get_args

from prosum.transforms.archive.layout import Document
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Meeting, Source
from prosum.transforms.core.settings import Budget, Glossary, Settings, Unit
from prosum.transforms.core.version import MEASURE_VERSION, METHOD_VERSION, VERSION
from prosum.transforms.speech.speakers.models import speakers_identity
from prosum.transforms.utterances.sentences import cutter

WRONG_MODEL = "--model must be the file that this meeting was ranked with, if any was"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def is_digest(model: bytes | None) -> bool:
    """Whether it only stands for a model that is not at hand."""
    return bool(model and model.startswith(b"sha256:"))


@lru_cache(maxsize=1)
def _model_digest(model: bytes) -> str:
    return model.decode() if is_digest(model) else f"sha256:{hashlib.sha256(model).hexdigest()}"


def describe_settings(settings: Settings, with_glossary: bool = False) -> Document:
    """The glossary is whole only where an edit needs it: it may tell of other meetings."""
    glossary = asdict(settings.glossary)
    return {
        settings.budget.unit: settings.budget.amount,
        "ranker": settings.ranker,
        "model": settings.model and _model_digest(settings.model),
        "normalize": None if settings.normalize is None else list(settings.normalize),
        "engine": settings.engine,
        "formats": list(settings.formats),
        "speakers": settings.speakers,
        "speaker_model": settings.speaker_model,
        "transcribe": settings.transcribe,
        "asr_model": settings.asr_model,
        "asr_language": settings.asr_language,
        "accurate_model": settings.accurate_model,
        "glossary": (glossary if with_glossary else digest(glossary))
        if glossary["terms"]
        else None,
        # Under a name that is no field's, so that nothing is ever sent on the strength of a file.
        "written_by": settings.writer
        and {
            "address": settings.writer,
            "model": settings.writer_model,
            "reads": settings.writer_reads,
            "instructions": settings.writer_instructions and digest(settings.writer_instructions),
        },
    }


def settings_described(described: Document, model: bytes | None = None) -> Settings:
    """The reverse of `describe_settings`, with a model's digest for it unless it is given."""
    model = model or (described["model"] and described["model"].encode())
    if described["model"] != (model and _model_digest(model)):
        raise UsageError(WRONG_MODEL)
    [budget] = (Budget(unit, described[unit]) for unit in get_args(Unit) if unit in described)
    values = {field.name: described.get(field.name, field.default) for field in fields(Settings)}
    lists = {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    values["glossary"] = Glossary.stored(values["glossary"])
    return Settings(**{**values, **lists, "budget": budget, "model": model})


def of_measuring(source: Source, settings: Settings) -> Document:
    """All that a meeting's utterances and their features may depend on, by name."""
    speech = settings.uses_speech_model, settings.asr_model, settings.asr_language
    return {
        "method": digest(MEASURE_VERSION, settings.engine),
        "files": digest(
            [(file.name, file.version) for file in source.files],
            [(track.channel, track.speaker) for track in source.tracks],
            source.transcript_part,
        ),
        "speakers": digest(*speakers_identity(source, settings)),
        "script": source.script and digest(*speech),
        "sentences": cutter(settings) if settings.transcribe == "all" else None,
    }


def depended_on(meeting: Meeting) -> Document:
    """Of its inputs, those that did shape this meeting's stored utterances."""
    inputs = {**meeting.inputs, "sentences": meeting.cut_by}
    if meeting.has_speakers and not meeting.speakers_found:
        inputs.pop("speakers", None)
    # Pauses can yet give way to sentences, unless some of the talk around them is missing.
    if not meeting.cut_by and (meeting.source.transcript or not meeting.removed):
        del inputs["sentences"]
    return inputs


def still_hold(inputs: Document, source: Source, settings: Settings) -> bool:
    """Whether measuring again would give the same. Words stay if no option speaks of them."""
    wanted = of_measuring(source, settings)
    if not settings.transcribe:
        del wanted["sentences"]
    if not settings.transcribe and not settings.uses_speech_model:
        del wanted["script"]
    return all(wanted.get(name, value) == value for name, value in inputs.items())


def of_summary(source: Source, settings: Settings, edits: Sequence[str] = ()) -> str:
    """While this stands, a meeting is up to date, wherever its files are moved."""
    return digest(
        METHOD_VERSION,
        of_measuring(source, settings),
        describe_settings(settings),
        "explorer" in settings.formats and source.paths,  # which it links to
        source.title,
        source.date,
        list(edits),
    )


def of_failure(source: Source, settings: Settings, prunes: bool) -> str:
    """While this stands, a bad file is not tried again. Any new release may read it."""
    return digest(VERSION, of_summary(source, settings), source.paths, prunes)

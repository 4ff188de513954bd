"""prosum from Python, with no Beam and no output folder."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Unpack

import pyarrow as pa

from prosum import graph
from prosum.choices import Options, Path, require_models, settings_from
from prosum.discovery import discover
from prosum.discovery.choosing import transcript_and_script
from prosum.transforms import storage
from prosum.transforms.archive.catalog import survey
from prosum.transforms.archive.layout import UTTERANCES, Folder
from prosum.transforms.archive.utterance_table import stored_table
from prosum.transforms.core.errors import InputError, UsageError
from prosum.transforms.core.records import Source
from prosum.transforms.core.steps import One, result_of
from prosum.transforms.storage.backend import PARALLEL_REQUESTS
from prosum.transforms.summary.records import Summary


def summarize(path: Path, transcript: Path | None = None, **options: Unpack[Options]) -> Summary:
    """Summarize one meeting. Nothing is written or printed.

    `path` is a recording or a transcript, and is paired as the command pairs it. `transcript`
    names one that lies elsewhere. Raises a ProsumError that names the file and the cause.
    """
    settings, source = settings_from(**options), _only_meeting(os.fspath(path))
    if transcript is not None:
        source = _with_transcript(source, os.fspath(transcript))
    require_models(settings)
    return result_of(graph.unarchived(One(source), settings))


def read_utterances(output: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """Every utterance in an output folder of `prosum summarize`, by meeting and time."""
    archive = Folder(storage.absolute(os.fspath(output)))
    meeting_ids = list(survey(archive).summaries)
    if not meeting_ids:
        raise UsageError(f"{archive.root} holds no summaries; `prosum summarize` writes them")

    def read(meeting_id: str) -> pa.Table:
        table = stored_table(archive, meeting_id)
        if table is None:
            path = archive.meeting(meeting_id, UTTERANCES)
            raise InputError(f"{path} is missing or damaged; `prosum summarize --force` mends it")
        wanted = [name for name in table.column_names if columns is None or name in columns]
        return table.select(wanted).replace_schema_metadata()

    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        table = pa.concat_tables(pool.map(read, meeting_ids), promote_options="default")
    return table if columns is None else table.select(columns)


def _only_meeting(path: str) -> Source:
    found = discover([path])
    if found.failures:
        raise InputError(found.failures[0].cause)
    if len(found.sources) != 1:
        raise UsageError(
            f"{path} holds {len(found.sources)} meetings: name one, or use prosum.Summarize"
        )
    return found.sources[0]


def _with_transcript(source: Source, path: str) -> Source:
    file = storage.stat(storage.absolute(path))
    if file is None:
        raise UsageError(f"{path}: no such file")
    timed, script = transcript_and_script(file)
    script = script if source.tracks else None
    return replace(source, transcript=timed, transcript_part=None, script=script)

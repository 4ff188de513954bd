"""Transcripts in every format, read into the same record."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isnan
from pathlib import PurePosixPath

from prosum.transforms.audio import RECORDING_SUFFIXES
from prosum.transforms.core.errors import NotATranscript
from prosum.transforms.core.records import Meeting, Source, Utterance
from prosum.transforms.storage import File
from prosum.transforms.transcripts import (
    captions,
    documents,
    elan,
    limits,
    nist,
    textgrid,
    timed_json,
    zips,
)
from prosum.transforms.transcripts.cues import utterances_from_cues
from prosum.transforms.transcripts.decoding import Document, read_document
from prosum.transforms.transcripts.mending import checked
from prosum.transforms.transcripts.strings import speaker_name, tidy
from prosum.transforms.transcripts.tables.utterances import read_table


def _from_cues(
    read: Callable[[Document, Source], list[Utterance]], file: File, source: Source
) -> Meeting:
    document = Document(file.path) if read is captions.read_embedded else read_document(file)
    # Empty text is silence. None is speech whose words are not known.
    given = [cue for cue in read(document, source) if cue.text != ""]
    cues = [c for c in checked(given, document) if c.text or (c.text is None and c.end > c.start)]
    # Speech with no words is cut into stretches, so a few rows could become very many.
    hours = int(sum(cue.end - cue.start for cue in cues if not cue.text) / 3600)
    limits.check_count(file.path, hours, limits.MAX_HOURS_OF_TURNS, "hours of turns")
    names = {name: speaker_name(name) for name in {cue.speaker for cue in cues}}
    utterances = utterances_from_cues(
        [cue._replace(speaker=names[cue.speaker], text=cue.text and tidy(cue.text)) for cue in cues]
    )
    if not utterances:
        raise NotATranscript(f"{file.path}: it has no timed speech: it is empty, or no transcript")
    limits.check_count(file.path, len(utterances), limits.MAX_UTTERANCES, "utterances")
    only_starts = 2 * sum(isnan(cue.end) for cue in given) > len(given)
    notes = tuple(dict.fromkeys(document.notes))
    return Meeting(source, tuple(utterances), notes=notes, ends_estimated=only_starts)


# Where a meeting has several transcripts the earlier suffix is preferred: it tends to say more, or
# to be the user's own.
_READERS: dict[str, Callable[[File, Source], Meeting]] = {
    ".parquet": read_table,
    ".csv": read_table,
    ".json": partial(_from_cues, timed_json.read),
    ".vtt": partial(_from_cues, captions.read),
    ".srt": partial(_from_cues, captions.read),
    ".tsv": read_table,
    ".textgrid": partial(_from_cues, textgrid.read),
    ".eaf": partial(_from_cues, elan.read),
    ".stm": partial(_from_cues, nist.read),
    ".xlsx": read_table,
    ".rttm": partial(_from_cues, nist.read),
    ".json3": partial(_from_cues, captions.read_json3),
    ".ttml": partial(_from_cues, captions.read_ttml),
    ".dfxp": partial(_from_cues, captions.read_ttml),
    ".sbv": partial(_from_cues, captions.read_sbv),
    ".docx": partial(_from_cues, documents.read),
    ".txt": partial(_from_cues, documents.read),
}
TRANSCRIPT_SUFFIXES = tuple(_READERS)
TABLE_SUFFIXES = tuple(suffix for suffix, read in _READERS.items() if read is read_table)
DOCUMENT_SUFFIXES = (".docx", ".txt")  # which may have no times


def read_transcript(source: Source) -> Meeting:
    """The meeting as its transcript tells it, with at least one utterance.

    NotATranscript means that the file holds no speech, or something else altogether; any other
    InputError, that it is a transcript which cannot be trusted.
    """
    file = source.transcript
    if file is None:
        raise ValueError(f"meeting {source.id} has no transcript")
    if _suffix(file) in RECORDING_SUFFIXES:
        return replace(_from_cues(captions.read_embedded, file, source), shift=0.0)
    if _suffix(file) == ".zip" and source.transcript_part:
        inner = zips.unpacked(file, source.transcript_part)
        meeting = read_transcript(replace(source, transcript=inner, transcript_part=None))
        return replace(meeting, source=source)
    reader = _READERS.get(_suffix(file))
    if reader is None:
        raise NotATranscript(f"{file.path}: transcripts end in {', '.join(TRANSCRIPT_SUFFIXES)}")
    if not file.size:
        raise NotATranscript(f"{file.path}: the file is empty")
    return replace(reader(file, source), shift=0.0)


def recordings_in(file: File) -> list[str]:
    """The recordings that an RTTM or STM covers. Other files name none."""
    return list(nist.by_recording(read_document(file))) if _suffix(file) in nist.SUFFIXES else []


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()

"""Single stages of the job, run on one file."""

from pathlib import Path

import numpy as np

from prosum.transforms import storage
from prosum.transforms.core.records import Meeting, Source, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.core.steps import run_here
from prosum.transforms.speech.recognition.stage import recognizing
from prosum.transforms.summary.stage import Choice
from prosum.transforms.transcripts import read_transcript
from prosum.transforms.utterances.stage import measuring


def file_at(path: Path | str) -> storage.File:
    return storage.stat(storage.absolute(str(path)))


def transcript_in(path: Path | str) -> Meeting:
    return read_transcript(Source("meeting", str(path), transcript=file_at(path)))


def speech_in(path: Path | str, settings: Settings = Settings()) -> Meeting:
    """The utterances that are found in a recording, without their words."""
    return run_here(measuring(settings), Source("meeting", str(path), (Track(file_at(path)),)))


def with_words(
    speech: Meeting, settings: Settings = Settings(), cache: str | None = None
) -> Meeting:
    everything = Choice(speech.source, speech, None, np.ones(len(speech), dtype=bool))
    return run_here([recognizing(Choice, settings, cache)], everything).meeting

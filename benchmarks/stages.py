"""Single stages of the job, run on one file."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from prosum.graph import measured_here
from prosum.transforms import storage
from prosum.transforms.core.process import cores
from prosum.transforms.core.records import Meeting, Source, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.transcripts import read_transcript
from prosum.transforms.utterances.sentences import Recognize


def file_at(path: Path | str) -> storage.File:
    return storage.stat(storage.absolute(str(path)))


def transcript_in(path: Path | str) -> Meeting:
    return read_transcript(Source("meeting", str(path), transcript=file_at(path)))


def speech_in(path: Path | str, settings: Settings = Settings()) -> Meeting:
    """The utterances that are found in a recording, without their words."""
    return measured_here(Source("meeting", str(path), (Track(file_at(path)),)), settings)


def with_words(
    speech: Meeting, settings: Settings = Settings(), cache: str | None = None
) -> Meeting:
    step = Recognize(settings, cache)
    with ThreadPoolExecutor(cores()) as pool:
        return step.with_words(speech, True, list(pool.map(step.work, step.split(speech))))

"""Builders for test data."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from prosum.graph import measured_here
from prosum.transforms import storage
from prosum.transforms.core.records import Meeting, Source, Track, Utterance
from prosum.transforms.core.settings import Settings
from prosum.transforms.summary.steps import Choice, RecognizeChosen

PROSUM = str(Path(sys.executable).with_name("prosum"))


def stored(path):
    return storage.stat(storage.absolute(str(path)))


def source_of(recording=None, transcript=None, id="meeting", **fields):
    return Source(
        id=id,
        origin=f"/meetings/{id}",
        tracks=(Track(stored(recording)),) if recording else (),
        transcript=stored(transcript) if transcript else None,
        **fields,
    )


def meeting_of(rows, source=None, labels=None, **measured):
    """A meeting from (start, end[, speaker[, text[, topic]]]) rows and feature columns."""
    return Meeting(
        source or source_of(),
        tuple(Utterance(*row) for row in rows),
        {name: np.array(values, dtype=float) for name, values in measured.items()},
        labels,
    )


def speech_of(source, settings=Settings()):
    """The utterances found in a recording."""
    return measured_here(source, settings)


def recognize(meeting, indices, settings, cache=None):
    chosen = np.isin(np.arange(len(meeting)), list(indices))
    choice = Choice(meeting.source, meeting, None, chosen)
    step = RecognizeChosen(settings, cache)
    return step.with_words(meeting, chosen, list(map(step.work, step.split(choice))))


def prosum(*arguments, **options):
    """Run the installed command as a user would."""
    command = [PROSUM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)

"""What ranking costs, and the encoder's part of that."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.common import cpu_seconds
from benchmarks.model.inputs import TITLES
from benchmarks.model.scoring import Tables
from prosum.transforms.core.records import Meeting
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking import rank
from prosum.transforms.ranking.neural.encoder import read
from prosum.transforms.research.evaluation.formatting import table
from training.ranker.corpus import Labelled


def _row(title: str, meetings: Sequence[Meeting]) -> list[str]:
    """`replace` makes a meeting anew, without the tokens that it has cached."""
    hours = sum(meeting.seconds for meeting in meetings) / 3600
    reading = cpu_seconds(lambda: [read(m) for m in meetings if m.has_text])
    ranking = cpu_seconds(lambda: [rank(replace(m), Settings()) for m in meetings])
    return [title, f"{reading / hours:.2f}", f"{ranking / hours:.2f}"]


def tables(meetings: Sequence[Labelled]) -> Tables:
    rank(meetings[0].meeting, Settings())  # loads the model
    rows = [
        _row(TITLES[condition], [one.example(condition).meeting for one in meetings[::3]])
        for condition in ("acts", "captions", "diarized")
    ]
    yield "speed", table(["CPU seconds per hour of meeting", "Encoder", "Whole ranking"], rows)

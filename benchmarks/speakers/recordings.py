"""Real recordings whose speakers are known, and how far an answer is from the truth."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.common import audio_folder, decode
from prosum.graph import measured_here
from prosum.transforms.core.intervals import union
from prosum.transforms.core.records import SAMPLE_RATE, Mask, Samples, Source, Track, Utterance
from prosum.transforms.core.settings import Settings
from prosum.transforms.storage import stat
from prosum.transforms.transcripts import read_transcript

# Every threshold was chosen on the first group, and on simulated talk among other voices.
TUNING = ("trn00", "trn01", "trn02", "trn03", "trn04", "es2002a")
HELD_OUT = ("trn05", "trn06", "trn07", "trn08", "trn09", "es2004a", "call")
STEP = 0.01
_WORD_GAP = 0.3  # seconds that are bridged between one speaker's timed words


class Recording(NamedTuple):
    name: str
    samples: Samples
    turns: list[Utterance]

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE


def path_of(name: str) -> Path:
    found = audio_folder().parent.rglob(f"{name}.*")
    return next(
        p for p in found if p.suffix in (".flac", ".wav", ".mp3") and "cases" not in p.parts
    )


def recording(name: str) -> Recording:
    path = path_of(name)
    return Recording(name, decode(path), list(_turns(path)))


def _turns(path: Path) -> Iterator[Utterance]:
    if (rttm := path.with_suffix(".rttm")).exists():
        for row in map(str.split, rttm.read_text("utf-8").splitlines()):
            yield Utterance(float(row[3]), float(row[3]) + float(row[4]), row[7])
    elif (vtt := path.with_suffix(".vtt")).exists():
        yield from read_transcript(Source("", "", transcript=stat(str(vtt)))).utterances
    elif (words := path.with_suffix(".json")).exists():
        for segment in json.loads(words.read_text("utf-8"))["segments"]:
            times = np.array([(word["start"], word["end"]) for word in segment["words"]])
            for start, end in union(times, bridged=_WORD_GAP).tolist():
                yield Utterance(start, end, segment["speaker"])


def turns_in(path: Path, settings: Settings = Settings()) -> tuple[Utterance, ...]:
    """The utterances that a run finds in the recording alone."""
    source = Source(path.stem, str(path), (Track(stat(str(path))),))
    return measured_here(source, settings).utterances


def speaker_count(name: str) -> int:
    """For a recording whose transcript has names and no times."""
    text = path_of(name).with_suffix(".txt").read_text("utf-8")
    return len(set(re.findall(r"^(\w+):", text, re.MULTILINE)))


def speaking(turns: Iterable[Utterance], seconds: float) -> dict[str | None, Mask]:
    """When each speaker talks, in steps of 10 ms."""
    grid: dict[str | None, Mask] = {}
    for turn in turns:
        row = grid.setdefault(turn.speaker, np.zeros(round(seconds / STEP), dtype=bool))
        row[round(turn.start / STEP) : round(turn.end / STEP)] = True
    return grid


def confusion(truth: Recording, found: Iterable[Utterance]) -> tuple[float, float]:
    """Seconds of one person's speech that went to another, and seconds that went to anyone.

    Names are matched one to one. Where the answer has two speakers, each takes half. No collar.
    """
    real = np.array(list(speaking(truth.turns, truth.seconds).values()))
    said = np.array(list(speaking(found, truth.seconds).values())).reshape(-1, real.shape[1])
    scored = (real.sum(axis=0) == 1) & said.any(axis=0)
    shared = real[:, scored] @ (said[:, scored] / said[:, scored].sum(axis=0)).T * STEP
    return shared.sum() - shared[linear_sum_assignment(-shared)].sum(), shared.sum()

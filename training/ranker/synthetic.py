"""Written meetings: tables of speaker, text, label, decision and action, with no times."""

import csv
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Labels, Meeting, Source, Utterance, Word
from prosum.transforms.research.corpora.splits import split_of
from prosum.transforms.text.sentences import ends_clause
from training.ranker.corpus import Labelled

SYNTHETIC = "synthetic"
WRITTEN = Path(__file__).with_name("meetings")  # those to learn from
_HOLD_OUT_EVERY = 7
_SECONDS_PER_WORD = 0.33
_BREATH, _TURN = 0.3, 0.6  # mean seconds of silence after a clause, and after a line


def read_synthetic(folder: str | Path) -> list[Labelled]:
    paths = sorted(Path(folder).glob("*.tsv"))
    if not paths:
        raise UsageError(f"{folder}: no written meetings (*.tsv)")
    return [Labelled(SYNTHETIC, _spoken(path)) for path in paths]


def is_held_out(labelled: Labelled) -> bool:
    """Whether the encoder and the networks must not learn from it, so that joining them can."""
    if labelled.corpus == SYNTHETIC:
        return zlib.crc32(labelled.name.encode()) % _HOLD_OUT_EVERY == 0
    return split_of(labelled.name) == "development"


def divide(meetings: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """Those to learn from, and those held out. The test meetings are in neither."""
    usable = [labelled for labelled in meetings if not labelled.is_test]
    return [one for one in usable if not is_held_out(one)], list(filter(is_held_out, usable))


def _spoken(path: Path) -> Meeting:
    """With made-up word times, so that it can be cut as the corpora are."""
    with path.open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    random = np.random.default_rng(zlib.crc32(path.stem.encode()))
    utterances, now = [], 0.0
    for line in lines:
        words = []
        for text in line["text"].split():
            words.append(Word(now, now + _SECONDS_PER_WORD, text))
            now = words[-1].end + ends_clause(text) * random.exponential(_BREATH)
        start, end, speaker = words[0].start, words[-1].end, line["speaker"] or None
        utterances.append(Utterance(start, end, speaker, line["text"], None, tuple(words)))
        now += random.exponential(_TURN)
    decisions, actions = (
        tuple(tuple(line[column].replace(",", " ").split()) for line in lines)
        for column in ("decision", "action")
    )
    labels = Labels(np.array([[line["label"] == "1" for line in lines]]), None, decisions, actions)
    return Meeting(Source(path.stem, str(path)), tuple(utterances), labels=labels)

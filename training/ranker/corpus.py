"""The labelled meetings, each in every condition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.records import Meeting, Source
from prosum.transforms.research.corpora.splits import TEST_MEETINGS
from prosum.transforms.transcripts import read_transcript
from training.ranker.conditions import Example, Rules
from training.ranker.curriculum import CONDITIONS


@dataclass(frozen=True, eq=False)
class Labelled:
    corpus: str
    meeting: Meeting
    rules: Rules = field(default_factory=Rules)
    _examples: dict[str, Example] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.meeting.source.id

    @property
    def is_test(self) -> bool:
        return self.name in TEST_MEETINGS

    def example(self, condition: str) -> Example:
        if condition not in self._examples:
            self._examples[condition] = CONDITIONS[condition](self.meeting, self.rules)
        return self._examples[condition]


def read_corpus(corpus: str, folder: str) -> list[Labelled]:
    """The meetings with a reference summary, among the tables that `prosum import` wrote."""
    found = []
    for file in storage.list_files(storage.absolute(folder)):
        path = PurePosixPath(file.path)
        if path.suffix == ".parquet":
            meeting = read_transcript(Source(path.stem, file.path, transcript=file))
            if meeting.labels is not None and len(meeting.labels.references):
                found.append(Labelled(corpus, meeting))
    if not found:
        raise UsageError(f"{folder}: no labelled tables; `prosum import {corpus}` writes them")
    return found


def by_corpus(meetings: Sequence[Labelled]) -> dict[str, list[Labelled]]:
    corpora: dict[str, list[Labelled]] = {}
    for labelled in meetings:
        corpora.setdefault(labelled.corpus, []).append(labelled)
    return corpora

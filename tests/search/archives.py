"""Output folders of invented meetings, written as a run writes them."""

import json
from dataclasses import replace

import numpy as np

from prosum.cli import main as cli
from prosum.transforms import storage
from prosum.transforms.archive import layout
from prosum.transforms.archive.home import refresh_index
from prosum.transforms.archive.metrics import Run
from prosum.transforms.archive.publishing import remove
from prosum.transforms.archive.steps import Publish
from prosum.transforms.core.files import File
from prosum.transforms.core.records import Ranking, Source, Track
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking.ordering import by_score
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.records import Quotation
from tests.builders import meeting_of, stored

MARKUP = '<img src=x onerror="alert(1)"></script> **b** [a](b) `c` &amp; {{ 7*7 }} \\'


def rows_of(lines):
    """Each line is "Name: words", or a row as `meeting_of` takes it."""
    return [
        (10 * n + 1, 10 * n + 5, *line.split(": ", 1)) if isinstance(line, str) else line
        for n, line in enumerate(lines)
    ]


class Folder:
    def __init__(self, root, capsys=None):
        self.root, self.capsys = root, capsys
        self.archive = layout.Folder(storage.absolute(str(root)))
        self.archive.mark()

    def add(
        self,
        id,
        lines,
        chosen=(0,),
        decisions=(),
        actions=(),
        about=None,
        formats=(),
        recording=None,
        **fields,
    ):
        """`chosen` is in order of rank, and the other lines follow in order of time."""
        rows = rows_of(lines)
        transcript = File(
            f"/in/{id}.csv", 1, str(hash(repr(rows))), modified=1767268800
        )  # 1 Jan 2026
        tracks = (Track(stored(recording)),) if recording else ()
        fields = {"date": "2026-03-02", **fields}
        meeting = meeting_of(rows, Source(id, f"/in/{id}", tracks, transcript, **fields))
        meeting = replace(meeting, audio_seconds=rows[-1][1] + 1 if recording else None)
        scores = -np.arange(len(rows), dtype=float)
        scores[list(chosen)] = np.arange(len(chosen), 0, -1)
        ranking = Ranking(scores, by_score(scores))
        summary = compose(meeting, ranking, Settings(formats=formats), scores > 0)
        decisions, actions = (
            tuple(Quotation((row,), *rows[row]) for row in kind) for kind in (decisions, actions)
        )
        summary = replace(summary, about=about, decisions=decisions, actions=actions)
        Publish(Run(self.archive, summary.settings)).process(summary)
        return self

    def remove(self, id):
        remove(self.archive, id)
        return self

    def refresh(self):
        refresh_index(self.archive)
        return self

    def run(self, command, *arguments):
        self.capsys.readouterr()
        assert cli.run([command, str(self.root), *map(str, arguments)]) == 0
        return self.capsys.readouterr()

    def hits(self, *arguments):
        return list(map(json.loads, self.run("search", "--json", *arguments).out.splitlines()))

    def found(self, *arguments):
        return [hit["text"] for hit in self.hits(*arguments)]

    def index_files(self):
        files = storage.list_files(self.archive.path("search"))
        return {file.name: storage.read_bytes(file.path) for file in files}

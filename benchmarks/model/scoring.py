"""The figures of one summary, and their means over each corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean

from prosum.transforms.core.records import Mask
from prosum.transforms.core.settings import Budget
from prosum.transforms.research.evaluation.formatting import table
from prosum.transforms.summary.quality import share_chosen, share_touched
from training.ranker.conditions import Example

BUDGET = Budget("ratio", 0.16)
Figures = Mapping[str, float | None]
Tables = Iterator[tuple[str, str]]


def figures_of(example: Example, selected: Mask) -> Figures:
    """Precision counts words even when the input hides them, and the budget is in time."""
    labels = example.meeting.labels
    return {
        "Word precision": share_chosen(example.words, example.targets, selected),
        "Decisions touched": share_touched(labels.decisions or (), selected),
        "Actions touched": share_touched(labels.actions or (), selected),
    }


class Tally:
    def __init__(self) -> None:
        self._rows = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))

    def add(self, row: str, corpus: str, figures: Figures) -> None:
        for column, value in figures.items():
            if value is not None:
                self._rows[row][column][corpus].append(value)

    def means(self, row: str, column: str) -> list[float]:
        return [fmean(values) for _, values in sorted(self._rows[row][column].items())][::-1]

    def table(self, title: str, columns: Iterable[str]) -> str:
        """In percent, ICSI before AMI. It has the rows for which the first column is defined."""
        columns = list(columns)
        rows = [
            [
                row,
                *(" / ".join(f"{100 * mean:.1f}" for mean in self.means(row, c)) for c in columns),
            ]
            for row in self._rows
            if self.means(row, columns[0])
        ]
        return table([title, *columns], rows)

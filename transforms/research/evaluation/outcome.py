"""A whole evaluation: every meeting's result, and what its reader must be told."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from prosum.transforms.core.records import Failure
from prosum.transforms.core.wording import counted
from prosum.transforms.research.evaluation.experiment import Experiment, Result
from prosum.transforms.research.evaluation.scores import METRICS, Scores

_SCHEMA = pa.schema(
    [("meeting", pa.string()), ("ranker", pa.string())]
    + [(name, pa.float64()) for name in ("ratio", *METRICS)]
)


class Outcome:
    def __init__(self, experiment: Experiment, parts: Sequence[Result | Failure]) -> None:
        self.experiment = experiment
        self.results = sorted(
            (part for part in parts if isinstance(part, Result)), key=lambda part: part.meeting
        )
        failed = [part for part in parts if isinstance(part, Failure)]
        self._strays = sorted(f.file.rpartition("/")[2] for f in failed if f.kind == "stray")
        # (meeting, cause)
        self.failures = sorted(
            [(failure.id, failure.cause) for failure in failed if failure.kind != "stray"]
            + [
                (result.meeting, f"{ranker}: {cause}")
                for result in self.results
                for ranker, cause in result.refusals.items()
            ]
        )
        rows = [row for result in self.results for row in result.rows]
        self.scores = Scores(rows)
        # Those with scores. The table leaves out any yardstick that was not asked for.
        self.rankers = [name for name in experiment.with_yardsticks if name in self.scores.rankers]
        asked_for = [row for row in rows if row["ranker"] in experiment.rankers]
        self.table = pa.Table.from_pylist(asked_for, _SCHEMA)

    @property
    def feature_weights(self) -> dict[str, float]:
        """The walk's prosody nodes by mean score, over the meetings that have the commonest set."""
        walks = [result.feature_weights for result in self.results if result.feature_weights]
        if not walks:
            return {}
        [(nodes, count)] = Counter(map(frozenset, walks)).most_common(1)
        alike = [walk for walk in walks if set(walk) == nodes]
        means = {node: sum(walk[node] for walk in alike) / count for node in sorted(nodes)}
        return dict(sorted(means.items(), key=lambda pair: -pair[1]))

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._strays:
            notes.append(f"Passed over, as not transcripts: {', '.join(self._strays)}.")
        scored = sum(bool(result.rows) for result in self.results)
        if unlabelled := len(self.results) - scored:
            notes.append(f"Not scored, for want of labels: {counted(unlabelled, 'meeting')}.")
        if partial := scored - len(self.scores.meetings):
            notes.append(
                f"The means leave out {counted(partial, 'meeting')} that a ranker could not rank."
            )
        seen = Counter(ranker for result in self.results for ranker in result.trained_on_it)
        notes += [
            f"{ranker} was trained on {count} of these meetings, so its scores are too high."
            for ranker, count in seen.items()
        ]
        return notes

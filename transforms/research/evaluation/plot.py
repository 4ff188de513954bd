"""Quality against budget, as an SVG with a panel for each metric."""

import io
from collections.abc import Sequence
from typing import Any

from prosum.transforms.core.wording import plain
from prosum.transforms.research.evaluation.experiment import YARDSTICKS
from prosum.transforms.research.evaluation.scores import METRICS, Scores

_PLOTTED = ("word_precision", "rouge1_f", "mean_relevance")  # the first two that are defined
_YARDSTICK_DASHES = dict(zip(YARDSTICKS, (":", "--", "-."), strict=True))
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
# Names stay text, and the same scores give the same bytes.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "prosum", "text.parse_math": False}


def render_plot(scores: Scores, rankers: Sequence[str]) -> bytes:
    import matplotlib  # of the research extra

    with matplotlib.rc_context(_STYLE):
        return _drawn(scores, rankers)


def _drawn(scores: Scores, rankers: Sequence[str]) -> bytes:
    from matplotlib.figure import Figure

    metrics = [metric for metric in _PLOTTED if scores.count(metric)][:2]
    figure = Figure((2 + 4 * len(metrics), 4), layout="constrained")
    figure.suptitle("Quality against budget, with 95% confidence intervals")
    for place, metric in enumerate(metrics, 1):
        unit, scale = ("", 1) if metric == "mean_relevance" else (", %", 100)
        axes = figure.add_subplot(1, len(metrics), place, xlabel="Budget, %")
        axes.set_title(METRICS[metric] + unit)
        axes.set_prop_cycle(color=_COLOURS)
        axes.grid(axis="y", color="#e0e0e0")
        for name in rankers:
            line = {r: found for r in scores.ratios if (found := scores.mean(name, metric, r))}
            axes.errorbar(
                [100 * ratio for ratio in line],
                [scale * point.mean for point in line.values()],
                [scale * (point.margin or 0) for point in line.values()],
                marker=".",
                elinewidth=0.5,
                label=plain(name) if place == 1 else None,
                linestyle=_YARDSTICK_DASHES.get(name, "-"),
                color="#666666" if name in YARDSTICKS else None,
            )
    figure.legend(loc="outside right center", frameon=False)
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()

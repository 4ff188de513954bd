"""The walk's normalizations, on imported corpora.

Run as `python -m benchmarks.method ICSI AMI`, each a folder written by `prosum import`.
"""

import sys

from benchmarks.model.scoring import BUDGET, Tally
from prosum.transforms.core.settings import NORMALIZATIONS, Settings
from prosum.transforms.summary.quality import word_precision
from prosum.transforms.summary.steps import choose
from training.ranker.corpus import read_corpus

RANKERS = {
    "Longest": Settings(BUDGET, "longest"),
    "Walk, not normalized": Settings(BUDGET, "walk", normalize=()),
    **{f"Walk, by {kind}": Settings(BUDGET, "walk", normalize=(kind,)) for kind in NORMALIZATIONS},
}


def main(icsi: str, ami: str) -> None:
    tally = Tally()
    for labelled in read_corpus("icsi", icsi) + read_corpus("ami", ami):
        for name, settings in () if labelled.is_test else RANKERS.items():
            precision = word_precision(labelled.meeting, choose(labelled.meeting, settings).wanted)
            tally.add(name, labelled.corpus, {"Word precision at 16%": precision})
    print(tally.table("Ranker", ["Word precision at 16%"]))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Fit the weights of text/openings.py, and print them.

Run as `python -m training.topics TABLES...`, each a folder written by `prosum import`.
It reads QMSum's training meetings, and the corpora's that are in neither's held-out sets.
"""

import sys

import numpy as np
from sklearn.linear_model import LogisticRegression

from prosum.transforms.research.corpora.splits import TEST_MEETINGS
from prosum.transforms.text.openings import signs
from training.topics.qmsum import Marked, read_qmsum
from training.topics.targets import corpus_meetings


def opening_weights(groups: list[list[Marked]]) -> dict[str, float]:
    """Each group counts the same: QMSum has no silences, and marks topics only between turns."""
    meetings = [(marked, 1 / len(group)) for group in groups for marked in group]
    columns = [signs(marked.meeting) for marked, _ in meetings]
    fitted = LogisticRegression(C=1000).fit(
        np.vstack([np.column_stack(list(each.values())) for each in columns]),
        np.concatenate([np.diff(marked.codes, prepend=0) > 0 for marked, _ in meetings]),
        np.concatenate([np.full(len(marked.codes), weight) for marked, weight in meetings]),
    )
    return dict(zip(columns[0], fitted.coef_[0].round(2).tolist(), strict=True))


def main(folders: list[str]) -> None:
    training = read_qmsum("train")
    held_out = {*TEST_MEETINGS, *(marked.meeting.source.id for marked in read_qmsum("val"))}
    timed = corpus_meetings(folders, lambda name: name not in held_out)
    print(opening_weights([training, timed]))


if __name__ == "__main__":
    main(sys.argv[1:])

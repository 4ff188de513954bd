"""Fit the weights of text/openings.py and text/subjects.py, and print them.

Run as `python -m training.topics TABLES...`, each a folder written by `prosum import`.
It reads QMSum's training meetings, and the corpora's that are in neither's held-out sets.
"""

import sys
from collections import Counter
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from prosum.transforms.research.corpora.splits import TEST_MEETINGS
from prosum.transforms.text.openings import signs
from prosum.transforms.text.subjects import Subjects
from training.topics.qmsum import Marked, read_qmsum
from training.topics.targets import corpus_meetings, overlap, shown_by, title_stems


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


def subject_weights(meetings: list[Marked]) -> dict[str, float]:
    """A softmax over each topic's phrases, towards those most like its title."""
    topics_in = Counter(marked.domain for marked in meetings for _ in marked.titles)
    rows, targets, topics = [], [], []
    for marked in meetings:
        subjects = Subjects(marked.meeting, shown_by(marked.meeting, "longest"))
        for title, (first, last) in zip(marked.titles, pairwise(marked.edges), strict=True):
            described = subjects.described(first, last)
            wanted = title_stems(title)
            fits = np.array([overlap(set(shown[0].stems), wanted) for shown, _ in described])
            if fits.any():
                rows += [features for _, features in described]
                targets += list(fits**3 / (fits**3).sum() * fits.max() / topics_in[marked.domain])
                topics += [topics[-1] + 1 if topics else 0] * len(fits)
    inputs, target = np.array([list(row.values()) for row in rows], dtype=float), np.array(targets)
    totals = np.bincount(topics, target)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights
        sums = np.bincount(topics, np.exp(scores))
        value = totals @ np.log(sums) - target @ scores + 0.002 * weights @ weights
        return value, (np.exp(scores) * (totals / sums)[topics] - target) @ inputs + 0.004 * weights

    fitted = minimize(loss, np.zeros(inputs.shape[1]), jac=True).x
    return dict(zip(rows[0], fitted.round(2).tolist(), strict=True))


def main(folders: list[str]) -> None:
    training = read_qmsum("train")
    held_out = {*TEST_MEETINGS, *(marked.meeting.source.id for marked in read_qmsum("val"))}
    timed = corpus_meetings(folders, lambda name: name not in held_out)
    print("openings:", opening_weights([training, timed]))
    print("subjects:", subject_weights(training))


if __name__ == "__main__":
    main(sys.argv[1:])

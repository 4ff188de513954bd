"""Rebuild the bundled grader of statements, in place, and print how well it carries over."""

import argparse
import csv
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from prosum.transforms.core.records import Floats, Meeting
from prosum.transforms.core.words import tokens
from prosum.transforms.ranking.neural.grading import BUNDLED_GRADER, signs_of
from prosum.transforms.summary.statements import statements
from training.outcomes.calls import read_calls
from training.ranker.synthetic import WRITTEN, read_synthetic
from training.topics.qmsum import read_qmsum

GRADES = Path(__file__).with_name("grades.tsv")
_PENALTY = 2000
_CLEAR = 2


def checksum(text: str) -> str:
    return f"{zlib.crc32(' '.join(tokens(text)).encode()):08x}"


def meetings(calls: str) -> Iterator[tuple[str, Meeting]]:
    """Each with its group."""
    for call in read_calls(calls):
        yield call.fold, call.meeting
    yield from ((each.domain, each.meeting) for each in read_qmsum("train"))
    yield from (("synthetic", each.meeting) for each in read_synthetic(WRITTEN))


def fit(signs: Floats, grades: Floats) -> Floats:
    """The last sign is the constant."""
    spreads = signs[:, :-1].std(axis=0)
    model = Ridge(_PENALTY).fit(signs[:, :-1] / spreads, grades)
    return np.append(model.coef_ / spreads, model.intercept_)


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.points", description=__doc__)
    parser.add_argument("calls", help="the folder of the calls' series")
    with GRADES.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    given = {(row["meeting"], row["checksum"]): int(row["grade"]) for row in rows}
    found = [
        (group, signs_of(tokens(text)), given.pop(key))
        for group, meeting in meetings(parser.parse_args().calls)
        for _, text in statements(meeting)
        if (key := (meeting.source.id, checksum(text))) in given
    ]
    print(f"{len(found)} of the {len(rows)} graded statements were found")
    groups, signs, grades = map(np.array, zip(*found, strict=True))
    print("| Held out | Statements | AUC for a grade of 2 or more |")
    for group in np.unique(groups):
        own = groups == group
        area = roc_auc_score(grades[own] >= _CLEAR, signs[own] @ fit(signs[~own], grades[~own]))
        print(f"| {group} | {own.sum()} | {area:.2f} |")
    np.save(str(BUNDLED_GRADER), fit(signs, grades).astype(np.float32))


if __name__ == "__main__":
    main()

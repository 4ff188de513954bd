"""The lists and the shortlist on real calls, against their published notes.

Run as `python -m benchmarks.calls CALLS`, on a folder of SERIES/CALL/transcript.vtt and notes.json.
It scores the test series. With --tune it tries thresholds on the training series instead, each
scored by a finder that has not seen it; that needs --icsi and --ami.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from prosum.transforms.core.records import Ranking
from prosum.transforms.core.settings import Budget, Settings
from prosum.transforms.ranking import rank
from prosum.transforms.ranking.auto import ranking_from
from prosum.transforms.ranking.shortlist import shortlist_order
from prosum.transforms.summary.budget import select
from prosum.transforms.summary.outcomes import THRESHOLDS, Outcomes, Thresholds, find_outcomes
from training.outcomes.calls import KINDS, Call, marks_of, read_calls, rows_at, rows_of
from training.outcomes.recipe import held_out_finders, other_lessons

NEAR = 30.0  # seconds
SHORTLIST = Budget("ratio", 0.3)
SHARES = {
    "Published outcomes whose very line is in the best 30% of the words": ("held", "published"),
    "Listed decisions near a published outcome": ("decision near", "decision listed"),
    "Listed next steps near a published outcome": ("action near", "action listed"),
    "Published decisions near a listed one": ("decision found", "decision published"),
    "Published actions near a listed one": ("action found", "action published"),
    # The test series have no marks.
    "Listed decisions that are marked": ("decision marked", "decision judged"),
    "Listed decisions that are marked as clear": ("decision clear", "decision judged"),
    "Listed next steps that are marked": ("action marked", "action judged"),
    "Listed next steps that are marked as clear": ("action clear", "action judged"),
}


def tally(call: Call, ranking: Ranking, outcomes: Outcomes, is_marked: bool) -> Counter[str]:
    meeting, times = call.meeting, np.concatenate(call.published)
    held = select(meeting, shortlist_order(meeting, ranking), SHORTLIST)[rows_at(meeting, times)]
    counts = Counter(held=int(held.sum()), published=len(held))
    for kind, listed, published in zip(KINDS, outcomes, call.published, strict=True):
        spans = np.reshape([(each.start - NEAR, each.end + NEAR) for each in listed], (-1, 2))
        near, own = ((spans[:, :1] <= at) & (at <= spans[:, 1:]) for at in (times, published))
        counts[f"{kind} listed"], counts[f"{kind} near"] = len(listed), int(near.any(1).sum())
        counts[f"{kind} published"], counts[f"{kind} found"] = len(published), int(own.any(0).sum())
        marks = [(m, set(rows_of(meeting, m))) for m in marks_of(meeting) if m.kind == kind]
        for each in listed if is_marked else ():
            met = [mark.is_clear for mark, rows in marks if not rows.isdisjoint(each.indices)]
            counts.update({f"{kind} judged": 1, f"{kind} marked": int(bool(met))})
            counts[f"{kind} clear"] += any(met)
    return counts


def report(ranked: Iterable[tuple[Call, Ranking]], thresholds: Thresholds, is_marked: bool) -> None:
    total = Counter[str]()
    for call, ranking in ranked:
        total += tally(call, ranking, find_outcomes(call.meeting, ranking, thresholds), is_marked)
    print(f"\n| {thresholds} | |\n| --- | --- |")
    for title, (part, whole) in SHARES.items():
        if total[whole]:
            print(f"| {title} | {total[part] / total[whole]:.0%} of {total[whole]} |")


def _held_out(arguments: argparse.Namespace) -> Iterator[tuple[Call, Ranking]]:
    others = other_lessons(arguments.icsi, arguments.ami)
    for call, evidence, finder in held_out_finders(read_calls(arguments.calls), others):
        yield call, ranking_from(call.meeting, evidence, finder, Settings())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls")
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--icsi")
    parser.add_argument("--ami")
    arguments = parser.parse_args()
    if not arguments.tune:
        calls = read_calls(arguments.calls, test=True)
        report(((call, rank(call.meeting, Settings())) for call in calls), THRESHOLDS, False)
    elif arguments.icsi and arguments.ami:
        ranked = list(_held_out(arguments))
        for step in (-0.1, -0.05, 0, 0.05, 0.1):
            tried = Thresholds(*(round(each + step, 2) for each in THRESHOLDS[:2]))
            report(ranked, tried, True)
    else:
        parser.error("--tune needs --icsi and --ami")


if __name__ == "__main__":
    main()

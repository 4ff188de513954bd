"""The lists of decisions and next steps, as they are shown, against the meetings' labels.

Run as `python -m benchmarks.outcomes ICSI_TABLES AMI_TABLES`, on folders that `prosum import`
wrote. It scores the corpora's test meetings and half of the synthetic meetings in meetings/check.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from prosum.transforms.core.records import Meeting, Ranking
from prosum.transforms.core.settings import Settings
from prosum.transforms.ranking import rank
from prosum.transforms.research.corpora.splits import split_of
from prosum.transforms.summary.outcomes import THRESHOLDS, Outcomes, Thresholds, find_outcomes
from training.ranker.corpus import read_corpus
from training.ranker.synthetic import read_synthetic

CHECK = Path(__file__).with_name("meetings") / "check"
Ranked = list[tuple[Meeting, Ranking]]


def tally(meeting: Meeting, outcomes: Outcomes) -> Counter[str]:
    """A quotation is right if it holds an utterance that is linked to an outcome of its kind."""
    links = [getattr(meeting.labels, kind) or [()] * len(meeting) for kind in Outcomes._fields]
    counts = Counter[str]()
    for kind, quotations, linked in zip(Outcomes._fields, outcomes, links, strict=True):
        touched: set[str] = set()
        for quotation in quotations:
            own = {name for row in quotation.indices for name in linked[row]}
            counts[f"{kind} shown"] += 1
            counts[f"{kind} right"] += bool(own)
            counts["any outcome"] += any(each[row] for each in links for row in quotation.indices)
            counts["repeats"] += bool(own) and own <= touched
            touched |= own
        counts[f"{kind} touched"] = len(touched)
        counts[f"{kind} labelled"] = len(set().union(*linked))
    counts["shown"] = sum(map(len, outcomes))
    if not counts["decisions labelled"] + counts["actions labelled"]:
        counts.update({"with none": 1, "false": counts["shown"], "misled": counts["shown"] > 0})
    return counts


def cells(ranked: Ranked, thresholds: Thresholds) -> dict[str, str]:
    tallies = (tally(m, find_outcomes(m, ranking, thresholds)) for m, ranking in ranked)
    total = sum(tallies, Counter[str]())

    def share(part: str, whole: str, judged: str = "shown") -> str:
        is_defined = total[whole] and total[judged]
        return f"{total[part] / total[whole]:.0%} of {total[whole]}" if is_defined else ""

    return {
        "Decisions shown that are right": share(
            "decisions right", "decisions shown", "decisions labelled"
        ),
        "Decisions found": share("decisions touched", "decisions labelled"),
        "Next steps shown that are right": share(
            "actions right", "actions shown", "actions labelled"
        ),
        "Next steps found": share("actions touched", "actions labelled"),
        "Quotations that hold an outcome of either kind": share("any outcome", "shown"),
        "Quotations that repeat an earlier one": share("repeats", "shown"),
        "Meetings with no outcome that show one": share("misled", "with none"),
    }


def print_table(groups: dict[str, Ranked], thresholds: Thresholds) -> None:
    columns = [cells(ranked, thresholds) for ranked in groups.values()]
    print(f"\n| {thresholds} |", *(f"{name} ({len(own)}) |" for name, own in groups.items()))
    print("| --- |" + " --- |" * len(groups))
    for row in columns[0]:
        print(f"| {row} |", *(f"{column[row]} |" for column in columns))


def ranked(meetings: Iterable[Meeting]) -> Ranked:
    return [(meeting, rank(meeting, Settings())) for meeting in meetings]


def meetings_for(icsi: str, ami: str) -> dict[str, Ranked]:
    groups = {
        name: ranked(
            each.meeting for each in read_corpus(name, folder) if split_of(each.name) == "test"
        )
        for name, folder in (("ICSI", icsi), ("AMI", ami))
    }
    written = read_synthetic(str(CHECK))[1::2]
    groups["Synthetic"] = ranked(each.meeting for each in written)
    groups["Synthetic, unpunctuated"] = ranked(
        each.example("unpunctuated").meeting for each in written
    )
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icsi")
    parser.add_argument("ami")
    arguments = parser.parse_args()
    groups = meetings_for(arguments.icsi, arguments.ami)
    print_table(groups, THRESHOLDS)


if __name__ == "__main__":
    main()

"""Score boundaries and headings on QMSum's validation meetings and the corpora's test meetings.

Run as `python -m benchmarks.topics TABLES...`, each a folder written by `prosum import`.
"""

import sys
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean

import numpy as np

from benchmarks.topics.scoring import NEAR_SECONDS, boundary_f1, pk
from prosum.transforms.core.records import Indices, Mask, Meeting
from prosum.transforms.core.settings import Settings
from prosum.transforms.research.corpora.splits import TEST_MEETINGS
from prosum.transforms.summary.composing import compose
from prosum.transforms.summary.sections import name_topics
from prosum.transforms.summary.steps import choose
from prosum.transforms.text.boundaries import find_topics
from prosum.transforms.text.terms import content_words, idf_of
from training.topics.qmsum import Marked, read_qmsum
from training.topics.targets import corpus_meetings, overlap, title_stems, without


def equal_lengths(meeting: Meeting) -> Indices:
    return np.arange(len(meeting)) * (find_topics(meeting)[-1] + 1) // len(meeting)


SEGMENTERS: dict[str, Callable[[Meeting], Indices]] = {
    "Found": find_topics,
    "Found without the words": lambda meeting: find_topics(without(meeting, "text")),
    "Equal lengths, as many as found": equal_lengths,
    "No boundary": lambda meeting: np.zeros(len(meeting), dtype=int),
}


def keywords(marked: Marked, shown: Mask) -> list[str]:
    """The baseline: each topic's three shown words with the highest TF-IDF."""
    idf, said, titles = idf_of(marked.meeting), marked.meeting.tokens, []
    for first, last in pairwise(marked.edges):
        counts = Counter(word for words in said[first:last] for word in content_words(words))
        offered = {word for row in range(first, last) if shown[row] for word in said[row]}
        best = sorted(sorted(offered), key=lambda word: -counts[word] * idf[word])
        titles.append(" ".join(best[:3]))
    return titles


def heading_scores(marked: Marked) -> dict[str, list[float]]:
    choice = choose(marked.meeting, Settings())
    summary = compose(marked.meeting, choice.ranking, Settings(), choice.wanted)
    on_true = name_topics(marked.meeting, marked.codes, summary.shown)[1]
    nearest = [
        np.bincount(summary.section_codes[first:last]).argmax()
        for first, last in pairwise(marked.edges)
    ]
    titles = {
        "Headings, given people's boundaries": [section.title for section in on_true],
        "Three words by TF-IDF, given the same": keywords(marked, summary.shown),
        "Headings as shown, of the section that overlaps most": [
            summary.sections[place].title for place in nearest
        ],
    }
    true = list(map(title_stems, marked.titles))
    return {name: list(map(overlap, map(title_stems, own), true)) for name, own in titles.items()}


def print_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    lines = [[title, *columns], ["---"] * (len(columns) + 1)]
    lines += [[name, *cells] for name, cells in rows.items()]
    print("", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")


def main(folders: list[str]) -> None:
    validation = read_qmsum("val")
    domains = {
        domain: [marked for marked in validation if marked.domain == domain]
        for domain in ("AMI", "ICSI", "Committees")
    }
    groups = {**domains, "Timed": corpus_meetings(folders, TEST_MEETINGS.__contains__)}

    def cell(group: list[Marked], find: Callable[[Meeting], Indices]) -> str:
        found = [find(marked.meeting) for marked in group]
        return " / ".join(f"{fmean(map(score, group, found)):.2f}" for score in (pk, boundary_f1))

    print_table(
        f"Pk / F1 within {NEAR_SECONDS} s",
        [f"{name} ({len(group)})" for name, group in groups.items()],
        {name: [cell(each, find) for each in groups.values()] for name, find in SEGMENTERS.items()},
    )
    scores = [list(map(heading_scores, group)) for group in domains.values()]
    print_table(
        "F1 against people's titles",
        list(domains),
        {
            name: [f"{fmean(s for own in group for s in own[name]):.2f}" for group in scores]
            for name in scores[0][0]
        },
    )


if __name__ == "__main__":
    main(sys.argv[1:])

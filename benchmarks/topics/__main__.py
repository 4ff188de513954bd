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
from training.topics.targets import corpus_meetings, title_stems, without


def equal_lengths(meeting: Meeting) -> Indices:
    return np.arange(len(meeting)) * (find_topics(meeting)[-1] + 1) // len(meeting)


SEGMENTERS: dict[str, Callable[[Meeting], Indices]] = {
    "Found": find_topics,
    "Found without the words": lambda meeting: find_topics(without(meeting, "text")),
    "Equal lengths, as many as found": equal_lengths,
    "No boundary": lambda meeting: np.zeros(len(meeting), dtype=int),
}


def keywords(marked: Marked, shown: Mask) -> list[str]:
    """The baseline: each topic's two shown words with the highest TF-IDF."""
    idf, said, titles = idf_of(marked.meeting), marked.meeting.tokens, []
    for first, last in pairwise(marked.edges):
        counts = Counter(word for words in said[first:last] for word in content_words(words))
        offered = {word for row in range(first, last) if shown[row] for word in said[row]}
        best = sorted(sorted(offered), key=lambda word: -counts[word] * idf[word])
        titles.append(" ".join(best[:2]))
    return titles


def heading_scores(marked: Marked) -> dict[str, list[bool | None]]:
    """For each of people's topics, whether its heading shares a word with their title."""
    choice = choose(marked.meeting, Settings())
    shown = compose(marked.meeting, choice.ranking, Settings(), choice.wanted).shown
    titles = {
        "Headings": [each.title for each in name_topics(marked.meeting, marked.codes, shown)[1]],
        "Two words by TF-IDF": keywords(marked, shown),
    }
    return {
        name: [
            bool(title_stems(title) & title_stems(true)) if title else None
            for title, true in zip(own, marked.titles, strict=True)
        ]
        for name, own in titles.items()
    }


def headed(scores: list[bool | None]) -> str:
    given = [score for score in scores if score is not None]
    return f"{len(given)} of {len(scores)} / {sum(given)}"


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
        "Topics with a heading / that share a word with people's title",
        list(domains),
        {
            name: [headed([s for own in group for s in own[name]]) for group in scores]
            for name in scores[0][0]
        },
    )


if __name__ == "__main__":
    main(sys.argv[1:])

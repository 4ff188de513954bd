"""`prosum digest --about` on QMSum's queries (Zhong et al. 2021), whose answers people marked.

    python -m benchmarks.subjects FOLDER [val|train]

The meetings are summarized into FOLDER with the default settings, a row for each sentence. QMSum
has no times, so every word is given 0.4 s.
"""

import csv
import json
import re
import sys
import tarfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks import command
from benchmarks.common import audio_folder
from prosum.transforms import storage
from prosum.transforms.archive.digest.composing import digest
from prosum.transforms.archive.digest.subject import COMMON
from prosum.transforms.archive.layout import Folder
from prosum.transforms.archive.search.filters import Filters
from prosum.transforms.archive.search.terms import terms
from prosum.transforms.core.settings import Budget
from prosum.transforms.text.language import stem
from prosum.transforms.text.sentences import sentence_starts

SECONDS_PER_WORD, SMOOTHED_WORDS = 0.4, 250


def qmsum(split: str) -> dict[str, dict]:
    with tarfile.open(audio_folder().parent / "qmsum.tar.xz") as archive:
        members = (member for member in archive if f"/{split}/" in member.name and member.isfile())
        return {Path(each.name).stem: json.load(archive.extractfile(each)) for each in members}


def sentences(meeting: dict) -> list[tuple[int, str, str]]:
    """(turn, speaker, text), without marks such as {vocalsound}, or spaces before punctuation."""
    found = []
    for number, turn in enumerate(meeting["meeting_transcripts"]):
        text = re.sub(r" (?=[,.?!])", "", " ".join(re.sub(r"{\w+}", "", turn["content"]).split()))
        for start, end in pairwise([0, *sentence_starts(text), len(text)]):
            if re.search(r"\w", sentence := text[start:end].strip()):
                found.append((number, turn["speaker"], sentence))
    return found


def write_table(path: Path, meeting: dict) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        table, said = csv.writer(file), 0
        table.writerow(["start", "end", "speaker", "text"])
        for _, speaker, text in sentences(meeting):
            start, said = said, said + len(text.split())
            times = (f"{words * SECONDS_PER_WORD:.1f}" for words in (start, said))
            table.writerow([*times, speaker, text])


def bm25(turns: list[Counter], sizes: np.ndarray, query: str) -> np.ndarray:
    scores = np.zeros(len(turns))
    for root in {stem(term, "english") for term in terms(query) if term not in COMMON}:
        counts = np.array([turn[root] for turn in turns])
        holding = np.count_nonzero(counts)
        rarity = np.log(1 + (len(turns) - holding + 0.5) / (holding + 0.5))
        scores += rarity * counts * 2.2 / (counts + 1.2 * (0.25 + 0.75 * sizes / sizes.mean()))
    return scores


def results(archive: Folder, name: str, meeting: dict) -> list[dict[str, tuple[float, ...]]]:
    """For each query and method: the relevant words in a sixth, all of them, and precision."""
    rows = sentences(meeting)
    turn_of_word = np.repeat([row[0] for row in rows], [len(row[2].split()) for row in rows])
    sizes = np.bincount(turn_of_word, minlength=len(meeting["meeting_transcripts"]))
    turns = [Counter() for _ in sizes]
    for turn, _, text in rows:
        turns[turn].update(stem(term, "english") for term in terms(text))
    middles = sizes.cumsum() - sizes / 2
    smoothing = np.exp(-np.abs(middles[:, None] - middles) / SMOOTHED_WORDS)

    def digested(query: str, budget: Budget) -> np.ndarray:
        taken = np.zeros(len(turn_of_word), bool)
        for point in digest(archive, Filters(meetings=(name,)), query, budget).points:
            for each in point.utterances:
                taken[round(each.start / SECONDS_PER_WORD) : round(each.end / SECONDS_PER_WORD)] = 1
        return taken

    def best(scores: np.ndarray, words: float) -> np.ndarray:
        return np.argsort(-scores[turn_of_word], kind="stable").argsort() < words

    found = []
    for query in meeting["specific_query_list"]:
        text, is_relevant = query["query"], np.zeros(len(turn_of_word), bool)
        for first, last in query["relevant_text_span"]:
            is_relevant |= (int(first) <= turn_of_word) & (turn_of_word <= int(last))
        scores, budgets = bm25(turns, sizes, text), (sizes.sum() / 6, 200)
        choices = {
            "BM25": [best(scores, words) for words in budgets],
            "BM25, smoothed": [best(smoothing @ scores, words) for words in budgets],
            "digest": [
                digested(text, Budget("ratio", 1 / 6)),
                digested(text, Budget("words", 200)),
            ],
        }
        found.append(
            {
                method: (
                    is_relevant[sixth].sum(),
                    is_relevant.sum(),
                    is_relevant[short].sum() / max(short.sum(), 1),
                )
                for method, (sixth, short) in choices.items()
            }
        )
    return found


def main(folder: str, split: str = "val") -> None:
    meetings, inputs, output = qmsum(split), Path(folder, "in"), Path(folder, "out")
    if not output.exists():
        inputs.mkdir(parents=True, exist_ok=True)
        for name, meeting in meetings.items():
            write_table(inputs / f"{name}.csv", meeting)
        command.prosum("summarize", inputs, "--output", output, "--formats", "none")
    groups = defaultdict(list)
    for name, meeting in meetings.items():
        found = results(Folder(storage.absolute(str(output))), name, meeting)
        for group in ("all", "committees" if name[0].islower() else "AMI and ICSI"):
            groups[group] += found
    print("| Meetings | Queries | Method | Held in a sixth | Pooled | Precision at 200 words |")
    for group, found in sorted(groups.items()):
        for method in found[0]:
            held, relevant, precision = np.array([each[method] for each in found]).T
            shares = held / relevant
            error = shares.std(ddof=1) / len(shares) ** 0.5
            print(
                f"| {group} | {len(found)} | {method} | {shares.mean():.1%} ± {error:.1%} "
                f"| {held.sum() / relevant.sum():.1%} | {precision.mean():.1%} |"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

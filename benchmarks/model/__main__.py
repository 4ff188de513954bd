"""Measure the bundled model again, and rewrite the tables of docs/model.md.

Run as `python -m benchmarks.model ICSI AMI`, each a folder written by `prosum import`.
"""

import argparse
import gc
import re
from pathlib import Path

from benchmarks.model import inputs, parts, peers, speed
from prosum.transforms.research.corpora.splits import split_of
from training.ranker.corpus import read_corpus

CARD = Path(__file__).parents[2] / "docs" / "model.md"
# Each part's `tables` takes the meetings of its split and yields (name, Markdown) pairs.
PARTS = {
    "inputs": (inputs.tables, "test"),
    "peers": (peers.tables, "test"),
    "parts": (parts.tables, "development"),
    "speed": (speed.tables, "development"),
}


def rewrite(name: str, table: str) -> None:
    """Replace the table that follows the comment `<!-- name -->`."""
    place = re.compile(rf"(<!-- {name} -->\n\n)(\|.*\n)+")
    card, found = place.subn(lambda match: f"{match[1]}{table}\n", CARD.read_text("utf-8"))
    if not found:
        raise LookupError(f"{CARD} has no table marked <!-- {name} -->")
    CARD.write_text(card, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.model", description=__doc__)
    parser.add_argument("icsi")
    parser.add_argument("ami")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument(
        "--development", action="store_true", help="score no test meeting, and rewrite nothing"
    )
    arguments = parser.parse_args()
    gc.set_threshold(200_000)  # millions of small records, and no cycles
    meetings = read_corpus("icsi", arguments.icsi) + read_corpus("ami", arguments.ami)
    for part in arguments.only:
        tables, split = PARTS[part]
        split = "development" if arguments.development else split
        for name, table in tables([one for one in meetings if split_of(one.name) == split]):
            print(f"{name}\n\n{table}\n", flush=True)
            if not arguments.development:
                rewrite(name, table)


if __name__ == "__main__":
    main()

"""Rebuild the bundled word statistics: python -m training.word_statistics TABLES..."""

import argparse
from pathlib import Path

import numpy as np

from prosum.transforms import text
from prosum.transforms.research.corpora.splits import TEST_MEETINGS
from prosum.transforms.text.background import ASSET
from prosum.transforms.text.plsa import topic_counts
from prosum.transforms.text.stretches import spread, stretches
from training.tables import read_tables

# A word in fewer stretches is hardly less rare than one never seen, and most words are such.
FEWEST_STRETCHES = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", help="folders that `prosum import` wrote")
    documents = [
        stretch
        for folder in parser.parse_args().tables
        for meeting in read_tables(folder)
        if meeting.source.id not in TEST_MEETINGS
        for stretch in stretches(meeting)
    ]
    words, counts = topic_counts(documents)
    stretches_with = spread(documents)
    kept = [row for row, word in enumerate(words) if stretches_with[word] >= FEWEST_STRETCHES]
    asset = Path(text.__file__).with_name("assets") / ASSET
    np.savez_compressed(
        asset,
        stretches=len(documents),
        words=[words[row] for row in kept],
        spread=[stretches_with[words[row]] for row in kept],
        topic_counts=counts[kept].round(1).astype(np.float16),
    )
    print(f"{len(kept)} words from {len(documents)} stretches, in {asset.stat().st_size} bytes")


if __name__ == "__main__":
    main()

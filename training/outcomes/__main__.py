"""Rebuild the bundled finder of decisions and next steps, in place."""

import argparse
import sys
from pathlib import Path

from prosum.transforms.core.errors import ProsumError
from prosum.transforms.ranking.neural.chances import BUNDLED_FINDER
from training.outcomes.calls import read_calls
from training.outcomes.fitting import to_bytes
from training.outcomes.recipe import other_lessons, train_finder


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.outcomes", description=__doc__)
    parser.add_argument("calls", help="the folder of the calls' series")
    parser.add_argument("icsi", help="the folder of ICSI's tables")
    parser.add_argument("ami", help="the folder of AMI's tables")
    arguments = parser.parse_args()
    try:
        calls = read_calls(arguments.calls)
        finder = train_finder(calls, other_lessons(arguments.icsi, arguments.ami))
    except ProsumError as error:
        sys.exit(str(error))
    Path(str(BUNDLED_FINDER)).write_bytes(to_bytes(finder))
    print(f"wrote {BUNDLED_FINDER}")


if __name__ == "__main__":
    main()

"""`prosum digest`."""

import argparse

from prosum.archive import Archive
from prosum.cli import options
from prosum.cli.filters import add_filters, filters_of
from prosum.transforms.archive.digest.choosing import DEFAULT_BUDGET
from prosum.transforms.outputs.digest import for_terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_archive(parser)
    parser.add_argument("--about", metavar="TEXT", help="a subject or a question to follow")
    options.add_budget(parser, f"up to {DEFAULT_BUDGET.amount} words")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help=".md, .html or .json (default: the terminal)"
    )
    add_filters(parser)


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("digest", beam_arguments)
    chosen = {name: getattr(arguments, name) for name in ("ratio", "words", "seconds", "output")}
    made = Archive(arguments.folder).digest(arguments.about, **chosen, **filters_of(arguments))
    output = arguments.output
    print(for_terminal(made) if output is None else f"{output}: {' · '.join(made.facts)}")
    return 0

"""`prosum digest`."""

import argparse
from pathlib import PurePosixPath

from prosum.cli import options
from prosum.cli.filters import add_filters, filters_of
from prosum.transforms import storage
from prosum.transforms.archive.digest.choosing import DEFAULT_BUDGET
from prosum.transforms.archive.digest.composing import digest
from prosum.transforms.archive.layout import INDEX, MARKER, Archive
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.settings import budget_among
from prosum.transforms.outputs.digest import RENDERERS, UNSEALED, for_terminal
from prosum.transforms.storage.seals import check_replaceable

_KEPT_BY_RUNS = (INDEX, MARKER, "meetings", "search", "runs", "failures", "edits", "cache")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_archive(parser)
    parser.add_argument("--about", metavar="TEXT", help="a subject or a question to follow")
    options.add_budget(parser, f"up to {DEFAULT_BUDGET.amount} words")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help=".md, .html or .json (default: the terminal)"
    )
    add_filters(parser)


def _suffix(output: str, archive: Archive) -> str:
    suffix = PurePosixPath(output).suffix.lower()
    if suffix not in RENDERERS:
        raise UsageError(f"--output {output} does not end in {', '.join(RENDERERS)}")
    path = storage.absolute(output)
    if any(storage.is_beneath(path, archive.path(name)) for name in _KEPT_BY_RUNS):
        raise UsageError(f"--output {output} is among the archive's own files; choose another")
    check_replaceable(path, UNSEALED.fullmatch)
    return suffix


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("digest", beam_arguments)
    archive, output = options.archive_of(arguments), arguments.output
    suffix = None if output is None else _suffix(output, archive)
    budget = budget_among(vars(arguments))
    made = digest(archive, filters_of(arguments), arguments.about, budget, suffix == ".html")
    if suffix is None:
        print(for_terminal(made))
    else:
        storage.write_bytes(storage.absolute(output), RENDERERS[suffix](made))
        print(f"{output}: {' · '.join(made.facts)}")
    return 0

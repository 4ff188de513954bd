"""`prosum actions`."""

import argparse
import sys

from prosum.archive import Archive
from prosum.cli import options
from prosum.cli.filters import add_filters, filters_of
from prosum.transforms.core.wording import counted, plain
from prosum.transforms.outputs.actions import for_terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_archive(parser)
    parser.add_argument("--open", action="store_true", help="leave out those that are done")
    parser.add_argument("--owner", metavar="NAME", help="only what this person is to do")
    for option, meaning in (("--done", "tick this action off"), ("--reopen", "take that back")):
        parser.add_argument(option, action="append", default=[], metavar="ID", help=meaning)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help=".csv, .json or .md (default: the terminal)"
    )
    add_filters(parser)


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("actions", beam_arguments)
    archive, output = Archive(arguments.folder), arguments.output
    for id in (*arguments.done, *arguments.reopen):
        action = archive.mark_done(id, id in arguments.done)
        print(f"{'Done' if action.done else 'Open again'}: {plain(action.text)}")
    if (arguments.done or arguments.reopen) and output is None:
        return 0
    chosen = {name: getattr(arguments, name) for name in ("open", "owner", "output")}
    actions = archive.actions(**chosen, **filters_of(arguments))
    if output is not None:
        print(f"{output}: {counted(len(actions), 'action')}")
    elif actions:
        print(for_terminal(actions))
    else:
        print("No action is listed. prosum lists only those that it is sure of.", file=sys.stderr)
    return 0

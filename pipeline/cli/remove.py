"""`prosum remove`."""

import argparse

from prosum.archive import Archive
from prosum.cli import options
from prosum.transforms.core.wording import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Later runs pass over a removed meeting. Its own files are never touched."
    options.add_archive(parser)
    parser.add_argument("ids", nargs="+", metavar="ID")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--undo", action="store_true", help="let the next run summarize it again")
    mode.add_argument(
        "--forget", action="store_true", help="also delete its edits, and free its id"
    )


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("remove", beam_arguments)
    archive = Archive(arguments.folder)
    if arguments.undo:
        for meeting_id in archive.restore(*arguments.ids):
            print(f"The next run will summarize {plain(meeting_id)} again.")
    else:
        for meeting_id in archive.remove(*arguments.ids, forget=arguments.forget):
            print(f"Removed {plain(meeting_id)}.")
    return 0

"""`prosum people`."""

import argparse

from prosum.archive import Archive
from prosum.cli import options
from prosum.transforms.core.wording import length, plain
from prosum.transforms.speech.speakers.prints import MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`prosum edit DIR ID --remember NAME` adds someone."
    options.add_archive(parser)
    parser.add_argument(
        "--forget",
        metavar="NAME",
        action="append",
        default=[],
        help="delete their voice, and take back the names that it gave",
    )
    parser.add_argument(
        "--prune", action="store_true", help="delete a video that cannot be cut again without them"
    )


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("people", beam_arguments)
    archive = Archive(arguments.folder)
    if arguments.forget or arguments.prune:
        archive.forget(*arguments.forget, prune=arguments.prune)
        print("Their voice is deleted." if arguments.forget else "The names are up to date.")
        return 0
    people = archive.people()
    for name, seconds, meetings, model in people:
        outdated = "" if model == MODEL else f" (not used, as it is {model}'s: remember them again)"
        print(plain(f"{name}: {length(seconds)} of speech from {', '.join(meetings)}{outdated}"))
    if not people:
        print("No voice is stored.")
    return 0

"""`prosum mcp`."""

import argparse

from prosum.archive import Archive
from prosum.assistant import server_for
from prosum.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An assistant starts this command, and speaks to it on stdin and stdout."
    options.add_archive(parser)


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("mcp", beam_arguments)
    archive = Archive(arguments.folder)
    archive.meetings()  # a wrong folder is refused now, and not at the first question
    server_for(archive).run()
    return 0

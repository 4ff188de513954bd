"""The `prosum` command."""

import argparse
import os
import signal
import sys
from importlib import import_module
from types import FrameType

from prosum.cli.console import configure_logging
from prosum.transforms.core.errors import ProsumError, UsageError
from prosum.transforms.core.process import tune_process
from prosum.transforms.core.version import VERSION

# Each is a module of prosum.cli. Only the one that runs is imported.
_COMMANDS = {
    "everyday commands": {
        "summarize": "summarize recordings and transcripts",
        "serve": "read, play and correct an output folder in the browser",
        "search": "find what was said in an output folder",
        "digest": "make one summary of many meetings",
        "actions": "list what is owed, across meetings",
        "edit": "correct a meeting's summary",
        "people": "list or forget the voices that are remembered",
        "remove": "take meetings out of an output folder",
        "mcp": "let an assistant read an output folder",
    },
    "getting started": {
        "demo": "summarize the bundled synthetic meeting",
        "fetch": "download speech models ahead of time",
    },
    "research": {
        "import": "turn the ICSI or AMI corpus into utterance tables",
        "train": "fit a model on labelled meetings",
        "evaluate": "compare rankers on labelled meetings",
    },
}
_MODULES = {"import": "import_corpus"}


def _parser(command: str | None) -> argparse.ArgumentParser:
    lines = ["Finds the minutes of a meeting that matter, from how people speak."]
    parser = argparse.ArgumentParser(
        prog="prosum",
        usage="%(prog)s COMMAND ...",
        epilog="`prosum COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"prosum {VERSION}")
    # argparse cannot list commands in groups, so the description does.
    commands = parser.add_subparsers(
        prog="prosum", required=True, metavar="COMMAND", help=argparse.SUPPRESS
    )
    for heading, group in _COMMANDS.items():
        lines += ["", f"{heading}:"]
        for name, purpose in group.items():
            lines.append(f"  {name:12}{purpose}")
            description = f"{purpose[0].upper()}{purpose[1:]}."
            subparser = commands.add_parser(name, description=description, allow_abbrev=False)
            if name == command:
                module = import_module(f"prosum.cli.{_MODULES.get(name, name)}")
                module.add_arguments(subparser)
                subparser.add_argument("--verbose", action="store_true", help="show Beam's log")
                subparser.set_defaults(run=module.run, parser=subparser)
    parser.description = "\n".join(lines)
    return parser


def _stop(signal_number: int, frame: FrameType | None) -> None:
    # Every write is whole or absent, so there is nothing to wait for.
    erase_bar = "\r\x1b[K" if os.isatty(2) else ""
    os.write(2, f"{erase_bar}prosum: stopped; run it again to carry on from here\n".encode())
    os._exit(128 + signal_number)


def run(argv: list[str]) -> int:
    """Run a command and return its exit status."""
    try:
        arguments, beam_arguments = _parser(argv[0] if argv else None).parse_known_args(argv)
        configure_logging(arguments.verbose)
        return arguments.run(arguments, beam_arguments)
    except ProsumError as error:
        if "--verbose" in argv:
            raise
        print(f"prosum: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def main() -> None:
    signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file gets a code page, which lacks most of the world's letters.
        encoding = "utf-8" if os.name == "nt" else None
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # as in `--dry-run | head`
        os._exit(1)
    sys.exit(status)

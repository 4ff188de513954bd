"""`prosum demo`: summarizes the bundled synthetic meeting."""

import argparse
import shlex
from importlib.resources import files

from prosum.cli import main, options
from prosum.transforms import storage
from prosum.transforms.archive.layout import Folder

# Each copy of the sample: what it shows, and its files.
_COPIES = {
    "synthetic-meeting": ("A fictional meeting, spoken by synthetic voices", (".ogg", ".vtt")),
    "without-transcript": ("The same, from its sound alone", (".ogg",)),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Other options go to `prosum summarize`, such as --ratio 0.3."
    options.add_output(parser, meaning="default: ./%(default)s", default="demo-output")


def _set_out(stem: str, suffixes: tuple[str, ...]) -> None:
    """Copy the sample into the output folder, where the user can play it and try other options."""
    for suffix in suffixes:
        sample = files("prosum") / "assets" / f"sample{suffix}"
        if not storage.stat(stem + suffix):  # the user may have changed it, to see what happens
            storage.write_bytes(stem + suffix, sample.read_bytes())


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    Folder(storage.absolute(arguments.output)).check()
    for name, (heading, suffixes) in _COPIES.items():
        stem = storage.join(arguments.output, "sample", name)
        _set_out(storage.absolute(stem), suffixes)
        command = ["summarize", f"{stem}.ogg", "--output", arguments.output, *beam_arguments]
        print(f"{heading}:\nprosum {shlex.join(command)}\n", flush=True)
        if status := main.run([*command, "--verbose"] if arguments.verbose else command):
            return status
        print()
    return 0

"""`prosum fetch`."""

import argparse

from prosum.cli import options
from prosum.transforms.minutes.local.models import file_of, judges_folder
from prosum.transforms.speech.recognition.models import (
    ACCURATE,
    DETECTOR,
    ENGLISH,
    MULTILINGUAL,
    folder_of,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Models are kept below HF_HOME, where later runs find them with no network. "
        "Each one's folder is printed, and --asr-model takes it too."
    )
    parser.add_argument(
        "models",
        nargs="*",
        default=[ENGLISH, DETECTOR, ACCURATE, MULTILINGUAL],
        metavar="MODEL",
        help=f"as for --asr-model (default: all that --transcribe may need: {ENGLISH} for English, "
        f"{DETECTOR} to detect the language, {ACCURATE} for the lines that are shown, and "
        f"{MULTILINGUAL} for other languages), or writer for the models of --writer local",
    )


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("fetch", beam_arguments)
    for name in arguments.models:
        print(
            *([file_of(None), judges_folder()] if name == "writer" else [folder_of(name)]), sep="\n"
        )
    return 0

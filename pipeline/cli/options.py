"""Command-line options that several commands share."""

import argparse
from collections.abc import Callable, Sequence

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.extras import require
from prosum.transforms.core.settings import ENGINES, NORMALIZATIONS, Settings

Section = argparse._ActionsContainer  # a parser, or a group of its options


def names_from(known: Sequence[str]) -> Callable[[str], tuple[str, ...]]:
    """The type of a comma-separated option, or `none`. The order given does not matter."""

    def parse(text: str) -> tuple[str, ...]:
        names = [name.strip() for name in text.split(",")]
        if names != ["none"] and (unknown := [name for name in names if name not in known]):
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(known)}")
        return tuple(name for name in known if name in names)

    return parse


def _path(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("it is empty: is a variable unset?")
    return text


def add_output(
    parser: argparse.ArgumentParser,
    metavar: str = "DIR",
    meaning: str = "a folder, gs:// or s3:// prefix",
    default: str | None = None,
) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=_path,
        required=not default,
        default=default,
        metavar=metavar,
        help=meaning,
    )


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a file, folder, glob, gs:// or s3:// prefix, or manifest",
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PATTERN",
        help="leave out the meetings that match this glob (may be repeated)",
    )


def _engine(name: str) -> str:
    if name == "praat":
        require("parselmouth", "--engine praat")
    return name


def add_engine(parser: Section) -> None:
    parser.add_argument(
        "--engine",
        type=_engine,
        choices=ENGINES,
        default=Settings.engine,
        help="what measures pitch and intensity (default: %(default)s)",
    )


def add_budget(parser: argparse.ArgumentParser, default: str) -> None:
    group = parser.add_argument_group(f"budget (default: {default})").add_mutually_exclusive_group()
    group.add_argument(
        "--ratio",
        type=float,
        metavar="R",
        help="keep this share of the words, or of the speech",
    )
    group.add_argument("--words", type=float, metavar="N", help="keep N words")
    group.add_argument("--seconds", type=float, metavar="N", help="keep N seconds")


def add_normalize(parser: Section) -> None:
    parser.add_argument(
        "--normalize",
        type=names_from(NORMALIZATIONS),
        metavar="LIST",
        help=f"any of {', '.join(NORMALIZATIONS)}, or none; for the walk and for training",
    )


def add_speech(everyday: Section, models: Section, modes: Sequence[str]) -> None:
    everyday.add_argument(
        "--transcribe", choices=modes, help="recognize speech; downloads a model on first use"
    )
    models.add_argument(
        "--asr-model",
        metavar="NAME|DIR",
        help="moonshine or a Whisper model; naming one also aligns untimed transcripts",
    )
    models.add_argument(
        "--asr-language", metavar="CODE", help="the language spoken, such as en (default: detected)"
    )


def add_archive(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=_path, metavar="DIR", help="an output folder, gs:// or s3:// prefix"
    )


def refuse(command: str, beam_arguments: list[str]) -> None:
    """For a command that runs no Beam job."""
    if beam_arguments:
        raise UsageError(f"not an option of prosum {command}: {' '.join(beam_arguments)}")

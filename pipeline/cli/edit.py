"""`prosum edit`."""

import argparse
import glob
import re

from prosum.archive import Archive
from prosum.cli import options
from prosum.transforms.core.records import Seconds
from prosum.transforms.core.wording import counted, plain

_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):(?=[0-5]\d(?!\d)))?(\d+(?:\.\d+)?)")


def _time(text: str) -> Seconds:
    if not (match := _TIME.fullmatch(text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 12:30, 1:02:03 or 750")
    hours, minutes, seconds = map(float, match.groups("0"))
    return hours * 3600 + minutes * 60 + seconds


def _stretch(text: str) -> tuple[Seconds, Seconds]:
    times = [_time(time) for time in re.split("[-–]", text)]
    if len(times) != 2 or times[0] >= times[1]:
        raise argparse.ArgumentTypeError(f"{text!r} is not a stretch such as 12:30-13:05")
    return times[0], times[1]


def _timed(text: str) -> tuple[Seconds, str | None]:
    time, _, words = text.partition("=")
    return _time(time), words or None


def _pair(text: str) -> tuple[str, str]:
    old, _, new = text.partition("=")
    return old, new


def _number(text: str) -> int | str:
    if not (text.isdecimal() or text == "all"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number in the list of edits, or all")
    return text if text == "all" else int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Options may be repeated. With none, the meeting's edits are listed."
    options.add_archive(parser)
    parser.add_argument("id", metavar="ID", help="a meeting's id, or a glob")
    for option, kind, metavar, meaning in (
        ("--rename", str, "OLD=NEW", "name a speaker; a name already in use merges the two"),
        ("--remember", str, "NAME", "store this speaker's voice, and name them in other meetings"),
        ("--replace", _pair, "OLD=NEW", "correct a word or a phrase wherever it is said"),
        ("--retype", _timed, "TIME=TEXT", "correct the words of the line said then"),
        ("--assign", _timed, "TIME=NAME", "give the line said then to another speaker"),
        ("--dismiss", _time, "TIME", "take a decision or a next step off its list"),
        (
            "--decision",
            _timed,
            "TIME[=TEXT]",
            "list the line said then as a decision, or reword it",
        ),
        ("--action", _timed, "TIME[=TEXT]", "list the line said then as a next step, or reword it"),
        ("--point", _timed, "TIME=TEXT", "reword the written point that cites the line said then"),
        ("--remove", _stretch, "START-END", "strike every line in this stretch"),
        ("--pin", _time, "TIME", "always include the line said then"),
        ("--undo", _number, "N|all", "take back the edit with this number in the list"),
    ):
        parser.add_argument(
            option, type=kind, metavar=metavar, help=meaning, action="append", default=[]
        )
    parser.add_argument("--owner", metavar="NAME", help="who is to do the --action")
    parser.add_argument("--due", metavar="TEXT", help="by when")
    parser.add_argument("--title", type=plain, metavar="TEXT")
    parser.add_argument("--date", metavar="DATE")
    parser.add_argument("--list", action="store_true", help="list the edits")
    parser.add_argument("--model", metavar="FILE", help="the model it was ranked with, if any")
    parser.add_argument(
        "--prune", action="store_true", help="if the recording is gone, go on without the sound"
    )


def run(arguments: argparse.Namespace, beam_arguments: list[str]) -> int:
    options.refuse("edit", beam_arguments)
    archive, id = Archive(arguments.folder), arguments.id
    changes = {
        name: getattr(arguments, name)
        for name in ("remove", "pin", "dismiss", "remember", "title", "date", "owner", "due")
    }
    changes |= {
        name: dict(getattr(arguments, name))
        for name in ("replace", "retype", "assign", "decision", "action", "point")
    }
    changes["undo"] = "all" if "all" in arguments.undo else arguments.undo
    changes["rename"] = dict(_renaming(archive, id, text) for text in arguments.rename)
    if any(changes.values()):
        struck = archive.edit(id, **changes, model=arguments.model, prune=arguments.prune)
        for name in arguments.remember:
            print(f"{plain(name)}'s voice is stored. `prosum people` lists it, and can delete it.")
        if arguments.remove:
            print(f"Removed {counted(struck, 'line')}.")
    for each in archive.matching(id) if glob.has_magic(id) else [id]:
        edits = archive.edits(each)
        print(f"{plain(each)} has {counted(len(edits), 'edit')}{':' if edits else '.'}")
        for number, edit in enumerate(edits, 1):
            print(f"{number:3}. {plain(str(edit))}")
    return 0


def _renaming(archive: Archive, id: str, text: str) -> tuple[str, str]:
    """Either name may hold an equals sign, and then the speakers decide where the text divides."""
    pairs = [(text[: sign.start()], text[sign.end() :]) for sign in re.finditer("=", text)]
    if len(pairs) > 1:
        speakers = list(map(plain, archive.summary(id)["speakers"]))
        pairs.sort(key=lambda pair: plain(pair[0]) not in speakers)
    return pairs[0] if pairs else (text, "")

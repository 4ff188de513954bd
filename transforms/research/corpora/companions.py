"""What a user may have beside a release: its recordings, and more annotators' summaries."""

from collections.abc import Iterable, Sequence

from prosum.transforms import storage
from prosum.transforms.audio import RECORDING_SUFFIXES
from prosum.transforms.core.errors import InputError
from prosum.transforms.storage import File
from prosum.transforms.transcripts.tables.rows import read_rows

_REFERENCE_COLUMNS = ("meeting", "annotator", "dialogue_act")


def find_recordings(folder: str, meetings: Iterable[str], kinds: Sequence[str]) -> dict[str, File]:
    """For each meeting that has one, the recording of the earliest kind, such as ".Mix-Headset"."""
    by_stem: dict[str, File] = {}
    for file in storage.list_files(storage.absolute(folder)):
        stem, dot, extension = file.name.lower().rpartition(".")
        if dot + extension in RECORDING_SUFFIXES:
            by_stem.setdefault(stem, file)
    # Later kinds come first here, so that earlier ones replace them.
    return {
        meeting: by_stem[stem]
        for meeting in meetings
        for kind in reversed(kinds)
        if (stem := (meeting + kind).lower()) in by_stem
    }


def read_references(file: File) -> dict[str, list[set[str]]]:
    """For each meeting, the dialogue acts that each annotator chose, in order of annotator."""
    chosen: dict[str, dict[str, set[str]]] = {}
    for line, cells in read_rows(file, [(name,) for name in _REFERENCE_COLUMNS]):
        if empty := [name for name in _REFERENCE_COLUMNS if cells[name] is None]:
            raise InputError(f"{file.path}, line {line}: `{empty[0]}` is empty")
        meeting, annotator, act = (str(cells[name]) for name in _REFERENCE_COLUMNS)
        chosen.setdefault(meeting, {}).setdefault(annotator, set()).add(act)
    return {
        meeting: [by_annotator[name] for name in sorted(by_annotator)]
        for meeting, by_annotator in chosen.items()
    }

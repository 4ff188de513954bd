"""Files that are never part of a meeting, whatever their extension: hidden ones, and our own."""

from collections.abc import Sequence
from fnmatch import fnmatch

from prosum.discovery.inputs import RealFolders, Root, folder_of
from prosum.discovery.naming import split_suffix
from prosum.discovery.results import PassedOver
from prosum.transforms.archive.layout import (
    CATALOG,
    FAILURE,
    MARKER,
    MEETING_FILES,
    SUMMARY,
    UTTERANCES,
)
from prosum.transforms.storage import File

OUTPUT = "prosum's own output"

# Word's lock files start with "~$". The others hold AppleDouble files, thumbnails or deleted files.
HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "@eaDir", "$RECYCLE.BIN", "#recycle")
_WRITTEN_IN = {
    "failures": FAILURE,
    "runs": "*.json",
    "cache": "words*",
    "edits": "*.json",
    "search": "prosum-*",
}
_ADVICE = {
    "pdf doc rtf odt pages md": "a kind of document that is not read: save it as .docx or .txt",
    "gdoc": "a link to a Google document: download the document as .docx",
    "xls ods numbers": "a kind of spreadsheet that is not read: save it as .xlsx or .csv",
    "ass ssa sub smi scc stl lrc itt srv1 srv2 srv3": (
        "a kind of captions that is not read: save them as .vtt or .srt"
    ),
    "7z rar tar gz tgz": "a compressed folder: unpack it",
    "zoom": "a recording that Zoom has not converted yet: open it with Zoom",
    "arf wrf": "a recording in Webex's own format: convert it to .mp4 with Webex's tools",
    "aup aup3": "an Audacity project: export its sound as .wav",
    "ts mts m2ts mpg mpeg flv dss ds2": "a kind of recording that is not read: convert it to .mp4",
    "crdownload part download": "an unfinished download: let it finish, or download it again",
}
_UNREAD = {f".{end}": advice for ends, advice in _ADVICE.items() for end in ends.split()} | {
    "": "a file with no extension: if it is a recording, add one, such as .mp4"
}


def unread(file: File) -> PassedOver:
    """What a file of another kind is, and how to have it read."""
    advice = _UNREAD.get(split_suffix(file.name)[1], "not a recording or a transcript")
    return PassedOver(file.path, advice)


class Strays:
    """The strays in one input's listing."""

    def __init__(
        self, root: Root, files: Sequence[File], output: str | None, real: RealFolders
    ) -> None:
        self._root = root
        self._paths = {file.path for file in files}
        self._real = real
        self._output = self._real[output] if output else None
        self._folders: dict[str, PassedOver | None] = {root.folder: None}  # it was asked for
        # Output folders that the input is, or lies in. They hold the user's files beside ours.
        shared = [self._output, self._real[root.folder] if self._is_output(root.folder) else None]
        self._shared = [f"{folder.rstrip('/')}/" for folder in shared if folder]

    def find(self, file: File) -> PassedOver | None:
        root, folder = self._root, folder_of(file.path)
        # out/meetings/*/utterances.parquet names its files as plainly as a path does.
        if (root.files or root.pattern.endswith(f"/{file.name}")) and root.names(file.path):
            return None
        if stray := self._stray_folder(folder):
            return stray
        if file.name.startswith(HIDDEN_PREFIXES):
            return PassedOver(file.path, "a hidden or temporary file")
        return PassedOver(file.path, OUTPUT) if self._is_ours(folder, file.name) else None

    def _is_output(self, folder: str) -> bool:
        return f"{folder}/{MARKER}" in self._paths or self._real[folder] == self._output

    def _stray_folder(self, folder: str) -> PassedOver | None:
        if folder not in self._folders:
            stray = self._stray_folder(folder_of(folder))
            if not stray and folder.rpartition("/")[2].startswith(HIDDEN_PREFIXES):
                stray = PassedOver(folder, "a hidden folder")
            elif not stray and self._is_output(folder):
                stray = PassedOver(folder, OUTPUT)
            self._folders[folder] = stray
        return self._folders[folder]

    def _is_ours(self, folder: str, name: str) -> bool:
        records = {f"{folder}/{SUMMARY}", f"{folder}/{UTTERANCES}"}
        if name in MEETING_FILES and records <= self._paths:
            return True
        path = f"{self._real[folder]}/{name}"
        for output in filter(path.startswith, self._shared):
            top = path.removeprefix(output).partition("/")[0]
            is_written = top in _WRITTEN_IN and fnmatch(name, _WRITTEN_IN[top])
            is_unfinished = top == "meetings" and name in MEETING_FILES and records & self._paths
            if top in (MARKER, CATALOG) or is_written or is_unfinished:
                return True
        return False

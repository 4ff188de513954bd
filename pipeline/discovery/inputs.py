"""What each INPUT covers: a file, a folder or a glob, listed once and with nothing opened."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import translate
from functools import cache

from prosum.discovery.naming import SUFFIXES, split_suffix
from prosum.transforms import storage
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.grouping import grouped
from prosum.transforms.storage import File


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


class RealFolders(dict[str, str]):
    """One spelling for each folder looked up, whatever links lead to it."""

    def __missing__(self, folder: str) -> str:
        above, _, name = folder.rpartition("/")
        if os.path.islink(folder):
            self[folder] = storage.absolute(os.path.realpath(folder))
        else:
            self[folder] = f"{self[above]}/{name}" if above else folder
        return self[folder]


@cache
def glob_regex(pattern: str) -> str:
    """A regex for a glob, to match a path with a slash appended. Only `**` crosses folders."""

    def component(part: str) -> str:
        if part == "**":
            return "(?:[^/]+/)*"
        pieces = re.findall(r"\[!?.[^]]*]|.", part, re.DOTALL)
        wildcards = {"*": "[^/]*", "?": "[^/]"}
        # fnmatch knows the odd corners of [...], and ends its regex with an anchor.
        return "".join(wildcards.get(piece) or translate(piece)[:-2] for piece in pieces) + "/"

    return "".join(map(component, pattern.split("/")))


@dataclass(frozen=True)
class Root:
    """A folder, a glob, or the files named in one folder. Ids are paths below its folder."""

    given: str  # as the user typed it
    folder: str
    files: frozenset[str] = frozenset()
    pattern: str = "**"  # below the folder

    @property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(glob_regex(self.pattern))

    def names(self, path: str) -> bool:
        """Whether it picks out this very file, rather than a folder that holds it."""
        if self.files or self.pattern == "**":
            return path in self.files
        return self.includes(path) and bool(self._regex.fullmatch(f"{path}/", len(self.folder) + 1))

    def includes(self, path: str) -> bool:
        if self.files:
            return path in self.files
        is_below = path.startswith(f"{self.folder}/")
        return is_below and bool(self._regex.match(f"{path}/", len(self.folder) + 1))

    def covers(self, origin: str) -> bool:
        """Whether a meeting from there would have been found, were it still there."""
        return not self.files and any(self.includes(origin + suffix) for suffix in SUFFIXES)


def named_file(given: str) -> File | None:
    """A file that exists under this very name wins over reading the name as a glob."""
    if not given.strip():
        raise UsageError("an input is empty: is a variable unset?")
    return storage.stat(storage.absolute(given))


def list_named(files: Iterable[File]) -> Iterator[tuple[Root, list[File]]]:
    """Files named one by one, with their neighbours, among which are their partners."""
    for folder, paths in grouped((file.path for file in files), folder_of).items():
        neighbours = storage.list_files(f"{folder}/", recursive=False)
        yield Root(min(paths), folder, frozenset(paths)), neighbours


def list_folder_or_glob(given: str) -> tuple[Root, list[File]]:
    """The input, and every file that may belong to its meetings."""
    path = storage.absolute(given).rstrip("/")
    parts = path.split("/")
    # Only what was typed can be a wildcard, and a real folder such as "[2026]" is not one.
    typed = max(1, len(parts) - len(given.replace(os.sep, "/").rstrip("/").split("/")))
    for index in range(typed, len(parts)):
        folder = "/".join(parts[:index])
        if glob.has_magic(parts[index]) and not storage.list_files(f"{folder}/{parts[index]}/"):
            root = Root(given, folder, pattern="/".join(parts[index:]))
            is_flat = "/" not in root.pattern and split_suffix(root.pattern)[1] in SUFFIXES
            return root, storage.list_files(f"{folder}/", recursive=not is_flat)
    return Root(given, path), storage.list_files(f"{path}/")

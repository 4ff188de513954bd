"""A release in the NITE XML Toolkit's format: many XML files that point into one another."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import defusedxml.ElementTree
from defusedxml import DefusedXmlException

from prosum.transforms import storage
from prosum.transforms.core.errors import InputError, UsageError

NITE = "{http://nite.sourceforge.net/}"
LARGEST_FILE = 32 * 2**20  # the largest in either release is under 2 MB

_MOST_BROKEN = 0.01  # of the links followed
_ID = re.compile(r"id\(([^)]*)\)")


class Release:
    """The XML files in a folder or ZIP archive. Links name a file without its folder."""

    def __init__(self, path: str) -> None:
        self.path = storage.absolute(path)
        self._files: dict[str, tuple[str, int, Callable[[], bytes]]] = {}
        # Single annotators' versions lie in subfolders, below the agreed file of the same name.
        for entry in sorted(self._entries(), key=lambda entry: entry[0].count("/")):
            self._files.setdefault(entry[0].rpartition("/")[2], entry)

    def _entries(self) -> list[tuple[str, int, Callable[[], bytes]]]:
        archive = storage.stat(self.path)
        if archive is None:
            return [
                (file.path, file.size, partial(storage.read_bytes, file.path))
                for file in storage.list_files(self.path)
            ]
        try:
            members = zipfile.ZipFile(storage.open_file(archive))
        except zipfile.BadZipFile as error:
            raise UsageError(
                f"{self.path} is not a folder or a whole ZIP archive: unpack it and name the folder"
            ) from error
        return [
            (storage.join(self.path, info.filename), info.file_size, partial(members.read, info))
            for info in members.infolist()
        ]

    def names(self, prefix: str, suffix: str) -> list[str]:
        return sorted(
            name
            for name in self._files
            if name.startswith(prefix) and name.endswith(suffix) and not name.startswith(".")
        )

    def parse(self, name: str) -> Element:
        if name not in self._files:
            raise InputError(f"{name} is missing from {self.path}: is the release complete?")
        path, size, read = self._files[name]
        if size > LARGEST_FILE:
            raise InputError(f"{path}: over {LARGEST_FILE >> 20} MB, so not a file of this corpus")
        try:
            data = read()
            # Entities are declared before the root. Past it, the much faster C parser is safe.
            next(defusedxml.ElementTree.iterparse(io.BytesIO(data), ("start",), forbid_dtd=True))
            return ElementTree.fromstring(data)
        except DefusedXmlException as error:
            raise InputError(
                f"{path}: has a DOCTYPE, which may declare entities; corpus files have none"
            ) from error
        except (SyntaxError, LookupError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: damaged or not XML ({error})") from error


class Annotations:
    """One meeting's view of a release. It parses each file once and follows links."""

    def __init__(self, release: Release, meeting: str) -> None:
        self.release = release
        self.meeting = meeting
        self._parsed: dict[str, tuple[list[Element], dict[str | None, int]]] = {}
        self._followed = 0
        self._broken: list[str] = []

    def _indexed(self, name: str) -> tuple[list[Element], dict[str | None, int]]:
        if name not in self._parsed:
            elements = list(self.release.parse(name).iter())
            self._parsed[name] = elements, {id_of(e): at for at, e in enumerate(elements)}
        return self._parsed[name]

    def layer(self, kind: str) -> dict[str, Element]:
        """The roots of the meeting's files of one kind, such as "words", by file name."""
        names = self.release.names(f"{self.meeting}.", f".{kind}.xml")
        return {name: self._indexed(name)[0][0] for name in names}

    def follow(self, link: Element) -> list[Element]:
        """What a link points at: `file#id(a)`, the range `file#id(a)..id(b)`, or `file#a`."""
        href = link.get("href", "")
        name, _, target = href.partition("#")
        elements, positions = self._indexed(name)
        ends = _ID.findall(target) or [target]
        self._followed += 1
        if not all(end in positions for end in ends):
            self._broken.append(f"{name} does not hold {target}")
            return []
        span = elements[positions[ends[0]] : positions[ends[-1]] + 1]
        return [element for element in span if not element.tag.startswith(NITE)]

    def check_links(self) -> tuple[str, ...]:
        """A note if a few links led nowhere, as slips in annotation do. Many are an error."""
        if len(self._broken) > _MOST_BROKEN * self._followed:
            raise InputError(f"{self._broken[0]}: are the files from one release?")
        return tuple(f"a link was skipped: {fault}" for fault in self._broken)

    def children(self, parent: Element) -> Iterator[Element]:
        """Everything linked as a child of an element, or of the elements nested in it."""
        for link in parent.iter(f"{NITE}child"):
            yield from self.follow(link)

    def pointed_at(self, parent: Element, role: str) -> Iterator[Element]:
        for link in parent.iterfind(f"{NITE}pointer[@role='{role}']"):
            yield from self.follow(link)


def id_of(element: Element) -> str:
    return element.get(f"{NITE}id", "")


def number(element: Element, attribute: str) -> float:
    """A numeric attribute; NaN when it is absent or empty, as many word times are."""
    value = element.get(attribute)
    try:
        return float(value) if value else math.nan
    except ValueError as error:
        raise InputError(f"{id_of(element)}: its {attribute} {value!r} is not a number") from error

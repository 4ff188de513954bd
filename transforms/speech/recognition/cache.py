"""What has been heard of a meeting so far, kept between runs."""

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from prosum.transforms import storage
from prosum.transforms.core.intervals import NEVER, covers, union
from prosum.transforms.core.records import Floats, Source, Word
from prosum.transforms.core.settings import Settings
from prosum.transforms.speech.recognition.models import recognizer_identity
from prosum.transforms.speech.recognition.windows import REACH
from prosum.transforms.storage.backend import PARTIAL_SUFFIX

# Raise when the file's layout changes, or recognition improves enough to do it all again.
CACHE_VERSION = 2
_NAME = re.compile(r"(?:words|again)-[0-9a-f]{12}[-\d.]*\.json")


@dataclass
class Heard:
    """The words of one track, or of all mixed, and the times that have been listened to."""

    times: Floats = field(default_factory=NEVER.copy)
    words: list[Word] = field(default_factory=list)  # in the order spoken; a gap has no text

    def add_words(self, words: list[Word], bounds: Floats) -> None:
        """Take the words within `bounds`, leaving those of times already listened to as they are.

        Words caught in the margin of an earlier excerpt may be cut short, so they give way.
        """
        settled = covers(self.times, *[middles_of(words)] * 2)
        middles = middles_of(self.words)
        stale = covers(union(bounds), middles, middles) & ~covers(self.times, middles, middles)
        kept = [word for word, drop in zip(self.words, stale, strict=True) if not drop]
        kept += [word for word, drop in zip(words, settled, strict=True) if not drop]
        self.words = sorted(kept, key=lambda word: word.start)


def _spans(words: list[Word]) -> Floats:
    return np.reshape([word[:2] for word in words], (-1, 2))


def middles_of(words: list[Word]) -> Floats:
    return _spans(words).mean(axis=1)


class WordCache:
    """A file for each model, which counts only while the recordings stay as they were.

    A worker saves its `part` in a file of its own. With no folder, nothing is kept. The first
    `hearing` and the second are kept apart, as lines are cut by the first alone.
    """

    def __init__(
        self,
        folder: str | None,
        source: Source,
        settings: Settings,
        part: str = "",
        hearing: Literal["words", "again"] = "words",
    ) -> None:
        recognizer = (CACHE_VERSION, *recognizer_identity(settings))
        self._stem = f"{hearing}-{hashlib.sha256(repr(recognizer).encode()).hexdigest()[:12]}"
        self._folder = folder and storage.join(folder, source.id)
        self._name = f"{self._stem}{part}.json"
        self._recordings = _recordings_of(source)
        self._tracks: dict[str, Heard] = {}
        self._parts: list[str] = []

    def load(self, with_parts: bool = True) -> Self:
        """Take in the whole file, and then any parts that a killed run left."""
        files = _files_in(self._folder) if self._folder else []
        for file in sorted(files, key=lambda file: file.name != self._name):
            if file.name == self._name or (with_parts and file.name.startswith(self._stem)):
                self._parts += [file.path] if file.name != self._name else []
                self._restore(file)
        return self

    @classmethod
    def of_any_model(cls, folder: str, source: Source) -> Self:
        """All that has been heard. Where models differ, the latest has the word."""
        cache = cls(folder, source, Settings())
        files = (
            f for f in _files_in(storage.join(folder, source.id)) if f.name.startswith("words")
        )
        for file in sorted(files, key=lambda file: -file.modified):
            cache._restore(file)
            for heard in cache._tracks.values():  # nor does an older one fill its gaps
                heard.times = union(heard.times, _spans([w for w in heard.words if not w.text]))
        return cache

    def gather(self, parts: Sequence["WordCache"]) -> None:
        """Take in the workers' parts, and put one file in place of theirs."""
        for part in parts:
            self._add(part._tracks)
        if parts or self._parts:
            self.save()
        for path in self._parts:
            storage.delete(path)

    def _add(self, tracks: dict[str, Heard]) -> None:
        for name, part in tracks.items():
            heard = self._tracks.setdefault(name, Heard())
            listened = part.times + np.array([-REACH, REACH])
            heard.add_words(part.words, union(listened, _spans(part.words)))
            heard.times = union(heard.times, part.times)

    def heard(self, track: int, term: str = "") -> Heard:
        """With a `term`: where it was listened for, and where it was then heard."""
        return self._tracks.setdefault(f"{track} {term}".strip(), Heard())

    def terms(self, track: int) -> list[str]:
        """Those that have been heard."""
        named = (name.partition(" ") for name, heard in self._tracks.items() if heard.words)
        return sorted(term for own, _, term in named if term and own == str(track))

    def save(self) -> None:
        content = {
            "format_version": CACHE_VERSION,
            "recordings": self._recordings,
            "tracks": {
                name: {"times": heard.times.tolist(), "words": heard.words}
                for name, heard in self._tracks.items()
            },
        }
        if self._folder:
            data = json.dumps(content, ensure_ascii=False).encode()
            storage.write_bytes(storage.join(self._folder, self._name), data)

    def _restore(self, file: storage.File) -> None:
        with suppress(ValueError, KeyError, TypeError):  # a damaged file is only time lost
            content = json.loads(storage.read_if_present(file.path) or "{}")
            if _are_same(content["recordings"], self._recordings):
                tracks = {
                    name: Heard(
                        np.array(track["times"], dtype=float).reshape(-1, 2),
                        [Word(*word) for word in track["words"]],
                    )
                    for name, track in content["tracks"].items()
                }
                self._add(tracks)


def forget_words(folder: str, but_of: Source | None = None) -> None:
    """Delete the words in a meeting's folder, but for those of these very recordings."""
    for file in storage.list_files(folder, recursive=False):
        is_kept = not (_NAME.fullmatch(file.name) or file.name.endswith(PARTIAL_SUFFIX))
        if but_of and _NAME.fullmatch(file.name):
            with suppress(ValueError, KeyError, TypeError):
                heard_in = json.loads(storage.read_if_present(file.path) or "")["recordings"]
                is_kept = _are_same(heard_in, _recordings_of(but_of))
        if not is_kept:
            storage.delete(file.path)


def _are_same(recordings: list[list[object]], others: list[list[object]]) -> bool:
    """Whatever they are called now."""
    return [each[1:] for each in recordings] == [each[1:] for each in others]


def _files_in(folder: str) -> list[storage.File]:
    return [f for f in storage.list_files(folder, recursive=False) if _NAME.fullmatch(f.name)]


def _recordings_of(source: Source) -> list[list[object]]:
    return [[f.name, f.version, track.channel] for track in source.tracks for f in track.files]

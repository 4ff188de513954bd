"""Where things are in an output folder, and the versioned JSON that describes them."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from prosum.transforms import outputs, storage
from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.settings import Glossary
from prosum.transforms.core.version import FORMAT_VERSION

MARKER = "prosum-archive.json"
INDEX = "index.html"
CATALOG = "meetings.parquet"
OUTCOMES = "outcomes.parquet"
# Written last and removed first: a meeting is finished exactly when this file is there.
SUMMARY = "summary.json"
UTTERANCES = "utterances.parquet"
FAILURE = "failure.json"
REMOVED = "removed.json"
VOICES = "voices"
RECORDED_FILES = outputs.files_of("audio", "video")
MEETING_FILES = (SUMMARY, UTTERANCES, *outputs.files_of(*outputs.FORMATS))
KEPT_BY_RUNS = (INDEX, MARKER, "meetings", "search", "runs", "failures", "edits", "cache", VOICES)
_OPENING = b'{\n "format_version"'

Document = dict[str, Any]


@dataclass(frozen=True)
class Folder:
    root: str

    def path(self, *names: str) -> str:
        return storage.join(self.root, *names)

    def meeting(self, meeting_id: str, *names: str) -> str:
        return self.path("meetings", meeting_id, *names)

    def failure(self, meeting_id: str) -> str:
        return self.path("failures", meeting_id, FAILURE)

    def cache(self, *meeting_id: str) -> str:
        return self.path("cache", *meeting_id)

    def edits(self, meeting_id: str, *names: str) -> str:
        return self.path("edits", meeting_id, *names)

    def metrics(self, run_id: str) -> str:
        return self.path("runs", run_id, "metrics.json")

    def check(self) -> None:
        """Refuse a folder that we would damage."""
        if read_document(self.path(MARKER)) is not None:
            return
        if storage.stat(self.root):
            raise UsageError(f"--output {self.root} is a file; name a folder")
        for name in (INDEX, CATALOG):
            if storage.stat(self.path(name)):
                raise UsageError(
                    f"{self.path(name)} is not prosum's and would be overwritten; "
                    "choose another --output"
                )

    def require(self) -> None:
        if read_document(self.path(MARKER)) is None:
            raise UsageError(
                f"{self.root} is not an output folder: name the --output of `prosum summarize`"
            )

    def mark(self, glossary: Glossary = Glossary()) -> None:
        """With the glossary, so that a later run need not be given it."""
        marked = encode_document({"glossary": asdict(glossary)} if glossary.terms else {})
        if storage.read_if_present(self.path(MARKER)) != marked:
            storage.write_bytes(self.path(MARKER), marked)

    def glossary(self) -> Glossary:
        return Glossary.stored((read_document(self.path(MARKER)) or {}).get("glossary"))


def encode_document(document: Document) -> bytes:
    versioned = {"format_version": FORMAT_VERSION, **document}
    text = json.dumps(versioned, indent=1, ensure_ascii=False, allow_nan=False)
    # A file name that is not UTF-8 holds lone surrogates, which this turns into JSON escapes.
    return f"{text}\n".encode(errors="backslashreplace")


def write_document(path: str, document: Document) -> None:
    storage.write_bytes(path, encode_document(document))


def is_document(data: bytes) -> bool:
    """Whether prosum wrote this JSON, whole or cut short."""
    return _OPENING.startswith(data[: len(_OPENING)])


def read_document(path: str) -> Document | None:
    """None when the file is missing or damaged, which makes its work due again."""
    return decode_document(storage.read_if_present(path), path)


def decode_document(data: bytes | None, path: str) -> Document | None:
    try:
        document = json.loads(data or b"")
        is_newer = document["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError):
        return None
    if is_newer:
        raise UsageError(f"{path} was written by a newer prosum; upgrade to use this folder")
    return document

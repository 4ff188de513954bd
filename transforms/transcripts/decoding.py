"""A file's text, and what its reader has to say about it."""

import json
import re
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import chardet
import numpy as np
from defusedxml.ElementTree import fromstring

from prosum.transforms.core.errors import InputError, NotATranscript
from prosum.transforms.storage import File
from prosum.transforms.transcripts import limits, office
from prosum.transforms.transcripts.strings import without_debris

_UNICODE_BY_STANDARD = (".vtt", ".json", ".json3")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_LINE_END = re.compile(r"\r\r?\n|\r")
_STRUCK_IN_MARKDOWN = re.compile(r"(?<!~)~~(?![\s~])[^~\n]+(?<!\s)~~(?!~)")
_SPOILT = "it may be cut short or edited"
LEFT_OUT = "hidden or struck-through text was left out"


@dataclass(frozen=True)
class Document:
    """Errors and notes are kept where speech is not, so they never quote the text."""

    path: str
    text: str = ""  # lines end in a line feed
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        limits.check_count(self.path, self.text.count("\n"), limits.MAX_LINES, "lines")
        return [line.strip() for line in self.text.split("\n")]

    def json(self, is_transcript: bool = True) -> Any:
        codes = np.frombuffer(_STRING.sub("", self.text).encode(), np.uint8)
        opens = (codes == ord("[")) | (codes == ord("{"))
        closes = (codes == ord("]")) | (codes == ord("}"))
        steps = 2 * opens[opens | closes].astype(np.int8) - 1
        if steps.cumsum(dtype=np.int32).max(initial=0) > limits.MAX_NESTING:
            raise self.error(f"JSON nested deeper than the limit of {limits.MAX_NESTING} levels")
        try:
            # Every number is a float, so that none is too long to convert.
            return json.loads(self.text, parse_int=float, strict=False)
        except json.JSONDecodeError as error:
            if not is_transcript:
                raise NotATranscript(f"{self.path}: neither a transcript nor JSON") from None
            cause = f"not valid JSON ({error.msg}, column {error.colno}); {_SPOILT}"
            raise self.error(cause, error.lineno) from None

    def xml(self, kind: str) -> Element:
        limits.check_count(self.path, self.text.count("<"), limits.MAX_TAGS, "XML tags")
        try:
            return fromstring(self.text.lstrip())
        except (ParseError, ValueError) as error:
            line = error.position[0] if isinstance(error, ParseError) else None
            raise self.error(f"not {kind}; {_SPOILT}", line) from None

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}" if line else f"{self.path}: {cause}")

    def note(self, remark: str) -> None:
        self.notes.append(f"{self.path.rpartition('/')[2]}: {remark}.")


def shown_of(path: str, text: str, hides: bool) -> Document:
    document = Document(path, text)
    if hides:
        document.note(LEFT_OUT)
    return document


def read_document(file: File) -> Document:
    data, name = limits.read_within_limit(file), file.name.lower()
    if name.endswith(".docx"):
        return shown_of(file.path, *office.text_of_docx(data, file.path))
    if name.endswith(_UNICODE_BY_STANDARD):
        encoding: str | None = json.detect_encoding(data)
    else:
        era = chardet.EncodingEra.MODERN_WEB
        encoding = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]
    if not encoding:
        raise InputError(f"{file.path}: not text in an encoding that can be told; save it as UTF-8")
    text = data.decode(encoding, errors="replace")
    text = _LINE_END.sub("\n", without_debris(text))
    shown = _STRUCK_IN_MARKDOWN.sub("", text) if name.endswith(".txt") else text
    document = shown_of(file.path, shown, shown != text)
    if not encoding.lower().startswith("utf") and not data.isascii():
        _refuse_spoilt_utf8(data, document)
        document.note(f"read as {encoding}. If any letters look wrong, save it as UTF-8")
    return document


def _refuse_spoilt_utf8(data: bytes, document: Document) -> None:
    """One stray byte makes UTF-8 pass for a code page, which would garble every other letter."""
    text = data.decode(errors="replace")
    if 0 < 2 * text.count("\ufffd") <= sum(not letter.isascii() for letter in text):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise document.error("a stray byte in UTF-8 text; remove it", line)

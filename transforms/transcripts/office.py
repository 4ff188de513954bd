"""The text of Word documents and Excel workbooks. Their libraries take long to import."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import timedelta
from typing import Any, NamedTuple

from prosum.transforms.core.errors import InputError, ProsumError
from prosum.transforms.transcripts import fields, limits

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HIDING = ("vanish", "strike", "dstrike")
_TIME_FIELDS = {*fields.START, *fields.END, *fields.DURATION}


class Shown(NamedTuple):
    text: str
    hides: bool  # whether hidden or struck text was left out


def text_of_docx(data: bytes, path: str) -> Shown:
    """A line for each paragraph, and for each row of a table, with tabs between its cells."""
    import docx

    def text(paragraph: Any) -> str:
        # Unlike `paragraph.text`, this has the words that were inserted with changes tracked.
        shown: list[str] = []
        for run in paragraph.iter(f"{_WORD}r"):
            (left_out if _is_hidden(run, paragraph, styles) else shown).append(run.text)
        return "".join(shown)

    left_out: list[str] = []
    with _opened(data, path, "Word document") as package:
        document = docx.Document(package)
        styles = {style.styleId: style for style in document.styles.element.style_lst}
        blocks = document.element.body.xpath("w:p | w:sdt/w:sdtContent/w:p | w:tbl/w:tr")
        rows = (
            block.xpath("w:tc/w:p") if block.tag.endswith("}tr") else [block] for block in blocks
        )
        whole = "\n".join("\t".join(map(text, paragraphs)) for paragraphs in rows)
    return Shown(whole, any(map(str.strip, left_out)))


def _is_hidden(run: Any, paragraph: Any, styles: dict[str, Any]) -> bool:
    """By a tracked change, by its own formatting, or else by the nearest style that says."""
    if next(run.iterancestors(f"{_WORD}del", f"{_WORD}moveFrom"), None) is not None:
        return True
    holders = [run]
    for name in (run.style, paragraph.style):
        while name in styles and styles[name] not in holders:
            holders.append(styles[name])
            name = styles[name].basedOn_val
    marks = {mark.tag: mark for each in holders[::-1] for mark in each.iterfind(f"{_WORD}rPr/*")}
    return any(marks[_WORD + name].val for name in _HIDING if _WORD + name in marks)


def sheets_as_csv(data: bytes, path: str) -> list[Shown]:
    """A line for each row, so that a line's number is its row's."""
    import openpyxl

    sheets, cells = [], 0
    with _opened(data, path, "Excel workbook", True) as package, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles; some quote a cell
        book = openpyxl.load_workbook(package, read_only=True, data_only=True, rich_text=True)
        for sheet in book.worksheets:
            writer = csv.writer(text := io.StringIO(), lineterminator="\n")
            lines, hides = 0, sheet.sheet_state != "visible"
            for number, row, is_cut in () if hides else _shown_rows(sheet):
                limits.check_count(path, number, limits.MAX_LINES, "lines")
                limits.check_count(path, cells := cells + len(row), limits.MAX_CELLS, "cells")
                writer.writerows([*[[]] * (number - lines - 1), row])
                lines, hides = max(number, lines), hides or is_cut
            sheets.append(Shown(text.getvalue(), hides))
    return sheets


def _shown_rows(sheet: Any) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's number, what it shows, and whether it holds more."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import WorkSheetParser

    # A streamed sheet does not tell what is hidden, but the parser behind it does.
    book, timed = sheet.parent, set()
    with sheet._get_source() as source:
        dates = (book.epoch, book._date_formats, book._timedelta_formats)
        parser = WorkSheetParser(source, sheet._shared_strings, True, *dates, rich_text=True)
        for number, parsed in parser.parse():
            cells = [ReadOnlyCell(sheet, **cell) for cell in parsed if cell["value"] is not None]
            whole = {cell.column: _as_typed(cell.value) for cell in cells}
            # Times are no speech, and are hidden only to make room.
            timed |= {at for at, text in whole.items() if fields.bare(text) in _TIME_FIELDS}
            hidden = [
                range(int(span["min"]), int(span["max"]) + 1)
                for span in parser.column_dimensions.values()
                if _is_folded(span)
            ]
            shown = {
                cell.column: _unstruck(cell)
                for cell in cells
                if cell.column in timed or not any(cell.column in span for span in hidden)
            }
            # A struck cell takes its row with it, or the row's sound would still be played.
            is_struck = any(whole[at] and not text for at, text in shown.items())
            if is_struck or _is_folded(parser.row_dimensions.pop(str(number), {})):
                shown = {}
            row = [shown.get(at, "") for at in range(1, max(shown, default=0) + 1)]
            yield number, row, shown != whole


def _is_folded(dimension: dict[str, str]) -> bool:
    return dimension.get("hidden") in ("1", "true")


def _unstruck(cell: Any) -> str:
    """A part of a cell may have a font of its own."""
    parts = cell.value if isinstance(cell.value, list) else [cell.value]
    kept = [part for part in parts if not getattr(part, "font", cell.font).strike]
    return _as_typed(kept[0] if len(kept) == 1 else "".join(map(str, kept)))


def _as_typed(value: object) -> str:
    if isinstance(value, timedelta):
        return "{:.0f}:{:06.3f}".format(*divmod(value.total_seconds(), 60))
    return "" if value is None else " ".join(str(value).split())


@contextmanager
def _opened(data: bytes, path: str, kind: str, is_streamed: bool = False) -> Iterator[io.BytesIO]:
    try:
        size = tags = 0
        for piece in _unpacked(zipfile.ZipFile(io.BytesIO(data))):
            size, tags = size + len(piece), tags + (0 if is_streamed else piece.count(b"<"))
            limits.check_count(path, size, limits.MAX_OFFICE_BYTES, "bytes when unpacked")
            limits.check_count(path, tags, limits.MAX_TAGS, "XML tags")
        yield io.BytesIO(data)
    except (ProsumError, MemoryError):
        raise
    except Exception:  # these libraries raise every kind, and their messages quote the file
        cause = f"not a readable {kind}; it may be cut short, have a password, or be renamed"
        raise InputError(f"{path}: {cause}") from None


def _unpacked(archive: zipfile.ZipFile) -> Iterator[bytes]:
    """All that it holds, since the sizes that a ZIP file declares may be false."""
    for part in map(copy, archive.infolist()):
        if part.compress_type not in limits.ZIP_METHODS:
            raise zipfile.BadZipFile
        part.file_size = 2 * limits.MAX_OFFICE_BYTES
        with archive.open(part) as stream:
            while piece := stream.read(1 << 20):
                yield piece

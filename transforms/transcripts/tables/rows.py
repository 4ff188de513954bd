"""The rows of a CSV, TSV, Excel or Parquet file, as people and spreadsheets save them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from prosum.transforms.core.errors import InputError, NotATranscript
from prosum.transforms.storage import File
from prosum.transforms.transcripts import limits, office
from prosum.transforms.transcripts.decoding import read_document, shown_of
from prosum.transforms.transcripts.tables.delimited import read_delimited
from prosum.transforms.transcripts.tables.header import Required, lacks_columns
from prosum.transforms.transcripts.tables.parquet import read_parquet


@dataclass(frozen=True)
class Rows:
    """Column names are in lower case. A text file's cells are trimmed strings, null if empty."""

    table: pa.Table
    lines: Sequence[int] | None = None  # where each row starts; Parquet has no lines
    delimiter: str | None = None
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each row's line (in Parquet, its number from 1) and its cells by column name."""
        lines = self.lines or range(1, len(self.table) + 1)
        return zip(lines, self.table.to_pylist(), strict=True)


def read_rows(file: File, required: Required) -> Rows:
    """The table whose header has the required columns; NotATranscript if there is none."""
    if file.name.lower().endswith(".parquet"):
        return Rows(_named_once(read_parquet(file, required), file))
    if file.name.lower().endswith(".xlsx"):
        sheets = office.sheets_as_csv(limits.read_within_limit(file), file.path)
        hides = any(sheet.hides for sheet in sheets)
        documents = [shown_of(file.path, sheet.text, hides) for sheet in sheets]
    else:
        documents = [read_document(file)]
    found = []
    for document in documents:
        with suppress(NotATranscript):
            found.append((document, *read_delimited(document, required)))
    if not found:
        raise lacks_columns(file.path, required)
    document, table, lines, delimiter = max(found, key=lambda sheet: len(sheet[1]))
    if len(found) > 1:
        document.note(f"{len(found)} sheets hold such a table, and only the longest was read")
    return Rows(_named_once(table, file), lines, delimiter, tuple(document.notes))


def _named_once(table: pa.Table, file: File) -> pa.Table:
    """Without nameless columns, such as a data frame's index, and without exact copies."""
    names = table.column_names
    kept: dict[str, int] = {}
    for index, name in enumerate(names):
        if name and kept.setdefault(name, index) != index and table[index] != table[kept[name]]:
            raise InputError(f"{file.path}: two columns are named {name!r}; rename or delete one")
    return table if len(kept) == len(names) else table.select(list(kept.values()))

"""A Parquet file's table."""

import pyarrow as pa
import pyarrow.parquet as pq

from prosum.transforms.core.errors import InputError
from prosum.transforms.storage import File
from prosum.transforms.transcripts import limits
from prosum.transforms.transcripts.tables.header import (
    Required,
    column_name,
    has_columns,
    lacks_columns,
)


def read_parquet(file: File, required: Required) -> pa.Table:
    data = limits.read_within_limit(file)
    try:
        # Unlike `read_table`, this loads neither pyarrow.dataset nor pyarrow.compute.
        parquet = pq.ParquetFile(pa.BufferReader(data))
        schema = parquet.schema_arrow
        names = [column_name(name) for name in schema.names]
        if not has_columns(names, required):
            raise lacks_columns(file.path, required)
        table = pa.Table.from_batches(_batches(parquet, file.path), schema)
        table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError):
        cause = "not a readable Parquet file; it may be cut short, or be another format renamed"
        raise InputError(f"{file.path}: {cause}") from None
    return table.rename_columns(names)


def _batches(parquet: pq.ParquetFile, path: str) -> list[pa.RecordBatch]:
    """A few bytes can stand for one long value in every row, so the size is watched as it grows."""

    def check_unpacked(size: int) -> None:
        limits.check_count(path, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")

    metadata = parquet.metadata
    limits.check_count(path, metadata.num_rows, limits.MAX_ROWS, "rows")
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    check_unpacked(sum(group.total_byte_size for group in groups))
    longest_row = max([1, *(group.total_byte_size for group in groups)])
    batches, size = [], 0
    for batch in parquet.iter_batches(
        max(1, limits.MAX_UNPACKED_BYTES // longest_row), use_threads=False
    ):
        size += batch.get_total_buffer_size()
        check_unpacked(size)
        batches.append(batch)
    return batches

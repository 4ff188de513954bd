"""The archive's own Parquet files, each marked with the format's version."""

import pyarrow as pa
import pyarrow.parquet as pq

from prosum.transforms.core.version import FORMAT_VERSION
from prosum.transforms.storage.seals import BLANK, sealed

_VERSION = {b"format_version": str(FORMAT_VERSION).encode()}


def encode_table(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table.replace_schema_metadata((table.schema.metadata or {}) | _VERSION), sink)
    return sink.getvalue().to_pybytes()


def sealed_table(table: pa.Table) -> bytes:
    metadata = (table.schema.metadata or {}) | {b"checksum": BLANK.encode()}
    return sealed(encode_table(table.replace_schema_metadata(metadata)))


def is_table(data: bytes) -> bool:
    return decode_table(data) is not None


def decode_table(data: bytes | None) -> pa.Table | None:
    """None for a missing, damaged or foreign file: what it held can be worked out again."""
    try:
        table = pq.ParquetFile(pa.BufferReader(data or b"")).read(use_threads=False)
    except (pa.ArrowException, OSError):
        return None
    return table if _VERSION.items() <= (table.schema.metadata or {}).items() else None

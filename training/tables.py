"""Reading back what `prosum import` wrote."""

from prosum.transforms import storage
from prosum.transforms.core.records import Meeting, Source
from prosum.transforms.transcripts import read_transcript


def read_tables(folder: str) -> list[Meeting]:
    return [
        read_transcript(Source(file.name.removesuffix(".parquet"), file.path, transcript=file))
        for file in storage.list_files(storage.absolute(folder))
        if file.name.endswith(".parquet")
    ]

"""WebVTT and SubRip. They differ so little, and are so often mixed up, that one reader has both."""

from prosum.transforms.core.records import Source, Utterance
from prosum.transforms.transcripts.captions.blocks import read_blocks
from prosum.transforms.transcripts.captions.markup import cues_of, without_repeats
from prosum.transforms.transcripts.captions.payloads import spoken
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.names import with_speakers


def read(document: Document, source: Source | None = None) -> list[Utterance]:
    return with_speakers(cues_of(without_repeats(spoken(read_blocks(document), document))))

"""Timed words or segments in any JSON, found by the usual names of their fields."""

import re

from prosum.transforms.core.records import Source, Utterance
from prosum.transforms.transcripts import captions
from prosum.transforms.transcripts.decoding import Document
from prosum.transforms.transcripts.timed_json.items import layers_in
from prosum.transforms.transcripts.timed_json.layers import cues_of

_SIGN_OF_TRANSCRIPT = re.compile(
    r'"(?:segments|transcripts?|transcription|words|jobName|transaction_key|audio_url'
    r'|monologues|speakerDisplayName|start_timestamp|wireMagic)"\s*:'
    r'|"(?:start(?:_?[tT]ime)?|timestamp)"\s*:\s*["\[\s]*\d+[.,]|\A\s*\{\s*"text"'
)


def read(document: Document, source: Source) -> list[Utterance]:
    content = document.json(is_transcript=bool(_SIGN_OF_TRANSCRIPT.search(document.text)))
    whole = content if isinstance(content, dict) else {}
    if "format_version" in whole and "segments" not in whole:  # a summary is not its meeting
        return []
    if "wireMagic" in whole:
        return captions.read_json3(document, source)
    return cues_of(layers_in(content, document.path), whole.get("text"), document)

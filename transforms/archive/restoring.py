"""A summary as it was published, from its stored files. Nothing is ranked or chosen again."""

from dataclasses import fields, replace
from typing import Any, TypeVar

import numpy as np

from prosum.transforms import storage
from prosum.transforms.archive.documents import source_described
from prosum.transforms.archive.fingerprints import settings_described
from prosum.transforms.archive.layout import UTTERANCES, Document, Folder
from prosum.transforms.archive.migration import current_summary
from prosum.transforms.archive.ownership import checksum
from prosum.transforms.archive.parquet import decode_table
from prosum.transforms.archive.search.stored import current_outcome
from prosum.transforms.core.errors import TransientError
from prosum.transforms.core.records import Ranking
from prosum.transforms.summary.records import Minutes, Passage, Quotation, Section, Summary
from prosum.transforms.transcripts.tables.arrow import from_table

_Record = TypeVar("_Record", Passage, Quotation, Section)


def restored(archive: Folder, meeting_id: str, document: Document) -> Summary:
    """From its summary.json, and the utterances.parquet that was written with it."""
    path, document = archive.meeting(meeting_id, UTTERANCES), current_summary(meeting_id, document)
    data = storage.read_if_present(path) or b""
    table = decode_table(data)
    if table is None or document["checksums"].get(UTTERANCES) not in (None, checksum(data)):
        raise TransientError(f"{path} is being rewritten, or is damaged: summarize again")
    source = replace(
        source_described(document["source"]),
        **{name: document[name] for name in ("title", "date", "date_is_guess")},
        notes=(),
    )
    meeting = from_table(table, source)
    meeting = replace(
        meeting,
        audio_seconds=document["seconds"],
        speakers_found=document["speakers_found"],
        notes=tuple(document["notes"]),
        caveats=tuple(document["caveats"]),
        removed=tuple(map(tuple, document["removed"])),
        pinned=tuple(np.flatnonzero(np.isin(meeting.starts, document["pinned"])).tolist()),
    )
    scores, ranks, selected, codes, *outcome_scores = (
        table[name].to_numpy() if name in table.column_names else np.full(len(table), np.nan)
        for name in ("score", "rank", "selected", "section", "decision_score", "action_score")
    )
    speakers = np.array([utterance.speaker for utterance in meeting.utterances])

    def passage(stored: Document) -> Passage:
        inside = (meeting.starts >= stored["start"]) & (meeting.ends <= stored["end"])
        rows = np.flatnonzero(selected & inside & (speakers == stored["speaker"]))
        return _record(Passage, stored | {"indices": rows.tolist()})

    def quotations(listed: list[Document]) -> tuple[Quotation, ...]:
        stored = (current_outcome(meeting_id, each) for each in listed)
        return tuple(_record(Quotation, each | {"indices": each["rows"]}) for each in stored)

    minutes = document.get("minutes")
    return Summary(
        meeting,
        settings_described(document["settings"] | {"model": None}),
        Ranking(scores, np.argsort(ranks), tuple(document["used"]), {}, {}, *outcome_scores),
        selected,
        tuple(map(passage, document["passages"])),
        tuple(_record(Section, each) for each in document["sections"]),
        document["quality"],
        codes,
        document["about"],
        quotations(document["decisions"]),
        quotations(document["actions"]),
        minutes=minutes and Minutes(**minutes | {"points": quotations(minutes["points"])}),
    )


def _record(kind: type[_Record], stored: Document) -> _Record:
    known = {field.name: stored[field.name] for field in fields(kind) if field.name in stored}
    values: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in known.items()}
    return kind(**values)

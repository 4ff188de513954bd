"""utterances.parquet, which also saves a later run from measuring the meeting again."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from prosum.transforms import storage
from prosum.transforms.archive import fingerprints, migration
from prosum.transforms.archive.documents import provenance, source_described
from prosum.transforms.archive.edits.stored import read_edits
from prosum.transforms.archive.layout import SUMMARY, UTTERANCES, Document, Folder, read_document
from prosum.transforms.archive.parquet import decode_table, encode_table
from prosum.transforms.core.records import (
    Contents,
    Edited,
    Mask,
    Matches,
    Meeting,
    Ranking,
    Revision,
    Source,
    Word,
)
from prosum.transforms.core.version import METHOD_VERSION
from prosum.transforms.summary.corrections import line_key
from prosum.transforms.summary.records import Summary
from prosum.transforms.transcripts.tables.arrow import from_table

_METADATA = b"prosum"
_LISTS = ("notes", "caveats", "added_text")
_FIELDS = ("audio_seconds", "speakers_found", "cut_by", "shift", *_LISTS)


class Recalled(NamedTuple):
    """A meeting as it was measured, less what has been struck, with any recognized words."""

    meeting: Meeting
    record: Document
    summary: Document  # summary.json; empty if a write was cut short
    table: pa.Table

    def choice_for(self, meeting: Meeting) -> tuple[Ranking, Mask] | None:
        """The stored ranking and selection, unless the edited meeting must be ranked again."""
        stored = self.record.get("ranking", {})
        if (stored.get("method"), stored.get("pinned"), meeting.removed) != (
            METHOD_VERSION,
            list(meeting.pinned),
            self.meeting.removed,
        ):
            return None
        names = ("score", "rank", "selected", "decision_score", "action_score")
        scores, ranks, selected, *chances = (np.array(self.table[name]) for name in names)
        reasons = {name: np.zeros(len(meeting)) for name in stored["reasons"]}
        for name, values in reasons.items():
            values[selected] = stored["reasons"][name]
        decisions, actions = (None if np.isnan(each).all() else each for each in chances)
        weights, used = stored["feature_weights"], tuple(stored["used"])
        return Ranking(
            scores, np.argsort(ranks), used, weights, reasons, decisions, actions
        ), selected


def encode_utterances(summary: Summary, files: Sequence[str]) -> bytes:
    """It is written first, and so also vouches for the `files` until summary.json does."""
    meeting, settings = summary.meeting, summary.settings
    edited = meeting.edited or Edited(meeting.source)
    # Not those of lines that have been struck.
    keys, revisions = map(line_key, edited.utterances), meeting.revisions or {}
    record = {
        "inputs": fingerprints.depended_on(meeting),
        **{name: getattr(meeting, name) for name in (*_FIELDS, "removed", "contents")},
        "written": meeting.written,
        "revisions": {key: revisions[key] for key in keys if key in revisions},
        "lines": meeting.lines,
        "edits": edited.edits,
        "strikes": edited.strikes,
        "unedited_speakers": [utterance.speaker for utterance in edited.utterances],
        "unedited_texts": [
            (row, was.text, was.words, was.recognized)
            for row, (was, now) in enumerate(
                zip(edited.utterances, meeting.utterances, strict=False)
            )
            if was[3:] != now[3:]
        ],
        "ranking": {
            "method": METHOD_VERSION,
            "pinned": meeting.pinned,
            "used": summary.ranking.used,
            "feature_weights": dict(summary.ranking.feature_weights),
            "reasons": {
                n: v[summary.selected].tolist() for n, v in summary.ranking.reasons.items()
            },
        },
        "settings": fingerprints.describe_settings(settings, with_glossary=True),
        "files": files,
        **provenance(edited.source),
    }
    return encode_table(summary.utterances.replace_schema_metadata({_METADATA: json.dumps(record)}))


def stored_table(archive: Folder, meeting_id: str) -> pa.Table | None:
    return decode_table(storage.read_if_present(archive.meeting(meeting_id, UTTERANCES)))


def record_in(table: pa.Table | None) -> Document:
    """Empty unless the table is a summarized meeting's."""
    return {} if table is None else json.loads(table.schema.metadata.get(_METADATA, "{}"))


def revisions_in(record: Document) -> dict[str, Revision]:
    return {
        key: Revision(text, heard, tuple(Word(*word) for word in words))
        for key, (text, heard, words) in record.get("revisions", {}).items()
    }


def full_record(table: pa.Table | None, summary: Document) -> Document:
    """summary.json knows where the files have been moved since."""
    return {**summary, **record_in(table), **{k: summary[k] for k in ("source",) if k in summary}}


def recalled(archive: Folder, meeting_id: str, source: Source | None = None) -> Recalled | None:
    """`source` stands in for the stored one, whose files it must hold."""
    table = stored_table(archive, meeting_id)
    if not record_in(table):
        return None
    summary = read_document(archive.meeting(meeting_id, SUMMARY)) or {}
    record = full_record(table, summary)
    if "origin" not in record:
        return None
    record = migration.current_record(meeting_id, record)
    source = source or source_described(record["source"])
    meeting = from_table(table, source)
    labels = record["unedited_speakers"] or [u.speaker for u in meeting.utterances]
    lines = [u._replace(speaker=label) for u, label in zip(meeting.utterances, labels, strict=True)]
    for row, text, words, recognized in record.get("unedited_texts", ()):
        words = tuple(Word(*word) for word in words)
        lines[row] = lines[row]._replace(text=text, words=words, recognized=recognized)
    contents = record["contents"]
    fields: Document = {n: tuple(record[n]) if n in _LISTS else record[n] for n in _FIELDS}
    meeting = replace(
        meeting,
        utterances=tuple(lines),
        inputs=record["inputs"],
        written=record.get("written", {}),
        matches=Matches.of(summary),
        revisions=revisions_in(record),
        lines=tuple(map(tuple, record.get("lines", ()))),
        removed=tuple(map(tuple, record["removed"])),
        contents=Contents.of(contents) if contents else migration.contents_if_there(source),
        **fields,
    )
    if record["edits"] is None:
        migration.upgrade_edits(archive, meeting)
        edits = read_edits(archive, meeting_id).items()
        record["strikes"] = [name for name, edit in edits if edit.remove in meeting.removed]
        record["edits"] = [n for n, edit in edits if not edit.remove or n in record["strikes"]]
    edited = Edited(source, tuple(record["edits"]), tuple(record["strikes"]))
    return Recalled(replace(meeting, edited=edited), record, summary, table)

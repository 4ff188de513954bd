"""Each format, written from (start, end, speaker, text) rows whose times are milliseconds."""

import csv
import html
import io
import json

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def textgrid(*tiers, short=False):
    """From (name, rows): a row is (start, end, text), or (time, text) in a point tier."""

    def quoted(text):
        return '"' + text.replace('"', '""') + '"'

    fields = [("xmin =", 0), ("xmax =", 9), ("tiers?", "<exists>"), ("size =", len(tiers))]
    for number, (name, rows) in enumerate(tiers, 1):
        kind = "IntervalTier" if len(rows[0]) == 3 else "TextTier"
        fields += [(f"item [{number}]:\nclass =", quoted(kind)), ("name =", quoted(name))]
        fields += [("xmin =", 0), ("xmax =", 9), ("intervals: size =", len(rows))]
        for *times, text in rows:
            fields += [*(("x =", time) for time in times), ("text =", quoted(text))]
    lines = (str(value) if short else f"{label} {value} " for label, value in fields)
    return 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + "\n".join(lines)


def parquet(table, **options):
    sink = io.BytesIO()
    pq.write_table(pa.table(table), sink, **options)
    return sink.getvalue()


def xlsx(*sheets):
    book, sink = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(sink)
    return sink.getvalue()


def word_document(*paragraphs, table=()):
    document, sink = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for row in table:
        for cell, text in zip(document.add_table(1, len(row)).rows[0].cells, row, strict=True):
            cell.text = text
    document.save(sink)
    return sink.getvalue()


def eaf(rows, origin=0):
    slots = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{time}" TIME_VALUE="{time}"/>'
        for row in rows
        for time in row[:2]
    )
    tiers = "".join(
        f'<TIER TIER_ID="{speaker}"><ANNOTATION>'
        f'<ALIGNABLE_ANNOTATION TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}">'
        f"<ANNOTATION_VALUE>{html.escape(text)}</ANNOTATION_VALUE>"
        "</ALIGNABLE_ANNOTATION></ANNOTATION></TIER>\n"
        for start, end, speaker, text in rows
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT>'
        f'<HEADER><MEDIA_DESCRIPTOR TIME_ORIGIN="{origin}"/></HEADER>'
        f"<TIME_ORDER>{slots}</TIME_ORDER>\n{tiers}</ANNOTATION_DOCUMENT>"
    )


def _ranges(rows):
    clock = "{:02}:{:02}:{:02}.{:03}"
    return [
        f"{speaker} [{clock.format(*_fields(start))} - {clock.format(*_fields(end))}]\n{text}"
        for start, end, speaker, text in rows
    ]


def _captions(rows, clock, line):
    return "".join(
        f"{number}\n{clock.format(*_fields(start))} --> {clock.format(*_fields(end))}\n"
        f"{line.format(html.escape(speaker), html.escape(text))}\n\n"
        for number, (start, end, speaker, text) in enumerate(rows, 1)
    )


def _fields(time):
    return time // 3_600_000, time // 60_000 % 60, time // 1000 % 60, time % 1000


def _in_seconds(rows):
    return [(start / 1000, end / 1000, *rest) for start, end, *rest in rows]


def _records(rows):
    return [dict(zip(("start", "end", "speaker", "text"), row, strict=True)) for row in rows]


def _delimited(rows, delimiter):
    sink = io.StringIO()
    header = ("start", "end", "speaker", "text")
    csv.writer(sink, delimiter=delimiter).writerows([header, *_in_seconds(rows)])
    return sink.getvalue()


def _aws(rows):
    items = [
        {"start_time": str(start), "end_time": str(end), "speaker_label": speaker}
        | {"alternatives": [{"content": text}]}
        for start, end, speaker, text in _in_seconds(rows)
    ]
    return json.dumps({"results": {"transcripts": [], "items": items}})


def _deepgram(rows):
    words = [{**word, "punctuated_word": word["text"]} for word in _records(_in_seconds(rows))]
    return json.dumps({"results": {"channels": [{"alternatives": [{"words": words}]}]}})


def _whisper(rows):
    segments = [{**segment, "words": [segment]} for segment in _records(_in_seconds(rows))]
    return json.dumps({"segments": segments})


WRITERS = {
    "teams.vtt": lambda rows: "WEBVTT\n\n" + _captions(rows, "{}:{}:{}.{}", "<v {}>{}</v>"),
    "zoom.srt": lambda rows: _captions(rows, "{:02}:{:02}:{:02},{:03}", "{}: {}"),
    "a.ttml": lambda rows: "<tt><body>{}</body></tt>".format(
        "".join(
            f'<p begin="{start}ms" end="{end}ms" agent="{speaker}">{html.escape(text)}</p>'
            for start, end, speaker, text in rows
        )
    ),
    "whisper.json": _whisper,
    "aws.json": _aws,
    "deepgram.json": _deepgram,
    "assemblyai.json": lambda rows: json.dumps({"audio_url": "", "words": _records(rows)}),
    "a.csv": lambda rows: _delimited(rows, ","),
    "a.tsv": lambda rows: _delimited(rows, "\t"),
    "a.parquet": lambda rows: parquet(pa.Table.from_pylist(_records(_in_seconds(rows)))),
    "a.xlsx": lambda rows: xlsx([("start", "end", "speaker", "text"), *_in_seconds(rows)]),
    "a.eaf": eaf,
    "a.txt": lambda rows: "\n\n".join(_ranges(rows)),
    "a.docx": lambda rows: word_document(*_ranges(rows)),
    "audacity.txt": lambda rows: "".join(
        f"{start:f}\t{end:f}\t{speaker}: {text}\n"
        for start, end, speaker, text in _in_seconds(rows)
    ),
    "a.stm": lambda rows: "".join(
        f"a 1 {speaker} {start} {end} <o,f0,male> {text}\n"
        for start, end, speaker, text in _in_seconds(rows)
    ),
    "a.rttm": lambda rows: "".join(
        f"SPEAKER a 1 {start / 1000} {(end - start) / 1000} <NA> <NA> {speaker} <NA> <NA>\n"
        for start, end, speaker, _ in rows
    ),
    "a.TextGrid": lambda rows: textgrid(
        *((speaker, [(start, end, text)]) for start, end, speaker, text in _in_seconds(rows))
    ),
}

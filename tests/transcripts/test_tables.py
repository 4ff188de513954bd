import subprocess
import sys
from datetime import time, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from prosum.transforms.core.errors import InputError, NotATranscript
from prosum.transforms.core.records import RAW_FEATURES, Labels, Word
from prosum.transforms.transcripts.tables.arrow import from_table, to_table
from prosum.transforms.transcripts.tables.rows import read_rows
from tests.builders import meeting_of, stored
from tests.transcripts.writers import parquet, xlsx

CLEAN = 'start,end,speaker,text\n0.5,3.125,José,"Well, it’s ""late""."\n3723.5,3725,Zoë,Yes\n'
TABS = 'start\tend\tspeaker\ttext\n0.5\t3.125\tJosé\tWell, it’s "late".\n3723.5\t3725\tZoë\tYes'
HEADER, FIRST, SECOND = CLEAN.splitlines(keepends=True)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        TABS.encode("utf-16"),
        TABS.replace("\t", ";").replace(".5", ",5").replace(".125", ",125"),
        "sep=;\n"
        + TABS.replace("\t", ";").replace("3723.5", "3.723,5").replace("0.5;3.", "0,5;3,"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("start,end,speaker", " Start , END,Speaker"),
        CLEAN.replace(HEADER, "Start Time (s),End Time (s),Speaker Name,Transcript\n"),
        CLEAN.replace("3723.5,3725", "01:02:03.5,62:05"),
        CLEAN.replace("3723.5,3725", '"3,723.5",３７２５ s'),
        CLEAN.replace("Well, ", "Well,\xa0").replace(",Zoë,", ", Zoe\u0308 ,"),
        'Weekly "sync, 9 March\n,,,\n\n' + HEADER + "\n" + FIRST + ",,,\n" + SECOND + " \n",
        HEADER + "-,-,,\n" + FIRST + SECOND,
        HEADER + SECOND + "\ufeff" + HEADER + FIRST,
        f",{HEADER}0,{FIRST}1,{SECOND}",
        "start_ms,end_ms,speaker,text\n"
        + FIRST.replace("0.5,3.125", "500,3125")
        + "3723500,3725000,Zoë,Yes",
    ],
)
def test_a_table_however_it_is_saved(said, content):
    assert said("a.csv", content) == [
        (0.5, 3.125, "José", 'Well, it’s "late".'),
        (3723.5, 3725, "Zoë", "Yes"),
    ]


def test_rows_are_never_joined_or_split_and_labels_move_with_them(read):
    meeting = read(
        "a.csv",
        "start,end,text,label,label_2,relevance,f0_mean,energy,score\n"
        '5,90,"and so\non",TRUE,0,3,NA,,9\n0,5,we begin,,x,1.5,120,,9\n5,5,,0,0,,99,,9\n',
    )
    assert [(u.start, u.end, u.text, u.line) for u in meeting.utterances] == [
        (0, 5, "we begin", 4),
        (5, 90, "and so\non", 2),
        (5, 5, None, 5),
    ]
    assert meeting.labels.references.tolist() == [[False, True, False], [True, False, False]]
    np.testing.assert_equal(meeting.labels.relevance, [1.5, 3, np.nan])
    np.testing.assert_equal(meeting.measured, {"f0_mean": [120, np.nan, 99]})


def test_whisper_s_tsv_is_in_milliseconds_and_quotes_nothing(said):
    content = 'start\tend\ttext\n0\t1500\t"Go on\n1500\t2000\tand stop"\n'
    assert said("a.tsv", content) == [(0, 1.5, None, '"Go on'), (1.5, 2, None, 'and stop"')]


def test_a_cell_may_hold_lines_that_begin_with_numbers(said):
    assert (
        said("a.csv", 'start,end,text\n0,2,"It costs\n1,200 euros"')[0][3]
        == "It costs\n1,200 euros"
    )


def test_a_semicolon_makes_the_comma_decimal(said):
    assert said("a.csv", "start;end\n1,250;3,125\n") == [(1.25, 3.125, None, None)]


def test_the_only_column_of_sentences_is_the_text(read):
    meeting = read("a.csv", "start,end,wortlaut\n0,2,we ship in March\n")
    assert meeting.utterances[0].text == "we ship in March"
    assert "'wortlaut' was read as" in meeting.notes[0]
    remarks = read("a.csv", "start,end,comment\n0,2,hard to hear here\n")
    assert remarks.utterances[0].text is None
    assert "'comment' was not read" in remarks.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "start,end,text\n1000,2500,We begin now.\n3000,4000,Go on.",
        "start,end,text\n100,250,We begin now.\n300,400,Go on.",
        "startTime,durationMs,Dialog\n1,1500,We begin now.\n3,1000,Go on.",
        "onset,offset,text\n1,2.5,We begin now.\n3,4,Go on.",
        "From,To,Sentence\n00:00:01:00,00:00:02:15,We begin now.\n00:00:03:00,00:00:04:00,Go on.",
        f"start,end,text\n{1 / 86400},{2.5 / 86400},We begin now.\n{3 / 86400},{4 / 86400},Go on.",
        "start,end,word\n1,1.5,We\n1.5,2,begin\n2,2.5,now.\n3,3.5,Go\n3.5,4,on.",
    ],
)
def test_other_names_and_units(said, content):
    assert said("a.csv", content) == [(1, 2.5, None, "We begin now."), (3, 4, None, "Go on.")]


def test_two_minutes_in_milliseconds_do_not_become_33_hours(read):
    rows = "".join(f"{at},{at + 3500},Ana\n" for at in range(500, 120_000, 4000))
    meeting = read("a.csv", "start,end,speaker\n" + rows)
    assert meeting.seconds == 120
    assert "read as milliseconds" in meeting.notes[0]


def test_a_table_with_only_starts(read):
    meeting = read("a.csv", "Time,Speaker,Text\n15:01:10,Ana,We begin now.\n15:01:11,Ben,Go on.")
    assert [u[:3] for u in meeting.utterances] == [(0, 1, "Ana"), (1, 1.667, "Ben")]
    assert meeting.ends_estimated


def test_times_of_day_do_not_make_a_meeting_of_15_hours(read):
    meeting = read("a.csv", "start,end,text\n15:01:10,15:01:12,We begin.\n15:01:13,15:01:14,Go on.")
    assert meeting.bounds.tolist() == [[0, 2], [3, 4]]
    assert "by the clock" in meeting.notes[0]


def test_quotes_escaped_with_a_backslash(said):
    content = 'start,end,text\n0,2," She said \\"north\\", so go."\n'
    assert said("a.csv", content)[0][3] == 'She said "north", so go.'


@pytest.mark.parametrize(
    "times",
    [
        (0.5, 3.125, 3723.5, 3725),
        (time(0, 0, 0, 500_000), timedelta(seconds=3.125), timedelta(seconds=3723.5), "1:02:05"),
    ],
)
def test_a_workbook_s_table_is_found_on_any_sheet(said, times):
    table = [["Weekly sync"], [], ["Start", "End", "Speaker", "Text"]]
    table += [[*times[:2], "José", 'Well, it’s "late".'], [*times[2:], "Zoë", "Yes"]]
    assert said("a.xlsx", xlsx([["item", "cost"], ["chairs", 200]], table)) == said("a.csv", CLEAN)


@pytest.mark.parametrize(
    "content",
    [
        "start,end,topic\n0,600,Welcome\n600,1500,Budget",
        "start,end,topic\n0,10,Welcome\n10,25,Budget",
        "Start,End,Item,Owner\n09:00,09:15,Welcome,Ana\n09:15,09:45,Budget,Ana",
        "start,end,text\n0,600,Welcome\n600,1500,Budget review",
        "start,end,content\n09:00,09:15,Welcome\n09:15,09:45,Budget review\n09:45,09:55,Other",
        "start,end,text\n0:00,10:00,We say hello to all and then read the minutes.",
        "start,end,name\n0,1800,Ana\n35,1790,Ben",
        "start,end,name\n0,30,Ana\n1,29,Ben\n4,30,Cy",
        "Name,Start,End\nAna,3/9/2026 3:01:02 PM,3/9/2026 3:31:40 PM",
        "Topic,Start Time,End Time\nSync,3/9/2026 3:01 PM,3/9/2026 3:31 PM\n\nName,Mail,Join,Leave",
        "time,duration,status\n1,0.2,200\n2,0.1,404",
        "time,name,text\n10:01:00,Ana,lunch?\n10:04:10,Ben,yes please\n10:09:00,Ana,great",
    ],
)
def test_an_agenda_attendance_or_chat_is_not_a_transcript(read, content):
    with pytest.raises(NotATranscript):
        read("a.csv", content)


@pytest.mark.parametrize(
    "content",
    [
        "start,end\n0,10\n10,25\n25,30",
        "start,end,speaker,topic\n0,10,Ana,intro\n10,25,Ben,intro\n25,30,Ana,budget",
        "start,end,topic,label\n0,600,Welcome,0\n600,1500,Budget,1\n1500,1800,Other,0",
        "id,start,end,speaker\nu1,0:00,0:10,Ana\nu2,0:10,0:25,Ben\nu3,0:25,0:30,Cy",
    ],
)
def test_a_user_s_own_table_needs_no_text(read, content):
    meeting = read("a.csv", content)
    assert (len(meeting), meeting.notes) == (3, ())


@pytest.mark.parametrize(
    "row, cause",
    [
        ("1e999,4,Ana,Hi,0", "not a finite number"),
        ("#REF!,4,Ana,Hi,0", "is not seconds"),
        ('"1,234","1,236",Ana,Hi,0', "could mean 1.234 or 1234"),
        ("3,4,Ana,Well, hello,0", "more cells"),
        ('3,4,Ana,"Hi,0\n5,6,Ben,Bye",0', "wrongly quoted"),
        ('3,4,Ana,"Hi', "wrongly quoted"),
        ("3,4,Ana,Hi,2", "neither 1 nor 0"),
        ("3,4,Ana,Hi,maybe", "neither 1 nor 0"),
    ],
)
def test_a_bad_row_is_named_and_never_misread(read, row, cause):
    with pytest.raises(InputError, match=rf"a\.csv, line 3: .*{cause}") as raised:
        read("a.csv", f"start,end,speaker,text,label\n0,1.5,Ben,Hello,1\n{row}\n")
    assert not isinstance(raised.value, NotATranscript)


@pytest.mark.parametrize(
    "content, cause",
    [
        ("start;end\n0,5;1.250\n", "could mean"),
        ("start,end\n00:01,00:02\n0o:03,00:04\n", "line 3"),
        ("start,end,Start\n0,1,2\n", "two columns"),
        ("start,end,text,\n0,1,Well, hello\n", "more cells"),
    ],
)
def test_an_ambiguous_table_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("a.csv", content)


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", "item,cost\nchairs,200\n"),
        ("a.csv", "Subject,Start,End\nLunch,2026-03-09 12:00,2026-03-09 13:00\n"),
        ("a.csv", HEADER),
        ("a.tsv", "\n"),
        ("a.parquet", parquet({"item": ["chairs"]})),
    ],
)
def test_another_table_is_not_a_transcript(read, name, content):
    with pytest.raises(NotATranscript, match=name):
        read(name, content)


def test_parquet_from_a_data_frame(read):
    table = {
        "Start": [timedelta(seconds=1.5), timedelta(seconds=3)],
        "End": ["00:02", "4"],
        "speaker": [1.0, float("nan")],
        "text": pa.array([" Hi.", "Hi.\0"]).dictionary_encode(),
        "label": [True, False],
        "words": [1, 1],
    }
    meeting = read("a.parquet", parquet(table))
    assert [u[:4] for u in meeting.utterances] == [(1.5, 2, "1", "Hi."), (3, 4, None, "Hi.")]
    assert meeting.labels.references.tolist() == [[True, False]]


@pytest.mark.parametrize(
    "content, cause",
    [
        (parquet({"start": [0], "end": [1]})[:-9], "cut short"),
        (
            parquet({"start": [0, 2], "end": [None, None], "label": [1, 0]}),
            "row 1: a time is missing",
        ),
    ],
)
def test_damaged_parquet(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("a.parquet", content)


def full_meeting():
    words = (Word(0, 0.5, "We"), Word(0.5, 1, "begin."))
    labels = Labels(
        np.array([[1, 0, 0], [0, 1, 0]], bool), np.array([3, np.nan, 1]), (("d1",), (), ())
    )
    rows = [(0, 1, "Ana", "We begin.", "intro", words, None, True), (1, 2), (2, 3, "Ben", "Yes.")]
    return meeting_of(rows, labels=labels, f0_mean=[120, np.nan, 99], ratio_f0=[1, 2, np.nan])


@pytest.mark.parametrize("row_group_size", [1, 100])
def test_a_meeting_survives_parquet(read, row_group_size):
    meeting = full_meeting()
    back = read("a.parquet", parquet(to_table(meeting), row_group_size=row_group_size))
    assert back.utterances == meeting.utterances
    np.testing.assert_equal(back.measured, meeting.measured)
    np.testing.assert_equal(vars(back.labels), vars(meeting.labels))


def test_a_slice_of_a_table_keeps_its_own_words():
    meeting = meeting_of([(n, n + 1, None, "w", None, (Word(n, n + 1, "w"),)) for n in range(3)])
    assert from_table(to_table(meeting)[1:], meeting.source).utterances == meeting.utterances[1:]


def test_a_bare_meeting_has_the_same_column_types_and_no_nan():
    meeting = meeting_of([(0, 1)])
    bare, full = to_table(meeting), to_table(full_meeting())
    assert bare.schema == full.drop_columns(["label_2", "ratio_f0"]).schema
    assert [name for name in RAW_FEATURES if not bare[name].null_count] == ["duration"]
    back = from_table(bare, meeting.source)
    assert (back.measured, back.labels) == ({}, None)


def test_rows_for_a_manifest(tmp_path):
    (tmp_path / "a.csv").write_text("Calls\nID;Audio file\n\n007; a b.wav \n8;\n")
    assert list(read_rows(stored(tmp_path / "a.csv"), [("id",), ("audio", "audio_file")])) == [
        (4, {"id": "007", "audio_file": "a b.wav"}),
        (5, {"id": "8", "audio_file": None}),
    ]


def test_reading_parquet_imports_nothing_slow(tmp_path):
    pq.write_table(to_table(full_meeting()), tmp_path / "a.parquet")
    script = (
        "import sys; sys.modules['pandas'] = None;"  # pyarrow imports it wherever it is installed
        "from prosum.transforms import storage, transcripts;"
        "from prosum.transforms.core import records;"
        "transcripts.read_transcript(records.Source('a', 'a', (), storage.stat(sys.argv[1])));"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output(
        [sys.executable, "-c", script, tmp_path / "a.parquet"], text=True
    )
    assert not {"pyarrow.compute", "pyarrow.dataset"} & set(modules.split())

import os
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosum.discovery import discover
from prosum.discovery.ids import safe_id
from prosum.transforms.core.errors import StorageError, UsageError
from tests.discovery.views import meetings, passed_over

FINISHED = ["summary.json", "utterances.parquet", "summary.vtt", "highlights.mp3"]


@pytest.mark.parametrize("given", ["in/x/a.wav", "in/x/a.vtt", "in/x/a.w*", "in/x/[a].vtt"])
def test_a_named_file_picks_up_its_partner(folder, given):
    folder("x/a.wav", "x/a.vtt", "x/b.wav", "x/notes.pdf")
    found = discover([given])
    assert meetings(found) == {"a": ["a.wav", "a.vtt"]}
    assert not found.passed_over


def test_a_named_file_beats_a_preferred_one(folder):
    folder("a.wav", "a.mp4", "a.vtt", "a.srt")
    assert meetings(discover(["in/a.mp4", "in/a.srt"])) == {"a": ["a.mp4", "a.srt"]}


@pytest.mark.parametrize(
    ("pattern", "ids"),
    [
        ("in/*.wav", ["a"]),
        ("in/*/*.wav", ["x/b"]),
        ("in/**/*.wav", ["a", "x/b", "x/y/c"]),
        ("in/x*", ["x/b", "x/y/c"]),
        ("in/x/y/?.wav", ["c"]),
    ],
)
def test_ids_are_paths_below_a_globs_fixed_prefix(folder, pattern, ids):
    folder("a.wav", "x/b.wav", "x/y/c.wav", "d.mp3")
    assert list(meetings(discover([pattern]))) == ids


def test_a_flat_glob_lists_no_other_folder(folder, monkeypatch):
    folder("a.wav", "x/b.wav")
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert list(meetings(discover(["in/*.wav"]))) == ["a"]
    assert [PurePosixPath(path).name for path in listed] == ["in"]


def test_real_names_with_glob_characters_are_not_globs(folder):
    folder("[2026]/take[1].wav", "[2026]/take1.wav", "2/take1.wav")
    assert list(meetings(discover(["in/[2026]/take[1].wav"]))) == ["take[1]"]
    assert list(meetings(discover(["in/[2026]"]))) == ["take1", "take[1]"]
    assert list(meetings(discover(["in/[2026]/*.wav"]))) == ["take1", "take[1]"]


def test_overlapping_inputs_give_each_meeting_once_in_any_order(folder):
    folder("x/a.wav", "x/a.vtt", "b.wav")
    inputs = ["in/x/a.vtt", "in/x", "./in/", "in/x/*.wav", "in/x/../b.wav"]
    expected = {"b": ["b.wav"], "x/a": ["a.wav", "a.vtt"]}
    assert meetings(discover(inputs)) == meetings(discover(inputs[::-1])) == expected


def test_a_linked_folder_is_not_a_second_meeting(folder):
    folder("march/a.wav")
    os.symlink("march", "in/latest")
    assert list(meetings(discover(["in"]))) == ["march/a"]
    assert not discover(["in"], exclude=["latest"]).sources


@pytest.mark.parametrize("other", ["y/standup.wav", "y/Standup.vtt"])
def test_two_meetings_never_share_an_id(folder, other):
    folder("x/standup.wav", other, "y/fine.wav")
    found = discover(["in/x", "in/y"])
    assert list(meetings(found)) == ["fine"]
    assert [failure.kind for failure in found.failures] == ["conflict"] * 2
    assert all(name in found.failures[0].cause for name in ("x/standup.wav", other))


def test_strays_of_one_name_do_not_clash(folder):
    folder("x/info.json", "y/info.json", "z/info.wav", "x/a.wav", "y/b.wav")
    found = discover(["in/x", "in/y", "in/z"])
    assert list(meetings(found)) == ["a", "b", "info"]
    assert not found.failures


def test_an_id_is_never_the_name_of_an_output_file(folder):
    found = discover([folder("a.wav", "a/summary.json.wav", "a/report.html/b.wav")])
    assert list(meetings(found)) == ["a", "a/report.html_/b", "a/summary.json_"]


@given(st.lists(st.sampled_from(["..", ".", "/", "\\", " ", "\0", "é" * 130, "\udcff", "a"])))
def test_ids_stay_inside_the_output_folder(pieces):
    id = safe_id("".join(pieces))
    parts = PurePosixPath(id).parts
    assert "/".join(parts) == id and not id.startswith("/")
    assert all(part.strip(". ") and len(part.encode()) <= 255 for part in parts)
    assert not {"\\", "\0"} & set(id)


def test_on_windows_an_id_has_only_what_a_folder_can_be_called(monkeypatch):
    assert safe_id("sync 10:30?") == "sync 10:30?"
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        assert safe_id("sync 10:30?") == "sync 10%3A30%3F"


def test_output_folders_inside_the_input_are_not_read(folder):
    outputs = [f"{top}/meetings/a/{name}" for top in ("out", "old") for name in FINISHED]
    folder("a.wav", *outputs, "old/prosum-archive.json", "out/half/done.vtt")
    found = discover(["in"], "in/out")
    assert list(meetings(found)) == ["a"]
    assert set(passed_over(found)) == {"out", "old"}
    assert list(meetings(discover(["in/a.wav", "in/out", "in/old"], "in/out"))) == [
        "a",
        "half/done",
    ]


def test_the_output_may_be_the_input_folder_itself(folder):
    outputs = ["meetings/a/summary.vtt", "meetings/a/summary.json"]
    outputs += ["runs/1/metrics.json", "prosum-archive.json"]
    outputs += ["meetings.parquet", "failures/b/failure.json", "cache/a/words.json"]
    folder("a.wav", "meetings/mine.wav", "runs/mine.wav", *outputs)
    assert list(meetings(discover(["in"], "in"))) == ["a", "meetings/mine", "runs/mine"]
    assert list(meetings(discover(["in/meetings"], "in"))) == ["mine"]


def test_an_utterance_table_in_the_output_can_be_named(folder):
    import pyarrow as pa
    import pyarrow.parquet as pq

    folder("prosum-archive.json", *(f"meetings/a/{name}" for name in FINISHED))
    table = "in/meetings/a/utterances.parquet"
    pq.write_table(pa.table({"start": [0.0], "end": [1.0]}), table)
    assert meetings(discover([table], "in")) == {"utterances": ["utterances.parquet"]}
    assert list(meetings(discover(["in/meetings/*/utterances.parquet"], "in"))) == ["a/utterances"]
    with pytest.raises(UsageError, match="own output"):
        discover(["in"], "elsewhere")


@pytest.mark.parametrize("given", ["missing", "in/*.ogg", "in/docs", "", "ftp://host/a.wav"])
def test_an_input_that_matches_nothing_is_a_usage_error(folder, given):
    folder("a.wav", "docs/notes.txt")
    with pytest.raises(UsageError):
        discover(["in/a.wav", given])


def test_a_word_file_alone_says_what_to_do(folder):
    folder("a.docx", "b.wav")
    with pytest.raises(UsageError, match="not a readable Word document"):
        discover(["in/a.docx"])
    assert list(passed_over(discover(["in/a.docx", "in/b.wav"]))) == ["a.docx"]


def test_a_failed_listing_is_a_storage_error(folder, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    folder("a.wav")
    monkeypatch.setattr(os, "scandir", refuse)  # tests may run as root, whom chmod does not stop
    with pytest.raises(StorageError, match="Permission denied"):
        discover(["in"])


@pytest.mark.parametrize(
    "pattern",
    [
        "hr",
        "HR/",
        "hr/*",
        "*/hr/*",
        "**/hr/**",
        "./in/team/hr",
        "in\\team\\hr",
        "{here}/in/team/hr",
        "team/hr/Pay [private]",
        "Pay [private].wav",
        "*[private]*.vtt",
        "pay*",
        "*.vtt",
    ],
)
@pytest.mark.parametrize("inputs", [["in"], ["in/team/hr/Pay [private].wav", "in/b.wav"]])
def test_exclude_leaves_out_the_whole_meeting(folder, tmp_path, pattern, inputs):
    folder("team/hr/Pay [private].wav", "team/hr/Pay [private].vtt", "b.wav")
    found = discover(inputs, exclude=[pattern.format(here=tmp_path)])
    assert list(meetings(found)) == ["b"]
    assert [reason[:11] for reason in passed_over(found).values()] == ["excluded by"] * 2


def test_exclude_reaches_the_copies_and_other_names_of_a_meeting(folder):
    zoom = "GMT20260309-150102_Recording"
    folder(f"{zoom}.m4a", f"{zoom}_640x360.mp4", f"{zoom}.transcript.vtt", "a.wav", "a (1).wav")
    assert not discover(["in"], exclude=["*640x360.mp4", "a.wav"]).sources


def test_exclude_ignores_folders_above_the_input_and_warns_of_a_typo(folder, tmp_path, caplog):
    folder("shred/a.wav")
    patterns = ["hr", f"*{tmp_path.name[:8]}*"]
    assert list(meetings(discover([str(tmp_path / "in")], exclude=patterns))) == ["shred/a"]
    assert "--exclude hr matches no meeting" in caplog.text


def test_only_a_meeting_beneath_the_inputs_with_no_file_left_is_gone(folder, tmp_path):
    folder("x/a.wav", "x/hr.wav", "x/c.en.vtt", "x/c.de.vtt", "x/c.wav", "x/b.mp3", "xy/a.wav")

    def gone(found):
        origins = ["x/a", "x/hr", "x/c", "x/b", "x/old", "x/deep/old", "xy/old"]
        return [origin for origin in origins if found.is_gone(f"{tmp_path}/in/{origin}")]

    assert gone(discover(["in/x"], exclude=["hr"])) == ["x/old", "x/deep/old"]
    assert gone(discover(["in/x/*.wav"])) == ["x/old"]
    assert gone(discover(["in/x/a.wav"])) == []

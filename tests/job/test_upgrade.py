"""What earlier releases stored opens whole. They wrote it in another place, from synthetic speech.

Release 0.1 wrote release-0.1.tar.xz from the inputs there: `out` with `--ratio 0.3 --transcribe
all` and Whisper tiny, and `svm` with `--model model.json`.

Commit cd5e4a2 (0.2.0.dev0) wrote release-0.2.tar.xz, from parts of the bundled sample:

    prosum summarize in -o out --ratio 0.3 --transcribe all --formats md,vtt,transcript
    prosum edit out call --rename Maya=Ana --remove 36-37 --pin 9 --title 'Bike launch' \\
        --date 2026-02-02
    prosum edit out bare --rename 'Speaker 1=Helen' --remove 28-29 --pin 24
    prosum remove out private
    prosum train labelled --ranker auto -o ranker.json
    prosum summarize in/minutes.csv -o fitted --model ranker.json --formats md

The inputs' times are whole seconds, which tarfile restores exactly.
"""

import json
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import prosum

AS_IN_0_1 = ("--ratio", 0.3, "--formats", "md,vtt,html,audio")
AS_IN_0_2 = ("--ratio", 0.3, "--formats", "md,vtt,transcript")
FAST = ("--transcribe", "all", "--accurate-model", "none")
KEPT = ["bare", "call", "minutes"]
# A word of each struck line. Neither is said within the second that was removed.
STRUCK = {"call": "Android", "bare": "other"}
PINNED = {"call": "trips the lights", "bare": "solar panels"}


def unpack(release, folder):
    with tarfile.open(Path(__file__).with_name(f"release-{release}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")


@pytest.fixture
def released(workspace, tmp_path):
    unpack("0.1", tmp_path)
    return workspace


@pytest.fixture
def edited(workspace, tmp_path):
    unpack("0.2", tmp_path)
    return workspace


@pytest.fixture
def search(workspace, capsys):
    def hits(*arguments):
        capsys.readouterr()
        assert workspace.run("search", *arguments, "--json") == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return hits


@pytest.fixture
def printed(workspace, capsys):
    def output(*arguments):
        capsys.readouterr()
        assert workspace.run(*arguments) == 0
        return " ".join(capsys.readouterr().out.split())

    return output


def words(table):
    return " ".join(filter(None, table["text"])).split()


def test_an_output_folder_is_read_as_it_is(released, search, printed):
    table = prosum.read_utterances(released.output)
    assert set(table["meeting"].to_pylist()) == set(KEPT)
    for id in KEPT:
        word = max((word.strip(".,?!") for word in words(released.table(id))), key=len)
        hits = search(word, "--meeting", id)
        assert hits and all(hit["meeting"] == id for hit in hits) and word in hits[0]["text"]
    digest = printed("digest")
    assert any(line["text"] in digest for line in released.summary("minutes")["utterances"])


def test_an_output_folder_is_upgraded_with_every_file_and_word(released):
    before = {id: (released.files(id), words(released.table(id))) for id in released.ids}
    assert len(before["bare"][1]) > 30
    assert released.summarize(*AS_IN_0_1, "--prune") == 1
    assert released.counts == {"summarized": 3, "failed": 1}
    assert {id: (released.files(id), words(released.table(id))) for id in released.ids} == before
    released.summarize(*AS_IN_0_1)
    assert released.counts == {"up_to_date": 3, "failed": 1}


def test_an_upgrade_keeps_the_highlights_of_a_recording_that_has_gone(released):
    path = released.output / "meetings/call/summary.json"
    path.write_text(path.read_text().replace("/srv/meetings/in", str(released.inputs)))
    before = released.contents("call")
    released.path("call.ogg").unlink()
    released.summarize(*AS_IN_0_1)
    assert released.contents("call") == before


def test_a_model_gives_the_scores_that_it_gave(released, tmp_path):
    then = prosum.read_utterances(tmp_path / "svm")["score"].to_pylist()
    now = prosum.summarize(released.path("minutes.csv"), model=tmp_path / "model.json")
    assert now.utterances["score"].to_pylist() == pytest.approx(then, abs=1e-5)


def lines(workspace):
    """Who says what, and when to a hundredth of a second, in each meeting."""
    tables = {id: workspace.table(id) for id in workspace.ids}
    return {
        id: [
            (round(start, 2), speaker, text)
            for start, speaker, text in zip(t["start"], t["speaker"], t["text"], strict=True)
            if text
        ]
        for id, t in tables.items()
    }


def chosen(workspace, id):
    return " ".join(line["text"] or "" for line in workspace.summary(id)["utterances"])


def assert_edits_hold(workspace, search):
    assert workspace.ids == KEPT
    call, bare = workspace.summary("call"), workspace.summary("bare")
    assert (call["title"], call["date"]) == ("Bike launch", "2026-02-02")
    assert set(call["speakers"]) == {"Ana", "Tom", "Helen"}
    assert set(bare["speakers"]) == {"Helen", "Speaker 2", "Speaker 3"}
    for id, word in STRUCK.items():
        assert word not in " ".join(words(workspace.table(id)))
        assert search(word, "--meeting", id) == []
        assert PINNED[id] in chosen(workspace, id)
    assert search("iPhone") == []  # said only in the removed meeting
    found = {(hit["meeting"], hit["speaker"], hit["recognized"]) for hit in search("lock")}
    assert found == {("bare", "Helen", True), ("call", "Ana", False)}


def test_an_edited_folder_is_read_as_it_is(edited, search, printed):
    assert set(prosum.read_utterances(edited.output)["meeting"].to_pylist()) == set(KEPT)
    assert_edits_hold(edited, search)
    digest = printed("digest")
    assert all(text in digest for text in ("Bike launch", "Ana: We have", *PINNED.values()))
    assert printed("edit", "call") == (
        "call has 5 edits: 1. rename Maya=Ana 2. remove 0:36-0:37 3. pin 0:09 "
        "4. title Bike launch 5. date 2026-02-02"
    )


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--force",),
        ("--prune",),
        pytest.param(FAST, marks=pytest.mark.heavy),
        pytest.param((*FAST, "--force"), marks=pytest.mark.heavy),
    ],
    ids=" ".join,
)
def test_an_edited_folder_is_upgraded_with_every_edit_word_and_removal(edited, search, options):
    before = lines(edited), [edited.files(id) for id in KEPT]
    assert edited.summarize(*AS_IN_0_2, *options) == 0
    assert_edits_hold(edited, search)
    assert (lines(edited), [edited.files(id) for id in KEPT]) == before
    assert edited.summarize(*AS_IN_0_2, *(o for o in options if o != "--force")) == 0
    assert edited.counts["up_to_date"] == 3 and "summarized" not in edited.counts


def test_stored_edits_hold_under_a_new_budget(edited, search):
    assert edited.summarize("--words", 3) == 0
    assert edited.counts["summarized"] == 3
    assert_edits_hold(edited, search)


@pytest.mark.parametrize("id", ["call", "bare"])
@pytest.mark.parametrize("has_files", [True, False])
def test_a_stored_meeting_is_edited_further(edited, search, id, has_files):
    if has_files:
        assert edited.summarize(*AS_IN_0_2) == 0  # which finds where they now are
    before = lines(edited)
    assert edited.run("edit", id, "--rename", "Helen=Nell") == 0
    renamed = [(at, who.replace("Helen", "Nell"), text) for at, who, text in before[id]]
    assert lines(edited) == before | {id: renamed} != before
    assert edited.run("edit", id, "--undo", {"call": 6, "bare": 4}[id]) == 0
    assert lines(edited) == before
    assert_edits_hold(edited, search)


@pytest.mark.parametrize(
    ("id", "name", "options"),
    [
        ("call", "Maya", ()),
        pytest.param("bare", "Speaker 1", FAST, marks=pytest.mark.heavy),
    ],
)
def test_stored_edits_are_undone(edited, search, id, name, options):
    assert edited.summarize(*AS_IN_0_2, *options) == 0  # which finds where the files now are
    assert edited.run("edit", id, "--undo", 2) == 0
    assert len(search(STRUCK[id], "--meeting", id)) == 1
    assert PINNED[id] in chosen(edited, id) and name not in edited.summary(id)["speakers"]
    assert edited.run("edit", id, "--undo", "all") == 0
    summary = edited.summary(id)
    assert (summary["title"], summary["date"]) == (id, None)
    assert PINNED[id] not in chosen(edited, id) and name in summary["speakers"]


def test_a_stored_removal_is_undone(edited, search):
    assert edited.run("remove", "private", "--undo") == 0
    assert edited.summarize(*AS_IN_0_2) == 0
    assert [hit["meeting"] for hit in search("iPhone")] == ["private"]


def test_a_fitted_ranker_gives_the_scores_that_it_gave(edited, tmp_path):
    then = pq.read_table(tmp_path / "fitted/meetings/minutes/utterances.parquet")["score"]
    assert then.to_pylist() != pytest.approx(edited.table("minutes")["score"], abs=0.01)
    for folder in ("fitted", "new"):
        edited.output = tmp_path / folder
        options = ("--model", tmp_path / "ranker.json", "--force")
        assert edited.summarize(*options, inputs=edited.path("minutes.csv")) == 0
        assert edited.table("minutes")["score"] == pytest.approx(then.to_pylist(), abs=1e-5)

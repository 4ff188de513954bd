"""An edit belongs to what was said, not to a file's name or a clock."""

import contextlib
import errno
import os
import random
import re
import shlex
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import soundfile

from prosum.cli import main as cli
from prosum.transforms.core.records import SAMPLE_RATE
from tests.job.conftest import SAMPLE
from tests.job.talks import lines_in, people_in, published_lines, talk, write_sound, write_vtt
from tests.job.test_mishaps import hear

LINES = talk()
EVERY = set(range(len(LINES)))
WHOLE = ("--ratio", 1, "--ranker", "longest", "--formats", "md,transcript")


def within(start, end):
    middle = (start + end) / 2
    return f"{middle:.2f}-{middle + 0.05:.2f}"


@pytest.fixture
def meeting(workspace):
    write_vtt(workspace.path("m.vtt"), LINES)
    workspace.summarize(*WHOLE)
    return workspace


@pytest.fixture
def struck(meeting):
    assert meeting.run("edit", "m", "--remove", within(*LINES[7][:2])) == 0
    return meeting


def shown(workspace, id):
    return lines_in(str(workspace.table(id)["text"]))


def printed_command(text):
    return shlex.split(re.search(r"`prosum ([^`]*)`", text)[1])


@pytest.mark.parametrize("how", ["renamed", "moved", "saved anew", "copied"])
def test_a_strike_follows_the_meeting_to_another_name(struck, how):
    old, new = struck.path("m.vtt"), struck.path("old/m2.vtt" if how == "moved" else "m2.vtt")
    if how in ("renamed", "moved"):
        old.rename(new)
    else:
        write_vtt(new, LINES, halved=how == "saved anew")
    if how == "saved anew":
        old.unlink()
    for options in ([], ["--prune"], ["--force"]):
        assert struck.summarize(*WHOLE, *options) == 0
        assert published_lines(struck.output) == EVERY - {7}
    assert struck.ids == {"copied": ["m", "m2"], "moved": ["old/m2"]}.get(how, ["m2"])


def test_a_strike_outlasts_pruning_and_a_file_that_takes_its_name(struck, tmp_path):
    write_vtt(struck.path("other.vtt"), talk(1, 5))
    struck.summarize(*WHOLE)
    away = struck.path("m.vtt").rename(tmp_path / "m.vtt")
    struck.summarize(*WHOLE, "--prune")
    assert struck.ids == ["other"]
    away.rename(struck.path("back.vtt"))
    write_vtt(struck.path("m.vtt"), talk(2, 5))
    assert struck.summarize(*WHOLE) == 0
    assert (shown(struck, "back"), shown(struck, "m")) == (EVERY - {7}, set(range(5)))


def test_a_strike_reaches_the_copies_that_are_there_already(meeting):
    shutil.copy(meeting.path("m.vtt"), meeting.path("copy.vtt"))
    meeting.summarize(*WHOLE)
    assert meeting.run("edit", "m", "--remove", within(*LINES[7][:2]), "--title", "Mine") == 0
    assert published_lines(meeting.output) == EVERY - {7}
    assert meeting.summary("copy")["title"] == "copy"


@pytest.mark.parametrize("change", [shutil.move, shutil.copy])
def test_a_removed_meeting_stays_out_under_another_name(struck, change):
    struck.run("remove", "m")
    change(struck.path("m.vtt"), struck.path("m2.vtt"))
    struck.summarize(*WHOLE, "--prune")
    assert not published_lines(struck.output)
    struck.run("remove", "m", "--undo")
    struck.summarize(*WHOLE)
    assert published_lines(struck.output) == EVERY - {7}


def test_removing_a_duplicate_leaves_the_original_free_to_be_copied(meeting):
    shutil.copy(meeting.path("m.vtt"), meeting.path("twice.vtt"))
    meeting.summarize(*WHOLE)
    meeting.run("remove", "twice")
    meeting.path("m.vtt").rename(meeting.path("final.vtt"))
    meeting.summarize(*WHOLE, "--prune")
    assert meeting.ids == ["final"]


@pytest.mark.parametrize("recut", ["words", "speakers"])
def test_a_struck_line_stays_struck_whole_when_it_is_cut_anew(workspace, recut):
    workspace.add_recording("a.wav")
    workspace.summarize("--speakers", "none")
    table = workspace.table("a")
    start, end = max(zip(table["start"], table["end"], strict=True), key=lambda r: r[1] - r[0])
    assert end - start > 8
    assert workspace.run("edit", "a", "--remove", f"{start + 0.5}-{start + 1}") == 0
    if recut == "words":
        hear(workspace)
    assert workspace.summarize("--speakers", 3, "--force") == 0
    table = workspace.table("a")
    rows = list(zip(table["start"], table["end"], strict=True))
    assert rows and all(last <= start + 0.01 or first >= end - 0.01 for first, last in rows)
    assert workspace.summary("a")["removed"] == [pytest.approx([start, end], abs=0.01)]


def test_whoever_talks_into_a_struck_line_keeps_their_words_and_loses_that_sound(workspace):
    rows = "start,end,speaker,text\n0,4,A,One.\n3,9,B,Two.\n5,6,A,Three.\n8,12,A,Four.\n"
    workspace.path("a.csv").write_text(rows)
    workspace.summarize()
    workspace.run("edit", "a", "--remove", "7-7.5")
    for _ in range(2):
        table = workspace.table("a")
        assert (table["text"], table["start"], table["end"]) == (["One.", "Four."], [0, 9], [3, 12])
        workspace.summarize("--force")


@pytest.mark.parametrize("has_words", [True, False])
def test_edits_move_with_a_transcript_that_is_shifted_and_shifted_back(workspace, has_words):
    rows = [f"{s},{e},P{who},{' '.join(words) * has_words}" for s, e, who, words in LINES]
    workspace.path("m.csv").write_text("\n".join(["start,end,speaker,text", *rows]))
    brief = ("--seconds", 1, "--ranker", "begin")

    def holds(gone, offset):
        starts = [line[0] + offset for number, line in enumerate(LINES) if number not in gone]
        assert workspace.table("m")["start"] == pytest.approx(starts, abs=0.11)
        pinned = pytest.approx(LINES[30][0] + offset, abs=0.11)
        assert [each["start"] for each in workspace.summary("m")["utterances"]] == [pinned]

    workspace.summarize(*brief)
    workspace.run("edit", "m", "--remove", within(*LINES[7][:2]), "--pin", LINES[30][0] + 0.1)
    write_sound(workspace.path("m.wav"), LINES, offset=12)
    assert workspace.summarize(*brief) == 0
    holds({7}, 12)
    workspace.run("edit", "m", "--remove", within(LINES[20][0] + 12, LINES[20][1] + 12))
    workspace.path("m.wav").unlink()
    assert workspace.summarize(*brief, "--prune") == 0
    holds({7, 20}, 0)


@pytest.fixture
def named(workspace):
    workspace.add_recording("a.wav", seconds=120)
    workspace.summarize("--speakers", 3)
    assert workspace.run("edit", "a", "--rename", "Speaker 1=Ana", "--rename", "Speaker 2=Bo") == 0
    return workspace


def test_names_follow_the_voices_into_a_transcript_with_other_numbers(named):
    cues = (SAMPLE / "sample.vtt").read_text().split("\n\n")
    text = "\n\n".join(cue for cue in cues if not re.search(r"--> 00:0[2-9]", cue))
    for person, number in {"Maya": 2, "Tom": 1, "Helen": 3}.items():
        text = text.replace(f"<v {person}>", f"<v Speaker {number}>")
    named.path("a.vtt").write_text(text)
    assert named.summarize("--speakers", 3) == 0
    assert named.table("a")["speaker"][:3] == ["Ana", "Bo", "Speaker 3"]


@pytest.mark.parametrize("change", ["merged", "replaced"])
def test_pages_are_withheld_rather_than_given_the_wrong_names(named, change):
    before, speakers = named.contents("a"), 1 if change == "merged" else 3
    if change == "replaced":
        later = named.speech[40 * SAMPLE_RATE : 160 * SAMPLE_RATE]
        soundfile.write(named.path("a.wav"), later, SAMPLE_RATE, "FLOAT")
    assert named.summarize("--speakers", speakers) == 1
    assert named.contents("a") == before
    cause = named.metrics["failures"][0]["cause"]
    assert "withheld" in cause and "edit 1" in cause and "discards" in cause

    assert cli.run([*printed_command(cause), "--rename", "Speaker 1=Cy"]) == 0
    assert named.summarize("--speakers", speakers) == 0 and named.counts == {"up_to_date": 1}
    assert named.summary("a")["speakers"][0] == "Cy" and "Bo" not in named.summary("a")["speakers"]


def test_a_strike_reaches_the_page_of_a_recordings_old_name(workspace):
    write_vtt(workspace.path("m.vtt"), LINES)
    write_sound(workspace.path("m.wav"), LINES)
    options = ("--ratio", 0.3, "--ranker", "begin", "--formats", "md,audio")
    workspace.summarize(*options)
    for suffix in (".vtt", ".wav"):
        workspace.path(f"m{suffix}").rename(workspace.path(f"m2{suffix}"))
    workspace.summarize(*options)
    assert workspace.run("edit", "m2", "--remove", within(*LINES[7][:2])) == 0
    assert published_lines(workspace.output) == EVERY - {7}
    assert ["highlights.mp3" in workspace.files(id) for id in ("m", "m2")] == [False, True]


def test_a_refused_edit_is_not_stored(meeting):
    (meeting.output / "meetings/m/summary.md").write_text("mine")
    assert meeting.run("edit", "m", "--title", "Late") == 1
    assert meeting.summarize(*WHOLE) == 0 and not (meeting.output / "edits").exists()


@contextlib.contextmanager
def stopped_after(writes):
    """As Ctrl-C stops a command: at once, with nothing tidied up."""
    replace, left = Path.replace, [writes]

    def counted(old, new):
        replace(old, new)
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        patch.setattr(Path, "replace", counted)
        yield


@pytest.mark.parametrize("writes", [1, 2, 4])
def test_a_stopped_edit_is_finished_though_the_source_is_gone(meeting, writes):
    with stopped_after(writes):
        meeting.run("edit", "m", "--remove", within(*LINES[7][:2]))
    meeting.path("m.vtt").unlink()
    write_vtt(meeting.path("other.vtt"), talk(1, 5))
    assert meeting.summarize(*WHOLE) == 0
    assert published_lines(meeting.output) == EVERY - {7} == shown(meeting, "m")


def test_a_stopped_removal_is_finished(meeting):
    with stopped_after(1):
        meeting.run("remove", "m")
    meeting.summarize(*WHOLE)
    assert not published_lines(meeting.output)


def test_removing_deletes_half_written_words_too(meeting):
    (meeting.output / "cache/m").mkdir(parents=True)
    (meeting.output / "cache/m/.0123.prosum-partial").write_text(LINES[0][3][0])
    assert meeting.run("remove", "m") == 0 and not published_lines(meeting.output)


def test_a_meeting_is_removed_from_a_full_disk(meeting, monkeypatch):
    def used():
        return sum(path.stat().st_size for path in meeting.output.rglob("*") if path.is_file())

    room, write = used(), Path.write_bytes

    def filling(path, data):
        if used() + len(data) > room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        assert meeting.run("remove", "m") == 0
    meeting.summarize(*WHOLE)
    assert not published_lines(meeting.output)


def test_a_name_is_only_a_label(workspace):
    shutil.copy(SAMPLE / "sample.vtt", workspace.path("a.vtt"))
    workspace.summarize()

    def chosen():
        summary, table = workspace.summary("a"), workspace.table("a")
        outcomes = [each["rows"] for each in summary["decisions"] + summary["actions"]]
        return summary["about"], summary["sections"], outcomes, table | {"speaker": None}

    before = chosen()
    assert workspace.run("edit", "a", "--rename", "Tom=Maya", "--rename", "Helen=Day Pass") == 0
    assert chosen() == before and workspace.summary("a")["speakers"] == ["Maya", "Day Pass"]


def test_a_name_needs_no_recording_and_keeps_the_highlights(workspace):
    workspace.add_recording("a.wav")
    workspace.add_table("a.csv")
    workspace.summarize("--formats", "html,audio")
    sound = workspace.contents("a")["highlights.mp3"]
    shutil.rmtree(workspace.inputs)
    assert workspace.run("edit", "a", "--rename", "A=Ana") == 0
    assert workspace.contents("a")["highlights.mp3"] == sound
    assert b"data:audio/mpeg" in workspace.contents("a")["report.html"]


@pytest.mark.parametrize("name", ["weekly sync", "-f it's $HOME"])
def test_a_printed_command_touches_only_the_meeting_that_it_names(workspace, name):
    for number, id in enumerate(["weekly", "sync", name]):
        write_vtt(workspace.path(f"first/{id}.vtt"), talk(number, 5))
    workspace.summarize(inputs=workspace.inputs / "first")
    write_vtt(workspace.path(f"second/{name}.vtt"), talk(9, 5))
    assert workspace.summarize(inputs=workspace.inputs / "second") == 1
    cause = workspace.metrics["failures"][0]["cause"]
    assert "discards its edits" in cause
    assert cli.run(printed_command(cause)) == 0 and workspace.ids == ["sync", "weekly"]


class Secretary:
    """Does at random what people do to an archive, and knows what must then be true of it."""

    def __init__(self, workspace, seed):
        self.workspace, self.chance = workspace, random.Random(seed)
        self.struck, self.aimed_at, self.names, self.files = set(), set(), {}, 0
        write_vtt(workspace.path("m.vtt"), LINES)
        self.rerun()

    def _any_file(self):
        return self.chance.choice(sorted(self.workspace.inputs.rglob("*.vtt")))

    def _any_line(self):
        id = self.chance.choice(self.workspace.ids)
        table = self.workspace.table(id)
        row = self.chance.randrange(len(table["text"]))
        return id, *(table[name][row] for name in ("start", "end", "speaker", "text"))

    def _carry(self, operation, folder):
        self.files += 1
        old = self._any_file()
        for path in filter(Path.exists, (old, old.with_suffix(".wav"))):
            operation(path, self.workspace.path(f"{folder}m{self.files}{path.suffix}"))

    def strike(self):
        id, start, end, _, text = self._any_line()
        assert self.workspace.run("edit", id, "--remove", within(start, end), "--prune") == 0
        self.struck |= set(re.findall(r"\w+", text.lower()))
        self.aimed_at |= lines_in(text)
        self.check()

    def name(self):
        id, _, _, speaker, text = self._any_line()
        [person] = people_in(text)
        name = f"Person {person} {'x' * len(self.names)}".strip()
        assert self.workspace.run("edit", id, "--rename", f"{speaker}={name}", "--prune") == 0
        self.names[name] = person
        self.check()

    def interrupt(self):
        id, start, end, _, text = self._any_line()
        stored = len(list((self.workspace.output / "edits" / id).glob("edit-*")))
        with stopped_after(self.chance.randint(1, 6)):
            self.workspace.run("edit", id, "--remove", within(start, end), "--prune")
        if len(list((self.workspace.output / "edits" / id).glob("edit-*"))) > stored:
            self.struck |= set(re.findall(r"\w+", text.lower()))
        self.aimed_at |= lines_in(text)  # a copy may have it, though this meeting does not
        self.chance.choice([self.rename, self.copy, self.recut, self.shift])()
        self.rerun()

    def rename(self):
        self._carry(shutil.move, "")

    def move(self):
        self._carry(shutil.move, f"folder{self.files}/")

    def copy(self):
        self._carry(shutil.copy, "")

    def recut(self):
        labels, halved = self.chance.sample([1, 2, 3], 3), self.chance.random() < 0.5
        write_vtt(self._any_file(), LINES, labels, self.chance.choice([0, 0, 7.5]), halved)

    def shift(self):
        sound = self._any_file().with_suffix(".wav")
        if sound.exists():
            sound.unlink()
        else:
            write_sound(sound, LINES, self.chance.choice([0, 12, 30]))

    def rerun(self):
        self.workspace.summarize(*WHOLE, *self.chance.choice([[], ["--prune"], ["--force"]]))
        assert not self.workspace.metrics["failures"]
        self.check()

    def check(self):
        for path in filter(Path.is_file, self.workspace.output.rglob("*")):
            text = path.read_bytes().decode("latin-1")
            if path.name == "utterances.parquet":
                table = pq.read_table(path).to_pydict()
                text = str(table)
                for speaker, said in zip(table["speaker"], table["text"], strict=True):
                    assert people_in(said) == {self.names.get(speaker, *people_in(said))}, path
                # Nor has a strike moved to a line that nobody struck.
                assert lines_in(text) >= EVERY - self.aimed_at, path
            assert not self.struck & set(re.findall(r"q\d+p\dl\d+w\d", text.lower())), path


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROSUM_TEST_SEEDS", 3))))
def test_no_sequence_of_changes_brings_back_a_struck_word_or_moves_a_name(workspace, seed):
    secretary = Secretary(workspace, seed)
    steps = "strike name interrupt rename move copy recut shift rerun rerun".split()
    for step in ["strike", "name", *secretary.chance.choices(steps, k=14), "rerun"]:
        print(step)
        getattr(secretary, step)()

"""The real command, asked over loopback."""

import io
import os
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import numpy as np
import psutil
import pytest
import soundfile

import prosum
from prosum.transforms import storage
from tests.builders import PROSUM
from tests.builders import prosum as command
from tests.job.test_upgrade import unpack
from tests.outputs.summaries import MARKUP, heard
from tests.server.serving import PAGE, ROWS, served, summarize, write_call
from tests.servers import bucket

__all__ = ["bucket"]

RECORDING = "meetings/call/recording-0"
ODD = "a #1? 50%/é"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    write_call(root / "in")
    for seed, name in enumerate(["struck", "moved", "typed", ODD], 1):
        rows = [(*row[:3], f"Item {n} of {seed}.") for n, row in enumerate(ROWS[:-seed])]
        (root / "in" / name).parent.mkdir(exist_ok=True)
        write_call(root / "in", rows, name)
    (root / "in" / "broken.wav").write_bytes(b"")
    with pytest.raises(AssertionError):
        summarize(root / "in", root / "out")
    (root / "secret.txt").write_text("private")
    return root


@pytest.fixture(scope="module")
def server(folder):
    with served(folder / "out") as running:
        yield running


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    listening = [tuple(each.laddr) for each in sockets if each.status == "LISTEN"]
    assert listening == [("127.0.0.1", urlsplit(server.address).port)]


@pytest.mark.parametrize("path", ["", "actions.html", PAGE, RECORDING, "meetings/call/report.html"])
def test_every_address_wants_the_token_and_our_host(server, path):
    answer, token = server.ask(path), urlsplit(server.address).path
    assert (answer.status, answer.headers["Cache-Control"]) == (200, "no-store")
    assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]
    for wrong in ("/", token[:-2] + "/", token[:-1] + "x/", "/%C3%A9/"):
        assert server.ask(wrong + path).status == 403
    for host in ("example.test", "localhost.example.test", "127.0.0.1.example.test:80", ""):
        assert server.ask(path, Host=host).status == 403
    assert server.ask(path, Host="localhost:9000").status == 200  # through a tunnel
    assert server.ask(path, Origin="http://example.test").status == 403


def test_a_change_must_come_from_our_own_page(server, folder):
    for origin in ("http://example.test", "null", "http://127.0.0.1:1", None):
        headers = {"Origin": origin} if origin else {}
        assert server.ask(PAGE, "POST", '{"title": "Taken"}', **headers).status == 403
    assert server.post(f"/{PAGE}", title="Taken").status == 403
    assert prosum.Archive(folder / "out").edits("call") == []


@pytest.mark.parametrize(
    "change",
    [
        {"model": "ranker.json"},
        {"prune": True},
        {"pin": "soon"},
        {"pin": [float("nan")]},
        {"remove": [[5, 1]]},
        {"remove": [[0, 1000]]},
        {"date": "tomorrow"},
        {"undo": [7]},
        {"rename": {"Nobody": "Cy"}},
    ],
)
def test_a_bad_change_is_refused_and_not_stored(server, folder, change):
    assert server.post(**change).status == 400
    assert prosum.Archive(folder / "out").edits("call") == []


def test_nothing_is_served_but_what_was_written_for_people(server, folder):
    out = folder / "out"
    assert server.post("meetings/moved/explorer.html", title="Moved").status == 200
    [edit] = (out / "edits" / "moved").iterdir()
    (out / "cache" / "call").mkdir(parents=True)
    (out / "cache" / "call" / "summary.md").write_text("private")
    (out / "meetings" / "call" / "transcript.md").write_text("private")
    (out / "meetings" / "moved" / "summary.md").unlink()
    (out / "meetings" / "moved" / "summary.md").symlink_to(folder / "secret.txt")
    (folder / "in" / "moved.wav").write_text("private")
    paths = [
        "cache/call/summary.md",
        f"edits/moved/{edit.name}",
        "search/prosum-contents.js",
        "../secret.txt",
        "meetings/../cache/call/summary.md",
        "meetings/call/../../../secret.txt",
        "meetings/call/..%2F..%2F..%2Fsecret.txt",
        "meetings/%2e%2e/meetings/call/summary.md",
        f"meetings/{folder}/secret.txt",
        "meetings/call%00/summary.md",
        "meetings/c*/explorer.html",
        "meetings/call/transcript.md",
        "meetings/call/utterances.parquet",
        "meetings/call/recording-1",
        "meetings/moved/summary.md",
        "meetings/moved/recording-0",
    ]
    assert {path: server.ask(path).status for path in paths} == dict.fromkeys(paths, 404)
    assert server.post("meetings/*/explorer.html", title="All").status == 404


def test_a_recording_is_served_in_ranges(server, folder):
    whole = (folder / "in" / "call.wav").read_bytes()
    size = len(whole)
    assert server.ask(RECORDING).body == whole
    for asked, part in {
        "3-9": slice(3, 10),
        "100-": slice(100, size),
        "-7": slice(size - 7, size),
    }.items():
        answer = server.ask(RECORDING, Range=f"bytes={asked}")
        assert (answer.status, answer.body) == (206, whole[part])
        assert answer.headers["Content-Range"] == f"bytes {part.start}-{part.stop - 1}/{size}"
    assert server.ask(RECORDING, Range=f"bytes={size}-").status == 416
    assert server.ask(RECORDING, Range="bytes=3-9", If_Range='"older"').body == whole
    assert server.ask(RECORDING, "HEAD").headers["Content-Length"] == str(size)


def test_struck_sound_is_not_sent_until_the_strike_is_undone(server):
    page, recording = "meetings/struck/explorer.html", "meetings/struck/recording-0"
    assert server.post(page, remove=[[7, 12]]).body == b'{"struck":2}'
    assert server.ask(recording).status == 403
    wave = server.ask(f"{recording}.wav").body
    samples, rate = soundfile.read(io.BytesIO(wave))
    assert set(heard(samples)) == {-1, *range(11)} - {2, 3}
    assert not samples[7 * rate : 12 * rate].any()
    assert np.median(heard(samples[13 * rate : 15 * rate])) == 4
    for first, last in [(0, 20), (41, 50), (40_001, 40_100), (223_001, 225_000)]:
        part = server.ask(f"{recording}.wav", Range=f"bytes={first}-{last}")
        assert part.body == wave[first : last + 1]
    assert b"Item 2 of 1" not in server.ask(page).body + server.ask("?q=item").body
    assert server.post(page, undo=[1]).status == 200
    assert server.ask(recording).status == 200


def test_the_lists_lead_to_meetings_and_tell_of_failures(server):
    address = f"meetings/{quote(ODD)}/explorer.html"
    home = server.ask().body.decode()
    assert address in home and "the file is empty" in home
    assert b"Item 3 of 4." in server.ask(address).body
    found = server.ask("?q=points&speaker=Ben").body.decode()
    assert found.count("<mark>Point</mark>") == 6 and f"{PAGE}#t=4.0" in found
    assert PAGE not in server.ask("?until=2001-01-01").body.decode()
    assert server.ask("?since=soon").status == 400


def test_typed_text_stays_text_and_a_stale_tab_overwrites_nothing(server, folder):
    page, seen = "meetings/typed/explorer.html", {"start": 1, "text": "Item 0 of 3."}
    version = server.ask(page).headers["ETag"]
    assert server.ask(page, If_None_Match=version).status == 304
    typed = {"retype": {1.001: MARKUP}, "action": {4.001: MARKUP}, "rename": {"Ana": "<img src=x>"}}
    assert server.post(page, **typed, title=MARKUP, seen=seen).status == 200
    assert server.ask(page, If_None_Match=version).status == 200
    for path in (page, "", "?q=alert", "actions.html", f"?q={quote(MARKUP)}"):
        body = server.ask(path).body
        assert b"&lt;img" in body and b"<img" not in body
    assert server.post(page, retype={1.001: "Older."}, seen=seen).status == 409
    assert server.post(page, undo=[1], expected=[]).status == 400
    assert prosum.Archive(folder / "out").lines("typed")[0].text == MARKUP


def test_a_change_never_lands_on_another_line_that_starts_with_its_own(tmp_path):
    write_call(tmp_path / "in", [(1, 2, "Ben", "Yes."), *ROWS])
    summarize(tmp_path / "in", tmp_path / "out")
    with served(tmp_path / "out") as server:
        for text, status in [("Yes.", 409), ("Point 0.", 200)]:
            answer = server.post(retype={1.001: "New."}, seen={"start": 1, "text": text})
            assert answer.status == status
    texts = {line.text for line in prosum.Archive(tmp_path / "out").lines("call", 0, 3)}
    assert texts == {"Yes.", "New."}


def test_the_browser_gets_an_address_that_works_once_and_an_interrupt_ends_it(folder, tmp_path):
    opener, opened = tmp_path / "browser", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}.new; mv {opened}.new {opened}')
    opener.chmod(0o755)
    with served(folder / "out", (), env=os.environ | {"BROWSER": str(opener)}) as server:
        while not opened.exists():
            time.sleep(0.05)
        ticket, token = (urlsplit(each).path for each in (opened.read_text(), server.address))
        assert token.strip("/") not in ticket
        assert server.ask(ticket).headers["Location"] == token
        assert server.ask(ticket).status == 403
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0


def test_a_taken_port_and_another_folder_are_refused(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = command("serve", folder / "out", "--no-browser", "--port", taken.getsockname()[1])
    assert (run.returncode, run.stdout) == (2, "") and "in use" in run.stderr
    assert "not an output folder" in command("serve", folder / "in", "--no-browser").stderr


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_what_earlier_releases_stored_opens(tmp_path, release):
    unpack(release, tmp_path)
    archive = prosum.Archive(tmp_path / "out")
    with served(tmp_path / "out") as server:
        for entry in archive.meetings():
            page = server.ask(f"meetings/{entry.id}/explorer.html").body
            assert page.count(b"data-pieces=") == len(archive.lines(entry.id)) > 0


def test_a_published_meeting_is_read_back_as_it_was_written(folder):
    archive = prosum.Archive(folder / "out")
    stored, read = archive.summary("call"), archive.published("call")
    assert [passage.indices for passage in read.passages] == [(0,), (1,), (2,), (3,)]
    for name in ("title", "seconds", "speakers", "utterances", "sections", "shown_seconds"):
        assert read.to_dict()[name] == stored[name]


@pytest.mark.heavy
def test_an_archive_and_its_recordings_may_lie_in_a_bucket(bucket, tmp_path):
    write_call(tmp_path)
    root = bucket.url
    for name in ("call.wav", "call.csv"):
        storage.write_bytes(f"{root}/in/{name}", (tmp_path / name).read_bytes())
    summarize(f"{root}/in", f"{root}/out")
    with served(f"{root}/out") as server:
        part = server.ask(RECORDING, Range="bytes=50000-50099")
        assert part.body == (tmp_path / "call.wav").read_bytes()[50_000:50_100]
        assert server.post(remove=[[1, 3]]).status == 200
        samples, _ = soundfile.read(io.BytesIO(server.ask(f"{RECORDING}.wav").body))
        assert set(heard(samples)) == {-1, *range(1, 12)}
        assert b"Point 1." in server.ask("meetings/call/report.html").body


@pytest.mark.heavy
def test_two_tabs_and_nightly_runs_at_once_lose_no_edit(tmp_path):
    write_call(tmp_path / "in")
    out = tmp_path / "out"
    summarize(tmp_path / "in", out)
    nightly = [PROSUM, "summarize", tmp_path / "in", "--output", out, "--ranker", "begin"]

    def run_twice():
        return [subprocess.run([*nightly, "--ratio", each]).returncode for each in ("0.5", "0.6")]

    def correct(rows):
        """Each line again and again, for as long as the runs last."""
        texts, count = {row: ROWS[row][3] for row in rows}, 0
        while count < len(rows) or not runs.done():
            row, count = rows[count % len(rows)], count + 1
            seen = {"start": ROWS[row][0], "text": texts[row]}
            texts[row] = f"Line {row}, change {count}."
            answer = server.post(retype={ROWS[row][0] + 0.001: texts[row]}, seen=seen)
            assert answer.status == 200, answer.body
            assert server.ask(PAGE).status == 200
        return texts, count

    with served(out) as server, ThreadPoolExecutor() as pool:
        runs = pool.submit(run_twice)
        (one, ones), (other, others) = pool.map(correct, [range(0, 12, 2), range(1, 12, 2)])
        assert runs.result() == [0, 0]
        page = server.ask(PAGE).body.decode()
    archive = prosum.Archive(out)
    assert dict(enumerate(line.text for line in archive.lines("call"))) == one | other
    assert all(text in page for text in (one | other).values())
    assert len(archive.summary("call")["edits"]) == ones + others


@pytest.mark.heavy
def test_a_change_waits_for_a_meeting_that_is_slowly_being_rewritten(tmp_path):
    write_call(tmp_path / "in")
    summarize(tmp_path / "in", tmp_path / "out")
    summary, aside = tmp_path / "out/meetings/call/summary.json", tmp_path / "aside"
    with served(tmp_path / "out") as server:
        assert server.ask(PAGE).status == 200
        summary.rename(aside)
        threading.Timer(1.5, aside.rename, [summary]).start()
        assert server.post(title="Launch").status == 200

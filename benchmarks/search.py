"""Search, digest, the server and index.html over a large synthetic archive.

    python -m benchmarks.search FOLDER [MEETINGS]

Each meeting is an hour of runs of lines drawn from QMSum's training meetings, with some rare words
put in. Its stored files are written directly, and nothing is ranked. FOLDER is kept, and a later
call adds to it.
"""

import shutil
import subprocess
import sys
import time
from datetime import date, timedelta
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlsplit

import numpy as np
import psutil
import pyarrow as pa

from benchmarks import command
from benchmarks.subjects import qmsum, sentences
from prosum.transforms import storage
from prosum.transforms.archive.home import refresh_index
from prosum.transforms.archive.layout import Folder, write_document
from prosum.transforms.archive.parquet import encode_table

WORDS, RUN, A_WEEK = 9500, 60, 100  # in a meeting; lines drawn in a row; meetings
LAST_DAY = date(2026, 3, 8)
WEEK = ("--since", LAST_DAY - timedelta(6), "--until", LAST_DAY)
COMMANDS = [
    ("search", "case1234"),
    ("search", "batteries"),
    ("search", "the"),
    ("search", '"remote control" price'),
    ("search", "the", "--speaker", "Person 7", "--since", "2025-01-01"),
    ("search", "what did we decide about the solar battery case1234"),
    ("digest", *WEEK),
    ("digest", *WEEK, "--about", "battery life"),
    ("digest", "--about", "battery life"),
]


def write_meeting(archive: Folder, number: int, pool: pa.Array, sizes: np.ndarray) -> None:
    random = np.random.default_rng(number)
    drawn = (random.integers(len(pool) - RUN, size=60)[:, None] + np.arange(RUN)).ravel()
    drawn = drawn[: np.searchsorted(sizes[drawn].cumsum(), WORDS)]
    count, texts = len(drawn), pool.take(drawn).to_pylist()
    for row, rare in random.integers([count, 200_000], size=(40, 2)).tolist():
        texts[row] = f"Case{rare} {texts[row]}"
    ends = (sizes[drawn].cumsum() * 3600 / WORDS).round(2)
    starts = np.append(0, ends[:-1])
    people = [f"Person {each}" for each in random.choice(500, 5, replace=False)]
    speakers = [people[each] for each in random.integers(5, size=count)]
    order = np.argsort(-sizes[drawn] * random.uniform(0.2, 1, count))
    chosen = order[: np.searchsorted(sizes[drawn][order].cumsum(), 0.15 * WORDS)].tolist()
    columns = {"start": starts, "end": ends, "speaker": speakers, "text": texts}
    table = pa.table(
        {
            **columns,
            "rank": order.argsort() + 1,
            "selected": np.isin(np.arange(count), chosen),
            "recognized": np.zeros(count, bool),
        }
    )
    lines = [{name: values[row] for name, values in columns.items()} for row in chosen]
    quoted = [{**line, "rows": [row]} for line, row in zip(lines[:6], chosen, strict=False)]
    id = f"team-{number % 20}/meeting-{number}"
    storage.write_bytes(archive.meeting(id, "utterances.parquet"), encode_table(table))
    others = ["summary.md", "summary.vtt", "report.html", "highlights.mp3"]
    for name in others:  # empty: only listings meet them
        Path(archive.meeting(id, name)).touch()
    summary = {
        "title": f"Meeting {number}",
        "about": texts[chosen[6]][:80],
        "date": (LAST_DAY - timedelta(number * 7 // A_WEEK)).isoformat(),
        "seconds": 3600,
        "summary_seconds": 540,
        "speakers": people,
        "decisions": quoted[:3],
        "actions": quoted[3:],
        "passages": lines[6:],
        "files": ["summary.json", "utterances.parquet", *others],
        "fingerprint": "synthetic",
    }
    write_document(archive.meeting(id, "summary.json"), summary)


def index_files(archive: Folder) -> set[storage.File]:
    return set(storage.list_files(archive.path("search")))


def refresh(archive: Folder, doing: str) -> None:
    before, started = index_files(archive), time.process_time()
    refresh_index(archive)
    took, after = time.process_time() - started, index_files(archive)
    written, whole = (sum(file.size for file in files) / 1e6 for files in (after - before, after))
    print(f"{doing}: {took:.1f} CPU s, wrote {written:.1f} of {whole:.0f} MB", flush=True)


_TIMED_SEARCH = """async (query) => {
  const [box, table] = [document.querySelector("#q"), document.querySelector("table")];
  const started = performance.now();
  box.value = query;
  box.dispatchEvent(new Event("input"));
  while (table.ariaBusy === "true") await new Promise((wake) => setTimeout(wake, 10));
  await new Promise(requestAnimationFrame);
  return (performance.now() - started) / 1000;
}"""


def time_page(archive: Folder) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        page.goto(storage.browser_url(archive.path("index.html")), timeout=0)
        page.wait_for_selector("table[aria-busy=false]", timeout=0)
        wall = page.evaluate("performance.now()") / 1000
        print(f"index.html loads: {cpu():.2f} CPU s, {wall:.2f} s")
        for query in ("battery", "case1234", "remote control price", "the", "2 Mar 2026"):
            before, wall = cpu(), page.evaluate(_TIMED_SEARCH, query)
            print(f"  then {query!r}: {cpu() - before:.2f} CPU s, {wall:.2f} s", flush=True)


def time_server(folder: str) -> None:
    """The first request for each page, and the median of five more, by the clock."""
    started = time.perf_counter()
    serve = [Path(sys.executable).with_name("prosum"), "serve", folder, "--no-browser"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            print(f"prosum serve starts: {time.perf_counter() - started:.2f} s")
            connection = HTTPConnection(urlsplit(address).netloc)
            queries = [f"?q={quote(each[1])}" for each in COMMANDS if each[0] == "search"]
            for path in dict.fromkeys(["", *queries, "actions.html"]):
                times, cpu = [], sum(psutil.Process(server.pid).cpu_times()[:2])
                for _ in range(6):
                    started = time.perf_counter()
                    connection.request("GET", urlsplit(address).path + path)
                    answer = connection.getresponse()
                    assert answer.read() and answer.status == 200
                    times.append(time.perf_counter() - started)
                cpu = (sum(psutil.Process(server.pid).cpu_times()[:2]) - cpu) / len(times)
                print(
                    f"  /{path}: {times[0]:.2f} s, then {median(times[1:]):.2f} s; {cpu:.2f} CPU s"
                )
        finally:
            server.terminate()


def main(folder: str, meetings: str = "10000") -> None:
    archive = Folder(storage.absolute(folder))
    archive.mark()
    texts = [text for each in qmsum("train").values() for _, _, text in sentences(each)]
    pool, sizes = pa.array(texts), np.array([len(text.split()) for text in texts])
    present = len(list(Path(folder).glob("meetings/*/*")))
    for numbers in (range(present, int(meetings) - 1), range(present, int(meetings))[-1:]):
        for number in numbers:
            write_meeting(archive, number, pool, sizes)
        refresh(archive, f"Indexing {len(numbers):,} more")
    for name, *arguments in COMMANDS:
        costs = [command.prosum(name, folder, *arguments) for _ in range(3)]
        cpu, wall, peak = map(median, zip(*costs, strict=True))
        print(name, *arguments, f": {cpu:.2f} CPU s, {wall:.2f} s, {peak:.0f} MB", flush=True)
    time_server(folder)
    time_page(archive)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""index.html, and a digest's page, in headless Chromium. The meetings are invented."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from prosum.cli import main as cli
from prosum.transforms.archive.documents import set_failure
from prosum.transforms.core.records import Failure
from prosum.transforms.outputs.index import Listing, render_index
from tests.outputs.summaries import write_tones
from tests.search.archives import MARKUP, Folder, rows_of

heavy = pytest.mark.heavy
PHONE = {"width": 360, "height": 740}
CROWD = [f"Participant number {n}" for n in range(20)]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("home") / "out")
    lines = ["Łukasz: The budget is agreed.", "Ana: Unchosen xylophone.", "Ana: I’ll call O’Brien."]
    folder.add(
        "team/plan #1 (é)", lines, [0], [0], [2], "Next year’s money", ("html",), title="Planning"
    )
    lines = [f"Zoë: Réunion budget point {n}." for n in range(5)] + ["Bo: 来年の予算です。"]
    folder.add("Open", lines, [3], formats=("html", "explorer"), date="2026-03-12T09:30")
    folder.add("Crowd", [f"{name}: Hello." for name in CROWD], date="2026-03-20")
    folder.add("Marked", [f"{MARKUP}: {MARKUP}"], about=MARKUP, date=None)
    for number in range(30):
        folder.add(f"Sync {number}", ["Cy: A standing item."], formats=("md",), date="2025-01-05")
    for id, kind in [("Crowd", "conflict"), ("offline", "transient")]:
        set_failure(folder.archive, id, Failure(id, f"{id}.mp3", f"a {kind} failure", kind))
    return folder.refresh().root


@pytest.fixture(scope="module", params=["disk", "server"])
def home(archive, request):
    if request.param == "disk":
        yield (archive / "index.html").as_uri()
        return
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=archive)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def titles(page):
    page.wait_for_selector("table[aria-busy=false]")
    return page.locator(".title").all_inner_texts()


def find(page, query):
    page.get_by_label("Search").fill(query)
    return titles(page)


@heavy
def test_a_row_says_what_the_meeting_was_about_and_what_came_of_it(visit, home):
    page = visit(home)
    assert titles(page)[:4] == ["Crowd", "Open", "Planning", "Marked"]
    crowd, _, planning, marked = page.locator("tbody tr").all_inner_texts()[:4]
    assert "Next year’s money" in planning and "1 decision · 1 next step" in planning
    assert marked.count(MARKUP) == 2 and "1 Jan 2026 (a guess)" in marked
    assert ", ".join(CROWD) in crowd and "The latest attempt failed: a conflict failure" in crowd
    assert page.evaluate(
        "[...document.querySelectorAll('.details')].every((p) => p.scrollWidth <= p.clientWidth)"
    )
    page.get_by_label("failed").check()
    assert titles(page) == ["Crowd", "offline"]


@heavy
def test_the_search_covers_names_dates_and_what_was_said(visit, home):
    page = visit(home)
    for query, expected in {
        "lukasz": ["Planning"],
        "O'Brien": ["Planning"],
        "money": ["Planning"],
        "2 Mar 2026": ["Planning"],
        "2 march 2026 budget": ["Planning"],
        "12 Mar 2026, 09:30": ["Open"],
        "2026-03-02": ["Planning"],
        "Mar 2026": ["Crowd", "Open", "Planning"],
        "Sync 2": ["Sync 2"],
        "budg": ["Open", "Planning"],
        "budgets": ["Open", "Planning"],
        '"budg"': [],
        "udget": [],
        "zoe REUNION": ["Open"],
        '"budget is agreed"': ["Planning"],
        "agreed brien": ["Planning"],  # in two lines, so as a partial match
        "予算": ["Open"],  # unchosen, in a meeting with an explorer
        "xylophone": [],  # unchosen, in one without
        "(budget [agreed* \\": ["Planning"],
        MARKUP: ["Marked"],
    }.items():
        assert find(page, query) == expected, query
    assert MARKUP in page.locator(".hits").inner_text() and not page.locator("img").count()
    find(page, "")
    page.get_by_label("From").fill("2026-03-02")
    page.get_by_label("To", exact=True).fill("2026-03-12")
    assert titles(page) == ["Open", "Planning"]


@heavy
def test_plurals_dates_and_questions_are_found_and_titles_come_first(visit, tmp_path):
    folder = Folder(tmp_path / "out")
    for id, date, line in [
        ("Sales", "2026-03-05", "The subscription fee is due on December 3rd."),
        ("Launch", "2026-03-04", "The battery comes on the third of December, I feel."),
        ("Chat", "2026-03-03", "We settle in on December 30, or the twenty-third of December."),
        ("Legal", "2026-03-02", "They settle 8.24, SDJWT and the Messebudget."),
        ("Battery", "2025-12-03", "Hello."),
    ]:
        folder.add(id, [f"Ana: {line}"], formats=("html",), date=date)
    page = visit(folder.refresh().root / "index.html")
    for query, expected in {
        "subscription fees": ["Sales"],
        "fees": ["Sales"],
        "December 3": ["Sales", "Launch", "Battery"],
        "3rd of Dec": ["Sales", "Launch", "Battery"],
        "23 December": ["Chat"],
        "March 4, 2026": ["Launch"],
        "battery": ["Battery", "Launch"],
        "When is the subscription due?": ["Sales"],
        "what about a zebra": [],
        "824": ["Legal"],
        "SD-JWT": ["Legal"],
        "Budget": ["Legal"],
        "82": [],
    }.items():
        assert find(page, query) == expected, query
        assert not page.is_visible("#partial")
    assert find(page, "Did we settle the fees?") == ["Sales", "Chat", "Legal"]
    assert page.is_visible("#partial")


@heavy
def test_the_summarys_length_is_the_reports_and_its_link_back_keeps_the_search(visit, home):
    page = visit(home)
    find(page, "brien")
    length = page.locator("tbody td:nth-child(4)").inner_text()
    page.get_by_role("link", name="Planning").click()
    assert page.inner_text(".facts .total") == length == "8 s"
    page.get_by_role("link", name="All meetings").click()
    assert titles(page) == ["Planning"]
    assert page.get_by_label("Search").input_value() == "brien"


@heavy
def test_a_hit_opens_its_page_at_that_line(visit, home):
    page = visit(home)
    find(page, "reunion")
    assert page.locator(".hits mark").all_inner_texts() == ["Réunion"] * 3
    page.get_by_role("button", name="All 5 lines").click()
    links = page.locator(".hits a").evaluate_all("(all) => all.map((a) => a.href.split('/').pop())")
    assert links == ["report.html#t=31", *(f"explorer.html#t={t}" for t in (1, 11, 21, 41))]
    find(page, "brien")
    page.locator(".hits a").click()
    page.wait_for_url("**/report.html#t=21")
    assert "Planning" in page.title()


@heavy
def test_back_returns_to_the_same_search_sort_and_place(visit, home):
    page = visit(home)
    find(page, "a")
    page.get_by_label("From").fill("2025-01-01")
    for _ in range(2):
        page.get_by_role("button", name="Meeting").click()
    before, link = titles(page), page.get_by_role("link", name="Planning")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    page.wait_for_url("**/report.html")
    page.go_back()
    assert titles(page) == before and before[0] == "Sync 29"
    assert page.get_by_label("Search").input_value() == "a"
    assert page.get_by_label("From").input_value() == "2025-01-01"
    assert page.evaluate("scrollY") == place > 1000


@heavy
def test_alone_or_without_scripts_the_page_still_lists_the_meetings(visit, archive, tmp_path):
    page = visit(tmp_path.joinpath(shutil.copy(archive / "index.html", tmp_path)), True)
    assert find(page, "lukasz") == ["Planning"]
    assert page.get_by_text("What was said cannot be searched").is_visible()
    page = visit(archive / "index.html", java_script_enabled=False)
    assert page.get_by_role("link", name="Planning").is_visible()


@heavy
def test_many_meetings_come_a_hundred_at_a_time_sort_and_fit_a_phone(visit, tmp_path):
    listings = [
        Listing(f"m{n}", f"Sync {n}", "2020-01-01", n + 1, 1, files=("report.html",))
        for n in range(250)
    ]
    wide = Listing(
        "i" * 200, "M" * 120, "2026-03-09", 9, 1, ("W" * 200,), ("report.html",), "f" * 99
    )
    (tmp_path / "index.html").write_bytes(render_index([*listings, wide, Listing("bad", "bad")]))
    page = visit(tmp_path / "index.html", True, viewport=PHONE)
    assert len(titles(page)) == 100
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_role("button", name="Show more").click()
    assert len(titles(page)) == 200
    for column, first in [("Length", "Sync 249"), ("Length", "Sync 0"), ("Meeting", "bad")]:
        page.get_by_role("button", name=column).click()
        assert titles(page)[0] == first


@heavy
def test_a_digest_sent_alone_plays_down_the_page(visit, tmp_path):
    rows = rows_of([(n + 0.2, n + 0.6, "AB"[n % 2], f"Point {n}.") for n in range(0, 15, 3)])
    recording = write_tones(tmp_path / "a.wav", rows)
    folder = Folder(tmp_path / "out").add("a", rows, [0, 1], [4], recording=recording)
    assert cli.run(["digest", str(folder.root), "--output", str(tmp_path / "digest.html")]) == 0
    shutil.rmtree(folder.root)
    recording.unlink()
    page = visit(tmp_path / "digest.html", viewport=PHONE)
    page.evaluate("""() => {
      const audio = document.querySelector("audio");
      window.sought = [];
      audio.onseeking = () => {
        const line = document.querySelector("[aria-current]");
        const isThere = Math.abs(audio.currentTime - line.dataset.from) < 0.05;
        sought.push([line.querySelector(".words").textContent, isThere]);
      };
    }""")
    page.get_by_role("button", name="Play all").click()
    page.wait_for_function("() => sought.length === 3 && !document.querySelector('[aria-current]')")
    assert page.evaluate("sought") == [[f"Point {n}.", True] for n in (12, 0, 3)]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_index_is_newest_first_across_time_zones_with_undated_meetings_last():
    dates = {"none": None, "day": "2026-03-09", "tokyo": "2026-03-09T17:00+09:00"}
    dates["utc"] = "2026-03-09T09:00"
    page = render_index(
        [Listing(id, id, date, files=("summary.md",)) for id, date in dates.items()]
    )
    assert re.findall(r'data-id="(\w+)"', page.decode()) == ["utc", "tokyo", "day", "none"]


def test_the_index_tells_a_failure_from_a_summary_that_is_out_of_date():
    never = render_index([Listing("a", "a", failure="a.mp4 has no sound")]).decode()
    assert "a.mp4 has no sound" in never and "meetings/a" not in never
    stale = render_index([Listing("a", "a", files=("report.html",), failure="no sound")]).decode()
    assert "The latest attempt failed: no sound" in stale
    assert 'href="meetings/a/report.html"' in stale

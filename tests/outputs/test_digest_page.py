"""A digest's page in a browser. The meetings are invented."""

import pytest

from prosum import Archive
from tests.outputs.browsing import current, pasted, texts
from tests.outputs.summaries import write_tones
from tests.search.archives import Folder, rows_of

pytestmark = pytest.mark.heavy

LINES = ["Ana: We sign the lease.", "Bo: The movers come in the last week of May."]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    home = tmp_path_factory.mktemp("digest")
    recording = write_tones(home / "a.wav", rows_of(LINES))
    folder = Folder(home / "out")
    folder.add("a", LINES, [1], decisions=[0], recording=recording, formats=("html", "audio"))
    folder.add("b", [(0, 300, "Cy", "Nobody recorded this.")], date="2026-03-03")
    Archive(folder.root).digest(output=home / "digest.html")
    return home / "digest.html"


def test_the_header_counts_only_what_can_play(visit, written):
    (facts,) = texts(visit(written), ".facts")
    assert facts.endswith("3 lines from 2 meetings · 9 s to play")  # two of 4 s, with margins


def test_a_button_plays_while_text_is_selected(visit, written):
    page = visit(written)
    page.dblclick("h1 bdi")
    assert not page.evaluate("getSelection().isCollapsed")
    page.locator("li button").last.click()
    assert current(page) == ["The movers come in the last week of May."]


def test_copy(visit, written):
    page = visit(written)
    page.click("#copy")
    page.get_by_text("Copied.").wait_for()
    plain, rich = pasted(page)
    assert "\nDecisions\n\na 2 Mar 2026\n- 0:01 Ana: We sign the lease.\n" in plain
    assert "<li>0:01 Ana: We sign the lease.</li>" in rich


def test_the_words_fill_a_narrow_screen(visit, written):
    page = visit(written, viewport={"width": 320, "height": 640})
    assert page.locator("li p").first.bounding_box()["width"] > 250
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_meetings_title_opens_its_report(visit, written):
    page = visit(written)
    page.locator(".meeting a").first.click()
    page.wait_for_url("**/out/meetings/a/report.html")
    assert texts(page, "h1") == ["a"]

"""Written minutes in headless Chromium."""

import pytest

import prosum
from prosum.cli import main as cli
from tests.outputs.browsing import PLAYING, current, points, texts, wait_for
from tests.outputs.conftest import browser, visit  # noqa: F401
from tests.outputs.test_served_page import press, retype
from tests.server.serving import PAGE, served, write_call

pytestmark = pytest.mark.heavy
LISTED = ".outcomes .line"


@pytest.fixture
def output(tmp_path, writer):
    cited = {"decision": "Point 9", "action": "Point 9", "point": "Point 7"}
    writer.answer = lambda said: {
        "overview": "It was short.",
        "lines": [
            line
            for kind, phrase in cited.items()
            for line in writer.line(said, phrase, kind, f"A written {kind}.")
        ],
    }
    write_call(tmp_path / "in")
    options = ["--output", tmp_path / "out", "--ranker", "begin", "--writer", writer.url]
    assert cli.run(["summarize", *map(str, [tmp_path / "in", *options])]) == 0
    return tmp_path / "out"


def test_a_click_shows_and_plays_what_a_line_cites(visit, output):  # noqa: F811
    page = visit(output / "meetings/call/report.html")
    page.get_by_text("A written point.").click()
    wait_for(page, PLAYING)
    assert page.locator(".proof[open] p").inner_text().endswith("Ben: Point 7.")
    assert current(page) in (points(7), ["A written point."])


def test_typing_over_a_written_line_leaves_the_speech_alone(visit, output):  # noqa: F811
    with served(output) as server:
        page = visit(server.address + PAGE)
        for kind in ("action", "point"):
            assert retype(page, f".words:text('A written {kind}.')", f"My {kind}.") == "Saved."
        assert press(page, f"{LISTED}:has-text('A written decision.')", "Dismiss") == "Saved."
        assert texts(page, f"{LISTED} .words") == ["My action.", "My point."]
    assert [line.text for line in prosum.Archive(output).lines("call")] == points(*range(12))

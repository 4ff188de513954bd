"""Correcting a meeting in headless Chromium, with no terminal after `prosum serve`."""

import pytest
import soundfile

import prosum
from tests.outputs.browsing import (
    AUDIO,
    PLAYING,
    current,
    played,
    points,
    set_control,
    texts,
    wait_for,
)
from tests.outputs.summaries import tones
from tests.server.serving import PAGE, ROWS, served, summarize, write_call

pytestmark = pytest.mark.heavy


@pytest.fixture
def server(tmp_path):
    write_call(tmp_path / "in")
    summarize(tmp_path / "in", tmp_path / "out")
    with served(tmp_path / "out") as running:
        yield running


def line(index):
    return f".part .line[data-key='{ROWS[index][0]}']"


def settled(page):
    wait_for(page, "document.getElementById('saving').textContent !== 'Saving…'")
    return page.inner_text("#saving")


def retype(page, selector, text, key="Enter"):
    page.click(selector)
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    page.keyboard.press(key)
    return settled(page)


def press(page, selector, label, **options):
    page.hover(selector)
    page.locator(selector).get_by_role("button", name=label, exact=True).click(**options)
    return settled(page)


def name(page, index, text, how):
    page.click(f"{line(index)} .speaker")
    page.keyboard.type(text)
    page.get_by_role("button", name=how).click()
    return settled(page)


def test_minutes_are_corrected_by_clicking_and_typing_and_a_rerun_keeps_them(
    visit, server, tmp_path
):
    page = visit(f"{server.address}?q=point+5")
    page.click(".hits a")
    page.get_by_role("link", name="All meetings").click()
    page.click(".hits a")  # the search is still there
    page.wait_for_selector("[aria-current=true]")
    assert current(page) == points(5)
    assert retype(page, "h1 bdi", "Launch plan") == "Saved."
    retype(page, f"{line(0)} .words", "We launch in May.")
    retype(page, f"{line(1)} .words", "Never mind", "Escape")
    name(page, 0, "Ana Silva", "Every line of Ana")
    name(page, 1, "Cy", "Only this line")
    press(page, line(0), "Add as decision")
    press(page, line(2), "Add as decision")
    press(page, "#quotation-2", "Dismiss")
    press(page, line(5), "Add as next step")
    retype(page, "#quotation-5 .words", "Book the hall.")
    press(page, "#quotation-5", "Owner and date")
    page.get_by_label("Who will do it?").fill("Cy")
    page.get_by_label("By when?").fill("Friday")
    page.keyboard.press("Enter")
    settled(page)
    for index, label in [(10, "Pin"), (11, "Pin"), (11, "Unpin"), (7, "Strike"), (3, "Strike")]:
        press(page, line(index), label)
    page.locator("#edits button").first.click()
    settled(page)
    page.get_by_text("Replace a word everywhere").click()
    page.get_by_label("Misheard").fill("May")
    page.get_by_label("Right").fill("June")
    page.keyboard.press("Enter")
    settled(page)
    page.get_by_label("Date", exact=True).fill("2026-03-09")
    assert (settled(page), page.evaluate(PLAYING)) == ("Saved.", False)

    def check():
        assert texts(page, "h1, .outcomes .words") == [
            "Launch plan",
            "We launch in June.",
            "Book the hall.",
        ]
        assert texts(page, ".part .words") == [
            "We launch in June.",
            *points(*range(1, 7), *range(8, 12)),
        ]
        assert texts(page, ".part .speaker")[:4] == ["Ana Silva", "Cy", "Ana Silva", "Ben"]
        assert texts(page, ".part .line:has(.pinned) .words") == points(10)
        assert "9 Mar 2026" in page.inner_text(".facts")

    check()
    summarize(tmp_path / "in", tmp_path / "out", ratio=0.7)
    page.wait_for_selector(f"{line(6)}:not(.left-out)")  # with no reload
    check()
    page.get_by_role("link", name="Report").click()
    page.wait_for_url("**/report.html*")
    assert texts(page, ".outcomes .words") == ["We launch in June.", "Book the hall."]

    page.goto(f"{server.address}actions.html")
    assert "Cy · Friday" in page.inner_text(".rows")
    page.get_by_label("Done: Book the hall.").check()
    assert settled(page) == "Saved."
    assert [action.done for action in prosum.Archive(tmp_path / "out").actions()] == [True]
    page.get_by_label("Also those that are done").check()
    page.wait_for_url("**/*done=on")
    assert page.get_by_label("Done: Book the hall.").is_checked()


def test_the_sound_plays_on_through_a_save_and_skips_what_is_struck(visit, server):
    page = visit(server.address + PAGE)
    page.click(f"{line(0)} .when")
    wait_for(page, f"{AUDIO}.currentTime > 1.2")
    retype(page, f"{line(9)} .words", "Spaces do not pause.")
    assert page.evaluate(PLAYING)
    press(page, line(6), "Strike")
    assert page.evaluate(PLAYING) and ".wav" in page.evaluate(f"{AUDIO}.src")
    page.click(f"{line(5)} .when")
    wait_for(page, f"{AUDIO}.currentTime > 16.5 && {AUDIO}.currentTime < 19")
    page.locator("[aria-current]", has_text="Point 7.").wait_for()
    assert not any(start < 20 < end for start, end in played(page))


def test_striking_a_run_says_how_many_lines_go_and_how_many_are_hidden(visit, server):
    page, questions = visit(server.address + PAGE), []
    press(page, line(8), "Pin")
    page.uncheck("#everything")
    set_control(page, "length", "4")
    press(page, line(1), "Strike")
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    press(page, line(8), "Strike", modifiers=["Shift"])
    assert page.locator(".part .line").count() == 11
    hidden = page.locator(".part .line[hidden]").count() - 3  # less those after the run
    assert hidden > 1
    assert questions == [
        f"Strike 7 lines, from 0:04 to 0:27? {hidden} of them are hidden at this length."
    ]
    page.once("dialog", lambda dialog: dialog.accept())
    assert press(page, line(8), "Strike", modifiers=["Shift"]) == "Struck 7 lines."


def test_a_tab_follows_another_and_does_not_type_over_it(visit, server):
    one, other = (visit(server.address + PAGE, errors_expected=True) for _ in range(2))
    other.click(f"{line(2)} .words")
    other.keyboard.press("End")
    other.keyboard.type(" And mine.")
    retype(one, f"{line(2)} .words", "Theirs.")
    press(one, line(0), "Strike")
    other.wait_for_selector(line(0), state="detached")
    other.keyboard.press("Enter")
    assert "changed meanwhile" in settled(other) and "Point 2. And mine." in settled(other)
    assert texts(other, f"{line(2)} .words") == ["Theirs."]
    server.process.terminate()
    server.process.wait()
    assert "Not saved" in retype(one, "h1 bdi", "Too late")


def test_a_format_that_the_browser_lacks_plays_and_a_nameless_line_gets_a_name(visit, tmp_path):
    write_call(tmp_path / "in", [(*ROWS[0][:2], "", ROWS[0][3]), (*ROWS[1][:3], ""), *ROWS[2:]])
    (tmp_path / "in" / "call.wav").unlink()
    soundfile.write(tmp_path / "in" / "call.aiff", tones(ROWS), 16_000)
    summarize(tmp_path / "in", tmp_path / "out")
    with served(tmp_path / "out") as server:
        page = visit(server.address + PAGE)
        page.click(f"{line(4)} .when")
        wait_for(page, f"{AUDIO}.currentTime > 13.5")
        assert texts(page, ".lane .speaker:not([contenteditable])") == ["Unknown speaker"]
        page.click(f"{line(0)} .speaker")
        page.keyboard.type("Cy\n")
        settled(page)
        assert sorted(texts(page, ".lane .speaker[contenteditable]")) == ["Ana", "Ben", "Cy"]
        retype(page, f"{line(1)} .wordless", "Heard at last.")
        assert texts(page, f"{line(1)} .words") == ["Heard at last."]
        page.goto("about:blank")


def test_firefox_saves_a_change_and_plays_decoded_sound(firefox, server):
    assert server.post(remove=[[1, 3]]).status == 200
    page = firefox.goto(server.address + PAGE)
    page.click(f"{line(2)} .words")
    page.press("x")
    page.click(f"{line(4)} .when")
    wait_for(
        page, f"{AUDIO}.currentTime > 13.5 && document.querySelectorAll('#edits li').length == 2"
    )
    assert "x" in texts(page, f"{line(2)} .words")[0]
    page.goto("about:blank")

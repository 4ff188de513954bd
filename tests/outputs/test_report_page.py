"""The report in headless Chromium and, for what matters most, in Firefox."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from prosum.transforms.core.records import SAMPLE_RATE
from prosum.transforms.outputs import report
from prosum.transforms.summary.records import Quotation
from tests.builders import meeting_of, prosum, source_of
from tests.outputs.browsing import (
    AUDIO,
    BRIEF,
    CURRENT_IS_IN_VIEW,
    LISTEN,
    PHONE,
    PLAYING,
    ROWS,
    click_timeline,
    current,
    line,
    pasted,
    play_through,
    played,
    points,
    publish,
    serving,
    set_control,
    texts,
    wait_for,
)
from tests.outputs.summaries import MARKUP, decoded, heard, pitch_of, summary_of, write_tones

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return source_of(write_tones(tmp_path_factory.mktemp("in") / "a.wav", ROWS), title="Sync")


@pytest.fixture(scope="module")
def alone(source, tmp_path_factory):
    """A report as it arrives by mail. Row 9 is a decision, and the unchosen 3 a next step."""
    folder = publish(
        tmp_path_factory.mktemp("out"), source, decisions=[(9,)], actions=[(3,)], about="Bikes"
    )
    return (folder / "report.html").rename(tmp_path_factory.mktemp("inbox") / "report.html")


def test_it_opens_with_the_outcomes_and_sounds_the_line_that_is_clicked(visit_in_each, alone):
    page = visit_in_each(alone)
    assert texts(page, ".about, h2") == ["Bikes", "Decisions", "Next steps", "Highlights"]
    assert texts(page, ".words") == points(9, 3, 0, 2, 4, 6, 7, 10)
    for index, target in [(10, line(10)), (0, line(0)), (3, "#quotation-3")]:
        page.click(target)
        assert page.evaluate(LISTEN) == pytest.approx(pitch_of(index), abs=30)
        assert current(page) == points(index)
    wait_for(page, f"!{PLAYING}")  # an outcome plays alone, and the reader stays with the list
    assert texts(page, ".outcomes [aria-current] .words") == points(3)


def test_there_is_one_length_everywhere(visit_in_each, alone):
    page = visit_in_each(alone)
    assert "32 s</span> chosen from" in alone.read_text()
    for place, seconds in [("6", 32), ("2", 16), ("0", 8)]:
        set_control(page, "length", place)
        page.evaluate("document.querySelector('.timeline').open = true")
        assert len(texts(page, ".words")) == seconds / 4
        assert texts(page, ".facts")[0].startswith(f"{seconds} s chosen from 1 min 33 s")
        assert texts(page, "output, #elapsed") == [f"0:00 / 0:{seconds:02}", f"{seconds} s"]
        assert len(texts(page, ".mark:not(.left-out)")) == seconds / 4


def test_the_length_is_worded_as_in_the_other_files_and_prints(visit, tmp_path):
    rows = [(0, 152.5, "A", "One."), (160, 800, "B", "Two."), (900, 4100, "A", "Three.")]
    page = visit(publish(tmp_path, source_of(), rows, [0, 1, 2]) / "report.html")
    assert page.get_by_role("button").all_inner_texts() == ["Copy"]  # a transcript has no player
    page.emulate_media(media="print")
    for place, length in [("1", "2 min 32 s"), ("2", "13 min"), ("3", "1 h 7 min")]:
        set_control(page, "length", place)
        assert texts(page, ".total") == [length]


def test_space_pauses_whatever_was_clicked(visit_in_each, alone):
    page = visit_in_each(alone)
    for control in (
        f"{line(0)} button",
        "#next",
        "#previous",
        "#position",
        "#length",
        "#copy",
        "#now",
    ):
        if control != f"{line(0)} button":
            page.keyboard.press("Space")
        page.click(control)
        wait_for(page, f"!{AUDIO}.paused && !{AUDIO}.seeking")
        before, scrolled = page.evaluate(f"[{AUDIO}.currentTime, scrollY]")
        page.keyboard.press("Space")
        page.wait_for_timeout(200)
        assert page.evaluate(f"[{AUDIO}.paused, scrollY]") == [True, scrolled], control
        assert 0 <= page.evaluate(f"{AUDIO}.currentTime") - before < 3, control


def test_space_still_works_a_button_that_was_reached_with_tab(visit, alone):
    page = visit(alone)
    page.focus("#length")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    page.get_by_text("Copied the summary.").wait_for()
    assert not page.evaluate(PLAYING)
    page.click(line(0))
    for index in (6, 2):
        page.focus(f"{line(index)} button")
        page.keyboard.press("Space")
        assert (current(page), page.evaluate(PLAYING)) == (points(index), True)
    page.keyboard.press("Space")
    assert not page.evaluate(PLAYING)


@pytest.fixture(scope="module")
def long(source, tmp_path_factory):
    """Three topics, and too many words for a minute."""
    rows = [(*row[:3], row[3] + " And so on." * 17, f"Topic {row[0] // 32}") for row in ROWS]
    return publish(tmp_path_factory.mktemp("long"), source, rows, range(12)) / "report.html"


def numbers(page):
    return [int(words.split()[1].rstrip(".")) for words in texts(page, ".words")]


def test_a_long_report_opens_short_and_the_rest_is_a_click_away(visit_in_each, long):
    page = visit_in_each(long)
    assert numbers(page) == [0, 1]
    assert texts(page, ".more") == ["2 more lines", "4 lines", "4 lines"]
    page.click("#part-3 .more")
    assert numbers(page) == [0, 1, 8, 9, 10, 11]
    page.click("#unfold")
    assert (numbers(page), texts(page, ".more, #unfold")) == (list(range(12)), [])


def test_folded_lines_are_linked_to_played_copied_printed_and_read_without_scripts(visit, long):
    page = visit(f"{long.as_uri()}#t=57")
    assert numbers(page) == [0, 1, 4, 5, 6, 7] and page.evaluate(CURRENT_IS_IN_VIEW)
    page.click("#next")
    assert current(page)[0].startswith("Point 8.")
    page.click("#copy")
    page.get_by_text("Copied the summary.").wait_for()
    assert pasted(page)[0].count("Point") == 12
    page.emulate_media(media="print")
    assert numbers(page) == list(range(12))
    assert texts(page, ".printed, .more, .dock") == ["Who spoke: A, B"]
    assert visit(long, java_script_enabled=False).locator(".words:visible").count() == 12


def test_on_a_phone_length_and_copy_are_on_the_first_screen(visit, long):
    page = visit(long, **PHONE)
    for control in ("#length", "#copy", "#download"):
        assert page.locator(control).bounding_box()["y"] < PHONE["viewport"]["height"] / 2
    set_control(page, "length", "7")
    assert len(numbers(page)) == 7


def test_an_action_shows_and_copies_its_owner_date_and_state(visit, tmp_path):
    action = Quotation((3,), *ROWS[3], owner=MARKUP, due="by Friday", done=True)
    summary = replace(summary_of(ROWS, [0], "html"), actions=(action,))
    (tmp_path / "report.html").write_bytes(report.render(summary, {}))
    page = visit(tmp_path / "report.html")
    assert texts(page, ".status bdi") == [f"Owner: {MARKUP}", "Due: by Friday", "Done"]
    page.click("#copy")
    page.get_by_text("Copied the summary.").wait_for()
    assert f"Point 3. (Owner: {MARKUP}; Due: by Friday; Done)\n" in pasted(page)[0]


def test_it_plays_in_the_order_of_the_meeting_and_skips_what_is_hidden(visit_in_each, tmp_path):
    source = source_of(write_tones(tmp_path / "a.wav", BRIEF))
    page = visit_in_each(
        publish(tmp_path, source, BRIEF, [10, 0, 2, 7], decisions=[(5,)]) / "report.html"
    )
    set_control(page, "length", "3")
    assert play_through(page)[0] == points(0, 2, 5, 10)
    # Each clip takes 2 s of the file, and row 7's is the fourth.
    assert np.ravel(played(page)) == pytest.approx([0, 5.5, 8, 9.5], abs=0.45)
    assert current(page) == []


def test_previous_and_next_follow_the_meeting_too(visit_in_each, alone):
    page = visit_in_each(alone)
    for index in (0, 2, 3, 4, 6, 7, 9, 10, 10):
        page.click("#next")
        assert current(page) == points(index)
    page.click("#previous")
    for key, index in [("ArrowLeft", 7), ("ArrowLeft", 6), ("ArrowRight", 7)]:
        page.keyboard.press(key)
        assert current(page) == points(index)


def test_the_timeline_plays_from_the_click_or_says_why_not(visit_in_each, alone):
    page = visit_in_each(alone)
    page.click(".timeline summary")
    page.click(line(2))  # from 17 to 21 s, and the second clip of 5 s
    click_timeline(page, "[data-lane='0']", 19)
    assert page.evaluate(PLAYING)
    page.keyboard.press("Space")
    assert 7 < page.evaluate(f"{AUDIO}.currentTime") < 9
    for lane, seconds in [
        ("[data-lane='1']", 43.5),
        (".importance", 43.5),
        ("[data-lane='1']", 19.5),
    ]:
        click_timeline(page, lane, seconds)
        assert f"0:{int(seconds)} is not in this file" in texts(page, "#notice")[0]
        assert (page.evaluate(PLAYING), current(page)) == (False, points(2))
    set_control(page, "length", "5")
    click_timeline(page, "[data-lane='1']", 59.5)
    assert texts(page, "#notice") == ["0:59 is left out at this length."]


def test_copy_gives_clean_text_and_rich_text_at_the_present_length(visit_in_each, tmp_path):
    rows = [
        (0, 4, "Ana", "We ship <b>Monday</b>."),
        (5, 9, None, "I'll call."),
        (70, 74, "Zoë", "Fine."),
        (80, 82, "Ana", "Bye."),
    ]
    meeting = meeting_of([(*row, None, (), None, True) for row in rows], source_of(title="Sync"))
    page = visit_in_each(
        publish(tmp_path, None, meeting, [2, 1, 3], decisions=[(0,)]) / "report.html"
    )
    assert page.evaluate("document.body.innerText").count("auto-transcribed") == 1
    set_control(page, "length", "2")
    page.click("#copy")
    wait_for(page, "document.getElementById('notice').textContent")
    text, rich = pasted(page)
    assert text.startswith("Sync\n12 s chosen from 1 min 22 s · 2 speakers\n")
    assert text.endswith(
        "\n\nDecisions\n- 0:00 Ana: We ship <b>Monday</b>."
        "\n\nHighlights\n- 0:05 I'll call.\n- 1:10 Zoë: Fine.\n"
    )
    assert text.count("auto-transcribed") == rich.count("auto-transcribed") == 1
    assert (
        "<h3>Decisions</h3><ul><li>0:00 <b>Ana:</b> We ship &lt;b&gt;Monday&lt;/b&gt;.</li>" in rich
    )


def test_copy_works_where_the_browser_offers_no_clipboard_object(visit, alone):
    page = visit(alone)
    page.evaluate("delete Navigator.prototype.clipboard")
    page.click("#copy")
    text, rich = pasted(page)
    assert "- 1:13 B: Point 9." in text and "<b>B:</b> Point 9." in rich


def test_an_address_with_a_time_opens_at_that_line(visit_in_each, alone):
    page = visit_in_each(f"{alone.as_uri()}#t=82.5")
    assert (current(page), page.evaluate(PLAYING)) == (points(10), False)
    assert page.evaluate(CURRENT_IS_IN_VIEW)
    page.click("#play")
    assert page.evaluate(LISTEN) == pytest.approx(pitch_of(10), abs=30)
    page.evaluate("location.hash = 't=25'")
    wait_for(page, "document.querySelector('#quotation-3[aria-current]') !== null")


def test_download_works_when_sent_alone_and_is_not_there_without_scripts(visit, alone):
    page = visit(alone)
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "Sync highlights.mp3"
    assert len(decoded(download.value.path().read_bytes())) == 40 * SAMPLE_RATE
    assert page.get_by_role("link").count() == 1
    set_control(page, "length", "2")
    with page.expect_download() as download:
        page.click("#download")
    tones = heard(decoded(download.value.path().read_bytes()))
    seconds = {int(tone): np.sum(tones == tone) / 100 for tone in set(tones) - {-1}}
    assert seconds == pytest.approx(dict.fromkeys([2, 3, 6, 9], 4), abs=0.05)

    page = visit(alone, java_script_enabled=False)
    assert page.locator("a:visible, a[href], button:visible").count() == 0
    assert page.locator(".words:visible").all_inner_texts() == points(9, 3, 0, 2, 4, 6, 7, 10)
    assert page.locator("audio").is_visible()


def test_it_links_only_to_the_pages_that_are_there(visit, source, tmp_path):
    folder = publish(tmp_path / "meetings" / "é 1" / "m", replace(source, id="é 1/m"))
    (tmp_path / "index.html").write_text("<title>Index</title>")
    page = visit(f"{(folder / 'report.html').as_uri()}#t=33")
    for link, ending in [("Explorer", "explorer.html#t=33"), ("Report", "report.html#t=33")]:
        page.get_by_role("link", name=link).click()
        page.wait_for_url(f"**/{ending}")
        assert current(page) == points(4)
    page.get_by_role("link", name="All meetings").click()
    page.wait_for_url(f"{(tmp_path / 'index.html').as_uri()}#back")

    elsewhere = shutil.copytree(folder, tmp_path / "meetings" / "from" / "ana")
    assert texts(visit(elsewhere / "report.html"), "#links a") == []

    (folder / "explorer.html").unlink()
    with serving(tmp_path) as address:
        page = visit(f"{address}/meetings/é 1/m/report.html", errors_expected=True)
        page.wait_for_load_state("networkidle")
        assert texts(page, "#links a") == ["All meetings"]
        page.click(line(9))  # and it seeks, though its server cannot
        assert page.evaluate(LISTEN) == pytest.approx(pitch_of(9), abs=30)


def test_a_report_too_long_to_carry_its_sound_plays_the_file_beside_it(
    visit, source, tmp_path, monkeypatch
):
    monkeypatch.setattr(report, "LARGEST_EMBEDDED", 0)
    page = visit(publish(tmp_path, source) / "report.html")
    page.click(line(4))
    wait_for(page, f"{AUDIO}.currentTime > 10.3")
    assert [start for start, _ in played(page)] == pytest.approx([10], abs=0.05)  # two clips of 5 s


def test_long_names_and_headings_are_told_apart_and_parts_have_no_gaps(visit, tmp_path):
    names = [f"Christopher Anderson-Montgomery {last}" for last in ("Jr", "Sr", "III")]
    topics = ["1", "2", *(f"Planning the budget for the next financial year, {n}" for n in "AB")]
    rows = [(40 * n, 40 * n + 5, names[n % 3], "Yes.", topics[n // 2]) for n in range(8)]
    folder = publish(tmp_path, source_of(write_tones(tmp_path / "a.wav", rows)), rows, [2, 4, 6])
    for options in ({}, PHONE):
        page = visit(folder / "report.html", **options)
        page.evaluate("document.querySelector('.timeline').open = true")
        page.click("#next")
        assert texts(page, ".part h2 bdi") == ["1:20–2:40", *topics[2:]]
        assert texts(page, "nav a") == ([] if options else texts(page, ".part h2 bdi"))
        cut_short = """[...document.querySelectorAll('.speaker, nav a, h2, #now')].filter((e) =>
          e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2)
          .map((e) => e.textContent)"""
        assert page.evaluate(cut_short) == []


def test_on_a_phone_the_outcomes_come_first_and_every_control_fits_a_finger(
    visit, source, tmp_path
):
    rows = [(*row, f"Topic {row[0] // 32}") for row in ROWS]
    folder = publish(
        tmp_path / "meetings" / "meeting", source, rows, decisions=[(9,)], about="Bikes"
    )
    too_small = """[...document.querySelectorAll('button, a, select, summary, input, [data-lane]')]
      .filter((e) => e.checkVisibility()).map((e) => e.type === 'checkbox' ? e.parentElement : e)
      .filter((e) => Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)"""
    for name in ("report.html", "explorer.html"):
        page = visit(folder / name, **PHONE)
        decision, dock = (page.locator(each).bounding_box() for each in ("#quotation-9", ".dock"))
        assert decision["y"] + decision["height"] < dock["y"]
        assert all(page.is_visible(control) for control in ("#previous", "#next", "#speed"))
        for summary in page.locator("main summary").all():
            summary.tap()
        assert page.is_visible(".importance")
        assert page.evaluate(too_small) == []


def test_playing_from_the_top_of_a_phone_keeps_the_line_in_view(visit, tmp_path):
    rows = [(*row[:3], row[3] + " And so on." * 30) for row in BRIEF[:6]]
    source = source_of(write_tones(tmp_path / "a.wav", rows))
    folder = publish(tmp_path, source, rows, [0, 2, 5], decisions=[(3,)], actions=[(4,)])
    marked, in_view = play_through(visit(folder / "report.html", **PHONE))
    assert [words[:8] for words in marked] == points(0, 2, 3, 4, 5)
    assert in_view and all(in_view)


def test_long_names_and_thirty_speakers_fit_a_phone(visit, tmp_path):
    rows = [(n, n + 1, "W" * 60 + str(n), "x" * 200, "T" * 90 + str(n // 8)) for n in range(30)]
    source = source_of(write_tones(tmp_path / "a.wav", rows), title="M" * 120)
    publish(tmp_path, source, rows, range(30))
    for name in ("report.html", "explorer.html"):
        page = visit(tmp_path / name, viewport=PHONE["viewport"])
        page.click(".timeline summary")
        page.click("#next")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def likeness(original, sound):
    """The best correlation of a stretch of the original with any stretch of what was played."""
    energies = np.convolve(sound**2, np.ones(len(original)), "valid") * (original**2).sum()
    return (np.correlate(sound, original) / np.sqrt(energies + 1e-12)).max()


@pytest.mark.parametrize("suffixes", [("wav", "vtt"), ("wav",)], ids=["transcript", "bare"])
def test_a_real_meeting_plays_the_line_that_is_clicked(visit, real_data, tmp_path, suffixes):
    (tmp_path / "in").mkdir()
    for suffix in suffixes:
        shutil.copy(real_data / "audio" / "ami-meeting" / f"es2004a.{suffix}", tmp_path / "in")
    run = prosum("summarize", tmp_path / "in", "--output", tmp_path / "out", "--ratio", 0.4)
    assert run.returncode == 0, run.stderr
    folder = tmp_path / "out" / "meetings" / "es2004a"
    passages = json.loads((folder / "summary.json").read_text())["passages"]
    start = [passage["start"] for passage in passages if not passage["outcome"]][-1]

    page = visit(folder / "report.html")
    assert bool(texts(page, ".words")) == ("vtt" in suffixes)
    assert ("--transcribe all" in page.inner_text("header")) == ("vtt" not in suffixes)
    assert ("found by voice" in page.inner_text("header")) == ("vtt" not in suffixes)
    page.keyboard.press("Control+f")  # which unfolds every topic
    page.click(line(0, [[round(start, 3)]]))
    wait_for(page, f"{AUDIO}.played.length && !{AUDIO}.seeking")
    original, rate = soundfile.read(tmp_path / "in" / "es2004a.wav")
    sound = decoded((folder / "highlights.mp3").read_bytes())[round(played(page)[0][0] * rate) :]
    assert likeness(original[round(start * rate) :][:rate], sound[: round(1.25 * rate)]) > 0.8


def test_markup_in_every_field_shows_as_text(visit, tmp_path):
    rows = [(5 * n, 5 * n + 1, MARKUP, MARKUP, f"{MARKUP}{n}") for n in range(3)]
    name = '<img src=x onerror=alert(1)> "50%" & #1\'s {{7}}'
    source = source_of(write_tones(tmp_path / f"{name}.wav", rows), id=name)
    publish(tmp_path, source, rows, [0, 1], decisions=[(2,)], about=MARKUP)
    for file in ("report.html", "explorer.html"):
        page = visit(tmp_path / file)
        assert page.title() == page.inner_text("h1") == name
        assert set(texts(page, ".words, .speaker, .about")) == {MARKUP}
        assert page.locator("img").count() == 0

"""The explorer in headless Chromium."""

from dataclasses import replace

import numpy as np
import pytest

from prosum.transforms.core.records import Source, Track
from tests.builders import meeting_of, source_of, stored
from tests.outputs.browsing import (
    AUDIO,
    BRIEF,
    CHOSEN,
    CURRENT_IS_IN_VIEW,
    PHONE,
    PLAYING,
    ROWS,
    click_timeline,
    current,
    line,
    play_through,
    played,
    points,
    publish,
    set_control,
    texts,
    wait_for,
)
from tests.outputs.summaries import write_film, write_tones

pytestmark = pytest.mark.heavy

SOUNDING = "[...document.querySelectorAll('audio')].map((a) => a.paused ? null : a.currentTime)"


def explorer_of(folder, rows=ROWS, chosen=CHOSEN, **fields):
    source = source_of(write_tones(folder / "a #1.wav", rows))
    return publish(folder, source, rows, chosen, **fields) / "explorer.html"


@pytest.fixture
def pair(tmp_path):
    """Each participant has a file, and the first one's ends early."""
    rows = [(1, 5, "Ana", "Point 0."), (6, 14, "Ben", "Point 1."), (20, 29, "Ben", "Point 2.")]
    files = {"Ana": [(1, 7)], "Ben": rows}
    tracks = tuple(
        Track(stored(write_tones(tmp_path / f"{who}.wav", own))) for who, own in files.items()
    )
    return publish(tmp_path, Source("m", "/m", tracks), rows, [0]) / "explorer.html", rows


def test_it_shows_everything_plays_on_and_lengthens(visit, tmp_path):
    page = visit(f"{explorer_of(tmp_path, BRIEF, decisions=[(9,)]).as_uri()}#t=7")
    assert texts(page, ".words") == points(9, *range(12))
    assert current(page) == points(2)
    page.click("#play")
    page.locator("[aria-current]", has_text="Point 3.").wait_for()
    assert [start for start, _ in played(page)] == pytest.approx([6.8], abs=0.05)
    page.uncheck("#everything")
    assert current(page) == points(4)
    set_control(page, "length", "8")
    assert texts(page, ".words") == points(9, 0, 1, 2, 3, 4, 6, 7, 10)


def test_with_the_rest_hidden_each_line_shows_and_plays_once(visit, tmp_path):
    page = visit(explorer_of(tmp_path, BRIEF, [9, 2, 6], decisions=[(6, 7)]))
    page.uncheck("#everything")
    assert texts(page, ".words") == ["Point 6. Point 7.", *points(2, 9)]
    assert texts(page, ".total, #elapsed") == ["4 s", "0:00 / 0:04", "4 s"]
    assert play_through(page)[0] == [*points(2), "Point 6. Point 7.", *points(9)]
    spoken = [(BRIEF[n][0] - 0.2, BRIEF[n][1] + 0.3) for n in (2, 6, 7, 9)]
    assert np.ravel(played(page)) == pytest.approx(np.ravel(spoken), abs=0.45)


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desk", "phone"])
def test_showing_or_hiding_the_rest_keeps_the_line_in_view(visit, tmp_path, options):
    rows = [(n, n + 1, "A", f"Point {n}.") for n in range(50)] + [(50, 90, "B", "Point 50.")]
    page = visit(explorer_of(tmp_path, rows, [*range(0, 50, 3), 50]), **options)
    page.click(line(50, rows))
    for _ in range(2):
        page.click("#everything")
        assert (current(page), page.evaluate(PLAYING)) == (points(50), True)
        assert page.evaluate(CURRENT_IS_IN_VIEW)


def test_a_reader_who_scrolls_away_is_left_there(visit, tmp_path):
    rows = [(n, n + 1, "A", f"Point {n}.") for n in range(60)]
    page = visit(explorer_of(tmp_path, rows, [0]))
    page.click(line(50, rows))
    page.evaluate("scrollTo(0, 0)")
    page.locator("[aria-current]", has_text="Point 52.").wait_for()
    assert page.evaluate("scrollY") == 0


def test_a_removed_stretch_is_not_played(visit, tmp_path):
    rows = [BRIEF[0], BRIEF[2]]
    meeting = meeting_of(rows, source_of(write_tones(tmp_path / "a.wav", BRIEF[:3])))
    meeting = replace(meeting, removed=((0, 0.5), (3, 6)))
    page = visit(publish(tmp_path, None, meeting, [0]) / "explorer.html")
    assert play_through(page)[0] == points(0, 2)
    assert np.ravel(played(page)) == pytest.approx([0.5, 3, 6, 9], abs=0.3)
    click_timeline(page, ".importance", 4.5)
    assert (texts(page, "#notice"), page.evaluate(PLAYING)) == (["0:04 was removed."], False)
    set_control(page, "position", "4")
    assert page.evaluate(f"{AUDIO}.currentTime") == 6


def test_any_line_plays_when_participants_files_differ_in_length(visit_in_each, pair):
    explorer, rows = pair
    page = visit_in_each(explorer)

    def sounding_at(seconds):
        wait_for(page, f"{SOUNDING}[1] > {seconds} && {SOUNDING}[1] < {seconds + 4}")
        return page.evaluate(SOUNDING)

    page.click(line(2, rows))
    assert sounding_at(20.5)[0] is None
    page.click(line(1, rows))
    ana, ben = sounding_at(6.2)
    assert ana == pytest.approx(ben, abs=0.3)
    assert sounding_at(8.5)[0] is None  # it plays on past the end of Ana's file
    assert current(page) == points(1)


def test_moved_files_are_matched_by_name_and_length_and_can_be_changed(visit, pair, tmp_path):
    explorer, rows = pair
    moved = tmp_path / "moved"
    moved.mkdir()
    ana, ben = ((tmp_path / name).rename(moved / name) for name in ("Ana.wav", "Ben.wav"))
    page = visit(explorer, errors_expected=True)

    def choose(beside, files, prompt):
        page.get_by_label(f"Choose {beside}").set_input_files(files)
        page.locator("#trouble", has_text=prompt).wait_for()
        return texts(page, "#files[open] .state")

    page.click(line(0, rows))
    page.locator("#trouble", has_text="Cannot play Ana.wav, Ben.wav.").wait_for()
    assert choose("Ana.wav", ben, "Cannot play Ana.wav.") == ["missing", "playing Ben.wav"]
    other = write_tones(tmp_path / "ana.flac", [(0, 60)])
    refusal = "ana.flac lasts 1:01, but Ana.wav lasts 0:05 to 0:29."
    assert choose("Ana.wav", other, refusal) == ["missing", "playing Ben.wav"]
    assert choose("Ana.wav", explorer, "cannot play explorer.html")[0] == "missing"
    assert choose("Ana.wav", write_tones(tmp_path / "x.wav", [(0, 9)]), "Change the files") == []
    wait_for(page, f"{SOUNDING}.every((time) => time > 1.2)")

    page.get_by_text("Change the files").click()
    assert texts(page, ".state") == ["playing x.wav", "playing Ben.wav"]
    page.get_by_label("Choose Ben.wav").set_input_files([ben, ana.rename(moved / "renamed.wav")])
    page.locator(".state", has_text="playing renamed.wav").wait_for(state="attached")
    wait_for(page, "[...document.querySelectorAll('audio')].map((a) => a.duration) == '8,30'")


def test_a_video_shows_the_picture_of_the_line_that_plays(visit, tmp_path):
    source = source_of(write_film(tmp_path / "a.mp4", ROWS[:4], 2))
    page = visit(publish(tmp_path, source, ROWS[:4], [0]) / "explorer.html")
    assert not page.is_visible("video")
    page.click(line(3))
    wait_for(
        page, f"{AUDIO}.currentTime > 25.2 && {AUDIO}.getVideoPlaybackQuality().totalVideoFrames"
    )
    assert page.is_visible("video") and page.evaluate(CURRENT_IS_IN_VIEW)
    assert page.evaluate(f"[{AUDIO}.videoWidth, {AUDIO}.muted]") == [128, False]

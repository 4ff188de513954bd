"""What the pages hold. How they behave is in test_browser.py."""

import base64
import re
from dataclasses import replace

import numpy as np
import pytest

from prosum.transforms.outputs import FORMATS, render, report, timeline
from tests.builders import meeting_of, source_of
from tests.outputs.summaries import summary_of, unpacked, write_tones

ROWS = [
    (0, 4, "Ana", "Salaries stay confidential, salaries especially."),
    (5, 9, "Ben", "We launch on Monday."),
    (10, 14, "Ana", "Confidential salaries again."),
]


def test_what_is_forwarded_holds_no_unchosen_speech_and_nothing_of_the_source(tmp_path):
    (tmp_path / "boardroom").mkdir()
    recording = write_tones(tmp_path / "boardroom" / "takeover.wav", ROWS)
    source = source_of(recording, id="boardroom/takeover", title="Sync", notes=("takeover.txt",))
    meeting = replace(meeting_of(ROWS, source), notes=(f"{recording} was clipped",))
    files = {name: unpacked(d) for name, d in render(summary_of(meeting, [1], *FORMATS)).items()}
    explorer = files.pop("explorer.html").lower()
    del files["transcript.md"], files["transcript.vtt"]  # the owner's too
    assert b"We launch on Monday." in files["report.html"]
    for secret in (b"salaries", b"confidential", b"boardroom", b"takeover", tmp_path.name.encode()):
        assert secret.lower() in explorer
        assert [name for name, data in files.items() if secret.lower() in data.lower()] == []


def test_a_page_is_in_its_meetings_language():
    for text, code in (("Das ist nicht genug.", b"de"), ("That is it.", b"en"), (None, b"en")):
        page = render(summary_of([(0, 4, "Ana", text)], [0], "html"))["report.html"]
        assert b'<html lang="%s">' % code in page


def test_the_report_carries_the_highlights_unless_they_are_too_large(tmp_path, monkeypatch):
    source = source_of(write_tones(tmp_path / "a.wav", ROWS))
    summary = summary_of(ROWS, [1], "html", "audio", source=source)
    files = render(summary)
    assert base64.b64encode(files["highlights.mp3"]) in files["report.html"]
    monkeypatch.setattr(report, "LARGEST_EMBEDDED", 1000)
    assert b'src="highlights.mp3"' in render(summary)["report.html"]


def test_without_the_audio_format_the_report_has_no_player(tmp_path):
    source = source_of(write_tones(tmp_path / "a.wav", ROWS))
    page = render(summary_of(ROWS, [1], "html", source=source))["report.html"]
    assert b"<audio" not in page
    assert b"highlights.mp3" not in page


@pytest.mark.parametrize("rows", [[(0, 0)], [(0, 0.02)], [(0, 5, "A"), (2, 3), (1e5, 1e6, "B")]])
def test_odd_meetings_draw_only_finite_numbers(rows):
    for page in render(summary_of(rows, [0], "html", "explorer")).values():
        assert not re.search(rb"\b(nan|inf|None)\b|np\.", page)


def test_talk_time_counts_a_speakers_overlapping_cues_once():
    rows = [(0, 10, "A"), (5, 12, "A"), (12, 60), (20, 40, "B")]
    lanes = timeline.lanes(meeting_of(rows))
    assert [(lane.speaker, lane.seconds, lane.share) for lane in lanes] == [
        ("B", 20, 0.25),
        ("A", 12, 0.15),
        (None, 48, 0.6),
    ]


def test_importance_peaks_at_the_best_utterance_whatever_the_scores_scale():
    #  Two nearly as good overlap from 10 to 30 s; the best runs from 70 to 80 s.
    meeting = meeting_of(
        [(n, n + 1) for n in range(10)] + [(10, 30), (10, 30), (70, 80), (80, 100)]
    )
    scores = np.array([*[-9.0] * 10, -2, -2, -1, -9])
    curve = timeline.importance_curve(meeting, scores)
    assert curve == timeline.importance_curve(meeting, np.exp(scores))
    x, _ = min((point.split(",") for point in curve.split()[1:]), key=lambda xy: float(xy[1]))
    assert 700 < float(x) < 800

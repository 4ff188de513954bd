"""summary.md, summary.vtt, minutes.docx and the terminal's summary."""

import html
import io
import json
import re
import time
from dataclasses import replace

import docx
import numpy as np
import pytest
import yaml

from prosum.transforms.core.wording import calendar_date, clock, length
from prosum.transforms.outputs import FORMATS, files_of, render
from prosum.transforms.outputs.terminal import render_terminal
from prosum.transforms.transcripts import read_transcript
from tests.builders import meeting_of, source_of
from tests.outputs.summaries import MARKUP, summary_of, unpacked

TWO_TOPICS = [
    (20 * n, 20 * n + 10, "AB"[n % 2], f"Point number {n}.", "Budget" if n < 5 else "Hiring")
    for n in range(10)
]


def written(summary, name):
    return render(summary)[name].decode()


def on_terminal(summary):
    return render_terminal(json.loads(json.dumps(summary.to_dict())))


def settled(*formats, **meeting_fields):
    rows = [
        (0, 4, "Ana", "The launch date is the thing that we have to talk about."),
        (10, 14, "Ana", "We will move the launch to May."),
        (20, 24, "Bo", "I have a cat that you would like."),
        (30, 34, "Bo", "I will tell the bank that it is late."),
    ]
    source = source_of(title="Weekly sync", date="2026-03-09")
    meeting = replace(meeting_of(rows, source), **meeting_fields)
    chances = {"decision_scores": np.eye(4)[1], "action_scores": np.eye(4)[3]}
    return replace(summary_of(meeting, [0, 1], *formats, **chances), about="Launch date and bank")


def test_markdown_gives_the_subject_the_outcomes_and_then_the_rest_each_once():
    assert written(settled("md"), "summary.md").split("\n\n")[1:] == [
        "# Weekly sync",
        "9 Mar 2026 · 12 s chosen from 34 s · 2 speakers",
        "**About:** Launch date and bank",
        "*Outcomes are picked automatically: some may be wrong, and some missed.*",
        "## Decisions",
        "- `0:10` **Ana:** We will move the launch to May.",
        "## Next steps",
        "- [ ] `0:30` **Bo:** I will tell the bank that it is late. (Owner: Bo)",
        "## Highlights",
        "- `0:00` ★ **Ana:** The launch date is the thing that we have to talk about.",
        "★ marks a key moment.\n",
    ]


def test_markdown_has_front_matter_and_links_its_times_only_to_a_report_that_is_written():
    text = written(settled("md", "html"), "summary.md")
    fields = yaml.safe_load(text.split("---\n")[1])
    assert (fields["title"], str(fields["date"])) == ("Weekly sync", "2026-03-09")
    assert (fields["seconds"], fields["speakers"]) == (34, ["Ana", "Bo"])
    assert "- [`0:10`](report.html#t=10) **Ana:**" in text
    assert "report.html" not in written(settled("md"), "summary.md")


def test_long_markdown_opens_with_a_minute_of_key_moments_and_folds_the_topics():
    rows = [(*row[:3], f"{row[3]} {'And so on. ' * 13}", row[4]) for row in TWO_TOPICS]
    first, rest = written(summary_of(rows, range(9, -1, -1), "md"), "summary.md").split("<details>")
    assert re.findall(r"Point number (\d)", first) == ["4", "8", "9"]
    assert re.findall(r"Point number (\d)", rest) == list("0123456789")


def owed(*formats, **fields):
    summary = settled(*formats)
    return replace(summary, actions=(replace(summary.actions[0], **fields),))


def test_an_action_shows_what_is_known_of_it_in_every_format():
    summary = owed("md", "vtt", owner="Cy", due="by Friday", done=True, checked=True)
    for output in (*map(bytes.decode, render(summary).values()), on_terminal(summary)):
        assert "late. (Owner: Cy; Due: by Friday; Done; Checked)" in " ".join(output.split())
    assert "- [x] `0:30`" in written(summary, "summary.md")
    assert "late.\n" in written(owed("md", owner=None, due=None), "summary.md")


def test_an_empty_list_does_not_say_that_nothing_was_decided():
    def said(summary):
        return " ".join(on_terminal(summary).split())

    assert "may have had decisions, but" in said(replace(settled(), decisions=()))
    assert "may have had next steps, but" in said(replace(settled(), actions=()))
    assert "may have had" not in said(settled())
    assert "may be wrong" in said(owed(checked=True))
    assert "may be wrong" not in said(replace(owed(checked=True), decisions=()))


def test_the_word_file_holds_the_minutes_and_is_the_same_whenever_it_is_written(monkeypatch):
    summary = owed("docx", owner=MARKUP + "\uffff", due="by Friday", done=True)
    data = render(summary)["minutes.docx"]
    document = docx.Document(io.BytesIO(data))
    paragraphs = [(each.style.name, each.text) for each in document.paragraphs]
    assert [text for style, text in paragraphs if style in ("Title", "Heading 1")] == [
        *("Weekly sync", "Decisions", "Next steps", "Highlights")
    ]
    assert ("Normal", "Who spoke: Ana, Bo") in paragraphs
    assert ("Minutes Line", "0:10\tAna: We will move the launch to May.") in paragraphs
    assert [cell.text for cell in document.tables[0].rows[1].cells] == [
        *("0:30", "Bo: I will tell the bank that it is late.", MARKUP, "by Friday", "Yes")
    ]
    assert document.core_properties.author == ""
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert render(summary)["minutes.docx"] == data


def test_the_terminal_and_the_captions_open_in_the_same_order(tmp_path):
    summary = settled("vtt")
    captions = written(summary, "summary.vtt")
    for output in (on_terminal(summary), captions):
        order = ["About: Launch", "Decisions", "to May", "Next steps", "the bank", "talk about"]
        assert sorted(order, key=output.index) == order
        assert "cat" not in output
    path = tmp_path / "summary.vtt"
    path.write_text(captions)
    cues = read_transcript(source_of(transcript=path)).utterances
    assert [cue.start for cue in cues] == [0, 10, 30]


def test_what_is_doubtful_is_said_to_every_reader():
    source = source_of(date="2026-03-04", date_is_guess=True)
    caveats = ("The transcript covers *half* of it.",)
    summary = settled("md", source=source, speakers_found=True, caveats=caveats)
    for output in (written(summary, "summary.md").replace("\\", ""), on_terminal(summary)):
        assert "4 Mar 2026 (a guess)" in output
        assert "2 speakers, found by voice" in output
        assert caveats[0] in output


@pytest.mark.parametrize(
    ("text", "chances", "said"),
    [
        ("Wir starten im Mai.", None, "looked for only in English"),
        ("That is the plan.", None, "only by the default ranker"),
        ("That is the plan.", np.zeros(1), "may have had decisions or next steps, but none"),
    ],
)
def test_finding_no_outcomes_is_told_from_not_looking(text, chances, said):
    summary = summary_of([(0, 5, "A", text)], [0], decision_scores=chances, action_scores=chances)
    assert said in on_terminal(summary)


def test_topics_come_in_time_order_and_one_without_a_title_says_when_and_who():
    def headings(rows, chosen):
        return re.findall("## (.*)", written(summary_of(rows, chosen, "md"), "summary.md"))

    assert headings(TWO_TOPICS, [7, 1]) == ["Budget (0:00–1:40)", "Hiring (1:40–3:10)"]
    rows = [(10 * n, 10 * n + 1 + n, "ABCDEFG"[n], None, str(n // 5)) for n in range(7)]
    assert headings(rows, range(7)) == ["0:00–0:50 (E, D, C and others)", "0:50–1:07 (G and F)"]
    assert "With G, F, E and 4 others" in on_terminal(summary_of(rows, range(7)))


def test_the_first_releases_summary_json_is_still_shown():
    passage = {"start": 61, "end": 65, "speaker": "A", "text": "Hello.", "recognized": False}
    stored = {
        "title": "call",
        "date": None,
        "seconds": 90,
        "summary_seconds": 4,
        "speakers": ["A"],
        "passages": [{**passage, "rank": 1, "reasons": [], "section": 0, "key": False}],
        "sections": [{"start": 0, "end": 90, "title": None}],
    }
    assert render_terminal(stored).splitlines() == [
        "call",
        "4 s chosen from 1 min 30 s · 1 speaker",
        "With A",
        "",
        "Highlights",
        "  1:01  A: Hello.",
    ]


def test_a_summary_without_words_gives_who_when_and_how_long_and_says_how_to_get_them():
    summary = summary_of([(0, 5, "A"), (70, 84, "B")], [1], "md", "vtt")
    assert "**B:** 14 s\n" in written(summary, "summary.md")
    assert "1:10  B: 14 s" in on_terminal(summary)
    for output in (written(summary, "summary.md"), " ".join(on_terminal(summary).split())):
        assert "no transcript" in output
        assert "--transcribe all" in output
    assert written(summary, "summary.vtt").endswith(
        "00:01:10.000 --> 00:01:24.000\n<v B>[Highlight 1]\n"
    )


def test_recognized_words_are_declared_once():
    heard = [(10 * n, 10 * n + 5, "B", "Heard.", None, (), None, True) for n in (1, 2)]
    summary = summary_of([(0, 5, "A", "Typed."), *heard], [0, 1, 2], "md", "vtt")
    for output in (written(summary, "summary.md"), on_terminal(summary)):
        assert output.count("auto-transcribed") == 1
        assert "Some of the words are" in output
    assert "<v A>Typed.\n" in written(summary, "summary.vtt")
    assert "<v B><c.recognized>Heard.</c>" in written(summary, "summary.vtt")
    assert "The words are auto-transcribed" in on_terminal(summary_of(heard, [0]))
    assert "auto-transcribed" not in on_terminal(summary_of(TWO_TOPICS, [0]))


@pytest.mark.parametrize(
    "text", [MARKUP, "_a_ ~~b~~ | # c #", "see https://a.example www.b.example"]
)
def test_markup_stays_text_in_markdown(text):
    summary = summary_of([(0, 5, text, text)], [0], "md", source=source_of(title=text))
    front, _, body = written(summary, "summary.md").partition("---\n\n")
    fields = yaml.safe_load(front)
    assert (fields["title"], fields["speakers"]) == (text, [text])
    assert not re.search(r"[<>*`#|~$]|\]\(|://|www\.", front)
    lines = body.splitlines()
    [line] = [line for line in lines if line.startswith("- ")]
    title, (speaker, words) = lines[0][2:], line.partition(" **")[2].split(":** ")
    for escaped in (title, speaker, words):
        assert not re.search(r"[<>*_`\[\]#|~$]|://|www\.", re.sub(r"\\.", " ", escaped))
        assert html.unescape(re.sub(r"\\(.)", r"\1", escaped)) == text


def test_vtt_reads_back_as_the_chosen_utterances(tmp_path):
    rows = [(1, 2, "A", "No."), (3599.9996, 3605.25, "<B> & co --", f"{MARKUP}\n\nThe end.")]
    path = tmp_path / "summary.vtt"
    path.write_bytes(render(summary_of(rows, [1], "vtt"))["summary.vtt"])
    assert path.read_text().count("-->") == 1
    [utterance] = read_transcript(source_of(transcript=path)).utterances
    assert utterance[:4] == (3600, 3605.25, "<B> & co --", f"{MARKUP} The end.")


def test_control_characters_reach_no_output():
    text = "a\x1b]0;title\x07\x9b2J\r\x00\u202eb\udce9"
    summary = summary_of([(0, 5, text, text, text)], [0], *FORMATS, source=source_of(title=text))
    # The parts of a Word file that come from its template end their lines with \r\n.
    files = [unpacked(data).replace(b">\r\n", b">") for data in render(summary).values()]
    for output in [on_terminal(summary), *(data.decode() for data in files)]:
        assert "]0;title" in output
        assert not set(output) & set("\x1b\x07\x9b\r\x00\u202e\udce9")


def test_only_the_formats_asked_for_are_written_and_a_transcript_has_no_audio():
    assert list(render(summary_of(TWO_TOPICS, [0], "vtt"))) == ["summary.vtt"]
    everything = render(summary_of(TWO_TOPICS, [0], *FORMATS))
    assert set(files_of(*FORMATS)) - set(everything) == {"highlights.mp3", "highlights.mp4"}


def test_times_lengths_and_dates_in_words():
    assert [clock(s) for s in (0, 59.9, 247, 3847)] == ["0:00", "0:59", "4:07", "1:04:07"]
    lengths = [length(s) for s in (0, 0.02, 59.6, 94, 3120, 3599, 11100)]
    assert lengths == ["0 s", "1 s", "1 min", "1 min 34 s", "52 min", "1 h", "3 h 5 min"]
    assert calendar_date("2026-03-09") == "9 Mar 2026"
    assert calendar_date("2026-03-09T15:01:02+00:00") == "9 Mar 2026, 15:01 UTC"

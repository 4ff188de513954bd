"""What video sites, Teams and note takers give: imitations, with invented words."""

import io
import zipfile

import pytest

from prosum.transforms.core.errors import InputError, NotATranscript
from prosum.transforms.transcripts import limits
from tests.transcripts.writers import word_document

TURNS = [(1, 3, "Ana Ruiz", "We plan the garden."), (64, 66, "Ben Ito", "Soil costs < 5 & more.")]
GMT = "00:{:02}:{:02}.0000000"


def ttml(body, head="", root=""):
    return (
        '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttm="m" xmlns:tts="s" xmlns:ttp="p" '
        f"{root}><head>{head}</head><body>{body}</body></tt>"
    )


def monologues(speaker):
    return [
        {**speaker(n, name), "elements": [{"value": text, "ts": start, "end_ts": end}]}
        for n, (start, end, name, text) in enumerate(TURNS)
    ]


NUMBERED = monologues(lambda n, name: {"speaker": n})
SHAPES = {
    "a list": {
        "speakers": [{"id": 1, "name": "Ben Ito"}, {"id": 0, "name": "Ana Ruiz"}],
        "monologues": NUMBERED,
    },
    "a map": {"meta": {"speakers": {"0": "Ana Ruiz", "1": {"name": "Ben Ito"}}}, "x": NUMBERED},
    "beside a number": monologues(lambda n, name: {"speaker": n, "speaker_name": name}),
    "Rev AI": monologues(
        lambda n, name: {"speaker": n, "speaker_info": {"id": "x", "display_name": name}}
    ),
    "Teams": {
        "entries": [
            {
                "text": text,
                "speakerId": f"{start}f3a@77b0",
                "speakerDisplayName": name,
                "startOffset": GMT.format(*divmod(start, 60)),
                "endOffset": GMT.format(*divmod(end, 60)),
            }
            for start, end, name, text in TURNS
        ]
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_name_beats_a_number_or_an_account(said, shape):
    assert said("a.json", SHAPES[shape]) == TURNS


def test_the_sound_s_source_stands_in_for_a_name(said):
    sides = [
        {"source": "microphone", "detected_speaker_name": None},
        {"source": "system", "detected_speaker_name": "Ben Ito"},
        {"speaker": {"source": "speaker"}},
        {"source": "model-2", "speaker_name": "", "speaker": 4},
    ]
    rows = [{"start": 2 * n, "end": 2 * n + 1, "text": "We go.", **s} for n, s in enumerate(sides)]
    names = [row[2] for row in said("a.json", rows)]
    assert names == ["Microphone", "Ben Ito", "System sound", "Speaker 4"]


@pytest.mark.parametrize("name", ["a.json3", "a.json"])
def test_json3_times_its_words_from_their_event(read, name):
    def event(start, *words):
        segs = [{"utf8": f" {word}", "tOffsetMs": 400 * n} for n, word in enumerate(words)]
        return {"tStartMs": start, "dDurationMs": 4000, "segs": segs}

    events = [
        {"tStartMs": 0, "dDurationMs": 99000, "id": 1},
        event(59600, "We", "go."),
        {"tStartMs": 60390, "aAppend": 1, "segs": [{"utf8": "\n"}]},
        event(60400, "Yes."),
        event(61000, "Yes."),
    ]
    lines = read(name, {"wireMagic": "pb3", "events": events}).utterances
    assert [line.text for line in lines] == ["We go.", "Yes.", "Yes."]
    assert lines[0].words == ((59.6, 60, "We"), (60, 60.4, "go."))


def test_sbv_lines_end_where_the_next_begins(said):
    text = "0:00:01.000,0:00:05.000\nWe[br]begin.\n\n0:00:03.000,0:00:07.000\nGo on.\n"
    assert said("a.sbv", text) == [(1, 3, None, "We begin."), (3, 7, None, "Go on.")]


def test_meets_chat_is_no_speech_under_any_name(read):
    with pytest.raises(NotATranscript, match="chat"):
        read("a.sbv", "00:00:20.906,00:00:23.906\nAna: Hi\n\n00:01:00.000,00:01:03.000\nBo: Hi\n")


@pytest.mark.parametrize(
    ("root", "times"),
    [
        ("", 'begin="00:00:01.500" end="00:00:03.000"'),
        ("", 'begin="1500ms" dur="1.5s"'),
        ('ttp:tickRate="1000"', 'begin="1500t" end="3000t"'),
        ('ttp:frameRate="24"', 'begin="00:00:01:12" end="72f"'),
    ],
)
def test_ttml_times(said, root, times):
    body = f'<div begin="1m"><p {times}>We\n  <span>begin</span><br/>now.</p></div>'
    assert said("a.ttml", ttml(body, root=root)) == [(61.5, 63, None, "We begin now.")]


def test_ttml_names_its_speakers_and_hides_text(read):
    head = '<ttm:agent xml:id="a"><ttm:name>Ana</ttm:name></ttm:agent>'
    head += '<style xml:id="x" tts:textDecoration="lineThrough"/>'
    body = '<div ttm:agent="a"><p begin="1s" end="3s">We <span style="x">never </span>go.</p></div>'
    body += '<div tts:display="none"><p begin="4s" end="5s">Secret.</p></div>'
    meeting = read("a.dfxp", ttml(body, head))
    assert [u[2:4] for u in meeting.utterances] == [("Ana", "We go.")]
    assert "left out" in meeting.notes[0]


@pytest.mark.parametrize("labels", [True, False])
def test_text_copied_from_teams(read, labels):
    text = (
        "AI-generated content may be incorrect\nAR\n\nRuiz, Ana\n0 minutes 58 seconds0:58\n"
        "> Ruiz, Ana 0 minutes 58 seconds\nWe plan the garden.\n"
        + "Ruiz, Ana 1 minute\n"
        * labels
        + "About 5 minutes\nBI\nBen Ito\n1 minute 2 seconds1:02\n"
        "> Ben Ito 1 minute 2 seconds\nThat is long enough.\n"
    )
    lines = [line.lstrip("> ") for line in text.split("\n") if labels or line[:1] != ">"]
    said = read("a.txt", "\n".join(lines)).utterances
    assert " ".join(u.text for u in said) == (
        "We plan the garden. About 5 minutes That is long enough."
    )
    assert {u.speaker for u in said[:-1]} == {"Ruiz, Ana"}
    assert (said[0].start, said[-1].start, said[-1].speaker) == (58, 62, "Ben Ito")


def test_geminis_notes_are_not_quoted(said):
    notes = ["Summary", *["Ana Ruiz: settled the plan for the garden."] * 9]
    talk = ["00:00:05", "Ana Ruiz: We plan.", "Ben Ito: Go on.", "Transcription ended after 00:09"]
    rows = said("a.docx", word_document(*notes, "📖 Transcript", "Garden - Transcript", *talk))
    assert [row[2:] for row in rows] == [("Ana Ruiz", "We plan."), ("Ben Ito", "Go on.")]


def test_a_word_file_of_empty_paragraphs_is_refused_unparsed(read):
    with zipfile.ZipFile(sink := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<w:p/>" * (limits.MAX_TAGS + 1))
    with pytest.raises(InputError, match="2,000,000 XML tags"):
        read("a.docx", sink.getvalue())

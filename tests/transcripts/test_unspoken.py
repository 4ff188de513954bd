"""What a file holds that is no speech: hidden text, struck text and data. All are invented."""

import io
import json

import docx
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from prosum.transforms.core.errors import NotATranscript

FIRST, LAST, SECRET = "We plan the garden today.", "The seeds come on Monday.", " Zed is leaving."


def assert_left_out(meeting):
    assert [u[2:4] for u in meeting.utterances] == [("Ana", FIRST), ("Ben", LAST)]
    assert any("hidden or struck-through" in note for note in meeting.notes)


def saved(document):
    document.save(sink := io.BytesIO())
    return sink.getvalue()


@pytest.mark.parametrize("how", ["hidden", "strike", "double_strike", "style", "line", "moveFrom"])
def test_word(read, how):
    document = docx.Document()
    document.add_paragraph("Ana   0:01")
    paragraph = document.add_paragraph(FIRST)
    run = paragraph.add_run(SECRET)
    if how in ("style", "line"):
        kind = WD_STYLE_TYPE.CHARACTER if how == "style" else WD_STYLE_TYPE.PARAGRAPH
        base, style = (document.styles.add_style(name, kind) for name in ("Private", "Aside"))
        base.font.hidden, style.base_style = True, base
        (run if how == "style" else paragraph).style = style
        paragraph.runs[0].font.hidden = False
    elif how == "moveFrom":
        paragraph._p.append(moved := OxmlElement("w:moveFrom"))
        moved.append(run._r)
    else:
        setattr(run.font, how, True)
    document.add_paragraph("Ben   0:05")
    document.add_paragraph(LAST)
    assert_left_out(read("a.docx", saved(document)))


@pytest.mark.parametrize("how", ["row", "cell", "words", "column", "sheet"])
def test_excel(read, how):
    book = openpyxl.Workbook()
    sheet, header = book.active, ("start", "end", "speaker", "content")
    for row in [header, (1, 3, "Ana", FIRST), (), (7, 9, "Ben", LAST)]:
        sheet.append(row)
    if how in ("row", "cell"):
        for column, value in enumerate((4, 6, "Cy", SECRET), 1):
            sheet.cell(3, column, value)
        sheet.row_dimensions[3].hidden = how == "row"
        sheet["D3"].font = Font(strike=how == "cell")
    elif how == "words":
        sheet["D2"] = CellRichText(FIRST, TextBlock(InlineFont(strike=True), SECRET))
    elif how == "column":
        sheet["E1"], sheet["E2"], sheet["E4"] = "text", SECRET, SECRET
        sheet.column_dimensions["E"].hidden = sheet.column_dimensions["B"].hidden = True
    else:
        draft = book.create_sheet()
        draft.sheet_state = "hidden"
        for row in [header, *((n, n + 1, "Cy", SECRET) for n in range(0, 10, 2))]:
            draft.append(row)
    meeting = read("a.xlsx", saved(book))
    assert_left_out(meeting)
    assert [(u.end, u.line) for u in meeting.utterances] == [(3, 2), (9, 4)]


def captions(*cues, head=""):
    timed = (f"00:{4 * n + 1:02}.000 --> 00:{4 * n + 4:02}.000\n{c}" for n, c in enumerate(cues))
    return "\n\n".join([f"WEBVTT{head}", *timed])


@pytest.mark.parametrize(
    "form", ["<s>%s</s>", "<DEL>\n%s</DEL>", "<strike>%s", r"{\s1}%s{\s0}", "<c.red.cut>%s</c>"]
)
def test_captions(read, form):
    style = "\n\nSTYLE\n::cue(.cut) { text-decoration: line-through }\n::cue(.red) { color: red }"
    cues = f"<v Ana>{FIRST}{form % SECRET}", form % SECRET, f"<v Ben><c.red>{LAST}</c>"
    assert_left_out(read("a.vtt", captions(*cues, head=style)))


def test_plain_text(read):
    assert_left_out(read("a.txt", f"Ana 0:01\n{FIRST} ~~Zed is leaving.~~\nBen 0:05\n{LAST}"))


@pytest.mark.parametrize("indent", [None, 1])
def test_cues_that_hold_json_give_their_text_and_speaker(read, indent):
    turns = [("Ana", FIRST), ("Ben", "Is <b> R&D's tag?")]
    cues = [
        json.dumps({"speakerName": name, "spokenText": text, "spokenLanguage": "en"}, indent=indent)
        for name, text in turns
    ]
    meeting = read("a.vtt", captions(*cues, '{"slide": 3}', cues[0][:-9]))
    assert [u[2:4] for u in meeting.utterances] == turns
    assert "no readable speech" in meeting.notes[0]


def test_a_track_of_data_alone_is_no_transcript(read):
    with pytest.raises(NotATranscript):
        read("a.vtt", captions('{"slide": 3}', '[{"x": 1}]'))

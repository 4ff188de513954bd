"""minutes.docx: the minutes as a Word file, to correct and to circulate."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from prosum.transforms.core.wording import plain
from prosum.transforms.outputs import outline, timeline
from prosum.transforms.summary.records import Passage, Quotation, Summary

_LINE, _NOTE, _QUIET = "Minutes Line", "Minutes Note", "Minutes Time"
_INK, _MUTED, _ACCENT = map(RGBColor.from_string, ("1C2224", "5D676B", "0B6E66"))
_TIME_WIDTH = Mm(16)
_ACTION_COLUMNS = {"Time": 18, "What was said": 77, "Owner": 28, "Due": 26, "Done": 17}  # in mm
_NOT_XML = re.compile("[\ufffe\uffff]")


def render(summary: Summary, written: Mapping[str, bytes]) -> bytes:
    opening = outline.opening_of(summary)
    document = _blank(opening.title)

    def add(text: str, style: str | None = None) -> Paragraph:
        return document.add_paragraph(_text(text), style)

    add(opening.title, "Title")
    add(" · ".join(opening.facts))
    speakers = ", ".join(lane.speaker for lane in timeline.lanes(summary.meeting) if lane.speaker)
    for label, text in (("About", opening.about), ("Who spoke", speakers)):
        if text:
            paragraph = add("")
            paragraph.add_run(f"{label}: ", "Strong")
            paragraph.add_run(_text(text))
    for caveat in opening.caveats:
        add(caveat, _NOTE)
    for outcomes in opening.outcomes:
        add(outcomes.heading, "Heading 1")
        if outcomes.kind == "actions":
            _add_actions(document, outcomes.quotations, opening)
        else:
            _add_lines(document, outcomes.quotations, opening)
    groups = outline.by_topic(outline.unquoted(summary.passages), summary.sections, opening.lines)
    if groups:
        add("Highlights", "Heading 1")
    for group in groups:
        if len(summary.sections) > 1:
            add(group.heading, "Heading 2").add_run(f"  {_text(group.detail or '')}", _QUIET)
        _add_lines(document, group.passages, opening)
    closing = "Chosen automatically by prosum. Excerpts can miss context."
    add(" ".join([closing, *outline.legend(groups)]), _NOTE)
    return _packed(document)


def _text(text: str) -> str:
    return _NOT_XML.sub("", plain(text))


def _blank(title: str) -> Document:
    """An A4 page with its number, and a named style for everything, so that it can be restyled."""
    document = docx.Document()
    properties = document.core_properties._element
    properties.clear()  # the template's author and dates
    document.core_properties.title = _text(title)[:255]
    for id, relation in list(document.part.package.rels.items()):
        if relation.reltype.endswith("/thumbnail"):  # a picture of the template
            del document.part.package.rels[id]
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")  # or Word opens it as a file of 2010

    styles = document.styles
    normal = styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(10.5)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(5), 1.05
    for name, colour in (("Title", _INK), ("Heading 1", _ACCENT), ("Heading 2", _INK)):
        styles[name].font.color.rgb = colour
    line, note = (styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) for name in (_LINE, _NOTE))
    line.base_style = note.base_style = normal
    line.paragraph_format.left_indent = _TIME_WIDTH
    line.paragraph_format.first_line_indent = -_TIME_WIDTH
    line.paragraph_format.keep_together = True
    for style in (note, styles.add_style(_QUIET, WD_STYLE_TYPE.CHARACTER)):
        style.font.color.rgb, style.font.size = _MUTED, Pt(9.5)

    [page] = document.sections
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
    [footer] = page.footer.paragraphs
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return document


def _add_lines(
    document: Document, lines: Sequence[Passage | Quotation], opening: outline.Opening
) -> None:
    for line in lines:
        paragraph = document.add_paragraph(style=_LINE)
        paragraph.add_run(f"{opening.place(line)}\t", _QUIET)
        _add_speech(paragraph, line, outline.said(line))


def _add_speech(paragraph: Paragraph, line: Passage | Quotation, words: str) -> None:
    paragraph.add_run(outline.mark(line))
    if line.speaker:
        paragraph.add_run(f"{_text(line.speaker)}: ", "Strong")
    directions = (d for d in map(unicodedata.bidirectional, words) if d in ("L", "R", "AL"))
    paragraph.add_run(_text(words)).font.rtl = next(directions, "L") != "L" or None


def _add_actions(
    document: Document, actions: Sequence[Quotation], opening: outline.Opening
) -> None:
    """What is not known is an empty cell, for whoever keeps the minutes to fill in."""
    table = document.add_table(1, len(_ACTION_COLUMNS), "Table Grid")
    table.autofit = False
    for column, (heading, width) in zip(table.columns, _ACTION_COLUMNS.items(), strict=True):
        column.width = column.cells[0].width = Mm(width)
        column.cells[0].paragraphs[0].add_run(heading, "Strong")
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for action in actions:
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        time, said, *rest = (cell.paragraphs[0] for cell in row.cells)
        time.add_run(opening.place(action), _QUIET)
        _add_speech(said, action, action.text + (" (Checked)" if action.checked else ""))
        for paragraph, text in zip(
            rest, (action.owner, action.due, "Yes" * action.done), strict=True
        ):
            paragraph.add_run(_text(text or ""))


def _packed(document: Document) -> bytes:
    """Without the time of writing, so that the same minutes are the same bytes."""
    stamped, packed = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with zipfile.ZipFile(stamped) as parts, zipfile.ZipFile(packed, "w") as package:
        for name in parts.namelist():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            package.writestr(entry, parts.read(name), zipfile.ZIP_DEFLATED)
    return packed.getvalue()

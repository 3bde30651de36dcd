"""Word documents. Figures become new paragraphs, and everything else stays as it is."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from docx.document import Document as Package
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.shape import CT_Inline
from docx.shared import Cm, Emu, Inches, Pt
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph

from limner.documents.docx.package import Xml, body_blocks, open_package, reporting_damage
from limner.documents.docx.reading import labelled_pictures, read_package
from limner.documents.glossary import HEADING
from limner.documents.model import Document

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure
    from limner.pictures.export import Export

_TALLEST_FIGURE = Inches(3.8)
_TALLEST_COLLAGE = Cm(2.2)
_LOWEST_DPI = 96
_ID = re.compile(rb"""\sid\s*=\s*["'](\d{1,10})["']""")

Insertion = tuple[int, list[Paragraph]]


class _FigureStyle(NamedTuple):
    """How the document's own figures look."""

    style: ParagraphStyle | None = None
    alignment: WD_ALIGN_PARAGRAPH | None = WD_ALIGN_PARAGRAPH.CENTER


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    def insertions(package: Package) -> list[Insertion]:
        anchors, usual = document.anchors, _figure_style(package)
        new = [
            (anchors.places[p.place], _figure(package, p, _TALLEST_FIGURE, usual)) for p in figures
        ]
        if glossary:
            heading = [] if anchors.has_glossary_heading else [_heading(package)]
            new.append((anchors.appendix, heading + _entries(package, glossary, usual)))
        return new

    with reporting_damage():
        return spliced(document, insertions)


def spliced(document: Document, insertions: Callable[[Package], list[Insertion]]) -> bytes:
    package = open_package(document.data)
    body = package.element.body
    blocks = list(body_blocks(body))
    unused_ids = _unused_ids(package)
    # Backwards, so that insertions at one place keep their order.
    for at, paragraphs in reversed(insertions(package)):
        for paragraph in reversed(paragraphs):
            for labels in paragraph._p.iter(qn("wp:docPr")):
                labels.set("id", str(next(unused_ids)))
            if at:
                blocks[at - 1].addnext(paragraph._p)
            else:
                body.insert(0, paragraph._p)
    _remove(package, [b for span in document.anchors.deleted for b in blocks[slice(*span)]])
    saved = io.BytesIO()
    package.save(saved)
    return saved.getvalue()


def with_alt_texts(document: Document, texts: Mapping[int, str]) -> bytes:
    """Reading takes out what is hidden, so a numbered copy tells which drawing is which picture."""
    with reporting_damage():
        package, copy = open_package(document.data), open_package(document.data)
        holders = [labels for _, labels in labelled_pictures(package, package.element.body)]
        for number, (_, labels) in enumerate(labelled_pictures(copy, copy.element.body)):
            if not labels.get("descr"):
                labels.set("descr", f"#{number}")
        pictures = read_package(copy).pictures
        for index, text in texts.items():
            if number_of := re.fullmatch(r"#(\d+)", pictures[index].alt):
                labels = holders[int(number_of[1])]
                labels.set("descr" if labels.tag == qn("wp:docPr") else "alt", text)
        saved = io.BytesIO()
        package.save(saved)
    return saved.getvalue()


def _unused_ids(package: Package) -> Iterator[int]:
    """A drawing's id must be unique across all parts (ISO 29500-1, 20.4.2.5)."""
    parts = (
        part for part in package.part.package.iter_parts() if part.content_type.endswith("xml")
    )
    used = {int(n) for part in parts for n in _ID.findall(part.blob.replace(b"\0", b""))}
    return (number for number in count(1) if number not in used)


def _remove(package: Package, blocks: list[Xml]) -> None:
    links = {blip.get(qn("r:embed")) for block in blocks for blip in block.iter(qn("a:blip"))}
    for block in blocks:
        ends_section = next(block.iter(qn("w:sectPr")), None) is not None
        for part in list(block.iter(qn("w:r"))) if ends_section else [block]:
            part.getparent().remove(part)
    for link in links and links - set(package.element.xpath("//@r:embed")):
        package.part.rels.pop(link, None)


def new_paragraph(package: Package, text: str = "") -> Paragraph:
    """Not yet in the body: appending there takes time in proportion to its length."""
    paragraph = Paragraph(OxmlElement("w:p"), package)
    if text:
        paragraph.add_run(text)
    return paragraph


def _style(package: Package, name: str, points: int, *, bold: bool) -> ParagraphStyle:
    """The document's own style of that name; Word stores only those that have been used."""
    for style in package.styles:
        if isinstance(style, ParagraphStyle) and (style.name or "").lower() == name.lower():
            return style
    new: ParagraphStyle = package.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
    new.base_style = package.styles.default(WD_STYLE_TYPE.PARAGRAPH)
    new.font.size, new.font.bold, new.font.italic = Pt(points), bold, not bold
    new.paragraph_format.space_after = Pt(10)
    return new


def _figure_style(package: Package) -> _FigureStyle:
    """From the first caption under a picture."""
    for element in package.element.xpath("w:body/w:p[.//w:drawing]/following-sibling::w:p[1]"):
        caption = Paragraph(element, package)
        if caption.style and "caption" in (caption.style.name or "").lower():
            return _FigureStyle(caption.style, caption.alignment)
    return _FigureStyle()


def _column_width(package: Package) -> int:
    """That of the narrowest section, so that a figure fits wherever it stands."""
    widths: list[int] = [Inches(6.5)]
    for section in package.sections:
        margins = (section.left_margin or 0) + (section.right_margin or 0)
        columns = max(1, int(next(iter(section._sectPr.xpath("w:cols/@w:num")), 1)))
        width = (section.page_width or Inches(6)) - margins - (columns - 1) * Inches(0.5)
        widths.append(max(Inches(1), width // columns))
    return min(widths)


def _embed(package: Package, image: Export) -> str:
    """Not add_picture, whose EXIF reader fails on a creator as short as "BBC"."""
    archive = package.part.package
    name = archive.next_partname(f"/word/media/limner%d{image.suffix}")
    part = Part(name, image.media_type, image.data, archive)
    return package.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)


def _figure(
    package: Package, figure: PreparedFigure, tallest: int, usual: _FigureStyle
) -> list[Paragraph]:
    image = figure.image
    scale = min(
        _column_width(package) / image.width, tallest / image.height, Inches(1) / _LOWEST_DPI
    )
    picture = new_paragraph(package)
    width, height = (Emu(round(side * scale)) for side in (image.width, image.height))
    drawing = CT_Inline.new_pic_inline(0, _embed(package, image), figure.source, width, height)
    drawing.docPr.set("name", figure.source)
    drawing.docPr.set("descr", figure.alt)
    picture.add_run()._r.add_drawing(drawing)
    layout = picture.paragraph_format
    layout.space_before, layout.space_after = Pt(10), Pt(4)
    layout.line_spacing = 1.0  # An exact spacing would crop the picture to one line.
    layout.keep_with_next = bool(figure.legend)
    paragraphs = [picture, _caption(package, figure, usual)] if figure.legend else [picture]
    for paragraph in paragraphs:
        paragraph.paragraph_format.alignment = usual.alignment
        paragraph.paragraph_format.first_line_indent = Emu(0)
    return paragraphs


def _caption(package: Package, figure: PreparedFigure, usual: _FigureStyle) -> Paragraph:
    caption = new_paragraph(package)
    caption.style = usual.style or _style(package, "Caption", 9, bold=False)
    for text, url in figure.legend:
        run = caption.add_run(text)
        if url:
            link = package.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            hyperlink = OxmlElement("w:hyperlink", {qn("r:id"): link})
            run._r.addprevious(hyperlink)
            hyperlink.append(run._r)
            run.underline = True
    return caption


def _heading(package: Package) -> Paragraph:
    heading = new_paragraph(package, HEADING)
    heading.style = _style(package, "Heading 1", 16, bold=True)
    return heading


def _entries(
    package: Package, glossary: Sequence[PreparedEntry], usual: _FigureStyle
) -> list[Paragraph]:
    paragraphs = []
    for entry in glossary:
        definition = new_paragraph(package)
        definition.add_run(entry.word).bold = True
        definition.add_run(f": {entry.definition}" if entry.definition else "")
        paragraphs.append(definition)
        if entry.figure:
            flush_left = usual._replace(alignment=WD_ALIGN_PARAGRAPH.LEFT)
            picture, *credit = _figure(package, entry.figure, _TALLEST_COLLAGE, flush_left)
            definition.paragraph_format.keep_with_next = True
            definition.paragraph_format.space_after = picture.paragraph_format.space_before = Pt(2)
            for run in (run for line in credit for run in line.runs):
                run.font.size = Pt(6)
            paragraphs += [picture, *credit]
    return paragraphs

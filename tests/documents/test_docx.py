import dataclasses
import io
import re
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches

from limner.documents.model import Figure
from limner.documents.reading import existing_picture_bytes, parse_document
from limner.documents.writing import render
from limner.errors import DocumentError


@pytest.fixture(scope="module")
def report(saved, picture):
    package = docx.Document()
    package.add_heading("Tides", 0)
    package.add_paragraph("A survey", "Subtitle")
    package.add_paragraph().add_run("Method").bold = True
    package.add_paragraph("We measured:")
    package.add_paragraph("height", "List Bullet")
    package.add_paragraph("speed", "List Bullet")
    package.add_table(1, 1).cell(0, 0).text = "A cell."
    package.add_picture(str(picture.path), Inches(2))._inline.docPr.set("descr", "A gauge")
    package.add_paragraph("The gauge", "Caption")
    package.add_picture(str(picture.path), Inches(0.2))
    revised = (
        f"<w:p {nsdecls('w')}><w:r><w:t xml:space='preserve'>It </w:t></w:r>"
        "<w:del><w:r><w:delText>fell</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>rose.</w:t></w:r></w:ins></w:p>"
    )
    package.element.body.sectPr.addprevious(parse_xml(revised))
    return parse_document(saved(package), "a.docx")


def body_of(data):
    return [block.xml for block in docx.Document(io.BytesIO(data)).element.body]


def test_styles_tell_the_blocks_apart(report, picture):
    assert report.title == "Tides"
    assert [(p.line, p.text, p.heading) for p in report.paragraphs] == [
        (None, text, "Method") for text in ("We measured:", "height\nspeed", "It rose.")
    ]
    (gauge,) = report.pictures
    assert (gauge.paragraph, gauge.caption, gauge.alt) == (2, "The gauge", "A gauge")
    assert existing_picture_bytes(report, gauge) == picture.path.read_bytes()


def test_figures_are_all_that_is_added(report, picture):
    rendered = render(report, [Figure(0, picture), Figure(1, picture)], "a.docx")
    after = body_of(rendered.data)
    # After the subtitle, and after the list that paragraph 1 introduces.
    assert after[:2] + after[4:8] + after[10:] == body_of(report.data)
    assert rendered.files == {}


def test_a_missing_caption_style_is_added(saved, picture):
    package = docx.Document()
    package.styles["Caption"].delete()
    package.add_paragraph("Some prose.")
    written = render(parse_document(saved(package), "a.docx"), [Figure(1, picture)], "a.docx")
    assert docx.Document(io.BytesIO(written.data)).paragraphs[-1].style.name == "Caption"


@pytest.mark.parametrize(("unit", "count"), [(b" ", 66 * 2**20), (b"<a/>", 2_000_000)])
def test_an_archive_that_expands_too_far_is_refused(report, unit, count):
    file = io.BytesIO(report.data)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/padding.xml", unit * count)
    with pytest.raises(DocumentError, match=r"over the limit .* XML"):
        parse_document(file.getvalue(), "a.docx")


def test_drawings_have_their_own_ids_and_any_creator(report, picture, everywhere):
    figures = [Figure(1, dataclasses.replace(picture, creator="BBC")), *everywhere(report)]
    written = docx.Document(io.BytesIO(render(report, figures, "a.docx").data))
    assert len(set(written.element.xpath("//wp:docPr/@id"))) == len(figures) + 2


def test_hidden_text_stays_hidden(saved):
    package = docx.Document()
    package.add_paragraph("Shown.").add_run("Private.").font.hidden = True
    document = parse_document(saved(package), "a.docx")
    assert document.paragraphs[0].text == "Shown."
    assert b"Private" not in render(document, [], "a.html").data


def test_a_figure_does_not_take_the_id_of_a_drawing_in_another_part(saved, picture, everywhere):
    package = docx.Document()
    package.add_paragraph("Some prose.")
    for number, part in enumerate([package.sections[0].header, package.sections[0].footer], 1):
        logo = part.paragraphs[0].add_run().add_picture(str(picture.path))
        logo._inline.docPr.set("id", str(number))
    document = parse_document(saved(package), "a.docx")
    archive = zipfile.ZipFile(io.BytesIO(render(document, everywhere(document), "a.docx").data))
    ids = re.findall(rb'docPr id="(\d+)"', b"".join(map(archive.read, archive.namelist())))
    assert len(set(ids)) == len(ids) == 4

"""Inputs that once crashed a reader, or took time or memory out of all proportion.

Those that are only read would take minutes if their cost grew with the square of their size.
"""

import io
import json
import sys
import zipfile

import docx
import pytest
from samples import encoded, read_rows, save_picture, save_workbook, scene

from limner import LimnerError, Model, Picture, Plan
from limner.documents import limits
from limner.documents.page import body_html
from limner.documents.reading import parse_document, read_document
from limner.sources.manifest import read_manifest
from limner.words.drawing.layout import lay_out
from limner.words.wordlist import parse_words

PROSE = "The boats leave early.\n\n"
LONG_NUMBER = f"&#{'9' * 5000};"
PAST_A_LIMIT = {
    "reference.html": (f"<p>{LONG_NUMBER}", "digits"),
    "reference.md": (f"<h1>{LONG_NUMBER}</h1>", "digits"),
    "attributes.html": ("<p" + " a" * 10_001 + ">", "attributes"),
    "links.md": (f"[a]: {'b' * 10_000}\n\n" + "![a] " * 100, "characters in links"),
    "columns.md": ("|a" * 20_001 + "\n" + "|-" * 20_001, "markup signs"),
    "quotes.md": ("> # a\nb\n" * 5000, "blank line after each"),
    "nesting.md": ("<div>" * 300, "Cannot make a page of nesting.md.*nesting"),
}


def document(text, name):
    return parse_document(text.encode(), name)


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_document_past_a_limit_is_refused(name):
    text, cause = PAST_A_LIMIT[name]
    with pytest.raises(LimnerError, match=cause):
        body_html(document(PROSE + text, name))


def test_the_cells_that_short_rows_leave_out_count_as_blocks(monkeypatch):
    monkeypatch.setattr(limits, "MARKDOWN_BLOCKS", 1000)
    with pytest.raises(LimnerError, match="table cells"):
        document("|a" * 50 + "\n" + "|-" * 50 + "\n" + "a\n" * 50, "a.md")


def test_a_shortcode_of_spaces():
    assert document(PROSE + "{{<" + " " * 500_000 + "!", "a.md").paragraphs


def test_a_gallery_holds_one_copy_of_its_caption():
    page = f"<p>{PROSE}<figure><img src=a><img src=b><figcaption>Two boats"
    first, second = document(page, "a.html").pictures
    assert first.caption == "Two boats" and first.caption is second.caption


def test_a_title_is_sought_among_many_empty_paragraphs():
    page = f"<title>Tides</title><header>{'<p></p>' * 30_000}</header><p>{PROSE}"
    assert body_html(document(page, "a.html")).startswith("<h1>Tides</h1>")


def test_unclosed_tags_are_not_copied_or_nested_on_the_page():
    page = body_html(document(f"<p><b><i>{PROSE}<p>So.<p>So.<div/><div/>", "a.html"))
    assert page.count("<b>") == 1 and "<div></div><div></div>" in page


def test_a_page_does_not_repeat_a_picture_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REPEATED_PICTURE_BYTES", 0)
    save_picture(tmp_path / "a.png")
    (tmp_path / "a.md").write_text(PROSE + "![A](a.png)" * 2000)
    with pytest.raises(LimnerError, match="repeated pictures"):
        body_html(read_document(tmp_path / "a.md"))


def word_file(pictures=0):
    package, saved = docx.Document(), io.BytesIO()
    package.add_paragraph(PROSE)
    for _ in range(pictures):
        package.add_picture(io.BytesIO(encoded(scene(), "BMP")))
    package.save(saved)
    return saved


def test_a_word_file_does_not_repeat_a_picture_without_end(monkeypatch):
    monkeypatch.setattr(limits, "REPEATED_PICTURE_BYTES", 0)
    with pytest.raises(LimnerError, match="repeated pictures"):
        parse_document(word_file(pictures=20).getvalue(), "a.docx")


@pytest.mark.parametrize(("method", "size"), [(zipfile.ZIP_DEFLATED, 10), (zipfile.ZIP_BZIP2, 99)])
def test_a_part_that_could_unpack_without_bound_is_refused(method, size):
    with zipfile.ZipFile(saved := word_file(), "a") as archive:
        archive.writestr("word/media/a.png", b"a" * 99, method)
        archive.getinfo("word/media/a.png").file_size = size
    with pytest.raises(LimnerError, match="damaged"):
        parse_document(saved.getvalue(), "a.docx")


def test_xml_counts_under_any_name():
    with zipfile.ZipFile(saved := word_file(), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/a.png", b"<a/>" * limits.DOCX_TAGS)
    with pytest.raises(LimnerError, match="XML tags"):
        parse_document(saved.getvalue(), "a.docx")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_small_workbook_may_not_take_gigabytes(tmp_path):
    with zipfile.ZipFile(save_workbook(tmp_path / "a.xlsx", [["file"], [7]])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data.replace(b"<c><v>7", b'<c r="BZ1048576"><v>7'))
    with pytest.raises(LimnerError, match="far more memory"):
        read_rows(tmp_path / "a.xlsx")


def test_a_manifest_with_endless_columns_is_refused(tmp_path):
    names = ["file", *(f"tag{number}" for number in range(300))]
    (tmp_path / "a.csv").write_text(",".join(names))
    (tmp_path / "a.json").write_text(json.dumps([dict.fromkeys(names, "a.png")]))
    for name in "a.csv", "a.json":
        with pytest.raises(LimnerError, match="over 256 columns"):
            read_manifest(tmp_path / name)


def test_short_rows_under_a_wide_header(tmp_path):
    (tmp_path / "a.csv").write_text("file" + ",x" * 30_000 + ",caption\n" + "a.png\n" * 20_000)
    assert read_manifest(tmp_path / "a.csv")[-1][1:] == ("a.png", ("caption",), ("",))


def test_an_overlong_cell_is_named_as_such(tmp_path):
    (tmp_path / "a.csv").write_text("file,caption\na.png," + "a" * 200_000)
    with pytest.raises(LimnerError, match="cell on line 2 is over the limit"):
        read_rows(tmp_path / "a.csv")


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-1e999"])
def test_plans_and_models_hold_only_finite_numbers(tmp_path, number):
    placement = {"paragraph": 1, "picture": {"id": "0" * 16}, "confidence": "?"}
    plan = {"format": 1, "document": "a.md", "digest": "", "placements": [placement]}
    regression = {"coefficients": {}, "intercept": 0, "confidence": [0, "?"]}
    for kind, data in (Plan, plan), (Model, {"format": 1, "regression": regression}):
        (tmp_path / "a.json").write_text(json.dumps(data).replace('"?"', number))
        with pytest.raises(LimnerError, match=r"finite number.*confidence"):
            kind.load(tmp_path / "a.json")


def test_a_caption_below_many_pictures_is_held_once():
    first, second = document(f"{PROSE}![a](a)![b](b)\n\nFigure 1. Two boats", "a.md").pictures
    assert first.caption is second.caption


def test_a_word_list_with_long_runs():
    assert len(parse_words("a" + " " * 500_000 + "- b\n")) == 1
    assert len(parse_words(("a," * 4900 + "\n") * 5)) == 1


def test_a_glossary_word_with_endless_pictures_is_refused():
    word = {"word": "a", "forms": [], "definition": "", "pictures": [{}] * 1000}
    with pytest.raises(LimnerError, match="at most 12 pictures"):
        Plan.from_dict({"format": 1, "document": "a.md", "digest": "", "glossary": [word]})


def test_a_picture_of_impossible_width_is_laid_out():
    assert lay_out([Picture(width=10**400, height=1)]).boxes

"""What writing does to the figures, tables and picture files that a document already has."""

import docx
import pytest

from limner.documents.model import Figure
from limner.documents.reading import parse_document, read_document
from limner.documents.writing import render, write_document

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"


@pytest.mark.parametrize(
    ("blocks", "waits"),
    [
        (["Trade grew, as Figure 1 shows.", "![Chart](c.png)", "Figure 1. Trade"], True),
        (["The tolls are given in Table 1.", "Table 1. Tolls", TABLE], True),
        (["The tolls are given below.", TABLE, "Source: the harbour office."], True),
        (["Trade grew, as Figure 1 shows.", "It fell again."], False),
        (["Trade grew.", "![Chart](c.png)"], False),
    ],
)
def test_a_figure_does_not_part_a_citation_from_what_it_cites(picture, blocks, waits):
    document = parse_document("\n\n".join([*blocks, "The end."]).encode(), "a.md")
    text = render(document, [Figure(1, picture)], "a.md").data.decode()
    assert (text.index(blocks[-1]) < text.index("-limner-") < text.index("The end")) == waits


def test_a_word_table_keeps_its_caption_and_its_citation(picture, saved):
    package = docx.Document()
    package.add_paragraph("The tolls are given in Table 1.")
    package.add_paragraph("Table 1: Tolls", "Caption")
    package.add_table(1, 1).cell(0, 0).text = "Twopence"
    package.add_paragraph("The end.")
    assert parse_document(saved(package), "a.docx").anchors.places[1] == 3


@pytest.fixture
def post(tmp_path, picture):
    (tmp_path / "posts/img").mkdir(parents=True)
    for name in "posts/img/own one.jpg", "shared.jpg":
        (tmp_path / name).write_bytes(picture.path.read_bytes())
    (path := tmp_path / "posts/a.md").write_text(
        "Boats.\n\n![Own](img/own%20one.jpg)\n\nGulls.\n\n![Shared](../shared.jpg)\n"
    )
    return path


def test_earlier_figures_follow_the_document_to_another_folder(post, picture, tmp_path, caplog):
    write_document(read_document(post), [Figure(0, picture)], post, overwrite=True)
    assert not caplog.text
    write_document(read_document(post), [], out := tmp_path / "out/a.md")
    assert out.read_bytes() == post.read_bytes()
    [copy] = out.parent.rglob("*.jpg")
    assert copy.read_bytes() == (post.parent / "a-pictures" / copy.name).read_bytes()
    [warning] = caplog.messages  # The shared picture is as near to one folder as to the other.
    assert "img/own%20one.jpg" in warning


def test_nothing_is_copied_outside_the_folder(post, picture, tmp_path, caplog):
    figures, assets = [Figure(0, picture)], tmp_path / "assets"
    write_document(read_document(post), figures, post, assets=assets, overwrite=True)
    write_document(read_document(post), [], tmp_path / "site/out/a.md")
    assert not list((tmp_path / "site").rglob("*.jpg"))
    assert "../assets/" in caplog.text


def test_a_page_says_which_picture_it_lacks(post, tmp_path, caplog):
    (tmp_path / "shared.jpg").unlink()
    write_document(read_document(post), [], tmp_path / "a.html")
    assert "../shared.jpg" in caplog.text
    assert "own" not in caplog.text


def test_a_dropped_copy_goes_although_another_draft_has_its_own(post, picture):
    document = read_document(post)
    for name in "one.md", "two.md":
        write_document(document, [Figure(1, picture)], post.with_name(name))
    write_document(document, [], post.with_name("one.md"), overwrite=True)
    assert [path.parent.name for path in post.parent.rglob("*-limner-*")] == ["two-pictures"]

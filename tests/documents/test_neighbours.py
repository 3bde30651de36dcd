"""What writing does to the figures, tables and picture files that a document already has."""

import io
import os
from zipfile import ZipFile

import docx
import pytest
from PIL import Image

from limner.documents.bundle import bundle
from limner.documents.model import Figure
from limner.documents.reading import parse_document, read_document
from limner.documents.writing import WriteOptions, render, write_document
from limner.errors import OutputError
from limner.files import replacing
from limner.pictures.export import export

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


def test_earlier_figures_follow_the_document_to_another_folder(post, picture, tmp_path):
    assert not write_document(read_document(post), [Figure(0, picture)], post, overwrite=True)
    notices = write_document(read_document(post), [], out := tmp_path / "out/a.md")
    assert out.read_bytes() == post.read_bytes()
    [copy] = out.parent.rglob("*.jpg")
    assert copy.read_bytes() == (post.parent / "a-pictures" / copy.name).read_bytes()
    [warning] = notices  # The shared picture is as near to one folder as to the other.
    assert "img/own%20one.jpg" in warning


def test_nothing_is_copied_outside_the_folder(post, picture, tmp_path):
    figures, assets = [Figure(0, picture)], tmp_path / "assets"
    write_document(read_document(post), figures, post, WriteOptions(assets=assets), overwrite=True)
    notices = write_document(read_document(post), [], tmp_path / "site/out/a.md")
    assert not list((tmp_path / "site").rglob("*.jpg"))
    assert "../assets/" in "".join(notices)


def test_a_page_says_which_picture_it_lacks(post, tmp_path):
    (tmp_path / "shared.jpg").unlink()
    [notice] = write_document(read_document(post), [], tmp_path / "a.html")
    assert "../shared.jpg" in notice


def test_a_dropped_copy_is_reported_and_kept(post, picture):
    document, out = read_document(post), post.with_name("one.md")
    write_document(document, [Figure(1, picture)], out)
    [notice] = write_document(document, [], out, overwrite=True)
    [copy] = post.parent.rglob("*-limner-*")
    assert (notice.code, notice.paths) == ("unused-copy", (str(copy),))


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("change", ["none", "retouched", "damaged", "outdated"])
def test_a_copy_is_never_replaced(post, picture, tmp_path, change, overwrite):
    document, figures, assets = read_document(post), [Figure(0, picture)], tmp_path / "assets"
    write_document(document, figures, post.with_name("one.md"), WriteOptions(assets=assets))
    [copy] = assets.iterdir()
    if change == "damaged":
        copy.write_bytes(copy.read_bytes()[:50])
    elif change != "none":
        Image.new("RGB", (120, 90)).save(copy)
    if change == "outdated":
        os.utime(copy, (0, 0))
    before, out = copy.read_bytes(), post.with_name("two.md")
    notices = write_document(
        document, figures, out, WriteOptions(assets=assets), overwrite=overwrite
    )
    shown = (out.parent / read_document(out).pictures[0].source).read_bytes()
    assert copy.read_bytes() == before
    assert shown == (before if change == "retouched" else export(picture).data)
    assert [n.code for n in notices] == ["changed-copy-kept"] * (change == "retouched")


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    with pytest.raises(OutputError, match="exists"), replacing(tmp_path / "a") as scratch:
        scratch.write_text("ours")
        (tmp_path / "a").write_text("theirs")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.skipif(os.name != "posix", reason="modes and owners are POSIX's")
class TestPermissions:
    @pytest.mark.parametrize("name", ["out.md", "out.html", "old.md"])
    @pytest.mark.parametrize(("mode", "barred"), [(0o600, 0o077), (0o640, 0o007)])
    def test_what_is_made_of_a_private_document_is_private(self, post, picture, name, mode, barred):
        post.with_name("old.md").write_text("An earlier output.")
        post.chmod(mode)
        out = post.with_name(name)
        write_document(read_document(post), [Figure(1, picture)], out, overwrite=True)
        made = [out, *post.parent.glob("*-pictures"), *post.parent.rglob("*-limner-*")]
        assert [path.stat().st_mode & barred for path in made] == [0] * len(made)

    def test_a_read_only_document_gives_an_ordinary_output(self, post):
        usual = post.stat().st_mode
        post.chmod(0o444)
        write_document(read_document(post), [], out := post.with_name("out.md"))
        assert out.stat().st_mode == usual

    def test_writing_in_place_keeps_owner_and_mode(self, post, picture):
        if os.geteuid() == 0:
            os.chown(post, 1234, 5678)
        post.chmod(0o664)
        before = post.stat()
        write_document(read_document(post), [Figure(1, picture)], post, overwrite=True)
        for field in "st_uid", "st_gid", "st_mode":
            assert getattr(post.stat(), field) == getattr(before, field)


def test_a_zip_unpacks_as_ordinary_files(post, picture):
    _, data = bundle(render(read_document(post), [Figure(1, picture)], "a.md"), "a.md")
    assert [m.external_attr >> 16 for m in ZipFile(io.BytesIO(data)).infolist()] == [0o100644] * 2

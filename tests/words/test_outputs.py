import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from samples import save_picture

import limner
from limner import Collage, Picture
from limner.articles.glossary import glossary_entries, glossary_words
from limner.documents.reading import read_document
from limner.pictures.licences import parse_licence
from limner.words.collage import Tile
from limner.words.drawing.layout import Box, lay_out
from limner.words.drawing.lettering import Pen, font_for
from limner.words.drawing.tiles import fit

NO_DERIVATIVES = parse_licence("CC BY-ND 4.0")
SIZES = st.lists(st.tuples(st.integers(200, 400), st.integers(200, 400)), min_size=1, max_size=12)


@given(SIZES)
def test_tiles_cover_the_canvas_once_and_shrink_with_rank(sizes):
    layout = lay_out([Picture(width=width, height=height) for width, height in sizes])
    covered = np.zeros((layout.height, layout.width), np.uint8)
    for box in layout.boxes:
        covered[box.y : box.y + box.height, box.x : box.x + box.width] += 1
    assert (covered == 1).all()
    areas = [box.width * box.height for box in layout.boxes]
    assert areas == sorted(areas, reverse=True)


@given(SIZES)
def test_a_no_derivatives_picture_keeps_its_shape(sizes):
    pictures = [Picture(width=width, height=height) for width, height in sizes]
    pictures[0] = whole = replace(pictures[0], licence=NO_DERIVATIVES)
    box = lay_out(pictures).boxes[0]
    assert box.width / box.height == pytest.approx(whole.width / whole.height, rel=0.01)


def test_a_crop_keeps_the_subject_round_and_respects_the_licence(tmp_path):
    image = Image.new("RGB", (380, 200), "navy")
    ImageDraw.Draw(image).ellipse((290, 60, 369, 139), "red")
    image.save(path := tmp_path / "ball.png")
    tile = fit(Picture(path=path), Box(0, 0, 200, 200))
    assert tile.cropped
    assert (np.asarray(tile.image)[..., 0] > 128).sum() == pytest.approx(np.pi * 40**2, rel=0.05)
    assert not fit(Picture(path=path, licence=NO_DERIVATIVES), Box(0, 0, 200, 200)).cropped


def test_markup_stays_text_and_the_shipped_font_has_cyrillic(tmp_path):
    markup = "<script>alert(1)</script>"
    picture = Picture(path=save_picture(tmp_path / "a.jpg"), caption=markup, creator=markup)
    collage = Collage(markup, markup, [Tile(picture, (markup, "слон"))])
    assert "<script" not in collage.to_bytes(".html").decode() + collage._repr_html_()
    assert Image.open(io.BytesIO(collage.to_bytes(".png"))).format == "PNG"
    assert font_for("ж") == font_for("a")


def test_a_collage_survives_json_and_a_swap(example_library):
    collage = limner.explain("bird", example_library, 2)
    assert Collage.from_dict(json.loads(collage.to_bytes(".json"))) == collage
    before = collage.tiles[0]
    collage.swap(0)
    assert collage.tiles[0].picture == before.others[0]
    with pytest.raises(limner.LimnerError, match="already"):
        collage.swap(1, collage.tiles[0].picture)


def test_a_written_collage_is_never_indexed(example_library, tmp_path):
    limner.explain("owl", example_library).write(tmp_path / "photos/owl.jpg")
    save_picture(tmp_path / "photos/other.jpg")
    assert len(limner.Library.of(tmp_path / "photos", pixels=False)) == 1


def test_anki_imports_a_deck_and_updates_it(example_library, tmp_path, monkeypatch):
    from anki.collection import Collection, ImportAnkiPackageRequest

    anki = Collection(str(tmp_path / "anki.anki2"))
    book = limner.explain_all(["owl", "lemon", "qwzx"], example_library)
    for moment, definition in (1.7e9, "first"), (1.7e9 + 60, "second"):
        book.collages[0].definition = book.collages[0].hint = definition
        with monkeypatch.context() as patch:
            patch.setattr("time.time", lambda moment=moment: moment)
            path = book.write(tmp_path / "deck.apkg", overwrite=True)
        anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
    notes = {note["Word"]: note for note in map(anki.get_note, anki.find_notes(""))}
    assert (anki.note_count(), notes["owl"]["Definition"]) == (2, "second")
    assert not anki.media.check().missing
    assert book.missing == ["qwzx"]
    anki.close()


def test_a_glossary_has_only_hard_words_with_pictures(example_library, tmp_path):
    path = tmp_path / "walk.md"
    path.write_text("We saw two nuthatches and a bird in the tree, but no sign of the okapi.\n")
    found = glossary_words(read_document(path), example_library.collection())
    [entry] = glossary_entries(found)
    assert (entry.word, entry.forms) == ("nuthatch", ("nuthatches",))
    assert "Baubkus" in entry.credit


@pytest.mark.parametrize("method", ["auto", "paper", "tags"])
def test_a_name_among_the_tags_is_never_a_label(captioned, method):
    tags = ["dog, Ada Quill, beach", "dog, Ada Quill, adaquill", "dog, Marta", "cat", "cow", "hen"]
    folder = captioned({f"{n}.jpg": {"tags": each} for n, each in enumerate(tags)})
    page = limner.explain("dog", limner.Library.of(folder, pixels=False), 5, method).to_bytes()
    assert not re.search(r"(?i)quill|marta", re.sub(r'"data:[^"]*"', "", page.decode()))


def test_a_collage_of_format_1_loads():
    stored = json.loads((Path(__file__).parents[1] / "stored/collage-1.json").read_text("utf-8"))
    collage = Collage.from_dict(stored)
    assert [tile.keywords[0] for tile in collage.tiles] == ["songbird", "swan"]
    assert collage.sense.number == 1


def test_an_address_that_fits_on_a_line_is_not_broken():
    pen, address = Pen(13, "black"), "https://creativecommons.org/licenses/by-sa/4.0/"
    assert pen.wrapped(f"CC BY-SA {address}", pen.width(address) + 1) == ["CC BY-SA", address]

"""Files in each stored format, as the Limner that first wrote them did. They never change."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from samples import EXAMPLES
from small_encoders import Colours, Words

import limner

HERE, PHOTOS = Path(__file__).parent, EXAMPLES / "pictures/photos"
PRIVATE_TAG = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:lr="http://ns.adobe.com/lightroom/1.0/"><lr:hierarchicalSubject>
<rdf:Bag><rdf:li>Private|Family</rdf:li></rdf:Bag>
</lr:hierarchicalSubject></rdf:Description></rdf:RDF></x:xmpmeta>"""


def stored_library(name, directory, root="/archive", **encoders):
    directory.mkdir(exist_ok=True)
    with closing(sqlite3.connect(directory / "catalog.sqlite")) as catalog, catalog:
        catalog.executescript((HERE / name).read_text("utf-8"))
        catalog.execute("UPDATE sources SET location = ?1, root = ?1", [os.fsencode(root)])
    return limner.Library(directory, **encoders)


def test_a_library_of_format_1(tmp_path):
    library = stored_library("library-1.sql", tmp_path)
    assert len(library) == 2
    [hit] = library.search("a small songbird", 1)
    assert (hit.picture.creator, hit.picture.licence.name) == ("Lukas Baubkus", "CC BY-SA 3.0")
    library.move("/archive", PHOTOS)
    assert library.add(PHOTOS, pixels=False).updated == 2


def test_a_library_of_format_1_keeps_its_ids_and_its_pixels(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name in "cat", "dogs":
        shutil.copy(PHOTOS / f"{name}.jpg", folder)
    (folder / "cat.xmp").write_text(PRIVATE_TAG)
    encoder = Colours()
    library = stored_library(
        "library-1-pixels.sql", tmp_path / "l", folder, picture_encoder=encoder
    )
    [left] = library.browse(filters=limner.Filters(exclude_tags="private"))
    assert (left.id, library.info().format) == ("278ce97b77553bcb", 2)
    (folder / "dogs.jpg").rename(folder / "walk.jpg")
    library.add(folder, pixels=True)
    assert library.picture(left.id).path.name == "walk.jpg"
    assert (encoder.seen, library.info().looked_at) == (0, 2)


def test_a_library_of_format_1_is_not_searched_with_another_models_vectors(tmp_path):
    library = stored_library("library-1.sql", tmp_path, text_encoder=(encoder := Words(384)))
    [entry, _] = library.collection().entries(library.collection().ids)
    assert entry.fields[0] @ encoder.encode([entry.picture.caption])[0] > 0.99


def test_a_collage_of_format_1():
    collage = limner.Collage.from_dict(json.loads((HERE / "collage-1.json").read_text("utf-8")))
    assert collage.word and all(tile.picture.content for tile in collage.tiles)


def test_a_plan_of_format_1(tmp_path):
    post = shutil.copy(HERE / "post.txt", tmp_path / "post.md")
    text = (HERE / "plan-1.json").read_text("utf-8").replace("/archive/post.md", post.as_posix())
    (tmp_path / "plan.json").write_text(text.replace("/archive", PHOTOS.as_posix()), "utf-8")
    written = limner.Plan.load(tmp_path / "plan.json").write().read_text("utf-8")
    assert written.count("![") == 2
    assert "By Lukas Baubkus" in written


def test_a_model_of_format_1(example_library):
    plan = limner.illustrate(
        EXAMPLES / "article.md", example_library, 5, model=HERE / "model-1.json"
    )
    assert "nuthatch" in {placement.picture.path.stem for placement in plan.placements}

"""Files in each stored format, as the Limner that first wrote them did. They never change."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from samples import EXAMPLES

import limner

HERE, PHOTOS = Path(__file__).parent, EXAMPLES / "pictures/photos"


def test_a_library_of_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "catalog.sqlite")) as catalog:
        catalog.executescript((HERE / "library-1.sql").read_text("utf-8"))
    library = limner.Library(tmp_path)
    assert len(library) == 2
    [hit] = library.search("a small songbird", 1)
    assert (hit.picture.creator, hit.picture.licence.name) == ("Lukas Baubkus", "CC BY-SA 3.0")
    library.move("/archive", PHOTOS)
    assert library.add(PHOTOS, pixels=False).updated == 2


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

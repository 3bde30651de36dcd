import numpy as np
import pytest
from PIL import Image
from samples import EXAMPLES, scene

import limner
from limner.arrays import unit
from limner.encoders import pixels


@pytest.fixture
def red_means_fox(monkeypatch):
    """A picture model that sees a fox in whatever is mostly red."""

    class Colours(pixels.QueryEncoder):
        side = 16

        def __init__(self):
            pass

        def pixels(self, image):
            return np.asarray(image.resize((4, 4)), np.float32)

        def encode(self, items):
            if isinstance(items[0], str):
                return unit(np.array([[("fox" in text) * 1.0, 1] + [0] * 48 for text in items]))
            red = [each[..., 0].mean() > 1.5 * each[..., 1:].mean() for each in items]
            rest = unit(np.array([each.ravel() - each.mean() for each in items]))
            return unit(np.column_stack([np.array(red) * 0.25 - 0.05, np.zeros(len(red)), rest]))

    monkeypatch.setattr(pixels, "pixel_model_folder", lambda: None)
    monkeypatch.setattr(pixels, "_load_pictures", lambda _: Colours())
    monkeypatch.setattr(pixels, "_load_queries", lambda _: Colours())


def test_pixels_find_the_untagged_and_drop_the_mistagged(red_means_fox, captioned, tmp_path):
    (tmp_path / "photos").mkdir()
    for n in range(8):
        tint = Image.new("RGB", (240, 160), "red" if n < 4 else "teal")
        Image.blend(scene(n), tint, 0.5).save(tmp_path / f"photos/{n}.jpg")
    tags = ["fox", "fox", "", "", "fox", "sea", "sea", ""]
    folder = captioned({f"{n}.jpg": {"tags": each} for n, each in enumerate(tags)})
    collage = limner.explain("fox", limner.Library.of(folder, pixels=True))
    assert {tile.picture.path.stem for tile in collage.tiles} == {"0", "1", "2", "3"}


def test_a_look_alike_titled_as_another_animal_is_left_out(red_means_fox, captioned, tmp_path):
    (tmp_path / "photos").mkdir()
    titles = ["Fox", "Evening", "Mammal", "Wolf"]
    for n in range(4):
        red = Image.new("RGB", (240, 160), "red")
        Image.blend(scene(n), red, 0.5).save(tmp_path / f"photos/{n}.jpg")
    folder = captioned({f"{n}.jpg": {"title": each} for n, each in enumerate(titles)})
    collage = limner.explain("fox", limner.Library.of(folder, pixels=True))
    assert {tile.picture.title for tile in collage.tiles} == {"Fox", "Evening", "Mammal"}


def test_a_picture_that_is_gone_is_named_and_skipped(captioned):
    folder = captioned({f"{n}.jpg": {"tags": "heron"} for n in range(3)})
    library = limner.Library.of(folder, pixels=False)
    (folder / "1.jpg").unlink()
    collage = limner.explain("heron", library)
    assert len(collage.tiles) == 2
    assert "1.jpg" in collage.notes[-1]


def test_the_glossary_survives_a_saved_plan(example_library, command, tmp_path):
    where = "--library", example_library.directory
    ran = command("illustrate", EXAMPLES / "article.md", *where, "--glossary", "--json")
    (tmp_path / "plan.json").write_text(ran.out, "utf-8")
    assert "nuthatch" in command("apply", tmp_path / "plan.json", "-o", tmp_path / "a.md").out
    assert "nuthatch" in (tmp_path / "a.md").read_text("utf-8").partition("Glossary")[2].lower()

import numpy as np
import pytest
from PIL import Image
from samples import EXAMPLES, scene
from small_encoders import Colours

import limner
from limner.arrays import unit
from limner.articles.glossary import glossary_entries, glossary_words
from limner.documents.reading import read_document
from limner.words.wordlist import ListedWord


class RedMeansFox(Colours):
    """A picture model that sees a fox in whatever is mostly red."""

    width = 50

    def encode(self, texts):
        return unit(np.array([[("fox" in text) * 1.0, 1] + [0] * 48 for text in texts]))

    def encode_pictures(self, images):
        self.seen += len(images)
        small = [np.asarray(image.resize((4, 4)), np.float32) for image in images]
        red = np.array([each[..., 0].mean() > 1.5 * each[..., 1:].mean() for each in small])
        rest = unit(np.array([each.ravel() - each.mean() for each in small]))
        return unit(np.column_stack([red * 0.25 - 0.1, np.zeros(len(red)), rest]))


@pytest.fixture
def library_of(captioned, tmp_path):
    """The first `red` pictures are red."""

    def make(rows, red, **options):
        (tmp_path / "photos").mkdir()
        for n in range(len(rows)):
            tint = Image.new("RGB", (240, 160), "red" if n < red else "teal")
            Image.blend(scene(n), tint, 0.5).save(tmp_path / f"photos/{n}.jpg")
        folder = captioned({f"{n}.jpg": row for n, row in enumerate(rows)})
        return limner.Library.of(folder, picture_encoder=RedMeansFox(), **options)

    return make


def names(collage):
    return "".join(sorted(tile.picture.path.stem for tile in collage.tiles))


def test_pixels_find_the_untagged_and_drop_the_mistagged(library_of):
    tags = ["fox", "fox", "", "", "fox", "sea", "sea", ""]
    library = library_of([{"tags": each} for each in tags], red=4, pixels=True)
    assert names(limner.explain("fox", library)) == "0123"
    assert not limner.explain("kangaroo", library).tiles
    assert names(limner.explain("Fuchs", library)) == "0123"
    assert not limner.explain("foxqzz", library).tiles


def test_the_short_list_is_looked_at_even_if_it_has_captions(library_of):
    library = library_of(["A fox in a field.", "A fox asleep.", "A fox in the snow."], red=2)
    assert names(limner.explain("fox", library, look=False)) == "012"
    assert not library.encoders.pictures.seen
    assert names(limner.explain("fox", library)) == "01"
    assert names(limner.explain("fox", library)) == "01"
    assert library.encoders.pictures.seen == 3


@pytest.mark.pixel_model
def test_the_real_model_finds_what_is_there_and_nothing_else(real_models, tmp_path):
    for name in "cat", "rocket", "dogs", "espresso":
        Image.open(EXAMPLES / f"pictures/photos/{name}.jpg").save(tmp_path / f"{len(name)}.png")
    library = limner.Library.of(tmp_path, pixels=True)
    found = {
        w: names(limner.explain(w, library))
        for w in ("cat", "rocket", "dog", "Katze", "fox", "hot dog")
    }
    assert found == {"cat": "3", "rocket": "6", "dog": "4", "Katze": "3", "fox": "", "hot dog": ""}


def test_a_glossary_takes_the_teachers_own_words(example_library, tmp_path):
    path = tmp_path / "walk.md"
    path.write_text("The owls ran away, and the hungry nuthatch hibernated.\n")
    own = ["owl", "run", "hungry", ListedWord("hibernate", "", "to sleep all winter")]
    found = glossary_words(read_document(path), example_library.collection(), own=own)
    assert [(each.word, each.forms, each.definition) for each in found] == [
        ("hibernate", ("hibernated",), "to sleep all winter"),
        ("hungry", ("hungry",), "wanting to eat"),
        ("owl", ("owls",), "a bird with big eyes that hunts at night"),
        ("run", ("ran",), "to move fast on your feet"),
    ]
    images = {entry.word: entry.image for entry in glossary_entries(found)}
    assert images["run"] is None
    assert images["owl"].height <= 160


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

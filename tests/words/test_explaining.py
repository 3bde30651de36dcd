import shutil

import pytest
from samples import EXAMPLES, save_picture

import limner
from limner import LimnerError

CRANES = {
    "bird1.jpg": "A crane wades through the marsh, its long neck bent.",
    "bird2.jpg": "Two cranes, tall birds with grey feathers, at their nest.",
    "site1.jpg": "A crane lifts steel beams at a construction site.",
    "site2.jpg": "Harbour cranes load heavy containers with their booms.",
    "site3.jpg": "A tower crane hoists a load above the building.",
}


@pytest.fixture
def library_of(captioned):
    return lambda rows: limner.Library.of(captioned(rows), pixels=False)


def names(collage):
    return sorted(tile.picture.path.stem for tile in collage.tiles)


@pytest.mark.parametrize("method", ["auto", "paper", "tags"])
def test_every_method_shows_distinct_birds_the_same_each_time(example_library, method):
    collage = limner.explain("bird", example_library, 5, method)
    assert len({tile.picture.id for tile in collage.tiles}) == 5
    assert all("bird" in t.picture.tags and 1 <= len(t.keywords) <= 4 for t in collage.tiles)
    assert "feathers" in collage.definition
    assert collage == limner.explain("bird", example_library, 5, method)


def test_a_hint_gives_that_sense_alone(library_of):
    library = library_of(CRANES)
    birds = limner.explain("crane", library, sense="bird")
    assert names(birds) == ["bird1", "bird2"]
    assert names(limner.explain("crane (machine)", library)) == ["site1", "site2", "site3"]
    other = limner.explain("crane", library, sense=birds.other_senses[0].number)
    assert names(other) == ["site1", "site2", "site3"]


def test_a_hint_may_name_a_sense_that_wordnet_lacks(library_of):
    library = library_of(
        {
            "cat.jpg": "A jaguar, a spotted big cat, prowls the rainforest.",
            "car.jpg": "A red Jaguar sports car parked on the road.",
        }
    )
    assert names(limner.explain("jaguar", library, sense="car")) == ["car"]
    assert names(limner.explain("jaguar", library, sense="animal")) == ["cat"]


def test_plurals_synonyms_and_kinds_count_but_other_things_do_not(library_of):
    tags = {"a": "dogs", "b": "poodle", "c": "hot dog, mustard", "d": "dogma", "e": "cat"}
    tags |= {"f": "automobile", "g": "icecream, cone", "h": "ice, skating"}
    library = library_of({f"{name}.jpg": {"tags": each} for name, each in tags.items()})
    assert names(limner.explain("dog", library)) == ["a", "b"]
    assert names(limner.explain("cars", library)) == ["f"]
    assert names(limner.explain("ice cream", library)) == ["g"]


def test_camera_tags_and_copies_are_not_shown(library_of, tmp_path):
    for name, size in ("a", (480, 320)), ("b", (240, 160)):
        save_picture(tmp_path / f"photos/{name}.jpg", seed=1, size=size)
    row = {"tags": "zebra, nikon, d80, abigfave, savanna"}
    collage = limner.explain("zebra", library_of({f"{name}.jpg": row for name in "abc"}))
    assert [tile.keywords for tile in collage.tiles] == [("zebra", "savanna")] * 2


def test_an_unknown_word_gets_suggestions_and_no_file(example_library, tmp_path):
    collage = limner.explain("pengwin", example_library)
    assert not collage.tiles
    assert collage.suggestions[0] == "penguin"
    with pytest.raises(LimnerError, match="Try penguin"):
        collage.write(tmp_path / "out.png")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["auto", "paper", "tags"])
def test_an_empty_library_and_a_stop_word(tmp_path, example_library, method):
    if method == "auto":
        assert limner.explain("bird", limner.Library(tmp_path)).tiles[0].picture.title == "Bird"
    else:
        with pytest.raises(limner.LimnerError, match="no pictures"):
            limner.explain("bird", limner.Library(tmp_path), method=method)
    assert limner.explain("the", example_library, method=method).tiles == []


@pytest.mark.parametrize(
    "options",
    [{"word": " ?"}, {"word": "x" * 999}, {"n": 0}, {"n": 61}, {"method": "x"}, {"sense": 99}],
)
def test_bad_options_are_refused(example_library, options):
    with pytest.raises(LimnerError):
        limner.explain(**{"word": "bird", "library": example_library, **options})


def test_the_command_writes_once_and_reports_missing_words(
    command, example_library, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    library = "--library", example_library.directory
    assert command("explain", "owl", *library).status == 0
    assert "--overwrite" in command("explain", "owl", *library).err
    (tmp_path / "list.txt").write_text("owl\nokapi\n")
    assert "okapi" in command("explain", "list.txt", *library).err
    assert "hunts at night" in (tmp_path / "dictionary.html").read_text("utf-8")
    assert command("explain", "giraffe", *library).status == 1
    assert command("explain", "owl", "cat", "-o", "two.png", *library).status == 1


@pytest.mark.parametrize(
    ("word", "captions", "defined"),
    [
        ("cell", ["An animal cell with its nucleus", "A yeast cell divides"], "organisms"),
        (
            "plant",
            ["A flowering plant with green leaves", "The roots of a bean plant"],
            "roots and leaves",
        ),
    ],
)
def test_the_definition_is_that_of_the_pictures(captioned, word, captions, defined):
    library = limner.Library.of(captioned({f"{n}.jpg": text for n, text in enumerate(captions)}))
    assert defined in limner.explain(word, library).definition


def test_slang_is_not_offered_to_a_class(captioned):
    collage = limner.explain("snow", limner.Library.of(captioned({"a.jpg": "Snow on a hill"})))
    assert collage.other_senses
    assert not any("cocaine" in sense.definition for sense in collage.other_senses)


def test_a_colour_is_not_the_thing_of_that_name(library_of):
    library = library_of(
        {
            "one.jpg": "An orange on a wooden table.",
            "many.jpg": "Oranges piled in a crate.",
            "suit.jpg": "An astronaut in an orange flight suit.",
            "leaves.jpg": "The leaves are turning orange.",
        }
    )
    assert names(limner.explain("orange (fruit)", library)) == ["many", "one"]


def test_tagged_kinds_settle_the_sense(example_library):
    assert "seeds" in limner.explain("fruit", example_library).definition


def test_the_picture_titled_with_the_word_comes_first(example_library):
    assert names(limner.explain("ship", example_library, 1)) == ["ship"]


@pytest.mark.parametrize(
    ("word", "right", "wrong"),
    [
        ("apple", "apple, orchard, harvest", "apple, imac, computer, desk"),
        ("turkey", "turkey, farm, feathers", "turkey, flag, istanbul"),
        ("bank (river)", "bank, river, reeds", "bank, skyscraper, finance, city"),
        ("cell (battery)", "cell, battery, voltage", "cell, nucleus, membrane, biology"),
    ],
)
def test_every_tile_has_the_stated_sense(library_of, word, right, wrong):
    rows = {"right.jpg": {"tags": right}} | {f"{n}.jpg": {"tags": wrong} for n in range(3)}
    assert names(limner.explain(word, library_of(rows))) == ["right"]


def test_a_sense_that_is_asked_for_is_not_found_among_many_of_another(library_of):
    captions = [
        f"{subject} {doing}."
        for subject in ("A nerve cell", "A muscle cell", "The cell", "A plant cell", "A yeast cell")
        for doing in (
            "keeps an electric potential across its membrane",
            "releases chemical energy",
            "produces a signal",
            "divides in two",
            "under the microscope",
            "and its nucleus",
            "takes up water",
            "makes proteins",
            "grows in a dish",
            "stained blue",
            "with its organelles",
            "copies its DNA",
        )
    ]
    library = library_of({f"{n}.jpg": text for n, text in enumerate(captions)})
    assert not limner.explain("cell (prison)", library).tiles
    assert len(limner.explain("cell", library).tiles) == 10


def test_a_drawing_is_chosen_by_its_whole_title(library_of, tmp_path):
    titles = ["salad plate", "plate", "plate guard", "jumper", "circle time"]
    (tmp_path / "photos").mkdir()
    drawings = sorted((EXAMPLES / "pictures/pictograms").glob("*.svg"))
    for title, drawing in zip(titles, drawings, strict=False):
        shutil.copy(drawing, tmp_path / f"photos/{title}.svg")
    library = library_of({f"{title}.svg": {"title": title} for title in titles})
    found = [names(limner.explain(word, library, 1)) for word in ("plate", "sweater", "circle")]
    assert found == [["plate"], ["jumper"], []]


def test_a_picture_of_the_whole_shows_what_it_is_made_of(library_of):
    tags = {
        "sea": "water, ocean, waves",
        "lake": "water, lake, shore",
        "tap": "water, glass, drink",
    }
    collage = limner.explain(
        "water", library_of({f"{n}.jpg": {"tags": t} for n, t in tags.items()})
    )
    assert (names(collage), "liquid" in collage.definition) == (["lake", "sea", "tap"], True)


def test_of_two_shades_of_a_sense_the_everyday_one_is_defined(library_of):
    caption = (
        "A star is a celestial body of hot gases, with thermonuclear reactions in its interior."
    )
    collage = limner.explain("star", library_of({"a.jpg": caption}))
    assert (names(collage), collage.definition) == (["a"], "a point of light in the night sky")

import pytest

import limner
from limner.language import wordnet
from limner.words.definitions import simplified
from limner.words.everyday import rows_by_word
from limner.words.pictograms.drawings import drawing, find_pictogram
from limner.words.wordlist import parse_words


def titles(collage):
    return [tile.picture.title for tile in collage.tiles]


@pytest.mark.parametrize(
    ("word", "title", "defined"),
    [
        ("run", "Person running", "move fast"),
        ("swimming", "Person swimming", "through water"),
        ("small", "Pinching hand", "little"),
        ("down", "Down arrow", "lower"),
        ("galaxy", "Milky way", "stars"),
        ("Chickens", "Chicken", "bird"),
        ("peach", "Peach", "fruit"),
        ("auto", "Automobile", "vehicle"),
        ("to fly", "Dove", "through the air"),
        ("a fly", "Fly", "insect"),
        ("orange (adj)", "Orange square", "color"),
        ("mouse (computer)", "Computer mouse", "screen"),
        ("swim (swam)", "Person swimming", "through water"),
        ("hello", "Waving hand", "meet"),
        ("boring", "Yawning face", "not interesting"),
    ],
)
def test_a_word_needs_no_library(word, title, defined):
    collage = limner.explain(word)
    assert titles(collage)[0] == title
    assert defined in collage.definition


def test_skin_tones_and_genders_are_one_picture():
    assert titles(limner.explain("run")) == ["Person running"]


@pytest.mark.parametrize("word", ["Hund", "der Hund", "chien", "perro", "собака"])
def test_other_languages_find_the_same(word):
    collage = limner.explain(word)
    assert (titles(collage)[0], collage.definition) == ("Dog", "")


def test_a_foreign_word_is_found_within_names_and_by_its_list():
    assert [titles(limner.explain(w))[0] for w in ("Apfel", "Milch")] == [
        "Red apple",
        "Glass of milk",
    ]
    assert not limner.explain("pain").tiles
    assert titles(limner.explain_all(["chien", "pain", "voiture"]).collages[1])[0] == "Bread"


def test_a_word_of_any_language_is_found_by_its_english_translation(example_library):
    listed = parse_words("sowa - owl\nżyrafa - a giraffe\npies - dog, hound")
    owl, giraffe, dog = limner.explain_all(listed, example_library).collages
    assert (owl.word, owl.definition) == ("sowa", "owl")
    assert (owl.tiles[0].picture.path.name, titles(giraffe)) == ("owl.svg", ["Giraffe"])
    assert "dog" in dog.tiles[0].picture.tags


def test_an_english_word_is_not_found_by_a_translation_that_looks_english():
    bread, _ = limner.explain_all(parse_words("bread - pain\nowl - hibou")).collages
    assert titles(bread)[0] == "Bread"


@pytest.mark.parametrize(
    ("phrase", "shown"),
    [("ride a bike", ["Bicycle"]), ("go swimming", ["Person swimming"]), ("wash the car", [])],
)
def test_a_phrase_shows_its_object_if_the_verb_adds_nothing(phrase, shown):
    assert titles(limner.explain(phrase))[:1] == shown


def test_a_sense_without_a_drawing_gets_none():
    assert not limner.explain("bat (baseball)").tiles
    assert limner.explain("pengwin").suggestions[0] == "penguin"


def test_filters_hold_for_pictograms():
    [first, second, *_] = limner.explain("dog").tiles
    assert find_pictogram(first.picture.id) == first.picture
    for name in first.picture.id, first.picture.path.name:
        filters = limner.Filters(exclude_pictures=[name])
        assert limner.explain("dog", filters=filters).tiles[0].picture == second.picture


def test_they_fill_in_a_list_but_not_one_word(example_library):
    assert not limner.explain("giraffe", example_library).tiles
    owl, giraffe = limner.explain_all(["owl", "giraffe"], example_library).collages
    assert (owl.tiles[0].picture.path.name, titles(giraffe)) == ("owl.svg", ["Giraffe"])
    assert limner.explain_all(["giraffe"], example_library, pictograms=False).missing == ["giraffe"]


def test_no_picture_answers_two_words():
    book = limner.explain_all(["animal", "big", "pet", "dog", "elephant", "sun", "sunny", "hot"])
    shown = [tile.picture.id for collage in book.collages for tile in collage.tiles]
    assert len(shown) == len(set(shown))
    assert [titles(each)[0] for each in book.collages[3:6]] == ["Dog", "Elephant", "Sun"]


def test_a_lists_own_definition_chooses_the_sense():
    [mouse] = limner.explain_all(parse_words("mouse - you move it to point on a screen")).collages
    assert (titles(mouse), mouse.hint) == (["Computer mouse"], "")


def test_the_command_needs_no_model_and_gives_credit(command, tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_MODELS", str(tmp_path / "models"))
    assert command("explain", "run", "-o", tmp_path / "run.html", process=True).status == 0
    page = (tmp_path / "run.html").read_text("utf-8")
    assert "OpenMoji" in page
    assert "creativecommons.org/licenses/by-sa/4.0" in page
    assert not (tmp_path / "models").exists()


def test_every_row_of_the_dictionary_has_its_sense_and_drawings():
    for rows in rows_by_word().values():
        for row in rows:
            assert row.word in map(str.lower, row.sense.words)
            assert all(map(drawing, row.drawings)), row


@pytest.mark.parametrize(
    ("key", "definition"),
    [
        ("dog.n1", "an animal that has been domesticated by man since prehistoric times"),
        ("peach.n1", "tree cultivated in temperate regions"),
        ("canyon.n1", "a ravine formed by a river in an area with little rainfall"),
        ("hibernate.v1", "to sleep during winter"),
    ],
)
def test_wordnets_definitions_are_cut_for_learners(key, definition):
    assert simplified(wordnet.named(key)) == definition

import sqlite3
import tempfile
from contextlib import closing
from zipfile import ZipFile

import pytest

import limner

OWL_IN_WORDS = "ste#5tlb8I"  # The id that version 0.1.0 gives "owl" in a deck titled "words".


def note_ids(path):
    with ZipFile(path) as archive, closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(archive.read("collection.anki2"))
        return [guid for (guid,) in database.execute("SELECT guid FROM notes")]


@pytest.fixture
def deck_of(command, example_library, tmp_path):
    def make(text, name, *options, folder="."):
        (tmp_path / folder).mkdir(exist_ok=True)
        (listed := tmp_path / folder / "words.txt").write_text(text)
        where = "--library", example_library.directory, "-o", tmp_path / name
        assert command("explain", listed, *where, *options).status == 0
        return note_ids(tmp_path / name)

    return make


def test_lists_of_one_name_give_decks_that_do_not_replace_each_other(deck_of):
    german = deck_of("owl - Eule", "German.apkg", folder="de")
    assert german != deck_of("owl - hibou", "French.apkg", folder="fr")
    assert german == deck_of("owl - die Eule", "German.apkg", "--overwrite", folder="de")


def test_plain_lists_of_one_name_share_no_note(deck_of, tmp_path):
    german = deck_of("owl\nlemon", "German.apkg", folder="de")
    french = deck_of("owl\ncanoe", "French.apkg", folder="fr")
    assert OWL_IN_WORDS in german and not set(german) & set(french)
    assert german == deck_of("owl\nlemon", "German.apkg", "--overwrite", folder="de")
    assert set(german) < set(deck_of("owl\nlemon\ncanoe", "German-2.apkg", folder="de"))
    (tmp_path / "German.apkg").unlink()
    assert french == deck_of("owl\ncanoe", "French.apkg", "--overwrite", folder="fr")


def test_a_deck_of_the_first_release_keeps_its_ids(deck_of):
    assert deck_of("owl", "plain.apkg") == deck_of("owl - Eule", "words.apkg") == [OWL_IN_WORDS]
    assert deck_of("owl - Eule", "German.apkg", "--title", "words") == [OWL_IN_WORDS]
    assert deck_of("owl - Eule", "German.apkg", "--overwrite") == [OWL_IN_WORDS]


def test_a_file_that_is_no_deck_may_be_replaced(deck_of, tmp_path):
    (tmp_path / "German.apkg").write_text("no deck")
    assert len(deck_of("owl - Eule", "German.apkg", "--overwrite")) == 1


def test_a_deck_leaves_nothing_in_the_temporary_folder(example_library, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert limner.explain("owl", example_library).to_bytes(".apkg")
    assert not list(tmp_path.iterdir())


def test_reverse_cards_and_words_without_pictures_reach_anki(command, tmp_path):
    from anki.collection import Collection, ImportAnkiPackageRequest

    (tmp_path / "words.txt").write_text("owl - Eule\nzorkle - Sorkel\nqwzx")
    anki, deck = Collection(str(tmp_path / "anki.anki2")), tmp_path / "words.apkg"
    for options, cards in ([], 2), (["--reverse", "--overwrite"], 4):
        assert "qwzx" in command("explain", tmp_path / "words.txt", "-o", deck, *options).err
        anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(deck)))
        assert anki.card_count() == cards
    fronts = [anki.get_card(id).question().partition("</style>")[2] for id in anki.find_cards("")]
    assert sorted(front[:12] for front in fronts) == [
        "<h1>owl</h1>",
        "<h1>zorkle</",
        '<img src="ca',
        "Sorkel",
    ]
    assert (
        "creativecommons.org/licenses/by-sa/4.0"
        in anki.get_note(anki.find_notes("owl")[0])["Credits"]
    )
    anki.close()

"""A user's own words outrank all others, and are never lost."""

import shutil

import pytest
from samples import exif, save_picture

from limner import Filters, Library, LimnerError, settings


def found(library, text):
    return [hit.picture.path.name for hit in library.search(text)]


@pytest.fixture
def folder(captioned):
    return captioned({"a.jpg": {"caption": "A tram", "tags": "private"}, "b.jpg": "A violin"})


def test_words_are_searched_at_once_and_can_be_reset(folder):
    (library := Library()).add(folder)
    before, data = library.find("a"), (folder / "a.jpg").read_bytes()
    library.caption("a", caption="A heron", tags="reeds, river")
    picture = library.caption("a.jpg", alt="A grey bird")
    assert (picture.caption, picture.alt, picture.tags) == (
        "A heron",
        "A grey bird",
        ("reeds", "river"),
    )
    assert (found(library, "heron"), found(library, "tram")) == (["a.jpg"], [])
    assert not library.search("heron", filters=Filters(exclude_tags="private"))
    assert library.caption("a", reset=True) == library.find("a") == before
    assert (folder / "a.jpg").read_bytes() == data


def test_words_outlive_renames_edits_and_a_forgotten_source(tmp_path):
    save_picture(path := tmp_path / "photos/1.jpg", 1)
    (library := Library()).add(path.parent, pixels=False)
    library.caption("1", caption="A heron")
    path.rename(path := path.with_name("2.jpg"))
    save_picture(path.with_name("1.jpg"), 2)
    library.add(path.parent, pixels=False)
    assert found(library, "heron") == ["2.jpg"]
    save_picture(path, 1, exif=exif(ImageDescription="A tram"))
    library.add(path.parent, pixels=False)
    library.remove(path.parent)
    library.add(path.parent, pixels=False)
    assert (library.find("2").caption, library.find("1").caption) == ("A heron", "")


def test_words_outlive_the_catalog(folder, tmp_path):
    (library := Library(tmp_path / "library")).add(folder)
    library.caption("a", caption="A heron")
    library.close()
    for path in tmp_path.glob("library/catalog.*"):
        path.unlink()
    (library := Library(tmp_path / "library")).add(folder)
    assert found(library, "heron") == ["a.jpg"]


def test_words_never_live_only_in_the_cache(folder, command):
    assert "A heron" in command("caption", "a", "--caption", "A heron", "--pictures", folder).out
    shutil.rmtree(settings.cache_folder())
    assert found(Library.of(folder), "heron") == ["a.jpg"]
    (own := Library()).add(folder)
    assert own.find("a").caption == "A heron"
    own.caption("a", reset=True)
    assert Library.of(folder).find("a").caption == "A tram"


@pytest.mark.parametrize("name", ["words.csv", "words.json"])
def test_an_export_is_a_manifest_and_holds_no_formula(folder, tmp_path, command, name):
    words = {"caption": '=HYPERLINK("x"), été', "alt": "-5 degrees", "tags": ("ice", "new year")}
    (library := Library(tmp_path / "library")).add(folder)
    library.caption("b", **words)
    command("caption", "--export", tmp_path / name, "--library", library.directory)
    assert name.endswith("json") or "\"'=HYPER" in (tmp_path / name).read_text("utf-8")
    [picture] = Library.of(tmp_path / name).browse()
    assert {field: getattr(picture, field) for field in words} == words


@pytest.mark.parametrize("words", [{"caption": 3}, {"tags": [1]}, {"alt": "x" * 20_000}])
def test_bad_words_are_refused(folder, words):
    with pytest.raises(LimnerError, match="as text"):
        Library.of(folder).caption("a", **words)

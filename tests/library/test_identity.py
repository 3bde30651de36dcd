"""A picture is known by its content, and every way of excluding it holds."""

import random
import shutil
import unicodedata

import pytest
from PIL import Image
from samples import EXAMPLES, exif, save_picture

import limner
from limner import Filters, Library, LimnerError

PHOTOS = EXAMPLES / "pictures/photos"


def ids(library):
    return {picture.content: picture.id for picture in library.browse(0, 99)}


def names(library, **filters):
    return sorted(p.path.name for p in library.browse(0, 99, filters=Filters(**filters)))


def test_an_id_follows_its_picture_through_any_renaming(tmp_path):
    rng, folder, library = random.Random(3), tmp_path / "photos", Library(tmp_path / "library")
    for n in range(6):
        save_picture(folder / f"{n}.jpg", n)
    library.add(folder, pixels=False)
    before = ids(library)
    for _ in range(5):
        contents = [path.read_bytes() for path in sorted(folder.iterdir())]
        shutil.rmtree(folder)
        folder.mkdir()
        for data, n in zip(contents, rng.sample(range(9), 6), strict=True):
            (folder / f"{n}.jpg").write_bytes(data)
        library.add(folder, pixels=False)
        assert (ids(library), len(library)) == (before, 6)


def test_an_id_outlives_a_new_caption_but_not_a_new_picture(tmp_path):
    path, library = tmp_path / "photos/a.jpg", Library(tmp_path / "library")
    found = []
    for seed, caption in (1, "A tram"), (1, "A tram in the rain"), (2, "A tram in the rain"):
        save_picture(path, seed, exif=exif(ImageDescription=caption))
        library.add(path.parent, pixels=False)
        found.append(library.find("a").id)
    assert found[0] == found[1] != found[2]
    assert library.picture(found[0]) is None


def test_two_files_with_the_same_bytes_keep_their_own_words(captioned, tmp_path):
    for name in "ab":
        save_picture(tmp_path / f"photos/{name}.jpg", 1)
    library = Library.of(folder := captioned({"a.jpg": "A tram", "b.jpg": "A heron"}))
    first = library.find("a")
    assert (first.caption, library.find("b").caption) == ("A tram", "A heron")
    (folder / "a.jpg").unlink()
    library.add(folder)
    assert library.picture(first.id).path.name == "b.jpg"


def test_a_file_in_two_sources_counts_once(captioned, tmp_path):
    folder, library = (
        captioned({"trip/a.jpg": "A tram", "b.jpg": "A heron"}),
        Library(tmp_path / "l"),
    )
    (tmp_path / "link").symlink_to(folder)
    for source in folder / "trip", folder, tmp_path / "link/pictures.csv":
        library.add(source, pixels=False)
    assert (len(library), library.info().pictures, names(library)) == (2, 2, ["a.jpg", "b.jpg"])
    assert library.find("a.jpg").caption == "A tram"
    library.remove(folder)
    library.remove(folder / "pictures.csv")
    assert names(library) == ["a.jpg"]


@pytest.mark.parametrize(
    ("tag", "typed", "excluded"),
    [
        ("Private|Family", "private", True),
        ("Private|Family", "family", True),
        ("Places/Home/Garden", "Places | Home", True),
        ("privé", unicodedata.normalize("NFD", "PRIVÉ"), True),
        ("#do_not_publish", "Do not publish", True),
        ("private", "work, private", True),
        ("privateer", "private", False),
        ("Home|Garden", "Garden|Home", False),
    ],
)
def test_a_tag_is_excluded_however_it_is_spelled(captioned, tag, typed, excluded):
    library = Library.of(captioned({"a.jpg": {"tags": f"{tag}; sea"}, "b.jpg": {}}), pixels=False)
    assert ("a.jpg" not in names(library, exclude_tags=[typed])) == excluded


@pytest.mark.parametrize("photo", ["nuthatch", "dogs", "sunset", "rocket"])
def test_an_excluded_picture_does_not_return_as_a_copy(captioned, tmp_path, photo):
    (inner := tmp_path / "photos" / unicodedata.normalize("NFD", "Privé")).mkdir(parents=True)
    image = Image.open(shutil.copy(PHOTOS / f"{photo}.jpg", inner / "a.jpg"))
    image.resize((160, 160 * image.height // image.width)).save(inner.parent / "b.jpg", quality=50)
    image.resize((image.width * 2, image.height * 2)).save(inner.parent / "c.webp")
    rows = {f"{inner.name}/a.jpg": {"tags": "secret"}, "b.jpg": {}, "c.webp": {}, "d.jpg": {}}
    library = Library.of(captioned(rows), pixels=False)
    id = library.find("a").id
    for name in "A.JPG", "./Privé/a.jpg", id.upper(), f"out/bird-limner-{id}.jpg":
        assert names(library, exclude_pictures=[name]) == ["d.jpg"]
    assert names(library, exclude_folders=["privé/"]) == ["d.jpg"]
    assert names(library, exclude_tags=["secret"]) == ["d.jpg"]


def test_thousands_of_exclusions(captioned):
    library = Library.of(captioned({"a.jpg": "A tram", "b.jpg": "A heron"}))
    vetoes = [f"{n:016x}" for n in range(3000)]
    assert names(library, exclude_pictures=[*vetoes, "a"]) == ["b.jpg"]


@pytest.mark.parametrize(
    ("filters", "left"),
    [
        ({"since": "2026-07-14"}, "b c year"),
        ({"since": "July 2026", "until": "14 July 2026"}, "a b year"),
        ({"until": "2025"}, ""),
        ({"since": "15.7.2026", "until": 2027}, "c year"),
        ({"only_pictures": ["a", "undated.jpg"]}, "a undated"),
    ],
)
def test_dates_and_selections(captioned, filters, left):
    dates = {"a": "2026-07-01", "b": "2026-07-14 23:59:00", "c": "2027-01-01", "year": "2026"}
    rows = {f"{name}.jpg": {"taken": date} for name, date in (dates | {"undated": ""}).items()}
    library = Library.of(captioned(rows), pixels=False)
    assert names(library, **filters) == [f"{name}.jpg" for name in left.split()]


@pytest.mark.parametrize("date", ["01/02/2026", "yesterday", "2026-02-30"])
def test_an_unclear_date_is_refused(date):
    with pytest.raises(LimnerError, match="2026-07-14"):
        limner.Filters(since=date)

import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from samples import exif, save_picture

from limner import Library, LimnerError
from limner.library import indexing, segments


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "deep/er/library")


def found(library, text):
    return sorted(hit.picture.path.name for hit in library.search(text, 100))


def test_indexing_is_incremental(library, tmp_path):
    for name in "tram", "heron", "violin":
        save_picture(tmp_path / f"photos/{name}.jpg")
    (tmp_path / "photos/broken.jpg").write_bytes(b"no picture")
    report = library.add(tmp_path / "photos")
    assert (report.added, [path for path, _ in report.skipped]) == (3, ["broken.jpg"])
    assert library.info().sources[0].skipped == report.skipped

    (tmp_path / "photos/tram.jpg").unlink()
    (tmp_path / "photos/heron.txt").write_text("A bird stands in the reeds")
    report = library.add(tmp_path / "photos")
    assert (report.added, report.updated, report.removed, report.unchanged) == (0, 1, 1, 1)
    assert (found(library, "tram"), found(library, "reeds"), len(library)) == ([], ["heron.jpg"], 2)


def test_any_history_gives_the_library_of_a_fresh_start(library, tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "QUICK_TO_BUILD", 2)
    rng, folder = random.Random(1), tmp_path / "photos"
    things = ["tram", "heron", "violin", "glacier", "teapot"]
    save_picture(folder / "anchor.jpg")
    for _ in range(12):
        for _ in range(rng.randrange(1, 7)):
            path = folder / f"{rng.randrange(25)}.jpg"
            if path.exists() and rng.random() < 0.4:
                path.unlink()
            else:
                save_picture(path, exif=exif(ImageDescription=f"A {rng.choice(things)}"))
        library.add(folder)
        assert len(library.browse(0, 99)) == len(library) == len(list(folder.iterdir()))
    fresh = Library.of(folder)
    assert [found(library, thing) for thing in things] == [found(fresh, thing) for thing in things]


def test_a_small_addition_leaves_the_large_segment_alone(library, captioned, monkeypatch):
    monkeypatch.setattr(segments, "QUICK_TO_BUILD", 2)
    library.add(captioned({f"{n}.jpg": f"Boat {n}" for n in range(20)}))
    [large] = (library.directory / "search").iterdir()
    library.add(captioned({"new.jpg": "A glacier"}, "more"))
    assert large.is_dir()
    assert found(library, "glacier") == ["new.jpg"]


def test_a_long_run_indexes_each_picture_twice(library, captioned, monkeypatch):
    for name, value in {"QUICK_TO_BUILD": 2, "FULL": 120, "LARGEST": 160}.items():
        monkeypatch.setattr(segments, name, value)
    monkeypatch.setattr(indexing, "SEAL_EVERY", 16)
    built, build = [], segments.Segment.build
    monkeypatch.setattr(segments.Segment, "build", lambda *a: built.append(build(*a)) or built[-1])
    library.add(captioned({f"{n}.jpg": "A boat" for n in range(330)}))
    assert len(list((library.directory / "search").iterdir())) == 3
    assert sum(len(segment.ids) for segment in built) <= 2 * 330
    assert library.collection().size == 330


def test_an_unchanged_folder_is_not_read_again(library, captioned):
    library.add(folder := captioned({"a.jpg": "A tram"}))
    assert library.add(folder).unchanged == 1
    captioned({"a.jpg": "A heron"})
    assert library.add(folder).updated == 1
    library.remove(folder)
    assert library.add(folder).added == 1


def test_search_structures_are_derived(library, captioned):
    library.add(folder := captioned({"a.jpg": "A tram"}))
    shutil.rmtree(library.directory / "search")
    assert found(Library(library.directory), "tram") == ["a.jpg"]
    library.add(folder)
    assert list((library.directory / "search").iterdir())


@pytest.mark.parametrize("state", ["missing", "empty", "unreadable"])
def test_a_lost_source_never_empties_the_library(library, captioned, state):
    library.add(folder := captioned({"a.jpg": "A tram", "b.jpg": "A heron"}))
    if state == "unreadable":
        for path in folder.glob("*.jpg"):
            path.write_bytes(b"\0" * 100)
    else:
        shutil.rmtree(folder)
    if state == "empty":
        folder.mkdir()
    with pytest.raises(LimnerError, match="photos"):
        library.add(folder)
    assert len(library) == 2


def test_a_folder_that_goes_empty_keeps_its_pictures_unless_they_were_moved(library, tmp_path):
    for name in "tram", "nas/heron", "inbox/violin":
        save_picture(tmp_path / f"photos/{name}.jpg")
    library.add(folder := tmp_path / "photos")
    (folder / "nas/heron.jpg").unlink()
    (folder / "inbox/violin.jpg").rename(folder / "violin.jpg")
    library.add(folder)
    assert (len(library), library.find("violin").path) == (3, folder / "violin.jpg")


def test_a_source_may_be_one_picture_or_records(library, tmp_path):
    for name in "tram", "a", "b":
        save_picture(tmp_path / f"photos/{name}.jpg")
    library.add(tmp_path / "photos/tram.jpg")
    records = [{"file": tmp_path / f"photos/{name}.jpg", "caption": "A heron"} for name in "ab"]
    for record in records:
        library.add([record])
    for source in library.info().sources:
        library.add(source.location)
    assert (found(library, "tram"), found(library, "heron")) == (["tram.jpg"], ["a.jpg", "b.jpg"])
    assert len(Library.of(iter(records))) == 2


def test_sources_move_and_go(library, captioned, tmp_path):
    library.add(folder := captioned({"a.jpg": "A tram"}))
    library.add(other := captioned({"b.jpg": "A heron"}, "other"))
    before = library.search("tram")[0].picture
    folder.rename(tmp_path / "moved")
    library.move(folder, tmp_path / "moved")
    assert library.picture(before.id).path == tmp_path / "moved/a.jpg"
    assert library.remove(other) == 1
    assert (found(library, "heron"), found(library, "streetcar")) == ([], ["a.jpg"])
    assert (other / "b.jpg").exists()


def test_other_folders_and_newer_formats_are_refused_untouched(library, tmp_path):
    with pytest.raises(LimnerError, match="not a Limner library"):
        Library(tmp_path)
    library.close()
    catalog = library.directory / "catalog.sqlite"
    with closing(sqlite3.connect(catalog)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = catalog.read_bytes()
    with pytest.raises(LimnerError, match="Upgrade"):
        Library(library.directory)
    assert catalog.read_bytes() == before
    catalog.write_bytes(b"junk" * 1000)
    with pytest.raises(LimnerError, match="not a database"):
        Library(library.directory)


def test_pixels_are_for_pictures_without_a_telling_caption(library, captioned, tiny_pixel_model):
    folder = captioned({"a.jpg": "A tram", "b.jpg": {"tags": "heron"}, "c.jpg": "Day 3"})
    assert library.add(folder, pixels=False).looked_at == 0
    assert library.info().sources[0].unseen == 1
    assert library.add(folder).looked_at == 2
    assert library.add(folder, pixels=True).looked_at == 1
    assert library.search_like(folder / "c.jpg")[0].picture.path.name == "c.jpg"


def test_renames_and_caption_edits_repeat_no_pixel_work(library, tmp_path, tiny_pixel_model):
    folder = tmp_path / "photos"
    for seed in range(2):
        save_picture(folder / f"{seed}.jpg", seed)
    assert library.add(folder, pixels=True).looked_at == 2
    (folder / "0.jpg").rename(folder / "heron.jpg")
    save_picture(folder / "1.jpg", 1, exif=exif(ImageDescription="A tram in the rain"))
    report = library.add(folder, pixels=True)
    assert (report.added, report.updated, report.looked_at) == (1, 1, 0)
    assert library.info().looked_at == 2


def test_a_library_can_change_its_text_model(library, captioned, tmp_path, monkeypatch):
    import tiny_models as tiny

    model = tiny.save_checkpoint(tmp_path / "m", tiny.bert_weights(), "sentencepiece.bpe.model")
    monkeypatch.setenv("LIMNER_MULTILINGUAL_MODEL", str(model))
    library.add(captioned({"a.jpg": "a dog"}))
    library.add(captioned({"b.jpg": "a fox"}, "more"), text_model="multilingual")
    assert library.info().text_model == "multilingual"
    assert library.search("a dog")[0].score > 0.99  # Its vector is the new model's too.

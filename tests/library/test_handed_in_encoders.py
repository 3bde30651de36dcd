"""Encoders are handed in, their vectors never mix, and what is derived is mended."""

import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from samples import EXAMPLES, save_picture
from small_encoders import Colours, Words

import limner
from limner import Library, settings
from limner.progress import asker


def found(library, text):
    return [hit.picture.path.name for hit in library.search(text)]


def spoil(path, how):
    data = path.read_bytes()
    middle = len(data) // 2
    path.unlink()  # A new file, since this process may have the old one mapped.
    if how != "gone":
        path.write_bytes(data[:middle] + bytes([0x55]) * (len(data) - middle) * (how == "garbled"))


@pytest.fixture
def paints(tmp_path):
    (folder := tmp_path / "paints").mkdir()
    for n, colour in enumerate(["red", "blue"]):
        Image.new("RGB", (60, 40), colour).save(folder / f"{n}.png")
    return folder


def test_a_program_brings_its_own_encoders(captioned, paints, tmp_path):
    library = Library(tmp_path / "library", text_encoder=Words(), picture_encoder=Colours())
    library.add(paints)
    library.add(captioned({"a.jpg": "nuthatch trunk"}))
    assert (found(library, "blue"), found(library, "nuthatch trunk")) == (["1.png"], ["a.jpg"])
    assert limner.illustrate(EXAMPLES / "article.md", library, 3, fill=True).placements


@pytest.mark.parametrize("other", [Words(seed=1), Words(width=20)])
def test_two_text_models_never_mix(captioned, tmp_path, caplog, other):
    folder, directory = captioned({"a.jpg": "tram rain"}), tmp_path / "library"
    Library(directory, text_encoder=Words()).add(folder)
    library = Library(directory, text_encoder=other)
    assert library.collection().encoder is None
    assert found(library, "tram") == ["a.jpg"]
    assert "another model" in caplog.text
    library.add(captioned({"b.jpg": "heron"}, "more"))
    assert library.collection().encoder is other
    assert library.search("tram rain")[0].score > 0.99


def test_two_picture_models_never_mix(paints, tmp_path):
    Library(tmp_path / "library", picture_encoder=Colours()).add(paints)
    library = Library(tmp_path / "library", picture_encoder=Colours("newer"))
    assert found(library, "blue") == []
    assert library.add(paints).looked_at == 2
    assert found(library, "blue") == ["1.png"]


def test_pixels_are_encoded_once_on_a_machine(paints, tmp_path):
    encoder = Colours()
    Library.of(paints, picture_encoder=encoder)
    own = Library(picture_encoder=encoder)
    own.add(shutil.copytree(paints, tmp_path / "copy"))
    assert (encoder.seen, own.info().looked_at, found(own, "red")) == (2, 2, ["0.png"])


def test_a_library_without_pixel_vectors_never_loads_the_model(captioned):
    library = Library.of(captioned({"a.jpg": "A dog"}), picture_encoder=(encoder := Colours()))
    assert found(library, "dog") and not encoder.loads


@pytest.mark.parametrize(
    ("bare", "answer", "fetches"),
    [(1, None, False), (3, None, True), (1, True, True), (3, False, False)],
)
def test_the_large_download_is_never_a_surprise(captioned, caplog, bare, answer, fetches):
    questions, encoder = [], Colours(download="1.5 GB")
    asking = asker.set(lambda question: questions.append(question) or answer)
    rows = {"a.jpg": "A", "b.jpg": "B"} | {f"{n}.jpg": {} for n in range(bare)}
    Library.of(captioned(rows), picture_encoder=encoder)
    asker.reset(asking)
    assert "1.5 GB" in questions[0]
    assert bool(encoder.loads) == fetches == (f"{bare} picture" not in caplog.text)


@pytest.mark.parametrize(("first", "fetches"), [(False, False), ("not now", True)])
def test_only_the_users_own_no_is_remembered(captioned, first, fetches):
    source, encoder = captioned({"a.jpg": {}}), Colours(download="1.5 GB")
    for answer in first, True:
        assert not encoder.loads
        asking = asker.set(lambda _, answer=answer: answer)
        Library.of(source, picture_encoder=encoder).close()
        asker.reset(asking)
    assert bool(encoder.loads) == fetches


@pytest.mark.parametrize("how", ["cut", "garbled", "gone"])
def test_damage_to_anything_in_the_cache_is_mended(paints, how):
    def library():
        return Library.of(paints, text_encoder=Words(), picture_encoder=Colours())

    library().close()
    cache = settings.cache_folder()
    for name in sorted({path.name for path in cache.rglob("*") if path.is_file()}):
        for path in cache.rglob(name):
            spoil(path, how)
        again = library()
        assert found(again, "blue") == ["1.png"], name
        again.close()


def test_a_reader_mends_the_search_structures(captioned, tmp_path):
    Library(tmp_path / "library").add(captioned({"a.jpg": "A tram"}))
    spoil(damaged := next(tmp_path.glob("library/search/*/terms.npy")), "garbled")
    assert found(Library(tmp_path / "library"), "tram") == ["a.jpg"]
    assert not damaged.exists()


def test_a_search_in_a_fresh_home_leaves_no_trace_and_opens_no_socket(tmp_path):
    save_picture(tmp_path / "photos/tram.jpg")
    (home := tmp_path / "home").mkdir()
    script = (
        "import sys; from limner.cli import main\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and print(event))\n"
        "main(['search', 'tram', '--no-pixels', '--pictures', 'photos'])"
    )
    kept = {k: v for k, v in os.environ.items() if k.startswith(("LIMNER", "PYTHON", "PATH"))}
    ran = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=kept | {"HOME": str(home)},
        capture_output=True,
        text=True,
    )
    assert "tram.jpg" in ran.stdout and "socket." not in ran.stdout
    assert list(home.rglob("*")) == []

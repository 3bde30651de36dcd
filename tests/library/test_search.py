import numpy as np
import pytest
from samples import save_picture, scene

import limner
from limner import Filters, Library
from limner.arrays import unit
from limner.library import neighbours


def names(hits):
    return [hit.picture.path.name for hit in hits]


def test_words_stems_and_meaning_share_one_ranking(captioned):
    library = Library.of(
        captioned(
            {
                "a.jpg": "New York at night",
                "b.jpg": "A man reads the news",
                "c.jpg": "A puppy plays in a field",
                "d.jpg": "Maria Lindqvist",
                "e.jpg": "Portrait of a Swedish woman called Marie Lindgren",
                "f.jpg": "Runners at the start",
            }
        )
    )
    assert names(library.search("news")) == ["b.jpg"]
    assert names(library.search("young dog"))[0] == "c.jpg"
    assert names(library.search("runner"))[0] == "f.jpg"
    assert names(library.search("maria lindqvist"))[0] == "d.jpg"
    assert library.search("quantum chromodynamics") == []


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("July 2026", "IMG_2004 IMG_2005"),
        ("photos from 2026-07-14", "IMG_2004"),
        ("a lake in July 2026", "IMG_2005 DSC 9"),
        ("img_2004", "IMG_2004"),
        ("IMG 2005", "IMG_2005"),
        ("dsc 9.JPG", "DSC 9"),
        ("%1%.jpg", ""),
    ],
)
def test_dates_and_file_names_are_found(captioned, query, found):
    rows = {
        "IMG_2004.jpg": {"taken": "2026-07-14 10:00", "caption": "A tram"},
        "IMG_2005.jpg": {"taken": "2026-07-20 10:00", "caption": "Dogs swim in a lake"},
        "DSC 9.jpg": {"taken": "2019-07-20 10:00", "caption": "A lake"},
    }
    hits = [hit.picture.path.stem for hit in Library.of(captioned(rows)).search(query)]
    assert " ".join(hits if "lake" in query else sorted(hits)) == found


def test_names_serve_search_but_are_not_captions(tmp_path):
    save_picture(tmp_path / "photos/Lisbon trams/IMG_0042.jpg")
    [hit] = Library.of(tmp_path / "photos", pixels=False).search("tram")
    assert (hit.picture.caption, hit.picture.alt) == ("", "")


def test_near_copies_collapse_to_the_largest(captioned, tmp_path):
    (tmp_path / "photos").mkdir()
    for name, width in ("small.jpg", 240), ("large.jpg", 960), ("medium.png", 480):
        scene(1, (960, 640)).resize((width, width * 2 // 3)).save(tmp_path / "photos" / name)
    rows = dict.fromkeys(["small.jpg", "large.jpg", "medium.png", "other.jpg"], "A red kite")
    assert sorted(names(Library.of(captioned(rows)).search("kite"))) == ["large.jpg", "other.jpg"]


@pytest.mark.parametrize(
    ("filters", "left"),
    [
        (Filters(commercial=True), "free nd"),
        (Filters(modifiable=True), "free nc"),
        (Filters(min_size=200), "nd"),
        (Filters(exclude_tags=["ÉTÉ"]), "nc nd unknown"),
        (Filters(exclude_folders="Private"), "free nc nd"),
        (Filters(exclude_folders="priv"), "free nc nd unknown"),
        (Filters(exclude_pictures=["nc.jpg", "x' OR 1 --"]), "free nd unknown"),
    ],
)
def test_filters(captioned, tmp_path, filters, left):
    save_picture(tmp_path / "photos/nd.jpg", size=(400, 300))
    rows = {
        "free.jpg": {"licence": "CC0", "tags": "été, sea"},
        "nc.jpg": {"licence": "CC BY-NC 4.0"},
        "nd.jpg": {"licence": "CC BY-ND 4.0"},
        "private/unknown.jpg": {},
    }
    library = Library.of(captioned({f: {"caption": "A boat", **row} for f, row in rows.items()}))
    assert (
        sorted(h.picture.path.stem for h in library.search("boat", filters=filters)) == left.split()
    )


def test_filters_apply_before_ranking(captioned):
    rows = {f"{n}.jpg": {"caption": "A boat", "licence": "CC BY-NC 4.0"} for n in range(90)}
    rows["free.jpg"] = {"caption": "A harbour wall, gulls and one far boat", "licence": "CC0"}
    library = Library.of(captioned(rows))
    [hit] = library.search("boat", 1, filters=Filters(commercial=True))
    assert hit.picture.path.name == "free.jpg"
    for name in hit.picture.id, hit.picture.path:
        assert library.search("boat", filters=Filters(True, exclude_pictures=[name])) == []


def test_captions_in_another_language_are_stemmed_in_it(captioned):
    rows = {"a.jpg": "Die alten Häuser stehen an der Straße", "b.jpg": "Ein Hund läuft in den Wald"}
    library = Library.of(captioned(rows))
    assert library.info().language == "de"
    assert names(library.search("Haus"))[0] == "a.jpg"


@pytest.mark.parametrize(
    ("query", "hits", "warned"),
    [("Angeln am See", [], True), ("angler at a lake", ["a.jpg"], False), ("Vogel", None, True)],
)
def test_a_query_in_another_language_finds_no_look_alike(captioned, caplog, query, hits, warned):
    rows = {"a.jpg": "A man is fishing at a lake.", "b.jpg": "A statue of an angel."}
    assert hits in (names(Library.of(captioned(rows)).search(query, 1)), None)
    assert ("multilingual" in caplog.text) == warned


def test_without_the_text_model_words_still_match(captioned, tmp_path, monkeypatch, caplog):
    folder, library = captioned({"a.jpg": "A puppy", "b.jpg": "A tram"}), Library(tmp_path / "lib")
    with monkeypatch.context() as patch:
        patch.setenv("LIMNER_TEXT_MODEL", str(tmp_path / "nowhere"))
        library.add(folder)
        assert "LIMNER_TEXT_MODEL" in caplog.text
        assert names(library.search("trams")) == ["b.jpg"]
        assert library.search("dog") == []
    library.add(folder)
    assert names(library.search("dog")) == ["a.jpg"]


@pytest.mark.parametrize(("text", "n"), [("", 1), ("x" * 20_000, 1), ("a", 0), ("a", 10**6)])
def test_bad_queries(example_library, text, n):
    with pytest.raises(limner.LimnerError):
        example_library.search(text, n)


@pytest.mark.parametrize("text", ["the", "?!", '" OR *', "\udc80\x00", "🐕"])
def test_odd_queries(example_library, text):
    assert all(0 <= hit.score <= 1 for hit in example_library.search(text))


@pytest.mark.parametrize("share", [1, 0.01])
def test_approximate_search_agrees_with_exact_even_under_a_narrow_filter(
    monkeypatch, tmp_path, share
):
    pytest.importorskip("faiss")
    rng = np.random.default_rng(0)
    vectors = unit(np.repeat(rng.normal(size=(100, 24)), 40, 0) + rng.normal(size=(4000, 24)) / 4)
    allowed = None if share == 1 else rng.random(4000) < share
    exact = neighbours.Neighbours.build(np.arange(4000), vectors)
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 1000)
    neighbours.Neighbours.build(np.arange(4000), vectors).save(tmp_path / "v")
    assert (tmp_path / "v.faiss").exists()
    mapped = neighbours.Neighbours.load(tmp_path / "v")
    found = (each.search(vectors[::97], 10, allowed, 0.04) for each in (exact, mapped))
    assert np.mean([len({*a} & {*b}) for (a, _), (b, _) in zip(*found, strict=True)]) > 9.3

import json
import shutil

import pytest
from samples import EXAMPLES, save_picture, scene

import limner
from limner import Library, LimnerError, Plan, illustrate

ARTICLE = EXAMPLES / "article.md"
HOMES = {"dandelions": 3, "nuthatch": 6, "stream": 7, "mountain-path": 9, "sunset": 10}
METHODS = ["auto", "paper", "keywords"]


def stems(plan):
    return {placement.picture.path.stem: placement.paragraph for placement in plan.placements}


@pytest.fixture
def post(tmp_path):
    return shutil.copy(ARTICLE, tmp_path / "post.md")


def test_fitting_pictures_go_to_their_paragraphs(example_library):
    plan = illustrate(ARTICLE, example_library, k=5)
    assert stems(plan) == HOMES
    first = plan.placements[0]
    assert ARTICLE.read_text().split("\n")[first.line - 1].startswith("You will not get far")
    assert "dandelions" in first.sentence
    assert first.alternatives
    assert not {a.picture.path.stem for p in plan.placements for a in p.alternatives} & HOMES.keys()
    assert plan.appeal[2] > 2 * plan.appeal[0]


def test_without_k_the_number_suits_the_length(example_library):
    assert 2 <= len(illustrate(ARTICLE, example_library).placements) <= 4


@pytest.mark.parametrize("method", METHODS)
def test_weak_matches_are_left_out_unless_filling(example_library, tmp_path, method):
    (path := tmp_path / "tax.txt").write_text(
        "Deferred tax arises when the accounting profit and taxable profit differ in time.\n\n"
        "The auditor must check each liability, and put it on the table before the board meets."
    )
    plan = illustrate(path, example_library, 2, method)
    assert plan.placements == []
    assert "Found 0 of 2" in plan.notes[0]
    if method != "keywords":
        assert len(illustrate(path, example_library, 2, method, fill=True).placements) == 2


@pytest.mark.parametrize("row", ["A nuthatch", {"tags": "nuthatch, bird"}])
@pytest.mark.parametrize("others", [[], ["A tram in Lisbon", "Office chairs"]])
def test_a_tiny_library_still_gives_its_fitting_picture(captioned, row, others):
    folder = captioned({"a.jpg": row} | {f"{n}.jpg": text for n, text in enumerate(others)})
    assert stems(illustrate(ARTICLE, Library.of(folder, pixels=False), 3)) == {"a": 6}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["Dogs.", "It is.", "1 + 1", "A cat sleeps. Two spaniels bark."])
def test_the_shortest_texts(example_library, tmp_path, method, text):
    (path := tmp_path / "short.md").write_text(text)
    plan = illustrate(path, example_library, 2, method, fill=True)
    assert all(p.paragraph in (0, 1) and 0 <= p.confidence <= 1 for p in plan.placements)
    assert plan.placements or text in ("It is.", "1 + 1") or method == "keywords"


@pytest.mark.parametrize("method", METHODS)
def test_no_picture_or_copy_twice(captioned, tmp_path, method):
    (tmp_path / "photos").mkdir()
    for name, width in ("small.jpg", 240), ("large.jpg", 720):
        scene(1, (720, 480)).resize((width, width * 2 // 3)).save(tmp_path / "photos" / name)
    caption = "A bird on a tree in the wood, on a day's walk of miles and hours"
    library = Library.of(captioned(dict.fromkeys(["small.jpg", "large.jpg"], caption)))
    assert list(stems(illustrate(ARTICLE, library, 4, method, fill=True))) == ["large"]


def test_running_again_piles_nothing_up(example_library, post):
    once = illustrate(post, example_library, 3)
    out = once.write()
    assert illustrate(out, example_library, 3).placements == []
    assert illustrate(out, example_library).placements == []
    assert stems(once) | stems(illustrate(out, example_library, 5)) == HOMES


def test_the_writers_own_picture_is_not_repeated(example_library, post):
    shutil.copy(EXAMPLES / "pictures/photos/dandelions.jpg", post.parent / "mine.jpg")
    post.write_text(post.read_text().replace("## The wood", "![](mine.jpg)\n\n## The wood"))
    assert stems(illustrate(post, example_library, 4)).keys() == HOMES.keys() - {"dandelions"}


@pytest.mark.parametrize("seed", range(5))
def test_a_drawing_that_the_document_shows_is_not_repeated(captioned, tmp_path, seed):
    shutil.copy(save_picture(tmp_path / "photos/a.png", seed), tmp_path / "mine.png")
    (post := tmp_path / "post.md").write_text("A heron in the reeds.\n\n![](mine.png)\n")
    assert not illustrate(
        post, Library.of(captioned({"a.png": "A heron"})), 1, fill=True
    ).placements


def test_kept_placements_stay_and_count(example_library):
    pinned = limner.Placement(1, example_library.search("sunset")[0].picture)
    plan = illustrate(ARTICLE, example_library, 3, keep=[pinned])
    assert plan.placements[0] is pinned
    assert len(stems(plan)) == 3


def test_a_picture_lost_since_indexing_is_named_and_skipped(captioned):
    folder = captioned({"a.jpg": "A nuthatch on a trunk", "b.jpg": "Dandelion seed heads"})
    library = Library.of(folder)
    (folder / "a.jpg").write_bytes(b"junk")
    plan = illustrate(ARTICLE, library, 2)
    assert stems(plan) == {"b": 3}
    assert "a.jpg" in plan.notes[0]


def test_a_long_text_is_illustrated_throughout(example_library, tmp_path):
    filler = "\n\n".join(f"Clause {n} amends the schedule." for n in range(100))
    cat, rocket = "Our tabby cat has green eyes.", "The Falcon 9 rocket stood on its launch pad."
    (path := tmp_path / "long.md").write_text(
        "\n\n".join(["Preamble.", cat, filler, rocket, filler])
    )
    assert stems(illustrate(path, example_library, 2)) == {"cat": 2, "rocket": 103}


def test_another_language_is_noticed(example_library, tmp_path):
    (path := tmp_path / "de.md").write_text("Der Hund läuft durch den Wald und sucht die Katze.")
    assert "multilingual" in illustrate(path, example_library, 1).notes[0]


def test_a_plan_is_saved_edited_and_refused_once_stale(example_library, post, tmp_path):
    plan = illustrate(post, example_library, 2)
    plan.save(path := tmp_path / "plan.json")
    assert Plan.load(path) == plan

    data = json.loads(path.read_text())
    first, second = data["placements"]
    first["picture"] = first["alternatives"][0]["picture"]
    second |= {"caption": "My own words", "paragraph": 0}
    text = Plan.from_dict(data).write(tmp_path / "edited.md").read_text()
    assert text.index("My own words") < text.index("The guidebook")
    assert plan.placements[0].picture.caption[:20] not in text

    with pytest.raises(LimnerError, match="exists"):
        plan.write(tmp_path / "edited.md")
    post.write_text("New words.")
    with pytest.raises(LimnerError, match="changed"):
        plan.write(tmp_path / "late.md")


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"k": 2.5}, {"k": 10**6}, {"method": "best"}, {"mmr_lambda": 2}]
)
def test_bad_options(example_library, options):
    with pytest.raises(LimnerError):
        illustrate(ARTICLE, example_library, **options)


def test_an_empty_library_is_explained(tmp_path):
    with pytest.raises(LimnerError, match=r"Library\.add"):
        illustrate(ARTICLE, Library(tmp_path))


def test_a_picture_waits_for_the_end_of_an_exchange(example_library, tmp_path):
    lines = [
        "Pip lived at the end of a long lane.",
        "A nuthatch clung head down to the bark of a tree trunk.",
        "“Why not turn round?” asked Pip.",
        "“Because I like it.”",
        "Then it was time for tea.",
    ]
    (story := tmp_path / "story.md").write_text("\n\n".join(lines), "utf-8")
    assert stems(illustrate(story, example_library, 1)) == {"nuthatch": 4}


def test_a_gap_between_two_pictures_is_filled_before_one_is_doubled(captioned, tmp_path):
    (path := tmp_path / "post.md").write_text(
        "I tried surfing, and caught exactly one wave in the freezing sea.\n\n"
        "![Surf](surf.jpg)\n\n"
        "Mia learned to ski in her yellow jacket, and was down the slope before us.\n\n"
        "The dog spent December carrying an enormous stick through the snow.\n"
    )
    rows = {
        "ski.jpg": "A girl in a yellow jacket skis down a slope.",
        "dog1.jpg": "A dog carrying an enormous stick through the snow.",
        "dog2.jpg": "The dog with a stick in the December snow.",
    }
    plan = illustrate(path, Library.of(captioned(rows), pixels=False), 2)
    assert [placement.paragraph for placement in plan.placements] == [2, 3]
    assert "ski" in stems(plan)


def test_each_picture_follows_its_own_sentence_in_the_shortest_text(captioned):
    rows = {"barn.jpg": "A red barn in a field", "heron.jpg": "A grey heron in a pond"}
    text = limner.Text("A red barn stood in the field.\n\nA grey heron waded in the pond.")
    plan = illustrate(text, Library.of(captioned(rows | {"old.jpg": "An old barn"})), 2)
    assert stems(plan) == {"barn": 1, "heron": 2}

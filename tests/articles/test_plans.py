"""A plan is edited in Python, follows its text and its pictures, and needs no file."""

import io
import json
import random
import shutil

import pytest
from describing.chat_server import chat_server  # noqa: F401
from PIL import Image
from samples import EXAMPLES

import limner
from limner import Library, LimnerError, Plan, Text, illustrate

ARTICLE = EXAMPLES / "article.md"
PHOTOS = EXAMPLES / "pictures/photos"


def places(plan):
    return {each.picture.path.stem: each.paragraph for each in plan.placements}


@pytest.fixture
def numbered(captioned, tmp_path):
    (tmp_path / "photos/walk").mkdir(parents=True)
    for name, photo in {"01": "nuthatch", "02": "cat"}.items():
        shutil.copy(PHOTOS / f"{photo}.jpg", tmp_path / f"photos/walk/{name}.jpg")
    return captioned({"walk/01.jpg": "A nuthatch on a trunk", "walk/02.jpg": "A cat"})


@pytest.mark.parametrize("to", ["walk/00.jpg", "sorted/birds/00.jpg"])
def test_a_saved_plan_gives_the_same_photo_after_renaming(numbered, tmp_path, to):
    illustrate(Text(ARTICLE.read_text()), Library.of(numbered), 1).save(tmp_path / "plan.json")
    (numbered / to).parent.mkdir(parents=True, exist_ok=True)
    (numbered / "walk/01.jpg").rename(numbered / to)
    (numbered / "walk/02.jpg").rename(numbered / "walk/01.jpg")
    Plan.load(tmp_path / "plan.json").write(tmp_path / "out.md")
    [copy] = (tmp_path / "out-pictures").iterdir()
    assert Image.open(copy).size == Image.open(PHOTOS / "nuthatch.jpg").size


def test_no_way_of_writing_passes_off_another_photo(numbered, tmp_path):
    plan = illustrate(ARTICLE, Library.of(numbered), 1)
    shutil.copy(numbered / "walk/02.jpg", numbered / "walk/01.jpg")
    for write in plan.to_bytes, plan.to_bundle, lambda: plan.write(tmp_path / "out.md"):
        with pytest.raises(LimnerError, match=r"01\.jpg is not the picture"):
            write()


@pytest.mark.parametrize("method", ["auto", "paper", "keywords"])
@pytest.mark.parametrize("k", [2, 6, 9])
def test_filling_only_adds(example_library, method, k):
    without, filled = (places(illustrate(ARTICLE, example_library, k, method, f)) for f in (0, 1))
    assert without.items() <= filled.items()


def test_edits_outlive_a_new_proposal(example_library):
    plan = illustrate(ARTICLE, example_library, 3)
    first, second, third = plan.placements
    plan.reword(0, caption="Mine")
    original = first.picture
    plan.swap(0)
    assert (first.caption, first.alternatives[0].picture) == (None, original)
    plan.swap(0, original)
    assert first.caption == "Mine"
    assert plan.veto(1) is second
    plan.move(1, 0)
    plan.add(1, example_library.find("cat"))
    again = illustrate(Plan.from_dict(plan.to_dict()), example_library, 8, fill=True)
    assert places(plan).items() <= places(again).items()
    assert places(plan)[third.picture.path.stem] == 0
    assert second.picture.path.stem not in places(again)


@pytest.mark.parametrize(
    "edit",
    [
        lambda plan: plan.move(0, 99),
        lambda plan: plan.veto(5),
        lambda plan: plan.swap(0, plan.placements[1].picture),
        lambda plan: plan.add(-1, plan.placements[0].alternatives[0].picture),
        lambda plan: plan.add(1, "cat.jpg"),
    ],
)
def test_a_bad_edit_changes_nothing(example_library, edit):
    plan = illustrate(ARTICLE, example_library, 2)
    before = plan.to_dict()
    with pytest.raises(LimnerError):
        edit(plan)
    assert plan.to_dict() == before


@pytest.mark.parametrize("seed", range(20))
def test_pictures_stay_with_their_paragraphs_through_edits(example_library, seed):
    rng = random.Random(seed)
    texts = [" ".join(f"w{rng.randrange(9999)}" for _ in range(12)) for _ in range(8)]
    plan, pictures = Plan.of(Text("\n\n".join(texts))), example_library.browse(0, 8)
    for number, picture in enumerate(pictures, 1):
        plan.add(number, picture)
    edited = [(text + " fixed" * rng.randrange(2), n) for n, text in enumerate(texts)]
    edited.insert(rng.randrange(8), edited.pop(rng.randrange(8)))
    edited.insert(rng.randrange(9), ("A wholly new thought.", None))
    plan.reanchor(Text("\n\n".join(text for text, _ in edited)))
    assert [pictures[edited[each.paragraph - 1][1]] for each in plan.placements] == [
        each.picture for each in plan.placements
    ]


def test_a_saved_plan_follows_its_edited_file(example_library, tmp_path):
    post = shutil.copy(ARTICLE, tmp_path / "post.md")
    saved = illustrate(post, example_library, 3).to_dict()
    post.write_text(post.read_text().replace("The guidebook", "A new start.\n\nThe guidebook"))
    (plan := Plan.from_dict(saved)).reanchor()
    assert [p.paragraph - 1 for p in plan.placements] == [
        p["paragraph"] for p in saved["placements"]
    ]
    assert plan.write().exists()


def test_the_short_form_is_edited_by_names(example_library):
    plan = illustrate(ARTICLE, example_library, 3)
    text = plan.to_json(short=True)
    assert text.count("\n") < 70
    data = json.loads(text)
    first, second, _ = data["placements"]
    first["picture"], second["picture"] = first["alternatives"][0], "espresso"
    edited = Plan.from_dict(data, example_library.find)
    assert [each.picture for each in edited.placements] == [
        plan.placements[0].alternatives[0].picture,
        example_library.find("espresso"),
        plan.placements[2].picture,
    ]


def test_only_chosen_pictures_without_words_get_a_draft(captioned, chat_server):  # noqa: F811
    rows = {
        "a.jpg": {"tags": "nuthatch"},
        "b.jpg": "Dandelion seed heads",
        "c.jpg": {"tags": "tram"},
    }
    library = Library.of(captioned(rows), pixels=False)
    assert illustrate(ARTICLE, library, 2, draft_alt=False).placements[1].alt_missing
    worded, drafted = (plan := illustrate(ARTICLE, library, 2)).placements
    assert (len(chat_server.asked), worded.alt_is_draft, drafted.alt_is_draft) == (1, False, True)
    assert (drafted.figure.alt, drafted.figure.caption) == ("Coloured circles.", "")
    assert b"![Coloured circles.]" in Plan.from_dict(plan.to_dict()).to_bytes()
    plan.swap(1, library.find("c"))
    assert drafted.alt_missing
    captioned_too = illustrate(ARTICLE, library, 2, draft_captions=True).placements
    assert [each.caption_is_draft for each in captioned_too] == [False, True]
    assert len(chat_server.asked) == 1


def test_a_text_needs_no_file(example_library):
    data = ARTICLE.read_bytes()
    expected = places(illustrate(ARTICLE, example_library, 2))
    for source in Text(data.decode()), data, io.BytesIO(data), io.StringIO(data.decode()):
        assert places(illustrate(source, example_library, 2)) == expected
    result = illustrate(data, example_library, 2).to_bytes()
    assert result.count(b"](data:image/jpeg") == 2
    assert illustrate(result, example_library, 2).to_bytes() == result


@pytest.mark.parametrize(
    "call",
    [
        lambda library: illustrate(42, library),
        lambda library: illustrate("A secret walk.\n\nIt was long.", library),
        lambda library: illustrate(ARTICLE, "photos"),
        lambda library: illustrate(ARTICLE, library, filters={"commercial": True}),
        lambda library: limner.search(None, library),
        lambda library: Library.of(42),
        lambda library: Library(42),
        lambda library: limner.Filters(exclude_tags=[1]),
    ],
)
def test_a_wrong_type_is_a_limner_error(example_library, call):
    with pytest.raises(LimnerError) as caught:
        call(example_library)
    assert "secret" not in str(caught.value)


def test_a_program_gets_a_credit_and_is_told_that_an_address_needs_a_folder(captioned):
    folder = captioned({"a.jpg": {"caption": "A heron", "creator": "Ann", "licence": "CC BY 4.0"}})
    plan = Plan.of(Text("A heron waded in the pond."))
    placement = plan.add(1, Library.of(folder).find("a.jpg"))
    assert placement.credit == "By Ann, CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)"
    with pytest.raises(LimnerError, match="needs a folder"):
        plan.to_bytes(url_prefix="https://cdn.example/")

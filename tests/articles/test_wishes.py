"""The writer says in the text what should stand where."""

import json
import shutil

import pytest
from samples import EXAMPLES

from limner import Filters, Library, Plan, Text, illustrate

PHOTOS = EXAMPLES / "pictures/photos"
ESSAY = """# On patience

Patience is less a virtue than a way of keeping accounts with time.

## Waiting

<!-- picture: {} -->

Whoever waits well has already received part of what was promised.

[picture: {}]

The rest is a matter of interest, compounded slowly.
"""


def wishes(plan):
    return {each.wish: each.picture.path.stem for each in plan.placements}


def test_wishes_are_filled_in_place_and_a_second_run_changes_nothing(example_library, tmp_path):
    post = tmp_path / "post.md"
    post.write_text(ESSAY.format("a nuthatch on a tree trunk", "cat.jpg"))
    plan = illustrate(post, example_library)
    assert wishes(plan) == {"a nuthatch on a tree trunk": "nuthatch", "cat.jpg": "cat"}
    Plan.from_dict(json.loads(plan.to_json(short=True))).write(post, overwrite=True)
    written = post.read_text()
    assert "trunk -->\n\n![" in written
    assert "promised.\n\n![" in written
    assert "[picture" not in written
    illustrate(post, example_library).write(post, overwrite=True)
    assert post.read_text() == written


@pytest.mark.parametrize(
    ("second", "options", "cause"),
    [
        ("a submarine in dry dock", {}, "match"),
        ("../private/passport.jpg", {}, "has that name"),
        ("nuthatch.jpg", {"filters": Filters(exclude_pictures=["nuthatch.jpg"])}, "has that name"),
        ("cat.jpg", {}, "in the document already"),
        ("a nuthatch", {"k": 1}, "enough pictures"),
    ],
)
def test_a_wish_that_stays_open_is_reported(example_library, second, options, cause):
    plan = illustrate(Text(ESSAY.format("cat.jpg", second)), example_library, **options)
    assert [each.picture.path.stem for each in plan.placements] == ["cat"]
    [note] = (note for note in plan.notes if note.code == "wish-unfilled")
    assert f"“{second}”" in note
    assert cause in note
    assert f"[picture: {second}]" in plan.to_bytes().decode()


def test_a_name_that_several_pictures_have_needs_its_folder(tmp_path):
    for folder, photo in {"garden": "nuthatch", "home": "cat"}.items():
        (tmp_path / folder).mkdir()
        shutil.copy(PHOTOS / f"{photo}.jpg", tmp_path / folder / "01.jpg")
    plan = illustrate(Text(ESSAY.format("01.jpg", "Home\\01.JPG")), Library.of(tmp_path))
    assert [each.picture.path.parent.name for each in plan.placements] == ["home"]
    assert "Give its folder" in plan.notes[0]


def test_wishes_count_towards_k_and_outlive_edits(example_library):
    text = (EXAMPLES / "article.md").read_text() + "\n<!-- picture: a cat -->\n"
    plan = illustrate(Text(text), example_library, 3)
    assert [each.wish for each in plan.placements] == ["", "", "a cat"]
    plan.swap(2, chosen := example_library.find("espresso.jpg"))
    plan.reanchor(Text(text.replace("\n<!--", "\nOne more thing.\n\n<!--")))
    again = illustrate(plan, example_library, 3)
    assert [each.picture for each in again.placements if each.wish] == [chosen]
    assert "a cat -->\n\n![" in again.to_bytes().decode()


@pytest.mark.parametrize("method", ["auto", "paper", "keywords"])
def test_a_slide_gets_one_picture_and_the_title_slide_none(example_library, method):
    slides = [
        "---\nmarp: true\n---\n# Dandelions gone to seed\n\nDandelion seed heads in a meadow",
        "## The wood\n\nA nuthatch on the trunk of a tree.\n\nA waterfall in the forest.",
        "## Home\n\n<!-- picture: cat.jpg -->\n\nThe sun sets over ridges of hills.",
    ]
    text = "\n\n---\n\n".join(slides)
    plan = illustrate(Text(text), example_library, 5, method, fill=True)
    written = plan.to_bytes().decode().split("\n\n---\n\n")
    assert [slide.count("![bg") for slide in written] == [0, 1, 1]

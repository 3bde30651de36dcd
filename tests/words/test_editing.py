import pytest
from hypothesis import given
from hypothesis import strategies as st

import limner
from limner import Collage, LimnerError


@pytest.fixture(scope="module")
def birds(example_library):
    return limner.explain("bird", example_library, 4).to_dict()


def test_a_label_names_what_its_tile_shows_also_after_a_swap(example_library, birds):
    collage = Collage.from_dict(birds)
    for name in "flamingo", "peacock", "eagle":
        if name not in (tile.picture.path.stem for tile in collage.tiles):
            collage.swap(0, example_library.find(f"{name}.svg"))
        assert f">{name}</span>" in collage.to_bytes().decode()


def test_edits_outlast_a_change_of_size_and_a_file(birds):
    collage = Collage.from_dict(birds)
    gone = {collage.tiles[0].picture.id, collage.tiles[1].picture.id}
    collage.swap(0)
    collage.remove(1)
    collage.relabel(2, " my\nbird ")
    edited = [(tile.picture, tile.keywords) for tile in collage.tiles]
    collage.resize(1)
    collage = Collage.from_dict(collage.to_dict())
    collage.resize(7)
    assert [(tile.picture, tile.keywords) for tile in collage.tiles[:3]] == edited
    assert collage.tiles[2].keywords == ("my bird",)
    assert len({tile.picture.id for tile in collage.tiles} - gone) == 7


@given(st.lists(st.tuples(st.sampled_from(["swap", "remove", "resize"]), st.integers(-1, 9))))
def test_no_run_of_edits_shows_a_picture_twice(birds, edits):
    collage = Collage.from_dict(birds)
    for edit, number in edits:
        before = list(collage.tiles)
        try:
            getattr(collage, edit)(number)
        except LimnerError:
            assert collage.tiles == before
        assert len({tile.picture.id for tile in collage.tiles}) == len(collage.tiles)

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from samples import EXAMPLES, encoded, scene

from limner.pictures.decoding import open_picture
from limner.pictures.signature import (
    SIGNATURE_BYTES,
    Shots,
    colour_moments,
    near_copies,
    signature_of,
)
from limner.sources.local import scan
from limner.sources.reading import read

PHOTO = open_picture(EXAMPLES / "pictures/photos/mountain-path.jpg", 400)
SHIFTED = PHOTO.crop((15, 8, PHOTO.width, PHOTO.height))


def among(signatures, taken, same_scene=False):
    shots = Shots.of(signatures, taken)
    return near_copies(shots, shots, np.full((len(taken),) * 2, same_scene))


def alike(one, other, taken=("", ""), same_scene=False):
    near = among([signature_of(one), signature_of(other)], taken, same_scene)
    assert near[0, 1] == near[1, 0]
    return near[0, 1]


def test_no_two_examples_are_copies():
    found = scan(EXAMPLES / "pictures")
    signatures = [read(found.root, listing)[1] for listing in found.listings]
    assert {len(signature) for signature in signatures} == {SIGNATURE_BYTES}
    assert (among(signatures, [""] * len(signatures)) == np.eye(len(signatures))).all()


def test_a_smaller_rougher_copy_is_found():
    assert alike(PHOTO, open_picture(encoded(PHOTO.resize((200, 150)), quality=50), 48))


def test_the_same_shapes_in_other_colours_are_not_copies():
    assert not alike(PHOTO, ImageOps.grayscale(PHOTO))
    assert not alike(Image.new("RGB", (9, 9), "red"), Image.new("RGB", (9, 9), "green"))


def test_screenshots_that_differ_only_in_their_text_are_not_copies():
    def page(text):
        image = Image.new("RGB", (400, 300), "white")
        ImageDraw.Draw(image).text((20, 20), text, "black", font_size=16)
        return image

    assert not alike(page("Sign in\nName\nPassword"), page("Sign in\nName\nOne-time code"))


@pytest.mark.parametrize(
    ("other", "first", "second", "expected"),
    [
        (SHIFTED, "2020-01-01T10:00:59", "2020-01-01T10:01:02", True),
        (SHIFTED, "2020-01-01T10:00:00", "2020-01-01T10:05:00", False),
        (SHIFTED, "2020-01-01", "2020-01-01", False),
        (SHIFTED, "", "", False),
        (scene(), "2020-01-01T10:00:00", "2020-01-01T10:00:01", False),
    ],
)
def test_a_burst_is_alike_and_seconds_apart(other, first, second, expected):
    assert alike(PHOTO, other, (first, second)) == expected


def test_vectors_find_the_same_scene_if_its_colours_agree():
    assert alike(PHOTO, SHIFTED, same_scene=True)
    assert not alike(PHOTO, scene(), same_scene=True)
    assert not alike(PHOTO, SHIFTED)


def test_an_empty_signature_matches_nothing():
    assert not among([b"", b""], ["2020-01-01T10:00:00"] * 2, True).any()
    assert among([], []).shape == (0, 0)
    assert colour_moments([]).shape == (0, 81)
    assert not colour_moments([b""]).any()


def test_colour_moments_are_those_of_each_cell():
    image = scene(size=(48, 48))
    cell = np.asarray(image.convert("YCbCr"), float)[:16, 16:32, 0] / 255
    expected = cell.mean(), cell.std(), np.cbrt(((cell - cell.mean()) ** 3).mean())
    assert colour_moments([signature_of(image)])[0, 3::27] == pytest.approx(expected, abs=0.003)

import base64
import random
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps
from samples import encoded, exif, scene, svg

from limner.errors import PictureError
from limner.pictures.decoding import open_picture

FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "GIF", "TIFF"]
HEIC = Path(__file__).with_name("turned.heic").read_bytes()
WHITE, RED = (255, 255, 255), (255, 0, 0)


def difference(one, other):
    assert one.size == other.size
    return np.abs(np.asarray(one, int) - np.asarray(other, int)).mean()


def centre(data):
    image = open_picture(data, 16)
    return image.getpixel((image.width // 2, image.height // 2))


@pytest.mark.parametrize("format", FORMATS)
def test_formats(format):
    image = open_picture(encoded(scene(), format), 1000)
    assert image.mode == "RGB"
    assert difference(image, scene()) < 6


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_every_orientation_comes_out_upright(format, orientation):
    stored = scene(size=(60, 40))
    data = encoded(stored, format, exif=exif(Orientation=orientation))
    stored.getexif()[0x0112] = orientation
    assert difference(open_picture(data, 100), ImageOps.exif_transpose(stored)) < 15


def test_a_turned_heic_is_turned_once():
    # Nothing installed can write HEIC. The file is scene(size=(96, 64)) with orientation 6.
    image = open_picture(HEIC, 100)
    assert difference(image, scene(size=(96, 64)).rotate(-90, expand=True)) < 15


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
@pytest.mark.parametrize("size", [10, 99, 224, 301])
def test_reduces_as_far_as_it_may(format, size):
    assert size <= min(open_picture(encoded(scene(size=(901, 603)), format), size).size) <= 2 * size


@pytest.mark.parametrize(
    ("image", "format", "options", "colour"),
    [
        (Image.new("CMYK", (32, 32), (0, 255, 255, 0)), "JPEG", {}, RED),
        (Image.new("I;16", (32, 32), 128 * 257), "PNG", {}, (128, 128, 128)),
        (Image.new("I;16B", (32, 32), 128 * 257), "TIFF", {}, (128, 128, 128)),
        (Image.new("F", (32, 32), 0.5), "TIFF", {}, (128, 128, 128)),
        (Image.new("1", (32, 32), 1), "TIFF", {}, WHITE),
        (Image.new("RGBA", (32, 32)), "PNG", {}, WHITE),
        (Image.new("LA", (32, 32)), "PNG", {}, WHITE),
        (Image.new("P", (32, 32)), "GIF", {"transparency": 0}, WHITE),
        (Image.new("RGB", (32, 32), RED), "JPEG", {"icc_profile": b"damaged"}, RED),
        (Image.new("RGB", (32, 32), RED), "JPEG", {"exif": b"Exif\0\0damaged"}, RED),
    ],
)
def test_modes(image, format, options, colour):
    assert centre(encoded(image, format, **options)) == pytest.approx(colour, abs=2)


def test_a_colour_profile_is_applied():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"tXYZ").replace(b"gXYZ", b"rXYZ").replace(b"tXYZ", b"gXYZ")
    data = encoded(Image.new("RGB", (32, 32), RED), "PNG", icc_profile=swapped)
    assert centre(data) == pytest.approx((0, 255, 0), abs=3)


@pytest.mark.parametrize("size", ['viewBox="0 0 40 20"', 'width="40mm" height="20mm"'])
def test_a_drawing_is_rendered_large_enough(size):
    image = open_picture(svg('<rect width="50%" height="100%" fill="red"/>', size), 300)
    assert 300 <= image.height < 320
    assert (image.getpixel((100, 100)), image.getpixel((500, 100))) == (RED, WHITE)


@pytest.mark.parametrize(
    "body",
    [
        '<image href="{}" width="40" height="20"/>',
        '<image xlink:href="{}" width="40" height="20"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="40" height="20" fill="white" '
        'filter="url(#f)"/>',
    ],
)
def test_a_drawing_shows_embedded_pictures_but_no_other_file(body, tmp_path):
    red = encoded(Image.new("RGB", (40, 20), RED), "PNG")
    (tmp_path / "private.png").write_bytes(red)
    assert centre(svg(body.format(tmp_path / "private.png"))) == WHITE
    embedded = f"data:image/png;base64,{base64.b64encode(red).decode()}"
    assert centre(svg(body.format(embedded))) == RED


def test_a_drawing_may_declare_entities_but_not_load_them(tmp_path):
    (tmp_path / "colour").write_text("red")
    inner = b'<!DOCTYPE svg [<!ENTITY c "red">]>'
    assert centre(inner + svg('<rect width="40" height="20" fill="&c;"/>')) == RED
    outer = f'<!DOCTYPE svg [<!ENTITY c SYSTEM "{tmp_path}/colour">]>'.encode()
    with pytest.raises(PictureError):
        centre(outer + svg("<text>&c;</text>"))


def huge_png():
    data = encoded(Image.new("1", (8, 8)), "PNG")
    header = b"IHDR" + (20_000).to_bytes(4) * 2 + data[24:29]
    return data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"hello", "not a picture"),
        (b"<html></html>", "not a picture"),
        (encoded(scene())[:1500], "truncated"),
        (HEIC.replace(b"Exif", b"Ex\xfff", 1), "damaged"),
        (huge_png(), "megapixels"),
        (svg("<g>" * 300 + "</g>" * 300), "nested"),
    ],
    ids=range(7),
)
def test_refusals(data, message):
    with pytest.raises(PictureError, match=message):
        open_picture(data, 64)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damage_gives_a_picture_or_an_error(format):
    whole, rng = encoded(scene(size=(48, 32)), format), random.Random(0)
    for _ in range(25):
        data = bytearray(whole)
        data[rng.randrange(200)] = rng.randrange(256)
        try:
            assert open_picture(bytes(data), 16).mode == "RGB"
        except PictureError as problem:
            assert "\n" not in str(problem)

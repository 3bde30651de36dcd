import io
from dataclasses import replace

import docx
import pytest
from PIL import Image
from samples import EXAMPLES, encoded, exif, read_all, save_picture, scene, svg, xmp

from limner.errors import OutputError, PictureError
from limner.pictures.export import encode, export, export_name
from limner.pictures.licences import parse_licence
from limner.pictures.marks import is_export_name
from limner.pictures.record import Picture


def test_upright_and_web_sized_with_rights_and_nothing_private(tmp_path):
    path = save_picture(
        tmp_path / "a.jpg",
        size=(900, 600),
        exif=exif(Orientation=6, Model="secret", GPSInfo={18: "secret"}),
        xmp=xmp(dc_description="secret"),
        comment="secret",
    )
    picture = Picture(path=path, creator="Zoë <&>", rights="© Zoë", licence=parse_licence("CC BY"))
    copy = export(picture, longest=300)
    image = Image.open(io.BytesIO(copy.data))
    assert image.size == (copy.width, copy.height) == (200, 300)
    assert (copy.suffix, copy.media_type) == (".jpg", "image/jpeg")
    assert b"secret" not in copy.data
    assert {tag: text.encode("latin-1").decode() for tag, text in image.getexif().items()} == {
        0x013B: "Zoë <&>",
        0x8298: "© Zoë, CC BY",
    }
    assert "Zoë &lt;&amp;&gt;".encode() in image.info["xmp"]


def test_a_small_picture_is_not_enlarged(tmp_path):
    assert export(Picture(path=save_picture(tmp_path / "a.jpg"))).width == 240


@pytest.mark.parametrize(
    ("data", "suffix", "mode"),
    [
        (encoded(Image.new("RGBA", (40, 20), (9, 9, 9, 99)), "WEBP"), ".png", "RGBA"),
        (svg('<circle r="9"/>'), ".png", "RGBA"),
        (encoded(scene(), "PNG"), ".png", "RGB"),
        (encoded(Image.open(EXAMPLES / "pictures/photos/cat.jpg"), "PNG"), ".jpg", "RGB"),
        (encoded(scene().convert("CMYK")), ".jpg", "RGB"),
    ],
    ids=["transparent", "drawing", "diagram", "photo", "cmyk"],
)
def test_the_format_suits_the_picture_and_word(data, suffix, mode, tmp_path):
    (tmp_path / "a").write_bytes(data)
    copy = export(Picture(path=tmp_path / "a", creator="Zoë"), longest=400)
    assert (copy.suffix, Image.open(io.BytesIO(copy.data)).mode) == (suffix, mode)
    shape = docx.Document().add_picture(io.BytesIO(copy.data))
    assert shape.width / shape.height == pytest.approx(copy.width / copy.height, rel=0.01)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_renamed_export_is_not_indexed(suffix, tmp_path):
    (tmp_path / f"holiday{suffix}").write_bytes(encode(scene(), suffix, creator="a\0b\udc80"))
    with pytest.raises(PictureError, match="own exports"):
        read_all(tmp_path)


def test_names_come_from_the_caption_and_never_the_file():
    picture = Picture(id="0123456789abcdef", names="private", caption="Café / ../ at dawn")
    assert export_name(picture, ".jpg") == "cafe-at-dawn-limner-0123456789abcdef.jpg"
    assert export_name(replace(picture, caption=""), ".png").startswith("picture-limner-")
    assert is_export_name(export_name(picture, ".jpg"))


def test_errors_name_their_cause(tmp_path):
    with pytest.raises(PictureError, match=r"gone\.jpg: no such file"):
        export(Picture(path=tmp_path / "gone.jpg"))
    with pytest.raises(OutputError, match=r"\.bmp"):
        encode(scene(), ".bmp")

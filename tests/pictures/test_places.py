import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from samples import exif, raw_xmp, read_all, save_picture

from limner.pictures.export import export
from limner.pictures.gazetteer import place_of
from limner.pictures.places import places_in
from limner.pictures.positions import parse_position

FLORENCE, OPERA_HOUSE = (43.7731, 11.256), (-33.8568, 151.2153)
LIMA = (-12.05, -77.04)
GPS = {1: "S", 2: (12.0, 3.0, 0.0), 3: "W", 4: (77.0, 2.0, 24.0)}
EXIF = 'xmlns:e="http://ns.adobe.com/exif/1.0/"'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", b'{"geoData": {"latitude": -12.05, "longitude": -77.04}}'),
        ("pictures.csv", b"file;Lat;Lon\na.jpg;-12,05;-77,04"),
        ("pictures.csv", b'file,GPS\na.jpg,"12 deg 3\' 0"" S, 77 deg 2\' 24"" W"'),
        (
            "a.xmp",
            raw_xmp(
                f"<e:GPSLatitude {EXIF}>12,3S</e:GPSLatitude>"
                f"<e:GPSLongitude {EXIF}>77,2.4W</e:GPSLongitude>"
            ),
        ),
    ],
)
def test_a_position_from_beside_the_picture(name, data, tmp_path):
    save_picture(tmp_path / "a.jpg", size=(16, 16))
    (tmp_path / name).write_bytes(data)
    assert read_all(tmp_path)["a.jpg"].private.position == LIMA


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_position_and_camera_are_read_and_never_exported(name, tmp_path):
    save_picture(tmp_path / name, exif=exif(GPSInfo=GPS, Make="Canon", Model="Canon EOS R"))
    (tmp_path / "a.json").write_text('{"geoData": {"latitude": 0.0, "longitude": 0.0}}')
    picture = read_all(tmp_path)[name]
    assert (picture.private.position, picture.private.camera) == (LIMA, "Canon EOS R")
    assert picture.private.place.endswith("Lima, Peru")
    copy = export(picture).data
    assert not Image.open(io.BytesIO(copy)).getexif()
    assert not any(word in copy for word in (b"Lima", b"GPS", b"Canon"))


@pytest.mark.parametrize(
    "pair", [("0", "0"), ("91", "5"), ("nan", "5"), ("", "5"), ("#DIV/0!", "5")]
)
def test_no_position(pair):
    assert parse_position(*pair) is None


@pytest.mark.parametrize("text", ["−12.05", "-1.205E+01", "(12.05)", "S 12°3′", "-１２.05"])
def test_spellings_of_a_latitude(text):
    assert parse_position(text, "-77.04") == LIMA


def test_the_words_of_a_position():
    assert place_of(FLORENCE) == "Florence, Tuscany, Italy"
    assert place_of(OPERA_HOUSE).endswith("Sydney, New South Wales, Australia")
    assert place_of((-16.8, -179.99)).endswith("Fiji")
    assert place_of((0, -30)) == place_of((-90, 0)) == ""


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Nice weather. Reading is fun. We ate the Turkey. Bath time came in March.", []),
        ("Jack London, Paris Hilton, Dr. Livingstone and Charlotte wrote to the ADA.", []),
        ("Darwin never saw life on Venus, or in South America.", []),
        ("We flew to Nice, stayed in Reading and loved Turkey.", ["Nice", "Reading", "Turkey"]),
        ("# Our Oslo Trip\nWe drove to Zermatt via Zurich.", ["Oslo", "Zermatt", "Zürich"]),
        (
            "From Rio de Janeiro to the U.S., and Oslo's fjord",
            ["Rio de Janeiro", "United States", "Oslo"],
        ),
    ],
)
def test_the_places_of_a_text(text, places):
    assert [place.name for place in places_in(text)] == places


def test_namesakes_and_what_a_place_covers():
    assert [place.region for place in places_in("Paris, Texas")] == ["Texas", "Texas"]
    assert places_in("Paris is larger than any town in Texas.")[0].country == "France"
    assert [place.kind for place in places_in("China, Japan")] == ["country", "country"]
    assert [place.kind for place in places_in("Atlanta, Georgia")] == ["town", "region"]
    places = places_in("We were in Florence, Tuscany, Italy.")
    assert [place.kind for place in places] == ["town", "region", "country"]
    assert all(place.covers(FLORENCE) and not place.covers(LIMA) for place in places)
    assert [place.covers((41.9, 12.5)) for place in places] == [False, False, True]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["in ", "Oslo", "St", ". ", ", ", "New ", "York", "Ⅷ", "'", "_"])))
def test_any_text_gives_each_place_once(parts):
    places = places_in("".join(parts))
    assert len(set(places)) == len(places)


def test_the_gazetteer_is_loaded_only_for_a_position(tmp_path):
    save_picture(tmp_path / "a.jpg")
    code = (
        "import sys, pathlib; from limner.sources.reading import Listing, read\n"
        "read(pathlib.Path(sys.argv[1]), Listing('a.jpg', ''))\n"
        "print('limner.pictures.gazetteer' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "False\n"

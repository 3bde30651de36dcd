import random

import pytest
from PIL.PngImagePlugin import PngInfo
from samples import encoded, exif, raw_xmp, read_all, scene, svg, with_iptc, xmp

from limner.errors import PictureError

SMALL = scene(size=(48, 32))


@pytest.fixture
def record(tmp_path):
    def read(data):
        (tmp_path / "a.jpg").write_bytes(data)  # The bytes decide the format, not the name.
        return read_all(tmp_path)["a.jpg"]

    return read


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "AVIF", "PNG", "TIFF"])
def test_xmp(format, record):
    packet = xmp(
        dc_description="Boats &\n nets",
        dc_title="Harbour",
        dc_subject=["boat", "Boat", "sea"],
        lr_hierarchicalSubject=["places|Oslo", "darktable|format|jpg"],
        dc_creator=["NASA", "ESA"],
        photoshop_Credit="Agency",
        Iptc4xmpCore_AltTextAccessibility="Three boats",
        xmpRights_WebStatement="https://creativecommons.org/licenses/by/4.0/",
    )
    chunks = PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", packet.decode())
    found = record(encoded(SMALL, format, xmp=packet, pnginfo=chunks, tiffinfo={700: packet}))
    assert (found.caption, found.title, found.alt) == ("Boats & nets", "Harbour", "Three boats")
    assert found.tags == ("boat", "sea", "Oslo")
    assert (found.creator, found.credit, found.licence.name) == ("NASA, ESA", "Agency", "CC BY 4.0")


def test_xmp_in_a_gif(record):
    trailer = b"\1" + bytes(range(255, -1, -1)) + b"\0"
    block = b"!\xff\x0bXMP DataXMP" + xmp(dc_description="A dog") + trailer
    assert record(encoded(SMALL, "GIF")[:-1] + block + b";").caption == "A dog"


def test_the_default_language_is_chosen(record):
    packet = raw_xmp(
        '<dc:description><rdf:Alt><rdf:li xml:lang="de">Hund</rdf:li>'
        '<rdf:li xml:lang="x-default">Dog</rdf:li></rdf:Alt></dc:description>'
    )
    assert record(encoded(SMALL, xmp=packet + b"\0\0")).caption == "Dog"


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_exif_and_iptc_in_either_encoding(codec, record):
    jpeg = encoded(SMALL, exif=exif(ImageDescription="Un café".encode(codec)))
    found = record(with_iptc(jpeg, [(25, "thé".encode(codec)), (25, b"tea")]))
    assert (found.caption, found.tags) == ("Un café", ("thé", "tea"))


def test_windows_tags_and_the_time_and_upright_size(record):
    block = exif(
        XPTitle="東京\0".encode("utf-16-le"),
        XPKeywords="night;city\0".encode("utf-16-le"),
        ExifOffset={0x9003: "2020:01:02 03:04:05"},
        Orientation=8,
    )
    found = record(encoded(SMALL, exif=block))
    assert (found.title, found.tags) == ("東京", ("night", "city"))
    assert (found.taken, found.width, found.height) == ("2020-01-02T03:04:05", 32, 48)


def test_exif_then_xmp_then_iptc_unless_iptc_was_edited_last(record):
    packet = xmp(dc_description="xmp", dc_title="xmp")
    jpeg = encoded(SMALL, exif=exif(ImageDescription="exif"), xmp=packet)
    iptc = [(120, b"iptc"), (5, b"iptc"), (80, b"iptc")]
    found = record(with_iptc(jpeg, iptc))
    assert (found.caption, found.title, found.creator) == ("exif", "xmp", "iptc")
    assert record(with_iptc(jpeg, iptc, digest=b"stale digest 123")).title == "iptc"


def test_cut_and_mangled_copies_yield_to_xmp(record):
    name = "National Aeronautics and Space Administration"
    packet = xmp(dc_description="Un café noir", dc_creator=name)
    jpeg = encoded(SMALL, exif=exif(ImageDescription="Un caf? noir"), xmp=packet)
    found = record(with_iptc(jpeg, [(80, name[:32].encode())], digest=b"stale digest 123"))
    assert (found.caption, found.creator) == ("Un café noir", name)


@pytest.mark.parametrize(
    "text", ["OLYMPUS DIGITAL CAMERA   ", "SONY DSC", "   ", "IMG_0042.JPG", "DCIM\\100GOPRO"]
)
def test_boilerplate_is_no_caption_and_hides_none(text, record):
    block = exif(ImageDescription=text)
    assert record(encoded(SMALL, exif=block)).caption == ""
    assert record(encoded(SMALL, exif=block, xmp=xmp(dc_description="A dog"))).caption == "A dog"


@pytest.mark.parametrize("text", ["My first digital camera", "1984", "Apollo 11", "Photo day"])
def test_real_captions_are_not_taken_for_boilerplate(text, record):
    assert record(encoded(SMALL, exif=exif(ImageDescription=text))).caption == text


def test_xmp_that_overflows_into_further_segments(record):
    packet, jpeg = xmp(dc_description="A dog"), encoded(SMALL)
    for offset in range(0, len(packet), 200):  # Each goes in front, so they end up reversed.
        body = b"http://ns.adobe.com/xmp/extension/\0" + b"0" * 32 + len(packet).to_bytes(4)
        body += offset.to_bytes(4) + packet[offset : offset + 200]
        jpeg = jpeg[:2] + b"\xff\xe1" + (len(body) + 2).to_bytes(2) + body + jpeg[2:]
    assert record(jpeg).caption == "A dog"


def test_a_chosen_licence_beats_the_cameras_notice(record):
    block = exif(Copyright="All rights reserved")
    assert record(encoded(SMALL, exif=block)).licence.commercial is False
    packet = xmp(xmpRights_UsageTerms="CC BY 4.0")
    assert record(encoded(SMALL, exif=block, xmp=packet)).licence.name == "CC BY 4.0"


def test_a_drawings_title_description_and_rdf(record):
    rdf = raw_xmp(
        "<dc:creator><cc:Agent><dc:title>NASA</dc:title></cc:Agent></dc:creator>"
        '<cc:license rdf:resource="http://creativecommons.org/publicdomain/zero/1.0/"/>'
    ).decode()
    found = record(svg(f"<title>Moon</title><desc>A disc</desc><metadata>{rdf}</metadata>"))
    assert (found.title, found.caption, found.creator) == ("Moon", "A disc", "NASA")
    assert (found.licence.name, found.width, found.height) == ("CC0 1.0", 1200, 600)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_metadata_gives_clean_text_or_an_error(record):
    jpeg = encoded(SMALL, exif=exif(Artist="NASA", Orientation=6), xmp=xmp(dc_title="Moon"))
    whole, rng = with_iptc(jpeg, [(120, b"A caption"), (25, b"tag")]), random.Random(0)
    read = 0
    for _ in range(200):
        data = bytearray(whole)
        data[rng.randrange(whole.index(b"\xff\xdb"))] = rng.randrange(256)
        try:
            found = record(bytes(data))
        except PictureError:
            continue
        assert (found.caption + found.title + found.creator).isprintable()
        read += 1
    assert read > 150


RUSSIAN = "Кошка спит на подоконнике"


@pytest.mark.parametrize(
    ("comment", "caption"),
    [
        (b"ASCII\0\0\0A dog in a lake\0\0", "A dog in a lake"),
        (b"\0" * 8 + "Un café".encode(), "Un café"),
        (b"UNICODE\0" + RUSSIAN.encode("utf-16-le"), RUSSIAN),
        (b"UNICODE\0" + RUSSIAN.encode("utf-16-be"), RUSSIAN),
        (b"UNICODE\0" + "東京の夜".encode("utf-16-be"), "東京の夜"),
        (b"JIS\0\0\0\0\0" + "東京の夜".encode("iso2022_jp"), "東京の夜"),
        (b"Day 3: the summit at 10:15", "Day 3: the summit at 10:15"),
        (b"ASCII\0\0\0" + b" " * 30, ""),
        (b"ASCII\0\0\0Screenshot", ""),
        (b"ASCII\0\0\0oplus_1048608", ""),
        (b"ASCII\0\0\0filter: 0; fileterIntensity: 0.0; filterMask: 0;", ""),
        (b'ASCII\0\0\0{"source":"editor"}', ""),
        (b"ASCII\0\0\0Processed with VSCO with c1 preset", ""),
        (b"ASCII\0\0\0CREATOR: gd-jpeg v1.0, quality = 90", ""),
        (b"ASCII\0\0\0a castle, Steps: 20, CFG scale: 7, Seed: 1", ""),
        (b"\x12\xf8\x0f;\1\2\3\4\5\6\7\x08", ""),
    ],
)
def test_a_user_comment_is_a_caption_if_a_person_wrote_it(comment, caption, record):
    assert record(encoded(SMALL, exif=exif(ExifOffset={0x9286: comment}))).caption == caption


@pytest.mark.parametrize("tag", ["XPComment", "XPSubject"])
def test_windows_captions_outlast_a_cameras_boilerplate(tag, record):
    block = exif(ImageDescription="SONY DSC", **{tag: "A dog\0".encode("utf-16-le")})
    assert record(encoded(SMALL, exif=block)).caption == "A dog"


@pytest.mark.parametrize(
    ("text", "codec"),
    [(RUSSIAN, "cp1251"), ("東京の夜景を撮りました", "cp932"), ("Straße", "cp1252")],
)
def test_other_code_pages(text, codec, record):
    data, chunks = text.encode(codec), PngInfo()
    chunks.add(b"tEXt", b"Description\0" + data)
    packet = xmp(dc_description=text).decode().encode(codec)
    for file in (
        encoded(SMALL, exif=exif(ImageDescription=data)),
        with_iptc(encoded(SMALL), [(120, data)]),
        encoded(SMALL, xmp=packet),
        encoded(SMALL, "PNG", pnginfo=chunks),
    ):
        assert record(file).caption == text


def test_the_charset_that_iptc_declares(record):
    records = [((1, 90), b"\x1b-F"), (120, "Ίος".encode("iso8859-7"))]
    assert record(with_iptc(encoded(SMALL), records)).caption == "Ίος"


def test_an_agencys_instructions_are_restrictions_but_facebooks_code_is_none(record):
    agency = encoded(SMALL, xmp=xmp(photoshop_Instructions="No archive"))
    assert record(with_iptc(agency, [(40, b"UK OUT")])).restrictions == "No archive; UK OUT"
    assert record(with_iptc(encoded(SMALL), [(40, b"FBMD01000a9f0d00")])).restrictions == ""

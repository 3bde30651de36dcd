import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL.PngImagePlugin import PngInfo
from samples import encoded, exif, raw_xmp, read_all, scene, with_iptc, xmp

from limner.errors import PictureError
from limner.pictures.fields import merge

SMALL = scene(size=(48, 32))
OTHER = 'xmlns:o="http://example.org/ns/"'
ACDSEE = 'xmlns:acdsee="http://ns.acdsee.com/iptc/1.0/"'


def bag(name, *items, namespace=OTHER):
    listed = "".join(f"<rdf:li>{item}</rdf:li>" for item in items)
    return f"<{name} {namespace}><rdf:Bag>{listed}</rdf:Bag></{name}>"


def read_one(folder, data):
    (folder / "a.jpg").write_bytes(data)
    return read_all(folder)["a.jpg"]


@pytest.mark.parametrize(
    "body",
    [
        bag("lr:hierarchicalSubject", "People|Family|Ann Lee"),
        bag("lr:hierarchicalSubject", "[2 WHO]|Ann Lee"),
        bag("o:TagsList", "Personen/Ann Lee"),
        bag("o:LastKeywordXMP", "People/Ann Lee"),
        bag("o:CatalogSets", "People|Ann Lee"),
        bag("o:PersonInImage", "Ann Lee"),
        bag("o:Regions", '<rdf:Description o:Name="Ann Lee" o:Type="Face"/>'),
        bag("o:Regions", "<o:Name>Ann Lee</o:Name>"),
        bag("o:RegionInfo", "<o:PersonDisplayName>Ann Lee</o:PersonDisplayName>"),
        bag("o:PersonInImageWDetails", bag("o:PersonName", "Ann Lee")),
        bag(
            "o:Keywords",
            "<o:Keyword>People</o:Keyword>" + bag("o:Children", "<o:Keyword>Ann Lee</o:Keyword>"),
        ),
        f"<acdsee:categories {ACDSEE}>&lt;Categories>&lt;Category>People&lt;Category>Ann Lee"
        "&lt;/Category>&lt;/Category>&lt;/Categories></acdsee:categories>",
    ],
)
def test_a_name_is_private_even_where_it_was_flattened(body, tmp_path):
    flat = bag("dc:subject", "dog", "ann lee", "Ann's party", "Lee, Ann")
    picture = read_one(tmp_path, encoded(SMALL, xmp=raw_xmp(flat + body)))
    assert picture.tags == ("dog",)
    assert {"Ann Lee", "Ann's party"} <= set(picture.private.tags)


def test_each_level_and_the_whole_path_are_kept():
    picture = merge([{"tags": "Clinic\nPrivate\ndog\nPrivate|Clinic\nPlaces|Norway|Oslo"}])
    assert picture.tags == ("dog", "Oslo")
    assert set(picture.private.tags) == {
        *("Private", "Clinic", "Private|Clinic", "Places", "Norway", "Places|Norway|Oslo")
    }


@pytest.mark.parametrize(
    "tag", ["People/Ann", "person: Ann", "_to print", "geo:lat=59.9", "Private"]
)
def test_flat_tags_that_are_not_for_readers(tag):
    picture = merge([{"tags": f"{tag}\nAC/DC\nfamily"}])
    assert picture.tags == ("AC/DC", "family")
    assert tag in picture.private.tags


def test_no_place_loses_its_keywords(tmp_path):
    windows = exif(XPKeywords="windows\0".encode("utf-16-le"))
    jpeg = encoded(SMALL, exif=windows, xmp=xmp(dc_subject=["xmp, listed"]))
    for name, data in {
        "pictures.csv": b"file,tags,people\na.jpg,row,Ann\na.jpg,twin,",
        "a.jpg.xmp": xmp(dc_subject=["darktable"]),
        "a.xmp": xmp(dc_subject=["lightroom"]),
        "a.jpg.json": b'{"people": [{"name": "Bo"}], "tags": [{"tag": "json"}]}',
        "a.jpg.pp3": b"[IPTC]\nKeywords=therapee;",
        ".picasa.ini": b"[Contacts2]\n1f=Cy;;\n[A.JPG]\nkeywords=picasa\nfaces=rect64(1),1f",
    }.items():
        (tmp_path / name).write_bytes(data)
    picture = read_one(tmp_path, with_iptc(jpeg, [(25, b"iptc"), (20, b"category")]))
    assert picture.tags == ("row",)
    assert set(picture.private.tags) == {
        *("Ann", "Bo", "Cy", "twin", "darktable", "lightroom", "json", "therapee", "picasa"),
        *("xmp", "listed", "xmp, listed", "iptc", "category", "windows"),
    }


def test_iptc_keywords_in_a_png(tmp_path):
    block, chunks = b"\x1c\2\x19\0\3dog\x1c\2\x19\0\7private", PngInfo()
    chunks.add_text("Raw profile type iptc", f"\niptc\n{len(block)}\n{block.hex()}\n", zip=True)
    picture = read_one(tmp_path, encoded(SMALL, "PNG", pnginfo=chunks))
    assert (picture.tags, picture.private.tags) == (("dog",), ("private",))


@pytest.mark.parametrize(
    ("name", "refused", "allowed"),
    [("Rating", -1, 1), ("PickLabel", 1, 3), ("pick", -1, 1), ("Label", "Rejected", "Red")],
)
def test_what_a_photo_manager_rejects(name, refused, allowed, tmp_path):
    def marked(value):
        return encoded(SMALL, xmp=raw_xmp(f"<o:{name} {OTHER}>{value}</o:{name}>"))

    assert read_one(tmp_path, marked(allowed)).width == 48
    with pytest.raises(PictureError, match="rejected"):
        read_one(tmp_path, marked(refused))


WORDS = st.sampled_from(["People", "Private", "Ann", "dog", "Oslo", "|", "/", ", ", " "])
LINES = st.lists(st.lists(WORDS, max_size=4).map("".join), max_size=3).map("\n".join)


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.dictionaries(st.sampled_from(["tags", "people", "private"]), LINES), max_size=3))
def test_every_keyword_is_either_printable_or_private(layers):
    picture = merge(layers)
    assert not set(picture.tags) & set(picture.private.tags)
    for layer in layers:
        for field, text in layer.items():
            given = {" ".join(line.split()) for line in text.split("\n")} - {""}
            assert given <= {*picture.private.tags, *(picture.tags if field == "tags" else ())}


def test_a_name_that_is_only_a_plain_keyword_is_searched_and_not_printed():
    names = ("Ida", "Anna Berg", "Aunt Emma", "Peter's party")
    others = ("rose", "Beach", "Florence", "San Francisco", "Marie Curie")
    layer = {"tags": "\n".join(names + others), "caption": "Marie Curie at work"}
    picture = merge([layer])
    assert (picture.tags, picture.private.tags) == (others, names)
    assert merge([layer], is_published=True).tags == names + others

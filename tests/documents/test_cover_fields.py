import io
import json
import re
import tomllib
from dataclasses import replace

import pytest
import yaml
from PIL import Image

from limner.documents.cover import has_cover
from limner.documents.model import Figure
from limner.documents.reading import parse_document, read_document
from limner.documents.writing import WriteOptions, render, write_document
from limner.pictures.licences import UNKNOWN, Licence

BODY = "\nThe boats leave early.\n"


@pytest.fixture
def cover(picture):
    return Figure(0, replace(picture, creator="", licence=UNKNOWN), alt="A boat: é")


def covered(text, cover, name="a.md"):
    written = render(parse_document(text.encode(), name), [], name, cover=cover).data
    again = parse_document(written, name)
    assert has_cover(again)
    assert render(again, [], name, cover=cover).data == written
    return re.sub(r"a-pictures/cover--[\w.-]+", "X", written.decode())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("title: A", 'title: A\nimage: "X"\nimage_alt: "A boat: é"'),
        ("heroImage: ''  # Wide\nb: 1", 'heroImage: "X"  # Wide\nb: 1\nheroImageAlt: "A boat: é"'),
        ("image:\nalt:\nb: |\n  image: no", 'image: "X"\nalt: "A boat: é"\nb: |\n  image: no'),
        ("cover:\n  image:\nb: 1", 'cover:\n  image: "X"\n  alt: "A boat: é"\nb: 1'),
        ("cover:\n    alt: Mine\nb: 1", 'cover:\n    alt: Mine\n    image: "X"\nb: 1'),
        ("images: []\nfeatured: true", 'images: ["X"]\nfeatured: true\nimage_alt: "A boat: é"'),
        ('images:\n- ""', 'images:\n- "X"\nimage_alt: "A boat: é"'),
    ],
)
def test_an_empty_key_is_filled_and_nothing_else_changes(cover, before, after, newline):
    before, after = (f"---\n{each}\n---{BODY}".replace("\n", newline) for each in (before, after))
    assert covered(before, cover) == after


def test_toml_and_json_stay_valid(cover):
    fields = {"image": "X", "image_alt": "A boat: é"}
    toml = covered(f"+++\ntitle = 'A'\n\n[b]\nc = 1\n+++{BODY}", cover).split("+++")[1]
    assert tomllib.loads(toml) == {"title": "A", "b": {"c": 1}} | fields
    toml = covered(f"+++\n[cover]\nimage = ''\n[b]\n+++{BODY}", cover).split("+++")[1]
    assert tomllib.loads(toml) == {"cover": {"image": "X", "alt": "A boat: é"}, "b": {}}
    for matter in '{\n  "title": "A"\n}', '{\n  "image": "",\n  "title": "A"\n}':
        assert (
            json.loads(covered(matter + BODY, cover).removesuffix(BODY)) == {"title": "A"} | fields
        )
    assert yaml.safe_load(covered(BODY, cover).split("---\n")[1]) == fields


@pytest.mark.parametrize(
    "field",
    ["image: a.jpg", "cover: false", "images:\n  - a.jpg", "image:\n  a.jpg", "cover: {image: a}"],
)
def test_a_full_key_is_left_alone(cover, field):
    text = f"---\nbanner:\n{field}\n---{BODY}"
    assert covered(text, cover) == text


def test_a_page_gets_og_image_at_its_full_address(cover):
    head = '<head>\n  <link rel="canonical" href="https://example.org/b/a.html">\n</head>'
    written = covered(f"<html>{head}<body><p>{BODY}</body></html>", cover, "a.html")
    assert dict(re.findall('\n  <meta property="og:(.*?)" content="(.*?)"', written)) == {
        "image": "https://example.org/b/X",
        "image:width": "1200",
        "image:height": "630",
        "image:alt": "A boat: &#233;",
    }


@pytest.mark.parametrize(
    ("post", "files", "expected"),
    [
        ("content/a/index.md", {"hugo.toml": ""}, {"images": ["/images/X"]}),
        (
            "content/a.md",
            {"hugo.toml": "", "themes/t/layouts/head.html": "og:image {{ .Params.cover.image }}"},
            {"cover": {"image": "/images/X", "alt": "A boat: é"}},
        ),
        ("_posts/a.md", {"_config.yml": ""}, {"image": "/assets/images/X"}),
        (
            "_posts/a.md",
            {"_config.yml": "plugins: [jekyll-seo-tag]"},
            {"image": {"path": "/assets/images/X", "alt": "A boat: é"}},
        ),
        (
            "_posts/a.md",
            {"_config.yml": "", "_posts/b.md": "---\nbanner: assets/b.jpg\nbanner_alt: B\n---"},
            {"banner": "assets/images/X", "banner_alt": "A boat: é"},
        ),
    ],
)
def test_the_key_is_the_one_that_the_site_uses(tmp_path, cover, post, files, expected):
    for name, text in {post: f"---\ntitle: A\n---{BODY}", **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    path = tmp_path / post
    write_document(read_document(path), [], path, WriteOptions(cover=cover), overwrite=True)
    (copy,) = tmp_path.glob("*/images/cover--*")
    matter = yaml.safe_load(path.read_text("utf-8").replace(copy.name, "X").split("---\n")[1])
    assert expected.items() <= matter.items()


def test_the_crop_keeps_the_subject_unless_the_licence_forbids_cropping(tmp_path, cover):
    photo = Image.new("RGB", (1300, 1300), "teal")
    photo.paste("red", (500, 20, 800, 320))
    photo.save(tmp_path / "a.jpg")
    document = parse_document(BODY.encode(), "a.txt")
    for modifiable, side in (True, 300 * 1200 / 1300), (False, 300 * 630 / 1300):
        licence = Licence("A", "", True, modifiable)
        figure = Figure(0, replace(cover.picture, path=tmp_path / "a.jpg", licence=licence))
        rendered = render(document, [], "a.txt", cover=figure)
        (data,) = rendered.files.values()
        image = Image.open(io.BytesIO(data))
        left, top, right, bottom = image.getchannel("R").point(lambda v: v > 128).getbbox()
        assert image.size == (1200, 630)
        assert (right - left, bottom - top) == pytest.approx((side, side), abs=4)
        assert (rendered.data, rendered.notices[0].code) == (document.data, "cover-apart")

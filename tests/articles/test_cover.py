"""One picture for the piece as a whole."""

import json
import re
import shutil
import subprocess

import pytest
from PIL import Image
from samples import EXAMPLES

from limner import Library, LimnerError, Plan, Text, illustrate

PHOTOS = EXAMPLES / "pictures/photos"
POST = "---\ntitle: The nuthatch\nlayout: post\n---\nA nuthatch comes down the trunk of a tree.\n"


def test_it_is_a_landscape_photo_of_the_subject_and_never_a_screenshot(captioned, tmp_path):
    (tmp_path / "photos").mkdir()
    photos = {
        "tall.jpg": ("cat", (500, 1000), "A nuthatch on the trunk of a tree"),
        "wide.jpg": ("nuthatch", (1400, 800), "A nuthatch on a tree"),
        "screenshot.jpg": ("espresso", (1200, 630), "The nuthatch comes down the trunk of a tree"),
    }
    for name, (photo, size, _) in photos.items():
        Image.open(PHOTOS / f"{photo}.jpg").resize(size).save(tmp_path / "photos" / name)
    library = Library.of(captioned({name: each[2] for name, each in photos.items()}))
    cover = illustrate(Text(POST), library, cover=True).cover
    assert cover.picture.path.name == "wide.jpg"
    assert "screenshot.jpg" not in [each.picture.path.name for each in cover.alternatives]


@pytest.mark.parametrize(
    ("text", "code"),
    [(POST.replace("layout", "image"), "has-cover"), ("Interest accrues quarterly.", "no-cover")],
)
def test_no_cover_is_better_than_a_wrong_one_or_a_second(example_library, text, code):
    plan = illustrate(Text(text), example_library, cover=True)
    assert plan.cover is None
    assert code in [note.code for note in plan.notes]


def test_a_cover_is_edited_stored_and_kept_like_any_placement(example_library):
    plan = illustrate(EXAMPLES / "article.md", example_library, 2, cover=True)
    first = plan.cover.picture
    assert first not in [each.picture for each in plan.placements]
    plan.swap("cover")
    plan.reword("cover", alt="Mine")
    assert plan.cover.alternatives[0].picture == first
    for short in False, True:
        stored = Plan.from_dict(json.loads(plan.to_json(short=short)))
        again = illustrate(stored, example_library, cover=True)
        assert (again.cover.picture, again.cover.alt) == (plan.cover.picture, "Mine")
    assert 'image_alt: "Mine"' in plan.to_bytes().decode()
    gone = plan.veto("cover").picture
    with pytest.raises(LimnerError, match="no cover"):
        plan.pin("cover")
    assert illustrate(plan, example_library, cover=True).cover.picture != gone
    by_hand = json.loads(plan.to_json(short=True)) | {"cover": "cat.jpg"}
    assert Plan.from_dict(by_hand, example_library.find).cover.picture.path.name == "cat.jpg"


@pytest.mark.skipif(not shutil.which("hugo"), reason="needs Hugo")
def test_hugo_serves_the_cover_as_og_image(command, tmp_path):
    post = tmp_path / "content/birds/index.md"
    files = {
        post: POST,
        tmp_path / "hugo.toml": 'baseURL = "https://example.org/blog/"',
        tmp_path / "layouts/_default/single.html": '{{ template "_internal/opengraph.html" . }}',
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    line = "illustrate", post, "--pictures", EXAMPLES / "pictures", "--cover", "-o", post
    command(*line, "--overwrite")
    written = post.read_text()
    command(*line, "--overwrite")
    assert post.read_text() == written
    subprocess.run(["hugo", "--quiet"], cwd=tmp_path, check=True)
    page = (tmp_path / "public/birds/index.html").read_text()
    [link] = re.findall('og:image" content="https://example.org/blog/(.*?)"', page)
    assert Image.open(tmp_path / "public" / link).size == (1200, 630)

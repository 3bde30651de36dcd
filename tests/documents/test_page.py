import re

import pytest
from PIL import Image

from limner.documents.page import body_html
from limner.documents.reading import existing_picture_bytes, parse_document, read_document
from limner.documents.writing import render


def places(body):
    return [int(number) for number in re.findall(r'<div data-place="(\d+)"></div>', body)]


def test_the_body_has_its_title_and_every_place(document):
    body = body_html(document)
    assert places(body) == [0, 1, 2, 3]
    assert re.search(r'<h1.*>The harbour</h1>\s*<div data-place="0">', body)
    assert re.search(r'early\.</p>\s*<div data-place="1">', body)


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "<a href='javascript:alert(1)'>a</a>",
        "<a href=' DATA:text/html,alert(1)'>a</a>",
        "<svg onload=alert(1)></svg><iframe src=alert></iframe>",
        "<div style='background:url(alert)' class=alert data-place=\"1\"></div>",
    ],
)
def test_markup_never_runs(name, markup):
    body = body_html(parse_document(f"One.\n\n{markup}\n\n<p>Two.</p>".encode(), name))
    assert "alert" not in body
    assert "Two." in body
    assert places(body) == sorted(set(places(body)))


def test_what_templates_enclose_is_shown_and_comments_are_not():
    source = (
        "---\ntitle: Tides\nsecret: 1\n---\nOne.[^a] %%secret%%\n\n:::tip\nMind **this**.\n:::\n\n"
        "{% comment %}\nsecret\n{% endcomment %}\n\n[^a]: A note.\n\n[b]: https://example.org"
    )
    body = body_html(parse_document(source.encode(), "a.md"))
    assert body.startswith("<h1>Tides</h1>")
    assert "<strong>this</strong>" in body
    assert "One.<sup>a</sup>" in body
    assert "A note." in body
    assert "secret" not in body


def test_local_pictures_are_inlined_but_not_for_an_upload(tmp_path, monkeypatch):
    Image.new("RGB", (80, 80)).save(tmp_path / "a b.png")
    (tmp_path / "notes.txt").write_text("private")
    path = tmp_path / "post.md"
    path.write_text(
        "One.\n\n![Gulls](a%20b.png)\n\n![](notes.txt)\n\n![](https://example.org/c.png)"
    )
    monkeypatch.chdir(tmp_path)

    local = read_document(path)
    found = [existing_picture_bytes(local, picture) for picture in local.pictures]
    assert found == [(tmp_path / "a b.png").read_bytes(), None, None]
    assert render(local, [], "a.html").data.count(b'src="data:image/') == 1

    upload = parse_document(path.read_bytes(), str(path))
    assert existing_picture_bytes(upload, upload.pictures[0]) is None
    assert "<img" not in body_html(upload)
    assert "Gulls" in body_html(upload)

import dataclasses
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limner.documents.model import Figure
from limner.documents.outline import tidy
from limner.documents.reading import parse_document, read_document
from limner.documents.writing import WriteOptions, render, write_document
from limner.errors import LimnerError, OutputError

SIGNS = [*"*_`[]()<>&\\#!|~$\"'{}%=:-\n\x00 a1é雪", "{{", "%}", "<b>", "&amp;", "]]", "\ud800"]
awkward_text = st.lists(st.sampled_from(SIGNS), max_size=12).map(lambda s: f"A{''.join(s)}z.")


def prose(document):
    return [(p.text, p.heading, p.section) for p in document.paragraphs]


def again(document, figures=(), name=None, **options):
    name = name or document.name
    return parse_document(render(document, figures, name, **options).data, name)


def test_every_format_reads_the_same(document):
    assert document.title == "The harbour"
    assert prose(document) == [
        ("The café opens early.", "", 0),
        ("Trawlers come in at dawn.", "Boats", 1),
        ("A trawler leaves.", "Boats", 1),
    ]


@pytest.mark.parametrize("page", [False, True])
def test_figures_are_known_again_and_are_not_prose(document, everywhere, picture, page):
    written = again(document, everywhere(document), "a.html" if page else None, page=page)
    assert (written.title, prose(written)) == (document.title, prose(document))
    assert [(p.paragraph, p.limner_id) for p in written.pictures] == [
        (place, picture.id) for place in range(4)
    ]
    assert all("A harbour at dawn" in p.caption for p in written.pictures)
    assert all("CC BY 4.0" in p.caption for p in written.pictures)


def test_figures_at_one_place_keep_their_order(document, picture):
    figures = [Figure(1, picture, caption) for caption in ("First", "Second")]
    assert [p.caption[:5] for p in again(document, figures).pictures] == ["First", "Secon"]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(text=awkward_text)
def test_a_caption_stays_text(document, picture, text):
    bare = dataclasses.replace(picture, creator="", licence=type(picture.licence)())
    written = again(document, [Figure(1, bare, text, text)])
    assert prose(written) == prose(document)
    assert [p.caption for p in written.pictures] == [tidy(text)]
    if document.format != "text":
        assert written.pictures[0].alt == tidy(text)
    if document.format in ("markdown", "html"):
        assert b"{" not in written.data.replace(b"{fig-alt", b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "source", "figure"),
    [
        ("a.md", "# Café\n\nUn café.  \n\n\nDeux thés.", r"\n\n!\[.*\n\n\*.*\*"),
        ("a.txt", "Café\n\nUn café.  \n\n\nDeux thés.", r"\n\n\[Picture: .*\]"),
        ("a.html", "<h1>Café</h1>\n<P>Un café.\n<p>Deux thés.", r"\n<figure.*</figure>"),
    ],
)
def test_without_its_figures_a_text_is_the_input(
    everywhere, name, source, figure, newline, encoding
):
    source = "\ufeff" * (encoding == "utf-16-be") + source.replace("\n", newline)
    document = parse_document(source.encode(encoding), name)
    written = render(document, everywhere(document, "Snow 雪"), name).data.decode(encoding)
    pattern = figure.replace(".*", r"[^\r\n]*").replace(r"\n\n", newline * 2)
    rest, count = re.subn(re.sub(r"^\\n", newline, pattern), "", written)
    assert (rest.encode(encoding), count) == (document.data, 3)
    assert ("雪" in written) == (encoding != "cp1252")


def test_a_glossary_is_replaced_not_repeated(document, entry, everywhere):
    first = again(document, glossary=[entry("trawler", "trawlers"), entry("café")])
    assert (prose(first), first.pictures) == (prose(document), ())
    second = again(first, everywhere(first), glossary=[entry("dawn")])
    assert prose(second) == prose(document)
    assert len(second.pictures) == 4
    for result in (second, again(second)):  # With no new glossary, the old one stays.
        page = render(result, [], "a.html", page=True).data.decode()
        assert (page.count("The meaning of dawn"), page.count("The meaning of")) == (1, 1)
    page = render(second, [], "a.html", page=True, glossary=[entry("café")]).data.decode()
    assert (page.count("The meaning of café"), page.count("The meaning of")) == (1, 1)


@pytest.fixture
def post(tmp_path):
    (tmp_path / "post.md").write_text("# Title\n\nSome prose.\n")
    return read_document(tmp_path / "post.md")


def test_pictures_go_beside_the_output(post, picture, tmp_path):
    write_document(post, [Figure(1, picture, "A harbour")], tmp_path / "new" / "my post (2).md")
    name = "a-harbour-limner-0123456789abcdef.jpg"
    assert (tmp_path / "new" / "my post (2)-pictures" / name).is_file()
    written = read_document(tmp_path / "new" / "my post (2).md")
    assert written.pictures[0].source == f"my%20post%20%282%29-pictures/{name}"


def test_assets_and_url_prefix(post, picture, tmp_path):
    out, assets = tmp_path / "content" / "post.md", tmp_path / "static" / "img"
    write_document(post, [Figure(1, picture)], out, WriteOptions(assets=assets, url_prefix="/img/"))
    name = "picture-limner-0123456789abcdef.jpg"
    assert [path.name for path in assets.iterdir()] == [name]
    assert read_document(out).pictures[0].source == f"/img/{name}"
    write_document(post, [Figure(1, picture)], out, WriteOptions(assets=assets), overwrite=True)
    assert read_document(out).pictures[0].source == f"../static/img/{name}"


def test_an_edited_id_cannot_choose_where_a_picture_goes(post, picture):
    figure = Figure(1, dataclasses.replace(picture, id="/../../x"))
    (path,) = render(post, [figure], "a.md").files
    assert re.fullmatch(r"a-pictures/picture-limner-[0-9a-f]{16}\.jpg", path)


@pytest.mark.parametrize(
    ("out", "place", "options", "message"),
    [
        ("post.md", 1, {}, "exists"),
        ("a.pdf", 1, {}, r"ending in \.md or \.html"),
        ("a.md", 1, {"page": True}, r"must end in \.html"),
        ("a.md", 2, {}, "no paragraph 2"),
        ("a.md", -1, {}, "no paragraph -1"),
        (".", 1, {}, "is a folder"),
    ],
)
def test_a_refusal_writes_nothing(post, picture, tmp_path, out, place, options, message):
    figures, options = [Figure(place, picture)], WriteOptions(**options)
    with pytest.raises(OutputError, match=message):
        write_document(post, figures, tmp_path / out, options, overwrite=out == ".")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [post.data]


def test_a_missing_picture_writes_nothing(post, picture, tmp_path):
    gone = dataclasses.replace(picture, path=tmp_path / "gone.jpg")
    with pytest.raises(LimnerError, match=r"gone\.jpg"):
        write_document(post, [Figure(0, picture), Figure(1, gone)], tmp_path / "out.md")
    assert [path.name for path in tmp_path.iterdir()] == ["post.md"]


def test_a_url_prefix_may_hold_a_template_tag(post, picture):
    options = {"url_prefix": "{{ site.baseurl }}/my images"}
    written = again(post, [Figure(1, picture)], **options)
    assert b"]({{ site.baseurl }}/my%20images/picture-limner-" in written.data
    assert [found.limner_id for found in written.pictures] == [picture.id]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.html"])
@pytest.mark.parametrize(
    "words",
    [
        "Café — it".encode() + b"\x92s \x03here\x81. " + "Thé à Zürich.".encode(),
        # The last character has two codes, and Python would write the other one.
        "猫が庭で眠っています".encode("cp932") + b"\x87\x90.",
    ],
)
def test_odd_bytes_stay_as_they_are(name, words, everywhere):
    paragraph = b"<p>%s</p>" % words if name == "a.html" else words
    document = parse_document(paragraph + b"\n\n" + paragraph, name)
    written = again(document, everywhere(document))
    assert (written.data.count(paragraph), len(written.pictures)) == (2, 3)
    assert prose(written) == prose(document)


def test_embedded_figures_are_known_again(document, everywhere, picture, entry):
    rendered = render(
        document, everywhere(document), document.name, embed=True, glossary=[entry("café")]
    )
    written = parse_document(rendered.data, document.name)
    assert (rendered.files, prose(written)) == ({}, prose(document))
    assert [found.limner_id for found in written.pictures] == [picture.id] * 4
    assert all(found.data for found in written.pictures) == (document.format != "text")

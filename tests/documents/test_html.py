import pytest

from limner.documents.model import Figure
from limner.documents.page import body_html
from limner.documents.reading import parse_document
from limner.documents.writing import render

FIRST, LAST = "The boats come in at dawn with their catch.", "They leave again at dusk."
PROSE = f"<p>{FIRST}</p><p>{LAST}</p>"


def read(source):
    return parse_document(source.encode(), "a.html")


def texts(document):
    return [paragraph.text for paragraph in document.paragraphs]


@pytest.mark.parametrize(
    "page",
    [
        f"<nav><p>Stray</p></nav><main>{PROSE}</main><div><p>Stray</p></div>",
        f"<body><div class='site-menu'><p>Stray</p></div>{PROSE}<footer>Stray</footer></body>",
        f"<div class='has-sidebar'>{PROSE}<div id='sidebar'><p>Stray</p></div></div>",
        f"<article>{PROSE}</article><div id='comments'><article>{'Stray ' * 99}</article></div>",
        f"<div><p>Stray</p><div class='entry-content'>{PROSE}</div></div>",
        f"<script>var a = '<p>Stray</p>'</script><p hidden>Stray</p>{PROSE}<!-- <p>Stray -->",
        f"<!doctype html><title>T</title><p>{FIRST}<p>{LAST}",
        f"<head><title>T</title><body><div>{FIRST}<br><br>\n{LAST}</div>",
        f"<table><tr><td><font>{PROSE}</font></td></tr></table>",
        f"<p>{FIRST}<![if !x]></b></p><pre>code</pre><table><tr><td>1</table><p>{LAST}</p>",
        f"---\ntitle: T\n---\n{{% include top.html %}}\n{PROSE}",
        f"<article><p>{FIRST}</p></article><article><p>{LAST}</p></article>",
    ],
)
def test_only_the_article_is_read(page, everywhere):
    document = read(page)
    assert texts(document) == [FIRST, LAST]
    assert "Stray" not in body_html(document)
    written = read(render(document, everywhere(document), "a.html").data.decode())
    assert texts(written) == [FIRST, LAST]
    assert [picture.paragraph for picture in written.pictures] == [0, 1, 2]


def test_lists_lines_and_headings():
    document = read(
        "<h1>Tides</h1>\n<h2>Why<a class=headerlink href=#w>¶</a></h2>\r\n"
        "<ul><li>Sun &amp;\n<b>moon</b><li>Wind<sup><a href=#n>1</a></sup></ul>"
    )
    (paragraph,) = document.paragraphs
    assert (paragraph.line, paragraph.text, paragraph.heading) == (3, "Sun & moon\nWind", "Why")


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        ("<figure><img src=a.jpg><figcaption>Gulls</figcaption></figure>", [("Gulls", None)]),
        ("<div><img src=a.jpg><p class=wp-caption-text>Gulls</p></div>", [("Gulls", None)]),
        ("<p><a href=b><img src=a.jpg></a></p><p><em>Gulls</em></p>", [("Gulls", None)]),
        ("<img src='data:image/png;base64,YWJj'>", [("", b"abc")]),
        ("<img src=a.png width=16><img class=emoji src=b.png>", []),
    ],
)
def test_existing_pictures(markup, found):
    document = read(f"<p>{FIRST}</p>{markup}<p>{LAST}</p>")
    assert texts(document) == [FIRST, LAST]
    assert [(picture.caption, picture.data) for picture in document.pictures] == found


@pytest.mark.parametrize(
    "top",
    [
        "<!doctype html><meta charset=utf-8><title>Tides</title>",
        "<body><header><h1>A site</h1></header><h1>Tides</h1>",
        "<body><h1>Tides</h1><article>",
        "<article><header><h1>Tides</h1><p>Monday</p></header>",
    ],
)
def test_the_lead_picture_follows_the_title(top, picture):
    document = read(top + PROSE)
    assert document.title == "Tides"
    written = render(document, [Figure(0, picture)], "a.html").data.decode()
    assert written.startswith(f"{top}\n<figure")


def test_a_glossary_card_hangs_on_the_first_use_in_prose(entry):
    source = "<h1>Trawler</h1><p title=trawler><code>trawler</code> Trawlers and a trawler.</p>"
    written = render(read(source), [], "a.html", glossary=[entry("trawler", "trawlers")]).data
    assert b'</code> <span class="limner-term" tabindex="0">Trawlers<span' in written
    assert written.count(b'class="limner-term"') == 1


@pytest.mark.parametrize("charset", ["windows-1251", "KOI8-R", "iso-8859-5", "ibm866"])
def test_a_declared_charset_is_honoured(charset):
    page = f"<meta charset={charset}><p>Я.</p>".encode(charset)
    assert texts(parse_document(page, "a.html")) == ["Я."]


def test_the_title_of_a_drawing_does_not_move_the_lead_picture(picture):
    document = read(f"{PROSE}<svg><title>Chart</title></svg>")
    assert render(document, [Figure(0, picture)], "a.html").data.startswith(b"\n<figure")

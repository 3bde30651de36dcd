import io
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from limner.documents.page import body_html
from limner.documents.reading import Text, open_document, parse_document, read_document
from limner.errors import DocumentError

PIECES = [
    *("One.", "Two:", "\n", "\n\n", "\r", "    ", "# ", "- ", "> ", "```", "---", "*", "|", ":::"),
    *("![a](b.png)", "[^a]", "[^a]: ", "[[", "]]", "{{< a >}}", "{{< /a >}}", "$$", "<A>", "</A>"),
    *("<p>", "</p>", "<div>", "</div>", "<li>", "<table>", "<!--", "<![", "<a '", "<br>", "&"),
]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.md", b"", "is empty"),
        ("a.txt", b" \r\n", "is empty"),
        ("a.md", b"---\ntitle: A\n---\n# A\n", "no paragraphs"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not text"),
        ("a.pdf", b"%PDF", "unsupported"),
        ("a.docx", b"Just text.", "not a Word document"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.txt", b"{\\rtf1\\ansi Some prose.}", "RTF"),
        ("a.md", b"> " * 100 + b"Deep.", "nesting"),
        ("a.html", b"<div>" * 1000, "nesting"),
        ("a.md", b"[" * 100_000, "markup signs"),
        ("a.txt", b"a\n" * 300_000, "lines"),
        ("a.txt", b"a" * 9 * 2**20, "limit of 8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_is_one_line_with_the_name_and_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(DocumentError, match=f"{name}.*{message}") as refusal:
        read_document(tmp_path / name)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(DocumentError, match="No such file"):
        read_document(tmp_path / "gone.md")
    with pytest.raises(DocumentError, match="is a folder"):
        read_document(tmp_path)


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.html", "a.txt"])
@settings(derandomize=True, max_examples=60, deadline=None)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_markup_has_each_place_once(name, pieces):
    try:
        document = parse_document("".join(["Start.\n\n", *pieces]).encode(), name)
    except DocumentError:
        assume(False)
    body = body_html(document)
    places = range(len(document.paragraphs) + 1)
    assert [body.count(f'<div data-place="{n}"></div>') for n in places] == [1] * len(places)


def test_a_document_from_bytes_a_text_or_an_open_file(document, tmp_path):
    (path := tmp_path / document.name).write_bytes(document.data)
    with path.open("rb") as file:
        sources = [document, path, str(path), file, Text(document.data, path.suffix)]
        if document.format != "docx":
            sources.append(Text(document.data.decode(), path.suffix[1:].upper()))
        if document.format != "text":
            sources += [document.data, io.BytesIO(document.data)]
        for source in sources:
            opened = open_document(source)
            assert (opened.format, opened.paragraphs) == (document.format, document.paragraphs)
    assert open_document(io.StringIO("Snow 雪.")).data == "Snow 雪.".encode()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("My secret plan is this.", "limner.Text"),
        ("# Secret\n\nSee notes.md", "limner.Text"),
        ("secret " * 9000, "limner.Text"),
        (None, "not NoneType"),
        (["secret"], "not list"),
        (Text(3), "not int"),
        (Text("Secret.", "pdf"), "format is one of"),
        (Text("Secret.", "docx"), "bytes, not a string"),
    ],
    ids=range(8),
)
def test_a_wrong_source_is_named_but_never_echoed(source, message):
    with pytest.raises(DocumentError, match=message) as refusal:
        open_document(source)
    assert "secret" not in str(refusal.value).lower()


def test_a_text_that_is_given_in_the_wrong_way_is_told_how():
    with pytest.raises(DocumentError, match="If it is HTML, give that as its format"):
        open_document(Text("<p>The boats come in.</p>"))
    with pytest.raises(DocumentError, match="takes indented lines for code"):
        open_document(Text("# Tides\n\n    The boats come in.\n    "))
    with pytest.raises(DocumentError, match="Name a document, not its text"):
        read_document(Path("The boats come in."))


@pytest.mark.parametrize(
    "name",
    [
        *("2026-05-01b-tides.md", "2026-05-01.2.md", "2026-05-01日記.md", "v1.2026.05.01.md"),
        *("post20260501a.md", "2026_05_01_1015.md", "tides-1.5.2026b.md", "1. Mai 2026.md"),
    ],
)
def test_a_date_is_found_in_a_name_whatever_it_is_joined_to(name):
    assert parse_document(b"The boats leave early.", name).date == "2026-05-01"


@pytest.mark.parametrize(
    ("media_type", "format"),
    [("text/html; charset=utf-8", "html"), ("text/markdown", "markdown"), ("text/plain", "text")],
)
def test_a_texts_format_may_be_its_media_type(media_type, format):
    assert open_document(Text("The boats come in.", media_type)).format == format

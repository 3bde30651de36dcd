import random
import re

import pytest

from limner.documents.model import Figure
from limner.documents.page import body_html
from limner.documents.reading import parse_document
from limner.documents.writing import render

IMAGE = re.compile(r"(?s)<!-- wp:image -->.*?<!-- /wp:image -->")


def block(name, inner, settings=""):
    return f"<!-- wp:{name} {settings}-->\n{inner}\n<!-- /wp:{name} -->"


PARAGRAPH = block("paragraph", "<p>The boats leave early.</p>")
BLOCKS = [
    PARAGRAPH,
    block("heading", '<h2 class="wp-block-heading">Boats</h2>'),
    block("list", f"<ul>{block('list-item', '<li>Nets</li>')}</ul>"),
    block("quote", f'<blockquote class="wp-block-quote">{PARAGRAPH}</blockquote>'),
    block("html", "<p>One.</p><p>Two.</p>"),
    block("cover", f"<div><div>{PARAGRAPH}</div></div>", '{"dimRatio":50} '),
    block("group", f"<div>{PARAGRAPH}\n\n{PARAGRAPH}</div>"),
    block("group", f"<div>{PARAGRAPH}</div>", '{"layout":{"type":"flex"}} '),
    block("shortcode", '[gallery ids="1,2"]'),
    "<!-- wp:latest-posts /-->",
]
CLASSIC = """The boats leave <em>early</em>,
before the gulls &amp; terns.

[caption id="attachment_7" align="aligncenter" width="300"]<img src="a.jpg" /> A quay[/caption]

<!--more-->

https://example.org/watch

[box]It is cold [sic].

It is wet.[/box]

[code language="py"]
a = 1

b = 2
[/code]

They return at noon."""


def open_blocks(text):
    """Around each of Limner's."""
    around = []
    for closes, name, rest in re.findall(r"<!-- (/?)wp:(\S+) (.*?)-->", text):
        if name == "image" and not closes:
            yield list(around)
        if closes:
            around.pop()
        elif not rest.endswith("/"):
            around.append(name + rest)


@pytest.mark.parametrize("seed", range(20))
def test_pictures_are_blocks_between_blocks(everywhere, seed):
    chance = random.Random(seed)
    text = "\n\n".join([*chance.choices(BLOCKS, k=5), PARAGRAPH])
    document = parse_document(text.encode(), "a.html")
    written = render(document, everywhere(document), "a.html").data.decode()
    assert all(around in ([], ["group"]) for around in open_blocks(written))
    assert re.sub(r"\s", "", IMAGE.sub("", written)) == re.sub(r"\s", "", text)
    again = parse_document(written.encode(), "a.html")
    assert [p.text for p in again.paragraphs] == [p.text for p in document.paragraphs]
    assert sum(bool(p.limner_id) for p in again.pictures) == len(document.paragraphs) + 1


def test_a_wish_in_a_paragraph_block_gives_way_to_an_image_block(picture):
    text = f"{PARAGRAPH}\n\n{block('paragraph', '<p>[picture: a boat]</p>')}\n\n{PARAGRAPH}"
    figure = Figure(1, picture, "[gallery] -->", "", "a boat")
    written = render(parse_document(text.encode(), "a.html"), [figure], "a.html").data.decode()
    assert IMAGE.sub("*", written) == f"{PARAGRAPH}\n\n*\n\n{PARAGRAPH}"
    assert "&#91;gallery&#93; --&gt;" in written


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_classic_post_has_a_paragraph_between_blank_lines(everywhere, newline):
    text = CLASSIC.replace("\n", newline)
    document = parse_document(text.encode(), "a.html")
    prose = [
        "The boats leave early, before the gulls & terns.",
        *("It is cold [sic].", "It is wet.", "They return at noon."),
    ]
    assert [p.text for p in document.paragraphs] == prose
    assert [(p.paragraph, p.caption) for p in document.pictures] == [(1, "A quay")]
    assert "<p>They return at noon.</p>" in body_html(document)

    written = render(document, everywhere(document), "a.html").data.decode()
    own = r'\[caption align="aligncenter".*?\[/caption\]'
    assert "wp:" not in written
    assert f"[sic].{newline * 2}It is wet.[/box]" in written
    assert re.sub(rf"^{own}{newline * 2}|{newline * 2}{own}", "", written) == text
    assert [p.text for p in parse_document(written.encode(), "a.html").paragraphs] == prose


def test_in_a_whole_page_a_blank_line_ends_nothing():
    assert len(parse_document(b"<body>One.\n\nTwo.</body>", "a.html").paragraphs) == 1

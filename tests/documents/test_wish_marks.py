import io
import random
import re

import docx
import pytest

from limner.documents.model import Figure
from limner.documents.reading import parse_document
from limner.documents.writing import render

WISH = "<!-- picture: two dogs -->"
ONE, TWO = "The lake is cold in May.", "The dogs do not mind."


def grant(document, picture, name=None):
    figures = [Figure(w.paragraph, picture, "", "Dogs", w.phrase) for w in document.wishes]
    return render(document, figures, name or document.name).data


def shape(data):
    """With each figure as an asterisk."""
    figure = r"!\[Dogs\]\S+\s+\*By Port.*\*|<figure.*?</figure>|\[Picture: By.*\]"
    return re.sub(figure, "*", data.decode())


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.md", f"{ONE}\n\n## B\n\n{WISH}\n\n{TWO}", f"{ONE}\n\n## B\n\n{WISH}\n\n*\n\n{TWO}"),
        ("a.md", f"{ONE}\n{WISH}\n{TWO}", f"{ONE}\n{WISH}\n\n*\n\n{TWO}"),
        ("a.md", f"{WISH}\n\n{ONE}", f"{WISH}\n\n*\n\n{ONE}"),
        ("a.md", f"{ONE} {WISH} So.\n\n{TWO}", f"{ONE} {WISH} So.\n\n*\n\n{TWO}"),
        ("a.md", f"- {ONE}\n{WISH}\n- {TWO}", f"- {ONE}\n{WISH}\n- {TWO}\n\n*"),
        ("a.md", f"{ONE}\n\n:::tip\n{WISH}\nA\n:::", f"{ONE}\n\n:::tip\n{WISH}\nA\n:::\n\n*"),
        ("a.md", f"{ONE}\n\n[picture: two dogs]\n\n{TWO}", f"{ONE}\n\n*\n\n{TWO}"),
        ("a.html", f"<p>{ONE}</p><h2>B</h2>{WISH}<p>B.", f"<p>{ONE}</p><h2>B</h2>{WISH}\n*<p>B."),
        ("a.html", f"<p>{ONE} {WISH} So.</p>", f"<p>{ONE} {WISH} So.</p>\n*"),
        ("a.html", f"<p>{ONE}</p>\n<p>[picture: two dogs]</p>", f"<p>{ONE}</p>\n*"),
        ("a.txt", f"{ONE}\n\n[Picture:two dogs ]\n\n{TWO}", f"{ONE}\n\n*\n\n{TWO}"),
        ("a.txt", f"{ONE}\n[picture: two dogs]\n{TWO}", f"{ONE}\n*\n{TWO}"),
    ],
)
def test_a_wish_is_filled_where_it_stands_and_only_once(picture, name, before, after):
    document = parse_document(before.encode(), name)
    assert [wish.phrase for wish in document.wishes] == ["two dogs"]
    assert not any("two dogs" in paragraph.text for paragraph in document.paragraphs)
    written = grant(document, picture)
    assert shape(written) == after
    assert parse_document(written, name).wishes == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"`{WISH}`\n\n```\n{WISH}\n```\n\nSay [picture: dogs] here."),
        ("a.md", f"{{% comment %}}\n{WISH}\n{{% endcomment %}}\n\n<div hidden>\n{WISH}\n</div>"),
        ("a.md", f"{WISH}\n![Mine](dogs.jpg)"),
        ("a.html", f"<div hidden>{WISH}</div><script>{WISH}</script><!-- picture: -->"),
    ],
)
def test_code_hidden_text_and_what_has_its_picture_are_not_wishes(name, text):
    assert parse_document(f"{ONE}\n\n{text}".encode(), name).wishes == ()


def test_in_word_the_picture_replaces_its_wish(picture, saved):
    package = docx.Document()
    for text in ONE, "[picture: two dogs]", "[picture: a cat]", TWO:
        package.add_paragraph().add_run(text).bold = "[" in text
    document = parse_document(saved(package), "a.docx")
    written = render(document, [Figure(1, picture, "", "Dogs", "two dogs")], "a.docx").data
    texts = [paragraph.text for paragraph in docx.Document(io.BytesIO(written)).paragraphs]
    assert texts[:2] + texts[3:] == [ONE, "", "[picture: a cat]", TWO]
    assert [wish.phrase for wish in parse_document(written, "a.docx").wishes] == ["a cat"]
    page = grant(document, picture, "a.html").decode()
    assert "[picture" not in page
    assert page.index(ONE) < page.index("<figure") < page.rindex("<figure") < page.index(TWO)


def test_a_picture_that_was_moved_still_replaces_its_wish(picture):
    document = parse_document(f"{ONE}\n\n[picture: two dogs]\n\n{TWO}".encode(), "a.txt")
    written = render(document, [Figure(2, picture, "", "Dogs", "two dogs")], "a.txt").data
    assert shape(written).split() == f"{ONE} {TWO} *".split()


@pytest.mark.parametrize("seed", range(25))
def test_filling_every_wish_leaves_none_and_the_prose_as_it_was(picture, seed):
    chance = random.Random(seed)
    parts = [ONE, "See:", "## Dogs", "- a\n- b", "> So.", "```\nx\n```", "[picture: a cat]", WISH]
    newline = chance.choice(["\n", "\r\n"])
    text = "\n\n".join([TWO, *chance.choices([*parts, WISH], k=8)]).replace("\n", newline)
    document = parse_document(text.encode(), "a.md")
    again = parse_document(grant(document, picture), "a.md")
    assert len(again.pictures) == text.count("picture:")
    assert again.wishes == ()
    assert [p.text for p in again.paragraphs] == [p.text for p in document.paragraphs]

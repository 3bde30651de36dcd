import textwrap

import pytest

from limner.documents.reading import parse_document
from limner.documents.writing import render

PARAGRAPHS = [
    "The boats come in at dawn with their catch, and the gulls follow them all the way from the"
    " point to the quay, where the buyers have been waiting since long before it was light. So.",
    "By noon the market has been hosed down and the crews have gone home to sleep through the"
    " afternoon, leaving the harbour to the visitors and to the cats that live on the slips. Yes.",
]


@pytest.mark.parametrize(
    "body",
    [
        "\n\n".join(PARAGRAPHS),
        "\n".join(PARAGRAPHS),
        "\n \t\n\n".join(textwrap.fill(text, 60) for text in PARAGRAPHS),
        "\n".join(textwrap.fill(text, 60, initial_indent="   ") for text in PARAGRAPHS),
    ],
)
@pytest.mark.parametrize("top", ["Harbour\n\n", "Harbour\n=======\n", "Harbour\n"])
def test_paragraphs_however_they_are_typed(top, body, everywhere):
    document = parse_document((top + body).encode(), "a.txt")
    written = parse_document(render(document, everywhere(document), "a.txt").data, "a.txt")
    for found in (document, written):
        assert (found.title, [p.text for p in found.paragraphs]) == ("Harbour", PARAGRAPHS)


@pytest.mark.parametrize(
    ("source", "texts"),
    [
        ("gulls", ["gulls"]),
        ("Bring these.\n\n- a rope\n- a knife", ["Bring these.", "a rope\na knife"]),
        ("One.\n\n* * *\n\n[Illustration: A GULL]\n\nTwo.", ["One.", "Two."]),
    ],
)
def test_small_texts(source, texts):
    assert [p.text for p in parse_document(source.encode(), "a.txt").paragraphs] == texts


@pytest.mark.parametrize(
    ("line", "heading"), [("By Dana Whitlock, Staff Reporter", ""), ("By the sea", "By the sea")]
)
def test_a_byline_is_no_heading_and_stays_above_the_lead_picture(line, heading):
    text = f"The harbour\n\n{line}\n\n{PARAGRAPHS[0]}"
    document = parse_document(text.encode(), "a.txt")
    assert document.paragraphs[0].heading == heading
    assert (line in text[: document.anchors.places[0]]) == (not heading)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_date_below_the_byline_is_the_texts_date_and_no_paragraph(gap):
    prose = "\n\n".join(PARAGRAPHS)
    text = f"The harbour\n\nBy Priya Nair, Health Correspondent{gap}8 January 2027\n\n{prose}"
    document = parse_document(text.encode(), "a.txt")
    assert [each.text for each in document.paragraphs] == list(PARAGRAPHS)
    assert document.date == "2027-01-08"

import random
import re

import pytest

from limner import Picture, Plan, Text
from limner.documents.model import Figure
from limner.documents.reading import parse_document
from limner.documents.writing import render

BOATS = "## Boats\n\nThey leave early:\n\n- trawlers\n- skiffs"
OTHERS = [
    "## Agenda\n\n- Boats\n- Nets",
    "## Nets\n\n- They tear\n\n![](nets.jpg)",
    "## Code\n\nLike so.\n\n```\n---\n```",
    "## Too much\n\n" + "- Another long point about the harbour\n" * 14,
    "# Part two\n\nThe sea",
]
DECKS = {
    "a.md": ("---\nmarp: true\n---\n\n# The harbour\n\nA talk by Ann", "\n\n---\n\n"),
    "slides.md": ("# The harbour\n\nA talk by Ann", "\n\n---\n\n"),
    "a.qmd": ("---\ntitle: The harbour\nformat:\n  revealjs:\n    theme: sky\n---", "\n\n"),
}
FIGURE = r"\n\n(!\[.*-limner-.*(\n\n<!-- _footer.*)?|<img .*\n<p .*)"


def deck(name, slides):
    opening, gap = DECKS[name]
    return gap.join([opening, *slides])


def illustrated(document, picture, alt="Boats"):
    first = {p.section: p.number for p in reversed(document.paragraphs)}
    figures = [Figure(first[slide], picture, "", alt) for slide in document.free_slides]
    return render(document, figures, document.name).data.decode()


@pytest.mark.parametrize("name", DECKS)
@pytest.mark.parametrize("seed", range(6))
def test_only_slides_with_a_subject_and_room_take_a_picture_at_their_end(picture, name, seed):
    text = deck(name, random.Random(seed).sample([BOATS, BOATS, *OTHERS], 7))
    document = parse_document(text.encode(), name)
    assert {p.heading for p in document.paragraphs if p.section in document.free_slides} == {
        "Boats"
    }
    written = illustrated(document, picture)
    assert len(re.findall(f"- skiffs{FIGURE}", written)) == 2
    assert re.sub(FIGURE, "", written) == text
    again = parse_document(written.encode(), name)
    assert again.free_slides == set()
    assert [p.text for p in again.paragraphs] == [p.text for p in document.paragraphs]


def test_a_picture_stands_above_the_speakers_notes(picture):
    text = deck("slides.md", [f"{BOATS}\nNote: Mention the tide."])
    written = illustrated(parse_document(text.encode(), "slides.md"), picture)
    assert written.index("skiffs") < written.index("r-stretch") < written.index("\n\nNote:")


def test_alt_text_gives_marp_no_commands(picture):
    document = parse_document(deck("a.md", [BOATS]).encode(), "a.md")
    label = re.search(r"!\[(.*)\]\(a-", illustrated(document, picture, "A sepia boat] left"))[1]
    assert label.split() == [
        "bg",
        "right:40%",
        "contain",
        "A",
        "\u2060sepia",
        "boat)",
        "\u2060left",
    ]


@pytest.mark.parametrize("name", ["a.md", "a.qmd", "water-slides-in-june.md"])
def test_an_article_with_rules_is_not_a_deck(name):
    text = f"---\nformat: html\n---\n{BOATS}\n\n---\n\n{BOATS}\n\n---\n\nNote: it rains."
    assert parse_document(text.encode(), name).free_slides is None


@pytest.mark.parametrize(
    ("setting", "slide", "credit"),
    [
        ('footer: "Tides 101"', "", '<!-- _footer: "Tides 101 · By Ann" -->'),
        ("paginate: true", "", '<!-- _footer: "By Ann" -->'),
        ("footer: Tides 101", "\n\n<!-- footer: Part 2 -->", "*By Ann*"),
    ],
)
def test_a_credit_joins_marps_footer_unless_slides_set_their_own(picture, setting, slide, credit):
    text = deck("a.md", [BOATS + slide]).replace("marp: true", f"marp: true\n{setting}")
    own = Picture(picture.id, picture.path, creator="Ann")
    assert credit in illustrated(parse_document(text.encode(), "a.md"), own).splitlines()


def test_a_place_in_a_deck_is_named_by_its_slide(picture):
    plan = Plan.of(Text(deck("a.md", [BOATS])))
    assert re.fullmatch(r"On the slide “Boats” \(line \d+\)", plan.place_of(plan.add(2, picture)))


@pytest.mark.parametrize(
    "title",
    ["Learning outcomes", "Summary", "Key takeaways", "Quiz 2", "Reading for next week", "Recap:"],
)
def test_a_slide_about_the_lecture_itself_takes_no_picture(title):
    slides = [f"## {title}\n\n- Boats", "## A summary of tides\n\n- They turn"]
    assert parse_document(deck("a.md", slides).encode(), "a.md").free_slides == {2}


@pytest.mark.parametrize(
    ("caption", "creator", "shown"),
    [
        ("Boats", "Ann", '<!-- _footer: "Tides 101 · Boats. By Ann" -->'),
        ("Boats " * 8, "Ann", '<!-- _footer: "Tides 101 · By Ann" -->'),
        ("Boats", "A" * 45, f'<!-- _footer: "By {"A" * 45}" -->'),
        ("Boats", "A" * 60, f"*By {'A' * 60}*"),
    ],
)
def test_a_footer_of_one_line_never_cuts_off_a_credit(picture, caption, creator, shown):
    settings = "marp: true\ntheme: gaia\nfooter: Tides 101"
    document = parse_document(
        deck("a.md", [BOATS]).replace("marp: true", settings).encode(), "a.md"
    )
    figure = Figure(2, Picture(picture.id, picture.path, creator=creator), caption)
    assert render(document, [figure], "a.md").data.decode().splitlines()[-1] == shown


@pytest.mark.parametrize(("theme", "free"), [("default", {1}), ("gaia", set()), ("uncover", set())])
def test_a_theme_with_larger_type_leaves_less_room(theme, free):
    text = deck(
        "a.md", ["## Boats\n\n" + "- They leave the harbour before the dawn\n" * 4 + "- Or not"]
    )
    text = text.replace("marp: true", f"marp: true\ntheme: {theme}")
    assert parse_document(text.encode(), "a.md").free_slides == free

"""A deck as a text: each slide is one paragraph, with its title and its speaker's notes."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from limner.documents import names
from limner.documents.glossary import HEADING
from limner.documents.model import Anchors, ExistingPicture, Paragraph, Wish
from limner.documents.office import Xml
from limner.documents.outline import SIGNPOST, Outline, tidy
from limner.documents.pptx.room import room_on
from limner.documents.pptx.shapes import find, is_on, setting, tag
from limner.documents.pptx.slides import LEGEND_PREFIX, POWERPOINT, Deck, Slide
from limner.documents.pptx.wishes import wishes_on
from limner.documents.wishes import bracketed

_FEW_WORDS = 30
_TITLE_LAYOUT = re.compile(r"(?i)title slide|section (header|title)|^(cover|divider|title)$")
_EXHIBITS = ("chart", "chartex", "diagram", "ole")


def read(data: bytes, path: PurePath) -> Outline:
    with POWERPOINT.reporting_damage():
        return _outline(Deck(data))


def _outline(deck: Deck) -> Outline:
    paragraphs: list[Paragraph] = []
    pictures: list[ExistingPicture] = []
    wishes: list[Wish] = []
    free, glossed = set[int](), set[str]()
    titles = {slide.title.casefold() for slide in deck.slides}
    opening = next((slide for slide in deck.slides[:1] if _is_opening(slide)), None)
    for slide in deck.slides:
        lines = [line.text for frame in slide.bodies for line in frame.lines]
        if slide.title == HEADING:
            glossed |= {line.partition(":")[0].casefold() for line in lines if ":" in line}
            continue
        rows = [", ".join(filter(None, row)) for table in slide.tables for row in table]
        parts = [slide.title, *lines, *rows, *(line.text for line in slide.spoken)]
        text = "\n".join(part for part in parts if part and not bracketed(part))
        is_signpost = slide is opening or _is_divider(slide) or _is_agenda(slide, lines, titles)
        if any(map(str.isalnum, text)) and not is_signpost:
            number = slide.number
            paragraphs.append(Paragraph(len(paragraphs) + 1, number, text, slide.title, number))
            if not _is_pictured(slide) and room_on(slide):
                free.add(number)
        pictures += _pictures(slide, len(paragraphs))
        wishes += wishes_on(slide, len(paragraphs))
    places = (opening.number if opening else 0, *(each.section for each in paragraphs))
    return Outline(
        opening.title if opening else "",
        tuple(paragraphs),
        tuple(pictures),
        Anchors(places, kept_words=frozenset(glossed)),
        free_slides=frozenset(free),
        wishes=tuple(wishes),
    )


def _has_few_words(slide: Slide) -> bool:
    return sum(len(line.text.split()) for f in slide.bodies for line in f.lines) <= _FEW_WORDS


def _has_list(slide: Slide) -> bool:
    return any(line.is_listed for frame in slide.bodies for line in frame.lines)


def _is_opening(slide: Slide) -> bool:
    """Many a title slide is made of text boxes, on any layout."""
    has_content = _has_list(slide) or any(shape.role == "pic" for shape in slide.shapes)
    return _is_divider(slide) or (_has_few_words(slide) and not has_content)


def _is_divider(slide: Slide) -> bool:
    """A title slide or a section's. Some writers put a whole talk on the first layout there is."""
    layout = slide.design.element
    return _has_few_words(slide) and (
        any(shape.role == "ctrTitle" for shape in slide.shapes)
        or layout.get("type") == "secHead"
        or (not _has_list(slide) and bool(_TITLE_LAYOUT.search(_name_of(slide))))
    )


def _name_of(slide: Slide) -> str:
    return setting([find(slide.design.element, "p:cSld")], "name")


def _is_agenda(slide: Slide, lines: list[str], titles: set[str]) -> bool:
    """By its title, or by listing those of other slides. Closing slides are of its kind."""
    listed = sum(line.casefold().lstrip("0123456789.) ") in titles for line in lines)
    return bool(SIGNPOST.fullmatch(slide.title)) or listed >= max(2, 0.6 * len(lines))


def _is_pictured(slide: Slide) -> bool:
    """A chart or a diagram is its picture too, and so is a photo behind this slide alone."""
    kinds = (setting([find(s.element, "*/a:graphicData")], "uri") for s in slide.shapes)
    return (
        bool(slide.pictures)
        or any(kind.rpartition("/")[2] in _EXHIBITS for kind in kinds)
        or any(tag(shape.element) == "cxnSp" and _joins(shape.element) for shape in slide.shapes)
        or find(slide.element, "p:cSld/p:bg/p:bgPr/a:blipFill") is not None
    )


def _joins(connector: Xml) -> bool:
    return find(connector, "*/*/a:endCxn") is not None


def _pictures(slide: Slide, paragraph: int) -> Iterator[ExistingPicture]:
    legends = {each.shape.labels.get("name"): each.lines[0].text for each in slide.texts}
    for shape in slide.pictures:
        name, part = shape.labels.get("name", ""), slide.image_part(shape)
        marks = shape.element.iter("{*}decorative")
        yield ExistingPicture(
            paragraph,
            legends.get(LEGEND_PREFIX + name, ""),
            tidy(shape.labels.get("descr", "")),
            name,
            names.limner_id(name),
            part.blob if part else None,
            any(is_on(mark.get("val")) for mark in marks),
        )

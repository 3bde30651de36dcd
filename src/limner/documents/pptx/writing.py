"""PowerPoint decks. Pictures become new shapes, and only the text that makes room is changed."""

import io
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import batched
from typing import TYPE_CHECKING, Any

from pptx.oxml.xmlchemy import OxmlElement

from limner.documents.glossary import HEADING
from limner.documents.model import Document
from limner.documents.pptx.drawing import Words, draw_figure, draw_text, in_emu, text_height
from limner.documents.pptx.room import Reframing, Room, content_area, room_on
from limner.documents.pptx.shapes import FOOTERS, TITLES, find
from limner.documents.pptx.slides import POWERPOINT, Deck, Slide
from limner.documents.pptx.wishes import remove_wishes
from limner.pictures.wording import shorten

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure

_ENTRIES_A_SLIDE = 3
_LONGEST_DEFINITION = 140


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    with POWERPOINT.reporting_damage():
        deck = Deck(document.data)
        remove_wishes(deck, document.anchors.removed)
        slides, adder = {slide.number: slide for slide in deck.slides}, _SlideAdder(deck)
        pictured: set[int] = set()
        for figure in figures:
            number = document.anchors.places[figure.place]
            slide = replace(slides[number]) if number else None  # As it is by now.
            room = room_on(slide) if slide else None
            # A title slide keeps its design, and a text is narrowed only once.
            if room and not room.placeholder and (not figure.place or number in pictured):
                room = None
            if not (slide and room):
                slide = adder.new_slide(slide.title if slide else "", after=number)
                room = room_on(slide) or Room([content_area(slide)])
            if room.text:
                _reframe(room.text)
            draw_figure(slide, figure, room.boxes, room.placeholder)
            pictured.add(number)
        for entries in batched(glossary, _ENTRIES_A_SLIDE, strict=False):
            _draw_entries(adder.new_slide(HEADING), entries)
        saved = io.BytesIO()
        deck.package.save(saved)
    return saved.getvalue()


def _reframe(change: Reframing) -> None:
    element = change.frame.shape.element
    element.x, element.y, element.cx, element.cy = in_emu(change.box)
    if change.scale != change.frame.scale:
        settings = find(element, "p:txBody/a:bodyPr")
        if (fitting := find(settings, "a:normAutofit")) is None:
            fitting = OxmlElement("a:normAutofit")
            settings.insert_element_before(fitting, "a:scene3d", "a:sp3d", "a:flatTx", "a:extLst")
        fitting.set("fontScale", str(round(change.scale * 100_000)))


class _SlideAdder:
    """Adds slides: for a glossary, and for a picture that is wanted on a full slide."""

    def __init__(self, deck: Deck) -> None:
        self._deck, self._list = deck, deck.package.element.get_or_add_sldIdLst()
        self._last = dict(enumerate(self._list, 1))  # By slide number, the last that follows it.
        # Many programs put a deck's colours on each slide's text, and not on the master.
        self._model = max(
            deck.slides[1:] or deck.slides, key=lambda s: bool(s.heading and s.bodies)
        )

    def new_slide(self, title: str, after: int | None = None) -> Slide:
        """By default at the end."""
        added = self._deck.package.slides.add_slide(min(self._layouts(), key=self._crowding))
        background = find(self._model.element, "p:cSld/p:bg")
        if background is not None and find(background, "*/a:blipFill") is None:
            find(added.element, "p:cSld").insert(0, deepcopy(background))
        for shape in list(added.placeholders):
            if title and shape == added.shapes.title:
                shape.text_frame.text = title
                self._restyle_title(find(shape.element, "p:txBody/a:p"))
            else:
                shape.element.getparent().remove(shape.element)
        entry = self._list[-1]
        if after is not None:
            before = self._last.get(after)
            self._list.insert(0 if before is None else self._list.index(before) + 1, entry)
            self._last[after] = entry
        self._join_section(entry)
        slide = replace(self._deck.slide(added, 0), model=self._model)
        if title and not slide.heading:
            band = content_area(slide)._replace(top=0.05 * slide.page.height)
            words = [Words([(title, "")], 28)]
            draw_text(
                slide,
                "Title",
                band._replace(bottom=band.top + text_height(words, band.width)),
                words,
            )
        return replace(slide)

    def _restyle_title(self, paragraph: Any) -> None:
        heading = self._model.heading
        for holder, path in (paragraph, "a:pPr"), (find(paragraph, "a:r"), "a:r/a:rPr"):
            if heading and (settings := find(heading.lines[0].element, path)) is not None:
                holder.insert(0, copy := deepcopy(settings))
                for linked in copy.xpath("*[descendant-or-self::*/@r:*]"):  # To another part.
                    copy.remove(linked)

    def _layouts(self) -> Any:
        return self._model.part.slide_layout.slide_master.slide_layouts

    def _crowding(self, layout: Any) -> tuple[bool, bool, int]:
        """Least for a layout with only a title."""
        roles = [s.role for s in self._deck.design(layout).placeholders if s.role not in FOOTERS]
        is_divider = layout.element.get("type") in ("title", "secHead")
        return is_divider, not set(roles) & set(TITLES), len(roles)

    def _join_section(self, entry: Any) -> None:
        """In a deck with sections, every slide must be in one."""
        before = entry.getprevious()
        neighbour = entry.getnext() if before is None else before
        for listed in self._deck.package.element.xpath("p:extLst//*[local-name()='sldId']"):
            if listed.get("id") == neighbour.get("id"):
                (new := deepcopy(listed)).set("id", entry.get("id"))
                (listed.addprevious if before is None else listed.addnext)(new)


def _draw_entries(slide: Slide, entries: Sequence[PreparedEntry]) -> None:
    """Side by side, each with its pictures below its words."""
    room, gap = room_on(slide), 0.02 * slide.page.width
    area = max(room.boxes, key=lambda box: box.area) if room else content_area(slide)
    width = (area.width + gap) / _ENTRIES_A_SLIDE - gap
    lines = [f"{e.word}: {shorten(e.definition, _LONGEST_DEFINITION)}" for e in entries]
    words = [[Words([(line, "")], 14)] for line in lines]
    edge = area.top + min(max(text_height(each, width) for each in words), area.height / 2)
    for index, entry in enumerate(entries):
        left = area.left + index * (width + gap)
        column = area._replace(left=left, right=left + width)
        draw_text(slide, "Glossary entry", column._replace(bottom=edge), words[index])
        if entry.figure:
            draw_figure(slide, entry.figure, [column._replace(top=edge + gap / 2)])

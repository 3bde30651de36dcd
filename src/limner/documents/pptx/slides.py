"""Opening a deck within limits, and what an audience sees of each slide."""

import io
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from typing import Any

import pptx

from limner.documents import limits, names
from limner.documents.office import OfficeKind, Xml
from limner.documents.pptx.boxes import Box
from limner.documents.pptx.design import TREE, Design, Master, shows_art
from limner.documents.pptx.frames import Frame
from limner.documents.pptx.shapes import (
    FOOTERS,
    NAMESPACES,
    TITLES,
    Shape,
    fill_in,
    find,
    first,
    role_of,
    setting,
    shapes_in,
    tag,
)
from limner.documents.pptx.text import Line, is_legible, lines_in
from limner.documents.wishes import bracketed

POWERPOINT = OfficeKind("PowerPoint presentation", ".pptx")
MOST_SLIDES = 2_000
MOST_SHAPES = 200_000  # Those of a layout count again for each slide that has it.
LEGEND_PREFIX = "Caption of "  # And its picture's name.

_COVERED = 0.9
_MOST_COVERS = 100  # Each text is compared with so many of the largest filled shapes.
_LARGEST_LOGO = 0.03  # Of the slide's area.
_LONGEST_TITLE = 100


class Deck:
    def __init__(self, data: bytes) -> None:
        POWERPOINT.check(data)
        self.package: Any = pptx.Presentation(io.BytesIO(data))
        limits.check(len(self.package.slides), MOST_SLIDES, "slides")
        self.page = Box(0, 0, self.package.slide_width or 0, self.package.slide_height or 0)
        self._masters: dict[Any, Master] = {}
        self._designs: dict[Any, Design] = {}
        every = [self.slide(each, number) for number, each in enumerate(self.package.slides, 1)]
        owned = [s.part for s in every] + [s.notes.part for s in every if s.notes is not None]
        if not self.page.area or len(set(owned)) < len(owned):
            raise ValueError("it has no size, or slides that share a part")
        count = sum(len(s.design.art) + len(s.design.placeholders) + len(s.drawn) for s in every)
        limits.check(count, MOST_SHAPES, "shapes")
        self.slides = [each for each in every if each.element.get("show") not in ("0", "false")]
        uses = Counter(s.image_part(shape) for s in self.slides for shape in s.pictures)
        limits.check_repeats(sum(len(part.blob) * (n - 1) for part, n in uses.items() if part))

    def design(self, layout: Any) -> Design:
        if layout.part not in self._designs:
            master = layout.slide_master
            if master.part not in self._masters:
                self._masters[master.part] = Master(master)
            self._designs[layout.part] = Design(layout, self._masters[master.part])
        return self._designs[layout.part]

    def slide(self, slide: Any, number: int) -> Slide:
        notes = slide.notes_slide if slide.has_notes_slide else None
        design = self.design(slide.slide_layout)
        return Slide(number, slide.element, slide.part, notes, design, self.page)


@dataclass(frozen=True, eq=False)
class Slide:
    number: int  # From 1, as PowerPoint counts them: with the hidden ones.
    element: Xml
    part: Any
    notes: Any
    design: Design
    page: Box
    model: Slide | None = None  # For a new slide, the one whose text it is to look like.

    @cached_property
    def drawn(self) -> list[Shape]:
        return list(shapes_in(find(self.element, TREE), self.design.bases_of))

    @cached_property
    def shapes(self) -> list[Shape]:
        """Without those that lie beside the slide."""
        return [each for each in self.drawn if (each.box.grown(1) & self.page).area]

    @property
    def art(self) -> list[Shape]:
        return self.design.art if shows_art(self.element) else []

    @cached_property
    def background(self) -> Xml:
        sheets = [self.element, self.design.element, self.design.master.element]
        found = first(sheets, "p:cSld/p:bg/*")
        return fill_in([found]) if tag(found) == "bgPr" else found

    @cached_property
    def frames(self) -> list[Frame]:
        """Every shape that has text, seen or not."""
        frames = (Frame(shape, self.lines_of(shape)) for shape in self.shapes)
        return [frame for frame in frames if any(line.text for line in frame.lines)]

    def lines_of(self, shape: Shape) -> list[Line]:
        styles = [
            *shape.inherited("p:txBody/a:lstStyle"),
            self.design.master.text_styles(shape.role),
        ]
        return lines_in(find(shape.element, "p:txBody"), styles)

    @cached_property
    def _layers(self) -> dict[Shape, int]:
        return {shape: layer for layer, shape in enumerate((*self.art, *self.shapes))}

    @cached_property
    def _filled(self) -> list[Shape]:
        filled = (s for s in self._layers if s.fill is not None or s.image is not None)
        return nlargest(_MOST_COVERS, filled, key=lambda shape: shape.box.area)

    def covers_of(self, shape: Shape) -> list[Box]:
        """The opaque rectangles in front of it."""
        return [
            other.box
            for other in self._filled
            if self._layers[other] > self._layers[shape] and (other.box & shape.box).area
            if self.design.master.colour(other.fill) and find(other.fill, "*/a:alpha") is None
            if setting(other.inherited("p:spPr/a:prstGeom"), "prst") in ("rect", "roundRect")
        ]

    def _paper(self, shape: Shape) -> str:
        """The plain colour behind its text, if there is one."""
        layer = self._layers[shape]
        behind = [s for s in self._filled if self._layers[s] <= layer and (s.box & shape.box).area]
        if not behind:
            return (
                "FFFFFF" if self.background is None else self.design.master.colour(self.background)
            )
        nearest = max(behind, key=self._layers.__getitem__)
        is_whole = shape.box.share_in(nearest.box) >= _COVERED
        return self.design.master.colour(nearest.fill) if is_whole else ""

    def _legible(self, lines: list[Line], paper: str) -> list[Line]:
        colour = self.design.master.colour
        kept = (
            replace(line, runs=runs)
            for line in lines
            if (
                runs := [
                    r for r in line.runs if is_legible(r) and colour(r.fill) != (paper or None)
                ]
            )
        )
        return [line for line in kept if line.text]

    @cached_property
    def texts(self) -> list[Frame]:
        """What can be read, from the top down, without footers."""
        seen = (
            Frame(shape, self._legible(frame.lines, self._paper(shape)))
            for frame in self.frames
            if (shape := frame.shape).role not in FOOTERS and not self.is_covered(shape)
        )
        return sorted((frame for frame in seen if frame.lines), key=lambda f: f.shape.box[1::-1])

    def is_covered(self, shape: Shape) -> bool:
        return any(shape.box.share_in(cover) >= _COVERED for cover in self.covers_of(shape))

    @cached_property
    def heading(self) -> Frame | None:
        """The title's placeholder; or else one short line at the top, in the largest type."""
        if titled := next((each for each in self.texts if each.shape.role in TITLES), None):
            return titled
        if not self.texts or len((top := self.texts[0]).lines) > 1 or top.shape.role:
            return None
        largest = max(line.points for each in self.texts for line in each.lines)
        is_short = len(words := top.lines[0].text) <= _LONGEST_TITLE and not bracketed(words)
        return top if is_short and top.lines[0].points == largest else None

    @property
    def title(self) -> str:
        return " ".join(line.text for line in self.heading.lines) if self.heading else ""

    @cached_property
    def bodies(self) -> list[Frame]:
        others = (each for each in self.texts if each is not self.heading)
        return [f for f in others if not f.shape.labels.get("name", "").startswith(LEGEND_PREFIX)]

    @cached_property
    def tables(self) -> list[list[list[str]]]:
        def words(cell: Xml) -> str:
            lines = self._legible(lines_in(find(cell, "a:txBody"), []), "")
            is_merged_away = setting([cell], "hMerge") or setting([cell], "vMerge")
            return "" if is_merged_away in ("1", "true") else " ".join(line.text for line in lines)

        return [
            [[words(cell) for cell in row.iterfind("a:tc", NAMESPACES)] for row in rows]
            for shape in self.shapes
            if (rows := shape.element.findall("*/*/a:tbl/a:tr", NAMESPACES))
            if not self.is_covered(shape)
        ]

    @cached_property
    def spoken(self) -> list[Line]:
        """The speaker's notes."""
        shapes = shapes_in(find(self.notes.element, TREE)) if self.notes is not None else ()
        bodies = (find(s.element, "p:txBody") for s in shapes if role_of(s.element) == "body")
        return [line for body in bodies for line in lines_in(body, []) if line.text]

    @cached_property
    def pictures(self) -> list[Shape]:
        """Without logos and icons."""
        return [
            shape
            for shape in self.shapes
            if shape.image is not None
            if shape.box.area > _LARGEST_LOGO * self.page.area
            or names.limner_id(shape.labels.get("name", ""))
        ]

    def image_part(self, shape: Shape) -> Any:
        """None for a picture that is only linked."""
        link = self.part.rels.get(shape.image.get(f"{{{NAMESPACES['r']}}}embed"))
        return None if link is None or link.is_external else link.target_part

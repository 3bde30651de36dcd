"""Where on a slide a picture can stand without touching anything."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

from limner.documents.office import Xml
from limner.documents.pptx.boxes import Box, free_boxes
from limner.documents.pptx.frames import Frame
from limner.documents.pptx.shapes import FOOTERS, NAMESPACES, TITLES, Shape, find, setting, tag
from limner.documents.pptx.slides import Slide
from limner.documents.pptx.text import height_of, lines_in

# All as shares of the slide.
_GAP, _MARGIN = 0.02, 0.05  # Of its width.
_LEAST_WIDTH, _LEAST_HEIGHT = 0.22, 0.3
_AMPLE = 0.12  # Of its area. If a photo would be smaller, narrower text makes a better slide.
_BACKDROP = 0.5  # Of its area, or of what holds the text.

_TEXT_SHARES = (0.54, 0.6, 0.66, 0.7)  # Of its width, that the narrowed text keeps.
_TYPE_SCALES = (1, 0.925, 0.85, 0.775, 0.7, 0.625)  # PowerPoint's own steps.
_LEAST_POINTS = 18  # Type is not made smaller than this.
_LONGEST_TEXT = 3000  # Characters. No more than this leave room at any size that can be read.
_PHOTO = 4 / 3
_TAKES_PICTURES = ("pic", "clipArt", "obj")


@dataclass(frozen=True)
class Reframing:
    """The new box of a text, and the scale of its type."""

    frame: Frame
    box: Box
    scale: float


@dataclass(frozen=True)
class Room:
    boxes: list[Box]  # The picture's shape decides among them.
    placeholder: Shape | None = None
    text: Reframing | None = None


def room_on(slide: Slide) -> Room | None:
    """An empty placeholder, free space, or what the body text can give up."""
    space = _Space(slide)
    empty = [s for s in slide.shapes if s.is_empty_placeholder and s.role in _TAKES_PICTURES]
    for shape in sorted(empty, key=lambda s: (s.role == "obj", -s.box.area)):
        if boxes := space.free(shape.box, but=shape):
            return Room(boxes, placeholder=shape)
    boxes = space.free(space.content)
    if any(_photo_area(box) >= _AMPLE * slide.page.area for box in boxes):
        return Room(boxes)
    return next(space.by_narrowing_text(), Room(boxes) if boxes else None)


def _photo_area(box: Box) -> float:
    return min(box.width, box.height * _PHOTO) ** 2 / _PHOTO


def content_area(slide: Slide) -> Box:
    """Where the design expects content, and so where its background is calm."""
    page, design = slide.page, slide.design
    boxes = [s.box for s in design.placeholders if s.role not in (*TITLES, *FOOTERS)]
    if not boxes and (body := design.master.placeholders.get("body")):
        boxes = [body.box]
    area = reduce(or_, boxes) if boxes else page.grown(-_MARGIN * page.width)
    if tag(slide.background) != "blipFill":  # A deck that was made wider may keep a narrow master.
        area = area._replace(right=max(area.right, page.right - area.left))
    return area & page.grown(-_GAP * page.width)


class _Space:
    def __init__(self, slide: Slide) -> None:
        self.slide, self.page, self.content = slide, slide.page, content_area(slide)
        self.gap = _GAP * self.page.width
        if slide.heading and slide.heading.shape.box.bottom < self.page.height / 2:
            self.content = self.content._replace(
                top=max(self.content.top, slide.heading.reach.bottom)
            )
        self.taken = {
            shape: _reach(shape) for shape in slide.shapes if not self._is_backdrop(shape)
        }
        self.taken |= {frame.shape: frame.reach for frame in slide.frames}
        self.taken |= {
            shape: shape.box
            for shape in slide.art
            if self.content.share_in(shape.box) < _BACKDROP
            and shape.box.area < _BACKDROP * self.page.area
        }

    def _is_backdrop(self, shape: Shape) -> bool:
        return tag(shape.element) == "sp" and self.page.share_in(shape.box) > 0.95

    def free(self, within: Box, but: Shape | None = None) -> list[Box]:
        # What only borders on a placeholder or a text is as far from it as its designer wished.
        own = within.grown(-self.gap / 4) if but else self.page
        near = (box for shape, box in self.taken.items() if shape is not but)
        obstacles = (box.grown(self.gap if (box.grown(1) & own).area else 0) for box in near)
        least = _LEAST_WIDTH * self.page.width, _LEAST_HEIGHT * self.page.height
        if but and but.is_empty_placeholder:
            least = min(least[0], within.width * 0.7), min(least[1], within.height * 0.7)
        return free_boxes(within & self.page, obstacles, least) if within.area else []

    def by_narrowing_text(self) -> Iterator[Room]:
        """With the largest type first, and then with the largest picture."""
        bodies = [each for each in self.slide.bodies if _can_narrow(each)]
        if not bodies:
            return
        frame = max(bodies, key=lambda each: each.shape.box.area)
        whole = self._column(frame)
        if whole is None:
            return
        points = max(line.points for line in frame.lines)
        smaller = (s for s in _TYPE_SCALES if s < frame.scale and s * points >= _LEAST_POINTS)
        for scale in (frame.scale, *(smaller if tag(frame.fitting) == "normAutofit" else ())):
            for text, rest in self._divisions(frame, whole, scale):
                if boxes := self.free(rest & self.page.grown(-self.gap), but=frame.shape):
                    yield Room(boxes, text=Reframing(frame, text, scale))

    def _column(self, frame: Frame) -> Box | None:
        """The text's box and the space below it. None if another shape is set against the text."""
        box = frame.shape.box & self.page
        others = [
            self.taken[s] for s in self.slide.shapes if s in self.taken and s is not frame.shape
        ]
        if any((other.grown(1) & box.grown(-self.gap)).area for other in others):
            return None
        below = box._replace(top=box.bottom, bottom=self.content.bottom)
        tops = (other.top - self.gap for other in self.taken.values() if (other & below).area)
        tops = (top for top in tops if top >= box.bottom - 2 * self.gap)
        return box._replace(bottom=max(box.bottom, min(tops, default=below.bottom)))

    def _divisions(self, frame: Frame, whole: Box, scale: float) -> Iterator[tuple[Box, Box]]:
        """A box that holds the text, and the rest: beside it, or failing that below it."""
        own, wider = frame.shape.box, whole._replace(right=max(whole.right, self.content.right))
        for share in _TEXT_SHARES:
            width = min(share * wider.width, whole.width)
            height = frame.height_at(width, scale)
            if height <= whole.height:
                text = whole._replace(bottom=whole.top + max(height, min(own.height, whole.height)))
                if frame.lines[0].is_right_to_left:
                    edge = whole.right - width
                    yield text._replace(left=edge), whole._replace(right=edge - self.gap)
                else:
                    edge = whole.left + width
                    yield text._replace(right=edge), wider._replace(left=edge + self.gap)
        edge = whole.top + frame.height_at(whole.width, scale)
        yield whole._replace(bottom=edge), whole._replace(top=edge + self.gap)


def _can_narrow(frame: Frame) -> bool:
    """A drawn shape with words in it is part of a diagram."""
    shape = frame.shape
    is_plain = setting(shape.inherited("p:spPr/a:prstGeom"), "prst", "rect") in (
        "rect",
        "roundRect",
    )
    is_across = setting(frame.settings, "vert", "horz") == "horz"
    is_short = sum(len(line.text) for line in frame.lines) <= _LONGEST_TEXT
    return shape.is_movable and frame.wraps and is_plain and is_across and is_short


def _reach(shape: Shape) -> Box:
    """A table's rows grow with their text, whatever height its frame was given."""
    table = find(shape.element, "*/*/a:tbl")
    if table is None:
        return shape.box
    widths = [float(each.get("w")) for each in table.iterfind("a:tblGrid/a:gridCol", NAMESPACES)]
    height = sum(_row_height(row, widths) for row in table.iterfind("a:tr", NAMESPACES))
    left, top = shape.box[:2]
    return shape.box | Box(left, top, left + sum(widths), top + height)


def _row_height(row: Xml, widths: list[float]) -> float:
    cells = zip(row.iterfind("a:tc/a:txBody", NAMESPACES), widths, strict=False)
    needed = (height_of(lines_in(body, []), width - 182_880) + 91_440 for body, width in cells)
    return max([float(row.get("h", 0)), *needed])

"""A slide's shapes: where they stand, and what they inherit from their layout and master."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from limner.documents.office import Xml
from limner.documents.pptx.boxes import Box

NAMESPACES = {
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}
TITLES = ("title", "ctrTitle")
FOOTERS = ("dt", "ftr", "hdr", "sldNum")

_FRAMED = ("graphicFrame", "contentPart")  # Tables, charts, diagrams and ink.
_LEAVES = ("sp", "pic", "cxnSp", *_FRAMED)
_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_NOWHERE = Box(0, 0, 0, 0)


def find(element: Xml, path: str) -> Xml:
    return None if element is None else element.find(path, NAMESPACES)


def first(elements: Sequence[Xml], path: str) -> Xml:
    return next((found for each in elements if (found := find(each, path)) is not None), None)


def setting(elements: Sequence[Xml], name: str, default: str = "") -> str:
    """An attribute of the first that has it."""
    return next((e.get(name) for e in elements if e is not None and name in e.attrib), default)


def tag(element: Xml) -> str:
    return "" if element is None else str(element.tag).rpartition("}")[2]


def is_on(value: str | None) -> bool:
    return value in ("1", "true")


def fill_in(properties: Sequence[Xml]) -> Xml:
    children = (child for each in properties if each is not None for child in each)
    return next((child for child in children if tag(child) in _FILLS), None)


@dataclass(frozen=True, eq=False)
class Shape:
    element: Xml
    box: Box  # On the slide, around the shape as it is turned.
    bases: tuple[Xml, ...] = ()  # The layout's placeholder, then the master's.
    is_movable: bool = True  # It is upright, and in no group.

    @cached_property
    def role(self) -> str:
        """A placeholder's type, and otherwise empty."""
        return role_of(self.element)

    @property
    def labels(self) -> Mapping[str, str]:
        found = find(self.element, "*/p:cNvPr")
        return {} if found is None else found.attrib

    def inherited(self, path: str) -> list[Xml]:
        found = (find(each, path) for each in (self.element, *self.bases))
        return [each for each in found if each is not None]

    @cached_property
    def fill(self) -> Xml:
        """Its own, or else a reference to one of the theme's. None if one sees through it."""
        fill = fill_in(self.inherited("p:spPr"))
        if fill is None:
            fill = find(self.element, "p:style/a:fillRef")
        return None if tag(fill) == "noFill" or setting([fill], "idx") == "0" else fill

    @cached_property
    def image(self) -> Xml:
        """The picture that it is, or that fills it."""
        fill = find(self.element, "p:blipFill")
        return find(find(self.element, "p:spPr/a:blipFill") if fill is None else fill, "a:blip")

    @cached_property
    def is_empty_placeholder(self) -> bool:
        """It shows a prompt while one edits, and nothing in the show."""
        words = "".join(self.element.itertext(f"{{{NAMESPACES['a']}}}t")).strip()
        is_plain = self.is_movable and tag(self.element) == "sp" and self.image is None
        return bool(self.role) and is_plain and not words


def role_of(element: Xml) -> str:
    placeholder = find(element, "*/p:nvPr/p:ph")
    return "" if placeholder is None else str(placeholder.get("type", "obj"))


def shapes_in(
    tree: Xml,
    bases_of: Callable[[Xml], tuple[Xml, ...]] = lambda element: (),
    placed: Callable[[Box], Box] | None = None,
) -> Iterator[Shape]:
    """From back to front, with groups opened and without what the selection pane hides."""
    for element in () if tree is None else tree:
        if is_on(setting([find(element, "*/p:cNvPr")], "hidden")):
            continue
        if tag(element) == "AlternateContent":  # One shape, for newer programs and for older.
            yield from shapes_in(find(element, "*"), bases_of, placed or (lambda box: box))
        elif tag(element) == "grpSp":
            yield from shapes_in(element, bases_of, _placing(find(element, "*/a:xfrm"), placed))
        elif tag(element) in _LEAVES:
            bases = bases_of(element) if role_of(element) else ()
            frame = first([element, *bases], "p:spPr/a:xfrm")
            frame = find(element, "{*}xfrm") if tag(element) in _FRAMED else frame
            box = _turned(_box(frame), _box(frame), frame)
            is_upright = setting([frame], "rot", "0") == "0"
            yield Shape(element, placed(box) if placed else box, bases, is_upright and not placed)


def _box(frame: Xml, offset: str = "a:off", extent: str = "a:ext") -> Box:
    corner, size = find(frame, offset), find(frame, extent)
    if corner is None or size is None:
        return _NOWHERE
    x, y = float(corner.get("x")), float(corner.get("y"))
    return Box(x, y, x + float(size.get("cx")), y + float(size.get("cy")))


def _turned(box: Box, around: Box, frame: Xml) -> Box:
    """Flipped and turned as `frame` says, about the middle of `around`."""
    angle = math.radians(float(setting([frame], "rot", "0")) / 60_000)
    across, down = (-1 if is_on(setting([frame], flip)) else 1 for flip in ("flipH", "flipV"))
    middle = complex(around.left + around.right, around.top + around.bottom) / 2
    turn = complex(math.cos(angle), math.sin(angle))
    corners = [
        middle + complex((x - middle.real) * across, (y - middle.imag) * down) * turn
        for x in (box.left, box.right)
        for y in (box.top, box.bottom)
    ]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))


def _placing(frame: Xml, outer: Callable[[Box], Box] | None) -> Callable[[Box], Box]:
    """From a group's own coordinates to the slide's."""
    whole, own = _box(frame), _box(frame, "a:chOff", "a:chExt")
    across = whole.width / own.width if own.width else 1
    down = whole.height / own.height if own.height else 1

    def placed(box: Box) -> Box:
        left, right = (whole.left + (x - own.left) * across for x in (box.left, box.right))
        top, bottom = (whole.top + (y - own.top) * down for y in (box.top, box.bottom))
        box = _turned(Box(left, top, right, bottom), whole, frame)
        return outer(box) if outer else box

    return placed

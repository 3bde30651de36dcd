"""A text in its box: how it is set there, and how far it reaches."""

import math
from dataclasses import dataclass
from functools import cached_property

from limner.documents.office import Xml
from limner.documents.pptx.boxes import Box
from limner.documents.pptx.shapes import (
    Shape,
    setting,
    tag,
)
from limner.documents.pptx.text import Line, fraction, height_of, width_of

_INSETS = {"lIns": "91440", "tIns": "45720", "rIns": "91440", "bIns": "45720"}


@dataclass(frozen=True, eq=False)
class Frame:
    """A shape with its text."""

    shape: Shape
    lines: list[Line]

    @cached_property
    def settings(self) -> list[Xml]:
        return self.shape.inherited("p:txBody/a:bodyPr")

    @cached_property
    def insets(self) -> tuple[float, float]:
        """Across and down."""
        left, top, right, bottom = (
            float(setting(self.settings, *each)) for each in _INSETS.items()
        )
        return left + right, top + bottom

    @cached_property
    def fitting(self) -> Xml:
        """What happens when the text is too long: nothing, smaller type or a larger shape."""
        children = (child for each in self.settings for child in each)
        return next((child for child in children if tag(child).lower().endswith("autofit")), None)

    @property
    def scale(self) -> float:
        return max(0.01, fraction(setting([self.fitting], "fontScale", "100%")))

    @property
    def wraps(self) -> bool:
        return setting(self.settings, "wrap") != "none"

    def height_at(self, width: float, scale: float) -> float:
        columns = max(1, int(setting(self.settings, "numCol", "1")))
        inner = (width - self.insets[0]) / columns if self.wraps else math.inf
        return height_of(self.lines, inner, scale) / columns + self.insets[1]

    @cached_property
    def reach(self) -> Box:
        """Its box, and whatever of its text runs over."""
        box = self.shape.box
        if not self.shape.is_movable or setting(self.settings, "vert", "horz") != "horz":
            return box
        down = max(0, self.height_at(box.width, self.scale) - box.height)
        down *= tag(self.fitting) != "normAutofit"
        up = down * {"ctr": 0.5, "b": 1}.get(setting(self.settings, "anchor"), 0)
        # Programs differ on the side to which unwrapped text runs over.
        across = 0 if self.wraps else max(0, width_of(self.lines) + self.insets[0] - box.width)
        return Box(box.left - across / 2, box.top - up, box.right + across, box.bottom + down - up)

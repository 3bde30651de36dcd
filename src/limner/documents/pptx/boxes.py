"""Rectangles on a slide, in EMU: 12,700 to a point."""

from collections.abc import Iterable
from typing import NamedTuple

POINT = 12_700
_MOST_OBSTACLES = 60  # Among more, a picture would be clutter even if it fitted.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(0, self.width) * max(0, self.height)

    def __and__(self, other: Box) -> Box:
        return Box(
            *map(max, self[:2], other[:2], strict=True),
            *map(min, self[2:], other[2:], strict=True),
        )

    def __or__(self, other: Box) -> Box:
        return Box(
            *map(min, self[:2], other[:2], strict=True),
            *map(max, self[2:], other[2:], strict=True),
        )

    def share_in(self, other: Box) -> float:
        return (self & other).area / self.area if self.area else 0

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)


def free_boxes(within: Box, obstacles: Iterable[Box], least: tuple[float, float]) -> list[Box]:
    """The maximal empty rectangles that are at least so wide and so high."""

    def large(boxes: Iterable[Box]) -> set[Box]:
        return {box for box in boxes if box.width >= least[0] and box.height >= least[1]}

    inside = [obstacle for obstacle in obstacles if (obstacle & within).area]
    free = large([within]) if len(inside) <= _MOST_OBSTACLES else set()
    for obstacle in inside:
        pieces = large(piece for box in free for piece in _around(box, obstacle))
        free = {box for box in pieces if not any(o != box and o & box == box for o in pieces)}
    return sorted(free)


def _around(box: Box, obstacle: Box) -> list[Box]:
    if not (box & obstacle).area:
        return [box]
    return [
        box._replace(right=obstacle.left),
        box._replace(left=obstacle.right),
        box._replace(bottom=obstacle.top),
        box._replace(top=obstacle.bottom),
    ]

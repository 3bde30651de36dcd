"""Rectangles for ranked pictures: no gaps, areas that fall with rank, and little to crop.

The canvas is cut in two again and again. Each tile's area is fixed by its rank, so a run of tiles
has a cost that depends only on the shape it is given, and dynamic programming finds the best cuts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import exp, log

import numpy as np

from limner.arrays import Floats
from limner.pictures.cropping import may_crop
from limner.pictures.record import Picture

WIDTH = 1200
SHAPE = 1.5  # The width over the height that a collage tends to.

_STEP = 0.04
_SHAPES = np.arange(-75, 76) * _STEP  # Logarithms of width over height.
_WHOLE = 12.0  # How much more it matters that a picture which may not be cropped fits its tile.
_WIDEST = 3.0

Run = tuple[int, int]  # From one tile up to another.


@dataclass(frozen=True, slots=True)
class Box:
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Layout:
    width: int
    height: int
    boxes: tuple[Box, ...]


def rank_areas(n: int) -> Floats:
    return np.asarray((np.arange(n) + 0.6) ** -0.62)


def lay_out(pictures: Sequence[Picture], width: int = WIDTH) -> Layout:
    def shape(picture: Picture) -> float:
        width, height = picture.width, picture.height
        known = min(width, height * int(_WIDEST)) / height if min(width, height) > 0 else 4 / 3
        return log(max(known, 1 / _WIDEST))

    if not pictures:
        return Layout(width, 0, ())
    return _lay_out(tuple(map(shape, pictures)), tuple(map(may_crop, pictures)), width)


def row_of(pictures: Sequence[Picture], width: int) -> Layout:
    """Equal tiles side by side, which take least room on a page."""
    edges = [width * n // len(pictures) for n in range(len(pictures) + 1)]
    height = edges[1] * 3 // 4
    return Layout(width, height, tuple(Box(a, 0, b - a, height) for a, b in pairwise(edges)))


@lru_cache(64)
def _lay_out(shapes: tuple[float, ...], croppable: tuple[bool, ...], width: int) -> Layout:
    cuts = _Cuts(shapes, croppable)
    whole = 0, len(shapes)
    pull = 0.8 * cuts.ends[-1]
    best = (cuts.costs[whole] + pull * (_SHAPES - log(SHAPE)) ** 2).argmin()
    tree = cuts.tree(whole, float(_SHAPES[best]) if len(shapes) > 1 else shapes[0])
    height = width / tree.shape
    return Layout(width, round(height), tuple(tree.boxes(0, 0, width, height)))


def _misfit(wider: Floats) -> Floats:
    """A tile that is too wide costs double, since it cuts off heads."""
    return np.asarray(wider**2 * np.where(wider > 0, 2, 1) + 3 * wider**4)


@dataclass(frozen=True)
class _Tree:
    shape: float  # Width over height.
    halves: tuple[_Tree, ...] = ()
    beside: bool = False

    def boxes(self, left: float, top: float, right: float, bottom: float) -> list[Box]:
        if not self.halves:
            x, y = round(left), round(top)
            return [Box(x, y, round(right) - x, round(bottom) - y)]
        first, second = self.halves
        if self.beside:
            cut = left + (right - left) * first.shape / self.shape
            return first.boxes(left, top, cut, bottom) + second.boxes(cut, top, right, bottom)
        cut = top + (bottom - top) * self.shape / first.shape
        return first.boxes(left, top, right, cut) + second.boxes(left, cut, right, bottom)


class _Cuts:
    """The least cost of each run of tiles, for every shape of the rectangle that holds it."""

    def __init__(self, shapes: tuple[float, ...], croppable: tuple[bool, ...]) -> None:
        self._shapes, self._croppable = shapes, croppable
        n, areas = len(shapes), rank_areas(len(shapes))
        self.ends: list[float] = [0, *np.cumsum(areas).tolist()]
        self.costs: dict[Run, Floats] = {}
        self._best: dict[Run, list[int]] = {}
        for tile, shape in enumerate(shapes):
            weight = areas[tile] * (1 if croppable[tile] else _WHOLE)
            self.costs[tile, tile + 1] = weight * _misfit(_SHAPES - shape)
        for length in range(2, n + 1):
            for run in zip(range(n), range(length, n + 1), strict=False):
                options = np.array([self._cost(run, *cut) for cut in self._ways(run)])
                self.costs[run], self._best[run] = options.min(0), options.argmin(0).tolist()

    def _ways(self, run: Run) -> list[tuple[int, bool]]:
        return [(cut, beside) for cut in range(run[0] + 1, run[1]) for beside in (True, False)]

    def _halves(self, run: Run, cut: int, beside: bool) -> list[tuple[Run, float]]:
        """Each half, and how its shape differs from the whole's."""
        ends, sign = self.ends, 1 if beside else -1
        area = ends[run[1]] - ends[run[0]]
        halves = (run[0], cut), (cut, run[1])
        return [((a, b), sign * log((ends[b] - ends[a]) / area)) for a, b in halves]

    def _cost(self, run: Run, cut: int, beside: bool) -> Floats:
        first, second = (
            np.interp(_SHAPES + change, _SHAPES, self.costs[half])
            for half, change in self._halves(run, cut, beside)
        )
        return np.asarray(first + second)

    def tree(self, run: Run, shape: float) -> _Tree:
        """A picture that may not be cropped gets its exact shape, and its neighbours give way."""
        if run[1] - run[0] == 1:
            return _Tree(exp(shape if self._croppable[run[0]] else self._shapes[run[0]]))
        cut, beside = self._ways(run)[self._best[run][int(np.abs(_SHAPES - shape).argmin())]]
        a, b = (self.tree(half, shape + change) for half, change in self._halves(run, cut, beside))
        return _Tree(
            a.shape + b.shape if beside else 1 / (1 / a.shape + 1 / b.shape), (a, b), beside
        )

"""The text of a shape, and an estimate of the space that it takes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from unicodedata import east_asian_width

from limner.documents.office import Xml
from limner.documents.outline import tidy
from limner.documents.pptx.boxes import POINT
from limner.documents.pptx.shapes import NAMESPACES, fill_in, find, first, is_on, setting, tag

LEADING = 1.2
# The deck's fonts are not at hand. These are Arial's widths in ems, which exceed Calibri's.
_EMS = {"ijlftrI.,:;!'’|()/- ": 0.31, "mwMW%@—": 0.87}
_BOLD, _CAPITALS = 1.08, 1.3
_SMALLEST = 2  # Points. Smaller text is not meant to be read.


class Run(NamedTuple):
    text: str
    points: float
    breadth: float = 1  # Of its letters, as a multiple.
    fill: Xml = None
    font: Xml = None
    link: str = ""  # A relationship's id.


@dataclass(frozen=True)
class Line:
    """What PowerPoint calls a paragraph."""

    runs: Sequence[Run]
    element: Xml = None
    level: int = 0
    indent: float = 0
    spacing: float = 1  # Between its own lines, as a multiple.
    gap: float = 0  # Above and below it.
    is_listed: bool = False
    is_right_to_left: bool = False

    @property
    def text(self) -> str:
        return tidy("".join(run.text for run in self.runs))

    @property
    def points(self) -> float:
        return max(run.points for run in self.runs)

    def word_widths(self) -> Iterator[float]:
        """With -1 for a line break."""
        width = 0.0
        for run in self.runs:
            em = run.points * POINT * run.breadth
            for character in run.text:
                width += (ems := _ems(character)) * em
                if character.isspace() or ems == 1:
                    yield from (width, -1) if character == "\n" else (width,)
                    width = 0
        yield width


@cache
def _ems(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 1
    usual = 0.7 if character.isupper() else 0.56
    return next((ems for some, ems in _EMS.items() if character in some), usual)


def lines_in(body: Xml, styles: Sequence[Xml]) -> list[Line]:
    """`styles` are the lists of settings for each level, the nearest first."""
    lines = []
    for paragraph in () if body is None else body.iterfind("a:p", NAMESPACES):
        own = find(paragraph, "a:pPr")
        level = min(max(int(setting([own], "lvl", "0")), 0), 8)
        layers = [own, *(find(style, f"a:lvl{level + 1}pPr") for style in styles)]
        defaults = [find(layer, "a:defRPr") for layer in layers]
        runs = [
            _run(child.findtext("a:t", "\n", NAMESPACES), [find(child, "a:rPr"), *defaults])
            for child in paragraph
            if tag(child) in ("r", "fld", "br")
        ] or [_run("", [find(paragraph, "a:endParaRPr"), *defaults])]
        points = max(run.points for run in runs)
        bullets = (tag(child) for layer in layers if layer is not None for child in layer)
        bullet = next((b for b in bullets if b in ("buNone", "buChar", "buAutoNum", "buBlip")), "")
        lines.append(
            Line(
                runs,
                paragraph,
                level,
                float(setting(layers, "marL", "0")),
                _space(layers, "lnSpc", points, 1) / (points * POINT * LEADING),
                _space(layers, "spcBef", points, 0) + _space(layers, "spcAft", points, 0),
                bullet not in ("", "buNone"),
                is_on(setting(layers, "rtl")),
            )
        )
    return lines


def _run(text: str, layers: list[Xml]) -> Run:
    points = max(0.01, float(setting(layers, "sz", "1800")) / 100)
    breadth = _BOLD if is_on(setting(layers, "b")) else 1
    breadth *= _CAPITALS if setting(layers, "cap") == "all" else 1
    link = setting([find(layers[0], "a:hlinkClick")], f"{{{NAMESPACES['r']}}}id")
    return Run(text, points, breadth, fill_in(layers), first(layers, "a:latin"), link)


def _space(layers: list[Xml], name: str, points: float, usual: float) -> float:
    space = first(layers, f"a:{name}/*")
    if tag(space) == "spcPts":
        return float(space.get("val")) / 100 * POINT
    share = usual if space is None else fraction(space.get("val"))
    return share * points * POINT * LEADING


def fraction(text: str) -> float:
    return float(text.rstrip("%")) / (100 if text.endswith("%") else 100_000)


def is_legible(run: Run) -> bool:
    is_clear = tag(run.fill) == "noFill" or setting([find(run.fill, "*/a:alpha")], "val") == "0"
    return run.points >= _SMALLEST and not is_clear


def height_of(lines: Sequence[Line], width: float, scale: float = 1) -> float:
    """When wrapped to `width`, with its type multiplied by `scale`."""
    height = 0.0
    for line in lines:
        room, rows, used = max(POINT, width - line.indent) / scale, 1, 0.0
        for word in line.word_widths():
            if word < 0 or (used and used + word > room):
                rows, used = rows + 1, 0
            more, used = divmod(used + max(word, 0), room) if math.isfinite(room) else (0, 0)
            rows += int(more)
        height += (rows * line.points * POINT * LEADING * line.spacing + line.gap) * scale
    return height


def width_of(lines: Sequence[Line]) -> float:
    """When not wrapped."""
    return max((line.indent + sum(line.word_widths()) for line in lines), default=0)

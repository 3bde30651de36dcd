"""Sheets to print, as PDF: cards to cut out, and a matching worksheet with its key."""

import io
import random
from collections.abc import Sequence
from functools import cache
from math import ceil
from string import ascii_uppercase

from PIL import Image, ImageDraw
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from limner.parallel import in_threads
from limner.pictures.credit import credit_text
from limner.pictures.export import encode
from limner.words.drawing.drawable import Drawable
from limner.words.drawing.layout import Box
from limner.words.drawing.lettering import BOLD, REGULAR, Pen, font_for
from limner.words.drawing.tiles import fit

# The printed area also fits on Letter paper.
LEFT, TOP, WIDTH, HEIGHT = 12 * mm, A4[1] - 19 * mm, 186 * mm, 258 * mm
COLUMNS, ROWS = 3, 3
MATCHES = 8  # On a page.
INK, GREY = "#22201d", "#67625a"
_DOTS = 3  # Pixels to a point, which makes 216 to the inch.

Shown = tuple[bytes, str] | None  # A JPEG and its credit.


def cards(collages: Sequence[Drawable], title: str) -> bytes:
    """Each has its word's first picture."""
    width, height, pad = WIDTH / COLUMNS, HEIGHT / ROWS, 3 * mm
    side, inner = 46 * mm, width - 2 * pad
    page = _Pages(title)
    pictures = _first_pictures(collages, inner, side)
    for index, (collage, shown) in enumerate(zip(collages, pictures, strict=True)):
        row, column = divmod(index % (COLUMNS * ROWS), COLUMNS)
        if index and not (row or column):
            page.canvas.showPage()
        x, y = LEFT + column * width, TOP - row * height
        page.cut_around(x, y, width, height)
        top, foot = y - 2 * pad - (side if shown else side / 3), y - height + pad / 2
        if shown:
            page.picture(shown[0], x + pad, y - pad, inner, side)
            page.text(shown[1], x + pad, foot + 8 * mm, inner, 8 * mm, 5, GREY)
        top = page.text(collage.word, x + pad, top + pad / 2, inner, 10 * mm, 20, bold=True)
        page.text(collage.definition, x + pad, top, inner, top - foot - 9 * mm, 9)
    return page.finished()


def worksheet(collages: Sequence[Drawable], title: str) -> bytes:
    """Pictures to join to their words. A word without one is matched by its definition."""
    step, side = (HEIGHT - 26 * mm) / MATCHES, 26 * mm
    pictures = _first_pictures(collages, 1.4 * side, side)
    count = ceil(len(collages) / MATCHES)  # The pages are filled evenly.
    groups = [
        range(n * len(collages) // count, (n + 1) * len(collages) // count) for n in range(count)
    ]
    page, key = _Pages(title), []
    for group in groups:
        page.heading(title, "Join each picture to its word.      Name: ______________________")
        order = _shuffled(group, title)
        for place, (index, answer) in enumerate(zip(group, order, strict=True)):
            y = TOP - 22 * mm - place * step
            middle, letter = y - side / 2, ascii_uppercase[order.index(index)]
            page.text(str(index + 1), LEFT, middle + 8, 10 * mm, 8 * mm, 12, GREY)
            if shown := pictures[index]:
                page.picture(shown[0], LEFT + 12 * mm, y, 1.4 * side, side)
            else:
                page.text(
                    collages[index].definition,
                    LEFT + 12 * mm,
                    y - 6 * mm,
                    1.6 * side,
                    side - 6 * mm,
                    10,
                )
            for x in 58 * mm, 118 * mm:
                page.canvas.circle(LEFT + x, middle, 1.1 * mm, stroke=0, fill=1)
            page.text(ascii_uppercase[place], LEFT + 122 * mm, middle + 8, 8 * mm, 8 * mm, 12, GREY)
            page.text(
                _called(collages[answer]),
                LEFT + 130 * mm,
                middle + 11,
                56 * mm,
                14 * mm,
                16,
                left=True,
            )
            key.append(
                (f"{index + 1} – {letter}   {_called(collages[index])}", shown[1] if shown else "")
            )
        # A credit has the picture's title, which would give the word away.
        page.text(
            "The pictures are credited in the key.",
            LEFT,
            TOP - HEIGHT + 3 * mm,
            WIDTH,
            4 * mm,
            7,
            GREY,
        )
        page.canvas.showPage()
    _key(page, title, key)
    return page.finished()


def _key(page: _Pages, title: str, answers: list[tuple[str, str]]) -> None:
    step = 7 * mm
    rows = int((HEIGHT - 22 * mm) // step)
    for index, (answer, credit) in enumerate(answers):
        if not index % rows:
            if index:
                page.canvas.showPage()
            page.heading(title, "Key")
        y = TOP - 22 * mm - index % rows * step
        page.text(answer, LEFT, y, 60 * mm, step, 11, left=True)
        page.text(credit, LEFT + 62 * mm, y, WIDTH - 62 * mm, step, 6, GREY, left=True)


def _called(collage: Drawable) -> str:
    return (
        f"{collage.word} ({collage.hint})"
        if collage.hint and not collage.hint.isdigit()
        else collage.word
    )


def _shuffled(group: range, seed: str) -> list[int]:
    """The same each time, and never with a word beside its own picture."""
    order, chance = list(group), random.Random(f"{seed} {group}")
    while len(order) > 1 and any(a == b for a, b in zip(order, group, strict=True)):
        chance.shuffle(order)
    return order


def _first_pictures(collages: Sequence[Drawable], width: float, height: float) -> list[Shown]:
    def first(collage: Drawable) -> Shown:
        for picture in collage.fetch_pictures()[:1]:
            tile = fit(
                picture, Box(0, 0, round(width * _DOTS), round(height * _DOTS)), ground="#ffffff"
            )
            return encode(tile.image, ".jpg"), credit_text(
                picture, cropped=tile.cropped, addresses=True
            )
        return None

    return list(in_threads(first, collages))


class _Pages:
    """Places are given by their top left corner."""

    def __init__(self, title: str) -> None:
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, A4, invariant=True, initialFontName=_font(False))
        self.canvas.setTitle(title.encode(errors="replace").decode())
        self.canvas.setAuthor("")

    def heading(self, title: str, line: str) -> None:
        self.text(title, LEFT, TOP, WIDTH, 10 * mm, 20, bold=True, left=True)
        self.text(line, LEFT, TOP - 11 * mm, WIDTH, 7 * mm, 11, GREY, left=True)

    def cut_around(self, x: float, y: float, width: float, height: float) -> None:
        self.canvas.setLineWidth(0.3)
        self.canvas.setStrokeColor("#a09a90")
        self.canvas.rect(x, y - height, width, height)

    def picture(self, jpeg: bytes, x: float, y: float, width: float, height: float) -> None:
        self.canvas.drawImage(ImageReader(io.BytesIO(jpeg)), x, y - height, width, height)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        width: float,
        height: float,
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
        left: bool = False,
    ) -> float:
        """Set smaller until it fits, so that nothing is cut. Returns where it ends."""
        while True:
            pen = Pen(round(size * 2 * _DOTS), colour, bold)
            lines = pen.wrapped(text, width * 2 * _DOTS)
            is_whole = all(pen.width(word) <= width * 2 * _DOTS for word in text.split()[:1])
            if size < 3 or (len(lines) * size * 1.25 <= height and (is_whole or size < 10)):
                break
            size *= 0.9
        for line in lines:
            length = pen.width(line) / 2 / _DOTS
            self._line(line, pen, x if left else x + (width - length) / 2, y - size)
            y -= size * 1.25
        return y

    def _line(self, line: str, pen: Pen, x: float, baseline: float) -> None:
        scale = 2 * _DOTS
        if all(font_for(character) == REGULAR for character in set(line)):
            self.canvas.setFont(_font(pen.bold), pen.size / scale)
            self.canvas.setFillColor(pen.colour)
            self.canvas.drawString(x, baseline, line)
            return
        # Other scripts need the system's fonts and shaping, which Pillow has.
        image = Image.new("RGBA", (ceil(pen.width(line)) + 1, pen.size * 3 // 2), "#ffffff00")
        pen.write(ImageDraw.Draw(image), 0, pen.size * 1.1, line)
        bottom = baseline - (image.height - pen.size * 1.1) / scale
        self.canvas.drawImage(
            ImageReader(image), x, bottom, image.width / scale, image.height / scale, "auto"
        )

    def finished(self) -> bytes:
        self.canvas.save()
        return self._file.getvalue()


@cache
def _font(bold: bool) -> str:
    path = BOLD if bold else REGULAR
    pdfmetrics.registerFont(ttfonts.TTFont(path.stem, io.BytesIO(path.read_bytes())))
    return path.stem

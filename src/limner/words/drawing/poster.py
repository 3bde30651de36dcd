"""A collage as one picture: bare for cards and glossaries, or with title, labels and credits."""

from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageDraw

from limner.parallel import in_threads
from limner.pictures.credit import credit_text
from limner.pictures.cropping import may_crop
from limner.pictures.export import MEDIA_TYPES, Export, encode
from limner.pictures.record import Picture
from limner.words.drawing.drawable import Drawable
from limner.words.drawing.layout import WIDTH
from limner.words.drawing.lettering import Pen
from limner.words.drawing.tiles import Fitted, fit_all

MARGIN = 36
PAPER, INK, GREY = "#ffffff", "#22201d", "#67625a"

_TITLE, _DEFINITION, _CREDIT = Pen(58, INK, bold=True), Pen(24, GREY), Pen(13, GREY)
_LABEL_HEIGHT = 30


def mosaic(
    pictures: Sequence[Picture], width: int, *, in_a_row: bool = False
) -> tuple[Export, str]:
    """The tiles alone, and their credits in one line."""
    layout, tiles = fit_all(pictures, width, in_a_row=in_a_row)
    canvas = Image.new("RGB", (layout.width, layout.height), PAPER)
    for tile in tiles:
        canvas.paste(tile.image, (tile.box.x, tile.box.y))
    credits = _joined(filter(None, map(_credit, tiles)))
    data = encode(canvas, ".jpg", rights=credits)
    return Export(data, ".jpg", MEDIA_TYPES[".jpg"], *canvas.size), credits


def mosaics(collages: Sequence[Drawable], width: int) -> Iterator[tuple[Export | None, str]]:
    def drawn(collage: Drawable) -> tuple[Export | None, str]:
        size = width if len(collage.tiles) > 1 else width * 2 // 3
        return mosaic(collage.fetch_pictures(), size) if collage.tiles else (None, "")

    return in_threads(drawn, collages)


def poster(collage: Drawable, suffix: str) -> bytes:
    width = WIDTH if len(collage.tiles) > 1 else WIDTH * 2 // 3
    layout, tiles = fit_all(collage.fetch_pictures(), width, _LABEL_HEIGHT)
    definition = _DEFINITION.wrapped(collage.definition, width)
    credits = {number: text for number, t in enumerate(tiles, 1) if (text := _credit(t))}
    column = width // 2
    small_print = [
        (str(number) if not row else "", line)
        for number, text in credits.items()
        for row, line in enumerate(_CREDIT.wrapped(text, column - 44))
    ]
    split = _column_break([bool(number) for number, _ in small_print])
    top = MARGIN + 78 + 33 * len(definition) + (12 if definition else 0)
    foot = top + layout.height
    height = foot + MARGIN + (19 * split + 8 if credits else 0)
    canvas = Image.new("RGB", (width + 2 * MARGIN, height), PAPER)
    draw = ImageDraw.Draw(canvas)
    _TITLE.write(draw, MARGIN, MARGIN + 48, _TITLE.shortened(collage.word, width))
    for row, line in enumerate(definition):
        _DEFINITION.write(draw, MARGIN, MARGIN + 94 + 33 * row, line)
    for number, (tile, fitted) in enumerate(zip(collage.tiles, tiles, strict=True), 1):
        _label(fitted, tile.labels(collage.word), str(number) if number in credits else "")
        canvas.paste(fitted.image, (MARGIN + fitted.box.x, top + fitted.box.y))
    for row, (mark, line) in enumerate(small_print):
        x, y = MARGIN + column * (row >= split), foot + 30 + 19 * (row - split * (row >= split))
        Pen(13, INK, bold=True).write(draw, x, y, mark)
        _CREDIT.write(draw, x + 24, y, line)
    return encode(canvas, suffix, rights="; ".join(credits.values()))


def _joined(credits: Iterable[str]) -> str:
    """Pictures that differ only in their titles share one credit."""
    titles: dict[str, dict[str, None]] = {}
    for credit in credits:
        end = credit.find("”") + 1 if credit.startswith("“") else 0
        titles.setdefault(credit[end:], {})[credit[:end]] = None
    return "; ".join(", ".join(each) + rest for rest, each in titles.items())


def _credit(tile: Fitted) -> str:
    return credit_text(tile.picture, cropped=tile.cropped, addresses=True)


def _column_break(starts: list[bool]) -> int:
    """At the first credit that starts in the second half."""
    later = range((len(starts) + 1) // 2, len(starts))
    return next((row for row in later if starts[row]), len(starts))


def _label(tile: Fitted, keywords: list[str], number: str) -> None:
    """A tab in the tile's corner, with the number of its credit and as many keywords as fit."""
    image = tile.image
    ink, ground = (INK, "#ffffffd9") if tile.light else ("#ffffff", "#141210b3")
    pen, small = Pen(17 if image.width > 200 else 14, ink, bold=True), Pen(12, ink)
    start = 10 + (small.width(number) + 7 if number else 0)
    room = image.width - start - 10
    # A picture that may not be changed is covered no more than its credit needs.
    keywords = keywords if may_crop(tile.picture) and room > 30 else []
    text = " · ".join(keywords[:2])
    if pen.width(text) > 0.7 * room and keywords:
        text = pen.shortened(keywords[0], room)
    if text or number:
        draw = ImageDraw.Draw(image, "RGBA")
        right = start + pen.width(text) + (10 if text else 3)
        tab = (-10, image.height - _LABEL_HEIGHT, right, image.height + 10)
        draw.rounded_rectangle(tab, 7, ground)
        small.write(draw, 10, image.height - 10, number)
        pen.write(draw, start, image.height - 9, text)

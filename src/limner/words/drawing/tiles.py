"""A picture's pixels, fitted to its tile without distortion."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from PIL import Image, ImageDraw

from limner.errors import PictureError
from limner.parallel import in_threads
from limner.pictures.cropping import cropped, ground_of, may_crop, overview
from limner.pictures.decoding import decode
from limner.pictures.files import read_file
from limner.pictures.record import Picture
from limner.words.drawing.layout import Box, Layout, lay_out, row_of

GUTTER = 4
LEAST_KEPT = 0.5  # A picture that would lose more than half is shown whole.
_EDGE = "#ddd8cf"

_TINTS = ("#fdf0d5", "#dcecf5", "#e3f0da", "#fbe3dc", "#ebe4f4", "#d9f0ec", "#f4ecdf")


@dataclass(frozen=True, slots=True)
class Fitted:
    picture: Picture
    box: Box  # Within the gutters.
    image: Image.Image
    cropped: bool
    light: bool  # A drawing on a pale ground.


def fit_all(
    pictures: Sequence[Picture], width: int, label_height: int = 0, *, in_a_row: bool = False
) -> tuple[Layout, list[Fitted]]:
    """Drawings leave `label_height` clear at their foot."""
    layout = (row_of if in_a_row else lay_out)(pictures, width + GUTTER)
    boxes = [
        Box(box.x, box.y, max(box.width - GUTTER, 1), max(box.height - GUTTER, 1))
        for box in layout.boxes
    ]
    jobs = range(len(boxes))
    fitted = list(in_threads(lambda n: fit(pictures[n], boxes[n], n, label_height), jobs))
    return Layout(width, layout.height - GUTTER, tuple(boxes)), fitted


def fit(
    picture: Picture, box: Box, rank: int = 0, label_height: int = 0, ground: str = ""
) -> Fitted:
    size = box.width, box.height
    image = _covering(picture, size)
    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        if may_crop(picture):
            image = image.crop(image.getbbox())  # Only its empty margins go.
        margin, foot = min(size) // 8, min(label_height, box.height // 4)
        room = max(box.width - 2 * margin, 1), max(box.height - 2 * margin - foot // 2, 1)
        tile = _matted(image, size, room, ground or _TINTS[rank % len(_TINTS)], foot // 2)
        return Fitted(picture, box, tile, False, True)
    image = image.convert("RGB")
    ratio = (image.width * box.height) / (image.height * box.width)
    kept = min(ratio, 1 / ratio)
    colour, on_paper = ground_of(overview(image))  # White can be extended unseen.
    if on_paper or kept < LEAST_KEPT or not may_crop(picture):
        tile = _matted(image, size, size, colour)
        if on_paper:  # Or white tiles would run into each other.
            ImageDraw.Draw(tile).rectangle((0, 0, box.width - 1, box.height - 1), outline=_EDGE)
        return Fitted(picture, box, tile, False, on_paper)
    return Fitted(picture, box, cropped(image, size), kept < 0.98, False)


def _covering(picture: Picture, size: tuple[int, int]) -> Image.Image:
    def wanted(width: int, height: int) -> tuple[int, int]:
        scale = min(1, max(size) / min(width, height))
        return ceil(width * scale), ceil(height * scale)

    if picture.path is None:
        raise PictureError(f"The picture {picture.id} has no file.")
    try:
        return decode(read_file(picture.path), wanted, None).image
    except PictureError as problem:
        raise PictureError(
            f"Cannot read {picture.path}: {problem}.", paths=[picture.path]
        ) from None


def _matted(
    image: Image.Image, size: tuple[int, int], room: tuple[int, int], colour: str, lift: int = 0
) -> Image.Image:
    scale = min(room[0] / image.width, room[1] / image.height)
    inner = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    whole = image.resize(inner, Image.Resampling.BICUBIC)
    tile = Image.new("RGB", size, colour)
    corner = (size[0] - whole.width) // 2, (size[1] - lift - whole.height) // 2
    tile.paste(whole, corner, whole if whole.mode == "RGBA" else None)
    return tile

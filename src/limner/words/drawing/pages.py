"""Collages and dictionaries as self-contained HTML, with no script."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from limner.parallel import in_threads
from limner.pictures.credit import credit
from limner.pictures.export import data_uri, encode, export
from limner.pictures.wording import alt_for, caption_for
from limner.words.drawing.drawable import Drawable
from limner.words.drawing.layout import WIDTH
from limner.words.drawing.poster import mosaics
from limner.words.drawing.tiles import Fitted, fit_all
from limner.words.tile import Tile

LARGE = 1000  # The longest side of the picture that hovering shows.
ENTRY_WIDTH = 800


def collage_page(collage: Drawable) -> str:
    return render("page.html", title=collage.word, body=collage_fragment(collage))


def collage_fragment(collage: Drawable) -> str:
    """With its styles, which touch nothing outside it."""
    pictures = collage.fetch_pictures()
    layout, fitted = fit_all(pictures, WIDTH, 30)
    pairs = zip(collage.tiles, fitted, strict=True)
    tiles = list(in_threads(lambda pair: _shown(*pair, collage.word), pairs))
    return render("collage.html", collage=collage, layout=layout, tiles=tiles)


def _shown(tile: Tile, fitted: Fitted, word: str) -> dict[str, Any]:
    picture, image = fitted.picture, fitted.image
    return {
        "box": fitted.box,
        "light": fitted.light,
        "small": data_uri("image/jpeg", encode(image, ".jpg")),
        "large": export(picture, longest=LARGE).uri,
        "alt": alt_for(picture) or ", ".join(tile.keywords) or word,
        "label": " · ".join(tile.labels(word)),
        "caption": caption_for(picture),
        "keywords": tile.keywords,
        "credit": credit(picture, cropped=fitted.cropped),
    }


def dictionary_page(title: str, collages: Sequence[Drawable], missing: Sequence[str]) -> str:
    entries = [
        {"collage": collage, "source": image and image.uri, "credits": credits}
        for collage, (image, credits) in zip(collages, mosaics(collages, ENTRY_WIDTH), strict=True)
    ]
    body = render("dictionary.html", title=title, entries=entries, missing=missing)
    return render("page.html", title=title, body=body)


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)

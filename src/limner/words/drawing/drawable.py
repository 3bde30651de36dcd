"""What drawing needs to know of a collage."""

from typing import Protocol

from limner.pictures.record import Picture
from limner.words.tile import Tile


class Drawable(Protocol):
    word: str
    hint: str
    definition: str
    tiles: list[Tile]
    notes: list[str]

    def fetch_pictures(self) -> list[Picture]:
        """Each tile's picture, with its file."""

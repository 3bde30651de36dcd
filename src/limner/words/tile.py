"""One picture of a collage."""

from dataclasses import dataclass

from limner.pictures.record import Picture

MOST_OTHERS = 24  # Of a tile's topic.


@dataclass(frozen=True)
class Tile:
    picture: Picture
    keywords: tuple[str, ...] = ()  # The first is its label.
    others: tuple[Picture, ...] = ()  # More pictures of that topic, best first.

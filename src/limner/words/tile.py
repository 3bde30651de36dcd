"""One picture of a collage."""

from dataclasses import dataclass

from limner.pictures.record import Picture

MOST_OTHERS = 24  # Of a tile's topic.


@dataclass(frozen=True)
class Tile:
    picture: Picture
    keywords: tuple[str, ...] = ()  # The first is its label.
    others: tuple[Picture, ...] = ()  # More pictures of that topic, best first.

    def labels(self, word: str) -> list[str]:
        """What is printed on it. A label that only repeats the word gets a keyword beside it."""
        return list(self.keywords[: 2 if self.keywords[:1] == (word,) else 1])

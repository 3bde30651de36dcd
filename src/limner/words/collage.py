"""A Collage: the pictures that explain a word. Plain data, to look at, edit and write."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from limner.errors import LimnerError, OutputError
from limner.files import PathLike, refuse_existing, write_bytes
from limner.library.online.fetching import fetched
from limner.pictures.credit import credit_text
from limner.pictures.record import Picture
from limner.storage import from_plain, plain, to_json
from limner.words.drawing.layout import Layout, lay_out
from limner.words.tile import Tile as Tile

FORMAT = 1
MOST_TILES = 60
SUFFIXES = (".html", ".htm", ".png", ".jpg", ".jpeg", ".json", ".apkg")


@dataclass(frozen=True)
class Sense:
    number: int  # Give it as `sense=` to choose this one; 0 if WordNet lacks it.
    label: str  # What it is a kind of.
    definition: str
    pictures: int = 0  # About how many the library has.


@dataclass
class Collage:
    word: str
    definition: str = ""
    tiles: list[Tile] = field(default_factory=list)  # Best first; empty if nothing fits.
    sense: Sense | None = None
    other_senses: list[Sense] = field(default_factory=list)  # Those with most pictures first.
    hint: str = ""
    method: str = "auto"
    suggestions: list[str] = field(default_factory=list)  # Near words, when there are no tiles.
    notes: list[str] = field(default_factory=list)  # What the user should know.
    phrases: list[str] = field(default_factory=list)  # All that was sent to online services.
    notices: list[str] = field(default_factory=list)  # What those services require to be shown.
    format: int = FORMAT

    def __post_init__(self) -> None:
        if len(self.tiles) > MOST_TILES:
            raise LimnerError(f"A collage has at most {MOST_TILES} tiles.")

    @classmethod
    def from_dict(cls, data: Any) -> "Collage":
        return from_plain(data, cls, FORMAT, "collage", LimnerError)

    @property
    def layout(self) -> Layout:
        """A rectangle for each tile."""
        return lay_out([tile.picture for tile in self.tiles])

    def fetch_pictures(self) -> list[Picture]:
        """Each tile's picture, with its file. One that was swapped in may still be online."""
        return [fetched(tile.picture) for tile in self.tiles]

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = plain(self)
        for tile, shown in zip(self.tiles, data["tiles"], strict=True):
            shown["credit"] = credit_text(tile.picture) or "rights unknown"
        return data | {"layout": plain(self.layout)}

    def swap(self, index: int, picture: Picture | None = None) -> None:
        """Show another picture in a tile, by default the next of its topic."""
        if not 0 <= index < len(self.tiles):
            raise LimnerError(f"There is no tile {index}: they count from 0.")
        tile = self.tiles[index]
        shown = {each.picture.id for each in self.tiles}
        picture = picture or next((other for other in tile.others if other.id not in shown), None)
        if picture is None:
            raise LimnerError("That tile's topic has no other picture.")
        if picture.id in shown:
            raise LimnerError("That picture is in the collage already.")
        others = tuple(other for other in tile.others if other.id != picture.id)
        # The old picture's keywords may not be true of the new one.
        text = f"{picture.title} {picture.caption} {' '.join(picture.tags)}".casefold()
        keywords = tuple(word for word in tile.keywords if word.casefold() in text) or (self.word,)
        self.tiles[index] = Tile(picture, keywords, (*others, tile.picture))

    def to_bytes(self, suffix: str = ".html") -> bytes:
        """As a file of that kind: .html, .png, .jpg, .json or .apkg."""
        suffix = checked_suffix(suffix, SUFFIXES, "a collage")
        if suffix == ".json":
            return f"{to_json(self.to_dict())}\n".encode()
        if not self.tiles:
            raise LimnerError(" ".join(self.notes) or f"No picture of “{self.word}” was found.")
        if suffix == ".apkg":
            from limner.words.drawing.deck import deck

            return deck([self])
        if suffix in (".html", ".htm"):
            from limner.words.drawing.pages import collage_page

            return collage_page(self).encode(errors="replace")
        from limner.words.drawing.poster import poster

        return poster(self, suffix)

    def write(self, out: PathLike, *, overwrite: bool = False) -> Path:
        """In the format that the name's ending asks for."""
        path = Path(out)
        refuse_existing(path, overwrite)
        write_bytes(path, self.to_bytes(path.suffix), overwrite=overwrite)
        return path

    def _repr_html_(self) -> str:
        from limner.words.drawing.pages import collage_fragment

        return collage_fragment(self)


def checked_suffix(suffix: str, allowed: tuple[str, ...], what: str) -> str:
    suffix = "." + suffix.lower().lstrip(".")
    if suffix not in allowed:
        choices = ", ".join(each for each in allowed if each not in (".htm", ".jpeg"))
        advice = " For a PDF, print the .html from a browser." if suffix == ".pdf" else ""
        raise OutputError(f"To write {what}, use a name ending in one of {choices}.{advice}")
    return suffix

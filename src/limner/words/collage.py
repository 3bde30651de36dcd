"""A Collage: the pictures that explain a word. Plain data, to look at, edit and write."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from limner.errors import LimnerError, OutputError
from limner.files import PathLike, refuse_existing, write_bytes
from limner.library.online.fetching import fetched
from limner.pictures.credit import credit_text
from limner.pictures.record import Picture
from limner.pictures.relocating import relocated
from limner.storage import from_plain, plain, to_json
from limner.words.drawing.layout import Layout, lay_out
from limner.words.labels import keywords_for
from limner.words.query import LONGEST, Query, one_line
from limner.words.tile import Tile as Tile

FORMAT = 1
MOST_TILES = 60
SUFFIXES = (".html", ".htm", ".png", ".jpg", ".jpeg", ".json", ".apkg", ".pdf")


@dataclass(frozen=True)
class Sense:
    number: int  # Give it as `sense=` to choose this one; 0 if WordNet lacks it.
    label: str  # What it is a kind of.
    definition: str
    pictures: int = 0  # About how many the library has.
    part_of_speech: str = "noun"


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
    language: str = "en"  # Of the pictures' words.
    rejected: list[str] = field(default_factory=list)  # Ids of pictures swapped or taken out.
    set_aside: list[Tile] = field(default_factory=list)  # By `resize`.

    def __post_init__(self) -> None:
        if len(self.tiles) > MOST_TILES:
            raise LimnerError(f"A collage has at most {MOST_TILES} tiles.")

    @classmethod
    def from_dict(cls, data: Any) -> Collage:
        return from_plain(data, cls, FORMAT, "collage", LimnerError)

    @property
    def layout(self) -> Layout:
        """A rectangle for each tile."""
        return lay_out([tile.picture for tile in self.tiles])

    def fetch_pictures(self) -> list[Picture]:
        """Each tile's picture, with its file. One that was swapped in may still be online."""
        return [relocated(fetched(tile.picture)) for tile in self.tiles]

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = plain(self)
        for tile, shown in zip(self.tiles, data["tiles"], strict=True):
            shown["credit"] = credit_text(tile.picture) or "rights unknown"
        return data | {"layout": plain(self.layout)}

    def tile_of(self, picture: Picture) -> Tile:
        """The picture, labelled for this word and sense."""
        query = Query(self.word, language=self.language)
        number = self.sense.number if self.sense else 0
        sense = query.all_senses[number - 1] if 0 < number <= len(query.all_senses) else None
        return Tile(picture, keywords_for(picture, query, sense))

    def swap(self, index: int, picture: Picture | None = None) -> None:
        """Show another picture in a tile, by default the next of its topic, or of any."""
        tile, shown = self._tile(index), {each.picture.id for each in self.tiles}
        if picture is None:
            again = (other for other in tile.others if other.id not in shown)
            picture = next(chain(self._unseen([tile]), self._unseen(self.tiles), again), None)
        if picture is None:
            raise LimnerError("There is no other picture for that tile.")
        if picture.id in shown:
            raise LimnerError("That picture is in the collage already.")
        others = tuple(other for other in tile.others if other.id != picture.id)
        self.tiles[index] = replace(self.tile_of(picture), others=(*others, tile.picture))
        self.rejected = [*(id for id in self.rejected if id != picture.id), tile.picture.id]

    def remove(self, index: int) -> None:
        """Take a tile out. Its picture does not come back when the collage grows."""
        tile = self._tile(index)
        del self.tiles[index]
        self.rejected.append(tile.picture.id)
        if self.tiles:
            self.tiles[-1] = replace(self.tiles[-1], others=self.tiles[-1].others + tile.others)

    def relabel(self, index: int, label: str) -> None:
        """Give a tile a label of your own, or with "" none."""
        if len(label := one_line(label)) > LONGEST:
            raise LimnerError(f"A label has at most {LONGEST} characters.")
        self.tiles[index] = replace(self._tile(index), keywords=(label,) if label else ())

    def resize(self, n: int, fresh: Collage | None = None) -> None:
        """Have up to `n` tiles, and keep every edit.

        New tiles are those that a smaller size set aside, then those of `fresh` (the same word,
        explained again at this size), and then the topics' other pictures.
        """
        check_size(n)
        every = {tile.picture.id: tile for tile in self.tiles}
        more = [*self.set_aside, *(fresh.tiles if fresh else ())]
        for tile in chain(more, map(self.tile_of, self._unseen([*self.tiles, *more]))):
            if len(every) >= n and tile not in self.set_aside:
                break
            if tile.picture.id not in self.rejected:
                every.setdefault(tile.picture.id, tile)
        tiles = list(every.values())
        self.tiles, self.set_aside = tiles[:n], tiles[n:]

    def _unseen(self, tiles: list[Tile]) -> Iterator[Picture]:
        """The other pictures of these topics, in turn, that the user has not had yet."""
        known = {*self.rejected, *(tile.picture.id for tile in self.tiles)}
        turns = zip_longest(*(tile.others for tile in tiles))
        return (other for turn in turns for other in turn if other and other.id not in known)

    def _tile(self, index: int) -> Tile:
        if not 0 <= index < len(self.tiles):
            raise LimnerError(f"There is no tile {index}: they count from 0.")
        return self.tiles[index]

    def to_bytes(self, suffix: str = ".html") -> bytes:
        """As a file of that kind: .html, .png, .jpg, .json, .apkg or .pdf (a card)."""
        suffix = checked_suffix(suffix, SUFFIXES, "a collage")
        if suffix == ".json":
            return f"{to_json(self.to_dict())}\n".encode()
        if not self.tiles:
            raise LimnerError(" ".join(self.notes) or f"No picture of “{self.word}” was found.")
        if suffix == ".apkg":
            from limner.words.drawing.deck import deck

            return deck([self])
        if suffix == ".pdf":
            from limner.words.drawing.sheets import cards

            return cards([self], self.word)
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


def check_size(n: int) -> None:
    if not isinstance(n, int) or not 1 <= n <= MOST_TILES:
        raise LimnerError(f"The number of pictures is from 1 to {MOST_TILES}, not {n!r}.")


def checked_suffix(suffix: str, allowed: tuple[str, ...], what: str) -> str:
    suffix = "." + suffix.lower().lstrip(".")
    if suffix not in allowed:
        choices = ", ".join(each for each in allowed if each not in (".htm", ".jpeg"))
        raise OutputError(f"To write {what}, use a name ending in one of {choices}.")
    return suffix

"""Keeping one picture from answering two words of a list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from limner.language.terms import analyser
from limner.notices import Notice
from limner.pictures.record import Picture
from limner.pictures.wording import title_for
from limner.words.collage import Collage
from limner.words.tile import Tile


def share_out(collages: Sequence[Collage]) -> None:
    """Each word gets a first picture of its own. A further one stays if no other word has it."""
    claims = Counter(
        key for each in collages for key in {picture.id for picture in _pictures(each)}
    )
    taken: set[str] = set()
    firsts: dict[int, Tile] = {}
    for collage in sorted(collages, key=_weakness):
        tiles = (*collage.tiles, *map(collage.tile_of, _pictures(collage)))
        if first := next((tile for tile in tiles if tile.picture.id not in taken), None):
            firsts[id(collage)] = first
            taken.add(first.picture.id)

    def is_free(picture: Picture, collage: Collage) -> bool:
        return picture.id not in taken and (claims[picture.id] == 1 or _is_titled(picture, collage))

    for collage in collages:
        kept = [firsts[id(collage)]] if id(collage) in firsts else []
        kept += [tile for tile in collage.tiles if is_free(tile.picture, collage)]
        kept = kept[: len(collage.tiles)]
        if collage.tiles and not kept:
            fact = f"Each picture of “{collage.word}” shows another word of the list."
            collage.notes = [Notice("picture-taken", fact)]
        taken.update(tile.picture.id for tile in kept)
        collage.tiles = [
            replace(tile, others=tuple(p for p in tile.others if is_free(p, collage)))
            for tile in kept
        ]


def _weakness(collage: Collage) -> tuple[bool, int]:
    """A word that is its picture's title chooses first, then those with fewest pictures."""
    is_titled = any(_is_titled(tile.picture, collage) for tile in collage.tiles[:1])
    return not is_titled, len(_pictures(collage))


def _is_titled(picture: Picture, collage: Collage) -> bool:
    stems = analyser("en").stems
    return bool(own := stems(collage.word)) and stems(title_for(picture))[-len(own) :] == own


def _pictures(collage: Collage) -> list[Picture]:
    return [
        *(tile.picture for tile in collage.tiles),
        *(p for t in collage.tiles for p in t.others),
    ]

"""A collage whose every tile has a file."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from limner.errors import PictureError
from limner.library.collection import Collection
from limner.library.fetching import fetched, look_at
from limner.parallel import in_threads
from limner.pictures.look import near_copies
from limner.pictures.record import Picture
from limner.sources.online.options import Online, notices_for
from limner.words.collage import Collage, Tile

ROUNDS = 4


def with_files(
    make: Callable[[Collection], Collage], collection: Collection, online: Online
) -> Collage:
    """Choose again without the pictures that cannot be had, or that prove to be copies."""
    notes: list[str] = []
    for _ in range(ROUNDS):
        collage = make(collection)
        chosen = [tile.picture for tile in collage.tiles]
        files = list(in_threads(lambda picture: _with_file(picture, online), chosen))
        notes += [each for each in files if isinstance(each, str)]
        pairs = zip(collage.tiles, files, strict=True)
        tiles = _distinct([replace(t, picture=f) for t, f in pairs if isinstance(f, Picture)])
        collage.tiles = tiles
        if not (lost := {p.id for p in chosen} - {tile.picture.id for tile in tiles}):
            break
        collection = collection.without(int(id, 16) for id in lost)
    collage.notes += notes
    collage.notices = notices_for([*online.services, *(tile.picture.service for tile in tiles)])
    return collage


def _with_file(picture: Picture, online: Online) -> Picture | str:
    """Or else why not."""
    if picture.path and not picture.path.is_file():
        return f"Skipped {picture.path}: it is gone."
    try:
        return fetched(picture, unfiltered=online.unfiltered)
    except PictureError as problem:
        return str(problem)


def _distinct(tiles: list[Tile]) -> list[Tile]:
    """An online picture's look is known only now."""
    if not any(tile.picture.service for tile in tiles):
        return tiles
    looks = [look_at(tile.picture.path) if tile.picture.path else b"" for tile in tiles]
    repeats = np.tril(near_copies(looks, [""] * len(looks)), -1)
    return [tile for tile, earlier in zip(tiles, repeats, strict=True) if not earlier.any()]

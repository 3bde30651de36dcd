"""From a listing to a record, with one read of the file and one small decode."""

import posixpath
from dataclasses import replace
from pathlib import Path

from limner.errors import PictureError
from limner.pictures import marks
from limner.pictures.colour import on_white
from limner.pictures.dates import date_in_name
from limner.pictures.decoding import content_of, read_file
from limner.pictures.fields import Fields, merge
from limner.pictures.metadata import embedded
from limner.pictures.record import Picture
from limner.pictures.signature import decode_small, signature_of
from limner.pictures.wording import tidy
from limner.sources.columns import row_fields
from limner.sources.listing import Listing
from limner.sources.names import telling_words
from limner.sources.sidecars import beside


def read(root: Path, listing: Listing) -> tuple[Picture, bytes]:
    """The picture, still without an id, and its signature. A PictureError gives a short reason."""
    path = root / listing.key
    outside = [row_fields(listing.columns, listing.cells), *beside(path, listing.sidecars)]
    _refuse_unwanted(outside)
    data = read_file(path)
    decoded = decode_small(data)
    inside = embedded(decoded.original)
    _refuse_unwanted(inside)
    if any(layer.get("tool") == marks.CREATOR_TOOL for layer in inside):
        raise PictureError(marks.REASON)
    folder = posixpath.dirname(listing.key)
    named = {
        "taken": date_in_name(path.name),
        "digitized": date_in_name(posixpath.basename(folder)),
    }
    described = merge([*outside, *inside, named])
    private = described.private
    if private.position:
        from limner.pictures.gazetteer import place_of

        private = replace(private, place=place_of(private.position))
    picture = replace(
        described,
        path=path,
        content=content_of(data),
        width=decoded.full_size[0],
        height=decoded.full_size[1],
        names=telling_words(listing.key),
        group=described.group or tidy(folder),
        private=private,
    )
    return picture, signature_of(on_white(decoded.image))


def _refuse_unwanted(layers: list[Fields]) -> None:
    for layer in layers:
        if why := layer.get("unwanted"):
            raise PictureError(why)

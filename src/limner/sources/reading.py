"""From a listing to a record, with one read of the file and one small decode."""

import posixpath
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from PIL.Image import Image

from limner.errors import PictureError
from limner.pictures import marks
from limner.pictures.colour import on_white
from limner.pictures.dates import date_in_name
from limner.pictures.decoding import Decoded, Size, open_header
from limner.pictures.fields import Fields, merge
from limner.pictures.files import content_of, read_file
from limner.pictures.metadata import embedded
from limner.pictures.record import Picture
from limner.pictures.signature import decode_small, signature_of
from limner.pictures.wording import tidy
from limner.sources.columns import row_fields
from limner.sources.listing import Listing
from limner.sources.names import telling_words
from limner.sources.sidecars import beside


def read(root: Path, listing: Listing) -> tuple[Picture, bytes, Decoded]:
    """The picture, still without an id, and its signature. A PictureError gives a short reason."""
    outside = _outside(root, listing)
    data = read_file(root / listing.key)
    decoded = decode_small(data)
    picture = _described(root, listing, outside, decoded.original, decoded.full_size)
    private = picture.private
    if private.position:
        from limner.pictures.gazetteer import place_of

        private = replace(private, place=place_of(private.position))
    picture = replace(picture, content=content_of(data), private=private)
    return picture, signature_of(on_white(decoded.image)), decoded


def read_header(root: Path, listing: Listing) -> Picture | None:
    """Its words, time and position, to plan the work by. None if only `read` can tell."""
    try:
        original = open_header(root / listing.key)
        return _described(root, listing, _outside(root, listing), original, original.size)
    except Exception:  # `read` gives the reason.
        return None


def _outside(root: Path, listing: Listing) -> list[Fields]:
    row = row_fields(listing.columns, listing.cells)
    _refuse_unwanted(layers := [row, *beside(root / listing.key, listing.sidecars)])
    return layers


def _described(
    root: Path, listing: Listing, outside: list[Fields], original: Image | Element, size: Size
) -> Picture:
    _refuse_unwanted(inside := embedded(original))
    if any(layer.get("tool") == marks.CREATOR_TOOL for layer in inside):
        raise PictureError(marks.REASON)
    folder, name = posixpath.split(listing.key)
    named = {"taken": date_in_name(name), "digitized": date_in_name(posixpath.basename(folder))}
    described = merge([*outside, *inside, named])
    return replace(
        described,
        path=root / listing.key,
        width=size[0],
        height=size[1],
        names=telling_words(listing.key),
        group=described.group or tidy(folder),
    )


def _refuse_unwanted(layers: list[Fields]) -> None:
    for layer in layers:
        if why := layer.get("unwanted"):
            raise PictureError(why)

"""The files of online pictures, fetched when they are needed. Any thread may call these."""

from dataclasses import replace
from pathlib import Path

from limner.errors import PictureError
from limner.library.online import suitability
from limner.pictures.decoding import content_of, open_picture
from limner.pictures.record import Picture
from limner.pictures.signature import SIDE, signature_of


def fetched(picture: Picture, *, unfiltered: bool = False) -> Picture:
    """The picture with its `path` set. One that has its file comes back as it is.

    Raises PictureError if it cannot be had, or if the picture model finds it unsuitable.
    """
    if not picture.service or (picture.path and picture.path.is_file()):
        return picture
    from limner.sources.online.downloads import download

    try:
        path, data = download(picture.url, picture.service)
        _check(path, unfiltered)
    except PictureError as problem:
        raise _unusable(picture, problem) from None
    return replace(picture, path=path, content=content_of(data))


def thumbnail(picture: Picture, *, unfiltered: bool = False) -> Path:
    """A small copy of an online picture, checked like the picture itself."""
    from limner.sources.online.downloads import LARGEST_THUMBNAIL, download

    try:
        try:
            path, _ = download(picture.thumbnail_url, picture.service, LARGEST_THUMBNAIL)
        except PictureError:  # Openverse's thumbnails come from a proxy that often fails.
            path, _ = download(picture.url, picture.service)
        _check(path, unfiltered)
    except PictureError as problem:
        raise _unusable(picture, problem) from None
    return path


def look_at(path: Path) -> bytes:
    return signature_of(open_picture(path, SIDE))


def _check(path: Path, unfiltered: bool) -> None:
    if not unfiltered and suitability.can_look() and suitability.looks_unsafe(path):
        raise PictureError("it may not suit a classroom")


def _unusable(picture: Picture, problem: PictureError) -> PictureError:
    return PictureError(f"Cannot use {picture.page_url or picture.url}: {problem}.")

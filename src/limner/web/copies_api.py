"""Pictures for the screen, by id. They are always copies, without the place and the camera."""

from collections.abc import Callable
from functools import lru_cache
from threading import BoundedSemaphore
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from limner import __version__
from limner.library.entry import digest
from limner.library.online.fetching import Fetcher
from limner.pictures.export import MEDIA_TYPES, Export, encode, export
from limner.pictures.record import Picture
from limner.settings import cores
from limner.web.desk import TheDesk
from limner.web.requests import PictureId
from limner.words.collage import MOST_TILES
from limner.words.drawing.layout import Box
from limner.words.drawing.tiles import fit

SMALL, LARGE = 480, 1400
Side = Annotated[int, Query(ge=1, le=2400)]

_IMAGE: dict[int | str, dict[str, Any]] = {
    200: {"content": {"image/jpeg": {}, "image/png": {}}},
    304: {"description": "The client's copy is still right."},
}
router = APIRouter(
    prefix="/pictures", tags=["pictures"], default_response_class=Response, responses=_IMAGE
)
_decoding = BoundedSemaphore(cores())  # A photo takes up to some hundred MB while it is open.


@router.get("/{id}")
def picture(
    id: PictureId, request: Request, desk: TheDesk, size: Literal["small", "large"] = "small"
) -> Response:
    """The whole picture."""
    found, copy = desk.picture(id), _small if size == "small" else _large
    return _unless_cached(request, found, lambda: copy(found))


@router.get("/{id}/tile")
def tile(
    id: PictureId,
    width: Side,
    height: Side,
    request: Request,
    desk: TheDesk,
    rank: Annotated[int, Query(ge=0, lt=MOST_TILES)] = 0,
) -> Response:
    """The picture cropped or matted as an exported collage has it."""
    found = desk.picture(id)

    def fitted() -> Export:
        source = Fetcher().checked(found)
        with _decoding:
            image = fit(source, Box(0, 0, width, height), rank).image
        return Export(encode(image, ".jpg"), ".jpg", MEDIA_TYPES[".jpg"], *image.size)

    return _unless_cached(request, found, fitted)


def _unless_cached(request: Request, picture: Picture, make: Callable[[], Export]) -> Response:
    """An id outlives an edit of its file's metadata, so the browser has to ask each time."""
    tag = f'"{digest(picture.content, picture.url, picture.licence.name, __version__):x}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
    if request.headers.get("if-none-match") == tag:
        return Response(None, 304, headers)
    copy = make()
    return Response(copy.data, 200, headers, copy.media_type)


@lru_cache(512)
def _small(picture: Picture) -> Export:
    picture = Fetcher().for_thumbnail(picture)
    with _decoding:
        return export(picture, longest=SMALL)


def _large(picture: Picture) -> Export:
    picture = Fetcher().checked(picture)
    with _decoding:
        return export(picture, longest=LARGE)

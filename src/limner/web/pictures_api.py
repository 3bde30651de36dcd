"""Finding pictures, and showing them by id."""

from functools import lru_cache
from threading import BoundedSemaphore
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from limner.library import fetching
from limner.library.entry import digest
from limner.library.pool import Pool
from limner.library.search import LONGEST_QUERY
from limner.pictures.export import Export, export
from limner.pictures.record import Picture
from limner.settings import cores
from limner.sources.online.options import notices_for
from limner.web.asking import Asked, PictureId, Scope
from limner.web.desk import TheDesk, for_client
from limner.web.showing import ShownPicture, shown

SIZES = {"small": 480, "large": 1400}
MOST_SHOWN = 200

router = APIRouter(tags=["pictures"])
_decoding = BoundedSemaphore(cores())  # A photo takes up to some hundred MB while it is open.


class Search(Asked):
    text: str = Field(max_length=LONGEST_QUERY, examples=["two dogs in snow"])
    n: int = Field(10, ge=1, le=MOST_SHOWN)
    scope: Scope = Scope()


class Browse(Asked):
    start: int = Field(0, ge=0, le=2**31)
    n: int = Field(60, ge=1, le=MOST_SHOWN)
    scope: Scope = Scope()


class ShownHit(BaseModel):
    picture: ShownPicture
    score: float
    sentence: str = Field("", description="What it answers, if it was found for a paragraph.")


class Found(BaseModel):
    hits: list[ShownHit]
    notes: list[str] = []
    notices: list[str] = Field([], description="What the online services require to be shown.")


class Page(BaseModel):
    pictures: list[ShownPicture]
    total: int


@router.post("/search")
def search(asked: Search, desk: TheDesk) -> Found:
    """The best pictures for some words."""
    library, filters, online = desk.terms(asked.scope)
    if library is not None and not online.services:
        hits, notes = library.search(asked.text, asked.n, filters=filters), []
    else:
        pool = Pool(online, None if library is None else library.collection(filters), filters)
        hits, notes = pool.search(asked.text, asked.n), pool.notes
        desk.introduce(hit.picture for hit in hits)
    return Found(
        hits=[ShownHit(picture=shown(hit.picture), score=hit.score) for hit in hits],
        notes=for_client(notes),
        notices=notices_for([*online.services, *(hit.picture.service for hit in hits)]),
    )


@router.post("/browse")
def browse(asked: Browse, desk: TheDesk) -> Page:
    """A page of the library's pictures, in the order that they were indexed."""
    library, filters, _ = desk.terms(asked.scope)
    if library is None:
        return Page(pictures=[], total=0)
    pictures = library.browse(asked.start, asked.n, filters=filters)
    return Page(pictures=list(map(shown, pictures)), total=library.collection(filters).size)


@router.get(
    "/pictures/{id}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}, "image/png": {}}}, 304: {}},
)
def picture(
    id: PictureId, request: Request, desk: TheDesk, size: Literal["small", "large"] = "small"
) -> Response:
    """A copy for the screen, without the original's place and camera."""
    found, unfiltered = desk.picture(id), desk.online.unfiltered
    # An id outlives a change to its file, so the browser has to ask each time.
    tag = f'"{digest(found.content, found.url):x}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
    if request.headers.get("if-none-match") == tag:
        return Response(None, 304, headers)
    copy = _thumbnail(found, unfiltered) if size == "small" else _copy(found, size, unfiltered)
    return Response(copy.data, 200, headers, copy.media_type)


@lru_cache(512)
def _thumbnail(picture: Picture, unfiltered: bool) -> Export:
    return _copy(picture, "small", unfiltered)


def _copy(picture: Picture, size: str, unfiltered: bool) -> Export:
    if picture.service and size == "small":
        picture = Picture(path=fetching.thumbnail(picture, unfiltered=unfiltered))
    picture = fetching.fetched(picture, unfiltered=unfiltered)
    with _decoding:
        return export(picture, longest=SIZES[size])

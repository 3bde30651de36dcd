"""Finding pictures."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from limner.library.search import LONGEST_QUERY
from limner.library.supply import Supply
from limner.web.desk import Desk, TheDesk
from limner.web.requests import Asked, Scope
from limner.web.responses import ShownPicture, shown
from limner.web.wording import for_client

MOST_SHOWN = 200

router = APIRouter(tags=["pictures"])


class Search(Asked):
    text: str = Field(max_length=LONGEST_QUERY, examples=["two dogs in snow"])
    n: int = Field(default=10, ge=1, le=MOST_SHOWN)
    scope: Scope = Scope()


class Browse(Asked):
    start: int = Field(default=0, ge=0, le=2**31)
    n: int = Field(default=60, ge=1, le=MOST_SHOWN)
    scope: Scope = Scope()


class ShownHit(BaseModel):
    picture: ShownPicture
    score: float
    sentence: str = Field(
        default="", description="What it answers, if it was found for a paragraph."
    )


class Found(BaseModel):
    hits: list[ShownHit]
    notes: list[str] = []
    notices: list[str] = Field(
        default=[], description="What the online services require to be shown."
    )


class Page(BaseModel):
    pictures: list[ShownPicture]
    total: int


@router.post("/search")
async def search(asked: Search, desk: TheDesk) -> Found:
    """The best pictures for some words."""
    # A plain function would be sent to a thread twice: to run, and to have its answer checked.
    return await run_in_threadpool(_search, asked, desk)


def _search(asked: Search, desk: Desk) -> Found:
    return found_in(desk.supply(asked.scope), asked.text, asked.n, desk)


def found_in(supply: Supply, text: str, n: int, desk: Desk) -> Found:
    hits = supply.search(text, n)
    desk.remember_online(hit.picture for hit in hits)
    return Found(
        hits=[ShownHit(picture=shown(hit.picture), score=hit.score) for hit in hits],
        notes=for_client(supply.notes),
        notices=supply.notices(hit.picture for hit in hits),
    )


@router.post("/browse")
def browse(asked: Browse, desk: TheDesk) -> Page:
    """A page of the library's pictures, in the order that they were indexed."""
    library, filters, _ = desk.sources_for(asked.scope)
    if library is None:
        return Page(pictures=[], total=0)
    pictures = library.browse(asked.start, asked.n, filters=filters)
    return Page(pictures=list(map(shown, pictures)), total=library.collection(filters).size)

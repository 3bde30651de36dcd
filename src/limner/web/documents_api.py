"""Illustrating an uploaded document, for programs: the plan travels with each request."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from limner.articles.glossary import GlossaryWord
from limner.articles.illustrating import MOST_PICTURES, illustrate
from limner.articles.placement import Placement
from limner.articles.plan import Plan, check_place
from limner.articles.suggesting import suggest
from limner.documents.model import Document
from limner.documents.page import body_html
from limner.progress import no_downloads
from limner.web.desk import Desk, TheDesk
from limner.web.pictures_api import MOST_SHOWN, Found, ShownHit
from limner.web.requests import BYTES, Asked, Scope, Words
from limner.web.responses import FILE, attachment, shown
from limner.web.schema import model_of, to_dataclass
from limner.web.work.context import require_allowed
from limner.web.work.drafts import pictures_of

router = APIRouter(prefix="/documents", tags=["documents"])
_DOCUMENT = "document", "digest", "data"  # The address says which it is.


class Opened(BaseModel):
    id: str
    name: str
    format: str
    title: str
    paragraphs: int
    html: str = Field(description='Sanitised, with `<div data-place="N">` at each place.')


class ShownPlacement(model_of(Placement)):  # type: ignore[misc]
    kept: bool = Field(validation_alias="pinned", description="The same as `pinned`.")
    drafted_alt: str
    alt_is_draft: bool
    caption_is_draft: bool
    alt_missing: bool


class ShownPlan(model_of(Plan, without=_DOCUMENT, parts={Placement: ShownPlacement})):  # type: ignore[misc]
    """As in a plan's file, but for the document and the pictures' paths."""


class Placed(model_of(Placement, Asked)):  # type: ignore[misc]
    drafted_alt: Words = ""
    kept: bool = False  # These follow from the rest, and are taken only to be sent back.
    alt_is_draft: bool = False
    caption_is_draft: bool = False
    alt_missing: bool = False


class Download(model_of(Plan, Asked, without=_DOCUMENT, parts={Placement: Placed})):  # type: ignore[misc]
    placements: list[Placed] = Field(max_length=MOST_PICTURES)
    page: bool = Field(default=False, description="One HTML page, and not the original format.")


class Illustrate(Asked):
    k: int | None = Field(default=None, ge=1, le=MOST_PICTURES, description="Null: by length.")
    method: Literal["auto", "paper", "keywords"] = "auto"
    fill: bool = False
    all_pictures: bool = False
    each_section: bool = False
    cover: bool = False
    glossary: bool = False
    draft_alt: bool = Field(default=True, description="Only if its model is here already.")
    draft_captions: bool = False
    keep: list[Placed] = Field(
        default=[], max_length=MOST_PICTURES, description="These count towards k."
    )
    scope: Scope = Scope()


class Suggest(Asked):
    paragraph: int = Field(ge=0)
    n: int = Field(default=12, ge=1, le=MOST_SHOWN)
    scope: Scope = Scope()


@router.post("", openapi_extra=BYTES)
async def upload(
    name: Annotated[str, Query(max_length=200, examples=["post.md"])],
    request: Request,
    desk: TheDesk,
) -> Opened:
    """Open a document, whose bytes are the body. The ending of `name` gives its format."""
    return await run_in_threadpool(_open, await request.body(), name, desk)


def _open(data: bytes, name: str, desk: Desk) -> Opened:
    id, document = desk.uploads.add(data, name)
    return Opened(
        id=id,
        name=document.name,
        format=document.format,
        title=document.title,
        paragraphs=len(document.paragraphs),
        html=body_html(document),
    )


@router.post("/{id}/plan")
def plan(id: str, asked: Illustrate, desk: TheDesk) -> ShownPlan:
    """Choose pictures and their places."""
    document = desk.uploads.get(id)
    library, filters, online = desk.sources_for(asked.scope)
    keep = [replace(each, pinned=True) for each in _placements(asked.keep, document, desk)]
    options = asked.model_dump(exclude={"keep", "scope"})
    with no_downloads():
        made = illustrate(document, library, filters=filters, keep=keep, online=online, **options)
    for placement in made.shown:
        desk.remember_online(
            [placement.picture, *(each.picture for each in placement.alternatives)]
        )
    return ShownPlan.model_validate(made)  # type: ignore[no-any-return]


@router.post("/{id}/suggestions")
def suggestions(id: str, asked: Suggest, desk: TheDesk) -> Found:
    """The library's pictures for one paragraph. Nothing is sent to online services."""
    document = desk.uploads.get(id)
    library, filters, _ = desk.sources_for(asked.scope)
    if library is None:
        return Found(hits=[])
    found = suggest(document, asked.paragraph, library.collection(filters), asked.n)
    return Found(
        hits=[
            ShownHit(picture=shown(hit.picture), score=hit.score, sentence=sentence)
            for hit, sentence in found
        ]
    )


@router.post("/{id}/download", response_class=Response, responses=FILE)
def download(id: str, asked: Download, desk: TheDesk) -> Response:
    """The illustrated document; in a ZIP file if its pictures lie beside it."""
    document = desk.uploads.get(id)
    edited = Plan.of(document)
    edited.placements = _placements(asked.placements, document, desk)
    edited.cover = asked.cover and _placements([asked.cover], document, desk)[0]
    edited.glossary = to_dataclass(asked.glossary, list[GlossaryWord], desk.picture)
    require_allowed(pictures_of(edited), desk.filters)
    return attachment(*edited.to_bundle(page=asked.page))


def _placements(placed: Sequence[Placed], document: Document, desk: Desk) -> list[Placement]:
    for each in placed:
        check_place(len(document.paragraphs), each.paragraph)
    placements = to_dataclass(placed, list[Placement], desk.picture)
    for placement, asked in zip(placements, placed, strict=True):
        placement.picture = replace(placement.picture, drafted_alt=asked.drafted_alt)
    return placements

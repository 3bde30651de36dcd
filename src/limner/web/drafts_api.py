"""The page's documents. Every answer is made afresh from the work and the library as they are."""

import posixpath
from dataclasses import replace
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from limner.articles.suggesting import suggest
from limner.documents.html.tree import parse
from limner.documents.page import body_html
from limner.documents.reading import parse_document
from limner.errors import LimnerError
from limner.library.supply import Supply
from limner.log_capture import warnings_into
from limner.pictures.wording import shorten
from limner.text import decode
from limner.web.desk import Desk, TheDesk
from limner.web.pictures_api import Found, ShownHit, found_in
from limner.web.requests import BYTES, Asked, PictureId
from limner.web.responses import FILE, attachment, shown
from limner.web.uploads import bare_name
from limner.web.wording import for_client
from limner.web.work import archives, pasting
from limner.web.work.context import Context, IfUnusable
from limner.web.work.draft_edits import DraftEdit
from limner.web.work.draft_views import ShownDraft, shown_draft
from limner.web.work.drafts import EDITABLE, Draft, links_in, open_draft, pictures_of
from limner.web.work.edits import GESTURE, Choosing, WorkId, apply_edit
from limner.web.work.example import open_example

CHOICES = 24
MOST_PHOTOS = 500
Name = Annotated[str, Query(max_length=200)]

router = APIRouter(prefix="/work/documents", tags=["the page's work"])


class Body(BaseModel):
    html: str = Field(description='Sanitised, with `<div data-place="N">` at each place.')
    lost: list[str] = Field(description="The linked pictures whose files are not at hand.")


class Source(BaseModel):
    version: str
    text: str


class ChooseFor(Choosing):
    paragraph: int = Field(ge=0)
    replacing: PictureId | None = None


class SaveDraft(Asked):
    page: bool = False
    troubled: IfUnusable = "refuse"


@router.post("", openapi_extra=BYTES)
async def open_document(
    request: Request,
    desk: TheDesk,
    name: Name = "",
    beside: Annotated[str | None, Query(pattern="^([0-9a-f]{32})?$")] = None,
) -> ShownDraft:
    """The body is a document, a ZIP file of one, or without `name` a pasted text.

    A version of the draft `beside`, or of one with the same name, takes over that one's pictures.
    """

    def opened(data: bytes) -> ShownDraft:
        called = bare_name(name) or f"pasted{pasting.suffix_of(decode(data)[0])}"
        data, called, files = archives.unpacked(data, called)
        id = open_draft(parse_document(data, called), files, desk, beside)
        return shown_draft(Context(desk, id))

    return await run_in_threadpool(opened, await request.body())


@router.post("/example")
def example(desk: TheDesk) -> ShownDraft:
    """A short text, with built-in pictograms to choose from."""
    return shown_draft(open_example(desk))


@router.get("/{id}")
def draft(id: WorkId, desk: TheDesk) -> ShownDraft:
    return shown_draft(Context(desk, id))


@router.post("/{id}")
def edit_draft(id: WorkId, edit: DraftEdit, desk: TheDesk) -> ShownDraft:
    apply_edit(edit, id, Draft, desk)
    return shown_draft(Context(desk, id))


@router.get("/{id}/body")
def body(id: WorkId, desk: TheDesk) -> Body:
    html = body_html(_draft(id, desk).with_linked(Context(desk, id)))
    spans = parse(html).find("span") if "limner-missing" in html else ()
    missing = (each for each in spans if "limner-missing" in each.classes)
    lost = ["".join(getattr(node, "text", "") for node in each.walk()) for each in missing]
    return Body(html=html, lost=lost)


@router.get("/{id}/text")
def source(id: WorkId, desk: TheDesk) -> Source:
    state = _draft(id, desk)
    document = state.document(Context(desk, id))
    if document.format not in EDITABLE:
        raise LimnerError("This kind of document is edited in its own program.")
    return Source(version=state.text, text=decode(document.data)[0].lstrip("\ufeff"))


@router.post("/{id}/version", openapi_extra=BYTES)
async def new_version(id: WorkId, name: Name, request: Request, desk: TheDesk) -> ShownDraft:
    """The body takes the text's place, however unlike it is."""

    def revised(data: bytes) -> ShownDraft:
        data, called, files = archives.unpacked(data, bare_name(name))
        document, context = parse_document(data, called), Context(desk, id)
        desk.work.change(id, Draft, lambda state: state.revise(document, context, files))
        return shown_draft(context)

    return await run_in_threadpool(revised, await request.body())


@router.post("/{id}/photos", openapi_extra=BYTES)
async def add_photo(
    id: WorkId,
    name: Name,
    request: Request,
    desk: TheDesk,
    gesture: Annotated[str, Query(pattern=GESTURE)] = "",
) -> ShownDraft:
    """The file behind a link of the same name, or else one of the only pictures to use."""
    data, context, name = await request.body(), Context(desk, id), bare_name(name)

    def add(state: Draft) -> None:
        links = (link for link, _ in links_in(state.document(context)))
        if own := [link for link in links if posixpath.basename(link) == name]:
            state.attach(dict.fromkeys(own[:1], data), context)
        elif len(state.photos) >= MOST_PHOTOS:
            raise LimnerError(f"A document takes {MOST_PHOTOS} photos. Add more as a folder.")
        else:
            if not state.photos:
                state.options = state.options.updated(all_pictures=True)
            state.photos = list(dict.fromkeys([*state.photos, desk.photos.add(id, name, data)]))

    await run_in_threadpool(desk.work.change, id, Draft, add, gesture)
    return await run_in_threadpool(shown_draft, context)


@router.post("/{id}/choices")
def choices(id: WorkId, asked: ChooseFor, desk: TheDesk) -> Found:
    """Pictures for some words; without any, for a paragraph, and then nothing goes online."""
    state, context = _draft(id, desk), Context(desk, id, asked.online)
    document = state.document(context)
    library, filters = state.supply(context)
    if asked.text:
        online = replace(desk.online, services=() if state.photos else asked.online)
        return found_in(Supply(library, filters, online), asked.text, 36, desk)
    if not library:
        return Found(hits=[])
    found = suggest(document, asked.paragraph, library.collection(filters), CHOICES)
    hits = [ShownHit(picture=shown(h.picture), score=h.score, sentence=s) for h, s in found]
    # A photo that was retouched or turned is another picture, under the old one's name.
    old = (
        asked.replacing and not desk.find(asked.replacing) and desk.work.last_seen(asked.replacing)
    )
    if old and old.path and not state.photos:
        heirs = library.browse(0, 1, filters=replace(filters, only_pictures=(str(old.path),)))
        hits[:0] = [ShownHit(picture=shown(each), score=1) for each in heirs]
    if state.photos:
        rest = library.browse(0, MOST_PHOTOS, filters=filters)
        hits += [ShownHit(picture=shown(each), score=0) for each in rest]
    return Found(hits=list({hit.picture.id: hit for hit in hits}.values()))


@router.post("/{id}/download", response_class=Response, responses=FILE)
def download_draft(id: WorkId, asked: SaveDraft, desk: TheDesk) -> Response:
    state, context = _draft(id, desk), Context(desk, id)
    plan = state.open_plan(document := state.with_linked(context))
    ids = context.exportable(pictures_of(plan), asked.troubled)
    plan.placements = [each for each in plan.placements if each.picture.id in ids]
    plan.cover = plan.cover if plan.cover and plan.cover.picture.id in ids else None
    plan.glossary = [
        replace(word, pictures=tuple(each for each in word.pictures if each.id in ids))
        for word in plan.glossary
    ]
    notes: list[str] = []
    with warnings_into(notes):
        name, data = plan.to_bundle(page=asked.page)
    file = attachment(*archives.with_files(name, data, {} if asked.page else document.attached))
    file.headers["Limner-Notes"] = quote(shorten(" ".join(for_client(notes)), 600))
    return file


def _draft(id: str, desk: Desk) -> Draft:
    return desk.work.read(id, Draft)[1]

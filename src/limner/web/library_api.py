"""Changing the library, which only a user at this machine may do."""

from typing import Annotated

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, Field

from limner.progress import count
from limner.sources.packs import PACKS
from limner.web import tasks
from limner.web.desk import Desk, TheDesk
from limner.web.folders_api import existing_path
from limner.web.guard import require_local
from limner.web.problems import Refusal
from limner.web.requests import Asked, Line, PictureId, Words
from limner.web.responses import ShownPicture, shown
from limner.web.status_api import Status, source_id, status
from limner.web.work.context import Task
from limner.web.work.downloadable import ModelName

router = APIRouter(tags=["library"])


class Refresh(Asked):
    look: bool = Field(
        default=False,
        description="Look at pictures without a caption, which may download the picture model.",
    )


class Folder(Asked):
    path: str = Field(max_length=4096, description="The whole path of a folder or manifest.")


class NewSource(Refresh, Folder):
    pass


class OwnWords(Asked):
    """What is not given stays."""

    caption: Words | None = None
    alt: Words | None = None
    tags: list[Line] | None = Field(default=None, max_length=200)
    reset: bool = Field(default=False, description="Go back to the words that the file has.")


class Reworded(BaseModel):
    picture: ShownPicture
    before: OwnWords = Field(description="Send it to undo the change.")


@router.post("/sources", status_code=202)
def add(asked: NewSource, request: Request, desk: TheDesk) -> Status:
    """Start to index a folder or manifest. The library is created if there is none."""
    _require(request, not desk.fixed)
    tasks.start(Task("index", str(existing_path(asked.path)), asked.look), desk)
    return status(request, desk)


@router.post("/sources/{id}/refresh", status_code=202)
def refresh(id: str, asked: Refresh, request: Request, desk: TheDesk) -> Status:
    """Start to catch up with a source's changes, or to add one again that was just forgotten."""
    _require(request)
    tasks.start(Task("index", _location(id, desk), asked.look), desk)
    return status(request, desk)


@router.delete("/sources/{id}", status_code=202)
def forget(id: str, request: Request, desk: TheDesk) -> Status:
    """Start to take a source out of the library. Its files are not touched."""
    _require(request, not desk.fixed)
    location, library = _location(id, desk), desk.made_library()
    desk.worker.start(lambda: [f"{count(library.remove(location), 'picture')} forgotten."])
    desk.forgotten.append(location)
    tasks.remove_unfinished(tasks.id_of(Task("index", location)), desk)
    return status(request, desk)


@router.delete("/job", status_code=202)
def stop(request: Request, desk: TheDesk) -> Status:
    """Stop indexing. What is done is kept, and a refresh does the rest."""
    _require(request)
    desk.worker.stop()
    return status(request, desk)


@router.post("/job/{id}", status_code=202)
def resume(id: str, request: Request, desk: TheDesk) -> Status:
    """Go on with a job that was stopped, that failed, or that ended with the server."""
    _require(request)
    for task in (each for each in tasks.unfinished(desk) if tasks.id_of(each) == id):
        tasks.start(task, desk)
    return status(request, desk)


@router.delete("/job/{id}")
def abandon(id: str, request: Request, desk: TheDesk) -> Status:
    """Take a job off the list of those unfinished."""
    _require(request)
    tasks.remove_unfinished(id, desk)
    return status(request, desk)


@router.post("/look", status_code=202)
def look(request: Request, desk: TheDesk) -> Status:
    """Start to look at all pictures without a caption, which may download the picture model."""
    _require(request, desk.pixels is not False)
    tasks.start(Task("look"), desk)
    return status(request, desk)


@router.post("/models/{name}", status_code=202)
def fetch(name: ModelName, request: Request, desk: TheDesk) -> Status:
    """Start to download a model."""
    _require(request)
    tasks.start(Task("fetch", name), desk)
    return status(request, desk)


@router.post("/packs/{name}", status_code=202)
def add_pack(
    name: Annotated[str, Path(pattern=f"^({'|'.join(PACKS)})$")], request: Request, desk: TheDesk
) -> Status:
    """Start to download a set of symbols from its makers, and to index it."""
    _require(request, not desk.fixed)
    tasks.start(Task("pack", name), desk)
    return status(request, desk)


@router.post("/training", status_code=202)
def learn(asked: Folder, request: Request, desk: TheDesk) -> Status:
    """Start to learn from a folder of illustrated documents. The page then proposes that way."""
    _require(request)
    tasks.start(Task("train", str(existing_path(asked.path))), desk)
    return status(request, desk)


@router.post("/pictures/{id}/words")
def reword(id: PictureId, asked: OwnWords, request: Request, desk: TheDesk) -> Reworded:
    """Give a picture words of your own, in the library. Its file is not touched."""
    _require(request)
    library = desk.library()
    if library is None or (old := library.picture(id)) is None:
        raise Refusal(404, "no-picture", "Words can be kept only for a picture of the library.")
    desk.worker.require_idle()
    before = OwnWords(reset=True)
    if old.private.as_read:
        before = OwnWords.model_construct(
            caption=old.caption, alt=old.alt, tags=[*old.tags], reset=True
        )
    return Reworded(picture=shown(library.caption(id, **dict(asked))), before=before)


def _require(request: Request, changeable: bool = True) -> None:
    require_local(request)
    if not changeable:
        raise Refusal(403, "fixed", "The way in which this server was started rules that out.")


def _location(id: str, desk: Desk) -> str:
    library = desk.library()
    sources = () if library is None else library.info().sources
    for location in (*(each.location for each in sources), *desk.forgotten):
        if source_id(location) == id:
            return location
    raise Refusal(404, "no-source", "The library has no such source.")

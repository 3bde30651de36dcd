"""What the library holds, and changing it. Only a user at this machine may change it."""

from collections import Counter
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, Field

from limner import __version__
from limner.documents.formats import SUFFIXES
from limner.encoders.shipped import shipped_encoders
from limner.library.entry import digest
from limner.library.filters import NO_FILTERS
from limner.library.report import SourceInfo
from limner.progress import count
from limner.services import SERVICES
from limner.sources.packs import PACKS
from limner.web import tasks
from limner.web.asking import Asked, Line, Narrowing, PictureId, Words
from limner.web.desk import Desk, TheDesk
from limner.web.folders_api import existing_path
from limner.web.guard import is_local, require_local
from limner.web.job import Job
from limner.web.problems import Refusal, printable
from limner.web.showing import ShownPicture, shown
from limner.web.wording import for_client
from limner.web.work.context import Task
from limner.web.work.downloadable import ModelName
from limner.web.work.drafts import EDITABLE

SKIPS_SHOWN = 100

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


class Unfinished(BaseModel):
    id: str
    what: str


class Pack(BaseModel):
    name: str
    creator: str
    licence: str


class Skip(BaseModel):
    file: str
    reason: str


class ShownSource(BaseModel):
    id: str
    name: str
    pictures: int
    unseen: int = Field(description="Those with no caption that were not looked at.")
    skipped: int
    first_skipped: list[Skip]


class Service(BaseModel):
    name: str
    label: str
    on: bool = Field(description="Whether the server was started with it.")
    ready: bool = Field(description="False if it lacks its key.")


class Status(BaseModel):
    version: str
    pictures: int
    captioned: int
    looked_at: int
    unknown_rights: int
    sources: list[ShownSource]
    job: Job | None
    services: list[Service]
    packs: list[Pack] = Field(description="Those that are not in the library.")
    unfinished: list[Unfinished]
    filters: Narrowing = Field(description="Those that the server was started with.")
    excludes: bool = Field(description="Whether that also rules out tags, folders or pictures.")
    endings: list[str] = Field(description="Of the documents that can be opened.")
    text_formats: list[str]
    may_refresh: bool
    may_add: bool
    may_look: bool
    look_download: str = Field(description="The size of what looking would fetch first, if any.")


@router.get("/status")
def status(request: Request, desk: TheDesk) -> Status:
    """The library, the latest indexing job, and the online services."""
    job, own = desk.worker.shown(), desk.filters
    library = desk.library()
    info = None if library is None else library.info()
    sources = info.sources if info else []
    names = _names([each.location for each in sources])
    return Status(
        version=__version__,
        pictures=info.pictures if info else 0,
        captioned=info.captioned if info else 0,
        looked_at=info.looked_at if info else 0,
        unknown_rights=info.unknown_rights if info else 0,
        sources=[_shown(each, names[each.location]) for each in sources],
        job=job,
        services=[
            Service(
                name=name,
                label=service.label,
                on=name in desk.online.services,
                ready=service.ready,
            )
            for name, service in SERVICES.items()
        ],
        packs=[
            Pack(name=name, creator=pack.creator, licence=pack.licence)
            for name, pack in PACKS.items()
            if name not in map(tasks.pack_of, sources)
        ],
        unfinished=[Unfinished(id=tasks.id_of(t), what=_doing(t)) for t in tasks.unfinished(desk)],
        filters=Narrowing(**{n: v for n in Narrowing.model_fields if (v := getattr(own, n))}),
        excludes=own.exclusions != NO_FILTERS or bool(own.only_pictures),
        endings=list(SUFFIXES),
        text_formats=EDITABLE,
        may_refresh=is_local(request),
        may_add=is_local(request) and not desk.fixed,
        may_look=desk.pixels is not False,
        look_download=shipped_encoders().pictures.download,
    )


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
    tasks.strike_off(tasks.id_of(Task("index", location)), desk)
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
    tasks.strike_off(id, desk)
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
    if desk.worker.job and desk.worker.job.state == "running":
        raise Refusal(409, "busy", "Limner is busy with a job. Wait, or stop that.")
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


def _id(location: str) -> str:
    return f"{digest(location):016x}"


def _location(id: str, desk: Desk) -> str:
    library = desk.library()
    sources = () if library is None else library.info().sources
    for location in (*(each.location for each in sources), *desk.forgotten):
        if _id(location) == id:
            return location
    raise Refusal(404, "no-source", "The library has no such source.")


def _names(locations: list[str]) -> dict[str, str]:
    """Each with as many of the folders above it as tell it from the others."""
    depths = dict.fromkeys(locations, 1)
    while True:
        names = {each: "/".join(PurePath(each).parts[-depths[each] :]) for each in locations}
        uses = Counter(names.values())
        alike = [e for e in locations if uses[names[e]] > 1 and depths[e] < len(PurePath(e).parts)]
        if not alike:
            return names
        depths |= {each: depths[each] + 1 for each in alike}


def _doing(task: Task) -> str:
    name = printable(PurePath(task.what).name)
    return {
        "index": f"Reading {name}",
        "pack": f"Adding the {name.title()} symbols",
        "look": "Looking at the pictures",
        "fetch": "Downloading a model",
        "train": f"Learning from {name}",
    }[task.do]


def _shown(source: SourceInfo, name: str) -> ShownSource:
    skips = map(for_client, source.skipped[:SKIPS_SHOWN])
    return ShownSource(
        id=_id(source.location),
        name=printable(name),
        pictures=source.pictures,
        unseen=tasks.unseen(source),
        skipped=len(source.skipped),
        first_skipped=[Skip(file=file, reason=reason) for file, reason in skips],
    )

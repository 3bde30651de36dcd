"""What the library holds, and changing it. Only a user at this machine may change it."""

import os
from dataclasses import replace
from pathlib import Path, PurePath

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from limner import __version__
from limner.encoders.shipped import shipped_encoders
from limner.errors import SourceError
from limner.library.entry import digest
from limner.library.report import SourceInfo
from limner.progress import count, progress
from limner.services import SERVICES
from limner.web.asking import Asked
from limner.web.desk import Desk, TheDesk
from limner.web.guard import is_local
from limner.web.job import Job
from limner.web.problems import Refusal, printable
from limner.web.wording import for_client

SKIPS_SHOWN = 100

router = APIRouter(tags=["library"])


class Refresh(Asked):
    look: bool = Field(
        default=False,
        description="Look at pictures without a caption, which may download the picture model.",
    )


class NewSource(Refresh):
    path: str = Field(max_length=4096, description="The whole path of a folder or manifest.")


class Skip(BaseModel):
    file: str
    reason: str


class ShownSource(BaseModel):
    id: str
    name: str
    pictures: int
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
    may_refresh: bool
    may_add: bool
    may_look: bool
    look_download: str = Field(description="The size of what looking would fetch first, if any.")


@router.get("/status")
def status(request: Request, desk: TheDesk) -> Status:
    """The library, the latest indexing job, and the online services."""
    # Copied before the counting, so that a job is never done with its pictures not yet counted.
    job = desk.worker.job and replace(desk.worker.job)
    library = desk.library()
    info = None if library is None else library.info()
    return Status(
        version=__version__,
        pictures=info.pictures if info else 0,
        captioned=info.captioned if info else 0,
        looked_at=info.looked_at if info else 0,
        unknown_rights=info.unknown_rights if info else 0,
        sources=list(map(_shown, info.sources)) if info else [],
        job=job and replace(job, messages=for_client(job.messages)),
        services=[
            Service(
                name=name,
                label=service.label,
                on=name in desk.online.services,
                ready=service.ready,
            )
            for name, service in SERVICES.items()
        ],
        may_refresh=is_local(request),
        may_add=is_local(request) and not desk.fixed,
        may_look=desk.pixels is not False,
        look_download=shipped_encoders().pictures.download,
    )


@router.post("/sources", status_code=202)
def add(asked: NewSource, request: Request, desk: TheDesk) -> Status:
    """Start to index a folder or manifest. The library is created if there is none."""
    _require(request, not desk.fixed)
    path = os.path.expanduser(asked.path.replace("\0", " ").strip().strip('"'))  # noqa: PTH111
    if not Path(path).is_absolute():
        raise SourceError("Give the folder's whole path.")
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on some names)
        raise SourceError("There is no such folder on this machine. Check the path.")
    desk.worker.start(lambda: [_index(path, asked.look, desk)])
    return status(request, desk)


@router.post("/sources/{id}/refresh", status_code=202)
def refresh(id: str, asked: Refresh, request: Request, desk: TheDesk) -> Status:
    """Start to catch up with a source's changes."""
    _require(request)
    location = _location(id, desk)
    desk.worker.start(lambda: [_index(location, asked.look, desk)])
    return status(request, desk)


@router.delete("/sources/{id}", status_code=202)
def forget(id: str, request: Request, desk: TheDesk) -> Status:
    """Start to take a source out of the library. Its files are not touched."""
    _require(request, not desk.fixed)
    location, library = _location(id, desk), desk.made_library()
    desk.worker.start(lambda: [f"{count(library.remove(location), 'picture')} forgotten."])
    return status(request, desk)


@router.delete("/job", status_code=202)
def stop(request: Request, desk: TheDesk) -> Status:
    """Stop indexing. What is done is kept, and a refresh does the rest."""
    _require(request)
    desk.worker.stop()
    return status(request, desk)


def _index(location: str, look: bool, desk: Desk) -> str:
    pixels = desk.pixels if look else False
    if pixels is not False and (encoder := shipped_encoders().pictures).download:
        with progress("Downloading the picture model", 0):
            encoder.load()
    report = desk.made_library().add(location, pixels=pixels, text_model=desk.text_model)
    return "\n".join(for_client(report.lines))


def _require(request: Request, changeable: bool = True) -> None:
    if not is_local(request):
        raise Refusal(403, "not-local", "The library can be changed only from its own machine.")
    if not changeable:
        raise Refusal(403, "fixed", "This server was started for one folder, and takes no other.")


def _id(source: SourceInfo) -> str:
    return f"{digest(source.location):016x}"


def _location(id: str, desk: Desk) -> str:
    library = desk.library()
    for source in () if library is None else library.info().sources:
        if _id(source) == id:
            return source.location
    raise Refusal(404, "no-source", "The library has no such source.")


def _shown(source: SourceInfo) -> ShownSource:
    skips = map(for_client, source.skipped[:SKIPS_SHOWN])
    return ShownSource(
        id=_id(source),
        name=printable(PurePath(source.location).name),
        pictures=source.pictures,
        skipped=len(source.skipped),
        first_skipped=[Skip(file=file, reason=reason) for file, reason in skips],
    )

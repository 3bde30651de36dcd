"""What the library holds, and what the server is doing and may do."""

from collections import Counter
from pathlib import PurePath

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from limner import __version__
from limner.documents.formats import SUFFIXES
from limner.encoders.shipped import shipped_encoders
from limner.library.entry import digest
from limner.library.filters import NO_FILTERS
from limner.library.report import SourceInfo
from limner.services import SERVICES
from limner.sources.packs import PACKS
from limner.web import tasks
from limner.web.desk import TheDesk
from limner.web.guard import is_local
from limner.web.job import Job
from limner.web.problems import printable
from limner.web.requests import FilterFields
from limner.web.wording import for_client
from limner.web.work.context import Task
from limner.web.work.drafts import EDITABLE

SKIPS_SHOWN = 100

router = APIRouter(tags=["library"])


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
    filters: FilterFields = Field(description="Those that the server was started with.")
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
        filters=FilterFields(**{n: v for n in FilterFields.model_fields if (v := getattr(own, n))}),
        excludes=own.exclusions != NO_FILTERS or bool(own.only_pictures),
        endings=list(SUFFIXES),
        text_formats=EDITABLE,
        may_refresh=is_local(request),
        may_add=is_local(request) and not desk.fixed,
        may_look=desk.pixels is not False,
        look_download=shipped_encoders().pictures.download,
    )


def source_id(location: str) -> str:
    return f"{digest(location):016x}"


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
        id=source_id(source.location),
        name=printable(name),
        pictures=source.pictures,
        unseen=tasks.unseen(source),
        skipped=len(source.skipped),
        first_skipped=[Skip(file=file, reason=reason) for file, reason in skips],
    )

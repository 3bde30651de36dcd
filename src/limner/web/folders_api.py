"""Choosing a folder by browsing. Only a user at this machine sees its folders."""

import mimetypes
import os
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from platformdirs import user_pictures_path
from pydantic import BaseModel, Field

from limner.errors import SourceError
from limner.files import reason
from limner.sources import manifest
from limner.web.guard import require_local
from limner.web.problems import printable

MOST_ENTRIES = 20_000  # That are looked at.
MOST_SHOWN = 1_000

router = APIRouter(tags=["library"])


class Place(BaseModel):
    name: str
    path: str


class Folder(BaseModel):
    above: list[Place] = Field(description="From the top down to the folder itself.")
    folders: list[Place]
    manifests: list[Place]
    pictures: int = Field(description="In the folder itself, by their names.")
    starts: list[Place] = Field(description="The home folder, and any other disks.")


@router.get("/folders")
def folder(request: Request, path: Annotated[str, Query(max_length=4096)] = "") -> Folder:
    """What a folder holds; by default that of the user's pictures."""
    require_local(request)
    usual = user_pictures_path() if user_pictures_path().is_dir() else Path.home()
    here = existing_path(path) if path else usual
    try:
        with os.scandir(here) as listing:
            entries = [each for each in islice(listing, MOST_ENTRIES) if each.name[0] != "."]
    except OSError as problem:
        raise SourceError(f"That folder cannot be opened: {reason(problem)}.") from None
    paths = sorted((Path(each.path) for each in entries), key=lambda each: each.name.casefold())
    kinds = (mimetypes.guess_file_type(each.name)[0] or "" for each in paths)
    tables = set(manifest.SUFFIXES) - {".txt", ".json"}  # Those lie beside pictures by the hundred.
    return Folder(
        above=list(map(_place, [*reversed(here.parents), here])),
        folders=list(map(_place, islice(filter(os.path.isdir, paths), MOST_SHOWN))),
        manifests=[_place(each) for each in paths if each.suffix.lower() in tables][:MOST_SHOWN],
        pictures=sum(kind.startswith("image/") for kind in kinds),
        starts=list(map(_place, [Path.home(), *_disks()])),
    )


def existing_path(typed: str) -> Path:
    path = Path(os.path.expanduser(typed.replace("\0", " ").strip().strip('"')))  # noqa: PTH111
    if not path.is_absolute():
        raise SourceError("Give the folder's whole path.")
    if not path.exists():
        raise SourceError("There is no such folder on this machine. Check the path.")
    return path


def _disks() -> list[Path]:
    if sys.platform == "win32":
        return list(map(Path, filter(os.path.isdir, os.listdrives())))
    disks: list[Path] = []
    for above in "/Volumes", f"/media/{Path.home().name}", f"/run/media/{Path.home().name}":
        with suppress(OSError):
            disks += sorted(Path(above).iterdir())
    return disks


def _place(path: Path) -> Place:
    return Place(name=printable(path.name or str(path)), path=printable(str(path)))

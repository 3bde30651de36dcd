"""What one server holds: its library, the terms it was started on, and the work in hand."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request
from platformdirs import user_data_path

from limner import settings
from limner.errors import LimnerError
from limner.library.entry import digest
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import CATALOG, Library
from limner.library.online import recent
from limner.library.supply import Supply
from limner.pictures.record import Picture
from limner.sources.online.options import Online
from limner.web.job import Worker
from limner.web.problems import Refusal
from limner.web.requests import Scope
from limner.web.responses import named
from limner.web.uploads import Uploads
from limner.web.work.photos import Photos
from limner.web.work.states import WorkStates
from limner.web.work.store import Store
from limner.words.pictograms.drawings import find_pictogram


def work_folder() -> Path:
    return Path(settings.setting("desk") or user_data_path("limner") / "desk").expanduser()


@dataclass
class Desk:
    directory: Path = field(default_factory=settings.default_library)
    filters: Filters = NO_FILTERS  # A request can narrow these, and never widen them.
    online: Online = field(default_factory=Online)  # Its services start switched on in the page.
    pixels: bool | None = None  # These two are for indexing.
    text_model: str | None = None
    fixed: bool = False  # The library stands for one folder, so it takes no other.
    folder: Path = field(default_factory=work_folder)

    def __post_init__(self) -> None:
        self.directory = self.directory.expanduser()
        name = f"{digest(os.path.realpath(self.directory)):032x}"
        self.uploads, self.worker, self.photos = Uploads(), Worker(), Photos(self.folder)
        self.work, self.preferences_id = WorkStates(Store(self.folder, name), self.find), name
        self.forgotten: list[str] = []  # Sources, which can be added again.
        self._library: Library | None = None
        self._lock = Lock()
        self._found = lru_cache(32_768)(self._look_up)

    def library(self) -> Library | None:
        """None until there is one, which `limner index` may make at any time."""
        if self._library is None and (self.directory / CATALOG).exists():
            return self.made_library()
        return self._library

    def made_library(self) -> Library:
        with self._lock:
            if self._library is None:
                self._library = Library(self.directory)
            return self._library

    @property
    def stamp(self) -> str:
        """Changes with the pictures, whichever process changes them."""
        facts = []
        for folder in self.directory, self.photos.directory:
            for name in CATALOG, f"{CATALOG}-wal":
                with suppress(OSError):
                    status = os.stat(f"{folder}/{name}")  # noqa: PTH116 (asked for each picture)
                    facts += [f"{status.st_mtime_ns} {status.st_size}"] * bool(status.st_size)
        return f"{digest(*facts):x}"

    def filters_for(self, scope: Scope) -> Filters:
        own = self.filters.within(scope.since, scope.until)
        return replace(
            own,
            commercial=own.commercial or scope.commercial,
            modifiable=own.modifiable or scope.modifiable,
            min_size=max(own.min_size, scope.min_size),
            exclude_pictures=(*own.exclude_pictures, *scope.exclude),
        )

    def sources_for(self, scope: Scope) -> tuple[Library | None, Filters, Online]:
        """What a request may choose from. Only the services that it names are asked."""
        library = self.library()
        if not scope.online and (library is None or not library.collection().size):
            message = "There are no pictures yet. Add a folder, or switch on an online source."
            raise Refusal(409, "no-pictures", message)
        return library, self.filters_for(scope), replace(self.online, services=scope.online)

    def supply(self, scope: Scope) -> Supply:
        return Supply(*self.sources_for(scope))

    def find(self, id: str) -> Picture | None:
        return self._found(id, self.stamp) or self._from_elsewhere(id)

    def _look_up(self, id: str, _stamp: str) -> Picture | None:
        library = self.library()
        return (None if library is None else library.picture(id)) or self.photos.find(id)

    def _from_elsewhere(self, id: str) -> Picture | None:
        with suppress(LimnerError):  # Programs need no place to keep work.
            if (kept := self.work.last_seen(id)) and kept.service:
                return kept
        return recent.recall(id) or find_pictogram(id)

    def picture(self, id: str) -> Picture:
        if (picture := self.find(id)) is None:
            name = named(self.work.last_seen(id) or Picture(id))
            raise Refusal(404, "no-picture", f"{name} has left the library. Choose another.")
        return picture

    def remember_online(self, pictures: Iterable[Picture]) -> None:
        """Call it with what a client is told of, so that it can name those pictures later."""
        for picture in pictures:
            if picture.service:
                recent.remember(picture)

    def tidy(self) -> None:
        self.work.store.tidy()
        self.photos.tidy({item.id for item in self.work.store.items()})


async def _desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk_of)]

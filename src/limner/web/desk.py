"""What one server holds: its library, the terms it was started on, and the work in hand."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from limner import settings
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import CATALOG, Library
from limner.library.online import recent
from limner.library.supply import Supply
from limner.pictures.record import Picture
from limner.sources.online.options import Online
from limner.web.asking import Scope
from limner.web.job import Worker
from limner.web.problems import Refusal
from limner.web.uploads import Uploads


@dataclass
class Desk:
    directory: Path = field(default_factory=settings.default_library)
    filters: Filters = NO_FILTERS  # A request can narrow these, and never widen them.
    online: Online = field(default_factory=Online)  # Its services start switched on in the page.
    pixels: bool | None = None  # These two are for indexing.
    text_model: str | None = None
    fixed: bool = False  # The library stands for one folder, so it takes no other.

    def __post_init__(self) -> None:
        self.directory = self.directory.expanduser()
        self.uploads, self.worker = Uploads(), Worker()
        self._library: Library | None = None
        self._lock = Lock()

    def library(self) -> Library | None:
        """None until there is one, which `limner index` may make at any time."""
        if self._library is None and os.path.exists(self.directory / CATALOG):  # noqa: PTH110
            return self.made_library()
        return self._library

    def made_library(self) -> Library:
        with self._lock:
            if self._library is None:
                self._library = Library(self.directory)
            return self._library

    def terms(self, scope: Scope) -> tuple[Library | None, Filters, Online]:
        """What a request may choose from. Only the services that it names are asked."""
        library = self.library()
        if not scope.online and (library is None or not library.collection().size):
            message = "There are no pictures yet. Add a folder, or switch on an online source."
            raise Refusal(409, "no-pictures", message)
        filters = replace(
            self.filters,
            commercial=self.filters.commercial or scope.commercial,
            modifiable=self.filters.modifiable or scope.modifiable,
            min_size=max(self.filters.min_size, scope.min_size),
            exclude_pictures=(*self.filters.exclude_pictures, *scope.exclude),
        )
        return library, filters, replace(self.online, services=scope.online)

    def supply(self, scope: Scope) -> Supply:
        return Supply(*self.terms(scope))

    def find(self, id: str) -> Picture | None:
        library = self.library()
        return (None if library is None else library.picture(id)) or recent.recall(id)

    def picture(self, id: str) -> Picture:
        if (picture := self.find(id)) is None:
            raise Refusal(404, "no-picture", "A picture has left the library. Choose another.")
        return picture

    def introduce(self, pictures: Iterable[Picture]) -> None:
        """Call it with what a client is told of, so that it can name those pictures later."""
        for picture in pictures:
            if picture.service:
                recent.remember(picture)


async def _desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk_of)]

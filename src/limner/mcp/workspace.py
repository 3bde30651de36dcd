"""What the user lets an assistant work with, and what the assistant has made so far."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from limner.articles.plan import Plan
from limner.errors import LibraryError, LimnerError
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import Library
from limner.mcp.folders import Folders
from limner.pictures.record import Picture
from limner.sources.online.options import Online

MOST_PLANS = 50


@dataclass
class Workspace:
    open_library: Callable[[], Library | None]  # At the first call, since indexing may take long.
    folders: Folders
    filters: Filters = NO_FILTERS
    online: Online = field(default_factory=Online)
    _library: Library | None = None
    _plans: dict[str, Plan] = field(default_factory=dict)
    _from_the_web: dict[str, Picture] = field(default_factory=dict)

    @property
    def library(self) -> Library | None:
        """None until the user has made one."""
        if self._library is None:
            self._library = self.open_library()
        return self._library

    def narrowed(self, since: str | None, until: str | None, only: list[str]) -> Filters:
        """An assistant may add to the user's filters, and never lift one."""
        own = self.filters.within(since, until)
        ids = tuple(self.picture(name).id for name in only) if own.only_pictures else tuple(only)
        return replace(own, only_pictures=ids or own.only_pictures)

    def remember_online(self, pictures: Iterable[Picture]) -> None:
        """Online pictures are in no library, so only those that were found can be named."""
        for picture in (each for each in pictures if each.service):
            self._from_the_web[picture.id] = self._from_the_web[picture.page_url] = picture

    def picture(self, name: str) -> Picture:
        """By id, file name or path. One that the user's filters rule out does not exist here."""
        if picture := self._from_the_web.get(name):
            return picture
        if self.library is not None:
            with suppress(LibraryError):
                number = int(self.library.find(name).id, 16)
                collection = self.library.collection(self.filters)
                for entry in collection.entries([number] if number in collection.ids else []):
                    return entry.picture
        raise LibraryError(f"No one picture is named {name[:200]}. Give an id from a search.")

    def keep(self, plan: Plan, plan_id: str = "") -> str:
        plan_id = plan_id or os.urandom(4).hex()
        self._plans.pop(plan_id, None)
        self._plans[plan_id] = plan
        if len(self._plans) > MOST_PLANS:
            del self._plans[next(iter(self._plans))]
        for each in plan.shown:
            self.remember_online([each.picture, *(other.picture for other in each.alternatives)])
        return plan_id

    def plan(self, plan_id: str) -> Plan:
        if plan_id not in self._plans:
            raise LimnerError(f"There is no plan {plan_id[:40]}. Call illustrate again.")
        return self._plans[plan_id]

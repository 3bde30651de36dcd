"""What one request about some work may use, and what is wrong with the pictures that it has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal

from limner.errors import PictureError
from limner.library.filters import NO_FILTERS, Filters
from limner.library.in_memory import passing
from limner.pictures.record import Picture
from limner.pictures.relocating import relocated
from limner.web.desk import Desk
from limner.web.problems import Refusal
from limner.web.requests import Scope
from limner.web.responses import ShownPicture, Trouble, named, shown
from limner.web.work.store import Summary

IfUnusable = Literal["refuse", "leave-out", "keep"]
_SAID = {"gone": "has left the library", "barred": "is ruled out by the filters"}


@dataclass(frozen=True)
class Task:
    do: Literal["index", "pack", "look", "fetch", "train"]
    what: str = ""  # A location, a pack or a model.
    look: bool = False


@dataclass
class Preferences:
    """What holds for all work with one library, in every tab."""

    filters: dict[str, Any] = field(default_factory=dict)  # Fields of FilterFields.
    pasted: str = ""  # A text that has not been illustrated yet.
    model: str = ""  # The digest of a trained model's file.
    model_name: str = ""
    uses_model: bool = False
    unfinished: list[Task] = field(default_factory=list)

    @property
    def summary(self) -> Summary:
        return Summary(kind="preferences")


@dataclass
class Context:
    desk: Desk
    id: str  # Of the work.
    online: Sequence[str] = ()

    @cached_property
    def preferences(self) -> Preferences:
        return self.desk.work.read(self.desk.preferences_id, Preferences)[1]

    @cached_property
    def scope(self) -> Scope:
        return Scope(**self.preferences.filters, online=list(self.online))

    @cached_property
    def filters(self) -> Filters:
        return self.desk.filters_for(self.scope)

    def usable(self, id: str) -> Picture:
        picture = self.desk.picture(id)
        self.exportable([picture], "refuse")
        return picture

    def troubles(self, pictures: Iterable[Picture]) -> dict[str, Trouble]:
        """By id, for those that have any."""
        every = list({picture.id: picture for picture in pictures}.values())
        barred: dict[str, Trouble] = dict.fromkeys(barred_ids(every, self.filters), "barred")
        return barred | {each.id: "gone" for each in every if not self._is_there(each)}

    def showing(self, pictures: Iterable[Picture]) -> Callable[[Picture], ShownPicture]:
        troubles = self.troubles(pictures)

        def show(picture: Picture) -> ShownPicture:
            trouble = troubles.get(picture.id)
            return (
                shown(picture).model_copy(update={"trouble": trouble})
                if trouble
                else shown(picture)
            )

        return show

    def exportable(self, pictures: Sequence[Picture], troubled: IfUnusable) -> set[str]:
        """The ids of those to export. Asked to, it keeps what only the page's own filters bar."""
        troubles = self.troubles(pictures)
        if troubled == "refuse" and troubles:
            first = next(each for each in pictures if each.id in troubles)
            raise Refusal(409, troubles[first.id], f"{named(first)} {_SAID[troubles[first.id]]}.")
        out = set(troubles)
        if troubled == "keep":
            out = {id for id in out if troubles[id] == "gone"}
            out |= barred_ids(pictures, self.desk.filters)
        return {each.id for each in pictures} - out

    def _is_there(self, picture: Picture) -> bool:
        if picture.service:
            return True
        if not (picture.path and self.desk.find(picture.id)):
            return False
        try:
            if picture.path.stat().st_size == picture.file_size:
                return True
        except OSError:
            pass
        return _is_nearby(picture, _changed_at(picture))


def barred_ids(pictures: Sequence[Picture], filters: Filters) -> set[str]:
    allowed = pictures if filters == NO_FILTERS or not pictures else passing(pictures, filters)
    return {each.id for each in pictures} - {each.id for each in allowed}


def require_allowed(pictures: Sequence[Picture], filters: Filters) -> None:
    barred = barred_ids(pictures, filters)
    for picture in (each for each in pictures if each.id in barred):
        raise Refusal(409, "barred", f"{named(picture)} {_SAID['barred']}.")


def _changed_at(picture: Picture) -> tuple[int, ...]:
    paths = (picture.path, picture.path.parent) if picture.path else ()
    try:
        return tuple(path.stat().st_mtime_ns for path in paths if path.exists())
    except OSError:
        return ()


@lru_cache(16_384)  # The search for a missing file may cover its whole source.
def _is_nearby(picture: Picture, _changed: tuple[int, ...]) -> bool:
    try:
        relocated(picture)
    except PictureError:
        return False
    return True

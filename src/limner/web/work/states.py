"""Work as dataclasses. Its pictures are looked up at every reading, so no copy grows stale."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Protocol

import msgspec

from limner.errors import LimnerError
from limner.pictures.record import Picture
from limner.storage import to_json
from limner.web.problems import Refusal
from limner.web.work.store import Item, Step, Store, Summary

OPENED = "opened"  # The gesture of a first step.
_PICTURE = "$picture"


class Work(Protocol):
    @property
    def summary(self) -> Summary: ...


class WorkStates:
    """`find` gives a picture as it is now, if it is still there."""

    def __init__(self, store: Store, find: Callable[[str], Picture | None]) -> None:
        self.store, self._find = store, find
        self._paths: dict[str, Path | None] = {}  # Where each picture was last seen.

    def read[State: Work](self, id: str, kind: type[State]) -> tuple[Item, State]:
        """Work that has not been begun is empty, at revision 0."""
        return self._read(id, kind)[:2]

    def _read[State: Work](self, id: str, kind: type[State]) -> tuple[Item, State, str]:
        if not (found := self.store.read(id)):
            return Item(id=id, **dict(kind().summary)), kind(), _step(kind()).state
        moved: dict[str, str] = {}
        picture = cache(partial(self._picture, moved))
        state = json.loads(
            found[1],
            object_hook=lambda each: picture(*each[_PICTURE]) if _PICTURE in each else each,
        )
        if moved:  # So that one which is renamed and then lost is known by its last name.
            with suppress(LimnerError):  # A full disk must not keep work from being read.
                self.store.update_records(moved)
        if state.pop("type") != kind.__name__:
            raise Refusal(404, "no-work", "That is another kind of work.")
        return found[0], _converted(state, kind), found[1]

    def change[State: Work](
        self, id: str, kind: type[State], edit: Callable[[State], object], gesture: str = ""
    ) -> None:
        """An edit that another overtakes is made again on the newer state, so both are kept."""
        while True:
            item, state, before = self._read(id, kind)
            edit(state)
            step = _step(state)
            if step.state == before or self.store.write(id, item.revision, step, gesture):
                return

    def write(self, id: str, revision: int, state: Work) -> bool:
        return self.store.write(id, revision, _step(state))

    def last_seen(self, id: str) -> Picture | None:
        record = self.store.record(id)
        return _converted(json.loads(record), Picture) if record else None

    def _picture(self, moved: dict[str, str], id: str, draft: str = "") -> Picture:
        if (found := self._find(id)) and found.path != self._paths.get(id):
            self._paths[id], moved[id] = found.path, _record(found)
        picture = found or self.last_seen(id) or Picture(id)
        return picture if picture.drafted_alt == draft else replace(picture, drafted_alt=draft)


def _step(state: Work) -> Step:
    pictures: dict[str, Picture] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, Picture):
            pictures[value.id] = value
            return {_PICTURE: [value.id, *filter(None, [value.drafted_alt])]}
        if is_dataclass(value):
            return {each.name: getattr(value, each.name) for each in fields(value)}
        return str(value)

    text = json.dumps({"type": type(state).__name__} | plain(state), default=plain)
    return Step(state.summary, text, {id: _record(each) for id, each in pictures.items()})


@lru_cache(16_384)
def _record(picture: Picture) -> str:
    return to_json(picture, None)


def _converted(plain: object, kind: Any) -> Any:
    return msgspec.convert(plain, kind, dec_hook=lambda _, text: Path(text))

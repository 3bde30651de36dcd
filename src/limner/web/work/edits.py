"""What the edits of all kinds of work share.

An edit names what it changes, and not a position, so one from a stale tab is simply made on the
newest state. One that would replace what its sender has not seen is refused.
"""

from typing import Annotated, Any, ClassVar, Literal

from fastapi import Path
from pydantic import Field

from limner.pictures.wording import shorten
from limner.services import SERVICES
from limner.web.desk import Desk
from limner.web.problems import Refusal
from limner.web.requests import Asked, Service
from limner.web.work.context import Context
from limner.web.work.states import OPENED, Work
from limner.web.work.store import DERIVED

GESTURE = f"^([0-9a-f]{{32}}|{OPENED})?$"
WorkId = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]


class Edit(Asked):
    gesture: str = Field(default="", pattern=GESTURE, description="Undone as one with its like.")
    online: list[Service] = Field(default=[], max_length=len(SERVICES))

    is_derived: ClassVar[bool] = False  # It leaves the history and the revision alone.

    def apply(self, state: Any, context: Context) -> None:
        raise NotImplementedError


class Typed(Edit):
    text: str
    seen: list[str] | None = Field(max_length=8, description="What it may replace. Null: anything.")

    def over(self, present: str) -> str:
        if self.seen is not None and present not in (self.text, *self.seen):
            raise Refusal(409, "conflict", f"Another tab has made it: “{shorten(present, 300)}”")
        return self.text


class UndoOrRedo(Edit):
    do: Literal["undo", "redo"]
    revision: int = Field(ge=0, lt=2**63)


class Choosing(Asked):
    text: str = Field(default="", max_length=500)
    online: list[Service] = Field(default=[], max_length=len(SERVICES))


class Stale(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(409, "stale", message)


def apply_edit(edit: Edit, id: str, kind: type[Work], desk: Desk) -> None:
    if not isinstance(edit, UndoOrRedo):
        context = Context(desk, id, edit.online)
        gesture = DERIVED if edit.is_derived else edit.gesture
        desk.work.change(id, kind, lambda state: edit.apply(state, context), gesture)
    elif not desk.work.store.move_in_history(id, edit.revision, -1 if edit.do == "undo" else 1):
        raise Stale(f"Another tab has changed this since. {edit.do.title()} again if you mean to.")

"""What the page knows of all the work on the desk, and its preferences."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from limner.documents.limits import TEXT_BYTES
from limner.web.desk import TheDesk
from limner.web.guard import is_local
from limner.web.job import Job
from limner.web.requests import BYTES, FilterFields, Scope
from limner.web.uploads import bare_name
from limner.web.work.context import Context, Preferences
from limner.web.work.edits import Edit, Typed, WorkId, apply_edit
from limner.web.work.migration import Saved, migrate
from limner.web.work.models import keep_model
from limner.web.work.store import AMEND, Item

router = APIRouter(prefix="/work", tags=["the page's work"])


class Overview(BaseModel):
    stamp: str = Field(description="Changes with the library's pictures.")
    job: Job | None
    items: list[Item]


class ShownPreferences(Item):
    filters: dict[str, Any]
    pasted: str
    model_name: str
    uses_model: bool


class SetFilters(Edit, FilterFields):
    """A filter that is not given stays as it was."""

    do: Literal["narrow"]

    def apply(self, state: Preferences, context: Context) -> None:
        given = self.model_fields_set & FilterFields.model_fields.keys()
        state.filters |= self.model_dump(include=given)
        context.desk.filters_for(Scope(**state.filters))  # Refuses dates that cannot be.


class Paste(Typed):
    do: Literal["paste"]
    text: str = Field(max_length=TEXT_BYTES)

    def apply(self, state: Preferences, context: Context) -> None:
        state.pasted = self.over(state.pasted)


class UseModel(Edit):
    do: Literal["use-model"]
    on: bool

    def apply(self, state: Preferences, context: Context) -> None:
        state.uses_model = self.on and bool(state.model)


@router.get("")
def overview(request: Request, desk: TheDesk) -> Overview:
    """Cheap enough to ask every second. From afar, only this library's work is listed."""
    job, local = desk.worker.shown(), is_local(request)
    items = [each for each in desk.work.store.items() if each.here or local]
    return Overview(stamp=desk.stamp, job=job, items=items)


@router.get("/preferences")
def preferences(desk: TheDesk) -> ShownPreferences:
    item, state = desk.work.read(desk.preferences_id, Preferences)
    filters = FilterFields(**state.filters).model_dump()
    return ShownPreferences.model_validate(dict(item) | vars(state) | {"filters": filters})


@router.post("/preferences")
def edit_preferences(
    edit: Annotated[SetFilters | Paste | UseModel, Field(discriminator="do")], desk: TheDesk
) -> ShownPreferences:
    edit.gesture = AMEND  # They have no history.
    apply_edit(edit, desk.preferences_id, Preferences, desk)
    return preferences(desk)


@router.post("/preferences/model", openapi_extra=BYTES)
async def upload_model(
    name: Annotated[str, Query(max_length=200)], request: Request, desk: TheDesk
) -> ShownPreferences:
    """Propose with the trained model whose file is the body."""
    await run_in_threadpool(keep_model, await request.body(), bare_name(name), desk)
    return await run_in_threadpool(preferences, desk)


@router.put("/bin/{id}")
def discard(id: WorkId, request: Request, desk: TheDesk) -> Overview:
    desk.work.store.discard(id, True)
    return overview(request, desk)


@router.delete("/bin/{id}")
def recover(id: WorkId, request: Request, desk: TheDesk) -> Overview:
    desk.work.store.discard(id, False)
    return overview(request, desk)


@router.post("/released")
def released(saved: Saved, desk: TheDesk) -> str:
    """Take over a draft, collage or list that Limner 0.1 saved in a browser. Gives its id."""
    return migrate(saved, desk)

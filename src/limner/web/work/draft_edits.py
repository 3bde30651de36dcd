"""The edits of a draft. Each finds its picture by id, and calls the Plan's own method."""

from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import Field

from limner.articles.placement import Placement
from limner.articles.plan import Index, Plan
from limner.documents.formats import FORMATS
from limner.documents.reading import parse_document
from limner.errors import LimnerError
from limner.text import decode
from limner.web.problems import Refusal
from limner.web.requests import PictureId, Words
from limner.web.work.context import Context
from limner.web.work.drafts import EDITABLE, Draft
from limner.web.work.edits import Edit, Stale, Typed, UndoOrRedo
from limner.web.work.proposals import Describe, Propose

MOST_REMOVED = 50
Paragraph = Annotated[int, Field(ge=0)]


class PlanEdit(Edit):
    def apply(self, state: Draft, context: Context) -> None:
        plan = state.open_plan(state.document(context))
        self.edit(plan, state, context)
        placed = {each.picture.id for each in plan.placements}
        state.removed = [each for each in state.removed if each.picture.id not in placed]
        state.keep_plan(plan)

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        raise NotImplementedError


class PictureEdit(PlanEdit):
    picture: PictureId

    def index(self, plan: Plan) -> int:
        for index, each in enumerate(plan.placements):
            if each.picture.id == self.picture:
                return index
        raise Stale("That picture is no longer in the document.")


class FigureEdit(PictureEdit):
    """Of a picture in the text, or of the cover, which may be the same picture."""

    of_cover: bool = False

    def found(self, plan: Plan) -> tuple[Index, Placement]:
        if not self.of_cover:
            return self.index(plan), plan.placements[self.index(plan)]
        if not plan.cover or plan.cover.picture.id != self.picture:
            raise Stale("That picture is no longer the cover.")
        return "cover", plan.cover


class Add(FigureEdit):
    do: Literal["add"]
    paragraph: Paragraph
    sentence: Words = ""
    wish: Words = ""

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        picture = context.usable(self.picture)
        if self.of_cover:
            plan.swap("cover", picture)
        else:
            _drop_unpinned(plan, self.picture)
            plan.add(self.paragraph, picture, self.sentence).wish = self.wish


class Swap(FigureEdit):
    do: Literal["swap"]
    to: PictureId

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        if self.found(plan)[1].picture.id != self.to:
            if not self.of_cover:
                _drop_unpinned(plan, self.to)
            plan.swap(self.found(plan)[0], context.usable(self.to))


class Move(PictureEdit):
    do: Literal["move"]
    paragraph: Paragraph

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        plan.move(self.index(plan), self.paragraph)


class Nudge(PictureEdit):
    """One step: past a picture at the same place, or else to the next paragraph."""

    do: Literal["nudge"]
    step: Literal[-1, 1]

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        index, placed = self.index(plan), plan.placements
        own, other = placed[index], index + self.step
        if 0 <= other < len(placed) and placed[other].paragraph == own.paragraph:
            placed[index], placed[other] = placed[other], own
            plan.pin(other)
        elif 0 <= own.paragraph + self.step <= len(plan.open().paragraphs):
            plan.move(index, own.paragraph + self.step, first=self.step > 0)


class Reword(FigureEdit, Typed):
    do: Literal["reword"]
    field: Literal["caption", "alt"]
    text: Words

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        index, placement = self.found(plan)
        own = getattr(placement, self.field)
        plan.reword(index, **{self.field: self.text if own is None else self.over(own)})


class Pin(FigureEdit):
    """A picture with the user's own words stays pinned, since a proposal would erase them."""

    do: Literal["pin"]
    pinned: bool

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        index, placement = self.found(plan)
        plan.pin(index, self.pinned or has_own_words(placement))


class Remove(FigureEdit):
    do: Literal["remove"]

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        index, cover = self.found(plan)[0], plan.cover
        if self.of_cover:
            plan.cover, draft.options.cover = None, False
        else:
            draft.removed = [*draft.removed, plan.veto(index)][-MOST_REMOVED:]
            plan.cover = cover if cover and cover.pinned else plan.cover


class Restore(PictureEdit):
    do: Literal["restore"]

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        for gone in (each for each in draft.removed if each.picture.id == self.picture):
            back = plan.add(gone.paragraph, gone.picture)
            vars(back).update(vars(gone), pinned=True)


class DropWord(PlanEdit):
    do: Literal["drop-word"]
    word: Words

    def edit(self, plan: Plan, draft: Draft, context: Context) -> None:
        plan.glossary = [each for each in plan.glossary if each.word != self.word]
        draft.dropped_words.append(self.word)


class Rewrite(Edit):
    """A new text, or another format to read it in."""

    do: Literal["rewrite"]
    version: str = Field(max_length=64, description="Of the text that this one was made from.")
    text: str
    format: Literal[*EDITABLE]  # type: ignore[valid-type]

    def apply(self, state: Draft, context: Context) -> None:
        old = state.document(context)
        if self.version != state.text:
            raise Refusal(409, "conflict", "The text was changed since you began to edit it.")
        if old.format not in EDITABLE:
            raise LimnerError("This kind of document is edited in its own program.")
        name = old.name
        if self.format != old.format:
            name = PurePath(name).stem + FORMATS[self.format].suffixes[0]
        state.revise(parse_document(_encoded_like(old.data, self.text), name), context)


class UseLibrary(Edit):
    """In place of the photos that were dropped."""

    do: Literal["use-library"]

    def apply(self, state: Draft, context: Context) -> None:
        state.photos, state.options.all_pictures = [], False


DraftEdit = Annotated[
    Add
    | Swap
    | Move
    | Nudge
    | Reword
    | Pin
    | Remove
    | Restore
    | DropWord
    | Describe
    | Propose
    | Rewrite
    | UseLibrary
    | UndoOrRedo,
    Field(discriminator="do"),
]


def has_own_words(placement: Placement) -> bool:
    has_caption = placement.caption is not None and not placement.caption_is_draft
    return has_caption or placement.alt is not None


def _drop_unpinned(plan: Plan, id: str) -> None:
    """A proposal may have placed the picture while the user was choosing it."""
    plan.placements = [each for each in plan.placements if each.pinned or each.picture.id != id]


def _encoded_like(old: bytes, text: str) -> bytes:
    """With the file's own line ends, and in its code page if that has the characters."""
    before, codec = decode(old)
    text = "\ufeff" * before.startswith("\ufeff") + text.lstrip("\ufeff").replace("\r\n", "\n")
    text = text.replace("\n", "\r\n") if "\r\n" in before else text
    try:
        return text.encode(codec)
    except UnicodeError:
        return text.encode("utf-8-sig", "replace")  # The mark outranks a declared charset.

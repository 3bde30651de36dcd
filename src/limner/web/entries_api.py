"""The page's collages and lists. Every answer is made afresh, like those for its documents."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from limner.pictures.record import Picture
from limner.web.desk import TheDesk
from limner.web.pictures_api import Found, ShownHit, found_in
from limner.web.problems import Refusal
from limner.web.requests import Asked, PictureId, Words
from limner.web.responses import FILE, attachment, shown
from limner.web.schema import Answer, model_of
from limner.web.words_api import file_name
from limner.web.work.context import Context, IfUnusable
from limner.web.work.edits import Choosing, WorkId, apply_edit
from limner.web.work.entries import Entries, drop_unusable
from limner.web.work.entry_edits import EntriesEdit
from limner.web.work.store import Item
from limner.words.collage import Collage, Tile
from limner.words.dictionary import Dictionary
from limner.words.drawing.layout import Layout, lay_out
from limner.words.explaining import explain, has_no_pictures

router = APIRouter(prefix="/work/words", tags=["the page's work"])

_Tile = model_of(Tile, without=["others"])
_Collage = model_of(Collage, without=["rejected", "set_aside"], parts={Tile: _Tile})


class ShownEntry(Answer):
    key: str
    collage: _Collage  # type: ignore[valid-type]
    layout: Layout


class ShownEntries(Item, Answer):
    text: str
    n: int
    method: str
    notes: list[str]
    is_listed: bool = Field(description="Whether the entries are those of the text.")
    due: list[str] = Field(description="The words that are still to be explained.")
    entries: list[ShownEntry]


class ChooseForTile(Choosing):
    entry: Words
    picture: PictureId | None = None


class SaveEntries(Asked):
    format: Literal["html", "png", "jpg", "apkg", "pdf"]
    reverse: bool = False
    worksheet: bool = False
    troubled: IfUnusable = "refuse"
    partial: bool = Field(default=False, description="Without the words that are still due.")


@router.get("/{id}")
def entries(id: WorkId, desk: TheDesk) -> ShownEntries:
    item, state = desk.work.read(id, Entries)
    is_listed = state.text == state.listed_text
    view = (
        vars(state)
        | dict(item)
        | {
            "is_listed": is_listed,
            "notes": state.notes if is_listed else [],
            "due": [each.listed.word for each in state.entries if each.is_due],
            "entries": [
                {"key": each.key, "collage": each.collage, "layout": _layout(tuple(each.pictures))}
                for each in state.entries
                if each.collage
            ],
        }
    )
    return ShownEntries.model_validate(view, context=Context(desk, id).showing(state.pictures))


@router.post("/{id}")
def edit_entries(id: WorkId, edit: EntriesEdit, desk: TheDesk) -> ShownEntries:
    """The first edit under a new id begins a list, or a single word."""
    apply_edit(edit, id, Entries, desk)
    return entries(id, desk)


@router.post("/{id}/choices")
def tile_choices(id: WorkId, asked: ChooseForTile, desk: TheDesk) -> Found:
    """Pictures for some words; without any, the others of a tile's topic, and then of its word."""
    context = Context(desk, id, asked.online)
    if asked.text and not has_no_pictures(desk.library(), asked.online):
        return found_in(desk.supply(context.scope), asked.text, 36, desk)
    if asked.text:
        drawn = explain(asked.text, n=36, filters=context.filters)
        return _found([tile.picture for tile in drawn.tiles])
    for entry in desk.work.read(id, Entries)[1].entries:
        if entry.key == asked.entry and (collage := entry.collage):
            drop_unusable(collage, context)
            tiles = sorted(collage.tiles, key=lambda tile: tile.picture.id != asked.picture)
            spare = [tile.picture for tile in collage.set_aside]
            return _found([*(each for tile in tiles for each in tile.others), *spare][:48])
    return _found([])


@router.post("/{id}/download", response_class=Response, responses=FILE)
def download_entries(id: WorkId, asked: SaveEntries, desk: TheDesk) -> Response:
    state = desk.work.read(id, Entries)[1]
    is_whole = state.text == state.listed_text and all(each.collage for each in state.entries)
    if not state.entries or not (is_whole or asked.partial):
        raise Refusal(409, "unfinished", "Some words have not been explained yet.")
    ids = Context(desk, id).exportable(state.pictures, asked.troubled)
    collages = [
        replace(each.collage, tiles=[t for t in each.collage.tiles if t.picture.id in ids])
        for each in state.entries
        if each.collage
    ]
    if collages and not state.is_list:
        name, data = collages[0].word, collages[0].to_bytes(asked.format)
    else:
        book = Dictionary(collages, state.title.strip() or Dictionary.title)
        name = book.title + " worksheet" * asked.worksheet
        data = book.to_bytes(asked.format, reverse=asked.reverse, worksheet=asked.worksheet)
    return attachment(file_name(name, asked.format), data)


def _found(pictures: list[Picture]) -> Found:
    distinct = {each.id: each for each in pictures}.values()
    return Found(hits=[ShownHit(picture=shown(each), score=0) for each in distinct])


@lru_cache(2048)
def _layout(pictures: tuple[Picture, ...]) -> Layout:
    return lay_out(pictures)

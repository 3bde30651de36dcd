"""Explaining words, for programs: the collage travels with each request."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from limner.language.terms import words
from limner.web.desk import Desk, TheDesk
from limner.web.requests import Asked, Line, PictureId, Scope, Words
from limner.web.responses import FILE, ShownPicture, attachment, shown
from limner.web.wording import for_client
from limner.web.work.context import require_allowed
from limner.words.collage import MOST_TILES, Collage, Sense, Tile
from limner.words.dictionary import Dictionary
from limner.words.drawing.layout import Layout
from limner.words.explaining import explain
from limner.words.wordlist import MOST_WORDS, ListedWord, parse_words

router = APIRouter(tags=["words"])


class Explain(Asked):
    word: Line = Field(examples=["bird"])
    n: int = Field(default=10, ge=1, le=MOST_TILES)
    method: Literal["auto", "paper", "tags"] = "auto"
    sense: int | Line | None = Field(default=None, description="A hint, or the number of a sense.")
    scope: Scope = Scope()


class EditedTile(Asked):
    picture: PictureId
    keywords: list[Line] = Field(default=[], max_length=20)
    others: list[PictureId] = Field(default=[], max_length=200)


class EditedSense(Asked):
    number: int = Field(ge=0, le=1000)
    label: Line = ""
    definition: Words = ""


class EditedCollage(Asked):
    word: Line = Field(min_length=1)
    definition: Words = ""
    hint: Line = ""
    sense: EditedSense | None = None
    tiles: list[EditedTile] = Field(max_length=MOST_TILES)


class Removal(Asked):
    collage: EditedCollage
    tile: int = Field(ge=0)


class Swap(Removal):
    picture: PictureId | None = Field(
        default=None, description="Null: the next of the tile's topic."
    )


class SaveCollage(Asked):
    collage: EditedCollage
    format: Literal["html", "png", "jpg", "apkg", "pdf"] = "html"


class SaveDictionary(Asked):
    collages: list[EditedCollage] = Field(max_length=MOST_WORDS)
    title: Line = ""
    format: Literal["html", "apkg", "pdf"] = "html"


class WordList(Asked):
    text: str = Field(examples=["fox\ncrane (bird)"])


class ShownTile(BaseModel):
    picture: ShownPicture
    keywords: list[str]
    others: list[ShownPicture]


class Mosaic(BaseModel):
    tiles: list[ShownTile]
    layout: Layout


class ShownCollage(Mosaic):
    word: str
    definition: str
    hint: str
    sense: Sense | None
    other_senses: list[Sense]
    suggestions: list[str]
    notes: list[str]
    notices: list[str]


@router.post("/collages")
def collage(asked: Explain, desk: TheDesk) -> ShownCollage:
    """Explain a word. There are no tiles if no picture shows it."""
    made = explain(
        asked.word,
        desk.library(),
        asked.n,
        asked.method,
        sense=asked.sense,
        filters=desk.filters_for(asked.scope),
        online=replace(desk.online, services=asked.scope.online),
    )
    for tile in made.tiles:
        desk.remember_online([tile.picture, *tile.others])
    return ShownCollage(
        word=made.word,
        definition=made.definition,
        hint=made.hint,
        sense=made.sense,
        other_senses=made.other_senses,
        tiles=_tiles(made),
        layout=made.layout,
        suggestions=made.suggestions,
        notes=for_client(made.notes),
        notices=made.notices,
    )


@router.post("/collages/swap")
def swap(asked: Swap, desk: TheDesk) -> Mosaic:
    """Put another picture in a tile, and lay the tiles out again."""
    edited = _collage(asked.collage, desk)
    edited.swap(asked.tile, desk.picture(asked.picture) if asked.picture else None)
    return Mosaic(tiles=_tiles(edited), layout=edited.layout)


@router.post("/collages/remove")
def remove(asked: Removal, desk: TheDesk) -> Mosaic:
    """Take a tile out, and lay the others out again."""
    edited = _collage(asked.collage, desk)
    edited.remove(asked.tile)
    return Mosaic(tiles=_tiles(edited), layout=edited.layout)


@router.post("/collages/download", response_class=Response, responses=FILE)
def download_collage(asked: SaveCollage, desk: TheDesk) -> Response:
    """A collage as a page, a picture or an Anki deck."""
    data = _collage(asked.collage, desk).to_bytes(asked.format)
    return attachment(file_name(asked.collage.word, asked.format), data)


@router.post("/wordlists")
def wordlist(asked: WordList) -> list[ListedWord]:
    """The words of a pasted list, with their hints and definitions."""
    return parse_words(asked.text)


@router.post("/dictionaries/download", response_class=Response, responses=FILE)
def download_dictionary(asked: SaveDictionary, desk: TheDesk) -> Response:
    """Several collages as a picture dictionary or an Anki deck."""
    collages = [_collage(each, desk) for each in asked.collages]
    book = Dictionary(collages, asked.title.strip() or Dictionary.title)
    return attachment(file_name(book.title, asked.format), book.to_bytes(asked.format))


def _collage(edited: EditedCollage, desk: Desk) -> Collage:
    tiles = [
        Tile(
            desk.picture(tile.picture),
            tuple(tile.keywords),
            tuple(filter(None, map(desk.find, tile.others))),
        )
        for tile in edited.tiles
    ]
    require_allowed([tile.picture for tile in tiles], desk.filters)
    sense = Sense(**edited.sense.model_dump()) if edited.sense else None
    return Collage(edited.word, edited.definition, tiles, sense, hint=edited.hint)


def _tiles(made: Collage) -> list[ShownTile]:
    return [
        ShownTile(
            picture=shown(tile.picture),
            keywords=list(tile.keywords),
            others=list(map(shown, tile.others)),
        )
        for tile in made.tiles
    ]


def file_name(title: str, format: str) -> str:
    return f"{'-'.join(words(title))[:60] or 'collage'}.{format}"

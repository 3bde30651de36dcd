"""The edits of explained words. Each finds its tile by id, and calls the Collage's own method."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from limner.errors import LimnerError
from limner.web.requests import Line, PictureId, Words
from limner.web.work.context import Context
from limner.web.work.edits import Edit, Stale, Typed, UndoOrRedo
from limner.web.work.entries import Entries, Entry, drop_unusable, key_of
from limner.words.collage import MOST_TILES, Collage
from limner.words.wordlist import MAX_BYTES, parse_words


class Type(Typed):
    do: Literal["type"]
    field: Literal["text", "title"]
    text: str = Field(max_length=MAX_BYTES)

    def apply(self, state: Entries, context: Context) -> None:
        setattr(state, self.field, self.over(getattr(state, self.field)))


class Explain(Edit):
    """Follows the text, and explains the next few words. Send it again while any is due."""

    do: Literal["explain"]
    word: Line | None = Field(default=None, description="One word, in place of a list.")
    n: int | None = Field(default=None, ge=1, le=MOST_TILES)
    method: Literal["auto", "paper", "tags"] | None = None
    renew: bool = Field(default=False, description="Also those that were left as proposed.")

    def apply(self, state: Entries, context: Context) -> None:
        if self.word is not None:
            state.is_list, state.text = False, self.word
        state.follow_text()
        for entry in state.entries:
            if self.method not in (None, state.method):
                entry.is_due, entry.is_edited, entry.sense = True, False, None
            entry.is_due |= self.n not in (None, state.n)
        state.n, state.method = self.n or state.n, self.method or state.method
        if self.renew:
            state.renew(context)
        state.explain_some(context)


class ReplaceUnusable(Edit):
    """Replace each picture that is gone or ruled out, and leave all others."""

    do: Literal["mend"]

    def apply(self, state: Entries, context: Context) -> None:
        troubles = context.troubles(state.pictures)
        spoilt = [e for e in state.entries if any(each.id in troubles for each in e.pictures)]
        for entry, fresh in zip(spoilt, state.fresh(spoilt, context), strict=True):
            collage = entry.collage or fresh
            size = len(collage.tiles)
            drop_unusable(collage, context)
            collage.tiles = [tile for tile in collage.tiles if tile.picture.id not in troubles]
            collage.resize(size, fresh)
            collage.notes = []


class EntryEdit(Edit):
    entry: Words

    def found(self, state: Entries) -> Entry:
        for entry in state.entries:
            if entry.key == self.entry:
                return entry
        raise Stale("That word is no longer here.")


class ChooseSense(EntryEdit):
    do: Literal["sense"]
    sense: int = Field(ge=1, le=1000)

    def apply(self, state: Entries, context: Context) -> None:
        entry = self.found(state)
        entry.sense, entry.is_edited = self.sense, False
        state.explain_some(context, [entry])


class Correct(EntryEdit):
    """Respell a word in the list's own text. The rest of its line stays."""

    do: Literal["correct"]
    word: Line

    def apply(self, state: Entries, context: Context) -> None:
        state.follow_text()
        old = self.found(state).listed
        new = replace(old, word=self.word)
        wanted = {key_of(new) if each.listed == old else each.key for each in state.entries}
        pattern = r"\s+".join(map(re.escape, old.word.split()))
        # The same letters may also stand in a title, or in another line's definition.
        for found in islice(re.finditer(pattern, state.text, re.IGNORECASE), 50):
            text = state.text[: found.start()] + self.word + state.text[found.end() :]
            with suppress(LimnerError):
                if set(map(key_of, parse_words(text))) == wanted:
                    state.text = text
                    state.follow_text()
                    return state.explain_some(context)
        raise LimnerError(f"Correct “{old.word}” in the list itself.")


class TileEdit(EntryEdit):
    picture: PictureId

    def apply(self, state: Entries, context: Context) -> None:
        entry = self.found(state)
        ids = [picture.id for picture in entry.pictures]
        if not entry.collage or self.picture not in ids:
            raise Stale("That picture is no longer in the collage.")
        self.edit(entry.collage, ids.index(self.picture), context)
        entry.chosen += [self.picture, *(each.id for each in entry.pictures if each.id not in ids)]
        entry.is_edited, entry.collage.notes = True, []

    def edit(self, collage: Collage, index: int, context: Context) -> None:
        raise NotImplementedError


class SwapTile(TileEdit):
    do: Literal["swap"]
    to: PictureId

    def edit(self, collage: Collage, index: int, context: Context) -> None:
        collage.swap(index, context.usable(self.to))


class RemoveTile(TileEdit):
    do: Literal["remove"]

    def edit(self, collage: Collage, index: int, context: Context) -> None:
        collage.remove(index)


class Relabel(TileEdit):
    do: Literal["relabel"]
    label: Line

    def edit(self, collage: Collage, index: int, context: Context) -> None:
        collage.relabel(index, self.label)


class AddTile(EntryEdit):
    do: Literal["add"]
    picture: PictureId

    def apply(self, state: Entries, context: Context) -> None:
        entry, picture = self.found(state), context.usable(self.picture)
        if entry.collage and picture not in entry.pictures and len(entry.pictures) < MOST_TILES:
            entry.collage.tiles.append(entry.collage.tile_of(picture))
            entry.chosen.append(picture.id)
            entry.is_edited, entry.collage.notes = True, []


EntriesEdit = Annotated[
    Type
    | Explain
    | ReplaceUnusable
    | ChooseSense
    | Correct
    | SwapTile
    | RemoveTile
    | Relabel
    | AddTile
    | UndoOrRedo,
    Field(discriminator="do"),
]

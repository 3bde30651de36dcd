"""Bringing over what the desk of Limner 0.1 saved in the browser, with its history."""

import json
import re
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from limner.articles.anchoring import places_after_edit
from limner.articles.placement import Alternative, Placement
from limner.articles.plan import Plan
from limner.errors import LimnerError
from limner.library.entry import digest
from limner.pictures.licences import UNKNOWN, Licence
from limner.pictures.record import Picture
from limner.web.desk import Desk
from limner.web.requests import PictureId
from limner.web.work.context import Context
from limner.web.work.drafts import Draft, Options
from limner.web.work.entries import Entries, Entry
from limner.web.work.states import Work
from limner.words.collage import MOST_TILES, Collage, Sense, Tile
from limner.words.wordlist import ListedWord, parse_words


class _Saved(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class SavedPicture(_Saved):
    id: PictureId
    name: str = ""
    width: int = Field(default=0, ge=0, le=10**6)
    height: int = Field(default=0, ge=0, le=10**6)
    caption: str = ""
    alt: str = ""
    licence: Licence = UNKNOWN

    def now(self, desk: Desk) -> Picture:
        """One that has left the library keeps its words, and is marked like any such."""
        known = desk.find(self.id) or desk.work.last_seen(self.id)
        own = {name: each for name, each in self if name != "name"}
        return known or Picture(path=Path(self.name) if self.name else None, **own)


class SavedAlternative(_Saved):
    picture: SavedPicture
    confidence: float | None = None  # None for the user's own choice.
    caption: str | None = None
    alt: str | None = None

    def now(self, desk: Desk) -> Alternative:
        confidence = 1.0 if self.confidence is None else self.confidence
        return Alternative(self.picture.now(desk), confidence, self.caption, self.alt)


class SavedPlacement(SavedAlternative):
    paragraph: int = Field(ge=0)
    sentence: str = ""
    alternatives: list[SavedAlternative] = []
    pinned: bool = False


class SavedPlan(_Saved):
    planned: bool = True
    k: int | None = None
    method: str = "auto"
    fill: bool = False
    placements: list[SavedPlacement] = []
    rejected: list[PictureId] = []
    appeal: list[float] = []
    phrases: list[str] = []
    notices: list[str] = []


class SavedDraft(_Saved):
    kind: Literal["draft"]
    document: str = Field(description="Its id, from uploading it again.")
    html: str
    past: list[SavedPlan] = Field(default=[], max_length=200)
    plan: SavedPlan
    future: list[SavedPlan] = Field(default=[], max_length=200)  # The next one last.

    def steps(self, context: Context) -> list[Work]:
        desk = context.desk
        document = desk.uploads.get(self.document)
        text = desk.work.store.put_file(context.id, document.data)
        # Today's reader may count the paragraphs otherwise.
        blocks = re.split(r'<div data-place="\d+"></div>', self.html)[1:-1]
        before = [" ".join(unescape(re.sub("<[^<>]*>", "", each)).split()) for each in blocks]
        now = [paragraph.text for paragraph in document.paragraphs]
        places = range(len(now) + 1) if len(before) == len(now) else places_after_edit(before, now)

        def placement(saved: SavedPlacement) -> Placement:
            own = saved.now(desk)
            return Placement(
                places[min(saved.paragraph, len(places) - 1)],
                own.picture,
                sentence=saved.sentence,
                confidence=own.confidence,
                caption=own.caption,
                alt=own.alt,
                alternatives=[each.now(desk) for each in saved.alternatives],
                pinned=saved.pinned or (own.caption, own.alt) != (None, None),
            )

        def draft(saved: SavedPlan) -> Draft:
            plan = Plan.of(document)
            plan.method, plan.placements = saved.method, list(map(placement, saved.placements))
            plan.vetoed, plan.appeal, plan.data = saved.rejected, saved.appeal, None
            plan.phrases, plan.notices = saved.phrases, saved.notices
            options = Options(saved.k, saved.method, saved.fill)
            return Draft(document.name, document.title, text, plan, options, saved.planned)

        return [draft(each) for each in (*self.past, self.plan, *reversed(self.future))]


class SavedTile(_Saved):
    picture: SavedPicture
    keywords: tuple[str, ...] = ()
    others: list[SavedPicture] = []


class SavedCollage(_Saved):
    word: str
    definition: str = ""
    hint: str = ""
    sense: Sense | None = None
    other_senses: list[Sense] = []
    tiles: list[SavedTile] = Field(max_length=MOST_TILES)
    suggestions: list[str] = []
    notices: list[str] = []

    def entry(self, listed: ListedWord, desk: Desk) -> Entry:
        """Nothing says whether it was edited, so it is kept as if it were."""
        tiles = [
            Tile(t.picture.now(desk), t.keywords, tuple(each.now(desk) for each in t.others))
            for t in self.tiles
        ]
        collage = Collage(tiles=tiles, **{name: each for name, each in self if name != "tiles"})
        sense = (self.sense and self.sense.number) or None
        return Entry(listed, collage, sense, is_edited=bool(tiles), is_due=False)


class SavedWord(_Saved):
    kind: Literal["word"]
    word: str
    n: int = Field(ge=1, le=MOST_TILES)
    method: str
    collage: SavedCollage

    def steps(self, context: Context) -> list[Work]:
        entries = [self.collage.entry(ListedWord(self.word), context.desk)]
        return [Entries(False, self.word, "", self.n, self.method, self.word, entries=entries)]


class SavedList(_Saved):
    kind: Literal["wordlist"]
    text: str = ""
    title: str = ""
    listed: list[ListedWord] = []
    collages: list[SavedCollage] = []  # Of those done so far.

    def steps(self, context: Context) -> list[Work]:
        done = zip(self.collages, self.listed, strict=False)
        entries = [collage.entry(listed, context.desk) for collage, listed in done]
        entries += map(Entry, self.listed[len(entries) :])
        state = Entries(text=self.text, title=self.title, entries=entries)
        with suppress(LimnerError):
            if list(parse_words(self.text)) == self.listed:
                state.listed_text = self.text
        return [state]


Saved = Annotated[SavedDraft | SavedWord | SavedList, Field(discriminator="kind")]


def migrate(saved: Saved, desk: Desk) -> str:
    """Its id, which is the same if it is sent twice."""
    content = json.dumps(saved.model_dump())
    id = f"{digest(content):016x}{digest(content, 'again'):016x}"
    steps, store = saved.steps(Context(desk, id)), desk.work.store
    for revision, step in enumerate(steps):
        desk.work.write(id, revision, step)
    for undone in range(len(saved.future) if isinstance(saved, SavedDraft) else 0):
        store.move_in_history(id, len(steps) + undone, -1)
    return id

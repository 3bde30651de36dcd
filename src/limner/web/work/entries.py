"""Explained words: one alone, or a list. What the user did to an entry outlives every new run."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

from limner.library.entry import digest
from limner.pictures.record import Picture
from limner.web.wording import for_client
from limner.web.work.context import Context
from limner.web.work.store import Summary
from limner.words.collage import Collage
from limner.words.dictionary import explain_all
from limner.words.explaining import explain
from limner.words.wordlist import ListedWord, parse_words

BATCH = 30  # Words in one request. A list that fits is shared out as by `explain_all`.
MOST_SPARE = 200
MOST_OTHERS = 8  # Kept for a tile of a list, which may have thousands.
_SHOWN_OTHERWISE = "other-sense", "no-picture"


@dataclass
class Entry:
    listed: ListedWord
    collage: Collage | None = None
    sense: int | None = None  # The one that the user chose.
    is_edited: bool = False
    chosen: list[str] = field(default_factory=list)  # The pictures that the user put in or named.
    is_due: bool = True  # To be explained, or to be brought to another size.
    terms: str = ""  # What it was chosen from.

    @property
    def key(self) -> str:
        return key_of(self.listed)

    @property
    def pictures(self) -> list[Picture]:
        return [tile.picture for tile in self.collage.tiles] if self.collage else []


@dataclass
class Entries:
    is_list: bool = True
    text: str = ""
    title: str = ""
    n: int = 5
    method: str = "auto"
    listed_text: str = ""  # The text that the entries are of.
    notes: list[str] = field(default_factory=list)  # On reading that.
    entries: list[Entry] = field(default_factory=list)
    spare: list[Entry] = field(default_factory=list)  # Edited ones whose lines were deleted.

    @property
    def summary(self) -> Summary:
        return Summary(
            kind="list" if self.is_list else "word",
            name=", ".join(self.text[:200].strip().splitlines()[:4]),
            title=self.title,
            pictures=len(self.pictures),
        )

    @property
    def pictures(self) -> list[Picture]:
        return [picture for entry in self.entries for picture in entry.pictures]

    def follow_text(self) -> None:
        """An entry is known by its word and hint, wherever its line stands and whatever it adds."""
        if self.text == self.listed_text:
            return
        listed = parse_words(self.text) if self.is_list else [ListedWord(self.text)]
        known = {entry.key: entry for entry in (*self.spare, *self.entries)}

        def entry_for(word: ListedWord) -> Entry:
            # Brackets that were read as a hint may now be read as a translation.
            keys = key_of(word), key_of(replace(word, hint=word.definition))
            return next((known.pop(key) for key in keys if key in known), Entry(word))

        self.entries = [_relisted(entry_for(each), each) for each in listed]
        self.spare = [entry for entry in known.values() if entry.is_edited][-MOST_SPARE:]
        self.listed_text, self.notes = self.text, for_client(getattr(listed, "notes", ()))

    def renew(self, context: Context) -> None:
        """Have those chosen again that the user left alone, if other pictures are on offer now."""
        terms, troubles = self._terms(context), context.troubles(self.pictures)
        for entry in (each for each in self.entries if not each.is_edited):
            is_spoilt = not entry.pictures or any(each.id in troubles for each in entry.pictures)
            entry.is_due |= is_spoilt or entry.terms != terms

    def explain_some(self, context: Context, due: Sequence[Entry] = ()) -> None:
        """By default the next that are due. Services get one at a time, as any may fail."""
        due = (
            due or [each for each in self.entries if each.is_due][: 1 if context.online else BATCH]
        )
        others = (each for each in self.entries if not any(each is one for one in due))
        taken = {picture.id for each in others for picture in each.pictures[:1]}
        for entry, fresh in zip(due, self.fresh(due, context), strict=True):
            fresh.tiles = [t for t in fresh.tiles if t.picture.id not in taken] or fresh.tiles
            if entry.collage and entry.is_edited:
                drop_unusable(entry.collage, context)
                _resize(entry.collage, self.n, fresh, entry.chosen)
            else:
                entry.collage, entry.terms = fresh, self._terms(context)
            entry.is_due = False

    def fresh(self, entries: Sequence[Entry], context: Context) -> list[Collage]:
        library, n, method, filters = context.desk.library(), self.n, self.method, context.filters
        online = replace(context.desk.online, services=context.online)
        if self.is_list and entries:
            listed = [replace(e.listed, hint=str(e.sense or e.listed.hint)) for e in entries]
            asked = {key_of(each): each for each in listed}  # Two may mean the same sense.
            book = explain_all(asked.values(), library, n, method, filters=filters, online=online)
            by_key = dict(zip(asked, book.collages, strict=True))
            made = [deepcopy(by_key[key_of(each)]) for each in listed]
            for entry, collage in zip(entries, made, strict=True):
                collage.hint = entry.listed.hint
                collage.tiles = [replace(t, others=t.others[:MOST_OTHERS]) for t in collage.tiles]
        else:
            made = [
                explain(
                    e.listed.word, library, n, method, sense=e.sense, filters=filters, online=online
                )
                for e in entries
            ]
        for collage in made:  # The page has buttons for the senses and the near words.
            said = (n for n in collage.notes if getattr(n, "code", "") not in _SHOWN_OTHERWISE)
            collage.notes = for_client(said)
        return made

    def _terms(self, context: Context) -> str:
        library = context.desk.library()
        facts = context.filters, context.online, len(library or ()), self.method
        return f"{digest(repr(facts)):x}"


def drop_unusable(collage: Collage, context: Context) -> None:
    """From what the collage holds in reserve, so that none of them comes to be shown."""
    tiles = [*collage.tiles, *collage.set_aside]
    out = context.troubles(each for tile in tiles for each in (tile.picture, *tile.others))
    collage.tiles, collage.set_aside = (
        [replace(t, others=tuple(each for each in t.others if each.id not in out)) for t in some]
        for some in (collage.tiles, [t for t in collage.set_aside if t.picture.id not in out])
    )


def _resize(collage: Collage, n: int, fresh: Collage, chosen: list[str]) -> None:
    """A smaller collage loses its last tiles, which must not be the user's own."""
    staying = sorted(collage.tiles, key=lambda tile: tile.picture.id not in chosen)[:n]
    collage.tiles.sort(key=lambda tile: tile not in staying)
    collage.resize(n, fresh)


def key_of(listed: ListedWord) -> str:
    return f"{listed.word} ({listed.hint})".casefold()


def _relisted(entry: Entry, listed: ListedWord) -> Entry:
    if (collage := entry.collage) and listed.definition != entry.listed.definition:
        collage.definition = listed.definition or (
            collage.sense.definition if collage.sense else ""
        )
        entry.is_due |= not entry.is_edited  # A definition may say which sense is meant.
    if collage and collage.word.casefold() == listed.word.casefold():
        collage.word, collage.hint = listed.word, listed.hint
    entry.listed = listed
    return entry

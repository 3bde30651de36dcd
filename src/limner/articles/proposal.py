"""What every method is asked, and the rules that all of them keep."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from limner.articles.article import Article
from limner.articles.model import Model
from limner.documents.model import Document, Paragraph
from limner.documents.reading import existing_picture_bytes
from limner.errors import PictureError
from limner.files import reason
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among, distinct
from limner.pictures.decoding import is_unchanged, open_picture
from limner.pictures.record import Picture
from limner.pictures.screenshots import is_stray_screenshot

WEAK = 0.2  # A match of less confidence is left out, unless the user asks to fill.
LONGEST_EXCHANGE = 6  # Lines of speech. A picture is not moved further from its paragraph.
_SPEECH = re.compile(r"[\"“‘„«»「—].{0,300}$")


class Option(NamedTuple):
    entry: Entry
    confidence: float


class Choice(NamedTuple):
    paragraph: int
    sentence: str
    options: list[Option]  # The chosen picture, then its rivals for this place.

    @property
    def picture(self) -> Picture:
        return self.options[0].entry.picture


@dataclass
class Taken:
    """The pictures and places that are in use, so that none is used twice."""

    places: list[int] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    file_names: set[str] = field(default_factory=set)  # Of pictures that could not be read.

    @classmethod
    def by(cls, document: Document, collection: Collection) -> "Taken":
        taken = cls()
        for existing in document.pictures:
            # The library knows when a picture was taken, and so the rest of its burst.
            if existing.limner_id and (known := collection.entries([int(existing.limner_id, 16)])):
                taken.add(existing.paragraph, known[0])
                continue
            look = _look(existing_picture_bytes(document, existing))
            taken.add(existing.paragraph, _bare(Picture(existing.limner_id), look))
            if not look:
                taken.file_names.add(posixpath.basename(unquote(existing.source)))
        return taken

    def copy(self) -> "Taken":
        return Taken([*self.places], [*self.entries], self.file_names)

    def add(self, place: int, entry: Entry) -> None:
        self.places.append(place)
        self.entries.append(entry)

    def add_picture(self, place: int, picture: Picture, collection: Collection) -> None:
        known = collection.entries([int(picture.id, 16)])
        self.add(place, known[0] if known else _bare(picture, b""))

    def free(self, options: Sequence[Option]) -> list[Option]:
        """Those that may be used and are not, with near-copies collapsed into the best of each."""
        ids = {entry.picture.id for entry in self.entries}
        options = [
            option
            for option in options
            if (picture := option.entry.picture).id not in ids
            and not (picture.path and picture.path.name in self.file_names)
            and not is_stray_screenshot(picture)
        ]
        if not options:
            return []
        entries = [option.entry for option in options]
        used = copies_among([*entries, *self.entries])[: len(entries), len(entries) :]
        options = [option for option, copy in zip(options, used, strict=True) if not copy.any()]
        kept = distinct([option.entry for option in options])
        return [Option(entry, options[rank].confidence) for rank, entry in kept]


@dataclass
class Request:
    article: Article
    collection: Collection
    model: Model
    k: int
    fill: bool = False
    taken: Taken = field(default_factory=Taken)
    mmr_lambda: float = 0.5
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.occupied = frozenset(self.taken.places)  # Before any choice is made.

    @cached_property
    def stands(self) -> list[int]:
        """For each paragraph, the place of a picture that belongs to it."""
        paragraphs = self.article.paragraphs
        if self.model.before:  # But never above the heading of the paragraph's own section.
            together = (a.section == b.section for a, b in pairwise(paragraphs))
            return [0, 0, *(n - same for n, same in enumerate(together, 2))]
        return [0, *(_after_speech(paragraphs, each.number) for each in paragraphs)]

    def take(
        self, place: int, sentence: str, options: Sequence[Option], rivals: Sequence[Option] = ()
    ) -> Choice | None:
        """Claim the first of the options that is free and readable, unless it is too weak.

        Rivals are only alternatives, though a larger copy among them stands in for an option.
        """
        if not any(self.fill or option.confidence >= WEAK for option in options):
            return None
        if is_stray_screenshot(best := options[0].entry.picture):
            self._skip(best, "a screenshot may show private things. Rename or caption it to use it")
        if not (options := self.taken.free(options)):
            return None
        for n, option in enumerate(options):
            if not self.fill and option.confidence < WEAK:
                break
            free = self.taken.free([*options[n:], *rivals])
            if self._readable(free[0].entry.picture):
                self.taken.add(place, free[0].entry)
                return Choice(place, sentence, free)
        return None

    def _readable(self, picture: Picture) -> bool:
        """A file may have gone, or been damaged, since it was indexed."""
        try:
            if is_unchanged(picture):
                return True
            problem = "it has changed since it was indexed"
        except PictureError as error:
            problem = reason(error)
        self._skip(picture, problem)
        return False

    def _skip(self, picture: Picture, why: str) -> None:
        if (note := f"Skipped {picture.path}: {why}.") not in self.notes:
            self.notes.append(note)


class Proposal(NamedTuple):
    choices: list[Choice]
    appeal: list[float]  # For each paragraph, from 0 to 1.


def _after_speech(paragraphs: Sequence[Paragraph], place: int) -> int:
    """A picture does not part a question from its answer, or a speaker from their words."""
    section = paragraphs[place - 1].section
    for later in range(place, place + LONGEST_EXCHANGE + 1):
        following = paragraphs[later] if later < len(paragraphs) else None
        if not (following and following.section == section and _SPEECH.match(following.text)):
            return later
    return place


def _bare(picture: Picture, signature: bytes) -> Entry:
    return Entry(picture, signature, np.zeros(0), None)


def _look(data: bytes | None) -> bytes:
    if data is None:
        return b""
    from limner.pictures.signature import SIDE, signature_of

    try:
        return signature_of(open_picture(data, SIDE))
    except PictureError:
        return b""

"""What every method is asked, and the rules that all of them keep."""

import hashlib
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from limner.articles.article import Article
from limner.articles.model import Model
from limner.documents.model import Document
from limner.documents.reading import existing_picture_bytes
from limner.errors import PictureError
from limner.files import reason
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among, distinct
from limner.pictures.decoding import open_picture, read_file
from limner.pictures.record import Picture

WEAK = 0.2  # A match of less confidence is left out, unless the user asks to fill.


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
    def by(cls, document: Document) -> "Taken":
        taken = cls()
        for existing in document.pictures:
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
        """Those not in use, with near-copies collapsed into the best of each."""
        ids = {entry.picture.id for entry in self.entries}
        options = [
            option
            for option in options
            if (picture := option.entry.picture).id not in ids
            and not (picture.path and picture.path.name in self.file_names)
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
        sections = [paragraph.section for paragraph in self.article.paragraphs]
        if not self.model.before:
            return list(range(len(sections) + 1))
        # Never above the heading of the paragraph's own section.
        return [0, 0, *(n - (a == b) for n, (a, b) in enumerate(pairwise(sections), 2))]

    def take(
        self, place: int, sentence: str, options: Sequence[Option], rivals: Sequence[Option] = ()
    ) -> Choice | None:
        """Claim the first of the options that is free and readable, unless it is too weak.

        Rivals are only alternatives, though a larger copy among them stands in for an option.
        """
        if not any(self.fill or option.confidence >= WEAK for option in options):
            return None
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
        if picture.path is None:
            return True
        try:
            if hashlib.sha256(read_file(picture.path)).hexdigest().startswith(picture.content):
                return True
            problem = "it has changed since it was indexed"
        except PictureError as error:
            problem = reason(error)
        if (note := f"Skipped {picture.path}: {problem}.") not in self.notes:
            self.notes.append(note)
        return False


class Proposal(NamedTuple):
    choices: list[Choice]
    appeal: list[float]  # For each paragraph, from 0 to 1.


def _bare(picture: Picture, look: bytes) -> Entry:
    return Entry(picture, look, np.zeros(0), None)


def _look(data: bytes | None) -> bytes:
    if data is None:
        return b""
    from limner.pictures.look import SIDE, look_of

    try:
        return look_of(open_picture(data, SIDE))
    except PictureError:
        return b""

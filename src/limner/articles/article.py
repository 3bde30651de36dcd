"""A document's prose as sentences, which is all that the methods see of it."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from limner.arrays import Floats, Ints
from limner.documents.model import Document, Paragraph
from limner.language.detection import detect_language
from limner.language.sentences import sentences
from limner.library.collection import Collection
from limner.library.looking import remembered_queries

if TYPE_CHECKING:
    from limner.pictures.places import Place

_FIGURE = r"fig(?:ure|s?\.|\b)s?|photo|picture|image|illustration|plate|exhibit"
FIGURE_LABEL = rf"\b(?:{_FIGURE})\s*(\d+(?:[.-]\d+)*)[a-z]?\b"
_LEAD_IN = r"(?:(?:see|cf\.|as (?:shown|seen|pictured) in|shown in)\s+(?:also\s+)?)?"
_POINTER = re.compile(
    rf"\s?[(\[]{_LEAD_IN}{FIGURE_LABEL}[^()\[\]]{{0,30}}[)\]]|{_LEAD_IN}{FIGURE_LABEL}"
    r"|\s?\((?:see|pictured|shown)\s+(?:the \w+ )?(?:above|below|left|right)\)",
    re.IGNORECASE,
)
WINDOW = 80  # Paragraphs. A longer text is ranked in parts, so its cost grows linearly.


def without_pointers(text: str) -> str:
    """A pointer such as "see Figure 3" would give away where the editor put a picture."""
    return _POINTER.sub("", text)


@dataclass(frozen=True, eq=False)
class Article:
    title: str
    paragraphs: tuple[Paragraph, ...]
    language: str
    date: datetime.date | None = None  # When it was written, if it says.
    _vectors: dict[tuple[str, str], Floats] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, document: Document) -> Article:
        paragraphs = document.paragraphs
        sample = " ".join(p.text[:600] for p in paragraphs[:: max(1, len(paragraphs) // 12)])
        written = datetime.date.fromisoformat(document.date) if document.date_is_stated else None
        return cls(document.title, paragraphs, detect_language(sample), written)

    @cached_property
    def _split(self) -> list[list[str]]:
        return [sentences(paragraph.text, self.language) or [""] for paragraph in self.paragraphs]

    @cached_property
    def quotes(self) -> list[str]:
        """The sentences as written."""
        return [sentence for each in self._split for sentence in each]

    @cached_property
    def sentences(self) -> list[str]:
        return list(map(without_pointers, self.quotes))

    @cached_property
    def starts(self) -> Ints:
        """Each paragraph's first sentence, and then the number of sentences."""
        return np.cumsum([0, *map(len, self._split)])

    @cached_property
    def places(self) -> Ints:
        """The number of each sentence's paragraph."""
        return np.repeat([p.number for p in self.paragraphs], np.diff(self.starts))

    @property
    def headings(self) -> list[str]:
        return [paragraph.heading or self.title for paragraph in self.paragraphs]

    @cached_property
    def places_named(self) -> list[list[Place]]:
        """By each paragraph or its heading."""
        from limner.pictures.places import places_in

        return [
            places_in(f"{h}.\n{p.text}")
            for h, p in zip(self.headings, self.paragraphs, strict=True)
        ]

    def summed(self, by_sentence: Floats) -> Floats:
        """A row for each paragraph."""
        return np.add.reduceat(by_sentence, self.starts[:-1])

    def best(self, by_sentence: Floats) -> Floats:
        return np.maximum.reduceat(by_sentence, self.starts[:-1])

    @cached_property
    def windows(self) -> list[Article]:
        if len(self.paragraphs) <= WINDOW:
            return [self]
        return [replace(self, paragraphs=part) for part in _parts(self.paragraphs)]

    def meanings(self, texts: list[str], collection: Collection) -> Floats:
        """Remembered, since training ranks one article against several libraries."""
        if collection.encoder is None:
            return collection.encode(texts)
        return self._remembered(collection.encoder.fingerprint, texts, collection.encode)

    def pixel_queries(self, texts: list[str], collection: Collection) -> Floats:
        encoder = collection.encoders.pictures
        return self._remembered(
            encoder.fingerprint, texts, lambda new: remembered_queries(new, encoder)
        )

    def _remembered(
        self, model: str, texts: list[str], encode: Callable[[list[str]], Floats]
    ) -> Floats:
        if new := list({text: None for text in texts if (model, text) not in self._vectors}):
            self._vectors.update(zip(((model, text) for text in new), encode(new), strict=True))
        return np.array([self._vectors[model, text] for text in texts])


def _parts(paragraphs: tuple[Paragraph, ...]) -> Iterator[tuple[Paragraph, ...]]:
    """Runs of about half a window, ending with a section where one is near."""
    start = 0
    while len(paragraphs) - start > WINDOW * 3 // 4:
        ends = range(start + WINDOW // 4, start + WINDOW * 5 // 8)
        breaks = [end for end in ends if paragraphs[end].section != paragraphs[end - 1].section]
        end = breaks[-1] if breaks else start + WINDOW // 2
        yield paragraphs[start:end]
        start = end
    yield paragraphs[start:]

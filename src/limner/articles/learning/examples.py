"""What editors did: illustrated documents as (document, placements) records."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from limner.arrays import Floats
from limner.articles.article import FIGURE_LABEL, Article
from limner.documents.model import Document, ExistingPicture
from limner.documents.reading import read_document
from limner.encoders.shipped import shipped_encoders
from limner.errors import DocumentError, LimnerError
from limner.files import PathLike
from limner.language.rarity import rarity
from limner.language.terms import analyser
from limner.library.collection import Collection
from limner.library.entry import digest
from limner.library.in_memory import collection_of
from limner.pictures.record import Picture
from limner.progress import count, log

_LABEL = re.compile(FIGURE_LABEL, re.IGNORECASE)


@dataclass(frozen=True)
class Placed:
    place: int  # The paragraph that the picture follows; 0 for a lead picture.
    paragraph: int  # The one that it belongs to, which in some houses is the next.
    picture: Picture
    sentence: str = ""  # The one that cites it, if any does.


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    placements: tuple[Placed, ...]

    @cached_property
    def article(self) -> Article:
        return Article.of(self.document)

    def pictures_per_sentence(self) -> Floats:
        """The paper's n_ij: for the citing sentence, else the one nearest to the caption."""
        article, counts = self.article, np.zeros(len(self.article.quotes))
        for placed in self.placements:
            citing = [
                n for n, s in enumerate(article.quotes) if placed.sentence and placed.sentence in s
            ]
            near = range(*article.starts[max(placed.paragraph, 1) - 1 :][:2])
            counts[
                min(citing, key=lambda n: abs(n - near[0]))
                if citing
                else max(
                    near, key=lambda n: _overlap(article.sentences[n], placed.picture, article)
                )
            ] += 1
        return counts


@dataclass(frozen=True)
class Corpus:
    examples: list[Example]
    collection: Collection  # Holds the examples' pictures, and perhaps others.
    before: bool = False  # Whether pictures stand before their text.
    origins: dict[str, tuple[Document, ExistingPicture]] = field(default_factory=dict)  # By id.


def read_corpus(paths: Iterable[PathLike], text_model: str = "english") -> Corpus:
    """The documents' own pictures, known by their captions and alt text, are the library."""
    encoders = shipped_encoders(text_model)
    examples, pictures, origins, wordless, unillustrated = [], {}, {}, 0, 0
    for document in _documents(paths):
        placements = []
        unillustrated += not document.pictures
        for existing in document.pictures:
            caption = _without_label(existing.caption)
            if not (caption or existing.alt):
                wordless += 1
                continue
            id = f"{digest(caption, existing.alt):016x}"
            picture = Picture(id, caption=caption, alt=_without_label(existing.alt))
            pictures[id], origins[id] = picture, (document, existing)
            place = existing.paragraph
            placements.append(Placed(place, place, picture, _citation(existing, document)))
        if placements:
            examples.append(Example(document, tuple(placements)))
    if unillustrated and examples:
        log.warning("Left out %s without pictures.", count(unillustrated, "document"))
    if wordless:
        log.warning("Left out %s with neither caption nor alt text.", count(wordless, "picture"))
    if not examples:
        raise LimnerError("None of these documents has a picture with a caption or alt text.")
    before = _stand_before(examples)
    if before:
        examples = [_belonging_to_next(example) for example in examples]
    return Corpus(examples, collection_of(pictures.values(), encoders), before, origins)


def _documents(paths: Iterable[PathLike]) -> Iterable[Document]:
    from limner.documents.formats import SUFFIXES

    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.is_dir():
            yield read_document(path)
            continue
        for inner in sorted(p for p in path.rglob("*") if p.suffix.lower() in SUFFIXES):
            try:
                yield read_document(inner)
            except DocumentError as problem:
                log.warning(problem.notice.after("skipped", "Skipped:"))


def _without_label(caption: str) -> str:
    label = _LABEL.match(caption)
    return caption[label.end() :].lstrip(" .:–—-") if label else caption


def _citation(existing: ExistingPicture, document: Document) -> str:
    """The pointer, such as "Figure 3", by which the text cites a picture."""
    if not (label := _LABEL.match(existing.caption or existing.alt)):
        return ""
    for paragraph in sorted(document.paragraphs, key=lambda p: abs(p.number - existing.paragraph)):
        for pointer in _LABEL.finditer(paragraph.text):
            if pointer[1] == label[1]:
                return paragraph.text[pointer.start() : pointer.end() + 1]
    return ""


def _overlap(text: str, picture: Picture, article: Article) -> float:
    stems = analyser(article.language).stems
    own = set(stems(text))
    shared = sorted(own.intersection(stems(f"{picture.caption} {picture.alt}")))
    return float((rarity(shared) ** 2).sum() / np.sqrt(len(own) + 5))


def _stand_before(examples: list[Example]) -> bool:
    """Whether captions lean to the paragraph below them, by more than chance would have it."""
    votes = [
        np.sign(below - above)
        for example in examples
        for placed in example.placements
        if len(around := example.article.paragraphs[max(placed.paragraph - 1, 0) :][:2]) == 2
        and placed.paragraph
        for above, below in [[_overlap(p.text, placed.picture, example.article) for p in around]]
    ]
    return bool(sum(votes) > 1.5 * np.sqrt(np.count_nonzero(votes)))


def _belonging_to_next(example: Example) -> Example:
    last = len(example.document.paragraphs)
    moved = (replace(p, paragraph=min(p.paragraph + 1, last)) for p in example.placements)
    return Example(example.document, tuple(moved))

"""Figures made ready to write: the picture exported and named, its words cleaned."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from urllib.parse import quote

from limner.documents import glossary, names
from limner.documents.model import Figure, GlossaryEntry
from limner.documents.outline import tidy
from limner.parallel import in_threads
from limner.pictures.credit import credit
from limner.pictures.export import Export, export, export_name
from limner.pictures.record import Picture

COVER_SIZE = 1200, 630  # What Open Graph's readers ask for.

LinkedText = tuple[str, str]  # Text, and the address that it links to or "".
# From a file's name, its content and its original, to how the document refers to it.
Linker = Callable[[str, Export, Path | None], str]


@dataclass(frozen=True, slots=True)
class PreparedFigure:
    place: int
    id: str
    image: Export
    source: str
    alt: str
    caption: str
    credit: tuple[LinkedText, ...]
    lazy: bool = False  # It stands below the first screen, so a browser need not load it at once.

    @property
    def legend(self) -> tuple[LinkedText, ...]:
        """The caption and the credit as one line."""
        if not self.caption or not self.credit:
            return ((self.caption, ""),) if self.caption else self.credit
        stop = "" if re.search(r"""[.!?…。]["'”’)]?$""", self.caption) else "."
        return ((f"{self.caption}{stop} ", ""), *self.credit)

    @property
    def plain_legend(self) -> str:
        """With its addresses spelt out, for where there can be no links."""
        return "".join(f"{text} ({url})" if url else text for text, url in self.legend)


@dataclass(frozen=True, slots=True)
class PreparedEntry:
    word: str
    forms: tuple[str, ...]
    definition: str
    figure: PreparedFigure | None


def prepare_figures(figures: Sequence[Figure], link: Linker) -> list[PreparedFigure]:
    images = in_threads(export, [figure.picture for figure in figures])
    return [_prepare(figure, image, link) for figure, image in zip(figures, images, strict=True)]


def prepare_cover(cover: Figure, link: Linker) -> PreparedFigure:
    return _prepare(cover, export(cover.picture, shape=COVER_SIZE), link, names.COVER_PREFIX)


def _prepare(figure: Figure, image: Export, link: Linker, prefix: str = "") -> PreparedFigure:
    picture, caption = figure.picture, tidy(figure.caption)
    alt = tidy(figure.alt) or caption
    # The id becomes part of a file's name, and a plan is a file that anyone can edit.
    picture_id = picture.id if names.is_id(picture.id) else _digest(image)
    name = prefix + export_name(replace(picture, id=picture_id, caption=caption), image.suffix)
    phrases = _phrases([(span.text, span.url) for span in credit(picture)])
    return PreparedFigure(
        figure.paragraph, picture_id, image, link(name, image, picture.path), alt, caption, phrases
    )


def prepare_entry(entry: GlossaryEntry, link: Linker) -> PreparedEntry:
    word, definition, image = tidy(entry.word), tidy(entry.definition), entry.image
    if image is None:
        return PreparedEntry(word, entry.forms, definition, None)
    checksum = glossary.checksum(image.data)
    checksum += glossary.words_checksum(f"{word}: {definition}", tidy(entry.credit))
    name = names.GLOSSARY_PREFIX + export_name(Picture(checksum, caption=word), image.suffix)
    source, alt = link(name, image, None), glossary.ALT_PREFIX + word
    figure = PreparedFigure(0, checksum, image, source, alt, "", _phrases([(entry.credit, "")]))
    return PreparedEntry(word, entry.forms, definition, figure)


def _digest(image: Export) -> str:
    return blake2b(image.data, digest_size=8).hexdigest()


def _phrases(spans: list[LinkedText]) -> tuple[LinkedText, ...]:
    """Clean text that keeps the spaces between its spans, and links only to the web."""
    phrases = []
    for index, (text, url) in enumerate(spans):
        text = tidy(f"|{text}|")[1:-1]
        text = text.lstrip() if index == 0 else text
        text = text.rstrip() if index == len(spans) - 1 else text
        on_the_web = url.lower().startswith(("http://", "https://"))
        phrases.append((text, quote(tidy(url), safe="/:?#@!&+,;=%~") if on_the_web else ""))
    return tuple(phrase for phrase in phrases if phrase[0])

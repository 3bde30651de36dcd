"""The one document model that every format feeds, and what is spliced into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from limner.pictures.record import Picture

if TYPE_CHECKING:
    from limner.pictures.export import Export

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A block of prose. A whole list or block quote is one, its items joined by newlines."""

    number: int  # From 1.
    line: int | None  # Its first source line; None in DOCX.
    text: str  # Without markup.
    heading: str = ""  # The nearest heading above, the title apart.
    section: int = 0  # How many headings it has passed.


@dataclass(frozen=True, slots=True)
class ExistingPicture:
    """A picture that is already in the document's body."""

    paragraph: int = 0  # The paragraph that it follows; 0 before the first.
    caption: str = ""
    alt: str = ""
    source: str = ""  # As written.
    limner_id: str = ""  # The picture's id, if Limner put it there.
    data: bytes | None = field(default=None, repr=False)  # If the document holds the picture.
    decorative: bool = False  # Its writer left the alt text empty on purpose.

    @property
    def alt_missing(self) -> bool:
        return not (self.alt or self.decorative)


@dataclass(frozen=True, slots=True)
class Wish:
    """A picture that the writer asks for in the text, and does not have yet."""

    phrase: str  # What it should show, or the name of its file.
    paragraph: int  # The one that it follows; 0 before the first.
    section: int
    anchor: int  # Where its picture goes, as in `Anchors`.
    line: int | None = None
    written: Span | None = None  # What readers would see of it, which its picture replaces.


@dataclass(frozen=True, slots=True)
class Anchors:
    """Where to splice: offsets in the decoded text, or in DOCX a count of blocks."""

    places: tuple[int, ...] = ()  # One for the lead picture, then one for each paragraph.
    appendix: int = 0  # Where glossary entries go.
    stale_glossary: tuple[Span, ...] = ()  # What a new glossary replaces of an earlier one.
    kept_words: frozenset[str] = frozenset()  # Those whose entries stay, in lower case.
    has_glossary_heading: bool = False  # One that stays.
    removed: tuple[Span, ...] = ()  # The wishes that are being filled.

    @property
    def deleted(self) -> tuple[Span, ...]:
        return *self.stale_glossary, *self.removed


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    format: str  # A key of `formats.FORMATS`.
    data: bytes = field(repr=False)
    path: Path | None = None  # None for an upload or a `Text`, which may not name files.
    title: str = ""  # Empty if it has none.
    paragraphs: tuple[Paragraph, ...] = ()
    pictures: tuple[ExistingPicture, ...] = ()
    anchors: Anchors = field(default=Anchors(), repr=False)
    date: str = ""  # YYYY-MM-DD, if it is known.
    date_is_stated: bool = False  # By its writer; a file's properties may be those of a template.
    tags: tuple[str, ...] = ()
    # In a deck each slide is a section. These may take one picture each, and no other place may.
    free_slides: frozenset[int] | None = None
    wishes: tuple[Wish, ...] = ()
    # The files that came with an upload, by the links to them.
    attached: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)

    def line_at(self, place: int) -> int | None:
        """Of the paragraph that a figure there follows; 0 for a lead picture."""
        return self.paragraphs[place - 1].line if place else 0

    def keeping_glossary(self) -> Document:
        """For writing without a new glossary, when the old one must stay."""
        return replace(self, anchors=replace(self.anchors, stale_glossary=()))


@dataclass(frozen=True, slots=True)
class Figure:
    """A picture to put after a paragraph, or at 0 after the title."""

    paragraph: int
    picture: Picture
    caption: str = ""
    alt: str = ""
    wish: str = ""  # The phrase of the one that it fills.


@dataclass(frozen=True, slots=True)
class GlossaryEntry:
    word: str
    forms: tuple[str, ...]  # As the text spells it.
    definition: str
    image: Export | None
    credit: str = ""

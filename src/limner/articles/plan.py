"""A Plan: which pictures go where in a document. Plain data, to look at, edit and apply."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from limner.articles.anchoring import place_of_sentence, places_after_edit
from limner.articles.glossary import GlossaryWord, glossary_entries
from limner.articles.placement import Alternative, Placement
from limner.articles.plan_files import in_full, to_short_json
from limner.documents.formats import FORMATS
from limner.documents.model import Document, Figure
from limner.documents.reading import DocumentSource, open_document, parse_document
from limner.errors import DocumentError, LimnerError, OutputError
from limner.files import PathLike, write_bytes
from limner.library.online.fetching import Fetcher
from limner.notices import Notice, Remedy
from limner.pictures.credit import credit_text
from limner.pictures.record import Picture
from limner.pictures.wording import shorten
from limner.progress import log
from limner.storage import from_plain, plain, read_json, to_json

if TYPE_CHECKING:
    from limner.documents.writing import Rendered, WriteOptions

FORMAT = 2
MOST_ALTERNATIVES = 6

Index = int | Literal["cover"]


@dataclass
class Plan:
    """The methods that edit it count placements from 0, and pin the one that they touch."""

    document: Path
    digest: str  # Of the document's bytes when it was planned.
    method: str = "auto"
    placements: list[Placement] = field(default_factory=list)
    vetoed: list[str] = field(default_factory=list)  # The ids of pictures not to propose again.
    notes: list[str] = field(default_factory=list)  # What the user should know.
    appeal: list[float] = field(default_factory=list)  # How much each paragraph calls for one.
    glossary: list[GlossaryWord] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)  # All that was sent to online services.
    notices: list[str] = field(default_factory=list)  # What those services require to be shown.
    data: bytes | None = field(default=None, repr=False)  # The document, if it is not a file.
    format: int = FORMAT
    cover: Placement | None = None

    def __post_init__(self) -> None:
        self._opened: Document | None = None

    @property
    def shown(self) -> list[Placement]:
        """The placements, and then the cover."""
        return [*self.placements, *filter(None, [self.cover])]

    @classmethod
    def of(cls, source: DocumentSource) -> Plan:
        """With no pictures yet."""
        plan = cls(Path(), "")
        plan._attach(open_document(source))
        return plan

    def _attach(self, document: Document) -> None:
        self.document, self.digest = document.path or Path(document.name), _digest(document)
        self.data, self._opened = None if document.path else document.data, document

    def open(self) -> Document:
        """The document, which must be as it was when it was planned."""
        if self.data is not None:
            document = self._opened or parse_document(self.data, self.document.name)
        else:
            document = open_document(self.document)
        if _digest(document) != self.digest:
            fact = f"{self.document} has changed since it was planned. Plan it again."
            raise DocumentError(fact, paths=[self.document])
        if self.appeal and len(self.appeal) != len(document.paragraphs):
            self._renumber(document)
        self._opened = document
        return document

    def _renumber(self, document: Document) -> None:
        """An earlier Limner counted other blocks as paragraphs, such as hidden ones."""
        texts = [each.text for each in document.paragraphs]
        for each in self.placements:
            if each.line:
                each.paragraph = sum((p.line or 0) <= each.line for p in document.paragraphs)
            else:
                each.paragraph = place_of_sentence(each.sentence, each.paragraph, texts)
        self.appeal = [0.0] * len(texts)

    def place_of(self, placement: Placement) -> str:
        """In words, as the document's own program counts: "After paragraph 2 (line 7)"."""
        if placement is self.cover:
            return "Cover"
        if not placement.paragraph:
            return "At the top"
        document = self._opened or self.open()
        paragraph = document.paragraphs[placement.paragraph - 1]
        unit = FORMATS[document.format].unit
        if unit == "slide":
            return f"On slide {placement.line or paragraph.line}"
        line = f" ({unit} {placement.line})" if placement.line else ""
        if document.free_slides is not None and paragraph.heading:
            return f"On the slide “{shorten(paragraph.heading, 60)}”{line}"
        return f"After paragraph {placement.paragraph}{line}"

    # Storing

    @classmethod
    def load(cls, path: PathLike) -> Plan:
        return cls.from_dict(read_json(Path(path), "plan", LimnerError))

    @classmethod
    def from_dict(cls, data: Any, find: Callable[[str], Picture] | None = None) -> Plan:
        """`find`, such as `Library.find`, looks up a picture that is given by its name."""
        return replace(
            from_plain(in_full(data, find), cls, FORMAT, "plan", LimnerError), format=FORMAT
        )

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = plain(self)
        for placement, shown in zip(self.shown, [*data["placements"], data["cover"]], strict=False):
            shown["credit"] = credit_text(placement.picture) or "rights unknown"
            shown["shows"] = placement.figure.caption or placement.figure.alt
            for name in "alt_missing", "drafted_alt", "alt_is_draft", "caption_is_draft":
                shown[name] = getattr(placement, name)
        return data

    def to_json(self, *, short: bool = False) -> str:
        """The short form names each picture, and is for people to edit."""
        return to_short_json(self.to_dict()) if short else to_json(self.to_dict())

    def save(self, path: PathLike, *, short: bool = False, overwrite: bool = False) -> None:
        """It quotes its document, and so is as private as that."""
        like = self.document if self.data is None else None
        write_bytes(
            Path(path), f"{self.to_json(short=short)}\n".encode(), overwrite=overwrite, like=like
        )

    # Editing

    def add(self, paragraph: int, picture: Picture, sentence: str = "") -> Placement:
        _refuse_twice(picture, self.placements)
        self.placements.append(placement := Placement(paragraph, picture, sentence=sentence))
        try:
            self.move(len(self.placements) - 1, paragraph)
        except LimnerError:
            self.placements.pop()
            raise
        self.vetoed = [id for id in self.vetoed if id != picture.id]
        return placement

    def swap(self, index: Index, picture: Picture | None = None) -> None:
        """By default for its first alternative. The old picture becomes one, with its words."""
        if index == "cover" and self.cover is None and isinstance(picture, Picture):
            self.cover = Placement(0, picture, pinned=True)
            self.vetoed = [id for id in self.vetoed if id != picture.id]
            return
        old = self._placement(index)
        others_shown = [old] if index == "cover" else self.placements  # A cover may repeat one.
        shown = {each.picture.id for each in others_shown}
        free = (each.picture for each in old.alternatives if each.picture.id not in shown)
        if (picture := picture or next(free, None)) is None:
            raise LimnerError("That picture has no alternative.")
        _refuse_twice(picture, others_shown)
        others = list(old.alternatives)
        at = next((n for n, each in enumerate(others) if each.picture.id == picture.id), None)
        new = Alternative(picture, 1.0) if at is None else others.pop(at)
        kept = Alternative(old.picture, old.confidence, old.caption, old.alt, old.cautions)
        others.insert(at or 0, kept)
        old.picture, old.confidence, old.cautions = picture, new.confidence, new.cautions
        old.caption, old.alt, old.pinned = new.caption, new.alt, True
        old.alternatives = others[:MOST_ALTERNATIVES]
        self.vetoed = [id for id in self.vetoed if id != picture.id]

    def move(self, index: int, paragraph: int, *, first: bool = False) -> None:
        """After any other pictures at that place, unless it is to be the `first`."""
        placement, document = self._placement(index), self._opened or self.open()
        if placement is self.cover:
            raise LimnerError("A cover has no place in the text.")
        check_place(len(document.paragraphs), paragraph)
        placement.paragraph, placement.pinned = paragraph, True
        placement.line = document.line_at(paragraph)
        self.placements.sort(key=lambda each: (each.paragraph, (each is placement) != first))

    def reword(self, index: Index, *, caption: str | None = None, alt: str | None = None) -> None:
        """What is not given stays."""
        if not all(isinstance(words, str | None) for words in (caption, alt)):
            raise LimnerError("Give a caption or an alt text as a string.")
        placement = self._placement(index)
        placement.caption = placement.caption if caption is None else caption
        placement.alt = placement.alt if alt is None else alt
        placement.pinned = True

    def pin(self, index: Index, pinned: bool = True) -> None:
        self._placement(index).pinned = pinned

    def veto(self, index: Index) -> Placement:
        """Take a picture out. Neither it nor a copy of it is proposed again for this plan."""
        gone = self._placement(index)
        self.placements[:] = [each for each in self.placements if each is not gone]
        if self.cover and self.cover.picture.id == gone.picture.id:
            self.cover = None
        self.vetoed.append(gone.picture.id)
        for each in self.shown:
            each.alternatives = [a for a in each.alternatives if a.picture.id != gone.picture.id]
        return gone

    def reanchor(self, source: DocumentSource | None = None) -> None:
        """Follow a new version of the text, by default the file as it is now."""
        old, new = self._opened, open_document(self.document if source is None else source)
        texts = [each.text for each in new.paragraphs]
        if old is None and self.data is not None:
            old = self.open()
        places = old and places_after_edit([each.text for each in old.paragraphs], texts)
        stood = {(wish.phrase, wish.paragraph) for wish in old.wishes} if old else None
        for each in self.placements:
            at_its_wish = stood is None or (each.wish, each.paragraph) in stood
            if places:
                each.paragraph = places[min(each.paragraph, len(places) - 1)]
            else:  # A plan from a file has only the sentence to go by.
                each.paragraph = place_of_sentence(each.sentence, each.paragraph, texts)
            wished = [wish.paragraph for wish in new.wishes if wish.phrase == each.wish]
            if at_its_wish and wished:
                each.paragraph = min((abs(at - each.paragraph), at) for at in wished)[1]
            each.line = new.line_at(each.paragraph)
        self.placements.sort(key=lambda each: each.paragraph)
        appeal = dict(zip((places or [0])[1:], self.appeal, strict=False))
        self.appeal = [appeal.get(number, 0.0) for number in range(1, len(texts) + 1)]
        self._attach(new)

    def draft_words(self, *, captions: bool = False) -> list[Notice]:
        """Draft the alt text that is missing, and with `captions` the captions too."""
        from limner.articles.drafts import draft_words

        return draft_words(self.shown, self._opened or self.open(), captions=captions)

    def _placement(self, index: Index) -> Placement:
        if index == "cover":
            if self.cover is None:
                raise LimnerError("The plan has no cover.")
            return self.cover
        if not (isinstance(index, int) and 0 <= index < len(self.placements)):
            raise LimnerError(f"There is no placement {index!r}: they count from 0.")
        return self.placements[index]

    # Applying

    def write(
        self,
        out: PathLike | None = None,
        *,
        page: bool = False,
        assets: PathLike | None = None,
        url_prefix: str | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Write the illustrated document, by default beside the original, and return its path.

        An `out` ending in .html gives a self-contained page; for an HTML document, `page` does.
        """
        from limner.documents.writing import write_document

        if out is None and self.data is not None:
            raise OutputError("This text has no file to write beside. Name one.")
        path = output_path(self.document, page=page) if out is None else Path(out)
        document, figures, options = self._parts(page, assets, url_prefix)
        _warn(write_document(document, figures, path, options, overwrite=overwrite))
        return path

    def to_bytes(
        self, *, page: bool = False, assets: PathLike | None = None, url_prefix: str | None = None
    ) -> bytes:
        """The illustrated document. It holds its pictures, unless `assets` is a folder for them."""
        from limner.documents.writing import write_pictures

        if assets is None:
            if url_prefix is not None and not page:
                raise OutputError("An address for the pictures needs a folder.", Remedy.NAME_ASSETS)
            return self._rendered(page=page, embed=True)[1].data
        document, figures, options = self._parts(page, assets, url_prefix)
        here = Path(output_path(self.document, page=page).name)
        data, notices = write_pictures(document, figures, here, options)
        _warn(notices)
        return data

    def to_bundle(self, *, page: bool = False) -> tuple[str, bytes]:
        """One file's name and bytes: the document, zipped with its pictures if they lie beside."""
        from limner.documents.bundle import bundle

        name, rendered = self._rendered(page=page, embed=False)
        return bundle(rendered, name)

    def _rendered(self, *, page: bool, embed: bool) -> tuple[str, Rendered]:
        from limner.documents.writing import render

        document, figures, options = self._parts(page)
        name = output_path(self.document, page=page).name
        rendered = render(
            document,
            figures,
            name,
            page=page,
            glossary=options.glossary,
            cover=options.cover,
            embed=embed,
        )
        _warn(rendered.notices)
        return name, rendered

    def _parts(
        self, page: bool, assets: PathLike | None = None, url_prefix: str | None = None
    ) -> tuple[Document, list[Figure], WriteOptions]:
        """All writing starts here, so every picture is checked to be the one that was chosen."""
        from limner.documents.writing import WriteOptions

        document, checked = self.open(), Fetcher().checked
        for placement in self.shown:
            placement.picture = checked(placement.picture)
        figures = [placement.figure for placement in self.placements]
        words = [replace(w, pictures=tuple(map(checked, w.pictures))) for w in self.glossary]
        entries = glossary_entries(words) if words else []
        folder = None if assets is None else Path(assets)
        cover = self.cover.figure if self.cover else None
        return document, figures, WriteOptions(page, folder, url_prefix, entries, cover)


def _warn(notices: Iterable[Notice]) -> None:
    for notice in notices:
        log.warning(notice)


def _refuse_twice(picture: Picture, shown: list[Placement]) -> None:
    if not isinstance(picture, Picture):
        advice = "A hit has one as its `picture`, and Library.find() gives one by its name."
        raise LimnerError(f"Give a limner.Picture, not {type(picture).__name__}. {advice}")
    if any(each.picture.id == picture.id for each in shown):
        raise LimnerError("That picture is in the document already.")


def check_place(paragraphs: int, paragraph: int) -> None:
    if not (isinstance(paragraph, int) and 0 <= paragraph <= paragraphs):
        raise LimnerError(f"There is no paragraph {paragraph!r}: choose from 0 to {paragraphs}.")


def output_path(document: Path, *, page: bool = False) -> Path:
    suffix = ".html" if page else document.suffix
    return document.with_name(f"{document.stem}.illustrated{suffix}")


def _digest(document: Document) -> str:
    return hashlib.sha256(document.data).hexdigest()

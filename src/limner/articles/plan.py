"""A Plan: which pictures go where in a document. Plain data, to look at, edit and apply."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from limner.articles.glossary import GlossaryWord, glossary_entries
from limner.documents.model import Document, Figure
from limner.documents.names import is_id
from limner.documents.reading import read_document
from limner.errors import DocumentError, LimnerError, PictureError
from limner.files import PathLike
from limner.pictures.credit import credit_text
from limner.pictures.decoding import is_unchanged
from limner.pictures.record import Picture
from limner.pictures.wording import alt_for, caption_for
from limner.storage import from_plain, plain, read_json, save_versioned

FORMAT = 1


@dataclass(frozen=True)
class Alternative:
    picture: Picture
    confidence: float


@dataclass
class Placement:
    paragraph: int  # The one that the picture follows, from 1; 0 for a lead picture.
    picture: Picture
    line: int | None = None  # That paragraph's first source line. For reading only.
    sentence: str = ""  # What the picture answers.
    confidence: float = 1.0  # The chance that it fits its place.
    caption: str | None = None  # None: the picture's own, so a swapped picture brings its words.
    alt: str | None = None
    alternatives: list[Alternative] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not is_id(self.picture.id):
            raise ValueError("a picture's id must be the 16 hex digits that its library gave it")

    @property
    def figure(self) -> Figure:
        caption = caption_for(self.picture) if self.caption is None else self.caption
        alt = alt_for(self.picture) if self.alt is None else self.alt
        return Figure(self.paragraph, self.picture, caption, alt)

    @property
    def alt_missing(self) -> bool:
        return not self.figure.alt


@dataclass
class Plan:
    document: Path
    digest: str  # Of the document's bytes when it was planned.
    method: str = "auto"
    placements: list[Placement] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What the user should know.
    appeal: list[float] = field(default_factory=list)  # How much each paragraph calls for one.
    glossary: list[GlossaryWord] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)  # All that was sent to online services.
    notices: list[str] = field(default_factory=list)  # What those services require to be shown.
    unfiltered: bool = False  # Whether an online picture may skip Limner's own filter.
    format: int = FORMAT

    @classmethod
    def load(cls, path: PathLike) -> "Plan":
        return cls.from_dict(read_json(Path(path), "plan", LimnerError))

    @classmethod
    def from_dict(cls, data: Any) -> "Plan":
        return from_plain(data, cls, FORMAT, "plan", LimnerError)

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = plain(self)
        for placement, shown in zip(self.placements, data["placements"], strict=True):
            shown["credit"] = credit_text(placement.picture) or "rights unknown"
            shown["alt_missing"] = placement.alt_missing
        return data

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        save_versioned(Path(path), self.to_dict(), overwrite=overwrite)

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

        document = read_document(self.document)
        self._check_pictures()
        path = output_path(self.document, page=page) if out is None else Path(out)
        write_document(
            document,
            self.figures(document),
            path,
            page=page,
            assets=None if assets is None else Path(assets),
            url_prefix=url_prefix,
            glossary=glossary_entries(self.glossary) if self.glossary else (),
            overwrite=overwrite,
        )
        return path

    def _check_pictures(self) -> None:
        """Another file at a picture's path would be published under its caption and credit."""
        for picture in (placement.picture for placement in self.placements):
            with suppress(PictureError):  # Exporting says why a file cannot be read.
                if not picture.service and not is_unchanged(picture):
                    raise LimnerError(
                        f"{picture.path} is not the picture that was planned. To use it, give its "
                        'name as the whole "picture" in the plan.'
                    )

    def figures(self, document: Document) -> Sequence[Figure]:
        """An online picture that was swapped in, or has left the cache, is fetched now."""
        if digest_of(document) != self.digest:
            raise DocumentError(f"{self.document} has changed since it was planned. Plan it again.")
        return [self._with_file(placement.figure) for placement in self.placements]

    def _with_file(self, figure: Figure) -> Figure:
        if not figure.picture.service:
            return figure
        from limner.library.online.fetching import fetched

        return replace(figure, picture=fetched(figure.picture, unfiltered=self.unfiltered))


def digest_of(document: Document) -> str:
    return hashlib.sha256(document.data).hexdigest()


def output_path(document: Path, *, page: bool = False) -> Path:
    suffix = ".html" if page else document.suffix
    return document.with_name(f"{document.stem}.illustrated{suffix}")

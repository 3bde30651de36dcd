"""Which module reads and writes which files. Each is imported when first needed."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, Protocol, cast

from limner.documents.model import Document
from limner.documents.outline import Outline

if TYPE_CHECKING:
    from limner.documents.plates import Gloss, Plate

SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".txt", ".text"), "text"),
    ".docx": "docx",
}


class Format(Protocol):
    def read(self, data: bytes, name: str) -> Outline: ...

    def write(
        self, document: Document, plates: "Sequence[Plate]", glosses: "Sequence[Gloss]"
    ) -> bytes:
        """The document's own bytes, with figures and a glossary spliced in."""

    def to_html(self, document: Document, markers: Sequence[str]) -> str:
        """The body as unsanitised HTML, with each place's marker as a paragraph."""


def format_of(name: str) -> str | None:
    return SUFFIXES.get(PurePath(name).suffix.lower())


def load(format: str) -> Format:
    return cast(Format, import_module(f"limner.documents.{format}"))

"""The table of formats. A new one needs a row here, and a module that is a `Handler`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, Protocol, cast

from limner.documents import limits
from limner.documents.model import Document
from limner.documents.outline import Outline

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure


class Handler(Protocol):
    def read(self, data: bytes, path: PurePath) -> Outline:
        """`path` is a `Path` only if the document may name other files."""

    def write(
        self,
        document: Document,
        figures: Sequence[PreparedFigure],
        glossary: Sequence[PreparedEntry],
    ) -> bytes:
        """The document's own bytes, with figures and a glossary spliced in."""

    def to_html(self, document: Document, markers: Sequence[str]) -> str:
        """What a reader sees of the body, unsanitised, with each place's marker as a paragraph."""


@dataclass(frozen=True, slots=True)
class Format:
    name: str  # As in `Document.format`.
    module: str  # Within this package.
    suffixes: tuple[str, ...]  # The usual one first.
    largest: int  # In bytes.
    embeds_pictures: bool = False  # Otherwise they are files that the document links to.
    links_are_urls: bool = True  # Otherwise they are paths, for a person to read.
    is_text: bool = True
    unit: str = "line"  # What `Paragraph.line` counts.
    signature: bytes = b""  # A pattern that tells bytes without a name to be of this format.

    @property
    def handler(self) -> Handler:
        """Imported when first needed."""
        return cast(Handler, import_module(f"limner.documents.{self.module}"))


_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
FORMATS = {
    format.name: format
    for format in (
        Format("markdown", "markdown", _MARKDOWN_SUFFIXES, limits.TEXT_BYTES),
        Format(
            "html",
            "html",
            (".html", ".htm", ".xhtml"),
            limits.HTML_BYTES,
            signature=rb"(?i)\A(\xef\xbb\xbf)?\s*(<\?xml[^<>]*>\s*)?<(!doctype html|html)\b",
        ),
        Format(
            "docx",
            "docx",
            (".docx",),
            limits.DOCX_BYTES,
            embeds_pictures=True,
            is_text=False,
            signature=rb"(?s)\APK\x03\x04.*word/document",
        ),
        Format(
            "pptx",
            "pptx",
            (".pptx",),
            limits.DOCX_BYTES,
            embeds_pictures=True,
            is_text=False,
            unit="slide",
            signature=rb"(?s)\APK\x03\x04.*ppt/presentation",
        ),
        Format(
            "notebook",
            "notebook",
            (".ipynb",),
            limits.HTML_BYTES,
            embeds_pictures=True,
            unit="cell",
            signature=rb'(?s)\A(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)"\s*:',
        ),
        Format("text", "plain_text", (".txt", ".text"), limits.TEXT_BYTES, links_are_urls=False),
    )
}
SUFFIXES = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}


def format_of(name: str) -> Format | None:
    return SUFFIXES.get(PurePath(name).suffix.lower())


def usual_suffixes() -> str:
    *others, last = (format.suffixes[0] for format in FORMATS.values())
    return f"{', '.join(others)} or {last}"

"""The folders that the user named. An assistant's documents are read and written only there."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from limner.documents import formats, names
from limner.documents.html.tree import parse
from limner.documents.model import Document
from limner.documents.reading import local_picture, read_document
from limner.documents.sites import find_site
from limner.errors import LimnerError


class Folders:
    def __init__(self, named: Iterable[Path]) -> None:
        self.roots = [Path(os.path.realpath(each.expanduser())) for each in named]
        for root in self.roots:
            if not root.is_dir():
                raise LimnerError(f"{root} is not a folder.", paths=[root])

    def __str__(self) -> str:
        return ", ".join(map(str, self.roots)) or "none"

    def path(self, name: str | Path, what: str = "") -> Path:
        """With its links followed. A relative name starts at the first folder."""
        try:
            path = Path(os.path.realpath(Path(*self.roots[:1], Path(name).expanduser())))
        except OSError, ValueError, RuntimeError:
            raise LimnerError(f"{name!r:.80} is not a usable path.") from None
        if not any(path.is_relative_to(root) for root in self.roots):
            raise LimnerError(
                f"{what or name} is outside the folders that the user named ({self}). "
                "They can name another with --folder."
            )
        return path

    def document(self, name: str | Path) -> Document:
        document = read_document(self.path(name))
        self.check_links(document)
        return document

    def check_links(self, document: Document) -> None:
        """Limner reads the pictures that a document shows, and a page holds copies of them."""
        for source in _picture_links(document):
            if path := local_picture(document, source):
                self.path(path, f"The picture {source[:200]} of {document.name}")

    def check_picture_folders(self, out: Path, *, has_cover: bool) -> None:
        """Those into which the pictures of the document `out` may be copied."""
        self.path(out.with_name(names.pictures_folder(out.name)))
        site = find_site(out)
        if site and site.pictures and (has_cover or not site.serves_neighbours):
            self.path(site.pictures, "The folder for this site's pictures")


def _picture_links(document: Document) -> Iterator[str]:
    format = formats.FORMATS[document.format]
    yield from (each.source for each in document.pictures)
    if document.path and format.is_text:  # Also icons, and pictures outside the article.
        markup = format.handler.to_html(document, ["-"] * len(document.anchors.places))
        yield from (image.attrs.get("src", "") for image in parse(markup).find("img"))

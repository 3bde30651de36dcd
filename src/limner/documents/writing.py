"""A document with its figures, in memory or on disk."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote

from limner.documents import formats, leftovers, linked, names
from limner.documents.model import Document, Figure, GlossaryEntry
from limner.documents.prepared import prepare_entry, prepare_figures
from limner.errors import OutputError
from limner.files import refuse_existing, replacing, write_bytes
from limner.pictures.export import Export


@dataclass(frozen=True, slots=True)
class Rendered:
    data: bytes
    files: dict[str, bytes]  # The pictures, by their paths from the document's folder.


def render(
    document: Document,
    figures: Sequence[Figure],
    name: str,
    *,
    page: bool = False,
    assets: str | None = None,
    url_prefix: str | None = None,
    glossary: Sequence[GlossaryEntry] = (),
) -> Rendered:
    """The document as it would be saved under `name`, with its pictures in the folder `assets`."""
    as_page = is_page(document, name, page=page)
    for figure in figures:
        if not 0 <= figure.paragraph <= len(document.paragraphs):
            raise OutputError(
                f"{document.name} has no paragraph {figure.paragraph}: "
                f"choose from 0 to {len(document.paragraphs)}."
            )
    format = formats.FORMATS[document.format]
    folder = PurePath(names.pictures_folder(name) if assets is None else assets)
    files: dict[str, bytes] = {}

    def link(file_name: str, image: Export) -> str:
        if as_page or format.embeds_pictures:
            return image.uri if as_page else file_name
        path = (folder / file_name).as_posix()
        files[path] = image.data
        if url_prefix is not None:
            return f"{_address(url_prefix)}/{file_name}"
        return quote(os.fsencode(path)) if format.links_are_urls else path

    prepared = prepare_figures(figures, link)
    entries = [prepare_entry(entry, link) for entry in glossary]
    document = document if entries else document.keeping_glossary()
    if as_page:
        from limner.documents.page import whole_page

        return Rendered(whole_page(document, prepared, entries).encode(), files)
    return Rendered(format.handler.write(document, prepared, entries), files)


def _address(prefix: str) -> str:
    """Quoted, but for a leading template tag such as Jekyll's {{ site.baseurl }}."""
    tag, closer, path = prefix.rstrip("/").rpartition("}}")
    return tag + closer + quote(os.fsencode(path), safe="/:@+,;=%~")


def is_page(document: Document, name: str, *, page: bool = False) -> bool:
    """Whether `name` asks for the self-contained page. Refuses a name that cannot be written."""
    wanted = formats.format_of(name)
    if wanted is formats.FORMATS["html"]:
        return page or document.format != "html"
    if page:
        raise OutputError(f"Cannot write a page as {name}: its name must end in .html.")
    if wanted is not formats.FORMATS[document.format]:
        choices = " or ".join(dict.fromkeys([PurePath(document.name).suffix.lower(), ".html"]))
        raise OutputError(
            f"Cannot write {document.name} as {name}: use a name ending in {choices}."
        )
    return False


def write_document(
    document: Document,
    figures: Sequence[Figure],
    out: Path,
    *,
    page: bool = False,
    assets: Path | None = None,
    url_prefix: str | None = None,
    glossary: Sequence[GlossaryEntry] = (),
    overwrite: bool = False,
) -> None:
    """The pictures are written first, so a document never links to one that is missing."""
    if os.path.isdir(out):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise OutputError(f"{out} is a folder. Name the file to write.")
    refuse_existing(out, overwrite)
    home = Path(os.path.realpath(out.parent))
    rendered = render(
        document,
        figures,
        out.name,
        page=page,
        assets=None if assets is None else _relative(assets, home),
        url_prefix=url_prefix,
        glossary=glossary,
    )
    folder = assets or home / names.pictures_folder(out.name)
    dropped = leftovers.dropped_copies(out, rendered.data, folder)
    with replacing(out, overwrite=overwrite) as scratch:
        scratch.write_bytes(rendered.data)
        for path, data in rendered.files.items():
            # The name holds the picture's id, so a file already there is Limner's copy of it.
            write_bytes(home / path, data, overwrite=True)
        if not is_page(document, out.name, page=page):
            linked.bring_along(document, home)
    leftovers.clear_away(dropped, home, shared=assets is not None)


def _relative(folder: Path, home: Path) -> str:
    try:
        return os.path.relpath(os.path.realpath(folder), home)
    except ValueError:
        raise OutputError(f"{folder} must be on the same drive as the output.") from None

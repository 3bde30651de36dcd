"""A document with its figures, in memory or on disk."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePath
from urllib.parse import quote

from limner.documents import copies, formats, names, wishes
from limner.documents.model import Document, Figure, GlossaryEntry
from limner.documents.outline import tidy
from limner.documents.prepared import prepare_cover, prepare_entry, prepare_figures
from limner.documents.sites import find_site
from limner.errors import OutputError
from limner.files import private_folder, refuse_existing, replacing
from limner.notices import Notice, Remedy
from limner.pictures.export import Export

_FIRST_SCREEN = 1000  # Characters of prose.


@dataclass(frozen=True, slots=True)
class Rendered:
    data: bytes
    files: dict[str, bytes]  # The pictures, by their paths from the document's folder.
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, slots=True)
class WriteOptions:
    """What is written besides the figures, and in what form."""

    page: bool = False
    assets: Path | None = None  # The folder for pictures; by default the site's, or one beside it.
    url_prefix: str | None = None  # How the document refers to that folder.
    glossary: Sequence[GlossaryEntry] = ()
    cover: Figure | None = None


_USUAL = WriteOptions()


def render(
    document: Document,
    figures: Sequence[Figure],
    name: str,
    *,
    page: bool = False,
    assets: str | None = None,
    url_prefix: str | None = None,
    glossary: Sequence[GlossaryEntry] = (),
    cover: Figure | None = None,
    embed: bool = False,
    home: Path | None = None,
    cover_home: tuple[str, str] | None = None,
) -> Rendered:
    """The document as it would be saved under `name`, with its pictures in the folder `assets`.

    With `embed` it holds its pictures itself, or in plain text only their names. Given `home`,
    the folder that it is for, no picture takes the name of another file there. `cover_home`
    is a folder and its address, if the cover does not go with the other pictures.
    """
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
    notices: list[Notice] = []

    def filed(
        folder: PurePath, prefix: str | None, file_name: str, image: Export, original: Path | None
    ) -> str:
        if home:
            existing = copies.Copies(home / folder, notices)
            file_name = existing.name_for(file_name, image.data, original)
        path = (folder / file_name).as_posix()
        files[path] = image.data
        if prefix is not None:
            return f"{_address(prefix)}/{file_name}"
        return quote(os.fsencode(path)) if format.links_are_urls else path

    def link(file_name: str, image: Export, original: Path | None) -> str:
        if as_page:
            return image.uri
        if format.embeds_pictures or (embed and not format.links_are_urls):
            return file_name
        if embed:
            return names.named_data_uri(image.uri, file_name)
        return filed(folder, url_prefix, file_name, image, original)

    lazy = [False] * len(figures) if as_page or embed else _below_first_screen(document, figures)
    document, placed = wishes.with_wishes_filled(document, figures)
    prepared = [
        replace(p, lazy=z) for p, z in zip(prepare_figures(placed, link), lazy, strict=True)
    ]
    kept = document.anchors.kept_words
    entries = [prepare_entry(e, link) for e in glossary if tidy(e.word).casefold() not in kept]
    document = document if entries else document.keeping_glossary()
    if as_page:
        from limner.documents.page import whole_page

        data, missing = whole_page(document, prepared, entries)
        notices += missing
    else:
        data = format.handler.write(document, prepared, entries)
    if cover:
        from limner.documents import cover as covers

        where = (PurePath(cover_home[0]), cover_home[1]) if cover_home else (folder, url_prefix)
        if covers.has_cover(document):
            notices.append(Notice("cover-kept", f"{document.name} has a cover already."))
        elif not as_page and covers.has_cover_field(document):
            ready = prepare_cover(cover, link if embed else partial(filed, *where))
            data, remarks = covers.with_cover(data, document, ready)
            notices += remarks
        else:
            fact = f"{name} has no field for a cover"
            if not embed:
                prepare_cover(cover, partial(filed, *where))
                fact += f", so it is only saved, as {list(files)[-1]}"
            notices.append(Notice("cover-apart", f"{fact}."))
    if glossary and kept:
        fact = f"The glossary keeps its entries for {', '.join(sorted(kept))}, which may be edited."
        notices.append(Notice("glossary-entries-kept", fact))
    return Rendered(data, files, tuple(dict.fromkeys(notices)))


def _below_first_screen(document: Document, figures: Sequence[Figure]) -> list[bool]:
    """After a screenful of prose, or after another picture and some more."""
    above = [0, *accumulate(len(paragraph.text) for paragraph in document.paragraphs)]
    first = min(
        [p.paragraph for p in document.pictures] + [f.paragraph for f in figures], default=0
    )
    return [above[each.paragraph] > _FIRST_SCREEN or each.paragraph > first for each in figures]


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
    options: WriteOptions = _USUAL,
    *,
    overwrite: bool = False,
) -> list[Notice]:
    """The pictures are written first, so a document never links to one that is missing."""
    if out.is_dir():
        raise OutputError(f"{out} is a folder. Name the file to write.", paths=[out])
    refuse_existing(out, overwrite)
    with replacing(out, overwrite=overwrite, like=document.path) as scratch:
        data, notices = write_pictures(document, figures, out, options)
        scratch.write_bytes(data)
    return notices


def write_pictures(
    document: Document, figures: Sequence[Figure], out: Path, options: WriteOptions
) -> tuple[bytes, list[Notice]]:
    """Write only the pictures, and return the bytes that belong at `out`."""
    assets, url_prefix, cover = options.assets, options.url_prefix, options.cover
    home, format = Path(os.path.realpath(out.parent)), formats.FORMATS[document.format]
    as_page = is_page(document, out.name, page=options.page)
    links_files = not (as_page or format.embeds_pictures)
    notices: list[Notice] = []
    cover_home = _cover_home(out, home) if cover and not assets and url_prefix is None else None
    has_pictures = figures or options.glossary or cover
    if links_files and format.links_are_urls and url_prefix is None and has_pictures:
        assets, url_prefix = _where_served(document, out, assets, notices)
    folder = assets or home / names.pictures_folder(out.name)
    rendered = render(
        document,
        figures,
        out.name,
        page=as_page,
        assets=_relative(folder, home) if assets else None,
        url_prefix=url_prefix,
        glossary=options.glossary,
        cover=cover,
        home=home,
        cover_home=cover_home if links_files else None,
    )
    if not assets and any(path.startswith(folder.name) for path in rendered.files):
        private_folder(folder, like=document.path)
    for path, data in rendered.files.items():
        copies.write_copy(Path(os.path.normpath(home / path)), data, document.path)
    notices += rendered.notices
    notices += copies.no_longer_shown(out, rendered.data, folder)
    if format.is_text and not as_page:
        notices += copies.copy_linked_pictures(document, home)
    return rendered.data, notices


def _where_served(
    document: Document, out: Path, assets: Path | None, notices: list[Notice]
) -> tuple[Path | None, str | None]:
    """The folder and the address for pictures, if `out` is in a site that needs them."""
    site = find_site(out)
    if site is None or site.serves_neighbours:
        return assets, None
    is_post = not {"_posts", "_drafts"}.isdisjoint(out.absolute().parts)
    has_front_matter = document.data.lstrip(b"\xef\xbb\xbf").startswith(b"---")
    if site.generator == "jekyll" and not (is_post or has_front_matter):
        return assets, None  # Jekyll copies such a file as it is.
    folder = assets or site.pictures
    address = site.address_of(Path(os.path.realpath(folder))) if folder else None
    if address is None:
        fact = f"The {site.generator.title()} site may not serve the pictures of {out.name}."
        notices.append(Notice("pictures-not-served", fact, Remedy.NAME_ASSETS))
    return folder, address


def _cover_home(out: Path, home: Path) -> tuple[str, str] | None:
    """Hugo's own templates, and many themes', do not look for a cover in its page's bundle."""
    site = find_site(out)
    if site and site.generator == "hugo" and site.pictures:
        return _relative(site.pictures, home), site.address_of(site.pictures) or ""
    return None


def _relative(folder: Path, home: Path) -> str:
    try:
        return os.path.relpath(os.path.realpath(folder), home)
    except ValueError:
        raise OutputError(
            f"{folder} must be on the same drive as the output.", paths=[folder]
        ) from None

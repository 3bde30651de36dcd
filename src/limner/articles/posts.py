"""The posts in a folder, told from its drafts, its index pages and what its generator made."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from limner.documents import front_matter, splicing
from limner.documents.formats import FORMATS, format_of
from limner.documents.model import Document, ExistingPicture
from limner.documents.outline import linked_picture
from limner.documents.sites import Site, find_site
from limner.errors import DocumentError
from limner.text import decode

MOST_FILES = 20_000

_NEVER = {"node_modules", "venv", "site-packages", "_site", "_build", "_includes", "_layouts"}
_BESIDE_THE_CONTENT = {
    *("public", "site", "build", "dist", "resources", "vendor", "_freeze", "_extensions"),
    *("themes", "layouts", "archetypes", "scaffolds", "overrides", "static", "assets"),
}
_NO_POST = re.compile(
    r"(?i)(readme|changelog|licen[cs]e|contributing|code.of.conduct|requirements|robots|404)\.|_|~\$"
)
_INDEX = re.compile(r"_?index\.")
_DRAFTS = {"_drafts", "drafts"}
_DRAFT_FIELDS = {"draft": "true|yes", "published": "false|no", "status": "draft|hidden"}
_PICTURE_LINK = re.compile(r"""(?i)[^\s"'\[\]{},=]{1,300}\.(?:jpe?g|png|webp|gif|avif)\b""")


def site_of(folder: Path) -> Site | None:
    """The folder may also be the root of a site whose posts lie further down."""
    inner = (".", "content", "source", "src")
    return next(filter(None, (find_site(folder / name / "index.md") for name in inner)), None)


def documents_in(folder: Path) -> list[Path]:
    """In a site, only of the kinds that become its pages. Links to folders are not followed."""
    site, found = site_of(folder), []
    formats = [f for f in FORMATS.values() if not site or (f.is_text and f.links_are_urls)]
    for here, folders, files in os.walk(folder):
        is_root = site and os.path.realpath(here) == str(site.root)
        unwanted = _NEVER | _BESIDE_THE_CONTENT if is_root else _NEVER
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in unwanted)
        names = (name for name in sorted(files) if not name.startswith((".", "~$")))
        found += [Path(here, name) for name in names if format_of(name) in formats]
        if len(found) > MOST_FILES:
            fact = f"{folder} is over the limit of {MOST_FILES:,} documents. Name a part of it."
            raise DocumentError(fact, paths=[folder])
    return found


def is_output(path: Path) -> bool:
    return path.stem.endswith(".illustrated")


def section_folders(paths: list[Path]) -> set[Path]:
    """Those that hold other pages than their index. In any other, the index is a post."""
    pages = [path for path in paths if not is_output(path)]
    own = {path.parent for path in pages if not _INDEX.match(path.name)}
    return own | {folder for path in pages for folder in path.parent.parents}


def why_no_post(path: Path, folder: Path, sections: set[Path]) -> str:
    """By its name and place alone. Empty for a post."""
    if is_output(path):
        return "an earlier output"
    if not _DRAFTS.isdisjoint(path.relative_to(folder).parts):
        return "a draft"
    if _INDEX.match(path.name) and (path.name[0] == "_" or path.parent in sections):
        return "an index page"
    return "not a post" if _NO_POST.match(path.name) else ""


def _front_matter(document: Document) -> front_matter.FrontMatter:
    if document.format not in ("markdown", "html"):
        return front_matter.FrontMatter()
    return front_matter.read(
        splicing.LINE_END.split(decode(document.data)[0].lstrip("\ufeff"), 1000)
    )


def is_draft(document: Document) -> bool:
    matter = _front_matter(document)
    return any(
        re.match(rf"""(?i)["']?({values})\b""", matter.value(key))
        for key, values in _DRAFT_FIELDS.items()
    )


def covers_of(document: Document) -> Iterator[ExistingPicture]:
    """The pictures that its front matter names, under whatever key its theme reads."""
    for link in _PICTURE_LINK.findall(_front_matter(document).text):
        yield from linked_picture(link)

"""Where a document names its cover: in its front matter, or as `og:image`."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urljoin

from limner.documents import fields, forms, splicing
from limner.documents.fields import Field, Fields, Key
from limner.documents.html.figures import escape
from limner.documents.html.tree import Element, parse
from limner.documents.markdown.dialects import dialect_of
from limner.documents.model import Document
from limner.documents.sites import Site, find_site, site_file_text
from limner.notices import Notice
from limner.text import decode

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedFigure

_NAME = (
    r"images?|cover|banner|thumbnail|hero|featured?"
    r"|(?:cover|banner|hero|header|og|social|share|post|thumbnail|featured?)[_-]?im(?:g|age)"
)
_PART = r"image|path|src|url|og_image|overlay_image|teaser|feature|-"
_KEY = re.compile(
    rf"(?i)(?:(?:params|extra)\.)?(?:(?:{_NAME})(?:\.(?:{_PART}))?|header\.(?:{_PART}))"
)
_IN_TEMPLATE = re.compile(r"(?<![sS]ite)(?:\.Params|\bpage)\.([\w-]+(?:\.\w+)?)")
_TEMPLATES = ("_layouts", "_includes", "layouts", "themes/*/layouts")
_MOST_FILES = 400


class _Slot(NamedTuple):
    key: Key
    alt_key: Key | None = None
    is_list: bool = False


def has_cover(document: Document) -> bool:
    if document.format not in ("markdown", "html"):
        return False
    text = decode(document.data)[0]
    if any(not field.is_empty for field in _covers(fields.of(text))):
        return True
    return document.format == "html" and bool(_content(parse(text), "og:image"))


def has_cover_field(document: Document) -> bool:
    if document.format not in ("markdown", "html"):
        return False
    text = decode(document.data)[0]
    matter = fields.of(text)
    if matter.lines or document.format == "markdown":
        return matter.syntax in fields.WRITABLE
    return any(parse(text).find("head"))


def with_cover(
    data: bytes, document: Document, cover: PreparedFigure
) -> tuple[bytes, list[Notice]]:
    """`data` is the document with its figures."""
    source = splicing.Source.of(data)
    matter = fields.of(source.text)
    if matter.lines or document.format == "markdown":
        return _in_front_matter(source, matter, document, cover).data, []
    return _in_head(source, next(parse(source.text).find("head")), cover)


def _covers(matter: Fields) -> list[Field]:
    """`featured: true` and `cover: false` name no picture, but the latter declines one."""
    return [
        field
        for field in matter.leaves
        if _KEY.fullmatch(".".join(field.key))
        and (field.key[-1].lower() not in ("featured", "feature", "hero") or "." in field.value)
        and field.value.lower() != "true"
    ]


def _in_front_matter(
    source: splicing.Source, matter: Fields, document: Document, cover: PreparedFigure
) -> splicing.Source:
    slot, example = _slot(matter, document)
    link = forms.link_like(cover.source, example) or cover.source.rpartition("}}")[2]
    *parents, name = slot.key[:-1] if slot.key[-1] == "-" else slot.key
    is_nested = bool(parents) and parents[-1] not in ("params", "extra", "header")

    def beside(word: str) -> Key:
        if re.search("[a-z][A-Z]", name):
            return (*parents, name + word.title())
        is_dashed = "-" in name or dialect_of(document.path or PurePath(document.name)) == "quarto"
        return (*parents, word if is_nested else f"{name.removesuffix('s')}{'_-'[is_dashed]}{word}")

    credit = replace(cover, caption="").plain_legend
    source = fields.filled(source, slot.key, [link] if slot.is_list else link)
    # A theme may print these as they are, or as Markdown.
    for key, words in (
        (slot.alt_key or beside("alt"), cover.alt),
        (beside("caption" if is_nested else "credit"), credit),
    ):
        source = fields.filled(source, key, forms.for_any_template(words)) if words else source
    return source


def _slot(matter: Fields, document: Document) -> tuple[_Slot, str]:
    """The post's own key, or its neighbours', or its templates'; and a link that shows its use."""
    path = document.path
    site = find_site(path) if path else None
    examples = [
        (_slot_at(field, other), field.text)
        for other in (_neighbours(path) if path else ())
        for field in _covers(other)[:1]
        if "." in field.value or field.is_empty
    ]
    slot = forms.usual(slot for slot, _ in examples)
    slot = slot or (site and _from_templates(site)) or _default(site)
    if own := next(iter(_covers(matter)), None):
        if not (slot.key[: len(own.key)] == own.key and not own.value):
            slot = _slot_at(own, matter)
        slot = slot._replace(alt_key=_slot_at(own, matter).alt_key or slot.alt_key)
    elif parent := next((f for f in matter.all if f.key in (("cover",), ("image",))), None):
        key = (*parent.key, "image" if parent.key == ("cover",) else "path")
        slot = slot if slot.key[0] == key[0] and len(slot.key) > 1 else _Slot(key)
    if matter.syntax == "bare" and (slot.is_list or len(slot.key) > 1):
        slot = _Slot(slot.key[:1])
    return slot, next((link for other, link in examples if other.key == slot.key and link), "")


def _slot_at(field: Field, matter: Fields) -> _Slot:
    is_item = field.key[-1] == "-"
    key = field.key[:-1] if is_item and not field.is_empty else field.key
    name = field.key[-1 - is_item].lower()
    alts = (
        other.key
        for other in matter.leaves
        if other.key[:-1] == field.key[: -1 - is_item]
        and re.fullmatch(
            rf"(?i)({name}|image|cover|hero|featured)?[_-]?alt([_-]?text)?", other.key[-1]
        )
    )
    is_list = key[-1] != "-" and (is_item or field.value.startswith("[") or name == "images")
    return _Slot(key, next(alts, None), is_list)


def _neighbours(path: Path) -> Iterator[Fields]:
    """Of the other posts in its section, the last ones by name."""
    folder = path.parent.parent if path.stem.startswith("index") else path.parent
    with suppress(OSError):
        found = (p for glob in ("*", "*/index") for p in folder.glob(f"{glob}{path.suffix}"))
        for other in sorted(islice(found, _MOST_FILES))[-40:]:
            if other != path and not other.name.startswith("_"):
                yield fields.of(site_file_text(other)[:20_000])


def _from_templates(site: Site) -> _Slot | None:
    """The key that a template reads for og:image, or else the one that they read most."""
    paths = (path for folder in _TEMPLATES for path in site.root.glob(f"{folder}/**/*.html"))
    texts = list(map(site_file_text, islice(paths, _MOST_FILES)))
    for some in [text for text in texts if "og:image" in text], texts:
        keys = [key for text in some for key in _IN_TEMPLATE.findall(text) if _KEY.fullmatch(key)]
        keys = [key for key in keys if key.lower() not in ("featured", "feature", "hero")]
        if key := forms.usual(k for k in keys if not any(o.startswith(f"{k}.") for o in {*keys})):
            return _Slot(tuple(key.split(".")), is_list=key.lower() == "images")
    return None


def _default(site: Site | None) -> _Slot:
    if site and site.generator == "hugo":
        return _Slot(("images",), is_list=True)
    settings = (
        site_file_text(site.root / "_config.yml") if site and site.generator == "jekyll" else ""
    )
    # That plugin writes og:image:alt only for this form.
    return _Slot(("image", "path") if re.search("seo-tag|minima|chirpy", settings) else ("image",))


def _meta(root: Element, name: str) -> Element | None:
    metas = root.find("meta")
    return next((m for m in metas if name in (m.attrs.get("property"), m.attrs.get("name"))), None)


def _content(root: Element, name: str) -> str:
    return meta.attrs.get("content", "").strip() if (meta := _meta(root, name)) else ""


def _in_head(
    source: splicing.Source, head: Element, cover: PreparedFigure
) -> tuple[bytes, list[Notice]]:
    text = source.text
    links = (link for link in head.find("link") if link.attrs.get("rel") == "canonical")
    address = _content(head, "og:url") or next((link.attrs.get("href", "") for link in links), "")
    link = (
        urljoin(address, cover.source)
        if re.match(r"https?://[\w.:-]+(/|$)", address)
        else cover.source
    )
    last = max((child.end for child in head.children if isinstance(child, Element)), default=0)
    at = max(head.content_start, min(last, head.content_end))
    indent = re.search(r"[\r\n]([ \t]*)<", text[head.content_start : head.content_end])
    gap = splicing.newline_of(text) + indent[1] if indent else ""
    edits = []
    for name, content in {
        "og:image": html.escape(link),
        "og:image:width": str(cover.image.width),
        "og:image:height": str(cover.image.height),
        "og:image:alt": splicing.as_references(escape(cover.alt)),
    }.items():
        tag = f'<meta property="{name}" content="{content}" />'
        if content and not _content(head, name):
            old = _meta(head, name)
            edits.append((old.start, old.end, tag) if old else (at, at, gap + tag))
    fact = (
        "The page does not state its own address, so og:image is not the full one that sites need."
    )
    is_full = link.startswith(("http:", "https:", "data:"))
    return source.edited(edits).data, [] if is_full else [Notice("cover-address", fact)]

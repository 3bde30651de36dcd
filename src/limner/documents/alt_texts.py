"""Alt text for the pictures that a document already has."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath
from typing import NamedTuple

from limner.documents import formats, splicing
from limner.documents.forms import FIGURE_TAG, for_any_template
from limner.documents.html.figures import escape
from limner.documents.markdown import writing as markdown
from limner.documents.markdown.dialects import PANDOC, dialect_of
from limner.documents.model import Document
from limner.documents.outline import tidy
from limner.errors import OutputError
from limner.progress import count

_QUOTED = r"""(?:[^<>"'{}]|"[^"]*"|'[^']*'|\{+[^{}]*\}+)"""
_IMG = re.compile(rf"(?i)<(?:img|image)(?=\s){_QUOTED}{{0,2000}}+")
_TEMPLATE = re.compile(rf"""(?:{FIGURE_TAG.pattern})(?=\s*\w+=)(?:[^"{{}}]|"[^"]*"){{0,2000}}+""")
_ATTRIBUTE = re.compile(r"""([\w:-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]*))?""")
_EMPTY_LABEL = re.compile(r"!\[([ \t]*)\](?=[(\[])")
_EMBED = re.compile(r"!\[\[[^\[\]|\n]{1,300}()(?:\|[\dx]+)?\]\]")  # Obsidian's.
_PANDOC_LINK = re.compile(r"!\[[ \t]*\](?:\([^()\n]*\)|\[[^\[\]\n]*\])(\{)?")


class _Gap(NamedTuple):
    start: int
    stop: int
    filling: Callable[[str], str]


def with_alt_texts(document: Document, texts: Mapping[int, str]) -> bytes:
    """`texts` are by index in `document.pictures`. Only alt text that is missing is filled in."""
    if not all(0 <= index < len(document.pictures) for index in texts):
        raise OutputError(f"{document.name} has only {count(len(document.pictures), 'picture')}.")
    texts = {n: tidy(t) for n, t in texts.items() if tidy(t) and document.pictures[n].alt_missing}
    if not texts:
        return document.data
    if document.format == "docx":
        from limner.documents.docx import writing

        return writing.with_alt_texts(document, texts)
    if document.format not in ("markdown", "html"):
        raise OutputError("Alt text can be filled in only in Markdown, HTML and Word.")
    return _spliced_in(document, texts)


def _spliced_in(document: Document, texts: Mapping[int, str]) -> bytes:
    """Parsers keep no offsets within a line, so each gap is marked and the text is read again."""
    source, path = splicing.Source.of(document.data), document.path or PurePath(document.name)
    gaps = list(_gaps(source.text, path, document.format == "markdown"))
    mark = f"limner{os.urandom(8).hex()}n"
    marked = source.edited((g.start, g.stop, g.filling(f"{mark}{n}")) for n, g in enumerate(gaps))
    pictures = formats.FORMATS[document.format].handler.read(marked.data, path).pictures
    is_plain = not source.codec.startswith("utf") or (
        document.format == "html" and source.text.isascii()
    )
    edits = {}
    for index, text in texts.items() if len(pictures) == len(document.pictures) else ():
        if number := re.fullmatch(rf"{mark}(\d+)", pictures[index].alt):
            gap = gaps[int(number[1])]
            new = gap.filling(text)
            edits[gap] = gap.start, gap.stop, splicing.as_references(new) if is_plain else new
    return source.edited(edits.values()).data


def _gaps(text: str, path: PurePath, is_markdown: bool) -> Iterator[_Gap]:
    for tag in _IMG.finditer(text):
        yield _attribute_gap(tag, markdown.inert if is_markdown else escape)
    if not is_markdown:
        return
    for tag in _TEMPLATE.finditer(text):
        yield _attribute_gap(tag, for_any_template)
    for embed in _EMBED.finditer(text):
        yield _Gap(*embed.span(1), lambda alt: "|" + re.sub(r"[\[\]|<>]", "", alt))
    if (dialect := dialect_of(path)) in PANDOC:  # There a label would be printed as a caption.
        for link in _PANDOC_LINK.finditer(text):
            form = "{} " if link[1] else "{{{}}}"

            def filling(alt: str, form: str = form) -> str:
                return form.format(markdown.pandoc_alt(alt, dialect))

            yield _Gap(link.end(), link.end(), filling)
    else:
        yield from (_Gap(*label.span(1), markdown.escape) for label in _EMPTY_LABEL.finditer(text))


def _attribute_gap(tag: re.Match[str], escaped: Callable[[str], str]) -> _Gap:
    """In place of an alt attribute, or else before the first attribute."""
    attributes = list(_ATTRIBUTE.finditer(tag.string, tag.start(), tag.end()))
    if old := next((each for each in attributes if each[1].lower() == "alt"), None):
        return _Gap(*old.span(), lambda alt: f'alt="{escaped(alt)}"')
    first = next((each.start() for each in attributes if each[2]), tag.end())
    return _Gap(first, first, lambda alt: f'alt="{escaped(alt)}" ')

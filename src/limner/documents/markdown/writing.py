"""Figures and a glossary as Markdown."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.glossary import HEADING
from limner.documents.markdown.dialects import PANDOC, Dialect, dialect_of
from limner.documents.model import Document

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure

# Entities where a backslash would not stop Liquid, Hugo, kramdown, MDX, Obsidian or knitr.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\*_[]"}
    | {mark: f"&#{ord(mark)};" for mark in "{}|~$^@`"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)
_LOOK_ALIKES = str.maketrans('"<>{}`\\', "”‹›()’/")


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    source = splicing.Source.of(document.data)
    dialect = dialect_of(document.path or PurePath(document.name))
    blocks = [(figure.place, _figure(figure, dialect)) for figure in figures]
    entries = [_entry(entry, dialect) for entry in glossary]
    edits = splicing.block_edits(source.text, document, blocks, f"## {HEADING}", entries)
    if not source.codec.startswith("utf"):
        edits = [(start, stop, splicing.as_references(new)) for start, stop, new in edits]
    return source.edited(edits).data


def escape(text: str) -> str:
    return text.translate(_ESCAPES).replace("%%", "%&#37;").replace("==", "=&#61;")


def inert(text: str) -> str:
    """For within HTML, where some programs still read Markdown and none reads a backslash."""
    return re.sub(r"""["&<>{}*_`\[\]\\|~$^@%]""", lambda mark: f"&#{ord(mark[0])};", text)


def for_any_template(text: str) -> str:
    """A site's own template may or may not escape it, so look-alikes stand in for markup."""
    return re.sub(r'(?<!\S)"', "“", text).translate(_LOOK_ALIKES)


def pandoc_alt(alt: str, dialect: Dialect) -> str:
    alt = re.sub(r"""["\\&<>{}`%]""", lambda mark: f"&#{ord(mark[0])};", alt)
    return f'{"fig-alt" if dialect == "quarto" else "alt"}="{alt}"'


def _link(label: str, url: str) -> str:
    return f"[{label}]({url.replace('&', '&amp;')})"


def _figure(figure: PreparedFigure, dialect: Dialect) -> str:
    legend = ""
    for text, url in figure.legend:
        if url:  # After an exclamation mark, a link would be a picture.
            legend = re.sub("!$", "&#33;", legend) + _link(escape(text), url)
        else:
            legend += escape(text)
    if dialect in PANDOC:  # There a picture's label is its caption.
        return f"!{_link(legend, figure.source)}{{{pandoc_alt(figure.alt, dialect)}}}"
    picture = f"!{_link(escape(figure.alt), figure.source)}"
    return f"{picture}\n\n*{legend}*" if legend else picture


def _entry(entry: PreparedEntry, dialect: Dialect) -> str:
    definition = f": {escape(entry.definition)}" if entry.definition else ""
    figure = f"\n\n{_figure(entry.figure, dialect)}" if entry.figure else ""
    return f"**{escape(entry.word)}**{definition}{figure}"

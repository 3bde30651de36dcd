"""Figures and a glossary as Markdown."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.model import Document
from limner.documents.outline import (
    GLOSSARY_HEADING,
)

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure

# Entities where a backslash would not stop Liquid, Hugo, kramdown, MDX or Obsidian.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\`*_[]"}
    | {mark: f"&#{ord(mark)};" for mark in "{}|~$^"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    source = splicing.Source.of(document.data)
    blocks = [(figure.place, _figure(figure)) for figure in figures]
    appendix = [f"## {GLOSSARY_HEADING}", *map(_entry, glossary)] if glossary else []
    edits = splicing.block_edits(source.text, document, blocks, appendix)
    if not source.codec.startswith("utf"):
        edits = [(start, stop, splicing.as_references(new)) for start, stop, new in edits]
    return source.edited(edits).data


def _escape(text: str) -> str:
    return text.translate(_ESCAPES).replace("%%", "%&#37;").replace("==", "=&#61;")


def _link(label: str, url: str) -> str:
    return f"[{_escape(label)}]({url.replace('&', '&amp;')})"


def _figure(figure: PreparedFigure) -> str:
    legend = ""
    for text, url in figure.legend:
        # A link after an exclamation mark would be a picture.
        legend = re.sub("!$", "&#33;", legend) + _link(text, url) if url else legend + _escape(text)
    picture = f"!{_link(figure.alt, figure.source)}"
    return f"{picture}\n\n*{legend}*" if legend else picture


def _entry(entry: PreparedEntry) -> str:
    definition = f": {_escape(entry.definition)}" if entry.definition else ""
    return f"**{_escape(entry.word)}**{definition}\n\n{_figure(entry.figure)}"

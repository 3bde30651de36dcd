"""Markdown as HTML, for the page and the desk."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.markdown import syntax
from limner.documents.markdown.reading import (
    _CODE_TAG,
    _COMMENT,
    _FIGURE_TAG,
    _foreign_pictures,
    _is_mdx,
    _plain,
    _tokens,
)
from limner.documents.model import Document
from limner.text import decode

if TYPE_CHECKING:
    pass


def to_html(document: Document, markers: Sequence[str]) -> str:
    text, _ = decode(document.data)
    lines, _ = splicing.split_lines(
        splicing.apply(text, splicing.block_edits(text, document, enumerate(markers)))
    )
    return _render(lines, syntax.front_matter(lines)[0], document.name, depth=0)


def _render(lines: list[str], skipped: int, name: str, depth: int) -> str:
    parser = syntax.parser(_is_mdx(name))
    tokens = _tokens(lines, skipped, name)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":  # For a table of contents to link to.
            words = re.sub(r"[^\w -]", "", _plain(tokens[index + 1]).strip().lower())
            token.attrSet("id", words.replace(" ", "-"))
        elif token.type == "definition":
            token.hidden = True
        elif token.type == "foreign":
            token.type, token.content = "html_block", _foreign_html(token.content, name, depth)
        elif token.type == "footnote_reference_open":
            token.type, token.content = "html_block", _footnote_opening(token.meta["label"])
        elif token.type == "footnote_reference_close":
            token.type, token.content = "html_block", "</aside>"
        for child in token.children or ():
            if child.type == "footnote_ref":
                label = html.escape(child.meta["label"])
                child.type, child.content = "html_inline", f"<sup>{label}</sup>"
            elif child.type == "image":
                for part in child.children or ():  # The renderer drops escapes from alt text.
                    part.type = part.type.replace("text_special", "text")
    return str(parser.renderer.render(tokens, parser.options, {}))


def _footnote_opening(label: str) -> str:
    return f'<aside class="limner-footnote"><sup>{html.escape(label)}</sup>'


def _foreign_html(source: str, name: str, depth: int) -> str:
    """Templates cannot be run here, so the page shows what they enclose."""
    opening, *inner = source.strip().split("\n")
    if _COMMENT.match(opening) or opening.startswith(("import ", "export ")):
        return ""
    if _FIGURE_TAG.match(opening):
        return "".join(
            f'<figure><img src="{html.escape(found.source)}" alt="{html.escape(found.alt)}">'
            f"<figcaption>{html.escape(found.caption)}</figcaption></figure>"
            for found in _foreign_pictures(source)
        )
    if opening.startswith("$$"):
        return f"<pre>{html.escape(source.strip().strip('$').strip())}</pre>"
    if not inner or not syntax.enclosures([opening, *inner, " " * len(source)]).get(0):
        return source if opening.startswith("<") else re.sub(r"(?s)\{[^{}]*\}+|^:::.*", "", source)
    body = "\n".join(inner[:-1])
    if _CODE_TAG.match(opening) or depth > 5:
        return f"<pre><code>{html.escape(body)}</code></pre>"
    if re.match("<(table|figure|picture|nav)", opening):
        return source
    content = _render(textwrap.dedent(body).split("\n"), 0, name, depth + 1)
    return f"{opening}{content}{inner[-1]}" if opening[0] == "<" else f"<aside>{content}</aside>"

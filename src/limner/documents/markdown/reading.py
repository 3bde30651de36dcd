"""The blocks of a Markdown text."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from limner.documents import limits, splicing
from limner.documents.markdown import syntax
from limner.documents.model import ExistingPicture
from limner.documents.outline import (
    Block,
    Outline,
    linked_picture,
    outline,
    prose_kind,
    tidy_lines,
)
from limner.text import decode

if TYPE_CHECKING:
    from markdown_it.token import Token


_PROSE = {"paragraph_open", "bullet_list_open", "ordered_list_open", "blockquote_open"}
_FIGURE_TAG = re.compile(r"\{\{[<%]\s*(figure|img|image)\s|\{%-?\s*include\s+(figure|image)")
_ATTRIBUTE = re.compile(r"""\b(\w{1,20})=(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^\s"'`]+))""")
_HTML_PICTURE = re.compile(r"<(img|image|figure)\b", re.IGNORECASE)
_RAW_HTML = re.compile(r"\s*<(!--|\?|!\[CDATA|(?:pre|script|style|textarea)\b)", re.IGNORECASE)
_RAW_HTML_ENDS = {"!--": "-->", "?": "?>", "![cdata": "]]>"}
_CODE_TAG = re.compile(r"\{(%-?|\{[<%])\s*highlight\b")
_COMMENT = re.compile(r"\{%-?\s*comment\b|%%|\{/\*|\{\{[<%]\s*comment\b")
_PLACEHOLDER = re.compile(r"\[TOC\]|_TOC_|\\(newpage|pagebreak)", re.IGNORECASE)
# Typed by a slip on a Mac, or pasted from the web, where a heading or an item was meant.
_HARD_SPACE = re.compile(r"^(#{1,6}|[-*+]|\d{1,3}\.)\xa0", re.MULTILINE)
_MARK = re.compile(r"[^\w\s.,;?'\"()/’“”]|_")


def read(data: bytes, name: str) -> Outline:
    text, _ = decode(data)
    lines, ends = splicing.split_lines(text)
    skipped, title = syntax.front_matter(lines)
    blocks = [Block("matter", ends[skipped - 1] if skipped else splicing.text_start(text))]
    for tokens in _top_level(_tokens(lines, skipped, name)):
        first, stop = tokens[0].map or (0, 1)
        while stop - 1 > first and not lines[stop - 1].strip(" \t"):
            stop -= 1
        block = _block(tokens, lines[stop - 1] if stop - 1 > first else "")
        block.line = first + 1
        block.end = None if block.end is None else ends[stop - 1]
        blocks.append(block)
    return outline(blocks, title)


def _is_mdx(name: str) -> bool:
    return name.lower().endswith(".mdx")


def _tokens(lines: list[str], skipped: int, name: str) -> list[Token]:
    lines = [""] * skipped + lines[skipped:]
    source, mdx = _HARD_SPACE.sub(r"\1 ", "\n".join(lines)), _is_mdx(name)
    parser = syntax.parser(mdx)
    parser.core.ruler.before("inline", "limits", lambda state: _check_limits(state.tokens))
    tokens = parser.parse(source, {"mdx": mdx, "enclosures": syntax.enclosures(lines)})
    spans = (span for token in tokens for span in token.children or ())
    linked = sum(len(str(value)) for span in spans for value in span.attrs.values())
    allowed = limits.MARKDOWN_LINK_EXPANSION * max(len(source), 10_000)
    limits.check(linked, allowed, "characters in links, for a text of its size")
    return tokens


def _check_limits(tokens: list[Token]) -> None:
    for token in tokens:
        limits.check(token.level, limits.MARKDOWN_NESTING, "levels of nesting")
        if token.type == "inline" and len(token.content) > limits.MARKDOWN_PARAGRAPH_MARKS:
            marks = _MARK.subn("", re.sub(r"base64,[\w+/]+", "", token.content))[1]
            limits.check(marks, limits.MARKDOWN_PARAGRAPH_MARKS, "markup signs in a paragraph")


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += token.nesting
        if depth == 0:
            if tokens[start].map:
                yield tokens[start : index + 1]
            start = index + 1


def _block(tokens: list[Token], last_line: str) -> Block:
    opening = tokens[0]
    if opening.type == "fence":
        closed = last_line.strip().startswith(opening.markup)
        return Block("other", 0 if closed else None)
    if opening.type in ("foreign", "html_block"):
        return _foreign(opening.content)
    if opening.type != "heading_open" and opening.type not in _PROSE:
        return Block("other", 0, pictures=[p for t in tokens for p in _pictures(t)])
    inlines = [
        token
        for before, token in pairwise(tokens)
        if token.type == "inline" and before.type in ("paragraph_open", "heading_open")
    ]
    text = tidy_lines("\n".join(map(_plain, inlines)).split("\n"))
    if opening.type == "heading_open":
        return Block("title" if opening.tag == "h1" else "heading", 0, text.replace("\n", " "))
    pictures = [picture for token in tokens for picture in _pictures(token)]
    if _PLACEHOLDER.fullmatch(text) or (len(inlines) > 1 and all(map(_is_jump, inlines))):
        return Block("other", 0)
    italic = opening.type == "paragraph_open" and _is_italic(inlines[0])
    return Block(prose_kind(text, pictures), 0, text, italic=italic, pictures=pictures)


def _foreign(source: str) -> Block:
    if raw := _RAW_HTML.match(source):
        opener = raw[1].lower()
        closed = _RAW_HTML_ENDS.get(opener, f"</{opener}>") in source.lower()
        return Block("other", 0 if closed else None)
    if source.startswith(("import ", "export ")):
        return Block("matter", 0)
    if _CODE_TAG.match(source) or _COMMENT.match(source):
        return Block("other", 0)
    if title := re.match(r"<h1\b[^<>]*>([^<>]+)</h1>\s*$", source):
        limits.check_references(title[1])
        return Block("title", 0, tidy_lines([html.unescape(title[1])]))
    pictures = _foreign_pictures(source)
    return Block("picture" if pictures else "other", 0, pictures=pictures)


def _foreign_pictures(source: str) -> list[ExistingPicture]:
    if _FIGURE_TAG.match(source.lstrip()):
        named = {key: "".join(value) for key, *value in _ATTRIBUTE.findall(source)}
        link = named.get("src") or named.get("image_path") or named.get("url", "")
        caption = named.get("caption") or named.get("title") or named.get("description", "")
        return linked_picture(link, named.get("alt", ""), caption)
    if _HTML_PICTURE.search(source):
        from limner.documents.html.article import pictures_in
        from limner.documents.html.tree import parse

        return pictures_in(parse(source))
    return []


def _pictures(token: Token) -> list[ExistingPicture]:
    if token.type == "html_block":
        return _foreign(token.content).pictures
    found: list[ExistingPicture] = []
    for child in token.children or ():
        if child.type == "image":
            link = str(child.attrs["src"])
            found += linked_picture(link, _plain(child), str(child.attrs.get("title", "")))
        elif child.type == "html_inline":
            found += _foreign_pictures(child.content)
    return found


def _plain(inline: Token) -> str:
    pieces = []
    for child in inline.children or ():
        if child.type in ("text", "text_special", "code_inline"):
            pieces.append(child.content.replace("\n", " "))
        elif child.type in ("softbreak", "hardbreak") or child.content.startswith("<br"):
            pieces.append(" ")
    return "".join(pieces)


def _is_italic(inline: Token) -> bool:
    depth = 0
    for child in inline.children or ():
        if child.tag == "em":
            depth += child.nesting
        elif child.type == "html_inline" and re.match(r"</?(em|i|small|sub)>", child.content):
            depth += -1 if child.content[1] == "/" else 1
        elif child.type == "text" and depth == 0 and child.content.strip(" ."):
            return False
    return True


def _is_jump(inline: Token) -> bool:
    """Whether it is a line of a table of contents."""
    return bool(re.fullmatch(r"\[[^\[\]]*\]\(#[^()]*\)", inline.content))

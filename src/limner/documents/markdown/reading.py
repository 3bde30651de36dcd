"""The blocks of a Markdown text."""

import html
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING

from limner.documents import forms, front_matter, splicing
from limner.documents.markdown import decks, syntax
from limner.documents.markdown.dialects import Dialect, dialect_of
from limner.documents.markdown.enclosures import belong_together
from limner.documents.markdown.visibility import visible
from limner.documents.model import ExistingPicture
from limner.documents.outline import (
    Block,
    Kind,
    Outline,
    linked_picture,
    outline,
    prose_kind,
    tidy,
    tidy_lines,
    with_wishes,
)
from limner.text import decode

if TYPE_CHECKING:
    from markdown_it.token import Token

_PROSE = {"paragraph_open", "bullet_list_open", "ordered_list_open", "blockquote_open", "dl_open"}
_HTML_PICTURE = re.compile(r"<(img|image|figure)\b", re.IGNORECASE)
_RAW_HTML = re.compile(r"\s*<(!--|\?|!\[CDATA|(?:pre|script|style|textarea)\b)", re.IGNORECASE)
_RAW_HTML_ENDS = {"!--": "-->", "?": "?>", "![cdata": "]]>"}
CODE_TAG = re.compile(r"\{(%-?|\{[<%])\s*highlight\b")
_PLACEHOLDER = re.compile(r"\[TOC\]|_TOC_|\\(newpage|pagebreak)", re.IGNORECASE)
# The three kinds of line in Limner's glossary, with nothing added.
_WORDS = r"(?:\\.|[^\\*_`\[\]<{%~=\n]|[%=](?![%=]))*+"
_AS_WRITTEN = re.compile(
    rf"""\s*(?:\*\*{_WORDS}\*\*{_WORDS}|\*{_WORDS}\*|## \w+"""
    rf"""|!\[{_WORDS}\]\([^()"\n]*\)(?:\{{(?:fig-)?alt="[^"]*"\}})?)\s*"""
)


def read(data: bytes, path: PurePath) -> Outline:
    text, dialect = decode(data)[0], dialect_of(path)
    lines, ends = splicing.split_lines(text)
    matter = front_matter.read(lines)
    shown = visible(lines, matter, dialect, path)
    tokens, enclosures = syntax.parse("\n".join(shown.lines), dialect)
    done = ends[matter.lines - 1] if matter.lines else splicing.text_start(text)
    blocks = [Block("matter", done)]
    above: list[str] = []
    above_at = above_stop = 0
    for group in _top_level(tokens):
        first, stop = group[0].map or (0, 1)
        stop = min(stop, len(shown.lines))
        while stop - 1 > first and not shown.lines[stop - 1].strip(" \t"):
            stop -= 1
        own, end = shown.lines[first:stop], ends[shown.origins[stop - 1][1]]
        note = group[0].type == "foreign" and syntax.INDENTED_NOTE.match(own[0].strip())
        if note:
            block = _note(note["title"] or "", own[1:], dialect)
        else:
            block = _block(group, own[-1] if len(own) > 1 else "")
        block.line = shown.origins[first][0] + 1
        block.end = None if block.end is None else end
        block.start = ends[block.line - 1] - len(lines[block.line - 1])
        block.written = (block.start, end) if block.kind == "wish" else None
        block.enclosed = enclosures.depths[stop - 1] > 0
        block.marked_up = not _AS_WRITTEN.fullmatch(text, done, end)
        joins = above and block.end and block.kind not in ("title", "heading")
        if joins and belong_together(above, own, first == above_stop, dialect):
            for earlier in blocks[above_at:]:
                earlier.enclosed = True
        if group[0].type != "definition":  # Python-Markdown takes those out before it reads.
            above, above_at, above_stop = own, len(blocks), stop
        blocks.append(block)
        done = end
    wishes = (
        Block("wish", ends[last], tidy(phrase), first + 1, start=ends[first] - len(lines[first]))
        for (first, last), phrase in shown.wishes
    )
    blocks = with_wishes(blocks, wishes)
    found = replace(outline(blocks, matter.title), date=matter.date, tags=matter.tags)
    program = decks.program_of(text, matter, path)
    return decks.as_deck(found, blocks, text, matter, program) if program else found


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += token.nesting
        if depth == 0:
            if tokens[start].map:
                yield tokens[start : index + 1]
            start = index + 1


def _note(title: str, body: list[str], dialect: Dialect) -> Block:
    """With its body it is one paragraph, as a quotation is."""
    tokens, _ = syntax.parse(f"{title}\n\n" + textwrap.dedent("\n".join(body)), dialect)
    blocks = [_block(group, "") for group in _top_level(tokens)]
    text = "\n".join(block.text for block in blocks if block.kind == "prose")
    pictures = [picture for block in blocks for picture in block.pictures]
    return Block(prose_kind(text, pictures), 0, text, pictures=pictures)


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
        if token.type == "inline" and before.type in ("paragraph_open", "heading_open", "dt_open")
    ]
    text = tidy_lines("\n".join(map(plain_text, inlines)).split("\n"))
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
    if CODE_TAG.match(source):
        return Block("other", 0)
    if title := re.match(r"<h1\b[^<>]*>([^<>]+)</h1>\s*$", source):
        return Block("title", 0, tidy_lines([html.unescape(title[1])]))
    pictures = foreign_pictures(source)
    is_own = any(each.limner_id for each in pictures) and not source.lstrip().startswith("<")
    credit_follows = is_own and not re.match(r"\s*\{\{[<%]\s*figure", source)
    kind: Kind = "picture" if pictures else "other"
    return Block(kind, 0, pictures=pictures, credit_follows=credit_follows)


def foreign_pictures(source: str) -> list[ExistingPicture]:
    if forms.FIGURE_TAG.match(source.lstrip()):
        named = forms.attributes_of(source)
        caption = next(filter(None, map(named.get, forms.CAPTION_KEYS)), "")
        caption = html.unescape(re.sub(r"\[([^\[\]]*)\]\([^()\s]*\)", r"\1", caption))
        return linked_picture(forms.source_in(named), named.get("alt", ""), caption)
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
            if "alt" in child.meta:  # As in pandoc, its label is then its caption.
                pictures = linked_picture(link, child.meta["alt"], plain_text(child))
                found += [replace(p, decorative=not (p.alt or p.limner_id)) for p in pictures]
            else:
                found += linked_picture(link, plain_text(child), str(child.attrs.get("title", "")))
        elif child.type == "html_inline":
            found += foreign_pictures(child.content)
    return found


def plain_text(inline: Token) -> str:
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

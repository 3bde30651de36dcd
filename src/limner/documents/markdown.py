"""Markdown and MDX."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from limner.documents import limits, markdown_syntax, splicing
from limner.documents.model import Document, ExistingPicture
from limner.documents.outline import (
    GLOSSARY_HEADING,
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

    from limner.documents.plates import Gloss, Plate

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

# Entities where a backslash would not stop Liquid, Hugo, kramdown, MDX or Obsidian.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\`*_[]"}
    | {mark: f"&#{ord(mark)};" for mark in "{}|~$^"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)


def read(data: bytes, name: str) -> Outline:
    text, _ = decode(data)
    lines, ends = splicing.split_lines(text)
    skipped, title = markdown_syntax.front_matter(lines)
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
    parser = markdown_syntax.parser(mdx)
    parser.core.ruler.before("inline", "limits", lambda state: _check_limits(state.tokens))
    tokens = parser.parse(source, {"mdx": mdx, "enclosures": markdown_syntax.enclosures(lines)})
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
        from limner.documents.html_body import pictures_in
        from limner.documents.html_tree import parse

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


def write(document: Document, plates: Sequence[Plate], glosses: Sequence[Gloss]) -> bytes:
    text, codec = decode(document.data)
    figures = [(plate.place, _figure(plate)) for plate in plates]
    appendix = [f"## {GLOSSARY_HEADING}", *map(_entry, glosses)] if glosses else []
    spliced = splicing.insert_blocks(text, document, figures, appendix)
    return spliced.encode(codec, "xmlcharrefreplace")


def _escape(text: str) -> str:
    return text.translate(_ESCAPES).replace("%%", "%&#37;").replace("==", "=&#61;")


def _link(label: str, url: str) -> str:
    return f"[{_escape(label)}]({url.replace('&', '&amp;')})"


def _figure(plate: Plate) -> str:
    legend = ""
    for text, url in plate.legend:
        # A link after an exclamation mark would be a picture.
        legend = re.sub("!$", "&#33;", legend) + _link(text, url) if url else legend + _escape(text)
    picture = f"!{_link(plate.alt, plate.source)}"
    return f"{picture}\n\n*{legend}*" if legend else picture


def _entry(gloss: Gloss) -> str:
    definition = f": {_escape(gloss.definition)}" if gloss.definition else ""
    return f"**{_escape(gloss.word)}**{definition}\n\n{_figure(gloss.plate)}"


def to_html(document: Document, markers: Sequence[str]) -> str:
    text, _ = decode(document.data)
    lines, _ = splicing.split_lines(splicing.insert_blocks(text, document, enumerate(markers)))
    return _render(lines, markdown_syntax.front_matter(lines)[0], document.name, depth=0)


def _render(lines: list[str], skipped: int, name: str, depth: int) -> str:
    parser = markdown_syntax.parser(_is_mdx(name))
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
    if not inner or not markdown_syntax.enclosures([opening, *inner, " " * len(source)]).get(0):
        return source if opening.startswith("<") else re.sub(r"(?s)\{[^{}]*\}+|^:::.*", "", source)
    body = "\n".join(inner[:-1])
    if _CODE_TAG.match(opening) or depth > 5:
        return f"<pre><code>{html.escape(body)}</code></pre>"
    if re.match("<(table|figure|picture|nav)", opening):
        return source
    content = _render(textwrap.dedent(body).split("\n"), 0, name, depth + 1)
    return f"{opening}{content}{inner[-1]}" if opening[0] == "<" else f"<aside>{content}</aside>"

"""The blocks of a web page, or of a fragment of HTML."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from limner.documents import front_matter, splicing, wishes
from limner.documents.dates import date_in
from limner.documents.html import wordpress
from limner.documents.html.article import (
    article_of,
    is_furniture,
    is_italic,
    is_unseen,
    pictures_in,
    text_of,
)
from limner.documents.html.glossary import old_cards
from limner.documents.html.style_sheets import style_sheets
from limner.documents.html.tree import BLOCKS, HEADINGS, Element, Root, Text, parse, set_of
from limner.documents.html.visibility import remove_hidden
from limner.documents.outline import Block, Outline, outline, prose_kind, tidy, with_wishes
from limner.text import decode

_PROSE = set_of("p ul ol dl blockquote")
_NOT_PROSE = set_of("address aside details fieldset figure hr menu pre table")
_FRONT_MATTER = re.compile(r"(?s)\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n.*?\n\1[ \t]*(?=\r?\n))?")
_PUBLISHED = re.compile(r"(?i)publish|^(dc(terms)?\.)?(date|created|issued)$|entry-date")
_SPACE = re.compile(r"\s*")
_TEMPLATE_TAG = re.compile(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}")


@dataclass(frozen=True)
class Page:
    text: str
    root: Root
    article: Element
    line_starts: list[int]
    start: int  # Of the article's content, past any front matter.
    hidden: list[Element | Text]  # No longer in the tree.
    date: str
    is_post: bool  # As WordPress's editor holds one: a blank line ends a paragraph.

    @classmethod
    def of(cls, text: str, path: PurePath | None) -> Page:
        matter = _FRONT_MATTER.match(text)
        start = matter.end() if matter else 0
        root = parse(" " * start + text[start:])
        date = _date(root)
        hidden = remove_hidden(root, style_sheets(root, path))
        article = article_of(root)
        line_starts = [0, *(found.end() for found in splicing.LINE_END.finditer(text))]
        start, is_post = max(start, article.content_start), wordpress.may_be_a_post(text)
        return cls(text, root, article, line_starts, start, hidden, date, is_post)

    def skips(self, element: Element) -> bool:
        return is_unseen(element) or is_furniture(element, self.article.size)


def read(data: bytes, path: PurePath) -> Outline:
    page = Page.of(decode(data)[0], path)
    blocks = list(blocks_of(page, page.article))
    if page.is_post:
        wordpress.read_shortcodes(blocks, page.text)
    # A figure must not part a hidden element from its sibling, by which a selector may know it.
    hidden = {
        n.start: n.end for n in page.hidden if isinstance(n, Element) and n.content_end < n.end
    }
    for block in blocks if hidden else ():
        while block.end and (gap := _SPACE.match(page.text, block.end)) and gap.end() in hidden:
            block.end = hidden[gap.end()]
    if [block.kind for block in blocks[:2]] == ["title", "title"]:
        blocks[0].kind = "matter"  # The site's name, above the article's.
    start = page.start
    if page.article is page.root:  # With no <body>, stay below the doctype and the head.
        shown = (n for n in page.root.walk(is_unseen) if n.start >= start and _is_shown(n))
        start = next((node.start for node in shown), start)
    matter = front_matter.read(splicing.LINE_END.split(page.text[: page.start].lstrip("\ufeff")))
    blocks = with_wishes([Block("matter", start), *blocks], _wishes(page))
    if wordpress.has_blocks(page.text):
        wordpress.keep_blocks_whole(blocks, page.root.comments, page.text)
    found = outline(blocks, _outer_title(page))
    stale, kept = old_cards(page.text)
    anchors = replace(found.anchors, stale_glossary=tuple(stale), kept_words=frozenset(kept))
    return replace(found, anchors=anchors, date=matter.date or page.date, tags=matter.tags)


def _wishes(page: Page) -> Iterator[Block]:
    hidden = ((node.start, node.end) for node in page.hidden)
    for (start, end), phrase in wishes.in_comments(page.text, page.root.comments, hidden):
        line = bisect_right(page.line_starts, start)
        yield Block("wish", min(end, page.article.content_end), tidy(phrase), line, start=start)


def _date(root: Element) -> str:
    """Of publication. Any other <time> may be that of an event or a comment, unless it is alone."""
    times = []
    for element in root.find("meta", "time", "script"):
        attrs = element.attrs
        labels = [attrs.get(key, "") for key in ("name", "property", "itemprop", "class")]
        value = attrs.get("content") or attrs.get("datetime", "")
        if element.tag == "script":
            data = "".join(child.text for child in element.children if isinstance(child, Text))
            value = data.partition('"datePublished"')[2][:40]
        elif not any(map(_PUBLISHED.search, labels)) and "pubdate" not in attrs:
            times += [value] * (element.tag == "time")
            continue
        if date := date_in(value):
            return date
    return date_in(times[0]) if len(times) == 1 else ""


def _is_shown(node: Element | Text) -> bool:
    if isinstance(node, Text):
        return bool(node.text.strip())
    return node.tag not in ("", "html", "meta", "link", "base")


def _outer_title(page: Page) -> str:
    above = [heading for heading in page.root.find("h1") if heading.end <= page.start]
    title = above[-1] if above else next(page.root.find("title"), None)
    return text_of(title) if title else ""


def blocks_of(page: Page, parent: Element) -> Iterator[Block]:
    loose: list[Element | Text] = []  # Text that stands in no paragraph ends at <br><br>.
    after_break = False
    children = parent.children
    for child in wordpress.at_blank_lines(children, page.text) if page.is_post else children:
        if child is None:
            yield from _loose_block(page, loose)
            loose = []
        elif isinstance(child, Element) and (child.tag in BLOCKS or child.has_blocks):
            yield from _loose_block(page, loose)
            loose = []
            if not page.skips(child):
                for block in _element_blocks(page, child):
                    block.start = child.start if block.start is None else block.start
                    yield block
        elif isinstance(child, Element) and child.tag == "br":
            if after_break:
                yield from _loose_block(page, loose)
                loose = []
            elif loose:
                loose.append(child)
            after_break = True
        elif isinstance(child, Text) or not is_unseen(child):
            after_break &= not _is_shown(child)
            if loose or _is_shown(child):
                loose.append(child)
    yield from _loose_block(page, loose)


def _loose_block(page: Page, nodes: list[Element | Text]) -> Iterator[Block]:
    shown = [n for n in nodes if _is_shown(n) and not (isinstance(n, Element) and n.tag == "br")]
    if shown:
        start, end = shown[0].start, shown[-1].end
        start = end - len(page.text[start:end].lstrip())
        size = sum(
            len(node.text.strip()) if isinstance(node, Text) else node.size * (node.tag != "a")
            for node in shown
        )
        paragraph = Element("p", {}, max(start, page.start), start, end, end, nodes, size)
        yield from _element_blocks(page, paragraph)


def _element_blocks(page: Page, element: Element) -> Iterator[Block]:
    tag, end = element.tag, element.end
    while end > element.start and page.text[end - 1].isspace():  # It was never closed.
        end -= 1
    is_layout = tag == "table" and element.size * 2 > page.article.size and any(element.find("p"))
    if tag in HEADINGS:
        yield _heading(element, end)
    elif tag in ("header", "hgroup"):
        heading = next(element.find(*HEADINGS), None)
        is_sites = page.article.tag in ("", "body")
        pictures = [] if is_sites else pictures_in(element)
        if heading:
            yield replace(_heading(heading, end), pictures=pictures)
        else:
            yield Block("matter", end, pictures=pictures)
    elif tag in _NOT_PROSE and not is_layout:
        pictures = [] if tag == "aside" else pictures_in(element)
        yield Block("picture" if pictures and tag == "figure" else "other", end, pictures=pictures)
    elif tag in _PROSE or (_is_caption(element) and not element.has_blocks):
        yield _paragraph(page, element, end)
    else:
        yield from blocks_of(page, element)


def _heading(element: Element, end: int) -> Block:
    return Block("title" if element.tag == "h1" else "heading", end, tidy(text_of(element)))


def _is_caption(element: Element) -> bool:
    return element.tag == "figcaption" or "caption" in element.attrs.get("class", "").lower()


def _paragraph(page: Page, element: Element, end: int) -> Block:
    text, pictures = text_of(element), pictures_in(element)
    # Links alone are navigation, and template tags alone are code.
    kind = prose_kind(_TEMPLATE_TAG.sub("", text) if element.size else "", pictures)
    if kind == "prose" and _is_caption(element):
        kind = "caption"
    line = bisect_right(page.line_starts, element.start)
    written = (element.start, end) if kind == "wish" else None
    italic = is_italic(element)
    return Block(kind, end, text, line, italic, pictures, start=element.start, written=written)

"""WordPress's markup: blocks between comments, and the classic editor's blank lines."""

import html
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from limner.documents import limits
from limner.documents.html.tree import Element, Text
from limner.documents.model import Span
from limner.documents.outline import Block, prose_kind, tidy, tidy_lines
from limner.documents.splicing import Edit, apply

_DELIMITER = re.compile(r"(?s)<!--\s+(/?)wp:(?:core/)?([a-z][\w/-]*)\s(.*?)(/?)-->")
_CONTAINERS = ("group", "columns", "column")  # A picture may stand between their blocks.
_SIDE_BY_SIDE = re.compile(r'"type":"(flex|grid)"')
_WHOLE_PAGE = re.compile(r"(?i)<(html|head|body|!doctype)\b|\A\ufeff?(---|\+\+\+)")
_BLANK_LINE = re.compile(r"(?>\r\n|\r|\n)[ \t]*+(?>\r\n|\r|\n)")
_SHORTCODE = re.compile(r"\[(/?)([a-z][\w-]*)((?:\s[^\[\]]{0,2000})?)\]")
_NOT_PROSE = ("audio", "code", "embed", "gallery", "playlist", "sourcecode", "video")
_CAPTIONED = re.compile(r"\[((?:wp_)?caption)\b[^\[\]]*\]([^\n]{0,2000}?)\[/\1\]")
_EMBED = re.compile(r"https?://\S+")


def has_blocks(text: str) -> bool:
    return "<!-- wp:" in text  # As WordPress itself decides.


def may_be_a_post(text: str) -> bool:
    """Whether it is a fragment, such as the editor holds."""
    return not _WHOLE_PAGE.search(text)


def at_blank_lines(nodes: Iterable[Element | Text], source: str) -> Iterator[Element | Text | None]:
    """The nodes, with None wherever a blank line ends a paragraph."""
    for node in nodes:
        start = node.start
        for gap in _BLANK_LINE.finditer(source, start, node.end) if isinstance(node, Text) else ():
            yield Text(html.unescape(source[start : gap.start()]), start, gap.start())
            yield None
            start = gap.end()
        is_whole = start == node.start
        yield node if is_whole else Text(html.unescape(source[start : node.end]), start, node.end)


def shortcode_edits(text: str) -> list[Edit]:
    """Take them out. They have attributes or an end tag, or are WordPress's own."""
    tags = list(_SHORTCODE.finditer(text))
    known = {*_NOT_PROSE, *(tag[2] for tag in tags if tag[1])}
    return [(*tag.span(), "") for tag in tags if "=" in tag[3] or tag[2] in known]


def read_shortcodes(blocks: list[Block], source: str) -> None:
    """They are not prose, and a figure does not stand between a pair of them."""
    ends = [block.end or 0 for block in blocks]
    opened: dict[str, int] = {}
    enclosed = 0
    for tag in _SHORTCODE.finditer(source):
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif (start := opened.pop(tag[2], None)) is not None:
            inside = blocks[bisect_right(ends, start) : bisect_left(ends, tag.end()) + 1]
            enclosed += len(inside)
            limits.check(enclosed, limits.HTML_TAGS, "paragraphs within shortcodes")
            for block in inside[:-1]:
                block.enclosed = True
            for block in inside:
                if tag[2] in _NOT_PROSE and (len(inside) > 1 or block.start == start):
                    block.kind = "other"
                block.text = block.text.replace(f"[{tag[2]}]", "") if inside[1:] else block.text
    for block in (each for each in blocks if each.kind == "prose"):
        if captioned := _CAPTIONED.search(block.text):
            block.pictures = [replace(p, caption=tidy(captioned[2])) for p in block.pictures]
        text = _CAPTIONED.sub("", block.text)
        text = apply(text, shortcode_edits(text))
        if text != block.text or _EMBED.fullmatch(text):
            block.text = "" if _EMBED.fullmatch(text) else tidy_lines(text.split("\n"))
            block.kind = prose_kind(block.text, block.pictures)


def keep_blocks_whole(blocks: list[Block], comments: Iterable[Span], source: str) -> None:
    """Move every place that lies within a block of WordPress's to its edge."""
    wholes = list(_wholes(comments, source))
    starts = [start for start, _ in wholes]
    homes = [bisect_left(starts, block.end or 0) - 1 for block in blocks]
    homes = [
        n if n >= 0 and (block.end or 0) <= wholes[n][1] else -1
        for n, block in zip(homes, blocks, strict=True)
    ]
    sharing = Counter(homes[1:])
    for block, home in zip(blocks, homes, strict=True):
        if home < 0:
            continue
        start, end = wholes[home]
        block.end = start if block is blocks[0] else end
        if block.written and sharing[home] == 1:
            block.written = start, end


def _wholes(comments: Iterable[Span], source: str) -> Iterator[Span]:
    """The outermost blocks, apart from those that only stack other blocks."""
    depth = start = 0
    for span in comments:
        if not (found := _DELIMITER.fullmatch(source, *span)) or found[4]:
            continue
        closes, name, settings = found.groups()[:3]
        if not closes and (depth or name not in _CONTAINERS or _SIDE_BY_SIDE.search(settings)):
            start, depth = start if depth else span[0], depth + 1
        elif closes and depth:
            depth -= 1
            if not depth:
                yield start, span[1]

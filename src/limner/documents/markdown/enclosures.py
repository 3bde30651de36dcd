"""Where a figure would break what stands around it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from limner.documents.markdown.dialects import PANDOC, Dialect
from limner.documents.markdown.scanning import scan

_ASIDE_FROM_PROSE = re.compile(r"[A-Z].*|details|figure|table|aside|nav|picture|blockquote")
_ITEM = re.compile(r" {0,3}([-*+]|\(?(\d{1,9}|[a-z#@]|[ivx]+)[.)])\s")
# An indented body, a definition, a table's or a block's caption, or the next of a row of tabs.
_CONTINUES = re.compile(r" {0,3}[:~]\s|[Tt]able: |/{3,} *[\w-]*caption\b|\{:[^:/]")
_DEFINITION = re.compile(r" {0,3}[:~]\s")
_TAB = re.compile(r"===[+!]* +[\"']|/{3,} *tab\b")
_PANDOC_TABLE = re.compile(
    r"(?m)(?<=\n\n) *-{3,}[- ]*\n(?!\n)(?:.*\n){1,200}?(?<!\n\n) *-{3,}[- ]*\n$"
)


@dataclass(frozen=True, slots=True)
class Enclosures:
    asides: dict[int, int]  # The last line of each note, component or formula, by its first.
    depths: list[int]  # For each line, how many pairs of tags are open at its end.


def enclosures(text: str, dialect: Dialect) -> Enclosures:
    found = scan(text, dialect)
    starts = [0, *(end.end() for end in re.finditer("\n", text))]
    spans = [(tag.start, closer.end) for tag, closer in found.closers.items()]
    # A tag's own attributes may hold blank lines, but "a <b" in prose is no tag.
    spans += [(t.start, t.end) for t in found.tags if t.kind != "html" or not t.name.islower()]
    if dialect in PANDOC:
        spans += [(t.start(), t.end() - 1) for t in _PANDOC_TABLE.finditer(found.markup)]
    changes = [0] * len(starts)
    for start, end in spans:
        changes[bisect_right(starts, start) - 1] += 1
        changes[bisect_right(starts, end) - 1] -= 1
    asides: dict[int, int] = {}
    for tag, closer in found.closers.items():
        first, last = (bisect_right(starts, at) - 1 for at in (tag.start, closer.end))
        # A tag around most of the text is its layout, and what it encloses is the article.
        is_layout = closer.start - tag.end > 0.8 * len(text)
        if not is_layout and (tag.kind != "html" or _ASIDE_FROM_PROSE.fullmatch(tag.name)):
            asides[first] = last
    return Enclosures(asides, list(accumulate(changes)))


def belong_together(above: list[str], below: list[str], touching: bool, dialect: Dialect) -> bool:
    """Whether any renderer reads two neighbouring blocks as one."""
    first, second = above[0], below[0]
    if re.match(r"#+\s", first):
        return touching and second.startswith("{:")
    if touching:  # Only CommonMark lets a list, a quotation or a tag cut a paragraph short.
        return True
    is_annotated = any("(1)" in line for line in above) and second.startswith("1.")
    return bool(
        _CONTINUES.match(second)
        or (second.startswith(("    ", "\t")) and dialect != "mdx")
        or (second.startswith("  ") and _ITEM.match(first))
        or (_ITEM.match(first) and _ITEM.match(second))
        or (first.startswith(">") and second.startswith(">"))
        or all(any(_DEFINITION.match(line) for line in part[1:3]) for part in (above, below))
        or (_TAB.match(first) and _TAB.match(second))
        or is_annotated
    )

"""An earlier glossary in a document: which of its entries are still as Limner wrote them.

Only those are replaced. The id in the name of an entry's picture is a checksum, half of the
picture and half of the entry's words.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import TYPE_CHECKING

from limner.documents import names
from limner.documents.model import Anchors, Span

if TYPE_CHECKING:
    from limner.documents.outline import Block

HEADING = "Glossary"
ALT_PREFIX = "Pictures of "

_LINE = re.compile(r"([^:.\n]{1,50}): [^\n]*$")


def checksum(data: bytes) -> str:
    return blake2b(data, digest_size=4).hexdigest()


def words_checksum(line: str, credit: str) -> str:
    """`line` is "word: definition"."""
    return checksum(f"{line.rstrip(': ')}\n{credit}".encode())


def without_glossary(blocks: list[Block]) -> tuple[list[Block], Anchors]:
    """The writer's own blocks, and anchors with all but their places."""
    entries = [
        _entry(blocks, at)
        for at, block in enumerate(blocks)
        if any(names.is_glossary_picture(picture.source) for picture in block.pictures)
    ]
    entries += _entries_without_pictures(blocks, {at for part, _, _ in entries for at in part})
    if not entries:
        return blocks, Anchors(appendix=max(b.end or 0 for b in blocks if not b.enclosed))

    def span(part: range) -> Span:
        return blocks[part.start - 1].end or 0, blocks[part.stop - 1].end or 0

    taken = {at for part, _, _ in entries for at in part}
    first, last = min(taken), max(taken)
    stale = [span(part) for part, _, untouched in entries if untouched]
    kept = frozenset(word.casefold() for _, word, untouched in entries if not untouched)
    anchors = Anchors((), blocks[last].end or 0, tuple(stale), kept, has_glossary_heading=True)
    if (heading := blocks[first - 1]).text == HEADING:
        taken.add(first - 1)
        if not kept and not heading.marked_up and len(taken) == last - first + 2:
            whole = span(range(first - 1, last + 1))
            anchors = replace(anchors, stale_glossary=(whole,), has_glossary_heading=False)
    return [block for at, block in enumerate(blocks) if at not in taken], anchors


def _entries_without_pictures(
    blocks: list[Block], taken: set[int]
) -> Iterator[tuple[range, str, bool]]:
    """They have no checksum, so they stay, as do those of a glossary that the writer began."""
    within = after_prose = False
    for at, block in enumerate(blocks):
        line = _LINE.match(block.text) if within and at not in taken else None
        if line and not block.pictures and not block.enclosed:
            yield range(at, at + 1), line[1], False
        else:
            within = at in taken or (after_prose and block.text == HEADING)
            after_prose |= block.kind == "prose"


def _entry(blocks: list[Block], at: int) -> tuple[range, str, bool]:
    """Of the entry whose picture is `blocks[at]`: its blocks, its word, and if it is untouched."""
    above, block, picture = blocks[at - 1], blocks[at], blocks[at].pictures[0]
    below = blocks[at + 1] if at + 1 < len(blocks) else None
    word = above.text.partition(":")[0]
    alt = ALT_PREFIX + word
    credits = {at + 1: "" if picture.caption == alt else picture.caption}
    if below and not picture.caption and (below.italic or below.kind == "caption"):
        credits[at + 2] = below.text
    for stop, credit in credits.items():
        if picture.limner_id[8:] == words_checksum(above.text, credit):
            part = range(at - 1, stop)
            touched = (
                any(blocks[n].marked_up or blocks[n].enclosed or not blocks[n].end for n in part)
                or (block.kind, len(block.pictures)) != ("picture", 1)
                or picture.alt not in ("", alt)
                or (picture.data is not None and picture.limner_id[:8] != checksum(picture.data))
            )
            return part, word, not touched
    if picture.alt.startswith(ALT_PREFIX):
        word = picture.alt.removeprefix(ALT_PREFIX)
    has_line = bool(word) and above.text.casefold().startswith(word.casefold())
    return range(at - has_line, max(credits)), word, False

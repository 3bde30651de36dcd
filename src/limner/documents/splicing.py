"""Lines of a text, and insertions that leave the rest of it as it was."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from limner.documents import limits
from limner.documents.model import Document
from limner.text import decode, read_as

# Not str.splitlines(), which also breaks at characters that editors and Markdown do not.
LINE_END = re.compile(r"\r\n|\r|\n")
BOM = "\ufeff"

Edit = tuple[int, int, str]  # Replace text[start:stop].

_LINE_FOLLOWS = re.compile(r"(?:\r\n|\r|\n)[ \t]*[^ \t\r\n]")


@dataclass(frozen=True)
class Source:
    """A document's text, and the bytes that it came from."""

    data: bytes
    text: str
    codec: str

    @classmethod
    def of(cls, data: bytes) -> Source:
        return cls(data, *decode(data))

    def edited(self, edits: Iterable[Edit], errors: str = "xmlcharrefreplace") -> Source:
        """What is not edited is copied as bytes, since not every text encodes as it was stored."""
        exact = self.data.decode(self.codec, "surrogateescape")
        pieces, done, byte = [], 0, 0
        for start, stop, new in sorted(edits, key=lambda edit: edit[:2]):
            kept, dropped = (
                len(piece.encode(self.codec, "surrogateescape"))
                for piece in (exact[done:start], exact[max(done, start) : stop])
            )
            pieces += [self.data[byte : byte + kept], new.encode(self.codec, errors)]
            done, byte = max(done, stop), byte + kept + dropped
        data = b"".join([*pieces, self.data[byte:]])
        return Source(data, read_as(data, self.codec), self.codec)


def as_references(markup: str) -> str:
    """In ASCII, which is right whatever code page the text is later read in."""
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def split_lines(text: str) -> tuple[list[str], list[int]]:
    """The lines, and the offset at which each one's content ends."""
    limits.check(max(text.count("\n"), text.count("\r")), limits.LINES, "lines")
    ends = [found.start() for found in LINE_END.finditer(text)]
    return LINE_END.split(text.removeprefix(BOM)), [*ends, len(text)]


def text_start(text: str) -> int:
    return int(text.startswith(BOM))


def newline_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"


def line_follows(text: str, offset: int) -> bool:
    """Whether the line that ends at `offset` has no blank line after it."""
    return bool(_LINE_FOLLOWS.match(text, offset))


def apply(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one offset keep their order."""
    pieces, done = [], 0
    for start, stop, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], new]
        done = max(done, stop)
    return "".join([*pieces, text[done:]])


def own_block(text: str, offset: int, block: str) -> str:
    """`block` with the blank lines that it needs at the text's start or at a line's end."""
    if offset == text_start(text):
        return f"{block}\n\n"
    return f"\n\n{block}\n" if line_follows(text, offset) else f"\n\n{block}"


def block_edits(
    text: str,
    document: Document,
    blocks: Iterable[tuple[int, str]],
    heading: str = "",
    entries: Sequence[str] = (),
    spaced: Callable[[str, int, str], str] = own_block,
) -> list[Edit]:
    """Put each block at its place, and the glossary at the end or with the old one."""
    anchors, newline = document.anchors, newline_of(text)
    by_offset: dict[int, list[str]] = {}
    for place, block in blocks:
        by_offset.setdefault(anchors.places[place], []).append(block)
    edits: list[Edit] = []
    replaced = {stop for _, stop in anchors.removed}
    for at, here in by_offset.items():
        gap = "\n" if spaced(text, at, "").count("\n") == 1 else "\n\n"
        new = spaced(text, at, gap.join(here))
        edits.append((at, at, new.lstrip("\n") if at in replaced else new))
    edits += [(start, stop, "") for start, stop in anchors.deleted]
    if entries:
        at, appendix = anchors.appendix, [heading] * (not anchors.has_glossary_heading)
        edits.append((at, at, own_block(text, at, "\n\n".join([*appendix, *entries]))))
    return [(start, stop, new.replace("\n", newline)) for start, stop, new in edits]

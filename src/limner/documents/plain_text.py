"""Plain text, whether wrapped by hand or a paragraph to a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import takewhile
from pathlib import PurePath
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.dates import date_in
from limner.documents.glossary import HEADING
from limner.documents.model import Document
from limner.documents.outline import (
    Block,
    Outline,
    linked_picture,
    outline,
    prose_kind,
    tidy,
    tidy_lines,
)
from limner.documents.wishes import bracketed
from limner.language.dates import iso_period
from limner.text import decode

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure

_NOTE = re.compile(r"\[Picture: (.*?) ?<([^<>]+)>\]\s*")
_ILLUSTRATION = re.compile(r"\[Illustration:?(.*)\]", re.DOTALL)  # Project Gutenberg's mark.
_SENTENCE_END = re.compile(r"""[.!?:…。！？।؟]["'”’»)\]」]*\s*$""")
_ITEM = re.compile(r"\s*([-*•–]|\d{1,3}[.)])\s+")
_BYLINE = re.compile(r"(?:By|BY|by|Von|Par|Por|Door) \w+\.? (?:\w+ )?[A-ZÀ-Þ]")
_UNDERLINE = re.compile(r"\s*([=~*-])\1{2,}\s*")
_LONGEST_WRAPPED_LINE = 100
_LONGEST_HEADING = 70


def read(data: bytes, path: PurePath) -> Outline:
    text, _ = decode(data)
    blocks = _blocks(text)
    date = date_in(" ".join(block.text for block in blocks if block.kind == "matter"))
    return replace(outline([Block("matter", splicing.text_start(text)), *blocks]), date=date)


def _blocks(text: str) -> list[Block]:
    lines, ends = splicing.split_lines(text)
    blocks = [_block(lines[a:b], a + 1, ends[b - 1]) for a, b in _groups(lines)]
    for block in (each for each in blocks if each.kind == "wish"):
        block.written = (block.end or 0) - len(lines[(block.line or 0) - 1]), block.end or 0
    if not any(block.kind == "prose" for block in blocks):  # Verse, or notes without stops.
        for block in blocks:
            block.kind = "prose" if block.kind == "heading" else block.kind
    if blocks and blocks[0].kind == "heading":
        blocks[0].kind = "title"
        for block in takewhile(_is_byline, blocks[1:-1]):
            block.kind = "matter"
    return blocks


def _is_byline(block: Block) -> bool:
    """The writer or the date, or both, on a line or two below the title."""
    is_short = len(block.text) <= 2 * _LONGEST_HEADING and not _ends_sentence(block.text)
    is_named = _BYLINE.match(block.text) or len(iso_period(block.text)) == len("2026-05-01")
    return block.kind in ("heading", "prose") and is_short and bool(is_named)


def _is_note(line: str) -> bool:
    return bool(_NOTE.fullmatch(line) or bracketed(line))


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-8:]))


def _groups(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The first line of each block, and the line after its last."""
    own = [line for line in lines if not _is_note(line)]
    full = [line for line in own if len(line) > 40]
    wrapped = sum(map(_ends_sentence, full)) < 0.6 * len(full)
    gaps = re.findall("x +x", "".join("x" if line.strip() else " " for line in own))
    spaced = len(gaps) > 1

    def breaks(above: str, below: str, is_first: bool) -> bool:
        if not below.strip() or _is_note(above) or _is_note(below):
            return True
        if _UNDERLINE.fullmatch(above) or _UNDERLINE.fullmatch(below):
            return not is_first and not _UNDERLINE.fullmatch(below)
        if _ITEM.match(below):
            return False
        if not _ends_sentence(above):
            is_title = is_first and _is_heading(above) and not below.lstrip()[0].islower()
            return is_title and len(below) > 40 and (not wrapped or len(above) < 30)
        if wrapped:  # A paragraph opens with an indent, or follows a short line.
            indented = below[0].isspace() and not above[0].isspace()
            return indented or (not spaced and len(above) < 45)
        return len(above) > _LONGEST_WRAPPED_LINE or not spaced

    first = None
    for number, line in enumerate([*lines, ""]):
        if first is not None and breaks(lines[number - 1], line, first == number - 1):
            yield first, number
            first = None
        if first is None and line.strip():
            first = number


def _is_heading(line: str) -> bool:
    line = line.strip()
    unfinished = line.endswith((",", ";")) or _ends_sentence(line) or _ITEM.match(line)
    numbered = re.match(r"(?i)(chapter|part|book) [\divxlc]+\b", line)
    return len(line) <= _LONGEST_HEADING and (not unfinished or bool(numbered) or line.isupper())


def _block(lines: list[str], line: int, end: int) -> Block:
    if note := _NOTE.fullmatch(lines[0]):
        return Block("picture", end, pictures=linked_picture(note[2], caption=note[1]))
    if bracketed(lines[0]):
        return Block("wish", end, tidy(lines[0]), line)
    items = "".join(
        f"\n{_ITEM.sub('', text, count=1)}" if _ITEM.match(text) else f" {text}"
        for text in lines
        if not _UNDERLINE.fullmatch(text)
    )
    text = tidy_lines(items.split("\n"))
    if _ILLUSTRATION.fullmatch(text) or prose_kind(text, []) != "prose":
        return Block("other", end)
    underlined = 1 < len(lines) <= 3 and _UNDERLINE.fullmatch(lines[-1])
    if underlined or (len(lines) == 1 and _is_heading(lines[0])):
        return Block("heading", end, tidy(text).lstrip("# "))
    return Block("prose", end, text, line)


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    source = splicing.Source.of(document.data)
    notes = [(figure.place, _note(figure)) for figure in figures]
    entries = list(map(_entry, glossary))
    edits = splicing.block_edits(source.text, document, notes, HEADING, entries, _spaced)
    return source.edited(edits, "backslashreplace").data


def _spaced(text: str, offset: int, note: str) -> str:
    """Adds no blank lines to a text that has none, where they would change how it reads."""
    if offset == splicing.text_start(text):
        return f"{note}\n\n"
    return f"\n{note}" if splicing.line_follows(text, offset) else f"\n\n{note}"


def _note(figure: PreparedFigure) -> str:
    return f"[Picture: {tidy(f'{figure.plain_legend or figure.alt} <{figure.source}>')}]"


def _entry(entry: PreparedEntry) -> str:
    note = f"\n\n{_note(entry.figure)}" if entry.figure else ""
    return f"{entry.word}: {entry.definition}".rstrip() + note


def to_html(document: Document, markers: Sequence[str]) -> str:
    text, _ = decode(document.data)
    pieces, done = [], splicing.text_start(text)
    for block in _blocks(text):
        end = block.end or 0
        if not any(start < end <= stop for start, stop in document.anchors.deleted):
            pieces.append((end, _block_html(block, text[done:end])))
        done = end
    places = document.anchors.places
    pieces += [(at, f"<p>{marker}</p>") for at, marker in zip(places, markers, strict=True)]
    return "\n".join(markup for _, markup in sorted(pieces, key=lambda piece: piece[0]))


def _block_html(block: Block, source: str) -> str:
    if block.kind in ("title", "heading"):
        tag = "h1" if block.kind == "title" else "h2"
        return f"<{tag}>{escape(block.text)}</{tag}>"
    for picture in block.pictures:
        caption = f"<figcaption>{escape(picture.caption)}</figcaption>"
        return f'<figure><img src="{escape(picture.source)}" alt="">{caption}</figure>'
    lines = splicing.LINE_END.split(escape(source.strip()))
    keeps_lines = any(map(_ITEM.match, lines)) or max(map(len, lines)) < 50  # A list, or verse.
    return f"<p>{('<br>' if keeps_lines else ' ').join(lines)}</p>"

"""Markdown that is a deck of slides: Marp's, reveal.js's or Quarto's."""

import re
from bisect import bisect_right
from dataclasses import replace
from math import ceil
from pathlib import PurePath
from typing import Literal, NamedTuple

from limner.documents.front_matter import FrontMatter, unquoted
from limner.documents.outline import SIGNPOST, Block, Outline

# "quarto" is its revealjs format, and "pandoc" any other kind of slides from it or R Markdown.
Program = Literal["marp", "reveal", "quarto", "beamer", "pandoc"]


class _Room(NamedTuple):
    """For text beside a picture, in the program's default theme."""

    lines: int
    characters: int  # To a line. A heading's are half as large again.


_ROOMS: dict[Program, _Room] = {"marp": _Room(12, 35), "reveal": _Room(7, 40)}
_MARP_THEME_ROOMS = {"gaia": _Room(10, 28), "uncover": _Room(8, 22)}  # Their type is larger.
_PANDOC_ROOM = _Room(8, 52)
_RULE = re.compile(r" {0,3}(-{2,}|(- +){2,}-|(\* *){3,}|(_ *){3,})\s*")
_NOTES = re.compile(r"(?im)^[ \t]*notes?:")
_REVEAL_KEYS = ("revealOptions", "slideOptions", "separator", "verticalSeparator")
_HAS_OWN_DESIGN = re.compile(
    r"""_class:.{0,40}\b(lead|title|cover)|\.title-slide|background-?(image|video|iframe)"""
    r"""|data-background=["'][^#]|\{[^{}\n]{0,200}\.(scrollable|center)\b""",
    re.IGNORECASE,
)


def program_of(text: str, matter: FrontMatter, path: PurePath) -> Program | None:
    if matter.value("marp").lower().startswith("true"):
        return "marp"
    first = re.match(r"\W*([\w:-]*\w)", matter.value("format") or matter.value("output"))
    if first and re.search("revealjs|beamer|pptx|powerpoint|slid[ey]", first[1]):
        return "quarto" if first[1].endswith("revealjs") else _other_program(first[1])
    rules = len(re.findall(r"\n---\r?\n", text)) - bool(matter.lines)
    is_said = any(re.search(f"(?m)^{key}:", matter.text) for key in _REVEAL_KEYS)
    is_said = is_said or matter.value("type") == "slide"
    is_marked = re.search(r"(?m)<!-- *\.(slide|element):[^`\n]{0,300}$", text)
    is_named = re.search(r"(?i)(\b|_)(slides|deck|presentation|reveal)$", path.stem.split(".")[0])
    return "reveal" if is_said or (rules > 0 and (is_marked or is_named)) else None


def theme_of(matter: FrontMatter) -> str:
    return unquoted(matter.value("theme")) or "default"


def _other_program(format: str) -> Program:
    return "beamer" if "beamer" in format else "pandoc"


def as_deck(
    found: Outline, blocks: list[Block], text: str, matter: FrontMatter, program: Program
) -> Outline:
    """Each slide becomes a section, whose one place is at its end."""
    slides = _slides(blocks[1:], text, _heading_level(matter, program), program)
    lines = [slide[0].line or 0 for slide in slides]
    starts = [blocks[0].end or 0, *(slide[0].start or 0 for slide in slides[1:]), len(text)]
    has_subheadings = any(block.kind == "heading" for block in blocks)
    room = _ROOMS.get(program, _PANDOC_ROOM)
    room = _MARP_THEME_ROOMS.get(theme_of(matter), room) if program == "marp" else room
    ends, free, pictured = [], set(), set()
    for number, slide in enumerate(slides):
        start, stop = starts[number : number + 2]
        notes = _NOTES.search(text, start, stop) if program == "reveal" else None
        end = start + len(text[start : notes.start()].rstrip()) if notes else slide[-1].end
        ends.append(end or start)
        shown = [b for b in slide if (b.start or 0) < ends[-1] and not _is_rule(b, text)]
        if any(block.pictures for block in slide) or not end or slide[-1].enclosed:
            pictured.add(number)
        elif not (
            _HAS_OWN_DESIGN.search(text, start, stop)
            or _is_title(shown, number == 0, program, has_subheadings)
            or any(b.kind == "other" and text[b.start : b.end] != ". . ." for b in shown)
            or not _leaves_room(shown, room)
        ):
            free.add(number)

    def slide_at(line: int | None) -> int:
        return max(0, bisect_right(lines, line or 0) - 1)

    titles = [next((b.text for b in s if b.kind in ("title", "heading")), "") for s in slides]
    paragraphs = tuple(
        replace(each, section=slide_at(each.line), heading=titles[slide_at(each.line)])
        for each in found.paragraphs
    )
    wishes = {
        number: replace(wish, section=number, anchor=ends[number])
        for wish in reversed(found.wishes)
        if (number := slide_at(wish.line)) not in pictured
    }
    places = (found.anchors.places[0], *(ends[each.section] for each in paragraphs))
    return replace(
        found,
        paragraphs=paragraphs,
        anchors=replace(found.anchors, places=places),
        wishes=tuple(reversed(wishes.values())),
        free_slides=frozenset(free & {each.section for each in paragraphs}),
    )


def _heading_level(matter: FrontMatter, program: Program) -> int:
    """The deepest heading that starts a slide."""
    key = "headingDivider" if program == "marp" else "slide[-_]level"
    stated = re.search(rf"(?m)^\s*{key}:.*([0-6])", matter.text)
    return int(stated[1]) if stated else 0 if program in ("marp", "reveal") else 2


def _is_rule(block: Block, text: str) -> bool:
    return block.kind == "other" and bool(_RULE.fullmatch(text[block.start : block.end][:100]))


def _slides(blocks: list[Block], text: str, level: int, program: Program) -> list[list[Block]]:
    slides: list[list[Block]] = [[]]
    for block in blocks:
        opens = _is_rule(block, text) and (
            program == "reveal" or text[block.start : block.end] != "--"
        )
        if block.kind in ("title", "heading"):
            marks = re.match("#*", text[block.start : block.end])
            opens = ((marks and len(marks[0])) or 1 + (block.kind == "heading")) <= level
        if opens and slides[-1]:
            slides.append([])
        slides[-1].append(block)
    return slides if blocks else []


def _is_title(shown: list[Block], is_first: bool, program: Program, has_subheadings: bool) -> bool:
    """Of the deck or of a part of it; or its agenda, or its end."""
    heading = next((block for block in shown if block.kind in ("title", "heading")), None)
    prose = "\n".join(block.text for block in shown if block.kind == "prose")
    if heading and SIGNPOST.fullmatch(heading.text):
        return True
    is_top = bool(heading and heading.kind == "title")
    if program not in ("marp", "reveal"):  # There the front matter makes the title slide.
        return is_top and has_subheadings
    is_list = any("\n" in block.text for block in shown)
    return (is_first and (is_top or not is_list)) or (is_top and len(prose.split()) < 6)


def _leaves_room(shown: list[Block], room: _Room) -> bool:
    used = 0.0
    for block in shown:
        size = {"title": 2, "heading": 1.5, "prose": 1}.get(block.kind, 0)
        lines = block.text.split("\n")
        used += size * (0.3 + sum(ceil(len(line) * size / room.characters) for line in lines))
    return used <= room.lines

"""From any format's blocks to paragraphs, existing pictures and the places between them."""

import re
from base64 import b64decode
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal
from urllib.parse import unquote_to_bytes

from limner.documents import names
from limner.documents.glossary import without_glossary
from limner.documents.model import Anchors, ExistingPicture, Paragraph, Span, Wish
from limner.documents.wishes import bracketed
from limner.pictures import wording

ICON_PIXELS = 64
# The title of a slide with no subject of its own, such as an agenda, a quiz or a closing slide.
SIGNPOST = re.compile(
    r"((today's|today’s|our|the|meeting|course|lesson|talk|presentation) )?"
    r"(agenda|outline|(table of )?contents|plan for today|today|what we('ll|’ll| will) cover"
    r"|inhalt(sverzeichnis)?|gliederung|tagesordnung|sommaire|ordre du jour|[ií]ndice|contenidos?"
    r"|sum[aá]rio|inhoud|目录|目次|содержание"
    r"|learning (outcomes|goals)|(learning |aims and )?objectives|aims|lernziele|objectifs"
    r"|summary|recap|(key )?take-?aways|zusammenfassung|(pop |quick )?quiz|homework"
    r"|(readings?|homework|preparation) for next \w+|reading list|next (week|time|lecture|lesson)"
    r"|references|sources|bibliography|further reading|credits|acknowledge?ments|glossary"
    r"|contact( us)?|(any )?questions|q ?& ?a|the end|(thanks|thank you|vielen dank)\b.{0,40}"
    r"|danke|fragen|quellen|merci|gracias|preguntas|grazie|obrigad[oa])"
    r"( \(?(\d+(/\d+)?|cont\w*\.?)\)?)?\W*",
    re.IGNORECASE,
)

Kind = Literal["matter", "title", "heading", "prose", "caption", "picture", "wish", "other"]

_NUMBERED_CAPTION = re.compile(
    r"(fig(ure|ura)?|abb(ildung)?|plate|photo|image|illustration)\.? ?\d+([.-]\d+)*[a-z]?"
    r"( ?[.:|–—-](?!\d)| (?-i:[A-Z])|$)",
    re.IGNORECASE,
)
_TABLE_CAPTION = re.compile(r"Tab(le|elle|la|leau|\.) ?\d+([.-]\d+)*( ?[.:–—](?!\d)| [A-Z]|$)")
_SOURCE_LINE = re.compile(r"(Sources?|Quelle|Fuente) ?:")
_CITES = re.compile(
    r"\b((fig|abb|tab|plate|chart|photo)[a-z]{0,6}\.? ?\d|below\W*$)", re.IGNORECASE
)
_DECORATION = re.compile(
    r"shields\.io|badgen\.net|badge\.fury|travis-ci\.|codecov\.io|gravatar\.com|twemoji"
    r"|/(badges?|icons?|emojis?|avatars?|smilies)/|\b(badge|favicon|spacer)\.(svg|png|gif|ico)",
    re.IGNORECASE,
)
_LONGEST_ITALIC_CAPTION = 600


@dataclass(slots=True)
class Block:
    kind: Kind  # "matter" must stay above the lead picture; "other" is code, a table or the like.
    end: int | None  # The anchor just after it; None if it is never closed.
    text: str = ""
    line: int | None = None
    italic: bool = False
    pictures: list[ExistingPicture] = field(default_factory=list)
    enclosed: bool = False  # Its end is inside something that a figure would break.
    marked_up: bool = False  # It has markup or notes that Limner's glossary never writes.
    start: int | None = None  # The anchor just before it.
    written: Span | None = None  # Of a wish that readers would see.
    credit_follows: bool = False  # Limner's figure in a site's template, which takes no links.


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    paragraphs: tuple[Paragraph, ...]
    pictures: tuple[ExistingPicture, ...]
    anchors: Anchors
    date: str = ""
    date_is_stated: bool = True
    tags: tuple[str, ...] = ()
    free_slides: frozenset[int] | None = None
    wishes: tuple[Wish, ...] = ()


def tidy(text: str) -> str:
    """One line of visible characters."""
    return wording.tidy(text.replace("\xad", "").replace("\u200b", ""), limit=None)


def tidy_lines(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, map(tidy, lines)))


def prose_kind(text: str, pictures: list[ExistingPicture]) -> Kind:
    """A row of asterisks is not prose, and neither is a picture that stands alone."""
    if bracketed(text) and not pictures:
        return "wish"
    if any(character.isalnum() for character in text):
        return "prose"
    return "picture" if pictures else "other"


def linked_picture(source: str, alt: str = "", caption: str = "") -> list[ExistingPicture]:
    """The picture at `source`, or nothing for a badge or an icon."""
    data = data_uri_bytes(source)
    own = names.limner_id(source)
    if not source or (data is None and not own and _DECORATION.search(source)):
        return []
    if re.fullmatch(r":[\w+-]+:", alt):
        return []
    return [ExistingPicture(0, tidy(caption), tidy(alt), source, own, data)]


def data_uri_bytes(source: str) -> bytes | None:
    if not source.startswith("data:"):
        return None
    header, _, payload = source.partition(",")
    try:
        data = unquote_to_bytes(payload)
        return b64decode(data + b"==") if header.endswith(";base64") else data
    except ValueError:
        return None


def with_wishes(blocks: list[Block], wishes: Iterable[Block]) -> list[Block]:
    """Add wishes made in comments. One within a block comes after it."""
    ends = _ends(blocks)
    merged: list[tuple[int, Block]] = list(enumerate(blocks))
    for wish in wishes:
        at = bisect_left(ends, wish.end or 0)
        if at < len(blocks) and (blocks[at].start or 0) <= (wish.start or 0):
            wish.end = blocks[at].end
        else:
            at -= 1
        if wish.text and wish.end is not None:
            merged.append((at, replace(wish, enclosed=blocks[at].enclosed)))
    return [block for _, block in sorted(merged, key=lambda each: each[0])]


def _ends(blocks: list[Block]) -> list[float]:
    return [inf if block.end is None else block.end for block in blocks]


def outline(blocks: list[Block], title: str = "") -> Outline:
    """`blocks` opens with one of kind "matter"; `title` is the one in the metadata."""
    blocks, anchors = without_glossary(blocks)
    _attach_captions(blocks)
    title_block = _title_block(blocks)
    places = [0]
    paragraphs: list[Paragraph] = []
    pictures: list[ExistingPicture] = []
    wishes, ends = [], _ends(blocks)
    heading, section, leading, above_title = "", 0, True, 0
    for block, place in zip(blocks, _places_after(blocks), strict=True):
        if block is title_block or (block.kind == "matter" and leading):
            above_title, places[0] = places[0], place
        elif block.kind in ("title", "heading"):
            heading, section, leading = block.text, section + 1, False
        elif block.kind == "prose":
            paragraphs.append(Paragraph(len(places), block.line, block.text, heading, section))
            places.append(place)
            if (block.end or 0) <= places[0]:  # One wrapper holds both the title and the prose.
                places[0] = above_title
            leading = False
        elif block.kind == "wish":
            following = blocks[(at := bisect_right(ends, place)) : at + 1]
            if block.written or not any(each.kind == "picture" for each in following):
                phrase = bracketed(block.text) or block.text
                wishes.append(
                    Wish(phrase, len(paragraphs), section, place, block.line, block.written)
                )
        pictures += [replace(picture, paragraph=len(paragraphs)) for picture in block.pictures]
    anchors = replace(anchors, places=tuple(places))
    title = title_block.text if title_block else tidy(title)
    return Outline(title, tuple(paragraphs), tuple(pictures), anchors, wishes=tuple(wishes))


def _title_block(blocks: list[Block]) -> Block | None:
    first = next((b for b in blocks if b.kind in ("title", "heading", "prose")), None)
    return first if first and first.kind == "title" else None


def _places_after(blocks: list[Block]) -> list[int]:
    """A figure does not part a paragraph from the block that it introduces."""
    places = [block.end or 0 for block in blocks]
    for index in reversed(range(len(blocks) - 1)):
        block, following = blocks[index : index + 2]
        if following.end is None:
            continue
        if block.enclosed:
            places[index] = places[index + 1]
        elif following.kind in ("title", "heading"):
            continue
        elif _introduces(block, following) or {block.kind, following.kind} == {
            "picture",
            "caption",
        }:
            places[index] = places[index + 1]
        elif block.kind == "other" and following.kind == "caption":
            places[index] = places[index + 1] if following.enclosed else following.end
    return places


def _introduces(block: Block, following: Block) -> bool:
    """By a colon or a citation; or as a caption does its table, and a table its source."""
    if block.kind in ("other", "picture", "caption") and _SOURCE_LINE.match(following.text):
        return True
    if block.kind == "caption":
        return following.kind == "other" and bool(_TABLE_CAPTION.match(block.text))
    if block.kind != "prose":
        return False
    is_exhibit = following.kind != "prose" or _TABLE_CAPTION.match(following.text)
    return block.text.endswith((":", "：")) or bool(is_exhibit and _CITES.search(block.text))


def _attach_captions(blocks: list[Block]) -> None:
    """Give each picture the caption below it, or failing that a numbered one above it."""
    taken: set[int] = set()
    pictured = [index for index, block in enumerate(blocks) if block.pictures]
    # Where the first picture has a caption above it, that is the house style.
    above_first = bool(pictured) and _is_caption(blocks[pictured[0] - 1])
    for index in pictured:
        block = blocks[index]
        own = bool(block.pictures[-1].limner_id)
        if block.kind in ("prose", "caption") and (block.italic or _is_caption(block)):
            nearby = [index]  # The picture and its caption share a paragraph.
        elif block.kind != "picture" or (block.pictures[-1].caption and not block.credit_follows):
            continue
        elif own:
            nearby = [index + 1]
        else:
            nearby = [index - 1, index + 1] if above_first else [index + 1, index - 1]
        for at in nearby:
            if at in taken or at == len(blocks) or (at != index and blocks[at].pictures):
                continue
            caption = blocks[at]
            if _is_caption(caption) or (at >= index and _is_italic_line(caption)):
                taken.add(at)
                caption.kind, block.kind = "caption", "picture"
                text = block.pictures[-1].caption if block.credit_follows else ""
                text = text or tidy(caption.text)
                block.pictures = [replace(p, caption=text) for p in block.pictures]
                break


def _is_caption(block: Block) -> bool:
    numbered = block.kind == "prose" and _NUMBERED_CAPTION.match(block.text)
    return block.kind == "caption" or bool(numbered)


def _is_italic_line(block: Block) -> bool:
    return block.kind == "prose" and block.italic and len(block.text) <= _LONGEST_ITALIC_CAPTION

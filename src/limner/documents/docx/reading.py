"""The blocks of a Word document, told apart by their styles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePath

from docx.document import Document as Package
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from limner.documents import names
from limner.documents.dates import date_in
from limner.documents.docx.package import (
    VML,
    Xml,
    body_blocks,
    is_generated,
    is_on,
    open_package,
    reporting_damage,
)
from limner.documents.docx.visibility import remove_hidden
from limner.documents.model import ExistingPicture
from limner.documents.outline import ICON_PIXELS, Block, Kind, Outline, outline, prose_kind, tidy

_EMU_PER_PIXEL = 9525
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_DECORATIVE = "{http://schemas.microsoft.com/office/drawing/2017/decorative}decorative"
_VML_PICTURE = f"{VML}imagedata"
_NOT_IN_LINE = {_FALLBACK, qn("w:txbxContent")}
_RUN, _TEXT, _VALUE = qn("w:r"), qn("w:t"), qn("w:val")
_SIGNS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_STYLE_KINDS: dict[str, Kind] = {
    "title$": "title",
    "subtitle$|author$|date$": "matter",
    "toc|table of figures|index |.*code|html preformatted|macro|bibliography": "other",
    r"heading \d": "heading",
    ".*caption": "caption",
}
_MARKS = (
    *("w:commentReference", "w:commentRangeStart", "w:footnoteReference", "w:endnoteReference"),
    *("w:hyperlink", "w:fldChar", "w:ins", "w:del", "w:moveFrom", "w:moveTo", "w:sectPr", "w:br"),
    *("w:vanish", "w:rStyle", "w:highlight", "w:color", "w:i", "w:u", "w:strike", "w:tbl"),
)
_LONGEST_BOLD_HEADING = 80


@dataclass(frozen=True, slots=True)
class _Style:
    name: str = ""
    kind: Kind = "prose"
    listed: bool = False


def read(data: bytes, path: PurePath) -> Outline:
    """The title among the file's properties is not read: Word does not show it."""
    with reporting_damage():
        return read_package(open_package(data))


def read_package(package: Package) -> Outline:
    plain = list(map(_is_plain, body_blocks(package.element.body)))
    remove_hidden(package, package.element)
    blocks = blocks_of(package)
    for before, block in pairwise(blocks):
        block.marked_up = not all(plain[before.end : block.end])
    stated = next(filter(None, (date_in(b.text) for b in blocks if b.kind == "matter")), "")
    date = stated or _created(package)
    return replace(outline(blocks), date=date, date_is_stated=bool(stated))


def _is_plain(block: Xml) -> bool:
    """Whether it lacks comments, notes, links, tracked changes, crops and emphasis by hand."""
    marks = (*map(qn, _MARKS), qn("a:srcRect"))
    return not any(mark.tag != marks[-1] or mark.attrib for mark in block.iter(*marks))


def blocks_of(package: Package) -> list[Block]:
    styles = _styles(package)
    blocks = [Block("matter", 0)]
    top_headings: list[Block] = []
    later_items: dict[int, list[str]] = defaultdict(list)  # By their block's position.
    group = ""  # Neighbouring list items are one paragraph, and so are those of a quotation.
    for end, element in enumerate(body_blocks(package.element.body), 1):
        if element.tag == qn("w:sdt") and not is_generated(element):
            element = next(element.iter(qn("w:p"), qn("w:tbl")), element)
        if element.tag != qn("w:p"):
            blocks.append(Block("other", end, pictures=list(_pictures(package, element))))
            group = ""
            continue
        style = _restyled(styles.get(_setting(element, "w:pStyle") or "", _Style()), element)
        block = _paragraph(package, element, style, end)
        if block is None:
            continue
        within = "list" if style.listed else "quote" if "quote" in style.name else ""
        if within and within == group and block.kind == "prose":
            later_items[len(blocks) - 1].append(block.text)
            blocks[-1].pictures += block.pictures
            blocks[-1].end = end
        else:
            blocks.append(block)
        group = within if block.kind == "prose" else ""
        if block.kind == "heading" and style.name == "heading 1":
            top_headings.append(block)
        elif block.kind == "heading" and style.kind == "prose" and len(blocks) == 2:
            block.kind = "title"
    for position, items in later_items.items():
        blocks[position].text = "\n".join([blocks[position].text, *items])
    if len(top_headings) == 1:
        top_headings[0].kind = "title"
    return blocks


def _created(package: Package) -> str:
    """Unless it is so long before the last change that the file was made from an older one."""
    related = package.part.package.rels.values()
    # Without such a part, python-docx would make one up.
    if any(link.reltype == RELATIONSHIP_TYPE.CORE_PROPERTIES for link in related):
        created, changed = package.core_properties.created, package.core_properties.modified
        if created and changed and 0 < (changed - created).total_seconds() < 90 * 86400:
            return str(created.date())
    return ""


def _setting(element: Xml, *path: str) -> str | None:
    found = element.find("/".join(map(qn, ("w:pPr", *path))))
    return None if found is None else str(found.get(_VALUE, ""))


def _restyled(style: _Style, element: Xml) -> _Style:
    """`style` with the outline level and numbering that a paragraph or style sets."""
    level = _setting(element, "w:outlineLvl")
    if level is not None and style.kind in ("prose", "heading"):
        style = replace(style, kind="prose" if level == "9" else "heading")
    numbering = _setting(element, "w:numPr", "w:numId")
    return style if numbering is None else replace(style, listed=numbering != "0")


def _styles(package: Package) -> dict[str, _Style]:
    """By id, which is translated in other languages' Word; the names are always English."""
    defined = {style.get(qn("w:styleId")): style for style in package.styles.element.style_lst}

    def resolve(style_id: str, depth: int) -> _Style:
        element = defined.get(style_id)
        if element is None or depth > 10:
            return _Style()
        base = resolve(element.basedOn_val, depth + 1) if element.basedOn_val else _Style()
        name = (element.name_val or "").lower()
        kinds = (kind for pattern, kind in _STYLE_KINDS.items() if re.match(pattern, name))
        listed = base.listed or name.startswith(("list bullet", "list number"))
        return _restyled(_Style(name, next(kinds, base.kind), listed), element)

    return {style_id: resolve(style_id, 0) for style_id in defined}


def _within(element: Xml, tags: set[str], skipped: set[str]) -> Iterator[Xml]:
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in skipped:
            yield from _within(child, tags, skipped)


def _has(run: Xml, switch: str) -> bool:
    return is_on(run.find(f"{qn('w:rPr')}/{qn(switch)}"))


def _run_text(run: Xml) -> str:
    return "".join(c.text or "" if c.tag == _TEXT else _SIGNS.get(c.tag, "") for c in run)


def _paragraph(package: Package, element: Xml, style: _Style, end: int) -> Block | None:
    runs = [(run, _run_text(run)) for run in _within(element, {_RUN}, _NOT_IN_LINE)]
    text = tidy("".join(text for _, text in runs))
    pictures = list(_pictures(package, element))
    if not text and not pictures:
        marks = (qn("w:sectPr"), qn("w:br"), qn("w:drawing"), qn("m:oMath"))
        return None if next(element.iter(*marks), None) is None else Block("other", end)
    worded = [run for run, text in runs if text.strip()]
    kind = style.kind if text and style.kind != "prose" else prose_kind(text, pictures)
    if prose_kind(text, pictures) == "wish":
        return Block("wish", end, text, written=(end - 1, end))
    # Many writers make a heading by hand, as a short line in bold.
    is_label = len(text) <= _LONGEST_BOLD_HEADING and not re.search(r"[.:!]$|^Fig", text)
    if kind == "prose" and is_label and not style.listed and all(_has(r, "w:b") for r in worded):
        kind = "heading"
    return Block(kind, end, text, None, all(_has(run, "w:i") for run in worded), pictures)


def _pictures(package: Package, element: Xml) -> Iterator[ExistingPicture]:
    return (picture for picture, _ in labelled_pictures(package, element))


def labelled_pictures(package: Package, element: Xml) -> Iterator[tuple[ExistingPicture, Xml]]:
    """Each with the element that holds its alt text."""
    for drawing in _within(element, {qn("w:drawing"), qn("w:pict")}, {_FALLBACK}):
        image = next(drawing.iter(qn("a:blip"), _VML_PICTURE), None)
        if image is None or _is_icon(drawing):
            continue
        link = package.part.rels.get(
            image.get(qn("r:embed")) or image.get(qn("r:id")) or image.get(qn("r:link"))
        )
        if link is None:
            continue
        labels = next(drawing.iter(qn("wp:docPr")), image.getparent())
        own = names.limner_id(labels.get("name", ""))
        picture = ExistingPicture(
            alt=tidy(labels.get("descr") or labels.get("alt", "")),
            source=labels.get("name") if own else link.target_ref,
            limner_id=own,
            data=None if link.is_external else link.target_part.blob,
            decorative=any(mark.get("val") in ("1", "true") for mark in labels.iter(_DECORATIVE)),
        )
        yield picture, labels


def _is_icon(drawing: Xml) -> bool:
    extent = next(drawing.iter(qn("wp:extent")), None)
    labels = next(drawing.iter(qn("wp:docPr")), None)
    if extent is None or (labels is not None and names.limner_id(labels.get("name", ""))):
        return False
    return max(int(extent.get(side, 0)) for side in ("cx", "cy")) <= ICON_PIXELS * _EMU_PER_PIXEL

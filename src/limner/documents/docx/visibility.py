"""What Word would not show: hidden and deleted text, field codes, and what is cropped away."""

import re
from collections.abc import Iterator
from functools import cache

from docx.document import Document as Package
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from limner.documents import office
from limner.documents.docx.package import OFF, VML, Xml, is_on

_RUN, _VALUE = qn("w:r"), qn("w:val")
_HIGHLIGHTS = {"black": "000000", "white": "FFFFFF", "yellow": "FFFF00", "red": "FF0000"}
_SIDES = ("left", "top", "right", "bottom")


def remove_hidden(package: Package, root: Xml) -> None:
    """From the body or the notes. Paragraphs are only emptied, so that their count holds."""
    styles = _RunStyles(package)
    hidden = [*root.iter(qn("w:del"), qn("w:moveFrom")), *_field_codes(root)]
    hidden += [run for run in root.iter(_RUN) if styles.hides(run)]
    for element in root.iter(qn("w:tr"), qn("w:tc")):
        marks = ("w:trPr", "w:hidden"), ("w:trPr", "w:del"), ("w:tcPr", "w:cellDel")
        if any(is_on(element.find(f"{qn(outer)}/{qn(mark)}")) for outer, mark in marks):
            hidden.append(element)
    for shape in root.iter(qn("wp:docPr"), qn("pic:cNvPr"), f"{VML}*"):
        by_style = re.search(r"visibility:\s*hidden|display:\s*none", shape.get("style", ""))
        if by_style or shape.get("hidden", "0") not in OFF:
            hidden.append(next(shape.iterancestors(_RUN), shape))
    for element in hidden:
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def _field_codes(root: Xml) -> Iterator[Xml]:
    """A field within another's instruction has a result that looks like ordinary text."""
    in_code: list[bool] = []
    codes = 0
    for element in root.iter(qn("w:fldChar"), qn("w:t")):
        kind = element.get(qn("w:fldCharType"))
        if kind is None and codes:
            yield element
        if kind in ("separate", "end") and in_code:
            codes -= in_code.pop()
        if kind in ("begin", "separate"):
            in_code.append(kind == "begin")
            codes += kind == "begin"


def _settings_of(holder: Xml) -> dict[str, str]:
    """The settings of a run or a style that bear on whether its text can be seen."""
    settings = {}
    for setting in () if holder is None else holder.iterfind(f"{qn('w:rPr')}/*"):
        name = setting.tag.rpartition("}")[2]
        if name in ("vanish", "color", "highlight", "sz", "rStyle", "shd"):
            settings[name] = setting.get(qn("w:fill") if name == "shd" else _VALUE, "")
    return settings


def _fill(holder: Xml, properties: str) -> str:
    shading = holder.find(f"{qn(properties)}/{qn('w:shd')}")
    return "" if shading is None else str(shading.get(qn("w:fill"), "")).replace("auto", "")


class _RunStyles:
    """A run's settings, through the hierarchy of styles (ISO 29500-1, 17.7.2)."""

    def __init__(self, package: Package) -> None:
        styles = package.styles.element
        self._styles = {style.get(qn("w:styleId")): style for style in styles.style_lst}
        self._defaults = _settings_of(next(styles.iter(qn("w:rPrDefault")), None))
        usual = styles.xpath("w:style[@w:type='paragraph'][@w:default='1']/@w:styleId")
        self._usual = usual[-1] if usual else ""
        self._is_white = package.element.find(qn("w:background")) is None
        self._of_style = cache(self._resolve)
        self._around = cache(self._surroundings)

    def _resolve(self, style_id: str, depth: int = 0) -> dict[str, str]:
        style = self._styles.get(style_id)
        if style is None or depth > 50:
            return {}
        fill = {"fill": fill} if (fill := _fill(style, "w:pPr")) else {}
        return self._resolve(style.basedOn_val, depth + 1) | _settings_of(style) | fill

    def _surroundings(self, parent: Xml) -> tuple[list[dict[str, str]], str]:
        """The settings of the table's and the paragraph's styles, and the colour of the paper."""
        styles: list[dict[str, str]] = []
        paper, is_plain = "", self._is_white
        for outer in (parent, *parent.iterancestors()):
            name = outer.tag.rpartition("}")[2]
            is_plain &= name not in ("tbl", "txbxContent")
            if name in ("p", "tbl"):
                style = outer.find(f"{qn(f'w:{name}Pr')}/{qn(f'w:{name}Style')}")
                usual = self._usual if name == "p" else ""
                styles.insert(0, self._of_style(usual if style is None else style.get(_VALUE)))
                paper = paper or _fill(outer, f"w:{name}Pr") or styles[0].get("fill", "")
            elif name == "tc":
                paper = paper or _fill(outer, "w:tcPr")
        return styles, paper or ("FFFFFF" if is_plain else "")

    def hides(self, run: Xml) -> bool:
        own = _settings_of(run)
        styles, paper = self._around(run.getparent())
        settings = dict(self._defaults)
        for layer in (*styles, self._of_style(own.get("rStyle", ""))):
            # In Word a style that hides is not undone by another style, only by the run.
            settings |= layer | ({"vanish": ""} if settings.get("vanish", "0") not in OFF else {})
        settings |= own
        if settings.get("vanish", "0") not in OFF:
            return True
        ink = settings.get("color", "auto").upper()
        if settings.get("highlight", "none") != "none":
            # Automatic text turns white on dark shading, but not on a black highlight.
            paper, ink = _HIGHLIGHTS.get(settings["highlight"], ""), ink.replace("AUTO", "000000")
        elif settings.get("shd", "auto") not in ("auto", ""):
            paper = settings["shd"]
        unreadable = ink == paper.upper() or settings.get("sz") in ("0", "1", "2")
        return unreadable and run.find(qn("w:t")) is not None


def as_shown(package: Package) -> None:
    """Leave in the body and the notes only what a reader of the document sees."""
    roots = {package.part: package.element}
    notes = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
    for link in package.part.rels.values():
        if link.reltype in notes and not link.is_external:
            roots[link.target_part] = parse_xml(link.target_part.blob)
    targets = set(package.element.xpath("//@w:anchor"))
    for part, root in roots.items():
        remove_hidden(package, root)
        _crop_pictures(part, root)
        for bookmark in list(root.iter(qn("w:bookmarkStart"))):  # Its name would become an id.
            if bookmark.get(qn("w:name")) not in targets:
                bookmark.getparent().remove(bookmark)
        for picture in root.iter(f"{VML}imagedata"):  # This title is the name of its file.
            picture.attrib.pop("{urn:schemas-microsoft-com:office:office}title", None)
        if part is not package.part:
            part._blob = serialize_part_xml(root)


def _crop_pictures(part: Part, root: Xml) -> None:
    @cache
    def cropped(link: str, box: office.Crop, oval: bool) -> str:
        data = office.cropped(part.rels[link].target_part.blob, box, oval)
        name = part.package.next_partname("/word/media/cropped%d.png")
        return part.relate_to(Part(name, "image/png", data, part.package), RELATIONSHIP_TYPE.IMAGE)

    for picture in root.iter(qn("a:blip"), f"{VML}imagedata"):
        frame = picture.getparent()
        if picture.tag == qn("a:blip"):
            key, cut = qn("r:embed"), frame.find(qn("a:srcRect"))
            box = tuple(
                office.share(cut.get(s[0], "0"), 100_000) for s in _SIDES if cut is not None
            )
            oval = frame.getparent().find(f"*/{qn('a:prstGeom')}[@prst='ellipse']") is not None
        else:
            key, oval = qn("r:id"), False
            box = tuple(office.share(picture.get(f"crop{side}", "0"), 1) for side in _SIDES)
        link = part.rels.get(picture.get(key))
        if (any(box) or oval) and link is not None and not link.is_external:
            picture.set(key, cropped(link.rId, box or (0, 0, 0, 0), oval))

"""What a slide takes from its layout, master and theme."""

from functools import cached_property
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml

from limner.documents.office import Xml
from limner.documents.pptx.shapes import (
    FOOTERS,
    TITLES,
    Shape,
    find,
    role_of,
    setting,
    shapes_in,
    tag,
)

TREE = "p:cSld/p:spTree"


def _family(role: str) -> str:
    """The master's placeholder that stands behind one of this type."""
    return "title" if role in TITLES else role if role in FOOTERS else "body"


def _index(element: Xml) -> str:
    return setting([find(element, "*/p:nvPr/p:ph")], "idx", "0")


def shows_art(sheet: Xml) -> bool:
    return sheet.get("showMasterSp") not in ("0", "false")


class Master:
    def __init__(self, master: Any) -> None:
        self.element, self._part = master.element, master.part
        self.shapes = list(shapes_in(find(self.element, TREE)))
        self.placeholders = {_family(each.role): each for each in self.shapes if each.role}
        self._names = find(self.element, "p:clrMap")

    @cached_property
    def _theme(self) -> dict[str, str]:
        links = self._part.rels.values()
        themes = [link.target_part for link in links if link.reltype == RELATIONSHIP_TYPE.THEME]
        scheme = find(parse_xml(themes[0].blob), "*/a:clrScheme") if themes else None
        return {
            tag(each): self._rgb(find(each, "*")) for each in ([] if scheme is None else scheme)
        }

    @staticmethod
    def _rgb(colour: Xml) -> str:
        value = setting([colour], "lastClr") or setting([colour], "val")
        return {"white": "FFFFFF", "black": "000000"}.get(value, value.upper())

    def colour(self, fill: Xml) -> str:
        """Alike for plain fills that look alike, and empty for any other."""
        colour = find(fill, "*") if tag(fill) in ("solidFill", "bgRef", "fillRef") else None
        if colour is None:
            return ""
        changes = "".join(f" {tag(change)}{change.get('val')}" for change in colour)
        if tag(colour) != "schemeClr":
            return self._rgb(colour) + changes
        name = colour.get("val", "")
        return self._theme.get(dict(self._names.attrib).get(name, name), name) + changes

    def bases_of(self, element: Xml) -> tuple[Xml, ...]:
        found = self.placeholders.get(_family(role_of(element)))
        return (found.element,) if found else ()

    def text_styles(self, role: str) -> Xml:
        name = {"title": "titleStyle", "body": "bodyStyle"}.get(_family(role)) if role else None
        return find(self.element, f"p:txStyles/p:{name}") if name else None


class Design:
    """A layout with its master."""

    def __init__(self, layout: Any, master: Master) -> None:
        self.element, self.master = layout.element, master
        own = list(shapes_in(find(self.element, TREE), master.bases_of))
        behind = master.shapes if shows_art(self.element) else []
        self.art: list[Shape] = [each for each in (*behind, *own) if not each.role]
        self.placeholders = [each for each in own if each.role]
        self._by_key = {
            key: each
            for each in reversed(self.placeholders)
            for key in ((_family(each.role), _index(each.element)), (_family(each.role), ""))
        }

    def bases_of(self, element: Xml) -> tuple[Xml, ...]:
        family = _family(role_of(element))
        found = self._by_key.get((family, _index(element))) or self._by_key.get((family, ""))
        return (found.element, *found.bases) if found else self.master.bases_of(element)

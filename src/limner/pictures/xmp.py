"""XMP, and the RDF that Inkscape writes into an SVG."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from limner.pictures import marks
from limner.pictures.fields import Fields, comment_as_caption
from limner.pictures.markup import local_name, parse_xml
from limner.text import decode

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_RIGHTS = "{http://ns.adobe.com/xap/1.0/rights/}"
_BASIC = "{http://ns.adobe.com/xap/1.0/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_TIFF = "{http://ns.adobe.com/tiff/1.0/}"
_ACDSEE = "{http://ns.acdsee.com/iptc/1.0/}"
_CC = "{http://creativecommons.org/ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

_PROPERTIES = {
    "caption": [f"{_DC}description", f"{_TIFF}ImageDescription", f"{_ACDSEE}notes"],
    "title": [f"{_DC}title", f"{_ACDSEE}caption"],
    "headline": [f"{_PHOTOSHOP}Headline"],
    "alt": ["{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}AltTextAccessibility"],
    "creator": [f"{_DC}creator", f"{_CC}attributionName"],
    "credit": [f"{_PHOTOSHOP}Credit"],
    "rights": [f"{_DC}rights"],
    "licence": [f"{_RIGHTS}UsageTerms"],
    "licence_url": [f"{_CC}license", f"{_RIGHTS}WebStatement"],
    "restrictions": [f"{_PHOTOSHOP}Instructions"],
    "page_url": [f"{_CC}attributionURL"],
    "taken": [f"{_EXIF}DateTimeOriginal", f"{_PHOTOSHOP}DateCreated"],
    "digitized": [f"{_EXIF}DateTimeDigitized", f"{_BASIC}CreateDate"],
    "latitude": [f"{_EXIF}GPSLatitude"],
    "longitude": [f"{_EXIF}GPSLongitude"],
    "make": [f"{_TIFF}Make"],
    "model": [f"{_TIFF}Model"],
    "tool": [f"{_BASIC}CreatorTool"],
}

# The rest go by their names alone, since each has been written under several namespaces.
# Hierarchies, with what parts their levels: Lightroom, digiKam, Windows, Media Pro.
_TREES = {
    "hierarchicalSubject": "|",
    "TagsList": "/",
    "LastKeywordXMP": "/",
    "LastKeywordIPTC": "/",
    "CatalogSets": "|",
}
_OTHER_TAGS = {"Keywords", "keywords", "SupplementalCategories", "weightedFlatSubject"}
_PEOPLE = {"PersonInImage", "People", "Personality"}
_REGIONS = {"Regions", "RegionInfo", "RegionInfoACDSee", "ImageRegion", "PersonInImageWDetails"}
_NAMES_IN_REGIONS = {"Name", "PersonDisplayName", "PersonName", "PersonInImage"}
_REJECTIONS = {
    "Rating": r"-1(\.0*)?",
    "rating": r"-1",  # ACDSee
    "Label": r"(?i)reject(ed)?|trash|delete",
    "PickLabel": r"1",  # digiKam
    "pick": r"-1",  # Lightroom
    "good": r"(?i)false",
    "ColorClass": r"8",  # Photo Mechanic's class for trash
}
_DEEPEST = 200  # Elements within a hierarchy.
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")


def read_xmp(packet: bytes) -> Fields:
    """Raises ValueError or LimnerError for a packet that is not XML."""
    try:
        root = parse_xml(packet)
    except ValueError:
        # Packets come padded with NULs, behind stray bytes, or in a code page that Expat lacks.
        text = decode(packet if packet.startswith(_UTF_16) else packet.strip(b"\0"))[0]
        start, end = text.find("<rdf:RDF"), text.rfind("</rdf:RDF>")
        root = parse_xml(f"{text[max(start, 0) : end]}</rdf:RDF>".encode())
    return read_rdf(root)


def read_rdf(root: Element) -> Fields:
    values: dict[str, list[str]] = {}
    keywords: dict[str, list[str]] = defaultdict(list)
    fields: Fields = {}
    # Only the top level: nested descriptions are of regions, ingredients and earlier versions.
    for subject in next(root.iter(f"{_RDF}RDF"), ()):
        for name, texts, element in _properties(subject):
            values.setdefault(name, texts)
            for field, keyword in _keywords(name, texts, element):
                keywords[field].append(keyword)
            rejection = _REJECTIONS.get(local_name(name))
            if rejection and re.fullmatch(rejection, "".join(texts).strip()):
                fields["unwanted"] = marks.REJECTED

    for field, names in _PROPERTIES.items():
        if found := next(filter(None, map(values.get, names)), None):
            fields[field] = ", ".join(found)
    for field in fields.keys() & {"latitude", "longitude"}:
        fields[field] = fields[field].replace(",", " ")  # It parts degrees from minutes.
    if comment := values.get(f"{_EXIF}UserComment"):
        fields.setdefault("caption", comment_as_caption(comment[0]))
    keywords["tags"] += keywords.pop("trees", [])
    return fields | {field: "\n".join(lines) for field, lines in keywords.items() if lines}


def _properties(node: Element) -> Iterator[tuple[str, list[str], Element | None]]:
    """RDF may write a simple property as an attribute or as an element."""
    yield from ((name, [value], None) for name, value in node.items())
    yield from ((child.tag, _values(child), child) for child in node)


def _keywords(name: str, texts: list[str], element: Element | None) -> Iterator[tuple[str, str]]:
    """Each keyword that a property holds, after the field that it belongs in."""
    local = local_name(name)
    if name == f"{_DC}subject":
        yield from (("tags", text) for text in texts)
    elif local in _TREES:
        yield from (("trees", text.replace(_TREES[local], "|")) for text in texts)
    elif local in _PEOPLE:
        yield from (("people", text) for text in texts)
    elif local in _REGIONS and element is not None:
        yield from (("people", text) for text in _named(element, _NAMES_IN_REGIONS))
    elif name == f"{_ACDSEE}categories":  # XML within XML.
        with suppress(ValueError):
            yield from (("trees", path) for path in _branches(parse_xml("".join(texts).encode())))
    elif local == "Keywords" and element is not None and any(_named(element, {"Keyword"})):
        yield from (("trees", path) for path in _branches(element))
    elif local in _OTHER_TAGS:
        yield from (("other_tags", part) for text in texts for part in re.split("[,;]", text))


def _named(structure: Element, names: set[str]) -> Iterator[str]:
    """The values of these properties, at any depth."""
    for node in structure.iter():
        yield from (value for name, value in node.items() if local_name(name) in names)
        if local_name(node.tag) in names:
            items = [node, *node.iterfind(f"*/{_RDF}li")]
            yield from (item.text for item in items if item.text and item.text.strip())


def _branches(node: Element, above: tuple[str, ...] = (), depth: int = 0) -> list[str]:
    """The path to each leaf of ACDSee's categories, or of the Metadata Working Group's keywords."""
    own = [node.text or ""] if node.tag == "Category" else []
    own += [value for name, value in node.items() if local_name(name) == "Keyword"]
    own += [child.text or "" for child in node if local_name(child.tag) == "Keyword"]
    path = (*above, *map(str.strip, own[:1]))
    children = node if depth < _DEEPEST else ()
    below = [branch for child in children for branch in _branches(child, path, depth + 1)]
    return below or (["|".join(path)] if own else [])


def _values(element: Element) -> list[str]:
    if resource := element.get(f"{_RDF}resource"):
        return [resource]
    items = list(element.iter(f"{_RDF}li")) or [element]
    texts = {item: text for item in items if (text := "".join(item.itertext()).strip())}
    if texts and any(local_name(child.tag) == "Alt" for child in element):  # Translations.
        return [texts[max(texts, key=lambda item: item.get(_LANGUAGE) == "x-default")]]
    return list(texts.values())

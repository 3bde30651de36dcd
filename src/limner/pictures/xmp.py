"""XMP, and the RDF that Inkscape writes into an SVG."""

from typing import TYPE_CHECKING

from limner.pictures.fields import Fields
from limner.pictures.markup import local_name, parse_xml
from limner.text import decode

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_RIGHTS = "{http://ns.adobe.com/xap/1.0/rights/}"
_CC = "{http://creativecommons.org/ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

_PROPERTIES = {
    "caption": [f"{_DC}description"],
    "title": [f"{_DC}title"],
    "headline": [f"{_PHOTOSHOP}Headline"],
    "alt": ["{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}AltTextAccessibility"],
    "creator": [f"{_DC}creator", f"{_CC}attributionName"],
    "credit": [f"{_PHOTOSHOP}Credit"],
    "rights": [f"{_DC}rights"],
    "licence": [f"{_RIGHTS}UsageTerms"],
    "licence_url": [f"{_CC}license", f"{_RIGHTS}WebStatement"],
    "page_url": [f"{_CC}attributionURL"],
    "taken": ["{http://ns.adobe.com/exif/1.0/}DateTimeOriginal", f"{_PHOTOSHOP}DateCreated"],
    "tool": ["{http://ns.adobe.com/xap/1.0/}CreatorTool"],
}
_TAG_TREES = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}


def read_xmp(packet: bytes) -> Fields:
    """Raises ValueError or LimnerError for a packet that is not XML."""
    try:
        root = parse_xml(packet)
    except ValueError:
        # Packets come padded with NULs, behind stray bytes, or in a Windows code page.
        text = decode(packet.strip(b"\0"))[0]
        start, end = text.find("<rdf:RDF"), text.rfind("</rdf:RDF>")
        root = parse_xml(f"{text[max(start, 0) : end]}</rdf:RDF>".encode())
    return read_rdf(root)


def read_rdf(root: "Element") -> Fields:
    values: dict[str, list[str]] = {}
    # Only the top level: nested descriptions are of regions, ingredients and earlier versions.
    for subject in next(root.iter(f"{_RDF}RDF"), ()):
        for name, value in subject.items():
            values.setdefault(name, [value])
        for element in subject:
            values.setdefault(element.tag, _values(element))

    fields: Fields = {}
    for field, names in _PROPERTIES.items():
        if found := next(filter(None, map(values.get, names)), None):
            fields[field] = ", ".join(found)
    tags = values.get(f"{_DC}subject", [])
    for name, separator in _TAG_TREES.items():
        for branch in values.get(name, []):
            if not branch.startswith("darktable|"):  # Its bookkeeping, not the owner's tags.
                tags.append(branch.rpartition(separator)[2])
    if tags:
        fields["tags"] = "\n".join(tags)
    return fields


def _values(element: "Element") -> list[str]:
    if resource := element.get(f"{_RDF}resource"):
        return [resource]
    items = list(element.iter(f"{_RDF}li")) or [element]
    texts = {item: text for item in items if (text := "".join(item.itertext()).strip())}
    if texts and any(local_name(child.tag) == "Alt" for child in element):  # Translations.
        return [texts[max(texts, key=lambda item: item.get(_LANGUAGE) == "x-default")]]
    return list(texts.values())

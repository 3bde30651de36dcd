"""XML from pictures and their sidecars."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def parse_xml(data: bytes) -> Element:
    """Raises ValueError. Never opens another file."""
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        # Illustrator declares entities. Expat itself bounds their expansion.
        root: Element = fromstring(data, forbid_entities=False, forbid_external=True)
    except (ParseError, LookupError) as problem:
        raise ValueError(f"malformed XML: {problem}") from None
    return root


def local_name(name: str) -> str:
    """A tag or attribute without its namespace."""
    return name.rpartition("}")[2]

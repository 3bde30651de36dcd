"""How Limner knows its own pictures again: by their names, `<slug>-limner-<id>.<ext>`."""

import re
from pathlib import PurePath

from limner.pictures.marks import NAME_INFIX

GLOSSARY_PREFIX = "glossary--"  # No slug has two hyphens in a row.
COVER_PREFIX = "cover--"

_ID = "[0-9a-f]{16}"
_OWN = re.compile(rf"{NAME_INFIX}({_ID})\.\w+(?:[?#].*)?$")


def pictures_folder(document_name: str) -> str:
    return f"{PurePath(document_name).stem}-pictures"


def is_id(text: str) -> bool:
    return bool(re.fullmatch(_ID, text))


def named_data_uri(uri: str, name: str) -> str:
    """An embedded picture keeps its name as a parameter of its type (RFC 2397)."""
    return uri.replace(";base64,", f";name={name};base64,", 1)


def _file_name(source: str) -> str:
    embedded = re.match(r"data:[\w/+-]+;name=([\w.-]+);", source)
    return embedded[1] if embedded else source[-300:]


def limner_id(source: str) -> str:
    found = _OWN.search(_file_name(source))
    return found[1] if found else ""


def names_in(data: bytes) -> set[str]:
    """Of Limner's pictures that a text names. Without its zero bytes, UTF-16 reads as ASCII."""
    pattern = rf"(?<![\w-])[\w-]{{0,100}}{NAME_INFIX}{_ID}\.\w+".encode()
    return {found.decode() for found in re.findall(pattern, data.replace(b"\0", b""))}


def is_glossary_picture(source: str) -> bool:
    return bool(limner_id(source)) and _file_name(source).rpartition("/")[2].startswith(
        GLOSSARY_PREFIX
    )

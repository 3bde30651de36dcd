"""How Limner knows its own pictures again: by their names, `<slug>-limner-<id>.<ext>`."""

import re
from pathlib import PurePath

from limner.pictures.marks import NAME_INFIX

GLOSSARY_PREFIX = "glossary--"  # No slug has two hyphens in a row.

_ID = "[0-9a-f]{16}"
_OWN = re.compile(rf"{NAME_INFIX}({_ID})\.\w+(?:[?#].*)?$")


def pictures_folder(document_name: str) -> str:
    return f"{PurePath(document_name).stem}-pictures"


def is_id(text: str) -> bool:
    return bool(re.fullmatch(_ID, text))


def limner_id(source: str) -> str:
    found = _OWN.search(source[-300:])
    return found[1] if found else ""


def ids_in(data: bytes) -> set[str]:
    """Of all the pictures that a text names. Without its zero bytes, UTF-16 reads as ASCII."""
    pattern = f"{NAME_INFIX}({_ID})".encode()
    return {found.decode() for found in re.findall(pattern, data.replace(b"\0", b""))}


def is_glossary_picture(source: str) -> bool:
    return bool(limner_id(source)) and source.rpartition("/")[2].startswith(GLOSSARY_PREFIX)

"""HEIC and AVIF, which share one container."""

import re
from functools import cache

from limner.errors import PictureError

_ITEM = re.compile(rb"(?=(.{4})infe(.))", re.DOTALL)


def is_heif(data: bytes) -> bool:
    return data[4:8] == b"ftyp"


def heif_formats(data: bytes) -> tuple[str, ...]:
    """Pillow's names for the formats to try, once the file is safe to hand over."""
    _check_item_types(data)
    _register()
    return "AVIF", "HEIF"


def _check_item_types(data: bytes) -> None:
    """pi_heif, up to 1.7 at least, crashes the process on an item whose type is not UTF-8."""
    start = data.find(b"iinf")
    if start < 4:
        return
    start -= 4
    items = data[start : start + int.from_bytes(data[start : start + 4])]
    for item in _ITEM.finditer(items):
        header = 18 if item[2] == b"\3" else 16  # Size, "infe", version, flags, id, protection.
        try:
            items[item.start() + header : item.start() + int.from_bytes(item[1])].decode()
        except UnicodeDecodeError:
            raise PictureError("damaged (an unreadable list of contents)") from None


@cache
def _register() -> None:
    from pi_heif.as_plugin import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

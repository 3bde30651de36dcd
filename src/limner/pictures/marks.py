"""How Limner knows its own exports, so that it never indexes them."""

import re

CREATOR_TOOL = "Limner export"  # Embedded as xmp:CreatorTool, which survives renaming.
NAME_INFIX = "-limner-"

_NAME = re.compile(rf"{NAME_INFIX}[0-9a-f]{{16}}\.\w+\Z")

REASON = "one of Limner's own exports"


def is_export_name(name: str) -> bool:
    return _NAME.search(name) is not None

"""Marks that keep a picture out of a library: its owner's, and that of Limner's own exports."""

import re

CREATOR_TOOL = "Limner export"  # Embedded as xmp:CreatorTool, which survives renaming.
NAME_INFIX = "-limner-"

_NAME = re.compile(rf"{NAME_INFIX}[0-9a-f]{{16}}\.\w+\Z")

REASON = "one of Limner's own exports"
TRASHED = "in the bin"
REJECTED = "marked as rejected"
HIDDEN = "marked as hidden"
UNWANTED = frozenset([REASON, TRASHED, REJECTED, HIDDEN])  # Reasons that are no failure to read.


def is_export_name(name: str) -> bool:
    return _NAME.search(name) is not None

"""When a document was written."""

import re
from pathlib import PurePath

from limner.language.dates import mentions

# In a file's name such a date may be joined to what stands around it, so it is set apart.
_IN_DIGITS = re.compile(
    r"(?<!\d)(\d{4}[-/.]\d\d?[-/.]\d\d?|\d{8}|(?<!\d\.)\d\d?\.\d\d?\.\d{4})(?!\d)"
)


def date_in(text: str) -> str:
    """As YYYY-MM-DD, or "". 01/02/2026 may be either of two days, and is not read."""
    text = _IN_DIGITS.sub(r" \1 ", text[:200].replace("_", "-"))
    return next((day.first.isoformat() for day in mentions(text) if day.first == day.last), "")


def date_in_path(path: PurePath) -> str:
    """From 2026-05-01-tides.md, 2026-05-01-tides/index.md or 2026/05/01/tides.md."""
    is_bundle = path.name.partition(".")[0] == "index"
    folders = "/".join(path.parts[-5 if is_bundle else -4 : -1])
    nested = re.search(r"\d{4}/\d\d/\d\d", folders)
    bundle = path.parent.name if is_bundle else ""
    return date_in(path.name) or date_in(bundle) or date_in(nested[0] if nested else "")

"""When a document was written."""

import re
from contextlib import suppress
from datetime import date
from pathlib import PurePath

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_FORMS = (
    rf"(?<!\d){_YEAR}[-/._](?P<month>\d\d?)[-/._]{_DAY}(?!\d)",
    rf"(?<!\d){_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?!\d)",
    rf"(?<!\d){_DAY} {_MONTH},? {_YEAR}",
    rf"\b{_MONTH} {_DAY},? {_YEAR}",
    rf"(?<![\d.]){_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
)


def date_in(text: str) -> str:
    """As YYYY-MM-DD, or "". 01/02/2026 may be either of two days, and is not read."""
    for form in _FORMS:
        if found := re.search(form, text[:200].lower()):
            month = found["month"]
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            with suppress(ValueError):
                return date(int(found["year"]), number, int(found["day"])).isoformat()
    return ""


def date_in_path(path: PurePath) -> str:
    """From 2026-05-01-tides.md, 2026-05-01-tides/index.md or 2026/05/01/tides.md."""
    is_bundle = path.name.partition(".")[0] == "index"
    folders = "/".join(path.parts[-5 if is_bundle else -4 : -1])
    nested = re.search(r"\d{4}/\d\d/\d\d", folders)
    bundle = path.parent.name if is_bundle else ""
    return date_in(path.name) or date_in(bundle) or date_in(nested[0] if nested else "")

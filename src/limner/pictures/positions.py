"""Latitude and longitude, as cameras, photo managers and people write them."""

import re
import unicodedata

Position = tuple[float, float]  # Latitude and longitude, in degrees.

_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d\d?)?(?:/[1-9]\d{0,9})?", re.ASCII)
_NEGATIVE = re.compile(r"^[-−–]|-$|^\(.*\)$|(?<![a-z])(s|w|south|west)(?![a-z])")


def parse_position(latitude: str, longitude: str) -> Position | None:
    """None for what is not on Earth, and for 0, 0, which devices write when they have no fix."""
    north, east = _degrees(latitude), _degrees(longitude)
    if north is None or east is None or abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return None
    return round(north, 6), round(east, 6)


def _degrees(text: str) -> float | None:
    """From 59.91, 59,91 or 59° 54' 36" N."""
    text = unicodedata.normalize("NFKC", text[:100]).strip().lower()
    if text.count(",") == 1 and "." not in text:
        text = text.replace(",", ".")
    fractions = [number.partition("/") for number in _NUMBER.findall(text)]
    if not 1 <= len(fractions) <= 3 or text.startswith("#"):  # A spreadsheet's #DIV/0!
        return None
    total = sum(float(top) / int(under or 1) / 60**n for n, (top, _, under) in enumerate(fractions))
    return float(-total if _NEGATIVE.search(text) else total)

"""What one place says about a picture, and how several places make one record."""

import re
import unicodedata
from collections.abc import Iterable

from limner.pictures.licences import UNKNOWN, licence_in, stated_licence
from limner.pictures.record import Picture
from limner.pictures.wording import is_file_name

# Keyed by Picture's field names, and by headline, licence_url and tool. Tags are one a line.
Fields = dict[str, str]

MAX_LENGTH = 10_000

_UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MOMENT = re.compile(
    r"([12]\d{3})(?:[-:/]?(0[1-9]|1[0-2])(?:[-:/]?(0[1-9]|[12]\d|3[01])"
    r"(?:[T ](\d\d:\d\d(?::\d\d)?).*)?)?)?",
    re.ASCII,
)
_BOILERPLATE = re.compile(
    r"((olympus|konica|minolta|sanyo|kodak|pentax|samsung|hp) )*digital (still )?camera|sony dsc"
    r"|<(samsung|digimax|kenox) [^<>]*>|samsung (csc|camera pictures)|samsung"
    r"|exif_jpeg\w*|dcim[\\/].*|lead technologies inc\..*|created with (the )?gimp"
    r"|processed with vsco.*|default|unknown|screenshot|image|picture|photo"
    r"|camera|dav|sdr|r?hdr(pl)?|cof|ptr|mde|oznor|bsh|fbt|oplus_\d+"  # Phones' shooting modes.
    r"|created with sketch( beta)?\.|(layer|artboard|asset|group) ?\d*|[\W_]*",
    re.IGNORECASE,
)


def tidy(text: str) -> str:
    """One line of printable text."""
    return " ".join(_UNPRINTABLE.sub("", unicodedata.normalize("NFC", text[:MAX_LENGTH])).split())


def without_boilerplate(fields: Fields) -> Fields:
    """Drop what a camera or an editor wrote where a person's words belong."""
    kept = dict(fields)
    for name in fields.keys() & {"caption", "title", "headline", "alt", "creator"}:
        text = tidy(fields[name])
        if _BOILERPLATE.fullmatch(text) or (name != "creator" and is_file_name(text)):
            del kept[name]
    return kept


def merge(layers: Iterable[Fields]) -> Picture:
    """Each field is taken from the first layer that has it."""
    found: Fields = {}
    tags: dict[str, str] = {}
    notices: dict[str, None] = {}
    licence = UNKNOWN
    for layer in layers:
        for name, value in layer.items():
            if name not in found and (text := iso_date(value) if name == "taken" else tidy(value)):
                found[name] = text
        if not tags:
            for tag in filter(None, map(tidy, layer.get("tags", "").split("\n"))):
                tags.setdefault(tag.casefold(), tag)
        if licence == UNKNOWN:
            # A name and an address belong together. A notice is read with those that outrank it.
            notices |= dict.fromkeys(tidy(layer.get(name, "")) for name in ("rights", "credit"))
            licence = stated_licence(*(tidy(layer.get(n, "")) for n in ("licence", "licence_url")))
            licence = licence if licence.name else licence_in("; ".join(filter(None, notices)))
    return Picture(
        caption=found.get("caption") or found.get("headline", ""),
        alt=found.get("alt", ""),
        title=found.get("title") or found.get("headline", ""),
        tags=tuple(tags.values()),
        creator=found.get("creator", ""),
        credit=found.get("credit", ""),
        rights=found.get("rights", ""),
        licence=licence,
        page_url=found.get("page_url", ""),
        creator_url=found.get("creator_url", ""),
        group=found.get("group", ""),
        taken=found.get("taken", ""),
    )


def iso_date(text: str) -> str:
    """ISO 8601 from a date that starts with its year. 01/02/2024 is ambiguous: unknown."""
    match = _MOMENT.fullmatch(tidy(text))
    if match is None:
        return ""
    date = "-".join(filter(None, match.groups()[:3]))
    return f"{date}T{match[4]}" if match[4] else date

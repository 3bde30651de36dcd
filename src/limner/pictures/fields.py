"""What one place says about a picture, and how several places make one record."""

import re
from collections.abc import Iterable
from dataclasses import replace

from limner.pictures import keywords
from limner.pictures.dates import best_date
from limner.pictures.licences import UNKNOWN, Licence, licence_in, stated_licence
from limner.pictures.positions import parse_position
from limner.pictures.record import Picture, Private
from limner.pictures.wording import is_file_name, tidy

# Keyed by Picture's field names, by `keywords.FIELDS`, and by these: headline, licence_url, tool,
# latitude, longitude, make, model, taken_utc, digitized, restrictions, and unwanted (a reason
# from `marks`).
Fields = dict[str, str]

_TEXTS = (
    *("caption", "headline", "alt", "title", "creator", "credit", "rights"),
    *("page_url", "creator_url", "group"),
)
_TAKEN = ("taken", "taken_utc")
_BOILERPLATE = re.compile(
    r"((olympus|konica|minolta|sanyo|kodak|pentax|samsung|hp) )*digital (still )?camera|sony dsc"
    r"|<(samsung|digimax|kenox) [^<>]*>|samsung (csc|camera pictures)|samsung"
    r"|exif_jpeg\w*|dcim[\\/].*|lead technologies inc\..*|created with (the )?gimp"
    r"|processed with vsco.*|default|unknown|screenshot|image|picture|photo"
    r"|camera|dav|sdr|r?hdr(pl)?|cof|ptr|mde|oznor|bsh|fbt|oplus_\d+"  # Phones' shooting modes.
    r"|created with sketch( beta)?\.|(layer|artboard|asset|group) ?\d*|[\W_]*",
    re.IGNORECASE,
)
# Facebook keeps its own code where IPTC's instructions belong.
_NO_RESTRICTION = re.compile(r"(?i)|no?|none|false|0|(no (known )?|un)restrict\w+\.?|FBMD\w+")
# Comments are where programs keep their own data: settings, identifiers, serial numbers.
_MACHINE_COMMENT = re.compile(
    r"[{<\[]|\w+ ?[=:] ?[^\s;,]*[;,] ?\w+ ?[=:]|\w+=|(?=\S*[\d_])\S+$|[\W\d]+$|.*\ufffd"
    r"|(?>.*?[a-z][:=] ?-?\d){3}|creator: |file written by|.*\b(jpeg|exif|firmware)\b"
    r"|(created|edited|processed|made|taken|shot|captured|generated|optimi[sz]ed|compressed"
    r"|converted|scanned) (with|by|using) \S+( \S+){0,3}$"
    r"|(user ?comments?|ascii|unicode|auto|normal|none)$",
    re.IGNORECASE,
)


def comment_as_caption(text: str) -> str:
    """A comment if a person seems to have written it, and else nothing."""
    text = tidy(text)
    return "" if _MACHINE_COMMENT.match(text[:200]) else text


def keywords_only(fields: Fields) -> Fields:
    """What still counts of a layer that is outranked as a whole."""
    kept = {name: fields.get(name, "") for name in ("people", "private", "restrictions")}
    return kept | {"other_tags": f"{fields.get('tags', '')}\n{fields.get('other_tags', '')}"}


def without_boilerplate(fields: Fields) -> Fields:
    """Drop what a camera or an editor wrote where a person's words belong."""
    kept = dict(fields)
    for name in fields.keys() & {"caption", "title", "headline", "alt", "creator"}:
        text = tidy(fields[name])
        if _BOILERPLATE.fullmatch(text) or (name != "creator" and is_file_name(text)):
            del kept[name]
    return kept


def merge(layers: Iterable[Fields], *, is_published: bool = False) -> Picture:
    """Each field is taken from the first layer that has it. No keyword is lost.

    A keyword that looks like a person's name is private, unless the picture `is_published`.
    """
    layers = list(filter(None, layers))
    found: Fields = {}
    for layer in layers:
        for name in _TEXTS:
            if name in layer and not found.get(name):
                found[name] = tidy(layer[name])
    tags, private_tags = keywords.split_keywords(layers)
    if not is_published:
        printed = " ".join(found.get(name, "") for name in ("caption", "headline", "title", "alt"))
        names = [tag for tag in tags if keywords.has_first_name(tag) and tag not in printed]
        tags, private_tags = tuple(t for t in tags if t not in names), (*names, *private_tags)
    positions = (parse_position(*_pair(layer, "latitude", "longitude")) for layer in layers)
    dates = [(layer[n], n == "taken_utc") for layer in layers for n in _TAKEN if n in layer]
    # For a scan, the time that it was digitized is not that of the picture.
    digitized = ((layer["digitized"], False) for layer in layers if "digitized" in layer)
    restrictions = _restrictions(layers)
    return Picture(
        caption=found.get("caption") or found.get("headline", ""),
        alt=found.get("alt", ""),
        title=found.get("title") or found.get("headline", ""),
        tags=tags,
        creator=found.get("creator", ""),
        credit=found.get("credit", ""),
        rights=found.get("rights", ""),
        licence=_uncertain(_licence(layers)) if restrictions else _licence(layers),
        restrictions=restrictions,
        page_url=found.get("page_url", ""),
        creator_url=found.get("creator_url", ""),
        group=found.get("group", ""),
        taken=best_date(dates) or best_date(digitized),
        private=Private(
            tags=private_tags,
            position=next(filter(None, positions), None),
            camera=next(filter(None, map(_camera, layers)), ""),
        ),
    )


def _pair(layer: Fields, one: str, other: str) -> tuple[str, str]:
    """Two fields that belong together, and so come from one layer."""
    if one not in layer and other not in layer:
        return "", ""
    return tidy(layer.get(one, "")), tidy(layer.get(other, ""))


def _licence(layers: list[Fields]) -> Licence:
    # Each is read with those that outrank it, which may contradict it.
    notices: dict[str, None] = {}
    for layer in layers:
        notices |= dict.fromkeys(filter(None, _pair(layer, "rights", "credit")))
        stated = stated_licence(*_pair(layer, "licence", "licence_url"))
        if (licence := stated if stated.name else licence_in("; ".join(notices))).name:
            return licence
    return UNKNOWN


def _restrictions(layers: list[Fields]) -> str:
    """Those of every layer, since an outranked one binds all the same."""
    notes = (tidy(line) for layer in layers for line in layer.get("restrictions", "").split("\n"))
    return "; ".join(dict.fromkeys(n for n in notes if not _NO_RESTRICTION.fullmatch(n)))


def _uncertain(licence: Licence) -> Licence:
    """Beside "Editorial use only" nothing is allowed for certain."""
    commercial, modifiable = (
        None if allowed else allowed for allowed in (licence.commercial, licence.modifiable)
    )
    return replace(licence, commercial=commercial, modifiable=modifiable)


def _camera(layer: Fields) -> str:
    """Canon's models repeat its name, and Apple's do not."""
    make, model = _pair(layer, "make", "model")
    repeats = model.casefold().startswith(make.casefold().partition(" ")[0])
    return model if repeats else f"{make} {model}".strip()

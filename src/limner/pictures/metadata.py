"""The words inside a picture file, in the order of the Metadata Working Group's guidelines."""

import hashlib
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from PIL import ExifTags, Image, IptcImagePlugin

from limner.pictures.decoding import exif_of
from limner.pictures.fields import Fields, without_boilerplate
from limner.pictures.markup import local_name
from limner.pictures.xmp import read_rdf, read_xmp

_Tag = ExifTags.Base
_EXIF = {"caption": _Tag.ImageDescription, "creator": _Tag.Artist, "rights": _Tag.Copyright}
_WINDOWS = {
    "title": _Tag.XPTitle,
    "caption": _Tag.XPComment,
    "headline": _Tag.XPSubject,
    "creator": _Tag.XPAuthor,
    "tags": _Tag.XPKeywords,
}
_IPTC = {
    "title": 5,
    "tags": 25,
    "taken": 55,
    "creator": 80,
    "headline": 105,
    "credit": 110,
    "rights": 116,
    "caption": 120,
}
_PNG = {"title": "Title", "caption": "Description", "creator": "Author", "rights": "Copyright"}
_IPTC_RESOURCE, _IPTC_DIGEST = 0x0404, 0x0425
_IPTC_LENGTHS = (32, 64, 128, 256, 2000)
_FRAGILE = re.compile(r"[^!->@-~]")  # All but ASCII, and the "?" that replaces it.
_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"


def embedded(original: Image.Image | Element) -> list[Fields]:
    """The layers of metadata in a loaded picture, the most trusted first."""
    if isinstance(original, Element):
        names = {"title": "title", "desc": "caption"}
        own = {names[n]: e.text or "" for e in original if (n := local_name(e.tag)) in names}
        return [without_boilerplate(layer) for layer in (read_rdf(original), own)]

    xmp = _layer(_extended_xmp, original) | _layer(_xmp, original)
    exif, iptc = (_without_copies(_layer(reader, original), xmp) for reader in (_exif, _iptc))
    middle = [iptc, xmp] if _iptc_is_newer(original) else [xmp, iptc]
    # A licence that someone chose outranks the "All rights reserved" that their camera adds.
    chosen: Fields = {name: xmp[name] for name in ("licence", "licence_url") if name in xmp}
    return [chosen, exif, *middle, _layer(_windows, original), _layer(_png_text, original)]


def _layer(reader: Callable[[Image.Image], Fields], image: Image.Image) -> Fields:
    try:
        return without_boilerplate(reader(image))
    except Exception:  # One damaged block costs only its own fields.
        return {}


def _without_copies(older: Fields, xmp: Fields) -> Fields:
    """Drop values that are XMP's own, cut to IPTC's lengths or with their accents mangled."""

    def is_copy(text: str, original: str) -> bool:
        part, whole = (_FRAGILE.sub("", one) for one in (text, original))
        if len(text.encode()) in _IPTC_LENGTHS and part:
            return whole.startswith(part)
        return part == whole and 2 * len(part) > len(original) and not original.isascii()

    return {name: text for name, text in older.items() if not is_copy(text, xmp.get(name, ""))}


def _exif(image: Image.Image) -> Fields:
    exif = exif_of(image)
    fields = {name: _text(exif[tag]) for name, tag in _EXIF.items() if tag in exif}
    if ExifTags.IFD.Exif in exif:
        fields["taken"] = _text(exif.get_ifd(ExifTags.IFD.Exif).get(_Tag.DateTimeOriginal))
    return fields


def _windows(image: Image.Image) -> Fields:
    exif = exif_of(image)
    fields = {
        name: bytes(exif[tag]).decode("utf-16-le", "ignore")
        for name, tag in _WINDOWS.items()
        if tag in exif
    }
    return {n: text.replace(";", "\n") if n == "tags" else text for n, text in fields.items()}


def _xmp(image: Image.Image) -> Fields:
    packet = image.info.get("xmp")
    return read_xmp(packet.encode() if isinstance(packet, str) else packet) if packet else {}


def _extended_xmp(image: Image.Image) -> Fields:
    """What did not fit a JPEG's 64 kB segment. Each part has a digest, a length and an offset."""
    segments = (data for _, data in getattr(image, "applist", ()))
    header = len(_EXTENDED_XMP) + 32 + 4
    parts = sorted(data[header:] for data in segments if data.startswith(_EXTENDED_XMP))
    return read_xmp(b"".join(part[4:] for part in parts)) if parts else {}


def _iptc(image: Image.Image) -> Fields:
    records = IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]
    fields = {}
    for name, number in _IPTC.items():
        if value := records.get((2, number)):
            values = value if isinstance(value, list) else [value]
            fields[name] = ("\n" if name == "tags" else ", ").join(map(_text, values))
    return fields


def _iptc_is_newer(image: Image.Image) -> bool:
    """Whether a program that knows nothing of XMP has changed the IPTC block since."""
    resources = image.info.get("photoshop")
    if not isinstance(resources, dict) or _IPTC_DIGEST not in resources:
        return False
    digest = hashlib.md5(resources.get(_IPTC_RESOURCE, b""), usedforsecurity=False).digest()
    return bool(digest != resources[_IPTC_DIGEST])


def _png_text(image: Image.Image) -> Fields:
    return {name: str(image.info[key]) for name, key in _PNG.items() if key in image.info}


def _text(value: object) -> str:
    """EXIF and IPTC text is UTF-8 if it can be, as the guidelines say, and else Windows-1252."""
    if isinstance(value, str):
        value = value.encode("latin-1")  # Undoes Pillow's guess.
    if not isinstance(value, bytes):
        return ""
    data = value.partition(b"\0")[0]  # What follows is padding, often not blank.
    try:
        return data.decode()
    except UnicodeDecodeError as problem:
        # IPTC's length limits can cut the last character in two.
        cut = problem.reason == "unexpected end of data" and not data[: problem.start].isascii()
        return data.decode("utf-8" if cut else "cp1252", "ignore")

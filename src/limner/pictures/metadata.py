"""The words inside a picture file, in the order of the Metadata Working Group's guidelines."""

import hashlib
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from PIL import ExifTags, Image, IptcImagePlugin

from limner.errors import LimnerError
from limner.pictures import marks
from limner.pictures.decoding import exif_of
from limner.pictures.fields import Fields, comment_as_caption, keywords_only, without_boilerplate
from limner.pictures.markup import local_name
from limner.pictures.xmp import read_rdf, read_xmp
from limner.text import decode

_Tag = ExifTags.Base
_EXIF = {
    "caption": _Tag.ImageDescription,
    "title": 0xA436,  # ImageTitle and Photographer are new in EXIF 3.0.
    "creator": _Tag.Artist,
    "photographer": 0xA437,
    "rights": _Tag.Copyright,
    "make": _Tag.Make,
    "model": _Tag.Model,
    "taken": _Tag.DateTimeOriginal,
    "digitized": _Tag.DateTimeDigitized,
}
_GPS = {"latitude": ExifTags.GPS.GPSLatitude, "longitude": ExifTags.GPS.GPSLongitude}
_RATING, _REJECTED = 0x4746, (-1, 0xFFFF)
_WINDOWS = {
    "title": _Tag.XPTitle,
    "caption": _Tag.XPComment,
    "headline": _Tag.XPSubject,
    "creator": _Tag.XPAuthor,
    "tags": _Tag.XPKeywords,
}
_IPTC = {
    "title": 5,
    "other_tags": 20,
    "tags": 25,
    "restrictions": 40,
    "taken": 55,
    "time": 60,
    "creator": 80,
    "headline": 105,
    "credit": 110,
    "rights": 116,
    "caption": 120,
}
# The escape sequences of ISO 2022 by which an IPTC block declares its charset.
_IPTC_CHARSETS = {
    b"-A": "iso-8859-1",
    b"-B": "iso-8859-2",
    b"-D": "iso-8859-4",
    b"-F": "iso-8859-7",
    b"-G": "iso-8859-6",
    b"-H": "iso-8859-8",
    b"-L": "iso-8859-5",
    b"-M": "iso-8859-9",
}
_PNG = {
    "title": "Title",
    "caption": "Description",
    "creator": "Author",
    "rights": "Copyright",
    "other_tags": "Keywords",
    "digitized": "Creation Time",
}
_IPTC_RESOURCE, _IPTC_DIGEST = 0x0404, 0x0425
_IPTC_LENGTHS = (32, 64, 128, 256, 2000)
_FRAGILE = re.compile(r"[^!->@-~]")  # All but ASCII, and the "?" that replaces it.
_BINARY = re.compile(rb"[\1-\6].*[\1-\6]")
_BETWEEN = "\n\f\n"
_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"


def embedded(original: Image.Image | Element) -> list[Fields]:
    """The layers of metadata in a loaded picture, the most trusted first."""
    if isinstance(original, Element):
        names = {"title": "title", "desc": "caption"}
        own = {names[n]: e.text or "" for e in original if (n := local_name(e.tag)) in names}
        return [without_boilerplate(layer) for layer in (read_rdf(original), own)]

    xmp, overflow = _layer(_xmp, original), _layer(_extended_xmp, original)
    exif, iptc = (
        _without_copies(_layer(read, original), overflow | xmp) for read in (_exif, _iptc)
    )
    middle = [iptc, xmp, overflow] if _iptc_is_newer(original) else [xmp, overflow, iptc]
    # A licence that someone chose outranks the "All rights reserved" that their camera adds.
    chosen = {name: text for name, text in (overflow | xmp).items() if name.startswith("licence")}
    rest = [_layer(reader, original) for reader in (_windows, _user_comment, _png_text, _gps)]
    return [chosen, exif, *middle, *rest]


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

    kept = {name: text for name, text in older.items() if not is_copy(text, xmp.get(name, ""))}
    # A list of keywords that seems to be a copy may still differ in a word of another script.
    return kept | keywords_only(older) if "tags" in older.keys() - kept.keys() else kept


def _exif_tags(image: Image.Image) -> dict[int, object]:
    exif = exif_of(image)
    return {**(exif.get_ifd(ExifTags.IFD.Exif) if ExifTags.IFD.Exif in exif else {}), **exif}


def _exif(image: Image.Image) -> Fields:
    tags = _exif_tags(image)
    fields = _texts({name: _bytes(tags[tag]) for name, tag in _EXIF.items() if tag in tags})
    if (photographer := fields.pop("photographer", "")) and not fields.get("creator", "").strip():
        fields["creator"] = photographer
    if "model" in fields and "digitized" not in fields:  # Some phones write only this time.
        fields |= _texts({"digitized": _bytes(tags.get(_Tag.DateTime))})
    return fields | ({"unwanted": marks.REJECTED} if tags.get(_RATING) in _REJECTED else {})


def _gps(image: Image.Image) -> Fields:
    exif = exif_of(image)
    gps = exif.get_ifd(ExifTags.IFD.GPSInfo) if ExifTags.IFD.GPSInfo in exif else {}
    if gps.get(ExifTags.GPS.GPSStatus) == "V":  # Void: the receiver had no fix.
        return {}
    fields = {}
    for name, tag in _GPS.items():
        if tag in gps:
            parts = gps[tag] if isinstance(gps[tag], tuple) else (gps[tag],)
            degrees = sum(float(part) / 60**n for n, part in enumerate(parts))
            fields[name] = f"{degrees:f} {_bytes(gps.get(tag - 1)).decode('latin-1')}"
    return fields


def _user_comment(image: Image.Image) -> Fields:
    """Its first eight bytes name its charset, though some programs leave them out."""
    value = _exif_tags(image).get(_Tag.UserComment)
    data = value.encode("latin-1") if isinstance(value, str) else value
    if not isinstance(data, bytes):
        return {}
    code, body = data[:8].rstrip(b"\0 ").upper(), data[8:]
    if code == b"UNICODE":
        text = _utf_16(body, exif_of(image).endian or "<")
    elif code == b"JIS" and b"\x1b" in body:
        text = _bytes(body).decode("iso2022_jp", "replace")
    else:
        body = _bytes(body if code in (b"ASCII", b"JIS", b"") else data)
        text = decode(body, "shift_jis" if code == b"JIS" else "")[0]
    return {"caption": comment_as_caption(text)}


def _utf_16(data: bytes, endian: str) -> str:
    """The byte order should be the file's. Windows writes its own, and editors keep the old one."""
    data = data[: len(data) // 2 * 2]
    orders = ("utf-16-le", "utf-16-be")[:: 1 if endian == "<" else -1]
    texts = [data.decode(order, "replace").partition("\0")[0] for order in orders]
    return max(texts, key=lambda text: (text[:1] == "\ufeff", sum(c < "\u0700" for c in text)))


def _windows(image: Image.Image) -> Fields:
    exif = exif_of(image)
    fields = {
        name: bytes(exif[tag]).decode("utf-16-le", "ignore")
        for name, tag in _WINDOWS.items()
        if tag in exif
    }
    fields = {name: text.partition("\0")[0] for name, text in fields.items()}
    return {n: text.replace(";", "\n") if n == "tags" else text for n, text in fields.items()}


def _xmp(image: Image.Image) -> Fields:
    packet = image.info.get("xmp") or _raw_profile(image, "xmp")
    return read_xmp(packet.encode() if isinstance(packet, str) else packet) if packet else {}


def _raw_profile(image: Image.Image, kind: str) -> bytes:
    """How ImageMagick and Exiv2 keep a block in a PNG: its kind, its length, and then hex."""
    return bytes.fromhex("".join(image.info.get(f"Raw profile type {kind}", "").split()[2:]))


def _extended_xmp(image: Image.Image) -> Fields:
    """What did not fit a JPEG's 64 kB segment. Each part has a digest, a length and an offset."""
    segments = (data for _, data in getattr(image, "applist", ()))
    header = len(_EXTENDED_XMP) + 32 + 4
    parts = sorted(data[header:] for data in segments if data.startswith(_EXTENDED_XMP))
    return read_xmp(b"".join(part[4:] for part in parts)) if parts else {}


def _iptc(image: Image.Image) -> Fields:
    records = IptcImagePlugin.getiptcinfo(image) or _png_iptc(image)  # type: ignore[arg-type]
    data = {}
    for name, number in _IPTC.items():
        if value := records.get((2, number)):
            values = map(_uncut, map(_bytes, value if isinstance(value, list) else [value]))
            data[name] = (b"\n" if name.endswith("tags") else b", ").join(values)
    fields = _texts(data, _IPTC_CHARSETS.get(_bytes(records.get((1, 90)))[-2:], ""))
    if (time := fields.pop("time", "")) and "taken" in fields:
        fields["taken"] += f"T{time}"
    return fields


def _png_iptc(image: Image.Image) -> dict[tuple[int, int], bytes | list[bytes]]:
    block = _raw_profile(image, "iptc") or _raw_profile(image, "8bim")
    at = block.find(b"\x1c", block.find(b"8BIM\4\4") + 12 if block.startswith(b"8BIM") else 0)
    records: dict[tuple[int, int], list[bytes]] = {}
    while 0 <= at <= len(block) - 5 and block[at] == 0x1C:
        end = at + 5 + int.from_bytes(block[at + 3 : at + 5])
        records.setdefault((block[at + 1], block[at + 2]), []).append(block[at + 5 : end])
        at = end
    return {key: values if values[1:] else values[0] for key, values in records.items()}


def _iptc_is_newer(image: Image.Image) -> bool:
    """Whether a program that knows nothing of XMP has changed the IPTC block since."""
    resources = image.info.get("photoshop")
    if not isinstance(resources, dict) or _IPTC_DIGEST not in resources:
        return False
    digest = hashlib.md5(resources.get(_IPTC_RESOURCE, b""), usedforsecurity=False).digest()
    return bool(digest != resources[_IPTC_DIGEST])


def _png_text(image: Image.Image) -> Fields:
    found = {name: image.info[key] for name, key in _PNG.items() if key in image.info}
    if comment := image.info.get("Comment"):
        found.setdefault("caption", comment_as_caption(str(comment)))
    # Plain chunks should be in Latin-1, but programs write what their system uses.
    plain = {name: _bytes(text) for name, text in found.items() if max(text, default="") <= "\xff"}
    return found | _texts(plain)


def _bytes(value: object) -> bytes:
    if isinstance(value, str):
        value = value.encode("latin-1", "replace")  # Undoes Pillow's guess.
    # What follows a NUL is padding, often not blank.
    return value.partition(b"\0")[0] if isinstance(value, bytes) else b""


def _uncut(data: bytes) -> bytes:
    """IPTC's length limits can cut the last character in two."""
    try:
        data.decode()
    except UnicodeDecodeError as problem:
        if problem.reason == "unexpected end of data" and not data[: problem.start].isascii():
            return data[: problem.start]
    return data


def _texts(values: dict[str, bytes], declared: str = "") -> Fields:
    """Decoded together, since one program wrote them, and a word alone hardly shows its charset."""
    values = {name: data for name, data in values.items() if not _BINARY.search(data)}
    try:
        text = decode(_BETWEEN.encode().join(values.values()), declared)[0]
        return dict(zip(values, text.split(_BETWEEN), strict=True))
    except LimnerError, ValueError:
        return {name: data.decode("utf-8", "ignore") for name, data in values.items()}

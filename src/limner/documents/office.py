"""What Word and PowerPoint files share: a ZIP of XML parts, and pictures that are cropped."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any

from limner.documents import limits
from limner.errors import DocumentError, LimnerError

Xml = Any  # An lxml element; lxml has no types.
Crop = tuple[float, ...]  # The share cut from the left, top, right and bottom.

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_BLANKS_AND_BOMS = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"
_STRICT = b"purl.oclc.org/ooxml"
_PICTURE_PART = re.compile("((word|ppt)/)?(media|embeddings|fonts)/")
_LONGEST_SIDE = 3200  # Of a picture before its crop.


@dataclass(frozen=True)
class OfficeKind:
    name: str  # Such as "Word document".
    suffix: str

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        """zipfile, lxml and the libraries on them raise errors of every kind on a damaged file."""
        try:
            yield
        except LimnerError:
            raise
        except Exception as problem:
            raise DocumentError(
                f"It is damaged or is not a {self.name}. "
                f"Open it and save it again as {self.suffix}."
            ) from problem

    def check(self, data: bytes) -> None:
        """Refuse what is past a limit, before anything parses it."""
        if data.startswith(_OLE_SIGNATURE):
            raise DocumentError(
                f"It has a password or is an old {self.suffix[:-1]} file. "
                f"Save it as a plain {self.suffix}."
            )
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_sizes(archive.infolist(), len(data))
            tags = sum(_tags_in(archive, part) for part in archive.infolist())
            limits.check(tags, limits.DOCX_TAGS, "XML tags")
            if _STRICT in archive.read("_rels/.rels"):
                raise DocumentError(
                    f"It is in Strict Open XML. Save it as an ordinary {self.name}."
                )


def _tags_in(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """Also proves the part's size: a whole read unpacks all there is, whatever was declared."""
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Office uses no other method, and they unpack without bound")
    longer = copy(part)
    longer.file_size += 1
    with archive.open(longer) as stream:
        # Any part may be parsed, whatever its name.
        opening = stream.read(8)
        is_xml = _is_xml(part) or opening.lstrip(_BLANKS_AND_BOMS)[:1] in (b"<", b"")
        size, tags = len(opening), opening.count(b"<")
        while chunk := stream.read(limits.MB):
            size += len(chunk)
            tags += chunk.count(b"<") if is_xml else 0
    if size > part.file_size:
        raise zipfile.BadZipFile("a part is larger than it declares")
    return tags


def _is_xml(part: zipfile.ZipInfo) -> bool:
    return part.filename.endswith((".xml", ".rels")) or not _PICTURE_PART.match(part.filename)


def _check_sizes(parts: list[zipfile.ZipInfo], packed: int) -> None:
    limits.check(len(parts), limits.DOCX_PARTS, "parts")
    xml = sum(part.file_size for part in parts if _is_xml(part))
    limits.check(xml // limits.MB, limits.DOCX_XML_BYTES // limits.MB, "MB of unpacked XML")
    allowed = min(limits.DOCX_BYTES, limits.DOCX_XML_BYTES + limits.DOCX_EXPANSION * packed)
    unpacked = sum(part.file_size for part in parts)
    limits.check(unpacked // limits.MB, allowed // limits.MB, "MB once unpacked")


def share(text: str, whole: int) -> float:
    """Of a crop. A negative one adds a margin, and cuts nothing."""
    return max(0, float(text.rstrip("f%")) / {"f": 65536, "%": 100}.get(text[-1], whole))


def cropped(data: bytes, crop: Crop, oval: bool) -> bytes:
    """A PNG; or nothing, if the picture cannot be read or none of it is left."""
    from PIL import Image, ImageDraw

    from limner.pictures.decoding import decode

    def fitting(width: int, height: int) -> tuple[int, int]:
        scale = min(1, _LONGEST_SIDE / max(width, height))
        return max(1, round(width * scale)), max(1, round(height * scale))

    try:
        image = decode(data, fitting, Image.Resampling.BILINEAR).image
    except LimnerError:
        return b""
    left, right = round(crop[0] * image.width), round((1 - crop[2]) * image.width)
    top, bottom = round(crop[1] * image.height), round((1 - crop[3]) * image.height)
    if left >= right or top >= bottom:
        return b""
    image = image.crop((left, top, right, bottom))
    if oval:
        mask = Image.new("1", image.size)
        ImageDraw.Draw(mask).ellipse((0, 0, *image.size), fill=1)
        image = Image.composite(image.convert("RGBA"), Image.new("RGBA", image.size), mask)
    image.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()

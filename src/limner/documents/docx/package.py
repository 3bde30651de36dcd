"""Opening a Word file within limits, and the blocks of its body."""

from __future__ import annotations

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import docx
from docx.document import Document as Package
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from limner.documents import limits
from limner.errors import DocumentError, LimnerError

Xml = Any  # An lxml element; lxml has no types.

VML = "{urn:schemas-microsoft-com:vml}"

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_BLANKS_AND_BOMS = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"
_STRICT = b"purl.oclc.org/ooxml"
_PICTURE_PARTS = ("word/media/", "word/embeddings/", "word/fonts/", "media/")


@contextmanager
def blaming_the_file() -> Iterator[None]:
    """zipfile, lxml, python-docx and mammoth raise errors of every kind on a damaged file."""
    try:
        yield
    except LimnerError:
        raise
    except Exception as problem:
        raise DocumentError(
            "It is damaged or is not a Word document. Open it and save it again as .docx."
        ) from problem


def open_package(data: bytes) -> Package:
    if data.startswith(_OLE_SIGNATURE):
        raise DocumentError("It has a password or is an old .doc file. Save it as a plain .docx.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_sizes(archive.infolist(), len(data))
        tags = sum(_tags_in(archive, part) for part in archive.infolist())
        limits.check(tags, limits.DOCX_TAGS, "XML tags")
        if _STRICT in archive.read("_rels/.rels"):
            raise DocumentError("It is in Strict Open XML. Save it as an ordinary Word document.")
    package = docx.Document(io.BytesIO(data))
    limits.check(int(package.element.xpath("count(//w:p)")), limits.LINES, "paragraphs")
    limits.check_repeats(_repeated_bytes(package))
    return package


def _tags_in(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """Also proves the part's size: a whole read unpacks all there is, whatever was declared."""
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Word uses no other method, and they unpack without bound")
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


def _repeated_bytes(package: Package) -> int:
    links = package.part.rels
    ids = package.element.xpath("//@r:embed") + package.element.xpath("//@r:id")
    shown = (
        links[id] for id in ids if id in links and links[id].reltype == RELATIONSHIP_TYPE.IMAGE
    )
    uses = Counter(link.target_part for link in shown if not link.is_external)
    return sum(len(part.blob) * (count - 1) for part, count in uses.items())


def _is_xml(part: zipfile.ZipInfo) -> bool:
    return part.filename.endswith((".xml", ".rels")) or not part.filename.startswith(_PICTURE_PARTS)


def _check_sizes(parts: list[zipfile.ZipInfo], packed: int) -> None:
    limits.check(len(parts), limits.DOCX_PARTS, "parts")
    xml = sum(part.file_size for part in parts if _is_xml(part))
    limits.check(xml // limits.MB, limits.DOCX_XML_BYTES // limits.MB, "MB of unpacked XML")
    allowed = min(limits.DOCX_BYTES, limits.DOCX_XML_BYTES + limits.DOCX_EXPANSION * packed)
    unpacked = sum(part.file_size for part in parts)
    limits.check(unpacked // limits.MB, allowed // limits.MB, "MB once unpacked")


def body_blocks(parent: Xml) -> Iterator[Xml]:
    """Paragraphs and tables, in order. A content control counts as one unless it holds several."""
    for child in parent:
        if child.tag == qn("w:sdt"):
            content = child.find(qn("w:sdtContent"))
            if content is not None and len(content) > 1 and not is_generated(child):
                yield from body_blocks(content)
            else:
                yield child
        elif child.tag in (qn("w:p"), qn("w:tbl")):
            yield child


def is_generated(control: Xml) -> bool:
    """Whether Word rewrites this content control: a table of contents, a cover, a bibliography."""
    marks = (f"{qn('w:sdtPr')}/{qn(mark)}" for mark in ("w:docPartObj", "w:bibliography"))
    return any(control.find(mark) is not None for mark in marks)

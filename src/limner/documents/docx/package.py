"""Opening a Word file within limits, and the blocks of its body."""

import io
from collections import Counter
from collections.abc import Iterator

import docx
from docx.document import Document as Package
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from limner.documents import limits
from limner.documents.office import OfficeKind
from limner.documents.office import Xml as Xml

VML = "{urn:schemas-microsoft-com:vml}"

OFF = ("0", "false", "off")
_WORD = OfficeKind("Word document", ".docx")
reporting_damage = _WORD.reporting_damage


def open_package(data: bytes) -> Package:
    _WORD.check(data)
    package = docx.Document(io.BytesIO(data))
    limits.check(int(package.element.xpath("count(//w:p)")), limits.LINES, "paragraphs")
    limits.check_repeats(_repeated_bytes(package))
    return package


def _repeated_bytes(package: Package) -> int:
    links = package.part.rels
    ids = package.element.xpath("//@r:embed") + package.element.xpath("//@r:id")
    shown = (
        links[id] for id in ids if id in links and links[id].reltype == RELATIONSHIP_TYPE.IMAGE
    )
    uses = Counter(link.target_part for link in shown if not link.is_external)
    return sum(len(part.blob) * (count - 1) for part, count in uses.items())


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


def is_on(switch: Xml) -> bool:
    """Whether a setting such as <w:b/> is there, and is not turned off."""
    return switch is not None and switch.get(qn("w:val")) not in OFF

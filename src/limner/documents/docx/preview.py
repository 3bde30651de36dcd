"""A Word document as HTML, for the page and the desk."""

import io
from collections.abc import Sequence

from docx.document import Document as Package

from limner.documents.docx.package import reporting_damage
from limner.documents.docx.visibility import as_shown
from limner.documents.docx.writing import Insertion, new_paragraph, spliced
from limner.documents.model import Document

_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => p.limner-subtitle:fresh
p[style-name='Heading 1'] => h2:fresh
p[style-name='Heading 2'] => h3:fresh
p[style-name='Heading 3'] => h4:fresh
p[style-name='Caption'] => p.limner-caption:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name^='TOC'] => !
"""


def to_html(document: Document, markers: Sequence[str]) -> str:
    import mammoth

    def insertions(package: Package) -> list[Insertion]:
        as_shown(package)
        places = zip(document.anchors.places, markers, strict=True)
        return [(at, [new_paragraph(package, marker)]) for at, marker in places]

    with reporting_damage():
        marked = io.BytesIO(spliced(document, insertions))
        result = mammoth.convert_to_html(
            marked, style_map=_STYLE_MAP, include_embedded_style_map=False
        )
    return str(result.value)

"""Word documents."""

from limner.documents.docx.preview import to_html
from limner.documents.docx.reading import read
from limner.documents.docx.writing import write

__all__ = ["read", "to_html", "write"]

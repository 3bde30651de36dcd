"""Web pages and fragments of HTML."""

from limner.documents.html.preview import to_html
from limner.documents.html.reading import read
from limner.documents.html.writing import write

__all__ = ["read", "to_html", "write"]

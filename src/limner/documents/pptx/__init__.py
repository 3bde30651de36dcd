"""PowerPoint decks."""

from limner.documents.pptx.preview import to_html
from limner.documents.pptx.reading import read
from limner.documents.pptx.writing import write

__all__ = ["read", "to_html", "write"]

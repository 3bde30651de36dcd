"""Markdown and its dialects."""

from limner.documents.markdown.preview import to_html
from limner.documents.markdown.reading import read
from limner.documents.markdown.writing import write

__all__ = ["read", "to_html", "write"]

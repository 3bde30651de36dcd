"""Jupyter notebooks."""

from limner.documents.notebook.preview import to_html
from limner.documents.notebook.reading import read
from limner.documents.notebook.writing import write

__all__ = ["read", "to_html", "write"]

"""The prose of a notebook's Markdown cells."""

from dataclasses import replace
from pathlib import PurePath

from limner.documents import markdown
from limner.documents.notebook.view import AS_MARKDOWN, View
from limner.documents.outline import Outline, tidy


def read(data: bytes, path: PurePath) -> Outline:
    """A plot is a result of the code, and does not count as a picture."""
    view = View(data)
    found = markdown.read(view.data, AS_MARKDOWN)
    return replace(
        found,
        title=found.title or tidy(view.notebook.title),
        paragraphs=tuple(
            replace(each, line=view.cell_at(each.line), text=view.unlinked(each.text))
            for each in found.paragraphs
        ),
        wishes=tuple(replace(each, line=view.cell_at(each.line)) for each in found.wishes),
        pictures=tuple(
            replace(each, source=view.unlinked(each.source), data=view.attached(each.source))
            if view.mark in each.source
            else each
            for each in found.pictures
        ),
    )

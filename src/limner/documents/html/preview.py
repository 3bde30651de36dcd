"""The article of a web page, for the self-contained page and the desk."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.html.reading import Page
from limner.documents.html.tree import Element
from limner.documents.model import Document
from limner.text import decode

if TYPE_CHECKING:
    pass


def to_html(document: Document, markers: Sequence[str]) -> str:
    page = Page.of(decode(document.data)[0], document.path)
    edits = [
        (place, place, f"<p>{marker}</p>")
        for place, marker in zip(document.anchors.places, markers, strict=True)
    ]
    edits += [(0, page.start, ""), (page.article.content_end, len(page.text), "")]
    edits += [(node.start, node.end, "") for node in page.hidden]
    edits += [(start, end, "") for start, end in document.anchors.stale_glossary]

    def drop(element: Element) -> bool:
        skipped = page.skips(element) and "limner-gloss" not in element.classes
        if skipped:
            edits.append((element.start, element.end, ""))
        return skipped

    for node in page.article.walk(drop):
        if isinstance(node, Element) and node.tag == "img" and "data-src" in node.attrs:
            lazy = page.text[node.start : node.end]
            edits.append(
                (node.start, node.end, lazy.replace("src=", "x=").replace("data-x", "src"))
            )
    return splicing.apply(page.text, edits)

"""The article of a web page, for the self-contained page and the desk."""

from collections.abc import Sequence

from limner.documents import splicing
from limner.documents.html import wordpress
from limner.documents.html.reading import Page, blocks_of
from limner.documents.html.tree import BLOCKS, Element
from limner.documents.model import Document
from limner.text import decode


def to_html(document: Document, markers: Sequence[str]) -> str:
    page = Page.of(decode(document.data)[0], document.path)
    edits = [
        (place, place, f"<p>{marker}</p>")
        for place, marker in zip(document.anchors.places, markers, strict=True)
    ]
    edits += [(0, page.start, ""), (page.article.content_end, len(page.text), "")]
    edits += [(node.start, node.end, "") for node in page.hidden]
    edits += [(start, end, "") for start, end in document.anchors.deleted]
    if page.is_post:
        tagged = {element.start for element in page.root.find(*BLOCKS)}
        loose = [b for b in blocks_of(page, page.article) if b.start not in tagged]
        edits[:0] = [(b.end or 0, b.end or 0, "</p>") for b in loose]
        edits += [(b.start or 0, b.start or 0, "<p>") for b in loose]
        edits += wordpress.shortcode_edits(page.text) if loose else []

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

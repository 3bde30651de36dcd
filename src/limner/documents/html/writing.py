"""Figures spliced into a web page or a WordPress post, in the form of its own."""

import html
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.forms import usual
from limner.documents.html import wordpress
from limner.documents.html.article import source_of
from limner.documents.html.figures import Classes, escape, figure_html, image_html, linked
from limner.documents.html.glossary import with_glossary
from limner.documents.html.tree import Element, parse
from limner.documents.model import Document

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure

_GAP = re.compile(r"\S[ \t]*(?>\r\n|\r|\n)[ \t]*[\r\n]")
_CAPTION_SHORTCODE = re.compile(r'\[caption\s[^\[\]]*?\balign="(\w+)"')
# Those that name one picture or its size, or that wait for a script to load it.
_OWN_CLASS = re.compile(
    r"(wp-image|attachment|size|image|fig(ure)?)-?(\d|full|thumb)|.*lazy|limner-"
)


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    source, places = splicing.Source.of(document.data), document.anchors.places
    # Character references are right whatever encoding the page declares.
    is_plain = source.text.isascii() or not source.codec.startswith("utf")
    encodable = splicing.as_references if is_plain else str
    text, form = source.text, _form(document, source.text)
    is_spaced = wordpress.has_blocks(text) or (wordpress.may_be_a_post(text) and _GAP.search(text))
    replaced, newline = {stop for _, stop in document.anchors.removed}, splicing.newline_of(text)
    edits: list[splicing.Edit] = [(start, stop, "") for start, stop in document.anchors.removed]
    for figure in figures:
        at, markup = places[figure.place], encodable(form(figure))
        if at in replaced:
            replaced.remove(at)
        elif not is_spaced:
            markup = f"\n{markup}"
        elif at == splicing.text_start(text) or text[at - 1] in "\r\n":
            markup += "\n\n"
        else:
            markup = f"\n\n{markup}"
        edits.append((at, at, markup.replace("\n", newline)))
    source = source.edited(edits)
    return (with_glossary(source, glossary, encodable, document.path) if glossary else source).data


def _form(document: Document, text: str) -> Callable[[PreparedFigure], str]:
    """A classic post never gets a block: with one, WordPress stops making its paragraphs."""
    if wordpress.has_blocks(text):
        return _image_block
    if wordpress.may_be_a_post(text) and (own := _CAPTION_SHORTCODE.search(text)):
        return partial(_caption_shortcode, align=own[1])
    has_own = any(not picture.limner_id for picture in document.pictures)
    return partial(figure_html, classes=classes_of(parse(text), document) if has_own else None)


def classes_of(root: Element, document: Document) -> Classes | None:
    """Those of its usual <figure>, if the writer has made one."""
    sources = {each.source for each in document.pictures if not each.limner_id}

    def kept(element: Element | None) -> str:
        return " ".join(n for n in (element.classes if element else ()) if not _OWN_CLASS.match(n))

    return usual(
        Classes(kept(figure), kept(image), kept(next(figure.find("figcaption"), None)))
        for figure in root.find("figure")
        if (image := next(figure.find("img"), None)) and source_of(image) in sources
    )


def _image_block(figure: PreparedFigure) -> str:
    """Just as the editor saves one. With any other attribute it would call the block invalid."""
    image = f'<img src="{html.escape(figure.source)}" alt="{escape(figure.alt)}"/>'
    if figure.legend:
        image += f'<figcaption class="wp-element-caption">{linked(figure.legend)}</figcaption>'
    return f'<!-- wp:image -->\n<figure class="wp-block-image">{image}</figure>\n<!-- /wp:image -->'


def _caption_shortcode(figure: PreparedFigure, align: str) -> str:
    if not figure.legend:
        return image_html(figure, align)
    opening = f'[caption align="{align}" width="{figure.image.width}"]'
    return f"{opening}{image_html(figure)} {linked(figure.legend)}[/caption]"

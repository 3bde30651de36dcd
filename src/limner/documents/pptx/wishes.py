"""Lines such as `[picture: two dogs]`, on a slide or in its notes."""

from collections.abc import Iterable
from dataclasses import replace

from limner.documents.model import Span, Wish
from limner.documents.office import Xml
from limner.documents.pptx.shapes import role_of, tag
from limner.documents.pptx.slides import Deck, Slide
from limner.documents.pptx.text import Line
from limner.documents.wishes import bracketed


def _lines(slide: Slide) -> list[Line]:
    seen = (line for frame in slide.texts for line in frame.lines)
    return [line for line in (*seen, *slide.spoken) if bracketed(line.text)]


def wishes_on(slide: Slide, paragraph: int) -> list[Wish]:
    """Each is `written` at its slide's number and its own index there."""
    number = slide.number
    return [
        Wish(bracketed(line.text), paragraph, number, number, number, (number, index))
        for index, line in enumerate(_lines(slide))
    ]


def remove_wishes(deck: Deck, filled: Iterable[Span]) -> None:
    """A text box that held nothing else goes too. A placeholder stays, to take the picture."""
    gone = set(filled)
    for slide in deck.slides if gone else ():
        for index, line in enumerate(_lines(slide)):
            if (slide.number, index) not in gone:
                continue
            body = line.element.getparent()
            shape = body.getparent()
            if sum(tag(child) == "p" for child in body) > 1:
                body.remove(line.element)
            elif (
                role_of(shape) or not shape.xpath("*/p:cNvSpPr[@txBox='1']") or _is_animated(shape)
            ):
                line.element.clear()
            else:
                shape.getparent().remove(shape)
    deck.slides = [replace(slide) for slide in deck.slides]  # They remember what they have read.


def _is_animated(shape: Xml) -> bool:
    return bool(shape.xpath("*/p:cNvPr/@id = //@spid"))

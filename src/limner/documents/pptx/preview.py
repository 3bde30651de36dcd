"""A deck as HTML, for the page and the desk: what an audience sees, and so no notes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import groupby

from limner.documents import office
from limner.documents.model import Document
from limner.documents.names import limner_id, named_data_uri
from limner.documents.pptx.shapes import Shape, find, setting
from limner.documents.pptx.slides import LEGEND_PREFIX, POWERPOINT, Deck, Slide
from limner.documents.pptx.text import Line
from limner.documents.pptx.wishes import remove_wishes
from limner.pictures.export import data_uri


def to_html(document: Document, markers: Sequence[str]) -> str:
    after: dict[int, str] = defaultdict(str)
    for number, marker in zip(document.anchors.places, markers, strict=True):
        after[number] += f"<p>{marker}</p>"
    cropped = cache(office.cropped)

    def image(slide: Slide, shape: Shape) -> str:
        part, name = slide.image_part(shape), shape.labels.get("name", "")
        # A box over part of a picture may be there to hide something.
        data = part.blob if part and not slide.covers_of(shape) else b""
        cut = find(shape.image.getparent(), "a:srcRect")
        crop = tuple(office.share(setting([cut], side, "0"), 100_000) for side in "ltrb")
        oval = setting(shape.inherited("p:spPr/a:prstGeom"), "prst") == "ellipse"
        data = cropped(data, crop, oval) if data and (any(crop) or oval) else data
        source = data_uri("image/png", data) if data else ""
        source = (
            named_data_uri(source, f"a-limner-{own}.png") if (own := limner_id(name)) else source
        )
        return f'<img src="{source}" alt="{escape(shape.labels.get("descr", ""))}">'

    def parts(slide: Slide) -> Iterator[str]:
        level = 1 if slide.number == document.anchors.places[0] else 2
        yield f"<h{level}>{escape(slide.title)}</h{level}>" if slide.title else ""
        yield from (_text(frame.lines) for frame in slide.bodies)
        for table in slide.tables:
            rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in table)
            yield f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
        legends = {each.shape.labels.get("name"): each.lines for each in slide.texts}
        for shape in slide.pictures:
            legend = legends.get(LEGEND_PREFIX + shape.labels.get("name", ""), [])
            caption = "<br>".join(_linked(slide, line) for line in legend)
            yield f"<figure>{image(slide, shape)}<figcaption>{caption}</figcaption></figure>"
        yield after[slide.number]

    with POWERPOINT.reporting_damage():
        deck = Deck(document.data)
        remove_wishes(deck, document.anchors.removed)
        return after[0] + "\n".join(part for slide in deck.slides for part in parts(slide))


def _linked(slide: Slide, line: Line) -> str:
    """A credit keeps the links that its licence asks for."""
    links = (slide.part.rels.get(run.link) for run in line.runs)
    return "".join(
        f'<a href="{escape(link.target_ref)}">{escape(run.text)}</a>' if link else escape(run.text)
        for run, link in zip(line.runs, links, strict=True)
    )


def _text(lines: Sequence[Line]) -> str:
    return "".join(
        _list(list(some)) if is_listed else "".join(f"<p>{escape(line.text)}</p>" for line in some)
        for is_listed, some in groupby(lines, lambda line: line.is_listed)
    )


def _list(lines: list[Line]) -> str:
    markup, depth = [], 0
    for line in lines:
        wanted = min(line.level + 1, depth + 1)
        markup.append("<ul>" if wanted > depth else "</li></ul>" * (depth - wanted) + "</li>")
        markup.append(f"<li>{escape(line.text)}")
        depth = wanted
    return "".join(markup) + "</li></ul>" * depth

"""The shapes that Limner adds to a slide: a picture, and its caption and credit below it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from pptx.enum.text import MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.oxml import parse_xml
from pptx.oxml.shapes.autoshape import CT_Shape
from pptx.oxml.shapes.picture import CT_Picture
from pptx.shapes.autoshape import Shape as TextBox
from pptx.util import Emu, Pt

from limner.documents.office import Xml
from limner.documents.pptx.boxes import POINT, Box
from limner.documents.pptx.design import TREE
from limner.documents.pptx.shapes import NAMESPACES, Shape, find, first, tag
from limner.documents.pptx.slides import LEGEND_PREFIX, Slide
from limner.documents.pptx.text import Line, Run, height_of
from limner.pictures.wording import shorten

if TYPE_CHECKING:
    from limner.documents.prepared import LinkedText, PreparedFigure

_CAPTION_POINTS, _CREDIT_POINTS = 12, 8  # On a slide of the usual height.
_USUAL_HEIGHT = 540 * POINT
_LARGEST_LEGEND = 0.4  # Of the height that it shares with the picture.
_SHORTER_CAPTIONS = (160, 100, 60, 30)  # Characters.
_PIXEL = POINT  # No picture is enlarged past 72 pixels an inch.
_SPACE = 4 * POINT
_LEAST_CONTRAST = 0.3
_FILL = f'<a:solidFill xmlns:a="{NAMESPACES["a"]}"><a:{{}}/></a:solidFill>'
# Otherwise a link takes the theme's blue, even on a blue slide.
_LINK_IN_TEXT_COLOUR = (
    f'<a:extLst xmlns:a="{NAMESPACES["a"]}"><a:ext uri="{{A12FA001-AC4F-418D-AE19-62706E023703}}">'
    '<ahyp:hlinkClr xmlns:ahyp="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor"'
    ' val="tx"/></a:ext></a:extLst>'
)


class Words(NamedTuple):
    phrases: Sequence[LinkedText]
    points: float


class _Layout(NamedTuple):
    picture: Box
    legend: Box
    words: list[Words]


def draw_figure(
    slide: Slide, figure: PreparedFigure, boxes: Sequence[Box], placeholder: Shape | None = None
) -> None:
    """Whole and in its own proportions, in the box where it comes out largest."""
    layouts = (_layout(figure, box, slide.page.height / _USUAL_HEIGHT) for box in boxes)
    layout = max(layouts, key=lambda each: each.picture.area)
    package, image = slide.part.package, figure.image
    name = package.next_partname(f"/ppt/media/limner%d{image.suffix}")
    link = slide.part.relate_to(
        Part(name, image.media_type, package, image.data), RELATIONSHIP_TYPE.IMAGE
    )
    frame = in_emu(layout.picture)
    picture = CT_Picture.new_pic(_new_id(slide), "", "", link, *frame)  # type: ignore[no-untyped-call]
    labels = find(picture, "*/p:cNvPr")
    labels.attrib.update({"name": figure.source, "descr": figure.alt})
    if placeholder:
        labels.set("id", placeholder.labels["id"])  # An animation may refer to it.
        find(picture, "*/p:nvPr").append(find(placeholder.element, "*/p:nvPr/p:ph"))
        placeholder.element.getparent().replace(placeholder.element, picture)
    else:
        _add(slide, picture)
    if layout.words:
        draw_text(slide, LEGEND_PREFIX + figure.source, layout.legend, layout.words)


def _layout(figure: PreparedFigure, box: Box, type_scale: float) -> _Layout:
    words, below = [], 0.0
    for words in _legends(figure, min(max(type_scale, 0.85), 3)):
        below = text_height(words, box.width) + _SPACE * bool(words)
        if below <= _LARGEST_LEGEND * box.height:
            break
    below, image = min(below, 0.8 * box.height), figure.image
    scale = min(box.width / image.width, (box.height - below) / image.height, _PIXEL * type_scale)
    width, height = image.width * scale, image.height * scale
    left = box.left + (box.width - width) / 2
    picture = Box(left, box.top, left + width, box.top + height)
    legend = box._replace(top=picture.bottom + _SPACE, bottom=picture.bottom + below)
    return _Layout(picture, legend, words)


def _legends(figure: PreparedFigure, scale: float) -> Iterator[list[Words]]:
    """Ever smaller ones. The caption gives way, since a licence asks for the whole credit."""
    choices = [(figure.caption, scale), (figure.caption, 0.85 * scale)]
    choices += [(shorten(figure.caption, most), 0.85 * scale) for most in _SHORTER_CAPTIONS]
    for caption, size in (*choices, ("", 0.75 * scale)):
        lines = [Words([(caption, "")] if caption else [], round(_CAPTION_POINTS * size))]
        lines.append(Words(figure.credit, round(_CREDIT_POINTS * size)))
        yield [line for line in lines if line.phrases]


def text_height(words: Sequence[Words], width: float) -> float:
    lines = [Line([Run(text, each.points) for text, _ in each.phrases]) for each in words]
    return height_of(lines, width)


def draw_text(slide: Slide, name: str, box: Box, words: Sequence[Words]) -> None:
    element = CT_Shape.new_textbox_sp(_new_id(slide), "", *in_emu(box))  # type: ignore[no-untyped-call]
    find(element, "*/p:cNvPr").set("name", name)
    frame = TextBox(element, slide).text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Emu(0)
    styling = _colour_and_font(slide.model or slide)
    for index, line in enumerate(words):
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.CENTER
        for text, url in line.phrases:
            run = paragraph.add_run()
            run.text, run.font.size = text, Pt(line.points)
            run.font._rPr.extend(map(deepcopy, styling))
            if url:
                run.hyperlink.address = url
                find(run.font._rPr, "a:hlinkClick").append(parse_xml(_LINK_IN_TEXT_COLOUR))
    _add(slide, element)


def _colour_and_font(slide: Slide) -> list[Xml]:
    """The colour and the font of the slide's own text, if that can be read on its background."""
    unfilled = (frame for frame in slide.bodies if frame.shape.fill is None)
    uses = Counter[Any]()
    for run in (run for frame in unfilled for line in frame.lines for run in line.runs):
        uses[run.fill, run.font] += len(run.text)
    styles, colour = [slide.design.master.text_styles("body")], slide.design.master.colour
    by_master = [first(styles, f"a:lvl1pPr/a:defRPr/a:{name}") for name in ("solidFill", "latin")]
    fill, font = uses.most_common(1)[0][0] if uses else by_master
    fill = fill if tag(fill) == "solidFill" else parse_xml(_FILL.format('schemeClr val="tx1"'))
    paper, ink = _lightness(colour(slide.background)), _lightness(colour(fill))
    is_on_paper = not uses or not slide.art  # Otherwise its text may well stand on a panel.
    if is_on_paper and abs(paper - ink) < _LEAST_CONTRAST:
        fill = parse_xml(_FILL.format(f'srgbClr val="{"FFFFFF" if paper < 0.5 else "000000"}"'))
    return [fill] if font is None else [fill, font]


def _lightness(colour: str) -> float:
    """From 0 to 1. Not a number, unless the colour is a plain one."""
    if not re.fullmatch("[0-9A-F]{6}", colour):
        return math.nan
    red, green, blue = bytes.fromhex(colour)
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255


def in_emu(box: Box) -> tuple[Emu, Emu, Emu, Emu]:
    left, top, width, height = (Emu(round(n)) for n in (box.left, box.top, box.width, box.height))
    return left, top, width, height


def _new_id(slide: Slide) -> int:
    used = set(slide.element.xpath("//@id"))
    return next(number for number in count(2) if str(number) not in used)


def _add(slide: Slide, element: Xml) -> None:
    find(slide.element, TREE).insert_element_before(element, "p:extLst")

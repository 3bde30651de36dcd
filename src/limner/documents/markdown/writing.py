"""Figures and a glossary as Markdown."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING

from limner.documents import forms, front_matter, splicing
from limner.documents.forms import Template
from limner.documents.glossary import HEADING
from limner.documents.html import figures as html
from limner.documents.html.tree import parse
from limner.documents.html.writing import classes_of
from limner.documents.markdown.decks import Program, program_of, theme_of
from limner.documents.markdown.dialects import PANDOC, Dialect, dialect_of
from limner.documents.markdown.scanning import scan
from limner.documents.model import Document
from limner.documents.reading import local_picture

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure

# Entities where a backslash would not stop Liquid, Hugo, kramdown, MDX, Obsidian or knitr.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\*_[]"}
    | {mark: f"&#{ord(mark)};" for mark in "{}|~$^@`"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)
_ANY_MARKUP = re.compile(r"[<>{}\[\]*`\\|~]|\b_|_\b|&#?\w+;")
# Marp takes these words of a picture's label for commands.
_MARP_COMMAND = re.compile(
    r"(?i)(?<!\S)(?=(bg|auto|contain|cover|fit|left|right|vertical|horizontal|blur|brightness"
    r"|contrast|drop-shadow|grayscale|hue-rotate|invert|opacity|saturate|sepia|w|h|width|height"
    r"|[\d.]+%)(:|\s|$))"
)
_NO_BRACKETS = str.maketrans("[]", "()")
_LONGEST_SLIDE_LEGEND = 120
_FOOTER_LINE = 52  # Characters. Marp's gaia, and themes built on it, cut off a second line.
_SLIDE_SIZES = {"quarto": ".r-stretch", "beamer": "height=35%", "pandoc": "height=200px"}


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    source = splicing.Source.of(document.data)
    dialect = dialect_of(document.path or PurePath(document.name))
    form = _form(document, source.text, dialect)
    blocks = [(figure.place, form(figure)) for figure in figures]
    entries = [_entry(entry, dialect) for entry in glossary]
    edits = splicing.block_edits(source.text, document, blocks, f"## {HEADING}", entries)
    if not source.codec.startswith("utf"):
        edits = [(start, stop, splicing.as_references(new)) for start, stop, new in edits]
    return source.edited(edits).data


def escape(text: str) -> str:
    return text.translate(_ESCAPES).replace("%%", "%&#37;").replace("==", "=&#61;")


def inert(text: str) -> str:
    """For within HTML, where some programs still read Markdown and none reads a backslash."""
    return re.sub(r"""["&<>{}*_`\[\]\\|~$^@%]""", lambda mark: f"&#{ord(mark[0])};", text)


def pandoc_alt(alt: str, dialect: Dialect) -> str:
    alt = re.sub(r"""["\\&<>{}`%]""", lambda mark: f"&#{ord(mark[0])};", alt)
    return f'{"fig-alt" if dialect == "quarto" else "alt"}="{alt}"'


def _form(document: Document, text: str, dialect: Dialect) -> Callable[[PreparedFigure], str]:
    """A slide's, or else that of most of the document's own pictures."""
    if document.free_slides is not None:
        matter = front_matter.read(splicing.split_lines(text)[0])
        if program := program_of(text, matter, PurePath(document.name)):
            footer, theme = _deck_footer(text, matter), theme_of(matter)
            return partial(_on_slide, program=program, dialect=dialect, footer=footer, theme=theme)
    if document.pictures and dialect != "mdx":
        found = scan(splicing.LINE_END.sub("\n", text) + "\n", dialect)
        sources = {picture.source for picture in document.pictures}
        tags = [found.markup[tag.start : tag.end] for tag in found.tags]
        templated = {
            tag: link
            for tag in tags
            if forms.FIGURE_TAG.match(tag)
            and (link := forms.source_in(forms.attributes_of(tag))) in sources
        }
        if 2 * len(templated) >= len(sources) and (template := forms.template_of([*templated])):
            example = next(iter(templated.values()))
            example = "./" if local_picture(document, example) and example[0] != "/" else example
            return partial(_in_template, template=template, example=example, dialect=dialect)
        if 2 * sum(tag.startswith("<figure") for tag in tags) >= len(sources):
            classes = classes_of(parse(found.markup), document)
            return partial(html.figure_html, classes=classes, escape=inert)
    return partial(_figure, dialect=dialect)


def _deck_footer(text: str, matter: front_matter.FrontMatter) -> str | None:
    """Marp's, which a credit joins. None if slides set their own, or it cannot be repeated."""
    footer = front_matter.unquoted(matter.value("footer"))
    settings = re.findall(r"(?m)^(?:<!-- *)?_?footer:", text)
    is_plain = not re.search(r"-->|[\n\\]| #", footer)
    return footer if is_plain and len(settings) == bool(footer) else None


def _link(label: str, url: str) -> str:
    return f"[{label}]({url.replace('&', '&amp;')})"


def _legend(figure: PreparedFigure, escape: Callable[[str], str] = escape) -> str:
    legend = ""
    for text, url in figure.legend:
        if url:  # After an exclamation mark, a link would be a picture.
            legend = re.sub("!$", "&#33;", legend) + _link(escape(text), url)
        else:
            legend += escape(text)
    return legend


def _over_legend(picture: str, figure: PreparedFigure) -> str:
    return f"{picture}\n\n*{_legend(figure)}*" if figure.legend else picture


def _figure(figure: PreparedFigure, dialect: Dialect, size: str = "") -> str:
    if dialect in PANDOC or size:  # There a picture's label is its caption.
        attributes = f"{size} {pandoc_alt(figure.alt, dialect)}".lstrip()
        return f"!{_link(_legend(figure), figure.source)}{{{attributes}}}"
    return _over_legend(f"!{_link(escape(figure.alt), figure.source)}", figure)


def _in_template(figure: PreparedFigure, template: Template, example: str, dialect: Dialect) -> str:
    """Only Hugo's own figure is known to escape its alt text, and to read Markdown in a caption.

    Words that another template might take for markup are written in plain Markdown.
    """
    link, key = forms.link_like(figure.source, example), template.caption_key
    below = replace(figure, caption="" if key else figure.caption)
    if template.is_hugos_own:
        alt, below = figure.alt.replace('"', '\\"'), replace(below, credit=())
        caption = _legend(figure, lambda text: inert(text).replace("&#34;", "&quot;"))
        is_safe = not re.search(r"[\\{}]", figure.alt)
    else:
        alt, caption = map(forms.for_any_template, (figure.alt, figure.caption))
        is_safe = not _ANY_MARKUP.search(f"{figure.alt} {figure.caption}")
    if link is None or not is_safe:
        return _figure(figure, dialect)
    named = {template.source_key: link, "alt": alt, key: caption, **dict(template.layout)}
    attributes = (f'{name}="{value}"' for name, value in named.items() if name and value)
    return _over_legend(" ".join([template.opening, *attributes, template.closing]), below)


def _on_slide(
    figure: PreparedFigure, program: Program, dialect: Dialect, footer: str | None, theme: str
) -> str:
    """In each program's own way of fitting a picture to the room that is left."""
    if _length(figure) > _LONGEST_SLIDE_LEGEND:
        figure = replace(figure, caption="")
    if program == "reveal":
        style = "display: block; margin-inline: auto"  # Or it would stand beside a narrow list.
        image = f'<img class="r-stretch" style="{style}" alt="{inert(figure.alt)}"'
        image += f' src="{figure.source}">'
        legend = f'<p style="font-size: 40%">{html.linked(figure.legend, inert)}</p>'
        return f"{image}\n{legend}" if figure.legend else image
    if program != "marp":
        return _figure(figure, dialect, _SLIDE_SIZES[program])
    # Marp shows a background's label as it is written, entities and all.
    alt = _MARP_COMMAND.sub("\u2060", forms.for_any_template(figure.alt).translate(_NO_BRACKETS))
    picture = f"!{_link(f'bg right:40% contain {alt}'.strip(), figure.source)}"
    if footer is None or not figure.legend:
        return _over_legend(picture, figure)
    # The caption gives way first, and then the deck's own footer, since a credit must show whole.
    credit = replace(figure, caption="")
    for own, words in (footer, figure), (footer, credit), ("", credit):
        if theme == "default" or len(f"{own} · ") + _length(words) <= _FOOTER_LINE:
            if not words.legend:
                return picture
            line = " · ".join(filter(None, (own, _legend(words, inert))))
            return f"{picture}\n\n<!-- _footer: {json.dumps(line, ensure_ascii=False)} -->"
    return _over_legend(picture, credit)


def _length(figure: PreparedFigure) -> int:
    return sum(len(text) for text, _ in figure.legend)


def _entry(entry: PreparedEntry, dialect: Dialect) -> str:
    definition = f": {escape(entry.definition)}" if entry.definition else ""
    figure = f"\n\n{_figure(entry.figure, dialect)}" if entry.figure else ""
    return f"**{escape(entry.word)}**{definition}{figure}"

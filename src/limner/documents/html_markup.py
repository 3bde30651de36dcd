"""The HTML that Limner writes: figures, and glossary cards that need no script."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.html_body import article_of, is_aside_from_prose, is_furniture
from limner.documents.html_tree import HEADINGS, Element, Text, parse

if TYPE_CHECKING:
    from limner.documents.plates import Gloss, Phrase, Plate

_NOT_GLOSSED = HEADINGS | {"code", "kbd", "figcaption", "header", "aside", "summary"}


def escape(text: str) -> str:
    """Braces too, since a page may pass through Liquid or Hugo."""
    return html.escape(text).replace("{", "&#123;")


def stylesheet(name: str) -> str:
    return files("limner.documents").joinpath(name).read_text(encoding="utf-8")


def figure(plate: Plate) -> str:
    parts = [escape(plate.caption)] if plate.caption else []
    if plate.credit:
        parts.append(f'<small class="limner-credit">{_linked(plate.credit)}</small>')
    caption = f"<figcaption>{' '.join(parts)}</figcaption>" if parts else ""
    return f'<figure class="limner-figure">{_image(plate)}{caption}</figure>'


def _image(plate: Plate) -> str:
    return (
        f'<img data-limner="{escape(plate.id)}" alt="{escape(plate.alt)}"'
        f' width="{plate.image.width}" height="{plate.image.height}"'
        f' style="max-width: 100%; height: auto" src="{html.escape(plate.source)}" />'
    )


def _linked(phrases: Sequence[Phrase]) -> str:
    return "".join(
        f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)
        for text, url in phrases
    )


def _card(gloss: Gloss) -> str:
    return (
        f'<span class="limner-gloss" role="note">{_image(gloss.plate)}'
        f"<span><b>{escape(gloss.word)}</b> {escape(gloss.definition)}</span>"
        f"<small>{_linked(gloss.plate.credit)}</small></span>"
    )


def with_glossary(
    source: str, glosses: Sequence[Gloss], encodable: Callable[[str], str] = str
) -> str:
    """Hang each card on its word's first use, in place of any cards that are there."""
    source = _without_glossary(source)
    root = parse(source)
    article = article_of(root)
    by_form = {
        form.lower(): gloss for gloss in glosses for form in (*gloss.forms, gloss.word) if form
    }
    longest_first = sorted(by_form, key=len, reverse=True)
    any_form = "|".join(r"\s+".join(map(re.escape, form.split())) for form in longest_first)
    pattern = re.compile(rf"(?<![\w&#])(?:{any_form})(?!\w)", re.IGNORECASE)
    placed: set[str] = set()
    edits: list[splicing.Edit] = []
    for text in _prose(article):
        for found in pattern.finditer(source, text.start, text.end):
            gloss = by_form.get(" ".join(found[0].lower().split()))
            if gloss and gloss.word not in placed:
                placed.add(gloss.word)
                term = f'<span class="limner-term" tabindex="0">{found[0]}'
                edits.append((*found.span(), f"{term}{encodable(_card(gloss))}</span>"))
    head = next(root.find("head"), None)
    at = head.content_end if head else article.content_end
    rules = " ".join(stylesheet("glossary.css").split())
    return splicing.apply(source, [*edits, (at, at, f'<style data-limner="">{rules}</style>')])


def _prose(article: Element) -> Iterator[Text]:
    """The article's text, with that of links last: a tap on a link leaves the page."""

    def skip(element: Element) -> bool:
        return (
            element.tag in _NOT_GLOSSED
            or is_aside_from_prose(element)
            or is_furniture(element, article.size)
        )

    for walk in (article.walk(lambda e: e.tag == "a" or skip(e)), article.walk(skip)):
        yield from (node for node in walk if isinstance(node, Text))


def _without_glossary(source: str) -> str:
    edits: list[splicing.Edit] = []
    for element in parse(source).find("span", "style") if "limner" in source else ():
        if "limner-term" in element.classes:
            edits.append((element.start, element.content_start, ""))
            edits.append((element.content_end, element.end, ""))
        elif "limner-gloss" in element.classes or "data-limner" in element.attrs:
            edits.append((element.start, element.end, ""))
    return splicing.apply(source, edits)

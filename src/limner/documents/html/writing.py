"""The HTML that Limner writes: figures, and glossary cards that need no script."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from limner.documents import splicing
from limner.documents.forms import usual
from limner.documents.glossary import ALT_PREFIX, words_checksum
from limner.documents.html import wordpress
from limner.documents.html.article import (
    article_of,
    is_aside_from_prose,
    is_furniture,
    source_of,
    text_of,
)
from limner.documents.html.tree import HEADINGS, Element, Text, parse
from limner.documents.html.visibility import remove_hidden, style_sheets
from limner.documents.model import Document, Span
from limner.documents.styles import stylesheet

if TYPE_CHECKING:
    from limner.documents.prepared import LinkedText, PreparedEntry, PreparedFigure

_NOT_GLOSSED = HEADINGS | {"code", "kbd", "figcaption", "header", "aside", "summary"}
_GAP = re.compile(r"\S[ \t]*(?>\r\n|\r|\n)[ \t]*[\r\n]")
_CAPTION_SHORTCODE = re.compile(r'\[caption\s[^\[\]]*?\balign="(\w+)"')
# Those that name one picture or its size, or that wait for a script to load it.
_OWN_CLASS = re.compile(
    r"(wp-image|attachment|size|image|fig(ure)?)-?(\d|full|thumb)|.*lazy|limner-"
)


class Classes(NamedTuple):
    figure: str = ""
    image: str = ""
    caption: str = ""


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


def escape(text: str) -> str:
    """Braces and brackets too, since a page may pass through Liquid, Hugo or WordPress."""
    return html.escape(text).replace("{", "&#123;").replace("[", "&#91;").replace("]", "&#93;")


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
        return _image(figure, align)
    opening = f'[caption align="{align}" width="{figure.image.width}"]'
    return f"{opening}{_image(figure)} {linked(figure.legend)}[/caption]"


def figure_html(
    figure: PreparedFigure, classes: Classes | None = None, escape: Callable[[str], str] = escape
) -> str:
    classes = classes or Classes()
    parts = [escape(figure.caption)] if figure.caption else []
    if figure.credit:
        parts.append(f'<small class="limner-credit">{linked(figure.credit, escape)}</small>')
    caption = f"<figcaption{_class(classes.caption)}>{' '.join(parts)}</figcaption>" * bool(parts)
    image = _image(figure, classes.image, escape)
    return f"<figure{_class(f'{classes.figure} limner-figure')}>{image}{caption}</figure>"


def _class(names: str) -> str:
    return f' class="{html.escape(names.strip())}"' if names else ""


def _image(figure: PreparedFigure, classes: str = "", escape: Callable[[str], str] = escape) -> str:
    loading = ' loading="lazy"' if figure.lazy else ""
    return (
        f'<img data-limner="{figure.id}"{_class(classes)} alt="{escape(figure.alt)}"'
        f' width="{figure.image.width}" height="{figure.image.height}"{loading}'
        f' style="max-width: 100%; height: auto" src="{html.escape(figure.source)}" />'
    )


def linked(phrases: Sequence[LinkedText], escape: Callable[[str], str] = escape) -> str:
    return "".join(
        f'<a href="{html.escape(url)}">{escape(text)}</a>' if url else escape(text)
        for text, url in phrases
    )


def _card(entry: PreparedEntry) -> str:
    line = f"<span><b>{escape(entry.word)}</b> {escape(entry.definition)}</span>"
    opening = '<span class="limner-gloss" role="note"'
    if figure := entry.figure:
        return f"{opening}>{_image(figure)}{line}<small>{linked(figure.credit)}</small></span>"
    checksum = words_checksum(f"{entry.word}: {entry.definition}", "")
    return f'{opening} data-limner="{checksum}">{line}</span>'


def with_glossary(
    source: splicing.Source,
    glossary: Sequence[PreparedEntry],
    encodable: Callable[[str], str] = str,
    path: Path | None = None,
) -> splicing.Source:
    """Hang each card on its word's first use, in place of those that nobody has edited."""
    stale, placed = old_cards(source.text)
    source = source.edited((start, end, "") for start, end in stale)
    root = parse(source.text)
    styled = any("data-limner" in style.attrs for style in root.find("style"))
    remove_hidden(root, style_sheets(root, path))
    article = article_of(root)
    by_form = {
        form.lower(): entry for entry in glossary for form in (*entry.forms, entry.word) if form
    }
    longest_first = sorted(by_form, key=len, reverse=True)
    any_form = "|".join(r"\s+".join(map(re.escape, form.split())) for form in longest_first)
    pattern = re.compile(rf"(?<![\w&#])(?:{any_form})(?!\w)", re.IGNORECASE)
    edits: list[splicing.Edit] = []
    for text in _prose(article):
        for found in pattern.finditer(source.text, text.start, text.end):
            entry = by_form.get(" ".join(found[0].lower().split()))
            if entry and entry.word.casefold() not in placed:
                placed.add(entry.word.casefold())
                start, end = found.span()
                edits.append((start, start, '<span class="limner-term" tabindex="0">'))
                edits.append((end, end, f"{encodable(_card(entry))}</span>"))
    head = next(root.find("head"), None)
    at = head.content_end if head else article.content_end
    rules = " ".join(stylesheet("glossary.css").split())
    return source.edited(
        [*edits, (at, at, "" if styled else f'<style data-limner="">{rules}</style>')]
    )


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


def old_cards(source: str) -> tuple[list[Span], set[str]]:
    """The markup of the cards that are as Limner wrote them, and the words of the others."""
    stale: list[Span] = []
    kept = set()
    for term in parse(source).find("span") if "limner-term" in source else ():
        cards = [span for span in term.find("span") if "limner-gloss" in span.classes]
        if "limner-term" not in term.classes or not cards:
            continue
        word = text_of(next(cards[0].find("b"), cards[0]))
        if _is_untouched(cards[0], word, source):
            stale += [(term.start, term.content_start), (cards[0].start, cards[0].end)]
            stale.append((term.content_end, term.end))
        else:
            kept.add(word.casefold())
    return stale, kept


def _is_untouched(card: Element, word: str, source: str) -> bool:
    parts = [node for node in card.walk() if isinstance(node, Element)]
    tags = [part.tag for part in parts]
    if tags == ["span", "span", "b"]:
        marked, line, credit = card, parts[1], ""
    elif tags == ["span", "img", "span", "b", "small"]:
        marked, line, credit = parts[1], parts[2], text_of(parts[4])
    else:
        return False
    definition = text_of(line).removeprefix(word).strip()
    return (
        marked.attrs.get("data-limner", "")[-8:] == words_checksum(f"{word}: {definition}", credit)
        and marked.attrs.get("alt") in (None, ALT_PREFIX + word)
        and not any(isinstance(child, Text) and child.text.strip() for child in card.children)
        and source.find("<!--", card.start, card.end) < 0
    )

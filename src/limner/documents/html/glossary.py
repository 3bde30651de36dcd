"""A glossary in HTML: a card on each word's first use, which needs no script."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from limner.documents import splicing
from limner.documents.glossary import ALT_PREFIX, words_checksum
from limner.documents.html.article import (
    article_of,
    is_aside_from_prose,
    is_furniture,
    text_of,
)
from limner.documents.html.figures import escape, image_html, linked
from limner.documents.html.style_sheets import style_sheets
from limner.documents.html.tree import HEADINGS, Element, Text, parse
from limner.documents.html.visibility import remove_hidden
from limner.documents.model import Span
from limner.documents.styles import stylesheet

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry

_NOT_GLOSSED = HEADINGS | {"code", "kbd", "figcaption", "header", "aside", "summary"}


def _card(entry: PreparedEntry) -> str:
    line = f"<span><b>{escape(entry.word)}</b> {escape(entry.definition)}</span>"
    opening = '<span class="limner-gloss" role="note"'
    if figure := entry.figure:
        return f"{opening}>{image_html(figure)}{line}<small>{linked(figure.credit)}</small></span>"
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

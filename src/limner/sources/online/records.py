"""From what a service says about a picture to a record of plain text and web links."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from html.parser import HTMLParser
from typing import Any

from limner.pictures.credit import web_link
from limner.pictures.fields import merge
from limner.pictures.record import Picture
from limner.pictures.wording import MAX_LENGTH, tidy

# What reading JSON of an unexpected shape raises.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)

LONGEST_NAME = 320  # Of a title, a credit or a list of authors.

_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_INLINE = {"a", "abbr", "b", "bdi", "em", "font", "i", "small", "span", "strong", "sub", "sup", "u"}
_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_MOST_TAGS = 75  # Flickr's own limit.


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden: list[str] = []  # The hidden element, and those of its kind open inside it.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        hides = tag in ("script", "style") or "hidden" in given
        hides = hides or bool(_HIDDEN.search(given.get("style") or ""))
        if tag in self._hidden or (hides and not self._hidden and tag not in _VOID):
            self._hidden.append(tag)
        self.handle_data("" if tag in _INLINE else " ")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hidden:
            self._hidden.pop()
        self.handle_data("" if tag in _INLINE else " ")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(data)


def plain_text(html: object) -> str:
    """What a browser would show, on one line. JSON's null is nothing."""
    text = str(html)[: 2 * MAX_LENGTH] if isinstance(html, str | int | float) else ""
    if "<" in text or "&" in text:
        parser = _VisibleText()
        parser.feed(text)
        parser.close()
        text = "".join(parser.parts)
    return tidy(text)


def link(url: object) -> str:
    if not isinstance(url, str):
        return ""
    return web_link(tidy(f"https:{url}" if url.startswith("//") else url).replace(" ", "%20"))


def record(
    url: object, thumbnail: object, size: tuple[Any, Any], tags: Iterable[object], **said: object
) -> Picture:
    """`said` holds Picture's fields of text, with `licence` and `licence_url`."""
    fields = {name: (link if "url" in name else plain_text)(value) for name, value in said.items()}
    fields["tags"] = "\n".join(list(map(plain_text, tags))[:_MOST_TAGS])
    width, height = (min(max(0, int(side or 0)), 10**6) for side in size)
    return replace(
        merge([fields], is_published=True),
        names=fields.get("names", ""),
        url=link(url),
        thumbnail_url=link(thumbnail),
        width=width,
        height=height,
    )


def records(service: str, parse: Callable[[Any], Picture | None], items: Any) -> list[Picture]:
    """One odd item does not spoil a page. A picture needs a file, and a page to credit."""
    if not isinstance(items, list):
        raise TypeError("not a list of pictures")
    found = []
    for item in items:
        try:
            picture = parse(item)
        except MALFORMED:
            continue
        if picture and picture.url and picture.page_url:
            found.append(replace(picture, service=service))
    return found

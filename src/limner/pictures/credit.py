"""Credits in Creative Commons' form: title, author, source, licence."""

import re
from dataclasses import dataclass

from limner.pictures.licences import licence_in
from limner.pictures.record import Picture
from limner.pictures.wording import shorten, title_for
from limner.services import SERVICES

_TERMS_LENGTH = 200  # Some agencies embed pages of terms.
_LABEL = re.compile(r"^(?:(?:photo|image|picture) )?(?:credits?|attribution)\s*:\s*", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"\x00-\x1f]+", re.IGNORECASE)
_NOTICE_FILLER = re.compile(r"©|\(c\)|\bcopyright\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    url: str = ""  # http(s) only.


def credit(picture: Picture, *, cropped: bool = False) -> list[Span]:
    """The credit as runs of text, some of them links. Empty when nothing is known."""
    line = _LABEL.sub("", picture.credit)
    licence = picture.licence
    page = web_link(picture.page_url)
    if not (line or picture.creator or picture.rights or licence.name or page):
        return []

    spans: list[Span] = []

    def add(separator: str, text: str, url: str = "") -> None:
        if spans:
            spans.append(Span(separator))
        spans.append(Span(text, web_link(url)))

    # The 2.0 licences ask for the title as it was published, even if that is a file's name.
    title = (picture.title or "Untitled") if picture.service else title_for(picture)
    if title and not _says(line, title):
        add("", f"“{title}”", page)
    if picture.creator and not _says(line, picture.creator):
        spans.append(Span(" by " if spans else "By "))
        spans.append(Span(picture.creator, web_link(picture.creator_url)))
    elif picture.service and not (picture.creator or line):
        spans.append(Span(" by an unknown author"))
    if line and not _says(_text(spans), line):
        add(", ", line.removesuffix(".") if licence_in(line).name else line)
    if picture.rights and picture.rights != licence.name and not _repeats(picture, _text(spans)):
        add(", ", picture.rights)
    if page and not any(span.url == page for span in spans):
        add(", ", "source", page)
    if licence.name:
        said = _text(spans)
        named = all(_says(said, part) for part in licence.name.split("; "))
        if not named and licence_in(said).name != licence.name:
            add(", ", shorten(licence.name, _TERMS_LENGTH), licence.url)
        elif url := web_link(licence.url):
            spans = _with_link(spans, licence.name, url)
    if picture.service in SERVICES:
        add(", ", f"via {SERVICES[picture.service].label}")
    if cropped:
        add(", ", "cropped")
    return spans


def credit_text(picture: Picture, *, cropped: bool = False, addresses: bool = False) -> str:
    """The credit as plain text.

    Whatever is published without links needs `addresses`, which spells out those of the source and
    the licence, as open licences ask. An online picture always has them.
    """
    spans = credit(picture, cropped=cropped)
    text = _text([Span(s.url) if s.url and s.text == "source" else s for s in spans])
    links = (picture.page_url, picture.licence.url) if addresses or picture.service else ()
    missing = [url for url in dict.fromkeys(map(web_link, links)) if url not in text]
    return f"{text} ({', '.join(missing)})" if missing else text


def _text(spans: list[Span]) -> str:
    return "".join(span.text for span in spans)


def web_link(url: str) -> str:
    return url if _WEB_ADDRESS.fullmatch(url) else ""


def _says(line: str, part: str) -> bool:
    """Whether the words of `part` stand together in `line`."""
    whole, words = (" ".join(re.findall(r"\w+", text.casefold())) for text in (line, part))
    return f" {words} " in f" {whole} " if words else part in line


def _repeats(picture: Picture, said: str) -> bool:
    """Whether the rights notice adds nothing. A copyright sign is something: CC keeps notices."""
    return _says(said, picture.rights) and (
        bool(_NOTICE_FILLER.search(said)) or not _NOTICE_FILLER.search(picture.rights)
    )


def _with_link(spans: list[Span], name: str, url: str) -> list[Span]:
    """Link a licence where the credit already names it, or else add a link."""
    pattern = re.compile(
        r"\W?".join(re.findall(r"\w+", name[:_TERMS_LENGTH])) + r"\b", re.IGNORECASE
    )
    for index, span in enumerate(spans):
        if not span.url and (match := pattern.search(span.text)):
            before, after = span.text[: match.start()], span.text[match.end() :]
            parts = [Span(before), Span(match[0], url), Span(after)]
            return [*spans[:index], *(part for part in parts if part.text), *spans[index + 1 :]]
    return [*spans, Span(" ("), Span(name, url), Span(")")]

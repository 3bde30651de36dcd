"""Wikimedia Commons: no key needed. It asks who is calling, and has no safe search."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Any

from limner.notices import Notice, Setting
from limner.pictures.record import Picture
from limner.pictures.wording import shorten
from limner.progress import count
from limner.sources.online import wikimedia
from limner.sources.online.failures import Cause, Failure, TemporaryFailure
from limner.sources.online.pacing import Limits
from limner.sources.online.records import LONGEST_NAME, plain_text, record, records
from limner.sources.online.service import Query, Service
from limner.sources.online.transport import AGENT, Reply, Request

_MOST_REQUESTS = 12  # For one phrase, even if a server never stops continuing.
_FIELDS = (
    "ObjectName|ImageDescription|Artist|Attribution|LicenseShortName|LicenseUrl|Restrictions"
    "|Categories|DateTimeOriginal|AuthorCount|DeletionReason|NonFree"
)
_HOUSEKEEPING = re.compile(
    r"^(CC|PD|GFDL|FAL)\b|\b(uploaded|self-published|licen[cs]e|flickr|SDC|wikidata|reviewed)\b"
    r"|^(\w+ )?(files|images|media|pages|photo(graph)?s|pictures) (by|from|with|needing)",
    re.IGNORECASE,
)
_DISPUTED = re.compile(
    r"(^|\|)(deletion requests|candidates for speedy deletion|(possible )?copyright violations"
    r"|media (missing permission|without a (source|licen[cs]e)|uploaded without a licen[cs]e))\b",
    re.IGNORECASE,
)
_LINKED = re.compile(r"""\s*<a [^>]*?href="([^"]+)"[^>]*>[^<]*</a>\s*""")


class Commons(Service):
    home, path = "https://commons.wikimedia.org", "/w/api.php"
    cool_off = wikimedia.COOL_OFF

    @property
    def limits(self) -> Limits:
        return ((10 if wikimedia.agent() == AGENT else 200, 60),)

    @property
    def advice(self) -> Notice | None:
        if wikimedia.agent() != AGENT:
            return None
        fact = "Wikimedia Commons allows 10 requests a minute to callers without a contact."
        return Notice("no-contact", fact, Setting("contact", "your email or web address for 200"))

    def pages(self, phrase: str, n: int) -> Iterator[list[Picture]]:
        query = {
            "action": "query",
            "format": "json",
            "formatversion": 2,
            "generator": "search",
            "gsrnamespace": 6,
            "gsrsearch": f"filetype:bitmap {phrase}",
            "gsrlimit": 20 if n <= 20 else 50,
            "prop": "imageinfo",
            "iiprop": "url|size|mime|extmetadata",
            "iiurlwidth": wikimedia.width_for(self.wanted.min_size),
            "iiextmetadatafilter": _FIELDS,
            "maxlag": 5,
        }
        batch: dict[object, dict[str, Any]] = {}
        onward: dict[str, object] = {}
        for _ in range(_MOST_REQUESTS):
            pages, onward, complete = self.ask(query | onward, parse_reply)
            for page in pages:
                batch[page.get("pageid")] = page | batch.get(page.get("pageid"), {})
            if complete or not onward:
                yield pictures_of(list(batch.values()))
                batch = {}
            if not onward:
                return
        yield pictures_of(list(batch.values()))

    def request(self, query: Query) -> Request:
        return replace(super().request(query), headers={"User-Agent": wikimedia.agent()})

    def check(self, reply: Reply, data: Any) -> None:
        reply.require_success()
        if error := data.get("error"):
            code = str(error.get("code"))
            if re.search("maxlag|ratelimited|readonly|busy|backend|internal", code):
                clause = f"it is busy ({self.quoted(code)})"
                raise TemporaryFailure(Cause.OUT_OF_SERVICE, clause, reply.retry_after)
            said = self.quoted(error.get("info") or code)
            raise Failure(Cause.REFUSED, f"it refused the request ({said})")


def parse_reply(data: Any) -> tuple[list[dict[str, Any]], dict[str, object], bool]:
    """Pages, perhaps partial; what to send for more; and whether these pages are now whole."""
    pages = data.get("query", {}).get("pages", [])
    pages = pages.values() if isinstance(pages, dict) else pages
    onward = dict(data.get("continue", {}))
    if "iistart" in onward:  # A lone hit is the last, and what follows is its earlier uploads.
        onward = {}
    return [page for page in pages if isinstance(page, dict)], onward, "batchcomplete" in data


def pictures_of(pages: list[dict[str, Any]]) -> list[Picture]:
    ranked = sorted(pages, key=lambda page: str(page.get("index", "")).zfill(9))
    return records("commons", _picture, ranked)


def _picture(page: Any) -> Picture | None:
    info = page["imageinfo"][0]
    said = {name: field["value"] for name, field in info["extmetadata"].items()}
    if not _is_free(said):
        return None
    # An original may be a TIFF of 150 MB, so a scaled copy stands for it.
    url, size = info.get("thumburl") or info["url"], (info.get("width"), info.get("height"))
    if info.get("thumbwidth") and int(info["thumbwidth"]) < int(size[0] or 10**6):
        size = info["thumbwidth"], info.get("thumbheight")
    artist = _LINKED.fullmatch(str(said.get("Artist")))
    restrictions = plain_text(said.get("Restrictions")).replace("|", ", ")
    return record(
        url,
        re.sub(r"(?<=[/-])\d+px-(?=[^/]*$)", f"{wikimedia.THUMBNAIL}px-", url, count=1),
        size,
        (c for c in str(said.get("Categories", "")).split("|") if not _HOUSEKEEPING.search(c)),
        title=plain_text(said.get("ObjectName")) or re.sub(r"^File:|\.\w+$", "", page["title"]),
        caption=said.get("ImageDescription"),
        creator=_authors(said),
        creator_url=plain_text(artist[1]) if artist else "",
        credit=said.get("Attribution"),
        rights=f"other rights may apply ({restrictions})" if restrictions else "",
        page_url=info["descriptionurl"],
        licence=said["LicenseShortName"],
        licence_url=said.get("LicenseUrl"),
        taken=said.get("DateTimeOriginal"),
    )


def _is_free(said: dict[str, Any]) -> bool:
    return not (
        "DeletionReason" in said
        or str(said.get("NonFree", "")).strip().lower() not in ("", "0", "false", "no")
        or _DISPUTED.search(str(said.get("Categories")))
        or said.get("LicenseShortName") == "Attribution"  # An uploader's own terms, not CC BY.
    )


def _authors(said: dict[str, Any]) -> object:
    """Of a work with several, the API names the first and counts the rest. Its page names all."""
    if (others := int(said.get("AuthorCount") or 1) - 1) < 1:
        return said.get("Artist")
    first = shorten(plain_text(said.get("Artist")), LONGEST_NAME - 30) or "an unknown author"
    return escape(f"{first} and {count(others, 'other author')}")

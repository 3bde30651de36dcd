"""Wikimedia Commons: no key needed. It asks who is calling, and has no safe search."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from limner import settings
from limner.pictures.record import Picture
from limner.sources.online.failures import Failure, Passing
from limner.sources.online.pacing import Limits
from limner.sources.online.records import plain_text, record, records
from limner.sources.online.service import Query, Service
from limner.sources.online.transport import AGENT, Reply, Request

_WIDTHS = (1280, 1920, 3840)  # It makes copies only in certain widths.
_THUMBNAIL = 330
_MOST_REQUESTS = 12  # For one phrase, even if a server never stops continuing.
_FIELDS = (
    "ObjectName|ImageDescription|Artist|Attribution|LicenseShortName|LicenseUrl|Restrictions"
    "|Categories|DateTimeOriginal"
)
_HOUSEKEEPING = re.compile(
    r"^(CC|PD|GFDL|FAL)\b|\b(uploaded|self-published|licen[cs]e|flickr|SDC|wikidata|reviewed)\b"
    r"|^(\w+ )?(files|images|media|pages|photo(graph)?s|pictures) (by|from|with|needing)",
    re.IGNORECASE,
)
_LINKED = re.compile(r"""\s*<a [^>]*?href="([^"]+)"[^>]*>[^<]*</a>\s*""")


def agent() -> str:
    """Wikimedia counts requests by the contact, so it must be the operator's own."""
    contact = " ".join((settings.setting("contact") or "").split())
    return f"{AGENT} ({quote(contact, safe=' @:/;,+=?&%', errors='replace')})" if contact else AGENT


class Commons(Service):
    name, home, path = "commons", "https://commons.wikimedia.org", "/w/api.php"
    cool_off = 5

    @property
    def limits(self) -> Limits:
        return ((10 if agent() == AGENT else 200, 60),)

    @property
    def advice(self) -> str:
        if agent() != AGENT:
            return ""
        return (
            "Wikimedia Commons allows 10 requests a minute to callers without a contact. "
            "Set LIMNER_CONTACT to your email or web address for 200."
        )

    def pages(self, phrase: str, n: int) -> Iterator[list[Picture]]:
        # A panorama's short side is a small share of its width.
        width = next((w for w in _WIDTHS if w >= 2 * self.wanted.min_size), _WIDTHS[-1])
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
            "iiurlwidth": width,
            "iiextmetadatafilter": _FIELDS,
            "maxlag": 5,
        }
        batch: dict[object, dict[str, Any]] = {}
        onward: dict[str, object] = {}
        for _ in range(_MOST_REQUESTS):
            pages, onward, complete = self.ask(query | onward, parse_reply)
            for page in pages:
                batch.setdefault(page.get("pageid"), {}).update(page)
            if complete or not onward:
                yield pictures_of(list(batch.values()))
                batch = {}
            if not onward:
                return
        yield pictures_of(list(batch.values()))

    def request(self, query: Query) -> Request:
        return replace(super().request(query), headers={"User-Agent": agent()})

    def check(self, reply: Reply, data: Any) -> None:
        reply.require_success()
        if error := data.get("error"):
            code = str(error.get("code"))
            if re.search("maxlag|ratelimited|readonly|busy|backend|internal", code):
                raise Passing(f"it is busy ({self.quoted(code)})", reply.retry_after)
            raise Failure(f"it refused the request ({self.quoted(error.get('info') or code)})")


def parse_reply(data: Any) -> tuple[list[dict[str, Any]], dict[str, object], bool]:
    """Pages, perhaps partial; what to send for more; and whether these pages are now whole."""
    pages = data.get("query", {}).get("pages", [])
    pages = pages.values() if isinstance(pages, dict) else pages
    whole = "batchcomplete" in data
    return [page for page in pages if isinstance(page, dict)], dict(data.get("continue", {})), whole


def pictures_of(pages: list[dict[str, Any]]) -> list[Picture]:
    ranked = sorted(pages, key=lambda page: str(page.get("index", "")).zfill(9))
    return records("commons", _picture, ranked)


def _picture(page: Any) -> Picture | None:
    info = page["imageinfo"][0]
    said = {name: field["value"] for name, field in info["extmetadata"].items()}
    if said.get("LicenseShortName") == "Attribution":  # An uploader's own terms, and not CC BY.
        return None
    # An original may be a TIFF of 150 MB, so a scaled copy stands for it.
    url, size = info.get("thumburl") or info["url"], (info.get("width"), info.get("height"))
    if info.get("thumbwidth") and int(info["thumbwidth"]) < int(size[0] or 10**6):
        size = info["thumbwidth"], info.get("thumbheight")
    artist = _LINKED.fullmatch(str(said.get("Artist")))
    restrictions = plain_text(said.get("Restrictions")).replace("|", ", ")
    return record(
        url,
        re.sub(r"(?<=[/-])\d+px-(?=[^/]*$)", f"{_THUMBNAIL}px-", url, count=1),
        size,
        (c for c in str(said.get("Categories", "")).split("|") if not _HOUSEKEEPING.search(c)),
        title=plain_text(said.get("ObjectName")) or re.sub(r"^File:|\.\w+$", "", page["title"]),
        caption=said.get("ImageDescription"),
        creator=said.get("Artist"),
        creator_url=plain_text(artist[1]) if artist else "",
        credit=said.get("Attribution"),
        rights=f"other rights may apply ({restrictions})" if restrictions else "",
        page_url=info["descriptionurl"],
        licence=said["LicenseShortName"],
        licence_url=said.get("LicenseUrl"),
        taken=said.get("DateTimeOriginal"),
    )

"""Flickr, with the user's own key. It alone has groups and related tags."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from limner.errors import LimnerError
from limner.notices import Setting
from limner.pictures.licences import parse_licence
from limner.pictures.record import Picture
from limner.sources.online.cache import HOUR
from limner.sources.online.deadline import Deadline
from limner.sources.online.failures import Cause, Failure, TemporaryFailure
from limner.sources.online.pacing import Limits
from limner.sources.online.records import plain_text, record, records
from limner.sources.online.screening import is_unsafe
from limner.sources.online.service import Query, Service, Wanted
from limner.sources.online.transport import Reply, Request

LICENCES = {
    1: "CC BY-NC-SA 2.0",
    2: "CC BY-NC 2.0",
    3: "CC BY-NC-ND 2.0",
    4: "CC BY 2.0",
    5: "CC BY-SA 2.0",
    6: "CC BY-ND 2.0",
    7: "No known copyright restrictions",
    8: "United States government work",
    9: "CC0",
    10: "Public Domain Mark",
    11: "CC BY 4.0",
    12: "CC BY-SA 4.0",
    13: "CC BY-ND 4.0",
    14: "CC BY-NC 4.0",
    15: "CC BY-NC-SA 4.0",
    16: "CC BY-NC-ND 4.0",
}
DEPTH = 4000  # Beyond this many results it repeats itself.
_DEEDS = {7: "https://www.flickr.com/commons/usage/", 8: "https://www.usa.gov/government-copyright"}
_EXTRAS = "description,license,owner_name,tags,date_taken,url_s,url_m,url_z,url_c,url_l"
_NOTHING_THERE = (1, 2, 112)  # An unknown tag or group, a closed group, a method that is withdrawn.
_LINK = re.compile(r"(https?://|www\.)\S+")

# The client's debug log has each reply's headers, and a redirect's would repeat the key.
logging.getLogger("httpcore2.http11").addFilter(lambda line: "api_key=" not in line.getMessage())


class Flickr(Service):
    home, path = "https://api.flickr.com", "/services/rest/"
    groups = 4

    def __init__(self, name: str, wanted: Wanted, deadline: Deadline) -> None:
        super().__init__(name, wanted, deadline)
        self._key = self.secret(self.info.key)
        if not self._key:
            fact = "Flickr needs your own API key. Openverse has many of its pictures without one."
            raise LimnerError(fact, Setting(self.info.key, "your key"))

    @property
    def limits(self) -> Limits:
        return ((3600, HOUR),)

    def pages(self, phrase: str, n: int) -> Iterator[list[Picture]]:
        return self._photos({"text": phrase}, n)

    def samples(self, word: str, n: int) -> Iterator[list[Picture]]:
        """Word2Image's heuristic for diversity: draw from several groups, and from all."""
        tagged = {"tags": _tag(word)}
        everywhere = self._photos(tagged, 2 * n)
        first = next(everywhere)
        yield first
        for group, name in self._call("groups.search", {"text": word}, parse_groups)[: self.groups]:
            pool = next(self._photos(tagged | {"group_id": group}, n // self.groups))
            yield [replace(picture, group=name) for picture in pool]
        yield from everywhere
        yield from self.pages(word, n)

    def related(self, word: str) -> list[str]:
        return self._call("tags.getRelated", {"tag": _tag(word)}, parse_related)

    def _photos(self, what: Query, n: int) -> Iterator[list[Picture]]:
        wanted, size = self.wanted, min(max(n, 20), 500)
        licences = [
            str(number)
            for number, name in LICENCES.items()
            if (parse_licence(name).commercial or not wanted.commercial)
            and (parse_licence(name).modifiable or not wanted.modifiable)
        ]
        query = {
            **what,
            "license": ",".join(licences),
            "sort": "relevance",
            "safe_search": 1,
            "media": "photos",
            "extras": _EXTRAS,
            "per_page": size,
        }
        for page in range(1, DEPTH // size + 1):
            pictures, last = self._call("photos.search", query | {"page": page}, parse_photos)
            yield pictures
            if page >= last:
                return

    def _call[Parsed](self, method: str, query: Query, parse: Callable[[Any], Parsed]) -> Parsed:
        common = {"method": f"flickr.{method}", "format": "json", "nojsoncallback": 1}
        return self.ask({**common, **query}, parse)

    def request(self, query: Query) -> Request:
        key = self._key.encode(errors="replace")
        return replace(super().request({**query, "api_key": key}), secret=True)

    def check(self, reply: Reply, data: Any) -> None:
        reply.require_success()
        if data.get("stat") != "fail":
            return
        code, message = int(data.get("code", 0)), self.quoted(data.get("message"))
        if code == 100:
            remedy = Setting(self.info.key, "a valid key")
            raise Failure(Cause.REFUSED, "it did not accept your key", remedy)
        if code in (10, 105) or "not currently available" in message:
            raise TemporaryFailure(Cause.OUT_OF_SERVICE, "it is out of service")
        if code not in _NOTHING_THERE:
            raise Failure(Cause.REFUSED, f"it refused the request ({message})")


def _tag(word: str) -> str:
    return "".join(word.lower().replace("'", "").split())  # As Flickr squashes its tags.


def parse_photos(data: Any) -> tuple[list[Picture], int]:
    """The pictures, and the number of the last page."""
    if data.get("stat") == "fail":
        return [], 0
    return records("flickr", _picture, data["photos"]["photo"]), int(data["photos"]["pages"])


def parse_groups(data: Any) -> list[tuple[str, str]]:
    """The ids and names of groups that suit all ages and have photos, best first."""
    return [
        (str(group["nsid"]), plain_text(group["name"]))
        for group in data.get("groups", {}).get("group", ())
        if not int(group.get("eighteenplus") or 0)
        and int(group.get("pool_count", 1))
        and not is_unsafe(plain_text(group["name"]))
    ]


def parse_related(data: Any) -> list[str]:
    return [plain_text(tag["_content"]) for tag in data.get("tags", {}).get("tag", ())]


def _picture(photo: Any) -> Picture:
    size = next((size for size in "lczm" if photo.get(f"url_{size}")), "")
    stem = "https://live.staticflickr.com/{server}/{id}_{secret}".format_map(
        defaultdict(str, photo)
    )
    owner = f"https://www.flickr.com/photos/{quote(photo['owner'], safe='@')}"
    description = plain_text((photo.get("description") or {}).get("_content"))
    return record(
        photo[f"url_{size}"] if size else f"{stem}.jpg",
        photo.get("url_s") or photo.get("url_m") or ("" if size else f"{stem}_m.jpg"),
        (photo.get(f"width_{size}"), photo.get(f"height_{size}")),
        str(photo.get("tags") or "").split(),
        title=photo.get("title"),
        names=_LINK.sub("", description),  # Too often an advertisement to print as a caption.
        creator=photo.get("ownername") or photo["owner"],
        creator_url=owner,
        page_url=f"{owner}/{quote(str(photo['id']))}",
        licence=LICENCES.get(int(photo.get("license", 0))),
        licence_url=_DEEDS.get(int(photo.get("license", 0))),
        taken="" if int(photo.get("datetakenunknown") or 0) else photo.get("datetaken"),
    )

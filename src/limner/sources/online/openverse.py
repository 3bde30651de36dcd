"""Openverse: no key needed. Credentials raise its limits."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any
from urllib.parse import urlencode

from limner.errors import LimnerError
from limner.notices import Setting
from limner.pictures.record import Picture
from limner.sources.online import wikimedia
from limner.sources.online.cache import DAY, HOUR
from limner.sources.online.deadline import Deadline
from limner.sources.online.failures import Cause, Failure, TemporaryFailure
from limner.sources.online.pacing import Limits
from limner.sources.online.records import MALFORMED, record, records
from limner.sources.online.service import LARGEST_REPLY, Query, Service, Wanted
from limner.sources.online.transport import Reply, Request, send

DEPTH = 240  # It answers 401 beyond this many results.
_SURE_TAG = 0.9  # The least accuracy of a machine's tag.
_THROTTLED = re.compile(r"available in (\d{1,6}) second")

_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}  # In memory only, with their expiry.
_token_lock = Lock()


class Openverse(Service):
    home, path = "https://api.openverse.org", "/v1/images/"

    def __init__(self, name: str, wanted: Wanted, deadline: Deadline) -> None:
        super().__init__(name, wanted, deadline)
        self._root = re.sub(r"(/v1(/images)?)?/*$", "", self.url)
        self.url = self._root + self.path
        self._client = self.secret("openverse_client_id"), self.secret("openverse_client_secret")
        self._registered = all(self._client)
        if any(self._client) and not self._registered:
            missing = "openverse_client_secret" if self._client[0] else "openverse_client_id"
            fact = "Openverse needs both a client id and a secret, or neither."
            raise LimnerError(fact, Setting(missing, "the one that it gave you"))

    @property
    def limits(self) -> Limits:
        return ((100, 60), (10_000, DAY)) if self._registered else ((20, 60), (200, DAY))

    def pages(self, phrase: str, n: int) -> Iterator[list[Picture]]:
        size = 50 if self._registered else 20
        uses = ["commercial"] * self.wanted.commercial + ["modification"] * self.wanted.modifiable
        # Safe search is on unless `mature` is sent: any value, even "false", turns it off.
        query: dict[str, object] = {"q": phrase, "page_size": size}
        query |= {"license_type": ",".join(uses)} if uses else {}
        parse = partial(parse_page, min_size=self.wanted.min_size)
        for page in range(1, DEPTH // size + 1):
            pictures, last = self.ask(query | {"page": page}, parse)
            yield pictures
            if page >= last:
                return

    def request(self, query: Query) -> Request:
        request = super().request(query)
        if not self._registered:
            return request
        return replace(request, headers={"Authorization": f"Bearer {self._token()}"}, secret=True)

    def check(self, reply: Reply, data: Any) -> None:
        for name, value in reply.headers.items():
            scope = name.lower().partition("x-ratelimit-available-")[2]
            if value.strip() == "0" and scope.endswith(("burst", "sustained")):
                self.pace.pause(60 if scope.endswith("burst") else HOUR)
                if scope.endswith("sustained"):
                    break
        detail = self.quoted(data.get("detail")) if isinstance(data, dict) else ""
        if reply.status == 429 and not reply.retry_after and (wait := _THROTTLED.search(detail)):
            clause = "it allows no more requests for now"
            raise TemporaryFailure(Cause.RATE_LIMITED, clause, int(wait[1]))
        if reply.status == 401 and self._registered and "page" not in detail:
            _tokens.pop((self._root, *self._client), None)
            raise TemporaryFailure(Cause.REFUSED, "it did not accept your credentials")
        if reply.status in (400, 401, 403) and detail:
            raise Failure(Cause.REFUSED, f"it refused the request ({detail})")
        reply.require_success()

    def _token(self) -> str:
        account = (self._root, *self._client)
        with _token_lock:
            token, expiry = _tokens.get(account, ("", 0))
            if time.time() >= expiry:
                token, _ = _tokens[account] = self._new_token()
        if token not in self._secrets:
            self._secrets.append(token)
        return token

    def _new_token(self) -> tuple[str, float]:
        form = dict(zip(("client_id", "client_secret"), self._client, strict=True))
        reply = send(
            Request(
                f"{self._root}/v1/auth_tokens/token/",
                LARGEST_REPLY,
                {"Content-Type": "application/x-www-form-urlencoded"},
                urlencode(form | {"grant_type": "client_credentials"}, errors="replace").encode(),
            ),
            self.deadline,
        )
        if reply.status in (400, 401):
            raise Failure(Cause.REFUSED, "it did not accept your client id and secret")
        reply.require_success()
        try:
            data = json.loads(reply.body)
            return str(data["access_token"]), time.time() + float(data["expires_in"]) - 60
        except MALFORMED:
            raise TemporaryFailure(Cause.BAD_REPLY, "its reply could not be read") from None


def parse_page(data: Any, min_size: int = 0) -> tuple[list[Picture], int]:
    """The pictures, and the number of the last page."""
    parse = partial(_picture, width=wikimedia.width_for(min_size))
    return records("openverse", parse, data["results"]), int(data.get("page_count") or 0)


def _picture(item: Any, width: int) -> Picture | None:
    if item.get("mature") or item.get("unstable__sensitivity"):
        return None
    code, version = item.get("license") or "", item.get("license_version") or ""
    size = int(item.get("width") or 0), int(item.get("height") or 0)
    url, size = wikimedia.scaled(item["url"], size, width)
    return record(
        url,
        item.get("thumbnail"),
        size,
        (t["name"] for t in item.get("tags") or () if (t.get("accuracy") or 1) >= _SURE_TAG),
        title=item.get("title"),
        creator=item.get("creator"),
        creator_url=item.get("creator_url"),
        page_url=item.get("foreign_landing_url"),
        licence=f"CC {code} {version}" if code.startswith("by") else code,
        licence_url=item.get("license_url"),
    )

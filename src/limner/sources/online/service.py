"""What the services share: cached, paced and retried calls to an API that answers in JSON."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar
from urllib.parse import urlencode

from limner import settings
from limner.notices import Notice
from limner.pictures.record import Picture
from limner.services import SERVICES
from limner.sources.online import cache
from limner.sources.online.addresses import configured_url
from limner.sources.online.deadline import Deadline
from limner.sources.online.failures import Cause, Failure, TemporaryFailure, try_later
from limner.sources.online.pacing import Limits, Pace
from limner.sources.online.records import MALFORMED, plain_text
from limner.sources.online.transport import LONGEST_WAIT, Reply, Request, send, with_retries

Query = Mapping[str, object]

LARGEST_REPLY = 8 * 2**20
_TRIES = 3
_SHORTEST_SECRET = 6  # Less is a placeholder, and striking it out would garble the reply.


@dataclass(frozen=True)
class Wanted:
    """What a service should leave out itself, so that no page is spent on it."""

    commercial: bool = True
    modifiable: bool = False
    min_size: int = 0


class Service(ABC):
    """One job's client. After a failure it answers only from the cache."""

    home: ClassVar[str]
    path: ClassVar[str]  # Of the API, for a base URL that has none.
    cool_off: ClassVar[float] = 0  # Seconds to wait after a 429 that names none.
    groups: ClassVar[int] = 0  # How many of its groups `samples` draws from, a page each.

    def __init__(self, name: str, wanted: Wanted, deadline: Deadline) -> None:
        self.info, self.wanted, self.deadline = SERVICES[name], wanted, deadline
        self._configured = configured_url(name)
        base = str(self._configured or self.home)
        has_path = self._configured and self._configured.path.strip("/")
        self.url = base if has_path else base.rstrip("/") + self.path
        self._secrets: list[str] = []
        self._failure: Failure | None = None

    @abstractmethod
    def pages(self, phrase: str, n: int) -> Iterator[list[Picture]]:
        """The results, best first, a request at a time. `n` is about how many will be read."""

    def samples(self, word: str, n: int) -> Iterator[list[Picture]]:
        """Candidates for explaining a word, from as many quarters as the service can tell apart."""
        return self.pages(word, n)

    def related(self, word: str) -> list[str]:
        return []

    @property
    @abstractmethod
    def limits(self) -> Limits:
        """As published for the public service."""

    @property
    def advice(self) -> Notice | None:
        """What the user could set to be served better."""
        return None

    @property
    def pace(self) -> Pace:
        # A server that the user configured has limits of its own, and says so in its replies.
        limits = () if self._configured else self.limits
        return Pace(self.info.label, f"{self.url} {self.limits}", limits, self.cool_off)

    def request(self, query: Query) -> Request:
        return Request(f"{self.url}?{urlencode(query)}", LARGEST_REPLY)

    def check(self, reply: Reply, data: Any) -> None:
        """Raise the failure that a reply reports. `data` is its JSON, or None."""
        reply.require_success()

    def secret(self, name: str) -> str:
        """A setting that is struck out of every message and cached reply."""
        if value := (settings.setting(name) or "").strip():
            self._secrets.append(value)
        return value

    def quoted(self, message: object) -> str:
        """A service's own words, fit to show."""
        return self._without_secrets(plain_text(message))[:160].rstrip(".")

    def ask[Parsed](self, query: Query, parse: Callable[[Any], Parsed]) -> Parsed:
        path = cache.path_for("replies", f"{self.url}?{urlencode(query)}")
        if (kept := cache.read(path, cache.DAY)) is not None:
            with suppress(*MALFORMED):
                return parse(json.loads(kept))
        if self._failure:
            raise self._failure
        try:
            data, parsed = with_retries(lambda: self._attempt(query, parse), _TRIES, self.deadline)
        except Failure as problem:
            self._failure = problem
            if isinstance(problem, TemporaryFailure) and problem.wait > LONGEST_WAIT:
                self._failure = try_later(problem.cause, str(problem), problem.wait)
            raise self._failure from None
        cache.remember(path, json.dumps(data).encode())
        return parsed

    def _attempt[Parsed](self, query: Query, parse: Callable[[Any], Parsed]) -> tuple[Any, Parsed]:
        with self.pace.turn(self.deadline):
            reply = send(self.request(query), self.deadline)
            try:
                data = json.loads(self._without_secrets(reply.body.decode(errors="replace")))
            except ValueError, RecursionError:
                data = None
            try:
                self.check(reply, data)
                return data, parse(data)
            except MALFORMED:
                raise TemporaryFailure(Cause.BAD_REPLY, "its reply could not be read") from None

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return text

"""What the services share: cached, paced and retried calls to an API that answers in JSON."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlencode

from limner import settings
from limner.pictures.credit import SERVICES
from limner.pictures.record import Picture
from limner.sources.online import cache
from limner.sources.online.addresses import configured_url
from limner.sources.online.failures import Failure, Passing
from limner.sources.online.pacing import Limits, Pace, later
from limner.sources.online.records import MALFORMED, plain_text
from limner.sources.online.transport import LONGEST_WAIT, Reply, Request, send, with_retries

Parsed = TypeVar("Parsed")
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

    name: ClassVar[str]
    home: ClassVar[str]
    path: ClassVar[str]  # Of the API, for a base URL that has none.
    cool_off: ClassVar[float] = 0  # Seconds to wait after a 429 that names none.

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted
        self.title = SERVICES[self.name]
        self._configured = configured_url(self.name)
        base = self._configured.url if self._configured else self.home
        has_path = self._configured and (self._configured.path or "").strip("/")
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
    def advice(self) -> str:
        """What the user could set to be served better."""
        return ""

    @property
    def pace(self) -> Pace:
        # A server that the user configured has limits of its own, and says so in its replies.
        limits = () if self._configured else self.limits
        return Pace(self.title, f"{self.url} {self.limits}", limits)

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

    def ask(self, query: Query, parse: Callable[[Any], Parsed]) -> Parsed:
        path = cache.path_for("replies", f"{self.url}?{urlencode(query)}")
        if (kept := cache.read(path, cache.DAY)) is not None:
            with suppress(*MALFORMED):
                return parse(json.loads(kept))
        if self._failure:
            raise self._failure
        try:
            data, parsed = with_retries(lambda: self._attempt(query, parse), _TRIES)
        except Failure as problem:
            wait = problem.wait if isinstance(problem, Passing) else 0
            self._failure = Failure(later(str(problem), wait)) if wait > LONGEST_WAIT else problem
            raise self._failure from None
        cache.remember(path, json.dumps(data).encode())
        return parsed

    def _attempt(self, query: Query, parse: Callable[[Any], Parsed]) -> tuple[Any, Parsed]:
        self.pace.wait_for_turn()
        reply = send(self.request(query))
        try:
            data = json.loads(self._without_secrets(reply.body.decode(errors="replace")))
        except (ValueError, RecursionError):
            data = None
        try:
            self.check(reply, data)
            return data, parse(data)
        except Passing as problem:
            problem.wait = problem.wait or (self.cool_off if reply.status == 429 else 0)
            if problem.wait:
                self.pace.pause(problem.wait)
            raise
        except MALFORMED:
            raise Passing("its reply could not be read") from None

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return text

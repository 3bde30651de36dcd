"""Keeping to a server's limits: those it publishes, and the pauses that it asks for."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

from pyrate_limiter import InMemoryBucket, Rate, RateItem

from limner.progress import log
from limner.sources.online import cache as disk
from limner.sources.online.deadline import Deadline
from limner.sources.online.failures import Cause, TemporaryFailure, try_later

Limits = tuple[tuple[int, int], ...]  # Requests, and the seconds that they may take.

PATIENCE = 65  # Seconds: a minute's limit is waited out, and a day's is not.
_lock = Lock()


class Pace:
    """Threads share the count of requests. Processes also share a pause, through the cache."""

    def __init__(self, title: str, account: str, limits: Limits = (), cool_off: float = 0) -> None:
        self._title, self._account, self._limits = title, account, limits
        self._cool_off = cool_off  # Seconds to pause after a 429 that names none.
        self._pause = disk.path_for("marks", account)

    def pause(self, seconds: float) -> None:
        if seconds > self._paused():
            disk.remember(self._pause, str(time.time() + seconds).encode())

    @contextmanager
    def turn(self, deadline: Deadline) -> Iterator[None]:
        """Waits for a request's turn. A pause that its failure asks for holds for all others."""
        self._wait(deadline)
        try:
            yield
        except TemporaryFailure as failure:
            self.pause(failure.wait or self._cool_off * (failure.cause is Cause.RATE_LIMITED))
            raise

    def _wait(self, deadline: Deadline) -> None:
        """A published limit is no fault of the server's, so its wait costs the job no time."""
        while seconds := (paused := self._paused()) or self._take_turn():
            if seconds > (min(deadline.left, PATIENCE) if paused else PATIENCE):
                clause = f"{self._title} allows no more requests for now"
                raise try_later(Cause.RATE_LIMITED, clause, seconds)
            if seconds > 3:
                log.info("Waiting %.0f s, to keep to the limits of %s.", seconds, self._title)
            (deadline.sleep if paused else time.sleep)(seconds)

    def _paused(self) -> float:
        try:
            return max(0, float(disk.read(self._pause, disk.DAY) or 0) - time.time())
        except ValueError:
            return 0

    def _take_turn(self) -> float:
        """Zero, or else the seconds until there is a turn."""
        if not self._limits:
            return 0
        with _lock:
            bucket = _bucket(self._account, self._limits)
            request = RateItem(self._account, int(time.monotonic() * 1000))
            bucket.leak(request.timestamp)
            if bucket.put(request):
                return 0
            wait = bucket.waiting(request)
        assert isinstance(wait, int)
        return max(wait, 1) / 1000


@cache
def _bucket(account: str, limits: Limits) -> InMemoryBucket:
    return InMemoryBucket([Rate(requests, seconds * 1000) for requests, seconds in limits])

"""Keeping to a service's limits: those it publishes, and the pauses that it asks for."""

import time
from functools import cache
from threading import Lock

from pyrate_limiter import InMemoryBucket, Rate, RateItem

from limner.progress import log
from limner.sources.online import cache as disk
from limner.sources.online.failures import Failure

Limits = tuple[tuple[int, int], ...]  # Requests, and the seconds that they may take.

PATIENCE = 65  # Seconds: a minute's limit is waited out, and a day's is not.
_lock = Lock()


class Pace:
    """Threads share the count of requests. Processes also share a pause, through the cache."""

    def __init__(self, title: str, account: str, limits: Limits) -> None:
        self._title, self._account, self._limits = title, account, limits
        self._pause = disk.path_for("marks", account)

    def pause(self, seconds: float) -> None:
        disk.remember(self._pause, str(time.time() + seconds).encode())

    def wait_for_turn(self) -> None:
        while (seconds := self._paused() or self._take_turn()) > 0:
            if seconds > PATIENCE:
                raise Failure(later("its limit on requests is reached", seconds))
            if seconds > 3:
                log.info("Waiting %.0f s, to keep to the limits of %s.", seconds, self._title)
            time.sleep(seconds)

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


def later(cause: str, seconds: float) -> str:
    return f"{cause}; try again in {max(1, round(seconds / 60))} min"


@cache
def _bucket(account: str, limits: Limits) -> InMemoryBucket:
    return InMemoryBucket([Rate(requests, seconds * 1000) for requests, seconds in limits])

"""How long one job may wait for the network, and which hosts it no longer waits for."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from limner import settings
from limner.errors import LimnerError
from limner.notices import Notice, Setting
from limner.sources.online.failures import Cause, Failure

LONGER_TIMEOUT = Setting("timeout", "more seconds, if the connection is slow")
TIMEOUTS_IN_A_JOB = 4
_ANSWERS_TO_DOUBLE = 30  # Each answer earns a little time, since a large job needs many.
# A host is given up on after so many pictures in a row.
_MOST_IN_A_ROW = {
    Cause.TOO_SLOW: 2,
    Cause.UNREACHABLE: 3,
    Cause.OUT_OF_SERVICE: 3,
    Cause.RATE_LIMITED: 3,
}


def request_timeout() -> float:
    text = (settings.setting("timeout") or "15").strip()
    if not re.fullmatch(r"\d{1,4}(\.\d+)?", text) or not float(text):
        raise LimnerError(f"The timeout {text!r} is not valid.", Setting("timeout", "some seconds"))
    return float(text)


class Deadline:
    """One job's time for waiting, which all its threads share.

    The clock runs only while some thread waits, so ranking and looking at pictures cost nothing.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = TIMEOUTS_IN_A_JOB * request_timeout() if seconds is None else seconds
        self._left, self._as_of, self._waiting = self._seconds, 0.0, 0
        self._in_a_row: Counter[tuple[str, str]] = Counter()
        self._given_up: dict[tuple[str, str], Failure] = {}
        self._ran_out = False
        self._lock = RLock()

    @property
    def left(self) -> float:
        with self._lock:
            now = time.monotonic()
            self._left -= now - self._as_of if self._waiting else 0
            self._as_of = now
            return max(0, self._left)

    @property
    def notes(self) -> list[Notice]:
        """A sentence for each host that was given up on, and one if time ran out."""
        with self._lock:
            hosts = {host: failure for (host, _), failure in self._given_up.items()}
        notes = [why.explaining(f"Gave up on pictures from {host}") for host, why in hosts.items()]
        if self._ran_out:
            notes.append(self.expired().explaining("Some online pictures were not fetched"))
        return notes

    def expired(self) -> Failure:
        self._ran_out = True
        clause = "the time to wait for online sources ran out"
        return Failure(Cause.OUT_OF_TIME, clause, LONGER_TIMEOUT)

    @contextmanager
    def waiting(self) -> Iterator[float]:
        """Runs the clock, and gives the seconds that are left."""
        with self._lock:
            if not (left := self.left):
                raise self.expired()
            self._waiting += 1
        try:
            yield left
        finally:
            with self._lock:
                self._left = self.left
                self._waiting -= 1

    def sleep(self, seconds: float) -> None:
        with self.waiting() as left:
            time.sleep(min(seconds, left))

    def answered(self) -> None:
        with self._lock:
            self._left += self._seconds / _ANSWERS_TO_DOUBLE

    @contextmanager
    def fetching_from(self, host: str, kind: str) -> Iterator[None]:
        """Fails at once for a host that keeps hanging, or keeps failing for this kind of file.

        Kinds are apart because a host whose thumbnails are broken may still serve whole pictures.
        """
        keys = (host, ""), (host, kind)
        for key in keys:
            if known := self._given_up.get(key):
                raise Failure(known.cause, str(known), known.remedy)
        try:
            yield
        except Failure as failure:
            if most := _MOST_IN_A_ROW.get(failure.cause):
                key = keys[failure.cause is not Cause.TOO_SLOW]
                with self._lock:
                    self._in_a_row[key] += 1
                    if self._in_a_row[key] >= most:
                        self._given_up[key] = failure
            raise
        with self._lock:
            for key in keys:
                del self._in_a_row[key]

"""Progress bars and questions, on standard error. Notices go to the `limner` logger."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from limner.notices import Notice

log = logging.getLogger("limner")

# Told (task, done, total) in place of a bar, by programs that show progress their own way.
watcher: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)
Answer = bool | Literal["not now"] | None  # None if nobody is there.
# Puts a question to the user, for interfaces that can.
asker: ContextVar[Callable[[Notice], Answer]] = ContextVar("asker", default=lambda _: None)


def may_download(question: str, remember_no: Callable[[], object]) -> bool | None:
    """None if nobody is there to ask. Only the user's own no is remembered."""
    answer = asker.get()(Notice("download", question))
    if answer is False:
        remember_no()
    return False if answer == "not now" else answer


@contextmanager
def no_downloads() -> Iterator[None]:
    """For an interface that cannot put the question now, and must not answer for the user."""
    token = asker.set(lambda _: "not now")
    try:
        yield
    finally:
        asker.reset(token)


@contextmanager
def progress(task: str, total: int, unit: str = "picture") -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount of work done."""
    if tell := watcher.get():
        done = 0

        def advance(amount: int) -> None:
            nonlocal done
            done += amount
            tell(task, done, total)

        advance(0)
        yield advance
    elif total:
        from tqdm import tqdm

        # A log file gets a line now and then, and only for long jobs.
        pause = 0.3 if sys.stderr.isatty() else 30
        with tqdm(desc=task, total=total, unit=unit, delay=pause, mininterval=pause) as bar:
            yield bar.update
    else:
        yield lambda _: None


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

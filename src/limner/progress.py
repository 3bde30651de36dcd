"""Progress bars and questions, on standard error. Notices go to the `limner` logger."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from limner.notices import Notice

log = logging.getLogger("limner")

# Told (task, done, total) in place of a bar, by programs that show progress their own way.
watcher: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)
# Puts a question to the user, for interfaces that can. It gives None if nobody is there.
asker: ContextVar[Callable[[Notice], bool | None]] = ContextVar("asker", default=lambda _: None)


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

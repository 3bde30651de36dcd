"""Threads for work that leaves the interpreter lock: decoding, inference and disk."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, wraps
from itertools import chain, islice
from threading import Lock, local
from typing import TypeVar

from limner.settings import cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_this_thread = local()


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on every core, in order, running only a little ahead of the reader.

    Work that is spread already, or that is one item, stays on its thread.
    """
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or hasattr(_this_thread, "is_worker"):
        yield from map(work, chain(first, items))
        return
    workers = cores()
    pool = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_this_thread, "is_worker", 1))
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(work, item))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def once(load: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """Like `functools.cache`, but threads that ask together wait for one call."""
    cached: Callable[..., Result] = cache(load)
    lock = Lock()

    @wraps(load)
    def guarded(key: Item) -> Result:
        with lock:
            return cached(key)

    return guarded

"""Threads for work that leaves the interpreter lock: decoding, inference and disk."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial, wraps
from itertools import chain, islice
from threading import Lock, local

from limner.settings import cores

_this_thread = local()


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`map` on every core, in order, running only a little ahead of the reader.

    One item stays on its thread, and so does work within a map that keeps every core busy.
    """
    items, workers = iter(items), cores()
    first = list(islice(items, ahead := 4 * workers))
    if len(first) < 2 or getattr(_this_thread, "has_no_spare_core", False):
        yield from map(work, chain(first, items))
        return
    mark = partial(setattr, _this_thread, "has_no_spare_core", len(first) == ahead)
    pool = ThreadPoolExecutor(workers, initializer=mark)
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(copy_context().run, work, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def once[Item, Result](load: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """Like `functools.cache`, but threads that ask together wait for one call."""
    cached: Callable[..., Result] = cache(load)
    lock = Lock()

    @wraps(load)
    def guarded(key: Item) -> Result:
        with lock:
            return cached(key)

    return guarded

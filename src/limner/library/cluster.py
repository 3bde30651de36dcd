"""Spreads indexing jobs over a Dask cluster. Only this process writes the catalog."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import distributed

from limner.errors import LimnerError
from limner.files import reason
from limner.library.jobs import Mapper
from limner.progress import log

_PATIENCE = 60  # Seconds to wait for a cluster that has no workers.


@contextmanager
def cluster_map(address: str) -> Iterator[Mapper]:
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise LimnerError(f"No Dask scheduler answers at {address}: {reason(problem)}.") from None

    def threads() -> int:
        if not client.nthreads():
            log.warning("Waiting for a worker to join %s.", address)
            client.wait_for_workers(1, timeout=_PATIENCE)
        return int(sum(client.nthreads().values()))

    def result(future: Any) -> Any:
        while not future.done():  # Dask gives a lost worker's jobs to the others.
            try:
                return future.result(timeout=5)
            except TimeoutError:
                threads()
        return future.result()

    def mapper(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        pending: deque[Any] = deque()
        try:
            ahead = 4 * threads()
            for item in items:
                pending.append(client.submit(_Job(work, item), pure=False))
                if len(pending) > ahead:
                    yield result(pending.popleft())
            while pending:
                yield result(pending.popleft())
        except (OSError, CancelledError, dask.KilledWorker) as problem:
            raise LimnerError(
                f"The cluster at {address} failed: {reason(problem)}. Run again to resume."
            ) from None

    with client:
        yield mapper


class _Job:
    """Opaque to Dask, which would otherwise search the item for tasks."""

    def __init__(self, work: Callable[[Any], Any], item: Any) -> None:
        self._work, self._item = work, item

    def __call__(self) -> Any:
        return self._work(self._item)

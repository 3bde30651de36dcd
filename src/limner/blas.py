"""Keeps NumPy's matrix products on one thread while Limner works.

The matrices are small, and OpenBLAS's idle threads spin, which takes a core from the models.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock, _limit, _jobs = Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The setting is the whole process's, so the last of several jobs gives it back."""
    global _jobs
    with _lock:
        if not _jobs:
            _limit.enter_context(_spinning_pools().limit(limits=1))
        _jobs += 1
    try:
        yield
    finally:
        with _lock:
            _jobs -= 1
            if not _jobs:
                _limit.close()


@cache
def _spinning_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(threading_layer="pthreads")

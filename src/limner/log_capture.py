"""Collecting the warnings that are logged, for interfaces that send them with an answer."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from limner.progress import log


class _Collector(logging.Handler):
    def __init__(self, messages: list[str], thread: int | None) -> None:
        super().__init__(logging.WARNING)
        self._messages, self._thread = messages, thread

    def emit(self, record: logging.LogRecord) -> None:
        if self._thread in (None, record.thread):
            # A Notice is kept as it is, so that each interface can word its remedy.
            self._messages.append(record.getMessage() if record.args else record.msg)


@contextmanager
def warnings_into(messages: list[str], *, from_all_threads: bool = False) -> Iterator[None]:
    log.addHandler(collector := _Collector(messages, None if from_all_threads else get_ident()))
    try:
        yield
    finally:
        log.removeHandler(collector)
